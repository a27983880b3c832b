package order

import (
	"time"

	"github.com/rondo/rondo/events"
)

// adopt takes one of the order worker's own messages as a fact, after a restore.
// It only ever moves an order forward, so what the backup already knew does nothing.
func adopt(o State, message events.Payload, timeout time.Time) (State, events.Payload, error) {
	open := o.Status == Pending || o.Awaiting != ""
	switch m := message.(type) {
	case events.OrderPlaced:
		if o.Status == "" {
			o = placed(m)
		}
	case events.StepSkipped:
		o, _, _ = o.skip(m.Step, timeout)
	case events.StepExtended:
		o, _, _ = o.extend(events.ExtendStep{Extension: m.Extension})
	case events.RefundPayment:
		o = o.adoptUndo(events.Payment, m.Compensation)
	case events.UndoStep:
		o = o.adoptUndo(m.Step, m.Compensation)
	case events.ReleaseStock:
		o = o.adoptUndo(events.Inventory, m.Compensation)
	case events.OrderConfirmed:
		if open || o.Status == "" {
			o.Content = m.Order
			o.Total = m.Paid
			o.Digest = m.Digest()
			o.Allocation = m.Allocation
			if o.routed() {
				o.Succeeded, o.Results, o.Unchecked = o.Route.Names(), m.Results, m.Unchecked
			}
			o = o.end(Confirmed, "")
		}
	case events.OrderCancelled:
		if open || o.Status == "" {
			o.Content.OrderID = m.OrderID
			o.CausedBy, o.Cause = m.Step, m.Cause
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

// adoptUndo takes it that the undoing has come as far as a participant.
func (o State) adoptUndo(name events.StepName, sent events.Compensation) State {
	if o.Status == "" || o.Status.final() || o.undoReached(name) {
		return o
	}
	o.CausedBy, o.Cause = sent.CausedBy, sent.Cause
	return o.undo(compensationOf(name), sent.Reason)
}
