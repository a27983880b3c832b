package saga

import (
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/decisions"
)

// decisions returns what people decided about the order. An answer that the order has passed on still waits, until its step has judged it.
func (f *facts) decisions() []admin.Decision {
	all := f.trail.Decisions()
	turn := f.order.Turn()
	answers := events.AnswerStep{Answer: events.Answer{ForStep: events.ForStep{Step: turn}}}
	for i, d := range all {
		passedOn := d.Type == answers.Kind().Type && d.Subject == answers.Decision().Subject && d.State == decisions.Taken
		judged := func(other admin.Decision) bool { return other.Consumer == string(turn) && other.Subject == d.Subject }
		if passedOn && !slices.ContainsFunc(all, judged) {
			all[i].Consumer, all[i].State = string(turn), decisions.Waiting
		}
	}
	return all
}

// waitingDecision returns the oldest that a worker has yet to take, or nil.
func (f *facts) waitingDecision() *admin.Decision {
	all := f.decisions()
	if at := slices.IndexFunc(all, func(d admin.Decision) bool { return d.State == decisions.Waiting }); at >= 0 {
		return &all[at]
	}
	return nil
}

// isDecided reports whether a decision on the same subject waits or was taken.
func (f *facts) isDecided(like events.Decided) bool { return anyStands(f.decisions(), like) }

func anyStands(all []admin.Decision, like events.Decided) bool {
	return slices.ContainsFunc(all, func(d admin.Decision) bool { return d.Stands() && d.Subject == like.Decision().Subject })
}

// atDecision is where the order is while a decision waits.
func (f *facts) atDecision(d admin.Decision) monitor.Whereabouts {
	at := monitor.At(monitor.Deciding, "held for a decision: %s", d.Words())
	if judge := f.trail.Of(d.Consumer); judge != nil && judge.Err == nil {
		return judge.UnlessIdle(at)
	}
	return at
}

// settlementOf returns the decision that would end a compensation or a return's refund in its place.
func settlementOf(asked events.Payload) (_ events.Decided, found bool) {
	switch m := asked.(type) {
	case events.RefundPayment:
		return events.ResolvePayment{}, true
	case events.ReleaseStock:
		return events.ResolveStock{}, true
	case events.UndoStep:
		return events.ResolveStep{Step: m.Step}, true
	case events.RefundReturn:
		return m, true
	}
	return nil, false
}

// settledByHand says who has settled what a message would do, or is empty. Even if their decision never reached the books,
// the customer may have had the money, so the message must not be sent again.
func (f *facts) settledByHand(h hop) string {
	like, found := settlementOf(h.data)
	if !found {
		return ""
	}
	for _, d := range f.decisions() {
		if d.Subject == like.Decision().Subject && d.State != decisions.Overruled {
			return d.Words()
		}
	}
	for _, letter := range f.lettersOf(h) { // which is all that format 2 kept of one
		if strings.HasPrefix(letter.Reason, string(events.SettledOutside)+" by ") || strings.HasPrefix(letter.Reason, string(events.WrittenOff)+" by ") {
			return "it was " + letter.Reason
		}
	}
	return ""
}

// lettersOf returns the letters of a message, of the calls for it and of the settlements in its place, apart from those that are resolved.
func (f *facts) lettersOf(h hop) (all []deadletter.Summary) {
	refund, forReturn := h.asked.(events.RefundReturn)
	for _, letter := range f.trail.Of(h.To).Letters {
		related := letter.Type == h.Type || letter.Topic == calls.Topic || slices.Contains(resolutions, letter.Type)
		if forReturn {
			related = f.returnOfLetter[letter.ID] == refund.Reference
		}
		if related && letter.Status != deadletter.Resolved {
			all = append(all, letter)
		}
	}
	return all
}
