package step

import "github.com/rondo/rondo/events"

// Adopt takes one of the step's own messages as a fact, after a restore. What the backup already knew does nothing.
// A step in Go also lost its writes: its undo runs again at once, and its do when the order has been read again.
func Adopt(s State, message events.Payload) (Change, error) {
	open := s.beforeTurn() || s.inTurn()
	// Only a step that the order went on without announces a verdict after its timeout.
	undecided := open || s.Status == TimedOut
	switch m := message.(type) {
	case events.StepSucceeded:
		if m.Step == s.Step && undecided {
			s.Status, s.Results, s.Lost = Done, withResult(s.Results, s.Step, m.Result), s.InGo
			return Change{Record: s.Record, EndLimit: true}, nil
		}
	case events.StepRefused:
		if m.Step == s.Step && undecided {
			s.Status, s.Cause = Refused, m.Cause
			return Change{Record: s.Record, EndLimit: true}, nil
		}
	case events.StepTimedOut:
		if m.Step == s.Step && open {
			s.Status = TimedOut
			return Change{Record: s.Record, EndLimit: true}, nil
		}
	case events.StepUndone:
		if m.Step == s.Step && !s.Compensated {
			return s.adoptUndone(m).tidied(), nil
		}
	}
	return Change{}, nil
}

func (s State) adoptUndone(m events.StepUndone) Change {
	change := s.finishUndo(m.ForOrder, m.Resolution)
	change.Out = nil
	if s.InGo && s.Applied && m.Resolution.As == "" {
		change.Ask = s.ownUndo(m.ForOrder)
	}
	return change
}
