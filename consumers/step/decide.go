package step

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

// Decide returns what a message does to an order's step. It never changes what s refers to.
func Decide(s State, message events.Payload) (Change, error) {
	change, err := s.decide(message)
	return change.tidied(), err
}

func (s State) decide(message events.Payload) (Change, error) {
	if !concerns(s.Step, message) {
		return Change{}, nil
	}
	order := events.ForOrder{OrderID: events.OrderID(message.Key())}
	switch m := message.(type) {
	case events.OrderPlaced:
		return s.place(m), nil
	case events.StockReserved:
		s.Allocation = m.Allocation
		return s.hear(order, events.Inventory, nil), nil
	case events.PaymentCaptured:
		return s.hear(order, events.Payment, nil), nil
	case events.StepSucceeded:
		return s.withDeadline(m.Deadline).hear(order, m.Step, m.Result), nil
	case events.StepSkipped:
		return s.withDeadline(m.Deadline).hear(order, m.Step, nil), nil
	case events.StepExtended:
		return s.extend(m), nil
	case events.StepAnswered:
		return s.answer(m.Answer)
	case DoEnded:
		return s.endDo(m)
	case Expired:
		return s.expire(order), nil
	case events.UndoStep:
		return s.undo(m)
	case UndoEnded:
		return s.endUndo(order), nil
	case events.ResolveStep:
		if s.Compensated {
			return Change{}, m.Resolution.After(s.Resolution)
		}
		return s.finishUndo(order, m.Resolution), nil
	case events.OrderConfirmed:
		if s.beforeTurn() && slices.Contains(m.Unchecked, s.Step) {
			return s.miss(order), nil
		}
		return s.forget(), nil
	case events.OrderCancelled:
		if s.NoUndo && s.inTurn() { // no undo has ended its turn
			s.Status, s.Ended = Skipped, true
			return Change{Record: s.Record, EndLimit: true}, nil
		}
		return s.forget(), nil
	}
	return Change{}, nil
}

// DeadLettered returns what to do when a message or a request becomes a dead letter.
func DeadLettered(s State, message events.Payload) (Change, error) {
	if !concerns(s.Step, message) || s.Compensated {
		return Change{}, nil
	}
	order := events.ForOrder{OrderID: events.OrderID(message.Key())}
	failed := Change{Out: events.UndoFailed{ForStep: s.about(order)}}
	switch message.(type) {
	case events.UndoStep:
		return failed, nil
	case UndoRequest:
		if s.Status == Undoing { // otherwise the order does not wait for it
			return failed, nil
		}
	case DoRequest: // it must not hold up the undo for ever
		return Decide(s, DoEnded{order, Outcome{Verdict: Unknown}})
	}
	return Change{}, nil
}

// concerns leaves out the other steps' commands, and the step's own success.
func concerns(step events.StepName, message events.Payload) bool {
	switch m := message.(type) {
	case events.StepSucceeded:
		return m.Step != step
	case events.StepSkipped:
		return m.Step != step
	case events.StepExtended:
		return m.Step == step
	case events.StepAnswered:
		return m.Step == step
	case events.UndoStep:
		return m.Step == step
	case events.ResolveStep:
		return m.Step == step
	}
	return true
}

func (s State) about(order events.ForOrder) events.ForStep {
	return events.ForStep{ForOrder: order, Step: s.Step}
}

func (s State) place(m events.OrderPlaced) Change {
	switch {
	case s.Placed != nil || s.Status == Skipped || s.Status == Undone:
		return Change{}
	case s.beforeTurn() && !m.Route.Has(s.Step):
		return Change{Record: Record{Status: Skipped}}
	}
	stage := m.Route.Stage(s.Step)
	s.Placed, s.NoUndo, s.Continues = &m, stage.NoUndo, stage.Continue
	return s.join(events.ForOrder{OrderID: m.OrderID})
}

// hear stores another's success, which may come before the order itself.
func (s State) hear(order events.ForOrder, who events.StepName, result json.RawMessage) Change {
	needed := s.beforeTurn() || s.Lost
	if !needed || slices.Contains(s.Succeeded, who) {
		return Change{}
	}
	s.Succeeded = append(slices.Clip(s.Succeeded), who)
	slices.Sort(s.Succeeded)
	s.Results = withResult(s.Results, who, result)
	return s.join(order)
}

func withResult(results events.Results, who events.StepName, result json.RawMessage) events.Results {
	if len(result) == 0 {
		return results
	}
	more := events.Results{who: result}
	maps.Copy(more, results)
	return more
}

// join begins the turn if nothing is missing any more.
func (s State) join(order events.ForOrder) Change {
	if s.Status == "" {
		s.Status = Joining
	}
	do := DoRequest{ForStep: s.about(order)}
	switch {
	case s.joined() && s.Lost:
		return Change{Record: s.Record, Ask: do}
	case !s.joined() || s.Status != Joining:
		return Change{Record: s.Record}
	case !s.Placed.Deadline.IsZero() && s.Now.After(s.extended(*s.Placed).Deadline) && (!s.Continues || s.Early == nil): // a timeout would pass over that answer
		return s.timeOut(order)
	case s.Early != nil && s.takes(*s.Early):
		return s.conclude(order, outcomeOf(*s.Early))
	}
	limit := s.extended(*s.Placed).Route.Limit(s.Step)
	s.Status, s.Due, s.InFlight = Doing, s.Now.Add(limit), true
	return Change{Record: s.Record, Ask: do, Limit: limit}
}

// miss ends the wait of a step that an order was confirmed without, before the step had heard of its turn.
func (s State) miss(order events.ForOrder) Change {
	s.Status, s.Continues, s.Ended = TimedOut, true, true
	if s.Early != nil && !s.Early.Done {
		return s.conclude(order, outcomeOf(*s.Early))
	} else if s.Early != nil {
		s.Status = Done
	}
	return Change{Record: s.Record}
}

func (s State) withDeadline(deadline time.Time) State {
	if deadline.After(s.Deadline) {
		s.Deadline = deadline
	}
	return s
}

// extend may come before the order itself.
func (s State) extend(m events.StepExtended) Change {
	if m.LimitMillis <= s.LimitMillis || !s.beforeTurn() && !s.inTurn() {
		return Change{}
	}
	var change Change
	if s.inTurn() {
		s.Due = s.Due.Add(m.Limit() - s.extended(*s.Placed).Route.Limit(s.Step))
		change.Limit = max(s.Due.Sub(s.Now), time.Millisecond)
	}
	s.Status, s.LimitMillis = cmp.Or(s.Status, Joining), m.LimitMillis
	change.Record = s.withDeadline(m.Deadline).Record
	return change
}

func (s State) answer(a events.Answer) (Change, error) {
	late := s.takesLateVerdict() && !a.Done
	switch {
	case s.inTurn() && !s.takes(a): // the turn began before the step was written in Go
		s.Status, s.InFlight = Doing, true
		return Change{Record: s.Record, Ask: DoRequest{ForStep: a.ForStep}}, nil
	case (s.Status == Waiting || late && !s.InFlight) && !a.Done && !s.InGo && !s.NoUndo:
		// An endpoint may be at work on it. The order undoes no one who said no.
		s.OwnUndo = true
		change := s.conclude(a.ForOrder, outcomeOf(a))
		change.Ask = s.ownUndo(a.ForOrder)
		return change, nil
	case s.inTurn(), late:
		return s.conclude(a.ForOrder, outcomeOf(a)), nil
	case s.beforeTurn() && s.Early == nil && s.takes(a):
		s.Status, s.Early = Joining, &a
		return Change{Record: s.Record}, nil
	case a.By == "", s.Status == Done && a.Done, s.Status == Refused && s.Cause == a.Cause:
		return Change{}, nil
	}
	return Change{}, events.Overrule(fmt.Sprintf("the order was %s at the step", s.Status))
}

// takes reports whether an answer may end the turn. Nothing stands in for a Do in Go, whose writes the order relies on.
func (s State) takes(a events.Answer) bool { return !a.Done || !s.InGo }

func outcomeOf(a events.Answer) Outcome {
	if a.Done {
		return Outcome{Verdict: Succeeded, Result: a.Result}
	}
	return Outcome{Verdict: Vetoed, Cause: a.Cause}
}

// conclude ends the turn with a success or a veto.
func (s State) conclude(order events.ForOrder, outcome Outcome) Change {
	change := Change{EndLimit: s.inTurn()}
	if outcome.Verdict == Succeeded {
		s.Status, s.Results = Done, withResult(s.Results, s.Step, outcome.Result)
		if s.Placed.TimeoutMillis > 0 && s.Placed.Route.After(s.Step) == events.Payment {
			s.DoneAt = s.Now
		}
		change.Out = s.Success(*s.Placed)
	} else {
		s.Status, s.Cause = Refused, outcome.Cause
		change.Out = events.StepRefused{ForStep: s.about(order), Cause: outcome.Cause}
	}
	change.Record = s.Record
	return change
}

func (s State) endDo(m DoEnded) (Change, error) {
	if s.Lost && m.Verdict != Succeeded {
		return Change{}, events.Contradicts(m, "it was done before the restore, and is now refused: "+m.Cause)
	}
	if !s.InFlight && !s.Lost {
		return Change{}, nil
	}
	s.InFlight, s.Lost, s.Applied = false, false, m.Verdict == Succeeded
	if (s.Status == Doing || s.takesLateVerdict()) && (m.Verdict == Succeeded || m.Verdict == Vetoed) {
		return s.conclude(m.ForOrder, m.Outcome), nil
	}
	s.LateResult = m.Result
	switch {
	case s.Status == Doing:
		s.Status = Waiting
	case s.Status == Undoing:
		return Change{Record: s.Record, Ask: UndoRequest{UndoStep: *s.Undo}}, nil
	case s.Status == Refused && m.Verdict != Vetoed && !s.NoUndo:
		// An answer refused the order while the do was in flight. The order undoes no one who said no.
		s.OwnUndo = true
		return Change{Record: s.Record, Ask: s.ownUndo(m.ForOrder)}, nil
	}
	return Change{Record: s.Record}, nil
}

// ownUndo is an undo that the order did not ask for.
func (s State) ownUndo(order events.ForOrder) UndoRequest {
	undo := events.UndoStep{Compensation: events.Compensation{ForOrder: order}, Step: s.Step}
	if s.Placed != nil {
		undo.LimitMillis = s.Placed.Route.Limit(s.Step).Milliseconds()
	}
	return UndoRequest{UndoStep: undo}
}

func (s State) expire(order events.ForOrder) Change {
	if !s.inTurn() {
		return Change{}
	}
	return s.timeOut(order)
}

func (s State) timeOut(order events.ForOrder) Change {
	s.Status = TimedOut
	return Change{Record: s.Record, Out: s.Timeout(order)}
}

// undo asks an endpoint even if its do was never sent, since a restored step may have forgotten that it was.
func (s State) undo(m events.UndoStep) (Change, error) {
	if s.Compensated || s.Status == Undoing {
		return Change{}, events.ErrRepeat
	}
	if s.InGo && !s.Applied {
		return s.finishUndo(m.ForOrder, events.Resolution{}), nil
	}
	change := Change{EndLimit: s.inTurn()}
	if !s.InFlight {
		change.Ask = UndoRequest{UndoStep: m}
	}
	s.Status, s.Undo = Undoing, &m
	change.Record = s.Record
	return change, nil
}

func (s State) endUndo(order events.ForOrder) Change {
	switch {
	case s.Status == Undoing:
		return s.finishUndo(order, events.Resolution{})
	case !s.OwnUndo:
		return Change{}
	}
	s.OwnUndo = false
	return Change{Record: s.Record}
}

func (s State) finishUndo(order events.ForOrder, by events.Resolution) Change {
	change := Change{ClaimToken: true, EndLimit: s.inTurn()}
	s.Status, s.Resolution, s.Lost, s.OwnUndo = Undone, by, false, false
	change.Record = s.Record
	change.Out = events.StepUndone{ForStep: s.about(order), Resolution: by}
	return change
}

// forget notes that the order has ended.
func (s State) forget() Change {
	if s.Placed == nil || s.Lost {
		return Change{}
	}
	if s.Status == Joining {
		s.Status = Skipped
	}
	s.Ended = true
	return Change{Record: s.Record}
}

// tidied drops the content of an order that has ended, unless a do or an undo may still need it.
func (c Change) tidied() Change {
	r := &c.Record
	if needed := c.Ask != nil || r.OwnUndo || r.InFlight || r.inTurn() || r.Status == Undoing; r.Ended && !needed {
		r.Placed, r.Allocation, r.Ended = nil, nil, false
	}
	return c
}
