package order

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rondo/rondo/events"
)

// Progress is how far an order has come on its route. It is zero for an order without steps.
type Progress struct {
	Route events.Route `json:"route,omitempty"`
	// Ends is the deadline of the whole route. TimeoutMillis is how long inventory and payment may take of that.
	Ends          time.Time `json:"ends,omitzero"`
	TimeoutMillis int64     `json:"timeout_ms,omitzero"`
	// Succeeded lists those whose success was heard while the order was pending, in the route's order.
	Succeeded []events.StepName `json:"succeeded,omitempty"`
	Results   events.Results    `json:"results,omitempty"`
	// Unchecked lists those among them that it went on without, and that have given no verdict since.
	Unchecked []events.StepName `json:"unchecked,omitempty"`
	// CausedBy is the step that refused or timed out, if one did. Cause is why it refused.
	CausedBy events.StepName `json:"caused_by,omitempty"`
	Cause    string          `json:"cause,omitempty"`
}

func (p Progress) routed() bool { return len(p.Route) > 0 }

func (p Progress) hasSucceeded(name events.StepName) bool { return slices.Contains(p.Succeeded, name) }

// Turn returns whose success a pending order with steps awaits next. It is empty for any other order.
func (o State) Turn() events.StepName {
	if o.Status != Pending {
		return ""
	}
	for _, stage := range o.Route {
		if !o.hasSucceeded(stage.Name) {
			return stage.Name
		}
	}
	return ""
}

// withDeadlineOfTurn gives an order whose turn has just begun the deadline of that. Timeout is when RONDO_ORDER_TIMEOUT would end from now.
func (o State) withDeadlineOfTurn(timeout time.Time) State {
	if turn := o.Turn(); turn != "" && o.TimeoutMillis > 0 {
		o.Deadline = o.placement().DeadlineOf(turn, timeout.Add(-time.Duration(o.TimeoutMillis)*time.Millisecond))
	}
	return o
}

// Participant returns who does the compensation. It is empty for none.
func (s Step) Participant() events.StepName {
	switch s {
	case Refund:
		return events.Payment
	case Release:
		return events.Inventory
	}
	return events.StepName(s)
}

func compensationOf(name events.StepName) Step {
	switch name {
	case events.Payment:
		return Refund
	case events.Inventory:
		return Release
	}
	return Step(name)
}

// succeed notes a success, which implies inventory's. The last one is the pivot.
func (o State) succeed(name events.StepName, result json.RawMessage) (State, events.Payload, error) {
	if o.Status == Pending && o.hasSucceeded(name) && o.isUnchecked(name) {
		o.Unchecked = slices.DeleteFunc(slices.Clone(o.Unchecked), func(other events.StepName) bool { return other == name })
		o.Progress = o.withSuccess(name, result)
	}
	if o.Status != Pending || o.hasSucceeded(name) {
		return o, nil, nil
	}
	if o.routed() {
		o.Progress = o.withSuccess(name, result)
	}
	if name == events.Inventory || o.Turn() != "" {
		return o, nil, nil
	}
	return announce(o.end(Confirmed, ""))
}

func (p Progress) withSuccess(name events.StepName, result json.RawMessage) Progress {
	p.Succeeded = slices.DeleteFunc(p.Route.Names(), func(other events.StepName) bool {
		return other != name && other != events.Inventory && !p.hasSucceeded(other)
	})
	if len(result) > 0 {
		results := events.Results{name: result}
		maps.Copy(results, p.Results)
		p.Results = results
	}
	return p
}

// cancel begins to undo a pending order. It does nothing to any other.
func (o State) cancel(reason events.Reason, by events.StepName, cause string) (State, events.Payload, error) {
	if o.Status != Pending {
		return o, nil, nil
	}
	o.Reason, o.CausedBy, o.Cause = reason, by, cause
	return announce(o.undo(compensationOf(o.Undone()[0]), reason))
}

// Undone lists who is undone for the order's reason, in that order. Inventory is always last.
func (o State) Undone() []events.StepName {
	switch o.Reason {
	case events.Refused:
		if o.isUnchecked(o.CausedBy) { // the step itself may not know of the refusal
			return o.Route.Undone("")
		}
		return o.Route.Undone(o.CausedBy)
	case events.Declined:
		return o.Route.Undone(events.Payment)
	case events.OutOfStock: // no step has begun, but a card may hold money
		return events.Route{}.Undone("")
	default:
		return o.Route.Undone("")
	}
}

// undone goes on to the next compensation, if this was the one awaited.
func (o State) undone(name events.StepName) (State, events.Payload, error) {
	if o.Awaiting.Participant() != name {
		return o, nil, nil
	}
	all := o.Undone()
	rest := all[slices.Index(all, name)+1:]
	if len(rest) == 0 {
		return announce(o.end(Cancelled, o.Reason))
	}
	return announce(o.undo(compensationOf(rest[0]), o.Reason))
}

// undoFailed hands the order to a person, if this was the compensation awaited.
func (o State) undoFailed(name events.StepName) (State, events.Payload, error) {
	if o.Awaiting.Participant() == name {
		o.Status = ManualPending
	}
	return o, nil, nil
}

// undoReached reports whether the undoing has come as far as a participant.
func (o State) undoReached(name events.StepName) bool {
	if o.Awaiting == "" {
		return o.Status == Cancelled
	}
	return o.Route.Index(o.Awaiting.Participant()) <= o.Route.Index(name)
}

// FateOf says what became of an answer for a step on the order's route, or would if it were sent now.
func (o State) FateOf(a events.Answer) events.Fate {
	succeeded := o.hasSucceeded(a.Step) && !o.isUnchecked(a.Step)
	refused := o.Reason == events.Refused && o.CausedBy == a.Step
	switch {
	case succeeded && a.Done && o.keeps(a), refused && !a.Done:
		return events.Taken
	case succeeded, refused:
		return events.Overruled
	case o.Status != Pending:
		return events.TooLate
	case o.Turn() == a.Step, o.isUnchecked(a.Step):
		return events.Undecided
	}
	return events.TooEarly
}

// keeps reports whether the order has an answer's result, if it gave one.
func (p Progress) keeps(a events.Answer) bool {
	given := canonical(a.Result)
	// A message leaves out a result that is empty.
	isEmpty := slices.Contains([]string{"", "null", `""`, "{}", "[]"}, given)
	return isEmpty || given == canonical(p.Results[a.Step])
}

// canonical spells equal values alike. It keeps every digit of an integer, which may be an id.
func canonical(result json.RawMessage) string {
	value := jsontext.Value(result).Clone()
	if value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return string(result)
	}
	return string(value)
}

// forward passes an answer on during the step's turn. The step decides between it and its timer.
func (o State) forward(m events.AnswerStep) (State, events.Payload, error) {
	switch fate := o.FateOf(m.Answer); {
	case !o.Route.Has(m.Step):
		return o, nil, events.Contradicts(m, fmt.Sprintf("%s, and has no step %s", o.describe(), m.Step))
	case fate == events.TooEarly:
		return o, nil, events.Contradicts(m, fmt.Sprintf("it is the turn of %s, not yet of %s", o.Turn(), m.Step))
	case o.isUnchecked(m.Step) && (o.Status == Pending || o.Status == Confirmed && !m.Done):
		return o.answerLate(m.Answer)
	case fate == events.Undecided:
		return o, events.StepAnswered(m), nil
	case fate != events.Taken && m.By != "":
		return o, nil, events.Overrule("its turn was over, and " + o.describe())
	}
	return o, nil, nil
}
