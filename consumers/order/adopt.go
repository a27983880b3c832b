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
			o = placed(m.Order, m.Deadline)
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
			o.Content = m.Order
			o.Total = m.Paid
			o.Digest = m.Digest()
			o = o.end(Confirmed, "")
		}
	case events.OrderCancelled:
		if open || o.Status == "" {
			o.Content.OrderID = m.OrderID
			o = o.end(Cancelled, m.Reason)
		}
	case events.ReturnRefused:
		if o.Status != "" && o.Return(m.Reference).Status == "" {
			o = o.with(refused(m.Return, m.Refusal))
		}
	case events.RefundReturn:
		if o.Status != "" && o.Return(m.Reference).Status == "" {
			o = o.with(accepted(m.Credit, Refunding))
		}
	case events.OrderReturned:
		if o.Status != "" {
			o = o.with(accepted(m.Credit, Returned))
		}
	}
	return o, nil, nil
}
