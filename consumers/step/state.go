package step

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

// Status is where an order stands with a step. It is empty if the step has not heard of the order.
type Status string

// The statuses.
const (
	Joining  Status = "JOINING" // its turn has not come
	Skipped  Status = "SKIPPED" // its turn never will: the step is not on its route, or inventory rejected it
	Doing    Status = "DOING"
	Waiting  Status = "WAITING" // for an answer
	Done     Status = "DONE"
	Refused  Status = "REFUSED"
	TimedOut Status = "TIMED_OUT"
	Undoing  Status = "UNDOING"
	Undone   Status = "UNDONE" // also a tombstone, for an order that never had its turn
)

// Record is what a step stores of an order.
type Record struct {
	Status Status `json:"status"`
	// Placed is kept until the order has ended.
	Placed *events.OrderPlaced `json:"placed,omitzero"`
	// Succeeded lists the others whose success has arrived. Results has theirs, and the step's own.
	Succeeded []events.StepName `json:"succeeded,omitempty"`
	Results   events.Results    `json:"results,omitempty"`
	// Allocation came with inventory's success.
	Allocation events.Allocation `json:"allocation,omitempty"`
	// LateResult is that of a do which succeeded after the turn had ended. Only the undo gets it.
	LateResult json.RawMessage `json:"late_result,omitzero"`
	// Early is an answer that arrived before the join was complete.
	Early *events.Answer `json:"early,omitzero"`
	// Due is when the turn's limit passes.
	Due   time.Time `json:"due,omitzero"`
	Cause string    `json:"cause,omitempty"`
	// Undo is the command to undo, once it has arrived.
	Undo       *events.UndoStep  `json:"undo,omitzero"`
	Resolution events.Resolution `json:"resolution,omitzero"`

	// InFlight says that a do was asked for and has not ended. No undo is asked for meanwhile.
	InFlight bool `json:"in_flight,omitzero"`
	// Called says that its do was for an endpoint, whose undo must then be too.
	Called bool `json:"called,omitzero"`
	// DoneAt is when the step succeeded, if payment's turn began then.
	DoneAt time.Time `json:"done_at,omitzero"`
	// Applied says that a do succeeded.
	Applied bool `json:"applied,omitzero"`
	// Lost says that a restore lost the writes of a do, which must run again.
	Lost bool `json:"lost,omitzero"`
	// OwnUndo says that the step asked for an undo after a refusal, and that it has not ended.
	OwnUndo bool `json:"own_undo,omitzero"`
	// Ended says that the order has ended, and Placed is kept only for a do or an undo that has not.
	Ended bool `json:"ended,omitzero"`
	// Continues and NoUndo are the route's options, which outlast Placed.
	Continues bool `json:"continues,omitzero"`
	NoUndo    bool `json:"no_undo,omitzero"`
	// LimitMillis and Deadline are the step's and the order's, once a person has extended them.
	LimitMillis int64     `json:"limit_ms,omitzero"`
	Deadline    time.Time `json:"deadline,omitzero"`
}

// OwesUndo reports whether an endpoint may still hold something for an order that an answer refused.
// The order does not wait for that undo.
func (r Record) OwesUndo() bool { return r.OwnUndo || r.Status == Refused && r.InFlight && !r.NoUndo }

// State is what one message is decided on.
type State struct {
	Record
	Step events.StepName
	// InGo says that the do and the undo write in the step's own transaction, and so are restored with it.
	InGo bool
	// Compensated says that the order's undo token is claimed.
	Compensated bool
	Now         time.Time
}

// Change is what to store, send and ask for. Its zero value does nothing.
type Change struct {
	// Record replaces the stored one, if it has a status.
	Record     Record
	ClaimToken bool
	Out        events.Payload
	// Ask is a [DoRequest] or an [UndoRequest]. Its reply comes back as a message.
	Ask events.Payload
	// Limit, if set, is when to bring an [Expired]. EndLimit cancels that.
	Limit    time.Duration
	EndLimit bool
}

// Missing lists whose successes the step still lacks. It is empty until the order itself has arrived.
func (s State) Missing() []events.StepName {
	if s.Placed == nil {
		return nil
	}
	arrived := func(name events.StepName) bool { return slices.Contains(s.Succeeded, name) }
	return slices.DeleteFunc(s.Placed.Route.Before(s.Step), arrived)
}

// Success returns the message of a step that is done with an order.
func (s State) Success(placed events.OrderPlaced) events.StepSucceeded {
	placed = s.extended(placed)
	success := placed.Success(s.Step, s.Results[s.Step])
	success.Allocation, success.Deadline = s.Allocation, s.Deadline
	if success.Bill != nil {
		success.Bill.Deadline = placed.DeadlineOf(events.Payment, s.DoneAt)
	}
	return success
}

// Timeout returns the message of a step whose limit has ended.
func (s State) Timeout(order events.ForOrder) events.StepTimedOut {
	timeout := events.StepTimedOut{ForStep: s.about(order)}
	if s.Continues {
		timeout.Allocation = s.Allocation
	}
	return timeout
}

// extended returns an order with the extensions that the step has heard of.
func (s State) extended(placed events.OrderPlaced) events.OrderPlaced {
	placed.Route = placed.Route.Extended(s.Step, s.LimitMillis)
	if s.Deadline.After(placed.Deadline) {
		placed.Deadline = s.Deadline
	}
	return placed
}

// Wants reports whether a request that was asked for should still be made.
func (s State) Wants(request events.Payload) bool {
	if _, isDo := request.(DoRequest); isDo {
		return s.Status == Doing
	}
	return !s.Compensated
}

func (s State) joined() bool { return s.Placed != nil && len(s.Missing()) == 0 }

func (r Record) inTurn() bool { return r.Status == Doing || r.Status == Waiting }

// takesLateVerdict is true if the order has gone on without the step, and so must still hear of a refusal.
func (r Record) takesLateVerdict() bool { return r.Status == TimedOut && r.Continues }

func (s State) beforeTurn() bool { return s.Status == "" || s.Status == Joining }

// Turn is what a do or an undo is given.
type Turn struct {
	// Order has only its id in the undo of an order that the step has not heard of.
	Order events.Order
	// Results has those of the steps before this one and, for an undo, its own.
	Results events.Results
	// Allocation says what leaves from where. It is nil in a shop with one site.
	Allocation events.Allocation

	called bool
}

func (s State) turn(order events.OrderID, undo bool) Turn {
	turn := Turn{Order: events.Order{OrderID: order}, Results: events.Results{}, Allocation: s.Allocation}
	turn.called = s.Called || s.Applied
	var names []events.StepName
	if s.Placed != nil {
		turn.Order = s.Placed.Order
		names = s.Placed.Route.Before(s.Step)
	}
	if undo {
		names = append(names, s.Step)
	}
	for _, name := range names {
		if result, gave := s.Results[name]; gave {
			turn.Results[name] = result
		}
	}
	if undo && len(s.LateResult) > 0 {
		turn.Results[s.Step] = s.LateResult
	}
	return turn
}

// Verdict is how a do ended.
type Verdict string

// The verdicts.
const (
	Succeeded Verdict = "done"
	Vetoed    Verdict = "refused"
	Later     Verdict = "later"   // an answer will follow
	Unknown   Verdict = "unknown" // it was given up, and may have taken effect
)

// Outcome is a verdict, with the result of a success or the cause of a veto.
type Outcome struct {
	Verdict Verdict
	Result  json.RawMessage
	Cause   string
}

// What a step says to itself. None travels on a topic.
type (
	// DoRequest asks for the do.
	DoRequest struct {
		events.ForStep
		Deployment string `json:"deployment"`
	}
	// DoEnded is its reply.
	DoEnded struct {
		events.ForOrder
		Outcome
	}
	// UndoRequest asks for the undo.
	UndoRequest struct {
		events.UndoStep
		Deployment string `json:"deployment"`
	}
	// UndoEnded is its reply.
	UndoEnded struct{ events.ForOrder }
	// Expired is the timer of the step's limit.
	Expired struct{ events.ForOrder }
)

// Identity gives each step of each deployment its own webhook-id, as they may share an endpoint.
func (r DoRequest) Identity() string { return string(r.Step) + " " + r.Deployment }

// Identity is as for [DoRequest].
func (r UndoRequest) Identity() string { return string(r.Step) + " " + r.Deployment }

func (DoRequest) Kind() events.Kind   { return events.Kind{Type: "rondo.step.do_request"} }
func (DoEnded) Kind() events.Kind     { return events.Kind{Type: "rondo.step.do_ended"} }
func (UndoRequest) Kind() events.Kind { return events.Kind{Type: "rondo.step.undo_request"} }
func (UndoEnded) Kind() events.Kind   { return events.Kind{Type: "rondo.step.undo_ended"} }
func (Expired) Kind() events.Kind     { return events.Kind{Type: "rondo.step.expired"} }
