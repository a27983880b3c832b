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

// The compensations.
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
	Content  events.Order
	Total    events.Money
	Digest   uuid.UUID
	Deadline time.Time
	Returns  []Return
}

// Expired says that an order's deadline has passed. It never travels on a topic.
type Expired struct{ events.ForOrder }

func (Expired) Kind() events.Kind { return events.Kind{Type: "rondo.order.expired"} }

// Decide returns an order's next state, and the message to send, if any. A new order gets the given deadline.
func Decide(o State, message events.Payload, deadline time.Time) (State, events.Payload, error) {
	switch m := message.(type) {
	case events.PlaceOrder:
		if o.Status == "" {
			return announce(placed(m.Order, deadline))
		}
		if o.Digest == uuid.Nil && m.Card.Authorised() { // cancelled before it came, but its card holds money
			return o, placed(m.Order, deadline).undo(Refund, o.Reason).Announcement(), nil
		}
		if o.Digest != uuid.Nil && o.Digest != m.Digest() {
			return o, nil, events.Contradicts(m, "that id was placed with other content")
		}
	case events.CancelOrder:
		if o.Status == "" { // a tombstone, so that the order does nothing when it comes
			return announce(State{Status: Cancelled, Reason: events.Requested, Content: events.Order{OrderID: m.OrderID}})
		}
		if o.Status == Pending {
			return announce(o.undo(Refund, events.Requested))
		}
	case Expired:
		if o.Status == Pending {
			return announce(o.undo(Refund, events.TimedOut))
		}
	case events.ReturnOrder:
		return o.takeBack(m)
	case events.ReturnRefunded:
		return o.refunded(m)
	default:
		if !o.couldHear(message) {
			return o, nil, events.Contradicts(message, o.describe())
		}
		if captured, ok := message.(events.PaymentCaptured); ok && o.mispaidBy(captured) {
			difference := fmt.Sprintf("it is for %s, and the order for %s", captured.Total, o.Total)
			return o, nil, events.Contradicts(message, difference)
		}
		return o.hear(message)
	}
	return o, nil, nil
}

// hear takes a participant's news. News that comes late does nothing.
func (o State) hear(news events.Payload) (State, events.Payload, error) {
	switch news.(type) {
	case events.StockRejected:
		if o.Status == Pending && o.Content.Card.Authorised() {
			return announce(o.undo(Refund, events.OutOfStock))
		}
		if o.Status == Pending {
			return announce(o.end(Cancelled, events.OutOfStock))
		}
	case events.PaymentCaptured:
		if o.Status == Pending { // the pivot
			return announce(o.end(Confirmed, ""))
		}
	case events.PaymentDeclined:
		if o.Status == Pending {
			return announce(o.undo(Release, events.Declined))
		}
	case events.PaymentRefunded:
		if o.Awaiting == Refund {
			return announce(o.undo(Release, o.Reason))
		}
	case events.StockReleased:
		if o.Awaiting == Release {
			return announce(o.end(Cancelled, o.Reason))
		}
	case events.RefundFailed:
		if o.Awaiting == Refund {
			o.Status = ManualPending
		}
	case events.ReleaseFailed:
		if o.Awaiting == Release {
			o.Status = ManualPending
		}
	}
	return o, nil, nil
}

// couldHear is false for news that no order of delivery could bring to this state.
func (o State) couldHear(news events.Payload) bool {
	switch news.(type) {
	case events.StockRejected, events.PaymentDeclined:
		return o.Status != "" && o.Status != Confirmed
	case events.PaymentRefunded, events.RefundFailed:
		return o.Awaiting != "" || o.Status == Cancelled
	case events.StockReleased, events.ReleaseFailed:
		return o.Awaiting == Release || o.Status == Cancelled
	}
	return o.Status != ""
}

// mispaidBy reports whether a capture is for another total than the order's. A worker need not name one.
// A pending order then runs into its deadline. Once it is being cancelled, any total is refunded alike.
func (o State) mispaidBy(captured events.PaymentCaptured) bool {
	stands := o.Status == Pending || o.Status == Confirmed
	return stands && captured.Total != (events.Money{}) && captured.Total != o.Total
}

func placed(order events.Order, deadline time.Time) State {
	return State{Status: Pending, Content: order, Total: order.Total(), Digest: order.Digest(), Deadline: deadline}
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
	case o.Awaiting != "":
		return fmt.Sprintf("the order is %s and awaits its %s", o.Status, o.Awaiting)
	}
	return "the order is " + string(o.Status)
}
