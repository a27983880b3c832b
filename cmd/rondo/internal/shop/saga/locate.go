package saga

import (
	"context"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// AwaitingAnswer is the place of an order in the turn of a step that a person or another system must end.
const AwaitingAnswer monitor.Place = "answer"

// trace is an order's facts, the message that it waits for, and where that is. If all is done, it is in no place.
type trace struct {
	*facts
	awaited hop
	at      monitor.Whereabouts
}

// trace finds the message that an order waits for. It looks in the direction that messages
// travel, and again if the order moves meanwhile, so that one in flight is never called lost.
func (s Stories) trace(ctx context.Context, all []admin.Consumer, id events.OrderID, budget time.Duration) trace {
	t := s.follow(ctx, all, id, budget)
	if d := t.waitingDecision(); d != nil && slices.Contains([]monitor.Place{monitor.Lost, monitor.GivenUp, AwaitingAnswer}, t.at.Place) {
		t.at = t.atDecision(*d)
	}
	return t
}

func (s Stories) follow(ctx context.Context, all []admin.Consumer, id events.OrderID, budget time.Duration) trace {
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
		if open && h.Type == missing.Type && h.To == missing.To && h.From == missing.From && !f.inTables(h) {
			return f.lost(h)
		}
	}
	if !open {
		return trace{facts: f}
	}
	return trace{facts: f, awaited: h, at: monitor.At(monitor.Unseen, "moving faster than it can be followed")}
}

func (f *facts) inTables(h hop) bool {
	_, found := f.trail.InTables(h.Hop)
	return found || h.IsCall() && f.awaitsAnswer()
}

func (s Stories) locate(ctx context.Context, f *facts, h hop, budget time.Duration) (_ monitor.Whereabouts, found bool) {
	if at, found := f.trail.InTables(h.Hop); found {
		if at.Problem.Kind == admin.LettersPending && f.contradicts(h) {
			at.Problem.Remedy = f.cancelOption().Task.Remedy() // a redrive would only fail again
		}
		if at.Problem.Kind == admin.CallFailing && f.lacksProvider(h) {
			at = f.withoutProvider(at)
		}
		return at, true
	}
	if h.IsCall() && f.awaitsAnswer() {
		return f.atAnswer(), true
	}
	if to := f.trail.Of(h.To); to.Err != nil && events.StepName(h.To).IsStep() && !s.isListed(ctx, h.To) {
		at := monitor.At(monitor.Unseen, "out of sight, since no step %s can be found", h.To)
		return at.Stuck(StepUnseen, h.To, findStep(events.StepName(h.To))), true
	}
	if at, found := s.Tools.Tracer.OnTopic(ctx, f.trail, h.Hop, budget); found {
		return at, true
	}
	// With a later participant out of sight, an order without steps may have come further than this message.
	_, mayBeFurther := h.asked.(events.OrderPlaced)
	if mayBeFurther && len(f.order.Route) == 0 && f.trail.Of(payment.Name).Err != nil {
		return monitor.OutOfSight(payment.Name), true
	}
	return monitor.Whereabouts{}, false
}

// isListed reports whether the deployment has a consumer, even one that cannot be read now.
func (s Stories) isListed(ctx context.Context, consumer string) bool {
	_, err := s.Tools.Consumers(ctx, consumer)
	return err == nil
}

// atAnswer has a problem only if the step could not take an answer, or has let its limit pass.
func (f *facts) atAnswer() monitor.Whereabouts {
	turn := f.order.Turn()
	due := f.steps[turn].Due
	if time.Now().Before(due) {
		at := monitor.At(AwaitingAnswer, "an answer at the step %s, until %s", turn, text.Stamp(due))
		return f.trail.Of(string(turn)).UnlessIdle(at)
	}
	at := monitor.At(AwaitingAnswer, "the step %s to time out, as its limit ended at %s", turn, text.Stamp(due))
	return f.trail.Of(string(turn)).UnlessIdle(at)
}

// contradicts reports whether a pending order can never accept a participant's news.
func (f *facts) contradicts(h hop) bool {
	if h.To != order.Name || f.order.Status != order.Pending {
		return false
	}
	_, _, err := order.Decide(f.order.State, h.data, time.Time{})
	return err != nil
}

// lost says what to do about a message that is nowhere on its way.
func (f *facts) lost(h hop) trace {
	t := trace{facts: f, awaited: h}
	_, forward := h.asked.(events.OrderPlaced)
	if forward && h.To == payment.Name && !h.IsCall() && time.Now().After(f.order.Deadline) {
		t.at = f.trail.Of(order.Name).UnlessIdle(monitor.At(monitor.Overdue,
			"too late, as payment starts no charge past the deadline; the order worker cancels the order next"))
		return t
	}
	kind := admin.MessageLost
	t.at = monitor.At(monitor.Lost, "lost: it is in no outbox or queue, and not ahead of %s on its topic", h.To)
	if letter, found := f.trail.Of(h.To).LastAbandoned(h.Type); found {
		kind = admin.LetterAbandoned
		t.at = monitor.At(monitor.GivenUp, "dead-lettered by %s and abandoned (%s)", h.To, letter.Reason)
	}
	if settled := f.settledByHand(h); settled != "" {
		t.at.Words += ", and must not be sent again, since " + settled
	}
	switch options := t.options(); {
	case h.To == notify.Name:
		t.at = t.at.Stuck(kind, h.To, admin.Task{Verb: admin.ReplayAgain, Consumer: h.To, From: h.Sent.Add(-time.Minute), Flags: "--execute"}.Remedy())
	case len(options) > 0:
		t.at = t.at.Stuck(kind, h.To, options[0].Task.Remedy())
	default:
		const advice = "No message can mend that: correct the books with `rondo stock adjust` or `rondo account adjust`."
		t.at = t.at.Stuck(NeedsJudgement, h.To, admin.Remedy{Advice: advice})
	}
	return t
}
