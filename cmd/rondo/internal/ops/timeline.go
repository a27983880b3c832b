package ops

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Step is one thing that a service did, and the message that caused it.
type Step struct {
	At time.Time `json:"at"`
	// Seconds have passed since the step before, by the services' own clocks.
	Seconds float64     `json:"took_seconds"`
	Service string      `json:"service"`
	What    string      `json:"what"`
	Cause   events.Type `json:"cause"`
	// Compensation is set on a step that undoes the order, or belongs to its undoing.
	Compensation bool `json:"compensation"`
}

var undoing = regexp.MustCompile(`^rondo\.(inventory|payment)\.(release|refund|resolve)`)

func (f *facts) timeline() []Step {
	steps := []Step{}
	add := func(at time.Time, service, what string, cause events.Type) {
		steps = append(steps, Step{At: at.UTC(), Service: service, What: what, Cause: cause, Compensation: undoing.MatchString(string(cause))})
	}
	for _, c := range f.history {
		what := cmp.Or(c.Note, string(c.Status))
		if c.Awaiting != "" {
			what += ", awaiting the " + string(c.Awaiting)
		}
		add(c.At, order.Name, what, c.Cause)
		if c.Awaiting != "" {
			steps[len(steps)-1].Compensation = true
		}
	}
	f.stockSteps(func(at time.Time, what string, cause events.Payload) {
		add(at, inventory.Name, what, cause.Kind().Type)
	})
	f.moneySteps(func(at time.Time, what string, cause events.Payload) { add(at, payment.Name, what, cause.Kind().Type) })
	for _, n := range f.notices {
		if n.Sent != nil {
			add(*n.Sent, notify.Name, strings.TrimSpace("sent the notice "+string(n.Reference)), n.Type)
		}
	}
	for name, q := range f.services {
		for _, l := range q.letters {
			add(l.CreatedAt, name, "dead-lettered: "+text.Safe(l.LastError, 100), l.Type)
			if l.ClosedAt != nil {
				add(*l.ClosedAt, name, "dead letter "+string(l.Status)+": "+l.Reason, l.Type)
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return a.At.Compare(b.At) })
	for i := 1; i < len(steps); i++ {
		steps[i].Seconds = steps[i].At.Sub(steps[i-1].At).Seconds()
	}
	return steps
}

func (f *facts) stockSteps(add func(time.Time, string, events.Payload)) {
	r := f.reservation
	_, count := events.StockReserved{Items: r.Items}.Stake()
	units := text.Count(count, "unit")
	if r.Items != nil {
		add(f.reserved.created, "reserved "+units, events.OrderPlaced{})
	}
	switch {
	case r.Status == inventory.Rejected:
		add(f.reserved.created, "rejected: short of "+text.Safe(text.Join(pg.Column(r.Short, func(s events.Shortage) string {
			return fmt.Sprintf("%s (wanted %d, had %d)", s.SKU, s.Wanted, s.Available)
		})), 200), events.OrderPlaced{})
	case r.Status == inventory.Sold:
		add(f.reserved.updated, "sold "+units, events.OrderConfirmed{})
	case r.Resolution.As != "":
		add(f.reserved.updated, units+" "+resolved(r.Resolution), events.ResolveStock{})
	case r.Status == inventory.Released:
		add(f.reserved.updated, "released "+units, events.ReleaseStock{})
	}
	for _, back := range r.Restocks {
		_, count := events.StockReserved{Items: back.Items}.Stake()
		add(back.At, fmt.Sprintf("restocked %s of return %s", text.Count(count, "unit"), back.Reference), events.OrderReturned{})
	}
}

func (f *facts) moneySteps(add func(time.Time, string, events.Payload)) {
	p := f.payment
	money := func(minor int64) string { return events.Money{Minor: minor, Currency: p.Total.Currency}.String() }
	switch {
	case p.Status == "":
	case p.Status == payment.Void:
		add(f.paid.created, "nothing to refund; no charge can follow", events.RefundPayment{})
	case p.Status == payment.Declined:
		add(f.paid.created, "declined "+p.Total.String()+": "+string(p.Decline), events.StockReserved{})
	case p.Status == payment.Charging && p.Undoing:
		add(f.paid.updated, "asking Stripe to release or refund the card", events.RefundPayment{})
	case p.Status == payment.Charging:
		add(f.paid.updated, "asking Stripe for "+p.Total.String(), events.StockReserved{})
	case p.Card.PaymentIntent != "":
		add(f.paid.created, "captured "+p.Total.String()+" by card, as "+p.Card.PaymentIntent, events.StockReserved{})
	case p.Fee > 0:
		add(f.paid.created, "captured "+p.Total.String()+" and a fee of "+money(p.Fee), events.StockReserved{})
	default:
		add(f.paid.created, "captured "+p.Total.String(), events.StockReserved{})
	}
	if p.Status == payment.Refunded {
		add(f.paid.updated, "refunded "+money(p.Refunded), events.RefundPayment{})
	} else if p.Resolution.As != "" && p.Status != payment.Void {
		add(f.paid.updated, p.Total.String()+" "+resolved(p.Resolution), events.ResolvePayment{})
	}
	for _, r := range f.order.Returns {
		if refund := p.Returns[r.Reference]; refund.Resolution.As != "" {
			add(refund.At, fmt.Sprintf("%s of return %s %s", money(refund.Amount), r.Reference, resolved(refund.Resolution)), events.RefundReturn{})
		} else if refund.Done {
			add(refund.At, fmt.Sprintf("refunded %s for return %s", money(refund.Amount), r.Reference), events.RefundReturn{})
		}
	}
}

func resolved(r events.Resolution) string { return fmt.Sprintf("%s by %s: %s", r.As, r.By, r.Note) }
