package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// undoing is the messages that belong to a compensation.
var undoing = []events.Payload{
	events.RefundPayment{}, events.ResolvePayment{}, events.PaymentRefunded{}, events.RefundFailed{},
	events.ReleaseStock{}, events.ResolveStock{}, events.StockReleased{}, events.ReleaseFailed{},
}

func undoes(cause events.Type) bool {
	return slices.ContainsFunc(undoing, func(like events.Payload) bool { return like.Kind().Type == cause })
}

func (f *facts) timeline() []admin.Step {
	steps := slices.Concat(f.orderSteps(), f.stockSteps(), f.moneySteps(), f.noticeSteps(), f.trail.LetterSteps())
	if len(steps) == 0 {
		return []admin.Step{} // which JSON writes as a list
	}
	slices.SortStableFunc(steps, func(a, b admin.Step) int { return a.At.Compare(b.At) })
	for i := range steps {
		step := &steps[i]
		step.At = step.At.UTC()
		step.Compensation = step.Compensation || undoes(step.Cause)
		if i > 0 {
			step.Seconds = step.At.Sub(steps[i-1].At).Seconds()
		}
	}
	return steps
}

// lane collects the steps of one service.
type lane struct {
	service string
	steps   []admin.Step
}

func (l *lane) addf(at time.Time, cause events.Payload, format string, args ...any) {
	step := admin.Step{At: at, Service: l.service, Cause: cause.Kind().Type, What: fmt.Sprintf(format, args...)}
	l.steps = append(l.steps, step)
}

func (f *facts) orderSteps() (steps []admin.Step) {
	for _, c := range f.history {
		step := admin.Step{At: c.At, Service: order.Name, Cause: c.Cause, What: cmp.Or(c.Note, string(c.Status))}
		if c.Awaiting != "" {
			step.What += ", awaiting the " + string(c.Awaiting)
			step.Compensation = true
		}
		steps = append(steps, step)
	}
	return steps
}

func (f *facts) stockSteps() []admin.Step {
	l := lane{service: inventory.Name}
	r, at := f.stock.Reservation, f.stockTimes
	if r.Items != nil {
		l.addf(at.created, events.OrderPlaced{}, "reserved %s", units(r.Items))
	}
	switch {
	case r.Status == inventory.Rejected:
		l.addf(at.created, events.OrderPlaced{}, "rejected: short of %s", text.Safe(shortages(r.Short), 200))
	case r.Status == inventory.Sold:
		l.addf(at.updated, events.OrderConfirmed{}, "sold %s", units(r.Items))
	case r.Resolution.As != "":
		l.addf(at.updated, events.ResolveStock{}, "%s %s", units(r.Items), resolved(r.Resolution))
	case r.Status == inventory.Released:
		l.addf(at.updated, events.ReleaseStock{}, "released %s", units(r.Items))
	}
	for _, back := range r.Restocks {
		l.addf(back.At, events.OrderReturned{}, "restocked %s of return %s", units(back.Items), back.Reference)
	}
	return l.steps
}

func units(items []events.Item) string {
	var n int64
	for _, item := range items {
		n += item.Quantity
	}
	return text.Count(n, "unit")
}

func shortages(all []events.Shortage) string {
	return text.Join(pg.Column(all, func(s events.Shortage) string {
		return fmt.Sprintf("%s (wanted %d, had %d)", s.SKU, s.Wanted, s.Available)
	}))
}

func (f *facts) moneySteps() []admin.Step {
	l := lane{service: payment.Name}
	p, at := f.money.Payment, f.moneyTimes
	money := func(minor int64) events.Money { return events.Money{Minor: minor, Currency: p.Total.Currency} }
	switch {
	case p.Status == "":
	case p.Status == payment.Void:
		l.addf(at.created, events.RefundPayment{}, "nothing to refund; no charge can follow")
	case p.Status == payment.Declined:
		l.addf(at.created, events.StockReserved{}, "declined %s: %s", p.Total, p.Decline)
	case p.Status == payment.Charging && p.Undoing:
		l.addf(at.updated, events.RefundPayment{}, "asking Stripe to release or refund the card")
	case p.Status == payment.Charging:
		l.addf(at.updated, events.StockReserved{}, "asking Stripe for %s", p.Total)
	case p.Card.PaymentIntent != "":
		l.addf(at.created, events.StockReserved{}, "captured %s by card, as %s", p.Total, p.Card.PaymentIntent)
	case p.Fee > 0:
		l.addf(at.created, events.StockReserved{}, "captured %s and a fee of %s", p.Total, money(p.Fee))
	default:
		l.addf(at.created, events.StockReserved{}, "captured %s", p.Total)
	}
	switch {
	case p.Status == payment.Refunded:
		l.addf(at.updated, events.RefundPayment{}, "refunded %s", money(p.Refunded))
	case p.Resolution.As != "" && p.Status != payment.Void:
		l.addf(at.updated, events.ResolvePayment{}, "%s %s", p.Total, resolved(p.Resolution))
	}
	for _, r := range f.order.Returns {
		refund := p.Returns[r.Reference]
		amount := money(refund.Amount)
		switch {
		case refund.Resolution.As != "":
			l.addf(refund.At, events.RefundReturn{}, "%s of return %s %s",
				amount, r.Reference, resolved(refund.Resolution))
		case refund.Done:
			l.addf(refund.At, events.RefundReturn{}, "refunded %s for return %s", amount, r.Reference)
		}
	}
	return l.steps
}

func (f *facts) noticeSteps() (steps []admin.Step) {
	for _, n := range f.notices {
		if n.Sent != nil {
			what := strings.TrimSpace("sent the notice " + string(n.Reference))
			steps = append(steps, admin.Step{At: *n.Sent, Service: notify.Name, Cause: n.Type, What: what})
		}
	}
	return steps
}

func resolved(r events.Resolution) string { return fmt.Sprintf("%s by %s: %s", r.As, r.By, r.Note) }
