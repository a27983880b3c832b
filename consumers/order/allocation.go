package order

import "github.com/rondo/rondo/events"

// allocatedBy keeps the allocation of a success. Each one passes inventory's on, as any of them may be heard first.
func (o State) allocatedBy(news events.Payload) State {
	if o.Status != Pending || o.Allocation != nil {
		return o
	}
	switch m := news.(type) {
	case events.StockReserved:
		o.Allocation = m.Allocation
	case events.StepSucceeded:
		o.Allocation = m.Allocation
	case events.StepTimedOut:
		o.Allocation = m.Allocation
	case events.PaymentCaptured:
		if m.Allocation != nil {
			o.Allocation = *m.Allocation
		}
	}
	return o
}

// allocationNote says that a pending order has learnt its allocation, if it has.
func allocationNote(before, after State) string {
	if after.Status == Pending && before.Allocation == nil && after.Allocation != nil {
		return "stock allocated"
	}
	return ""
}
