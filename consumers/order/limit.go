package order

import (
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

func (p Progress) isUnchecked(name events.StepName) bool { return slices.Contains(p.Unchecked, name) }

// skip goes on without a step whose limit has ended. Only the order decides that, by the step's word or its own deadline, whichever comes first.
func (o State) skip(name events.StepName, timeout time.Time) (State, events.Payload, error) {
	if o.Status != Pending || o.hasSucceeded(name) {
		return o, nil, nil
	}
	turn := o.Turn()
	o.Unchecked = append(slices.Clip(o.Unchecked), name)
	slices.Sort(o.Unchecked)
	next, confirmed, _ := o.succeed(name, nil)
	if confirmed != nil {
		return next, confirmed, nil
	}
	if next.Turn() != turn {
		next = next.withDeadlineOfTurn(timeout)
	}
	return next, next.Skipping(name), nil
}

// Skipping returns the message that stands for the success of a step that the order went on without.
func (o State) Skipping(name events.StepName) events.StepSkipped {
	success := o.placement().Success(name, nil)
	success.Allocation, success.Deadline = o.Allocation, o.Ends
	if success.Bill != nil && o.Turn() == events.Payment {
		success.Bill.Deadline = o.Deadline
	}
	return events.StepSkipped{StepSucceeded: success}
}

// answerLate takes an answer for a step that the order went on without. It does not wait for that step, which may be down.
func (o State) answerLate(a events.Answer) (State, events.Payload, error) {
	switch {
	case o.Status == Confirmed && !a.Done: // it comes back as the step's own refusal would, and so reaches a person
		return o, events.StepRefused{ForStep: a.ForStep, Cause: a.Cause}, nil
	case a.Done:
		return o.succeed(a.Step, a.Result)
	}
	return o.cancel(events.Refused, a.Step, a.Cause)
}

// extend raises a limit also before the step's turn, so that a recovery may read it ahead of the news that began that turn.
func (o State) extend(m events.ExtendStep) (State, events.Payload, error) {
	more := m.Limit() - o.Route.Limit(m.Step)
	switch {
	case !o.Route.Has(m.Step):
		return o, nil, events.Contradicts(m, fmt.Sprintf("%s, and has no step %s", o.describe(), m.Step))
	case more == 0:
		return o, nil, nil
	}
	if why := o.WhyNotExtend(m.Extension); why != "" {
		return o, nil, events.Overrule(why)
	}
	turn := o.Turn()
	if turn == m.Step || turn.IsStep() && !o.Route.Stage(turn).Continue || o.TimeoutMillis == 0 {
		o.Deadline = o.Deadline.Add(more)
	}
	if o.TimeoutMillis > 0 {
		o.Ends = o.Ends.Add(more)
	}
	o.Route = o.Route.Extended(m.Step, m.LimitMillis)
	return o, events.StepExtended{Extension: m.Extension, Deadline: o.placement().Deadline}, nil
}

// WhyNotExtend is empty if the order would take an extension, or has it.
func (o State) WhyNotExtend(e events.Extension) string {
	switch limit := o.Route.Limit(e.Step); {
	case !o.Route.Has(e.Step):
		return "the order's route has no step " + string(e.Step)
	case e.Limit() == limit:
		return ""
	case o.Status != Pending:
		return o.describe()
	case o.hasSucceeded(e.Step):
		return "the order has passed " + string(e.Step)
	case e.Limit() < limit:
		return fmt.Sprintf("the limit of %s is %s already, and can only be raised", e.Step, limit)
	}
	return ""
}
