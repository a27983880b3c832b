package saga

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// tell sums a story up. The saga's own message comes first, unless another wait says more.
func (t trace) tell(story *Story) {
	is := t.name() + " is " + t.state()
	stuck := slices.ContainsFunc(story.Waits, isStuck)
	saysLittle := t.at.Place == monitor.Unseen || t.at.Place == AwaitingAnswer
	switch {
	case t.trail.Of(order.Name).IsExternal():
		story.Words = t.name() + " cannot be followed further, since the order service is not built on Rondo."
	case !t.sees(order.Name):
		story.Place, story.Problem = t.at.Place, t.at.Problem
		story.Words = t.name() + " cannot be followed further, since the order service's database could not be read."
	case t.isUnknown() && t.isForgotten():
		story.Place = t.at.Place
		story.Problem = admin.Problem{
			Kind: OrderUnknown, Consumer: order.Name, Cause: "unknown to the order service", Remedy: runReconcile,
		}
		story.Words = t.name() + " is unknown to the order service, though others have acted on it. " +
			"If its database was restored, run `rondo recover --consumer order`."
	case t.waitingDecision() != nil:
		at := t.atDecision(*t.waitingDecision())
		story.WaitsFor, story.Place, story.Problem = t.waitingDecision().Type, at.Place, at.Problem
		story.close(fmt.Sprintf("%s, and is %s.", is, at.Words), lead(at.Problem))
	case len(story.Waits) > 0 && (t.at.Place == "" || t.isUnknown()), stuck && saysLittle:
		wait := story.takeWait()
		story.waitsFor(is+", and", wait.Type, wait.Whereabouts, lead(wait.Problem))
	case t.isUnknown(), t.order.Status == "" && t.at.Place == monitor.GivenUp:
		story.Words = t.name() + " was never accepted, as its dead letter is closed. Nothing is held for it. " +
			"The same message again would be dropped, so place it with corrected content or under a new id."
	case t.at.Place == AwaitingAnswer:
		story.WaitsFor, story.Place, story.Problem = events.AnswerStep{}.Kind().Type, t.at.Place, t.at.Problem
		story.close(fmt.Sprintf("%s and waits for %s.", is, t.at.Words), lead(t.at.Problem))
	case t.at.Place != "":
		story.waitsFor(is+" and", t.awaited.Type, t.at, story.leadOf(t.at.Problem))
	case t.unendedCase() != nil:
		story.tellCase(is, *t.unendedCase())
	case len(story.Unseen) > 0:
		story.Words = is + ". Nothing that can be seen is left to do, but not everything could be seen."
	default:
		story.Settled = true
		story.Words = is + ", and waits for nothing."
	}
}

func isStuck(w monitor.Wait) bool { return w.Problem.Kind != "" }

// takeWait removes the first wait that is stuck, or else the first.
func (s *Story) takeWait() monitor.Wait {
	at := max(0, slices.IndexFunc(s.Waits, isStuck))
	wait := s.Waits[at]
	s.Waits = slices.Delete(s.Waits, at, at+1)
	return wait
}

func (s *Story) waitsFor(subject string, kind events.Type, at monitor.Whereabouts, lead string) {
	s.WaitsFor, s.Place, s.Problem = kind, at.Place, at.Problem
	what := cmp.Or(admin.ShortType(kind), "a record")
	if at.Problem.Kind == "" && !slices.ContainsFunc(s.Waits, isStuck) && len(s.Unseen) == 0 {
		lead = "It needs no help."
	}
	s.close(fmt.Sprintf("%s waits for %s, which is %s.", subject, what, at.Words), lead)
}

// close ends the sentence with the remedy, if there is one.
func (s *Story) close(words, lead string) {
	s.Words = strings.TrimSpace(words + " " + lead)
	if s.Closing = s.Problem.Remedy.Line(); s.Closing != "" {
		s.Words += " "
	}
}

// leadOf prefers the words of the option that a remedy stands for.
func (s *Story) leadOf(p admin.Problem) string {
	for _, option := range s.Options {
		if option.Command == p.Remedy.Command {
			return option.Lead
		}
	}
	return lead(p)
}

// lead returns the words that go before a problem's remedy.
func lead(p admin.Problem) string {
	switch p.Kind {
	case "":
		return ""
	case StripeSettingsWrong, StepUnseen, NeedsJudgement:
		return p.Remedy.Advice
	case admin.OutsideRondo:
		return "Look in that program's own logs. To see how far it has read, run:"
	default:
		return p.Remedy.Lead()
	}
}

// name quotes an id whose ends could be mistaken.
func (f *facts) name() string {
	if admin.ShellWord(f.id) == string(f.id) {
		return "Order " + string(f.id)
	}
	return "Order '" + text.Safe(f.id, 2000) + "'"
}

func (f *facts) state() string {
	if f.order.Status == "" {
		return "not accepted yet"
	}
	state := string(f.order.Status)
	if f.order.Reason != "" {
		state += " (" + Why(f.order.Reason, f.order.CausedBy, f.order.Cause) + ")"
	}
	if refusal := f.stock.Reservation.Refusal; refusal != "" && f.order.Reason == events.OutOfStock {
		state += ", as " + refusal
	}
	if unchecked := f.order.Unchecked; len(unchecked) > 0 && f.order.Reason == "" {
		state += " (unchecked by " + text.Join(unchecked) + ")"
	}
	if f.order.Archived {
		state += " and archived"
	}
	return state
}

// Why says why an order was cancelled, with the step that refused it or timed out, if one did.
func Why(reason events.Reason, by events.StepName, cause string) string {
	switch {
	case by == "":
		return string(reason)
	case reason == events.Refused:
		return fmt.Sprintf("refused by %s: %s", by, cause)
	}
	return fmt.Sprintf("%s at %s", reason, by)
}

// isAbout reports whether an error's text is a consumer's, which it then begins with.
func isAbout(line, consumer string) bool { return strings.HasPrefix(line, consumer+":") }
