package order

import (
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
)

// Status is where an order stands. It is empty if there is no such order.
type Status string

// Pending and Cancelling are semantic locks: a cancelling order takes no forward step.
const (
	Pending       Status = "PENDING"
	Confirmed     Status = "CONFIRMED"
	Cancelling    Status = "CANCELLING"
	Cancelled     Status = "CANCELLED"
	ManualPending Status = "MANUAL_PENDING" // a compensation was dead-lettered; a redrive resumes it
)

// Step is the compensation that an order waits for. They run in the reverse of the forward order.
type Step string

// The compensations of payment and inventory. That of a step has the step's name.
const (
	Refund  Step = "refund"
	Release Step = "release"
)

// State is one order.
type State struct {
	Status   Status
	Awaiting Step
	Reason   events.Reason
	// Content has only an id, and Digest is nil, if a cancel arrived before the order.
	// An archived order has no lines.
	Content events.Order
	Total   events.Money
	Digest  uuid.UUID
	// Deadline is when it is cancelled, unless its turn has ended by then.
	Deadline time.Time
	Returns  []Return
	// Allocation is nil in a shop with one site.
	Allocation events.Allocation
	Progress
}

// Expired says that an order's deadline has passed. It never travels on a topic.
type Expired struct{ events.ForOrder }

func (Expired) Kind() events.Kind { return events.Kind{Type: "rondo.order.expired"} }

// Decide returns an order's next state, and the message to send, if any.
// A new order takes the route of the state that it comes to. Deadline is when RONDO_ORDER_TIMEOUT would end from now.
func Decide(o State, message events.Payload, deadline time.Time) (State, events.Payload, error) {
	switch m := message.(type) {
	case events.PlaceOrder:
		if o.Status == "" {
			return announce(placed(events.OrderPlaced{
				Order: m.Classified(), Route: o.Route, Deadline: deadline.Add(o.Route.Limits()), TimeoutMillis: o.TimeoutMillis,
			}))
		}
		if o.Digest == uuid.Nil && m.Card.Authorised() { // cancelled before it came, but its card holds money
			return o, placed(events.OrderPlaced{Order: m.Order}).undo(Refund, o.Reason).Announcement(), nil
		}
		if o.Digest != uuid.Nil && o.Digest != m.Digest() {
			return o, nil, events.Contradicts(m, "that id was placed with other content")
		}
	case events.CancelOrder:
		if o.Status == "" { // a tombstone, so that the order does nothing when it comes
			return announce(State{Status: Cancelled, Reason: events.Requested, Content: events.Order{OrderID: m.OrderID}})
		}
		if m.By != "" && o.Status != Pending && o.Reason != events.Requested {
			return o, nil, events.Overrule(o.describe())
		}
		return o.cancel(events.Requested, "", "")
	case Expired:
		if o.Route.Stage(o.Turn()).Continue {
			return o.skip(o.Turn(), deadline)
		}
		return o.cancel(events.TimedOut, "", "")
	case events.ExtendStep:
		return o.extend(m)
	case events.AnswerStep:
		return o.forward(m)
	case events.ReturnOrder:
		return o.takeBack(m)
	case events.ReturnRefunded:
		return o.refunded(m)
	default:
		if refused, ok := message.(events.StepRefused); ok && o.Status == Confirmed && o.Route.Stage(refused.Step).Continue {
			return o, nil, events.Contradicts(message, fmt.Sprintf("the order went on without %s and is CONFIRMED; "+
				"if the refusal stands, take the order back by a return, and then abandon this letter", refused.Step))
		}
		if late, ok := message.(events.StepTimedOut); ok && o.Route.Stage(late.Step).Continue {
			return o.allocatedBy(message).skip(late.Step, deadline)
		}
		if !o.couldHear(message) {
			return o, nil, events.Contradicts(message, o.describe())
		}
		if captured, ok := message.(events.PaymentCaptured); ok && o.mispaidBy(captured) {
			difference := fmt.Sprintf("it is for %s, and the order for %s", captured.Total, o.Total)
			return o, nil, events.Contradicts(message, difference)
		}
		next, out, err := o.allocatedBy(message).hear(message)
		if next.Turn() != o.Turn() {
			next = next.withDeadlineOfTurn(deadline)
		}
		return next, out, err
	}
	return o, nil, nil
}

// hear takes a participant's news. News that comes late does nothing.
func (o State) hear(news events.Payload) (State, events.Payload, error) {
	switch m := news.(type) {
	case events.StockReserved:
		return o.succeed(events.Inventory, nil)
	case events.PaymentCaptured:
		return o.succeed(events.Payment, nil)
	case events.StepSucceeded:
		return o.succeed(m.Step, m.Result)

	case events.StockRejected:
		if o.Status == Pending && !o.Content.Card.Authorised() { // nothing is held
			return announce(o.end(Cancelled, events.OutOfStock))
		}
		return o.cancel(events.OutOfStock, "", "")
	case events.PaymentDeclined:
		return o.cancel(events.Declined, "", "")
	case events.StepRefused:
		return o.cancel(events.Refused, m.Step, m.Cause)
	case events.StepTimedOut:
		return o.cancel(events.TimedOut, m.Step, "")

	case events.StockReleased:
		return o.undone(events.Inventory)
	case events.PaymentRefunded:
		return o.undone(events.Payment)
	case events.StepUndone:
		return o.undone(m.Step)

	case events.ReleaseFailed:
		return o.undoFailed(events.Inventory)
	case events.RefundFailed:
		return o.undoFailed(events.Payment)
	case events.UndoFailed:
		return o.undoFailed(m.Step)
	}
	return o, nil, nil
}

// couldHear is false for news that no order of delivery could bring to this state.
func (o State) couldHear(news events.Payload) bool {
	switch m := news.(type) {
	case events.StepSucceeded:
		return o.Route.Has(m.Step)
	case events.StockRejected:
		return o.couldFail(events.Inventory)
	case events.PaymentDeclined:
		return o.couldFail(events.Payment)
	case events.StepRefused:
		return o.couldFail(m.Step)
	case events.StepTimedOut:
		return o.couldFail(m.Step)
	case events.StockReleased, events.ReleaseFailed:
		return o.undoReached(events.Inventory)
	case events.PaymentRefunded, events.RefundFailed:
		return o.undoReached(events.Payment)
	case events.StepUndone:
		return o.undoReached(m.Step)
	case events.UndoFailed:
		return o.undoReached(m.Step)
	}
	return o.Status != ""
}

// couldFail is false for one that has succeeded: its no would spare it the undo that it needs.
// A step that the order may go on without can pass without its own word.
func (o State) couldFail(name events.StepName) bool {
	return o.Status != "" && o.Status != Confirmed && o.Route.Has(name) && (!o.hasSucceeded(name) || o.Route.Stage(name).Continue)
}

// mispaidBy reports whether a capture is for another total than the order's. A worker need not name one.
// A pending order then runs into its deadline. Once it is being cancelled, any total is refunded alike.
func (o State) mispaidBy(captured events.PaymentCaptured) bool {
	stands := o.Status == Pending || o.Status == Confirmed
	return stands && captured.Total != (events.Money{}) && captured.Total != o.Total
}

func placed(m events.OrderPlaced) State {
	o := State{
		Status: Pending, Content: m.Order, Total: m.Total(), Digest: m.Digest(), Deadline: m.DeadlineOf(events.Inventory, time.Time{}),
		Progress: Progress{Route: m.Route, TimeoutMillis: m.TimeoutMillis},
	}
	if m.TimeoutMillis > 0 {
		o.Ends = m.Deadline
	}
	return o
}

func (o State) undo(step Step, reason events.Reason) State {
	o.Status = Cancelling
	o.Awaiting = step
	o.Reason = reason
	return o
}

func (o State) end(status Status, reason events.Reason) State {
	o.Status = status
	o.Awaiting = ""
	o.Reason = reason
	return o
}

func announce(o State) (State, events.Payload, error) { return o, o.Announcement(), nil }

func (o State) describe() string {
	switch {
	case o.Status == "":
		return "there is no such order"
	case o.Awaiting.Participant().IsStep():
		return fmt.Sprintf("the order is %s and awaits the undo of %s", o.Status, o.Awaiting)
	case o.Awaiting != "":
		return fmt.Sprintf("the order is %s and awaits its %s", o.Status, o.Awaiting)
	}
	return "the order is " + string(o.Status)
}
