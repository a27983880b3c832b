package step

import (
	"github.com/rondo/rondo/events"
)

// Answer reports whether the step has done its part for a message of the order service, and returns what it sent then.
// While the step's work goes on, or it awaits an answer, the message stands for that and has no topic.
func (s State) Answer(asked events.Payload) (sent events.Payload, done bool) {
	about := events.ForStep{ForOrder: events.ForOrder{OrderID: events.OrderID(asked.Key())}, Step: s.Step}
	switch m := asked.(type) {
	case events.OrderPlaced:
		switch s.Status {
		case Doing, Waiting:
			return DoRequest{ForStep: about}, true
		case Done:
			return s.Success(m), true
		case Refused:
			return events.StepRefused{ForStep: about, Cause: s.Cause}, true
		case TimedOut:
			return s.Timeout(about.ForOrder), true
		default:
		}
	case events.UndoStep:
		switch {
		case m.Step != s.Step:
		case s.Compensated:
			return events.StepUndone{ForStep: about, Resolution: s.Resolution}, true
		case s.Status == Undoing:
			return UndoRequest{UndoStep: m}, true
		}
	}
	return nil, false
}
