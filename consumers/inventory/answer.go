package inventory

import (
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

// Answer reports whether inventory has done its part for a message of the order service, and returns the
// message that it sent then, if any. Decide sends the same ones.
func (s State) Answer(asked events.Payload) (sent events.Payload, done bool) {
	r := s.Reservation
	switch m := asked.(type) {
	case events.OrderPlaced:
		if r.Status == Reserved || r.Status == Rejected {
			return r.outcome(m), true
		}
	case events.OrderConfirmed:
		return nil, r.Status == Sold
	case events.OrderReturned:
		return nil, !m.Restock || r.restocked(m.Reference)
	case events.ReleaseStock:
		if s.Compensated {
			return released(m, r.Resolution), true
		}
	}
	return nil, false
}

// outcome announces that an order is reserved or rejected.
func (r Reservation) outcome(placed events.OrderPlaced) events.Payload {
	order := events.ForOrder{OrderID: placed.OrderID}
	if r.Status == Rejected {
		return events.StockRejected{ForOrder: order, Short: r.Short, Refusal: r.Refusal}
	}
	reserved := events.StockReserved{
		ForOrder: order, Items: r.Items, Allocation: r.Allocation,
		CustomerID: placed.CustomerID, Total: placed.Total(), Card: placed.Card, Deadline: placed.DeadlineOf(events.Payment, time.Time{}),
		Breakdown: placed.Breakdown(),
	}
	if next := placed.Route.After(events.Inventory); next.IsStep() {
		reserved.Next = next
	}
	return reserved
}

func released(cause events.Payload, by events.Resolution) events.StockReleased {
	return events.StockReleased{ForOrder: events.ForOrder{OrderID: events.OrderID(cause.Key())}, Resolution: by}
}

func (r Reservation) restocked(reference events.Reference) bool {
	return slices.ContainsFunc(r.Restocks, func(earlier Restock) bool { return earlier.Reference == reference })
}
