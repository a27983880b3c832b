package shop

import (
	"context"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// trace is an order's facts, the message that it waits for, and where that is. If all is done, it is in no place.
type trace struct {
	*facts
	awaited hop
	at      admin.Whereabouts
}

// trace finds the message that an order waits for. It looks in the direction that messages
// travel, and again if the order moves meanwhile, so that one in flight is never called lost.
func (s Stories) trace(ctx context.Context, all []admin.Consumer, id events.OrderID, budget time.Duration) trace {
	const mostLooks = 5
	f := s.gather(ctx, all, id)
	h, open := f.awaited()
	for range mostLooks {
		if !open {
			return trace{facts: f}
		}
		if at, found := s.locate(ctx, f, h, budget); found {
			return trace{facts: f, awaited: h, at: at}
		}
		missing := h
		f = s.gather(ctx, all, id)
		h, open = f.awaited()
		if open && h.Type == missing.Type && !f.inTables(h) {
			return trace{facts: f, awaited: h, at: f.lost(h)}
		}
	}
	if !open {
		return trace{facts: f}
	}
	return trace{facts: f, awaited: h, at: admin.At(admin.Unseen, "moving faster than it can be followed")}
}

func (f *facts) inTables(h hop) bool {
	_, found := f.trail.InTables(h.Hop)
	return found
}

func (s Stories) locate(ctx context.Context, f *facts, h hop, budget time.Duration) (_ admin.Whereabouts, found bool) {
	if at, found := f.trail.InTables(h.Hop); found {
		if at.Problem.Kind == admin.LettersPending && f.contradicts(h) {
			at.Problem.Remedy = f.cancel() // a redrive would only fail again
		}
		if at.Problem.Kind == admin.CallFailing && f.lacksStripe(h) {
			at = f.withoutStripe(at)
		}
		return at, true
	}
	if at, found := s.tools.Tracer.OnTopic(ctx, f.trail, h.Hop, budget); found {
		return at, true
	}
	// With a participant out of sight, this may not be the message that is missing.
	for _, name := range Participants() {
		if f.trail.Of(name).Err != nil {
			return admin.OutOfSight(name), true
		}
	}
	return admin.Whereabouts{}, false
}

// contradicts reports whether a pending order can never accept a participant's news.
func (f *facts) contradicts(h hop) bool {
	if h.To != order.Name || f.order.Status != order.Pending {
		return false
	}
	_, _, err := order.Decide(f.order, h.data, time.Time{})
	return err != nil
}

// lost says what to do about a message that is nowhere on its way.
func (f *facts) lost(h hop) admin.Whereabouts {
	_, startsCharge := h.data.(events.StockReserved)
	if startsCharge && time.Now().After(f.order.Deadline) {
		return f.trail.Of(order.Name).UnlessIdle(admin.At(admin.Overdue,
			"too late, as payment starts no charge past the deadline; the order worker cancels the order next"))
	}
	if letter, found := f.trail.Of(h.To).LastAbandoned(h.Type); found {
		at := admin.At(admin.GivenUp, "dead-lettered by %s and abandoned (%s)", h.To, letter.Reason)
		return at.Stuck(admin.LetterAbandoned, h.To, f.doWithout(h))
	}
	at := admin.At(admin.Lost, "lost: it is in no outbox or queue, and not ahead of %s on its topic", h.To)
	if h.IsCall() {
		return at.Stuck(admin.MessageLost, h.To, f.doWithout(h))
	}
	return at.Stuck(admin.MessageLost, h.To, f.sendAgain(h))
}

func (f *facts) sendAgain(h hop) admin.Remedy {
	if h.To == notify.Name {
		since := h.Sent.Add(-time.Minute).UTC().Format(time.RFC3339)
		return admin.Run("rondo replay --consumer notify --from-time " + since + " --execute")
	}
	return admin.Run("rondo reconcile --order=" + admin.ShellWord(f.id) + " --repair --execute")
}

// doWithout moves the order on without a message, where it can do without.
func (f *facts) doWithout(h hop) admin.Remedy {
	const resolve = "rondo order resolve --as written-off --reason REASON --wait "
	refund, forReturn := h.asked.(events.RefundReturn)
	switch {
	case forReturn && h.To != order.Name:
		return admin.Run(resolve + "--ref=" + admin.ShellWord(refund.Reference) + " " + admin.LastArgument(f.id))
	case f.order.Status == order.Pending:
		return f.cancel()
	case f.order.Awaiting != "" && h.To != order.Name:
		return admin.Run(resolve + admin.LastArgument(f.id))
	}
	return f.sendAgain(h)
}

func (f *facts) cancel() admin.Remedy {
	return admin.Run("rondo order cancel --wait " + admin.LastArgument(f.id))
}
