package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

type orderPage struct {
	saga.Story
	// Purchase is nil, and Bill empty, until the order is accepted.
	Purchase *shop.Purchase
	Bill     shop.Bill
	Lanes    []string
	Letters  []deadletter.Summary
}

func orderPath[ID ~string](id ID) string { return link("/order", "id", string(id)) }

func (c *console) order(ctx context.Context, r *http.Request) (page orderPage, err error) {
	id := events.OrderID(r.Form.Get("id"))
	page.Story, err = c.tools.Stories.Explain(ctx, id)
	unknown, isUnknown := errors.AsType[saga.UnknownOrderError](err)
	switch {
	case unknown.OtherKey:
		return page, seeOther(link("/explain", "key", string(id)))
	case isUnknown:
		missing := notFound(fmt.Sprintf("No service knows an order %q. Ids are case-sensitive.", id))
		return page, cmp.Or(tryTrimmed(r), missing)
	case err != nil:
		return page, err
	}
	page.Lanes = shop.Participants()
	if page.Route != nil {
		page.Lanes = []string{order.Name}
	}
	for _, stage := range page.Route {
		page.Lanes = append(page.Lanes, string(stage.Name))
	}
	for _, step := range page.Timeline {
		if !slices.Contains(page.Lanes, step.Service) {
			page.Lanes = append(page.Lanes, step.Service)
		}
	}
	page.Purchase, err = c.tools.Orders.Purchase(ctx, id)
	if err != nil && page.Status != "" { // without a status its database is down, which the next read says
		return page, err
	}
	if page.Purchase != nil {
		page.Bill = c.tools.Orders.Bill(ctx, *page.Purchase)
	}
	pending := deadletter.Filter{Key: string(id), Status: deadletter.Pending}
	page.Letters, err = c.tools.Letters.List(ctx, pending, deadletter.ByAge, pageSize)
	return page, err
}

// NewDay returns a step's date, unless the step before has the same.
func (p orderPage) NewDay(step int) string {
	day := p.Timeline[step].At.Format(time.DateOnly)
	if step > 0 && day == p.Timeline[step-1].At.Format(time.DateOnly) {
		return ""
	}
	return day
}

// Buttons returns those of the remedy, and one for each letter that the remedy does not open.
func (p orderPage) Buttons(f frame) []button {
	var opens []button
	for _, l := range p.Letters {
		label := "Open " + l.Consumer + "'s dead letter " + l.ID.String()[:8]
		if l.Type != "" {
			label += " of " + admin.ShortType(l.Type)
		}
		opens = append(opens, button{Label: label, Link: letterPath(l)})
	}
	remedies := f.Buttons(p.Problem)
	if repair := p.option(saga.ActRepair); repair != nil && repair.Command != p.Command {
		remedies = append(f.Buttons(admin.Problem{Remedy: repair.Task.Remedy()}), remedies...)
	}
	remedies = slices.DeleteFunc(remedies, func(b button) bool {
		onThisPage := strings.HasPrefix(b.Link, "/order?") || strings.HasPrefix(b.Link, "/order/")
		return onThisPage || slices.ContainsFunc(opens, func(open button) bool { return open.Link == b.Link })
	})
	return append(remedies, opens...)
}

// StopsCalls reports whether a decision must first stop the order's calls to its card provider.
func (p orderPage) StopsCalls() bool { return p.Problem.Remedy.Task.StopsCalls }

// Turn returns the step that would take an answer now, if any.
func (p orderPage) Turn() events.StepName { return orZero(p.option(saga.ActApprove)).Step }

// Repairable reports whether a message can be sent again.
func (p orderPage) Repairable() bool { return p.option(saga.ActRepair) != nil }

func (p orderPage) option(action saga.Action) *saga.Option {
	at := slices.IndexFunc(p.Options, func(o saga.Option) bool { return o.Action == action })
	if at < 0 {
		return nil
	}
	return &p.Options[at]
}

// Resolvable returns what a person may settle or write off: a compensation, or each return's refund.
func (p orderPage) Resolvable() (all []resolvable) {
	if p.Purchase == nil {
		return nil
	}
	for _, o := range p.Options {
		if o.Action == saga.ActSettle && o.Return != "" {
			all = append(all, resolvable{Name: refundName(o.Return), Return: o.Return})
		}
	}
	if all == nil && (p.option(saga.ActSettle) != nil || p.StopsCalls()) {
		return []resolvable{{Name: compensationName(p.Purchase.Awaiting)}}
	}
	return all
}

type resolvable struct {
	Name   string
	Return events.Reference
}

// Anchor is the id of its form.
func (r resolvable) Anchor() string { return resolveAnchor(r.Return) }

func resolveAnchor(ref events.Reference) string {
	if ref == "" {
		return "resolve"
	}
	return "resolve-" + digest(ref)
}

// Cancellable reports whether the order can be cancelled, and no one has asked for that.
func (p orderPage) Cancellable() bool {
	return p.Status == order.Pending && !p.IsDecided(events.CancelOrder{})
}

// Closable returns the cases that wait for a person's decision.
func (p orderPage) Closable() []shop.Case {
	return slices.DeleteFunc(slices.Clone(p.Cases), func(c shop.Case) bool { return !c.Open || p.IsDecided(c.Closing(events.Resolution{})) })
}
