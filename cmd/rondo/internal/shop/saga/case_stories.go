package saga

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

func problem(c shop.Case) admin.Problem {
	as := strings.ToLower(strings.ReplaceAll(string(c.Ends()[0]), "_", "-"))
	task := admin.Task{Verb: admin.CloseCase, Key: string(c.ID), Flags: "--as " + as + " --reason seen-at-Stripe --wait"}
	return admin.Problem{
		Kind: shop.CardCaseOpen, Consumer: payment.Name, Subject: c.Key(), Cause: c.Words(), Remedy: task.Remedy(),
	}
}

// addCases names the oldest few that are open.
func (o Overview) addCases(ctx context.Context, status *Status) {
	const mostNamed = 5
	isReadable := func(c monitor.ConsumerStatus) bool {
		return c.Name == payment.Name && c.State != monitor.Unreachable && c.Group == ""
	}
	if !slices.ContainsFunc(status.Consumers, isReadable) {
		return
	}
	open, err := shop.Cases(o).List(ctx, shop.CaseFilter{OnlyOpen: true, Limit: mostNamed + 1})
	if err != nil {
		status.Add(admin.Problem{Kind: admin.DatabaseUnreachable, Consumer: payment.Name, Cause: err.Error()})
	}
	for i, c := range open {
		p := problem(c)
		p.Cause = fmt.Sprintf("order %s: %s", admin.ShellWord(c.OrderID), p.Cause)
		p.Remedy = admin.Task{Verb: admin.ExplainOrder, Key: c.Key()}.Remedy()
		if i == mostNamed {
			p.Subject, p.Cause, p.Remedy = "", "more refunds and disputes are open", admin.Task{Verb: admin.ListCases}.Remedy()
		}
		status.Add(p)
	}
}

func (f *facts) caseSteps() []monitor.Step {
	l := lane{service: payment.Name}
	for _, c := range f.cases {
		l.addf(c.UpdatedAt, events.CaseUpdated{}, "%s", c.Words())
		if c.ClosedAt != nil {
			l.addf(*c.ClosedAt, events.CloseCase{}, "%s %s", c.ID, shop.Resolved(c.Resolution))
		}
	}
	return l.steps
}

// unendedCase returns one that needs a person, or else one that awaits the bank, or nil.
func (f *facts) unendedCase() (found *shop.Case) {
	for i, c := range f.cases {
		if c.Open {
			return &f.cases[i]
		}
		if c.AwaitsBank {
			found = &f.cases[i]
		}
	}
	return found
}

func (s *Story) tellCase(is string, c shop.Case) {
	s.Place = shop.InCardCase
	words := fmt.Sprintf("%s, and %s.", is, c.Words())
	if !c.Open {
		s.close(words, "That is for the bank to decide.")
		return
	}
	s.Problem = problem(c)
	s.close(words, c.Advice()+", run:")
}
