package inventory

import "github.com/rondo/rondo/events"

// adopt takes one of inventory's own messages as a fact, after a restore. What the backup
// already knew does nothing. A reservation is adopted even before the delivery that covered it,
// and a delivery before its location. Sales and restocks need no adopting: they follow
// from the order's events, which are read again.
func adopt(s State, message events.Payload) (change Change, _ error) {
	switch m := message.(type) {
	case events.StockReceived, events.StockAdjusted:
		change, _ = s.record(m, m)
	case events.StockTransferred:
		change, _ = s.recordTransfer(m, m)
	case events.LocationSet:
		if !s.locationWasSet {
			change.locationSet = &m
		}
	case events.StockReserved:
		if s.Reservation.Status == "" {
			reserved := Reservation{Status: Reserved, Items: m.Items, Allocation: m.Allocation}
			change = s.move(reserved, Level{Available: -1, Reserved: 1})
		}
	case events.StockRejected:
		if s.Reservation.Status == "" {
			change.Reservation = Reservation{Status: Rejected, Short: m.Short, Refusal: m.Refusal}
		}
	case events.StockReleased:
		change, _ = s.release(m, m.Resolution)
	}
	change.Out = nil
	return change, nil
}
