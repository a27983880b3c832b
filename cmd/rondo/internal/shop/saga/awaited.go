package saga

import (
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// hop is a message of the saga on its way, rebuilt from its sender's state.
type hop struct {
	monitor.Hop
	data events.Payload
	// asked is the order service's message that it is, or follows from.
	asked events.Payload
}

// answerOf reports whether a participant has acted on a message of the order service, and returns what it sent then.
func (f *facts) answerOf(name events.StepName, asked events.Payload) (sent events.Payload, done bool) {
	switch name {
	case events.Inventory:
		return f.stock.Answer(asked)
	case events.Payment:
		sent, done = f.money.Answer(asked)
		if captured, ok := sent.(events.PaymentCaptured); ok && f.stock.Reservation.Allocation != nil {
			captured.Allocation = &f.stock.Reservation.Allocation // which payment passed on, and did not keep
			sent = captured
		}
		return sent, done
	}
	return f.steps[name].Answer(asked)
}

// readerOf returns who must act on a message, apart from the steps before and after a turn.
func readerOf(data events.Payload) string {
	if undo, forStep := data.(events.UndoStep); forStep {
		return string(undo.Step)
	}
	for _, c := range []consumers.Consumer{inventory.New(), payment.New(&payment.Settings{})} {
		for _, handler := range c.Handlers {
			if shop.IsAmong(data.Kind().Type, handler.Of) {
				return c.Name
			}
		}
	}
	return order.Name
}

// awaited returns the message that the order waits for, unless all is done that can be seen.
func (f *facts) awaited() (_ hop, open bool) {
	if f.order.Status == "" {
		return newHop("", order.Name, events.PlaceOrder{}), true
	}
	if h, open := f.follow(f.order.Announcement()); open {
		return h, true
	}
	for _, r := range f.order.Returns {
		if h, open := f.follow(r.Announcement()); open {
			return h, true
		}
	}
	return f.noticeHop()
}

// follow returns how far a message of the order service has come, unless nothing more is to come of it.
// It asks the last participant first, whose answer implies those before it.
func (f *facts) follow(asked events.Payload) (_ hop, open bool) {
	if asked == nil {
		return hop{}, false
	}
	if placed, pending := asked.(events.OrderPlaced); pending && len(placed.Route) > 0 {
		return f.forward(placed), true
	}
	for _, name := range slices.Backward(f.order.Route.Names()) {
		sent, done := f.answerOf(name, asked)
		if !done {
			continue
		}
		if sent == nil {
			return hop{}, false
		}
		return f.reply(name, readerOf(sent), sent, asked), true
	}
	h := f.announced(asked)
	// Inventory sells and restocks without a reply, so only its own tables can tell that it has not.
	unanswered := shop.IsAmong(h.Type, []events.Payload{events.OrderConfirmed{}, events.OrderReturned{}})
	return h, h.To != order.Name && (f.sees(h.To) || !unanswered)
}

// reply is what a participant sent for a message of the order service, or its call to another system.
func (f *facts) reply(from events.StepName, to string, sent, asked events.Payload) hop {
	h := newHop(string(from), to, sent)
	h.asked = asked
	h.Sent = f.answeredAt(from, asked)
	if h.IsCall() {
		h.From, h.To = "", string(from)
	}
	return h
}

// answeredAt is no later than a participant's answer was.
func (f *facts) answeredAt(name events.StepName, asked events.Payload) time.Time {
	if name.IsStep() || !f.sees(string(name)) {
		return f.announced(asked).Sent
	}
	created, updated := f.money.Created, f.money.Updated
	if name == events.Inventory {
		created, updated = f.stock.Created, f.stock.Updated
	}
	switch m := asked.(type) {
	case events.OrderPlaced:
		return created
	case events.RefundReturn:
		return f.money.Payment.Returns[m.Reference].At
	}
	return updated
}

// resolutions are what a person sends in place of a compensation.
var resolutions = []events.Type{
	events.ResolveStock{}.Kind().Type, events.ResolvePayment{}.Kind().Type, events.ResolveStep{}.Kind().Type,
}

func newHop(from, to string, data events.Payload) hop {
	return hop{Hop: monitor.Hop{From: from, To: to, Kind: data.Kind(), StandIns: resolutions}, data: data, asked: data}
}

// announced is a message of the order service, sent no earlier than the order came to its state.
func (f *facts) announced(data events.Payload) hop {
	h := newHop(order.Name, readerOf(data), data)
	for _, c := range f.order.History {
		if c.Status != order.ManualPending && c.Note == "" {
			h.Sent = c.At
		}
	}
	return h
}

// noticeHop is not open for a notice that a person abandoned, or an outcome from before the first start of notify.
func (f *facts) noticeHop() (_ hop, open bool) {
	notifier := f.trail.Of(notify.Name)
	if !f.sees(notify.Name) || notifier.StartedAt == nil || f.order.Archived {
		return hop{}, false
	}
	if call, found := notifier.OpenCall(); found {
		return hop{Hop: monitor.Hop{To: notify.Name, Kind: events.Kind{Type: call}}}, true
	}
	h := f.announced(f.order.Announcement())
	h.To = notify.Name
	noticed := slices.ContainsFunc(f.notices, func(n notify.Notice) bool { return n.Type == h.Type })
	_, abandoned := notifier.LastAbandoned(h.Type)
	return h, !noticed && !abandoned && !h.Sent.Before(*notifier.StartedAt)
}
