package payment

import "github.com/rondo/rondo/events"

// passOn adds inventory's allocation to a capture, or to the call that may lead to one. Payment has no use for it,
// but the order worker confirms on the capture alone, and may not have heard from inventory by then.
func (c Change) passOn(allocation events.Allocation) Change {
	if len(allocation) == 0 {
		return c
	}
	if captured, ok := c.Out.(events.PaymentCaptured); ok {
		captured.Allocation = &allocation
		c.Out = captured
	}
	if c.call.Charges() {
		c.call.Allocation = allocation
	}
	return c
}
