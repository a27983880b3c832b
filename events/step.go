package events

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The topics that all steps share. [Route] describes the protocol.
const (
	StepCommands Topic = "step.commands"
	StepEvents   Topic = "step.events"
)

// Limits of what a step says.
const (
	MaxResultBytes = 2 << 10
	MaxCauseBytes  = maxNoteBytes
)

// Results holds the result of each step that gave one.
type Results map[StepName]json.RawMessage

// CheckResult refuses a result that is not one JSON value of up to MaxResultBytes. An empty one is none.
func CheckResult(result json.RawMessage) error {
	switch {
	case len(result) > MaxResultBytes:
		return fmt.Errorf("result is over the limit of %d bytes", MaxResultBytes)
	case len(result) > 0 && !jsontext.Value(result).IsValid():
		return errors.New("result is not JSON in UTF-8, with each name once")
	}
	return nil
}

// CheckCause refuses a cause that is not one line of text, of up to MaxCauseBytes.
func CheckCause(cause string) error { return checkText("cause", cause, MaxCauseBytes) }

// OneLine makes any text fit for a cause.
func OneLine(text string) string {
	line := strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == utf8.RuneError || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text))
	return strings.ToValidUTF8(line[:min(len(line), MaxCauseBytes)], "")
}

// ForStep is the part that the steps' payloads share.
type ForStep struct {
	ForOrder
	Step StepName `json:"step"`
}

// Identity tells one step's message from another's.
func (f ForStep) Identity() string { return string(f.Step) }

// Validate requires an order id and a step's name.
func (f ForStep) Validate() error { return cmp.Or(f.ForOrder.Validate(), f.Step.Validate()) }

// Bill is what payment needs to charge for an order.
type Bill struct {
	CustomerID CustomerID `json:"customer_id"`
	Total      Money      `json:"total"`
	Card       *Card      `json:"card,omitzero"`
	Deadline   time.Time  `json:"deadline,omitzero"`
	Breakdown  Breakdown  `json:"breakdown,omitzero"`
}

func (b *Bill) check() error {
	if b == nil {
		return nil
	}
	return cmp.Or(checkName("customer_id", b.CustomerID), b.Total.check("total"), b.Card.check())
}

// StepSucceeded says that a step has done its part. Make it with [OrderPlaced.Success].
type StepSucceeded struct {
	ForStep
	Result json.RawMessage `json:"result,omitempty"`
	// Bill is set if payment's turn is next, so that payment needs no look-up.
	Bill *Bill `json:"bill,omitzero"`
	// Allocation is inventory's, passed on, as the order worker may hear of this success first.
	Allocation Allocation `json:"allocation,omitempty"`
	// Deadline is the order's new one, if a limit was extended, so that later steps need not have heard of that.
	Deadline time.Time `json:"deadline,omitzero"`
}

// StepSkipped is the order worker's word that an order goes on without a step, whose limit has ended. It stands for that step's success.
type StepSkipped struct{ StepSucceeded }

// Validate bounds the result.
func (s StepSucceeded) Validate() error {
	return cmp.Or(s.ForStep.Validate(), CheckResult(s.Result), s.Bill.check())
}

// Success returns the message by which a step says that it has done its part for this order.
func (p OrderPlaced) Success(step StepName, result json.RawMessage) StepSucceeded {
	success := StepSucceeded{ForStep: ForStep{ForOrder{p.OrderID}, step}, Result: result}
	if p.Route.After(step) == Payment {
		success.Bill = &Bill{CustomerID: p.CustomerID, Total: p.Total(), Card: p.Card, Deadline: p.DeadlineOf(Payment, time.Time{})}
		success.Bill.Breakdown = p.Breakdown()
	}
	return success
}

// StepRefused says that a step vetoed the order, and holds nothing for it. It need not be undone.
type StepRefused struct {
	ForStep
	Cause string `json:"cause"`
}

// Validate requires a cause.
func (r StepRefused) Validate() error { return cmp.Or(r.ForStep.Validate(), CheckCause(r.Cause)) }

// StepTimedOut says that a step's limit passed without an outcome. It may hold something.
type StepTimedOut struct {
	ForStep
	// Allocation is passed on by a step that the order goes on without.
	Allocation Allocation `json:"allocation,omitempty"`
}

// Extension raises a step's limit for one order. The limit still runs from the start of the step's turn.
type Extension struct {
	ForStep
	LimitMillis int64  `json:"limit_ms"`
	By          string `json:"by,omitempty"`
}

// Identity makes another limit another message.
func (e Extension) Identity() string { return fmt.Sprintf("%s\n%d", e.Step, e.LimitMillis) }

// Validate requires a limit that a route could have.
func (e Extension) Validate() error {
	return cmp.Or(e.ForStep.Validate(), Stage{Name: e.Step, LimitMillis: e.LimitMillis}.check(), checkOptional("by", e.By, maxNameBytes))
}

// Limit returns the new one.
func (e Extension) Limit() time.Duration { return time.Duration(e.LimitMillis) * time.Millisecond }

// ExtendStep asks the order worker for an extension, at a step that a pending order has yet to pass.
type ExtendStep struct{ Extension }

// StepExtended tells the step of an extension, and of the order's new deadline.
type StepExtended struct {
	Extension
	Deadline time.Time `json:"deadline"`
}

// UndoStep asks a step to give back what it holds for an order, if anything.
type UndoStep struct {
	Compensation
	Step StepName `json:"step"`
	// LimitMillis is the step's limit on the order's route, for a step that has not heard of the order.
	LimitMillis int64 `json:"limit_ms,omitzero"`
}

// Identity tells one step's undo from another's.
func (u UndoStep) Identity() string { return string(u.Step) }

// Validate requires an order id and a step's name.
func (u UndoStep) Validate() error { return ForStep{u.ForOrder, u.Step}.Validate() }

// Token is claimed by the undo that takes effect.
func (u UndoStep) Token() Token { return UndoToken(u.OrderID, u.Step) }

// UndoToken guards the undo of one step of an order.
func UndoToken(order OrderID, step StepName) Token { return TokenFor(order, "undo-"+string(step)) }

// ResolveStep ends a step whose undo can never run. The step claims its token, and replies [StepUndone].
type ResolveStep struct {
	Resolve
	Step StepName `json:"step"`
}

// Identity makes another step or decision another message.
func (r ResolveStep) Identity() string { return string(r.Step) + "\n" + r.Resolve.Identity() }

// Validate requires the step, and who decided, what and why.
func (r ResolveStep) Validate() error { return cmp.Or(r.Resolve.Validate(), r.Step.Validate()) }

// StepUndone says that a step holds nothing for the order, and never will.
type StepUndone struct {
	ForStep
	Resolution Resolution `json:"resolution,omitzero"`
}

// UndoFailed says that a step's undo was dead-lettered.
type UndoFailed struct{ ForStep }

// Answer ends a step's turn from outside. It is either done, with an optional result, or refused, with a cause.
// It is never for an undo.
type Answer struct {
	ForStep
	Done   bool            `json:"done,omitzero"`
	Result json.RawMessage `json:"result,omitempty"`
	Cause  string          `json:"cause,omitempty"`
	By     string          `json:"by,omitempty"`
}

// Identity makes another answer, or another person's, another message.
func (a Answer) Identity() string {
	return fmt.Sprintf("%s\n%s\n%s\n%s", a.Step, a.By, a.Cause, a.Result)
}

// Validate requires exactly one of done and a cause.
func (a Answer) Validate() error {
	err := a.ForStep.Validate()
	if a.By != "" {
		err = cmp.Or(err, checkName("by", a.By))
	}
	switch {
	case a.Done == (a.Cause != ""):
		return errors.New(`an answer has either "done": true, or the "cause" of a refusal`)
	case a.Done:
		return cmp.Or(err, CheckResult(a.Result))
	case len(a.Result) > 0:
		return errors.New("a refusal has no result")
	}
	return cmp.Or(err, CheckCause(a.Cause))
}

// AnswerStep asks the order worker to forward an answer. One that comes before the step's turn is a contradiction,
// and one that comes after it does nothing.
type AnswerStep struct{ Answer }

// StepAnswered is a forwarded answer. The step's turn has come, though the step may not have heard all of that yet:
// it then keeps the first answer, and takes it when its join is complete. After its outcome or undo it ignores it.
// A step in Go takes no "done" in place of its own work.
type StepAnswered struct{ Answer }

// Fate is what became of an answer.
type Fate string

// The fates.
const (
	Taken     Fate = "taken"     // the order went on, or was refused, as the answer says
	Undecided Fate = "undecided" // the order still awaits the step
	TooEarly  Fate = "too_early" // the step's turn has not come
	TooLate   Fate = "too_late"  // the order was already confirmed, or being cancelled
	Overruled Fate = "overruled" // the step had the opposite outcome, or another result
)

func (AnswerStep) Kind() Kind    { return Kind{"rondo.order.answer", OrderCommands} }
func (ExtendStep) Kind() Kind    { return Kind{"rondo.order.extend", OrderCommands} }
func (StepExtended) Kind() Kind  { return Kind{"rondo.step.extend", StepCommands} }
func (StepSkipped) Kind() Kind   { return Kind{"rondo.step.skipped", StepEvents} }
func (StepAnswered) Kind() Kind  { return Kind{"rondo.step.answer", StepCommands} }
func (UndoStep) Kind() Kind      { return Kind{"rondo.step.undo", StepCommands} }
func (ResolveStep) Kind() Kind   { return Kind{"rondo.step.resolve", StepCommands} }
func (StepSucceeded) Kind() Kind { return Kind{"rondo.step.succeeded", StepEvents} }
func (StepRefused) Kind() Kind   { return Kind{"rondo.step.refused", StepEvents} }
func (StepTimedOut) Kind() Kind  { return Kind{"rondo.step.timed_out", StepEvents} }
func (StepUndone) Kind() Kind    { return Kind{"rondo.step.undone", StepEvents} }
func (UndoFailed) Kind() Kind    { return Kind{"rondo.step.undo_failed", StepEvents} }
