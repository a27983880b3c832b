package order

import "github.com/rondo/rondo/events"

// Announcement returns the message that the order sent when it came to this state.
func (o State) Announcement() events.Payload {
	id := events.ForOrder{OrderID: o.Content.OrderID}
	switch o.Status {
	case Pending:
		return o.placement()
	case Confirmed:
		return events.OrderConfirmed{Order: o.Content, Paid: o.Total, Results: o.Results, Allocation: o.Allocation, Unchecked: o.Unchecked}
	case Cancelled:
		return events.OrderCancelled{
			ForOrder: id, Reason: o.Reason, CustomerID: o.Content.CustomerID, Total: o.Total,
			Step: o.CausedBy, Cause: o.Cause,
		}
	default:
		return o.compensation()
	}
}

// Paid reports whether the order's money is taken, and not on its way back.
func (o State) Paid() bool {
	return o.Status == Confirmed || o.Status == Pending && o.hasSucceeded(events.Payment)
}

// paidNews tells of an order that has just been paid, if a step follows. It is sent even if that step's success was heard first.
func paidNews(before, after State) events.Payload {
	if !after.Route.GoesOnAfterPayment() || before.Paid() || !after.Paid() {
		return nil
	}
	id := events.ForOrder{OrderID: after.Content.OrderID}
	return events.OrderPaid{Charge: events.Charge{ForOrder: id, CustomerID: after.Content.CustomerID, Total: after.Total}}
}

func (o State) placement() events.OrderPlaced {
	m := events.OrderPlaced{Order: o.Content, Due: o.Total, Deadline: o.Deadline, Route: o.Route, TimeoutMillis: o.TimeoutMillis}
	if o.TimeoutMillis > 0 {
		m.Deadline = o.Ends
	}
	return m
}

// compensation returns the command for the step that the order awaits.
func (o State) compensation() events.Payload {
	total, units := o.Content.Held()
	undo := events.Compensation{
		ForOrder: events.ForOrder{OrderID: o.Content.OrderID}, Reason: o.Reason, Total: total, Units: units,
		CausedBy: o.CausedBy, Cause: o.Cause,
	}
	switch name := o.Awaiting.Participant(); {
	case name.IsStep():
		return events.UndoStep{Compensation: undo, Step: name, LimitMillis: o.Route.Limit(name).Milliseconds()}
	case name == events.Payment:
		return events.RefundPayment{Compensation: undo, CustomerID: o.Content.CustomerID, Card: o.Content.Card}
	}
	undo.Total = events.Money{} // the money is back by now
	return events.ReleaseStock{Compensation: undo}
}

// Announcement returns the message that asks the other participants for their part in the return as it stands.
// It is nil for one that was refused.
func (r Return) Announcement() events.Payload {
	switch r.Status {
	case Refunding:
		return events.RefundReturn{Credit: r.Credit}
	case Returned:
		return events.OrderReturned{Credit: r.Credit}
	default:
		return nil
	}
}
