package inventory

import "github.com/rondo/rondo/events"

// adopt takes one of inventory's own messages as a fact, after a restore. What the backup
// already knew does nothing. A reservation is adopted even before the delivery that covered it.
// Sales and restocks need no adopting: they follow from the order's events, which are read again.
func adopt(s State, message events.Payload) (change Change, _ error) {
	switch m := message.(type) {
	case events.StockReceived, events.StockAdjusted:
		change, _ = s.record(m, m)
	case events.StockReserved:
		if s.Reservation.Status == "" {
			change = s.move(Reservation{Status: Reserved, Items: m.Items}, Level{Available: -1, Reserved: 1})
		}
	case events.StockRejected:
		if s.Reservation.Status == "" {
			change.Reservation = Reservation{Status: Rejected, Short: m.Short}
		}
	case events.StockReleased:
		change, _ = s.release(m, m.Resolution)
	}
	change.Out = nil
	return change, nil
}
