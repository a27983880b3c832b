package ops

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Story is one order's way across the services.
type Story struct {
	OrderID  events.OrderID `json:"order_id"`
	Status   order.Status   `json:"status"`
	Reason   events.Reason  `json:"reason"`
	Timeline []Step         `json:"timeline"`
	// Unseen holds the error of each service that could not be read.
	Unseen   []string    `json:"unseen,omitempty"`
	WaitsFor events.Type `json:"waits_for,omitempty"`
	Place    Place       `json:"place,omitempty"`
	// Command would move the order on. It is empty if the order has ended or is moving.
	Command  string `json:"command,omitempty"`
	Sentence string `json:"sentence"`
}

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

// Explain tells where an order is and why, from whichever services it can reach.
func (o *Ops) Explain(ctx context.Context, id events.OrderID) (Story, error) {
	if err := (events.ForOrder{OrderID: id}).Validate(); err != nil {
		return Story{}, UsageError{err}
	}
	all, err := o.services(ctx, "")
	if err != nil {
		return Story{}, err
	}
	f, h, at := o.trace(ctx, all, id, 500*time.Millisecond)
	story := Story{OrderID: id, Status: f.order.Status, Reason: f.order.Reason, Timeline: f.timeline(), Place: at.place, Command: at.command}
	for _, s := range all {
		if err := f.services[s.Name].err; err != nil {
			story.Unseen = append(story.Unseen, err.Error())
		}
	}
	name, state := "Order "+shellWord(id), string(f.order.Status)
	if f.order.Reason != "" {
		state += " (" + string(f.order.Reason) + ")"
	}
	switch nowhere := f.order.Status == "" && (at.place == Lost || at.place == Unseen); {
	case f.services[order.Name].err != nil:
		story.Sentence = name + " cannot be followed further, since the order service's database could not be read."
	case nowhere && len(story.Timeline) == 0:
		return story, fmt.Errorf("no service knows an order %q; `rondo order list` shows those that exist", id)
	case nowhere:
		story.Command = "rondo reconcile"
		story.Sentence = name + " is unknown to the order service. If its database was restored, run `rondo recover --consumer order`."
	case at.place == "":
		story.Sentence = name + " is " + state + ", and waits for nothing."
	default:
		if story.WaitsFor = h.kind(); state == "" {
			state = "not accepted yet"
		}
		story.Sentence = fmt.Sprintf("%s is %s and waits for %s, which is %s. ", name, state, short(h.kind()), at.words)
		switch {
		case at.command == "":
			story.Sentence += "It needs no help."
		case strings.HasSuffix(at.command, "-worker"):
			story.Sentence += "To move it, start: " + at.command
		default:
			story.Sentence += "To move it, run: " + at.command
		}
	}
	return story, nil
}

var undoing = regexp.MustCompile(`^rondo\.(inventory|payment)\.(release|refund|resolve)`)

func (f *facts) timeline() []Step {
	steps := []Step{}
	add := func(at time.Time, service, what string, cause events.Type) {
		steps = append(steps, Step{At: at.UTC(), Service: service, What: what, Cause: cause, Compensation: undoing.MatchString(string(cause))})
	}
	for _, c := range f.history {
		what := string(c.Status)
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
}

func resolved(r events.Resolution) string { return fmt.Sprintf("%s by %s: %s", r.As, r.By, r.Note) }
