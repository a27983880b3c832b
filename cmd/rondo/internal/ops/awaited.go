package ops

import (
	"slices"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
)

// hop is one message's way from its sender to the consumer that must act on it. The zero hop is none.
type hop struct {
	from, to string
	data     events.Payload
	sent     time.Time
}

func (h hop) kind() events.Type { return h.data.Kind().Type }

// call stands for a consumer's request to another system. It has no sender, and travels on no topic.
type call struct {
	events.ForOrder
	kind events.Type
	of   events.Reference // the return that it refunds
}

func (c call) Kind() events.Kind { return events.Kind{Type: c.kind, Topic: calls.Topic} }

const (
	cardCall   events.Type = "rondo.payment.card"
	noticeCall events.Type = "rondo.notify.notice"
)

// awaited returns the message that the order waits for, rebuilt from its sender's state, unless all is done.
func (f *facts) awaited() (hop, bool) {
	hops := []hop{f.sagaHop()}
	for _, r := range f.order.Returns {
		hops = append(hops, f.returnHop(r))
	}
	for _, h := range append(hops, f.noticeHop()) {
		if h.data != nil {
			return h, true
		}
	}
	return hop{}, false
}

func (f *facts) sagaHop() hop {
	id, r, p := events.ForOrder{OrderID: f.id}, f.reservation, f.payment
	charge := events.Charge{ForOrder: id, CustomerID: p.Customer, Total: p.Total}
	money := func(minor int64) (m events.Money) {
		if minor > 0 {
			m = events.Money{Minor: minor, Currency: p.Total.Currency}
		}
		return m
	}
	switch s := f.order; {
	case s.Status == "":
		return hop{to: order.Name, data: events.PlaceOrder{}}
	case s.Awaiting == order.Refund && f.refunded:
		refunded := events.PaymentRefunded{ForOrder: id, Amount: money(p.Refunded), Resolution: p.Resolution}
		if p.Refunded > 0 && p.Card.PaymentIntent != "" {
			refunded.CustomerID, refunded.PaymentIntent = p.Customer, p.Card.PaymentIntent
		}
		return hop{payment.Name, order.Name, refunded, f.paid.updated}
	case s.Awaiting == order.Refund && p.Undoing, s.Status == order.Pending && p.Status == payment.Charging:
		return hop{to: payment.Name, data: call{id, cardCall, ""}}
	case s.Awaiting == order.Refund:
		return f.announced(payment.Name, s.Announcement())
	case s.Awaiting == order.Release && f.released:
		return hop{inventory.Name, order.Name, events.StockReleased{ForOrder: id, Resolution: r.Resolution}, f.reserved.updated}
	case s.Awaiting == order.Release, s.Status == order.Confirmed && r.Status != inventory.Sold:
		return f.announced(inventory.Name, s.Announcement())
	case s.Status != order.Pending:
		return hop{}
	case p.Status == payment.Captured:
		return hop{payment.Name, order.Name, events.PaymentCaptured{Charge: charge, Fee: money(p.Fee), PaymentIntent: p.Card.PaymentIntent}, f.paid.created}
	case p.Status == payment.Declined:
		return hop{payment.Name, order.Name, events.PaymentDeclined{Charge: charge, Cause: p.Decline}, f.paid.created}
	case r.Status == inventory.Rejected:
		return hop{inventory.Name, order.Name, events.StockRejected{ForOrder: id, Short: r.Short}, f.reserved.created}
	case r.Status == inventory.Reserved:
		reserved := events.StockReserved{ForOrder: id, Items: r.Items, CustomerID: s.Content.CustomerID, Total: s.Total, Card: s.Content.Card, Deadline: s.Deadline}
		return hop{inventory.Name, payment.Name, reserved, f.reserved.created}
	}
	return f.announced(inventory.Name, f.order.Announcement())
}

func (f *facts) returnHop(r order.Return) hop {
	switch refund, asked := f.payment.Returns[r.Reference]; {
	case r.Status == order.Refunding && refund.Done:
		r.Resolution = refund.Resolution
		return hop{payment.Name, order.Name, events.ReturnRefunded{Credit: r.Credit}, refund.At}
	case r.Status == order.Refunding && asked:
		return hop{to: payment.Name, data: call{r.ForOrder, cardCall, r.Reference}}
	case r.Status == order.Refunding:
		return f.announced(payment.Name, events.RefundReturn{Credit: r.Credit})
	case r.Status == order.Returned && r.Restock && !restocked(f.reservation.Restocks, r.Reference):
		return f.announced(inventory.Name, events.OrderReturned{Credit: r.Credit})
	}
	return hop{}
}

func restocked(all []inventory.Restock, ref events.Reference) bool {
	return slices.ContainsFunc(all, func(r inventory.Restock) bool { return r.Reference == ref })
}

// noticeHop is none for a notice that a person abandoned, or an outcome from before the first start of notify.
func (f *facts) noticeHop() hop {
	q := f.services[notify.Name]
	if q == nil || q.err != nil || q.StartedAt == nil || f.archived {
		return hop{}
	}
	if len(q.calls) > 0 || slices.ContainsFunc(q.letters, func(l Letter) bool { return l.Type == noticeCall && l.Status == Pending }) {
		return hop{to: notify.Name, data: call{events.ForOrder{OrderID: f.id}, noticeCall, ""}}
	}
	h := f.announced(notify.Name, f.order.Announcement())
	if h.sent.Before(*q.StartedAt) || slices.ContainsFunc(f.notices, func(n notice) bool { return n.Type == h.kind() }) {
		return hop{}
	}
	return h
}

// announced is a message of the order service, sent no earlier than the order came to its state.
func (f *facts) announced(to string, data events.Payload) hop {
	h := hop{from: order.Name, to: to, data: data}
	for _, c := range f.history {
		if c.Status != order.ManualPending && c.Note == "" {
			h.sent = c.At
		}
	}
	return h
}
