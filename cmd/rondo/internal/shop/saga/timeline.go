package saga

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/text"
)

// undoing is the messages that belong to a compensation.
var undoing = []events.Payload{
	events.RefundPayment{}, events.ResolvePayment{}, events.PaymentRefunded{}, events.RefundFailed{},
	events.ReleaseStock{}, events.ResolveStock{}, events.StockReleased{}, events.ReleaseFailed{},
	events.UndoStep{}, events.ResolveStep{}, events.StepUndone{}, events.UndoFailed{},
	step.UndoRequest{}, step.UndoEnded{},
}

func (f *facts) timeline() []monitor.Step {
	steps := monitor.Timeline(slices.Concat(
		f.orderSteps(), f.stockSteps(), f.moneySteps(), f.caseSteps(), f.turnSteps(), f.noticeSteps(),
		f.othersSteps(), f.trail.LetterSteps(), f.trail.DecisionSteps()))
	for i, one := range steps {
		steps[i].Compensation = one.Compensation || shop.IsAmong(one.Cause, undoing)
	}
	return steps
}

// othersSteps is what the consumers outside the saga did.
func (f *facts) othersSteps() []monitor.Step {
	others := f.trail
	others.Consumers = slices.DeleteFunc(slices.Clone(others.Consumers), func(h *monitor.Holdings) bool {
		return f.isOnRoute(h.Name) || shop.IsStep(h.Consumer)
	})
	return others.JournalSteps()
}

// turnSteps is what the steps on the route did. Their journals have the times, and their records the rest.
func (f *facts) turnSteps() (steps []monitor.Step) {
	for _, name := range f.order.Route.Steps() {
		for _, entry := range f.trail.Of(string(name)).Journal {
			if what := whatStepDid(f.steps[name], entry.Type, entry.Effects); what != "" {
				steps = append(steps, monitor.Step{At: entry.At, Service: string(name), Cause: entry.Type, What: what})
			}
		}
	}
	return steps
}

// whatStepDid is empty for a message that only brought the step's turn nearer.
func whatStepDid(s step.State, cause events.Type, effects []journal.Effect) string {
	did := func(like events.Payload) bool {
		return slices.ContainsFunc(effects, func(e journal.Effect) bool {
			return e.Type == like.Kind().Type && e.Action != journal.CancelledTimer
		})
	}
	switch {
	case did(events.StepSucceeded{}):
		return strings.TrimSuffix("done: "+text.Safe([]byte(s.Results[s.Step]), 200), ": ")
	case did(events.StepRefused{}):
		return "refused: " + s.Cause
	case did(events.StepTimedOut{}):
		return "timed out"
	case did(events.StepUndone{}) && s.Resolution.As != "":
		return "undo " + shop.Resolved(s.Resolution)
	case did(events.StepUndone{}):
		return "undone"
	case did(step.UndoRequest{}):
		return "asking its endpoint to undo"
	case did(step.Expired{}) && cause != (events.StepExtended{}).Kind().Type && cause != (step.Expired{}).Kind().Type: // a timer that sets itself again is only put off
		return "began its turn"
	}
	return ""
}

// lane collects the steps of one service.
type lane struct {
	service string
	steps   []monitor.Step
}

func (l *lane) addf(at time.Time, cause events.Payload, format string, args ...any) {
	what := fmt.Sprintf(format, args...)
	l.steps = append(l.steps, monitor.Step{At: at, Service: l.service, Cause: cause.Kind().Type, What: what})
}

func (f *facts) orderSteps() (steps []monitor.Step) {
	for _, c := range f.order.History {
		step := monitor.Step{At: c.At, Service: order.Name, Cause: c.Cause, What: cmp.Or(c.Note, string(c.Status))}
		if c.Awaiting != "" {
			step.What += ", awaiting the " + Compensation(c.Awaiting)
			step.Compensation = true
		}
		steps = append(steps, step)
	}
	return steps
}

func (f *facts) stockSteps() []monitor.Step {
	l := lane{service: inventory.Name}
	r, at := f.stock.Reservation, f.stock
	if r.Items != nil {
		l.addf(at.Created, events.OrderPlaced{}, "reserved %s%s", units(r.Items), shop.AtLocations(r.Allocation))
	}
	switch {
	case r.Refusal != "":
		l.addf(at.Created, events.OrderPlaced{}, "rejected: %s", r.Refusal)
	case r.Status == inventory.Rejected:
		// One to a line: in a list, a right-to-left SKU is shown beside another's figures.
		for _, s := range r.Short {
			l.addf(at.Created, events.OrderPlaced{}, "rejected: short of %s (wanted %d, had %d)",
				s.SKU, s.Wanted, s.Available)
		}
	case r.Status == inventory.Sold:
		l.addf(at.Updated, events.OrderConfirmed{}, "sold %s", units(r.Items))
	case r.Resolution.As != "":
		l.addf(at.Updated, events.ResolveStock{}, "%s %s", units(r.Items), shop.Resolved(r.Resolution))
	case r.Status == inventory.Released:
		l.addf(at.Updated, events.ReleaseStock{}, "released %s%s", units(r.Items), shop.AtLocations(r.Allocation))
	}
	for _, back := range r.Restocks {
		l.addf(back.At, events.OrderReturned{}, "restocked %s of return %s%s",
			units(back.Items), back.Reference, shop.WhereRestocked(back))
	}
	return l.steps
}

func units(items []events.Item) string { return text.Count(shop.CountUnits(items), "unit") }

func (f *facts) moneySteps() []monitor.Step {
	l := lane{service: payment.Name}
	p, at := f.money.Payment, f.money
	currency := p.Total.Currency
	var charge events.Payload = events.StockReserved{}
	if f.order.Route.After(events.Inventory).IsStep() {
		charge = events.StepSucceeded{}
	}
	switch {
	case p.Status == "":
	case p.Status == payment.Void:
		l.addf(at.Created, events.RefundPayment{}, "nothing to refund; no charge can follow")
	case p.Status == payment.Declined:
		l.addf(at.Created, charge, "declined %s: %s", p.Total, p.Decline)
	case p.Status == payment.Charging && p.Undoing:
		l.addf(at.Updated, events.RefundPayment{}, "asking %s to release or refund the card", f.provider())
	case p.Status == payment.Charging:
		l.addf(at.Updated, charge, "asking %s for %s", f.provider(), p.Total)
	case p.Card != events.Card{}:
		l.addf(at.Created, charge, "captured %s by card, as %s", p.Total, cmp.Or(p.Card.PaymentIntent, p.Card.Reference))
	case p.Fee > 0:
		l.addf(at.Created, charge, "captured %s and a fee of %s", p.Total, shop.Money(p.Fee, currency))
	default:
		l.addf(at.Created, charge, "captured %s", p.Total)
	}
	switch {
	case p.Status == payment.Refunded:
		l.addf(at.Updated, events.RefundPayment{}, "refunded %s", shop.Money(p.Refunded, currency))
	case p.Resolution.As != "" && p.Status != payment.Void:
		l.addf(at.Updated, events.ResolvePayment{}, "%s %s", p.Total, shop.Resolved(p.Resolution))
	}
	for _, r := range f.order.Returns {
		refund := p.Returns[r.Reference]
		amount := shop.Money(refund.Amount, currency)
		switch {
		case refund.Resolution.As != "":
			l.addf(refund.At, events.RefundReturn{}, "%s of return %s %s",
				amount, r.Reference, shop.Resolved(refund.Resolution))
		case refund.Done:
			l.addf(refund.At, events.RefundReturn{}, "refunded %s for return %s%s", amount, r.Reference, Including(r.Credit))
		}
	}
	return l.steps
}

func (f *facts) noticeSteps() (steps []monitor.Step) {
	for _, n := range f.notices {
		if n.Sent != nil {
			what := strings.TrimSpace("sent the notice " + string(n.Reference))
			steps = append(steps, monitor.Step{At: *n.Sent, Service: notify.Name, Cause: n.Type, What: what})
		}
	}
	return steps
}
