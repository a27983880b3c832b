package inventory

import (
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

// Status is where an order's reservation stands. It is empty if there is none.
type Status string

// A reservation that a person ended has their events.Settlement as its status.
const (
	Reserved Status = "RESERVED"
	Rejected Status = "REJECTED"
	Sold     Status = "SOLD"
	Released Status = "RELEASED" // without items, a tombstone
)

// Reservation is what inventory knows of an order.
type Reservation struct {
	Status     Status
	Items      []events.Item
	Short      []events.Shortage
	Resolution events.Resolution
	// Restocks are the sold items that returns have brought back.
	Restocks []Restock
}

// Restock is the items of one return.
type Restock struct {
	Reference events.Reference `json:"reference"`
	Items     []events.Item    `json:"items"`
	At        time.Time        `json:"at"`
}

// Level is where the units of a SKU are. Removed counts those that a person settled or wrote off.
type Level struct{ Available, Reserved, Sold, Removed int64 }

// State is what one message is decided on.
type State struct {
	Reservation Reservation
	// Compensated says that the order's release token is claimed.
	Compensated bool
	Stock       map[events.SKU]Level
	Now         time.Time

	earlier movement // under the message's reference
}

// Change is what to store and send. Its zero value does nothing.
type Change struct {
	Reservation Reservation
	ClaimToken  bool
	Stock       map[events.SKU]Level
	Out         events.Payload

	movement movement
}

// Decide returns what a message does to the stock.
func Decide(s State, message events.Payload) (Change, error) {
	switch m := message.(type) {
	case events.ReceiveStock:
		return s.record(m, events.StockReceived(m))
	case events.AdjustStock:
		return s.adjust(m)
	case events.OrderPlaced:
		return s.reserve(m), nil
	case events.OrderConfirmed:
		return s.sell(m)
	case events.OrderReturned:
		return s.restock(m)
	case events.ReleaseStock:
		return s.release(m, events.Resolution{})
	case events.ResolveStock:
		return s.release(m, m.Resolution)
	}
	return Change{}, nil
}

// reserve holds all of an order or nothing. Any row for the order, a tombstone too, means that it was decided.
func (s State) reserve(m events.OrderPlaced) Change {
	if s.Reservation.Status != "" {
		return Change{}
	}
	items := m.Items()
	var short []events.Shortage
	for _, item := range items {
		if available := s.Stock[item.SKU].Available; available < item.Quantity {
			short = append(short, events.Shortage{SKU: item.SKU, Wanted: item.Quantity, Available: available})
		}
	}
	if short != nil {
		rejected := Reservation{Status: Rejected, Short: short}
		return Change{Reservation: rejected, Out: rejected.outcome(m)}
	}
	change := s.move(Reservation{Status: Reserved, Items: items}, Level{Available: -1, Reserved: 1})
	change.Out = change.Reservation.outcome(m)
	return change
}

func (s State) sell(m events.OrderConfirmed) (Change, error) {
	switch s.Reservation.Status {
	case Reserved:
		return s.move(Reservation{Status: Sold, Items: s.Reservation.Items}, Level{Reserved: -1, Sold: 1}), nil
	case Sold:
		return Change{}, events.ErrRepeat
	default:
		return Change{}, events.Contradicts(m, s.describe())
	}
}

// restock makes a return's items available again, never more than were sold.
func (s State) restock(m events.OrderReturned) (Change, error) {
	r := s.Reservation
	if r.restocked(m.Reference) {
		return Change{}, events.ErrRepeat
	}
	back := [][]events.Item{m.Lines}
	for _, earlier := range r.Restocks {
		back = append(back, earlier.Items)
	}
	_, tooMany := events.Excess(r.Items, back...)
	switch {
	case !m.Restock:
		return Change{}, nil
	case r.Status != Sold && r.Status != Reserved:
		return Change{}, events.Contradicts(m, s.describe())
	case tooMany:
		return Change{}, events.Contradicts(m, "that is more than was sold")
	case r.Status == Reserved: // its confirmation is a dead letter, but a return proves the sale
		s.Stock = s.move(r, Level{Reserved: -1, Sold: 1}).Stock
	}
	change := s.move(Reservation{Items: events.Merge(m.Lines)}, Level{Sold: -1, Available: 1})
	for _, item := range r.Items {
		if _, returned := change.Stock[item.SKU]; !returned && r.Status == Reserved {
			change.Stock[item.SKU] = s.Stock[item.SKU]
		}
	}
	restocks := append(slices.Clip(r.Restocks), Restock{Reference: m.Reference, Items: m.Lines, At: s.Now})
	change.Reservation = Reservation{Status: Sold, Items: r.Items, Restocks: restocks}
	return change, nil
}

// release undoes a reservation, or ends it as a person resolved.
func (s State) release(m events.Payload, by events.Resolution) (change Change, _ error) {
	if s.Compensated {
		return Change{}, events.ErrRepeat
	}
	r := s.Reservation
	resolved := Reservation{Status: Status(by.As), Items: r.Items, Resolution: by}
	switch {
	case r.Status == Reserved && by.As != "":
		change = s.move(resolved, Level{Reserved: -1, Removed: 1})
	case r.Status == Sold && by.As != "" && r.Restocks == nil:
		change = s.move(resolved, Level{Sold: -1, Removed: 1})
	case r.Status == Reserved:
		change = s.move(Reservation{Status: Released, Items: r.Items}, Level{Reserved: -1, Available: 1})
	case r.Status == "": // the reservation may still be on its way
		change.Reservation = Reservation{Status: Released, Resolution: by}
	case r.Status != Rejected && by.As == "": // a person's word ends even a contradiction
		return Change{}, events.Contradicts(m, s.describe())
	}
	change.ClaimToken = true
	change.Out = released(m, by)
	return change, nil
}

// move changes the level of each item by perUnit for each of its units.
func (s State) move(r Reservation, perUnit Level) Change {
	stock := make(map[events.SKU]Level, len(r.Items))
	for _, item := range r.Items {
		level := s.Stock[item.SKU]
		level.Available += item.Quantity * perUnit.Available
		level.Reserved += item.Quantity * perUnit.Reserved
		level.Sold += item.Quantity * perUnit.Sold
		level.Removed += item.Quantity * perUnit.Removed
		stock[item.SKU] = level
	}
	return Change{Reservation: r, Stock: stock}
}

func (s State) describe() string {
	if s.Reservation.Status == "" {
		return "nothing was reserved for it"
	}
	return "its reservation is " + string(s.Reservation.Status)
}
