package order

import (
	"time"

	"github.com/rondo/rondo/events"
)

// adopt takes one of the order worker's own messages as a fact, after a restore.
// It only ever moves an order forward, so what the backup already knew does nothing.
func adopt(o State, message events.Payload, _ time.Time) (State, events.Payload, error) {
	open := o.Status == Pending || o.Awaiting != ""
	switch m := message.(type) {
	case events.OrderPlaced:
		if o.Status == "" {
			o = State{Status: Pending, Content: m.Order, Digest: m.Digest(), Deadline: m.Deadline}
		}
	case events.RefundPayment:
		if o.Status == Pending {
			o = o.undo(Refund, m.Reason)
		}
	case events.ReleaseStock:
		if open && o.Awaiting != Release {
			o = o.undo(Release, m.Reason)
		}
	case events.OrderConfirmed:
		if open || o.Status == "" {
			o.Content, o.Digest = m.Order, m.Digest()
			o = o.end(Confirmed, "")
		}
	case events.OrderCancelled:
		if open || o.Status == "" {
			o.Content.OrderID = m.OrderID
			o = o.end(Cancelled, m.Reason)
		}
	}
	return o, nil, nil
}
