package shop

import (
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// hop is a message of the saga on its way, rebuilt from its sender's state.
type hop struct {
	admin.Hop
	data events.Payload
	// asked is the order service's message that it is, or follows from.
	asked events.Payload
}

// participant is one that acts on the order service's messages, with what it knows of one order.
type participant struct {
	consumers.Consumer
	answer func(asked events.Payload) (sent events.Payload, done bool)
	times  rowTimes
}

// participants are in the order of the forward steps.
func (f *facts) participants() []participant {
	return []participant{
		{Consumer: inventory.New(), answer: f.stock.Answer, times: f.stockTimes},
		{Consumer: payment.New(&payment.Settings{}), answer: f.money.Answer, times: f.moneyTimes},
	}
}

// readerOf returns the participant that handles a message. Failing that, it is for the order service.
func (f *facts) readerOf(data events.Payload) string {
	sameKind := func(like events.Payload) bool { return like.Kind() == data.Kind() }
	for _, p := range f.participants() {
		for _, handler := range p.Handlers {
			if slices.ContainsFunc(handler.Of, sameKind) {
				return p.Name
			}
		}
	}
	return order.Name
}

// awaited returns the message that the order waits for, unless all is done.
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
	for _, p := range slices.Backward(f.participants()) {
		sent, done := p.answer(asked)
		if !done {
			continue
		}
		if sent == nil {
			return hop{}, false
		}
		h := newHop(p.Name, f.readerOf(sent), sent)
		h.asked = asked
		h.Sent = f.answeredAt(p, asked)
		if h.IsCall() {
			h.From, h.To = "", p.Name
		}
		return h, true
	}
	h := f.announced(asked)
	return h, h.To != order.Name
}

func (f *facts) answeredAt(p participant, asked events.Payload) time.Time {
	switch m := asked.(type) {
	case events.OrderPlaced:
		return p.times.created
	case events.RefundReturn:
		return f.money.Payment.Returns[m.Reference].At
	}
	return p.times.updated
}

// resolutions are what a person sends in place of a compensation.
var resolutions = []events.Type{events.ResolveStock{}.Kind().Type, events.ResolvePayment{}.Kind().Type}

func newHop(from, to string, data events.Payload) hop {
	return hop{Hop: admin.Hop{From: from, To: to, Kind: data.Kind(), StandIns: resolutions}, data: data, asked: data}
}

// announced is a message of the order service, sent no earlier than the order came to its state.
func (f *facts) announced(data events.Payload) hop {
	h := newHop(order.Name, f.readerOf(data), data)
	for _, c := range f.history {
		if c.Status != order.ManualPending && c.Note == "" {
			h.Sent = c.At
		}
	}
	return h
}

// noticeHop is not open for a notice that a person abandoned, or an outcome from before the first start of notify.
func (f *facts) noticeHop() (_ hop, open bool) {
	notifier := f.trail.Of(notify.Name)
	if notifier == nil || notifier.Err != nil || notifier.StartedAt == nil || f.archived {
		return hop{}, false
	}
	if call, found := notifier.OpenCall(); found {
		return hop{Hop: admin.Hop{To: notify.Name, Kind: events.Kind{Type: call}}}, true
	}
	h := f.announced(f.order.Announcement())
	h.To = notify.Name
	noticed := slices.ContainsFunc(f.notices, func(n notice) bool { return n.Type == h.Type })
	return h, !noticed && !h.Sent.Before(*notifier.StartedAt)
}
