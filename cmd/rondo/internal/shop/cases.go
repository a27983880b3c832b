package shop

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

const (
	// CardCaseOpen is the problem of a refund or dispute at Stripe that a person has yet to close.
	CardCaseOpen admin.ProblemKind = "card_case_open"
	// InCardCase is the place of an order that only such a case keeps from being settled.
	InCardCase monitor.Place = "card_case"
)

// Cases lists and closes what Stripe's webhooks told of.
type Cases struct{ Tools *general.Tools }

// Case is a refund or a dispute, with what has become of it.
type Case struct {
	events.CardCase
	Open       bool              `json:"open"`
	AwaitsBank bool              `json:"awaits_bank"`
	Resolution events.Resolution `json:"resolution,omitzero"`
	UpdatedAt  time.Time         `json:"updated_at"`
	ClosedAt   *time.Time        `json:"closed_at,omitempty"`
}

// CaseFilter chooses cases.
type CaseFilter = payment.CaseFilter

func ReadCases(ctx context.Context, tx pgx.Tx, f CaseFilter) ([]Case, error) {
	stored, err := payment.ReadCases(ctx, tx, f)
	return pg.Column(stored, func(c payment.StoredCase) Case {
		return Case{
			CardCase: c.CardCase, Open: c.NeedsPerson(), AwaitsBank: c.AwaitsBank(), Resolution: c.Resolution,
			UpdatedAt: c.UpdatedAt.UTC(), ClosedAt: c.ClosedAt,
		}
	}), err
}

// Closing returns the command that would end the case as it stands.
func (c Case) Closing(by events.Resolution) events.CloseCase {
	return events.CloseCase{CaseEnd: events.CaseEnd{ForOrder: c.ForOrder, ID: c.ID, Status: c.Status, Movements: c.Movements, Resolution: by}}
}

// List returns the oldest first.
func (cs Cases) List(ctx context.Context, f CaseFilter) ([]Case, error) {
	read := func(ctx context.Context, tx pgx.Tx) ([]Case, error) { return ReadCases(ctx, tx, f) }
	return admin.Fetch(ctx, cs.Tools.Schema(payment.Name), "list the card cases", read)
}

func (cs Cases) find(ctx context.Context, id events.CaseID) (Case, error) {
	found, err := cs.List(ctx, CaseFilter{Case: id})
	switch {
	case err != nil:
		return Case{}, err
	case len(found) != 1 || id == "":
		return Case{}, fmt.Errorf("there is no case %.80q; `rondo case list` shows them", id)
	}
	return found[0], nil
}

// CaseDecision is how a person ends a case.
type CaseDecision struct {
	Case events.CaseID
	// Seen, if set, is the status that they decided on.
	Seen events.CaseStatus
	As   events.Settlement
	Note string
	Wait bool
}

// Close sends a decision, and returns the case as it stood.
func (cs Cases) Close(ctx context.Context, d CaseDecision) (Case, error) {
	c, err := cs.find(ctx, d.Case)
	switch {
	case err != nil:
		return c, err
	case !c.Open:
		return c, fmt.Errorf("case %s needs no person: %s", c.ID, c.State())
	case d.Seen != "" && d.Seen != c.Status:
		return c, fmt.Errorf("nothing was changed, as the case has moved on: %s", c.Words())
	}
	command := c.Closing(events.Resolution{As: d.As, By: cs.Tools.Actor, Note: d.Note})
	if err := command.Validate(); err != nil {
		return c, admin.Usagef("%w", err)
	}
	if err := (payment.Case{CardCase: c.CardCase}).CheckEnd(d.As); err != nil {
		return c, err
	}
	made, err := cs.Tools.Decisions.Make(ctx, payment.Name, command)
	if err != nil || !d.Wait {
		return c, err
	}
	return c, cs.Tools.Decisions.Await(ctx, made)
}

// Words says what happened at Stripe.
func (c Case) Words() string {
	var words string
	switch c.What {
	case events.Dispute:
		words = fmt.Sprintf("dispute %s of %s is %s", c.ID, c.Amount, c.Status)
	case events.OutsideRefund:
		words = fmt.Sprintf("refund %s of %s, made outside Rondo, is %s", c.ID, c.Amount, c.Status)
	case events.FailedRefund:
		words = fmt.Sprintf("refund %s of %s failed after it was booked", c.ID, c.Amount)
	case events.FailedAttempt:
		words = fmt.Sprintf("refund %s of %s failed, and was never booked", c.ID, c.Amount)
	}
	if c.Taken.Minor > 0 && c.Taken != c.Amount {
		words += ", and has taken " + c.Taken.String()
	}
	if c.Cause != "" {
		words += " (" + c.Cause + ")"
	}
	if c.Unbooked {
		words += ", for a charge that the books never had"
	}
	return words
}

// State says who has to act, if anyone.
func (c Case) State() string {
	switch {
	case c.Open:
		return "needs a person"
	case c.Resolution.As != "":
		return Resolved(c.Resolution)
	case c.AwaitsBank:
		return "awaits the bank"
	}
	return "ended"
}

// Ends lists how the case can be closed, the usual way first.
func (c Case) Ends() []events.Settlement {
	all := []events.Settlement{events.Accepted, events.SettledOutside, events.WrittenOff}
	return slices.DeleteFunc(all, func(as events.Settlement) bool {
		return payment.Case{CardCase: c.CardCase}.CheckEnd(as) != nil
	})
}

// Advice says what to do before closing an open case in the usual way.
func (c Case) Advice() string {
	switch {
	case c.What == events.FailedRefund, c.Status == "failed", c.Status == "canceled":
		return "The customer has not had this money. Once they have been paid in another way"
	case strings.HasSuffix(string(c.Status), "needs_response"):
		return "Answer it in Stripe's dashboard before its deadline. Or, to give it up"
	case c.Unbooked:
		return "The books stay as they are. To confirm that"
	case c.Status == "lost":
		return "The books have it as lost. To confirm that"
	case c.What == events.Dispute:
		return "Its money is back, though it was closed as gone. To leave the books so"
	}
	return "The books have it as a refund, and no stock came back. To confirm that"
}
