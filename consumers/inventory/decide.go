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
	Status Status
	Items  []events.Item
	// Allocation is nil if the shop had one site.
	Allocation events.Allocation
	Short      []events.Shortage
	// Refusal is why it was rejected, if not for what was short.
	Refusal    string
	Resolution events.Resolution
	// Restocks are the sold items that returns have brought back.
	Restocks []Restock
}

// Restock is the items of one return.
type Restock struct {
	Reference events.Reference `json:"reference"`
	Items     []events.Item    `json:"items"`
	At        time.Time        `json:"at"`
	// From is where they were sold from, if the reservation has an allocation. They went back there, or to Location.
	From     events.Allocation `json:"from,omitempty"`
	Location events.Location   `json:"location,omitempty"`
}

// State is what one message is decided on.
type State struct {
	Reservation Reservation
	// Compensated says that the order's release token is claimed.
	Compensated bool
	// Stock has each SKU's total, and Located its split.
	Stock   map[events.SKU]Level
	Located map[events.SKU]Levels
	// Sites are the shop's locations, by priority. Without any it has only the default one.
	Sites []Site
	// Transferred is the earlier transfer under the message's reference, if there was one.
	Transferred events.TransferStock
	Now         time.Time

	earlier        movement // under the message's reference
	sinceCount     sinceCount
	locationWasSet bool // likewise
}

// Change is what to store and send. Its zero value does nothing.
type Change struct {
	Reservation Reservation
	ClaimToken  bool
	Stock       map[events.SKU]Level
	Located     map[events.SKU]Levels
	Transfer    *events.StockTransferred
	Out         events.Payload

	movement    movement
	locationSet *events.LocationSet
}

// Decide returns what a message does to the stock.
func Decide(s State, message events.Payload) (Change, error) {
	switch m := message.(type) {
	case events.ReceiveStock:
		return s.receive(m)
	case events.AdjustStock:
		return s.adjust(m)
	case events.TransferStock:
		return s.transfer(m)
	case events.SetLocation:
		return s.setLocation(m)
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
	r := s.judge(m.Order)
	change := Change{Reservation: r}
	if r.Status == Reserved {
		change = s.move(r, Level{Available: -1, Reserved: 1})
	}
	change.Out = r.outcome(m)
	return change
}

// judge returns the reservation that a new order gets.
func (s State) judge(order events.Order) Reservation {
	if err := s.require(order.Locations...); err != nil {
		return Reservation{Status: Rejected, Refusal: err.Error()}
	}
	items := order.StockItems()
	offers := s.offers(items, s.openLocations(order))
	if short := shortages(items, offers); short != nil {
		return Reservation{Status: Rejected, Short: short}
	}
	if len(s.Sites) <= 1 || len(items) == 0 {
		return Reservation{Status: Reserved, Items: items}
	}
	allocation := allocate(items, offers)
	if !allocation.Fits(order) {
		return Reservation{Status: Rejected, Refusal: "with its allocation it is too large for a message"}
	}
	return Reservation{Status: Reserved, Items: items, Allocation: allocation}
}

func (s State) sell(m events.OrderConfirmed) (Change, error) {
	switch s.Reservation.Status {
	case Reserved:
		return s.move(s.Reservation.as(Sold), Level{Reserved: -1, Sold: 1}), nil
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
	m.Lines = events.Without(m.Lines, m.NoStock)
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
	}
	if err := s.require(m.Location); err != nil {
		return Change{}, err
	}
	change := Change{Reservation: r.as(Sold)}
	if r.Status == Reserved { // its confirmation is a dead letter, but a return proves the sale
		change.move(s, r.Shipments(), Level{Reserved: -1, Sold: 1})
	}
	from := r.origins(m.Lines)
	to := from
	if m.Location != "" {
		to = allAt(m.Location, m.Lines...)
	}
	change.move(s, from, Level{Sold: -1})
	change.move(s, to, Level{Available: 1})
	restock := Restock{Reference: m.Reference, Items: m.Lines, At: s.Now, Location: m.Location}
	if r.Allocation != nil {
		restock.From = from
	}
	change.Reservation.Restocks = append(slices.Clip(r.Restocks), restock)
	return change, nil
}

// release gives each unit back to the location that it came from, or ends the reservation as a person resolved.
func (s State) release(m events.Payload, by events.Resolution) (change Change, _ error) {
	if s.Compensated {
		return Change{}, by.After(s.Reservation.Resolution)
	}
	r := s.Reservation
	resolved := r.as(Status(by.As))
	resolved.Resolution = by
	switch {
	case r.Status == Reserved && by.As != "":
		change = s.move(resolved, Level{Reserved: -1, Removed: 1})
	case r.Status == Sold && by.As != "" && r.Restocks == nil:
		change = s.move(resolved, Level{Sold: -1, Removed: 1})
	case r.Status == Reserved:
		change = s.move(r.as(Released), Level{Reserved: -1, Available: 1})
	case r.Status == "": // the reservation may still be on its way
		change.Reservation = Reservation{Status: Released, Resolution: by}
	case r.Status != Rejected && by.As == "": // a person's word ends even a contradiction
		return Change{}, events.Contradicts(m, s.describe())
	}
	change.ClaimToken = true
	change.Out = released(m, by)
	return change, nil
}

// move stores a reservation, and changes the level of each item by perUnit for each of its units.
func (s State) move(r Reservation, perUnit Level) Change {
	change := Change{Reservation: r}
	change.move(s, r.Shipments(), perUnit)
	return change
}

func (r Reservation) as(status Status) Reservation {
	r.Status = status
	return r
}

func (s State) describe() string {
	if s.Reservation.Status == "" {
		return "nothing was reserved for it"
	}
	return "its reservation is " + string(s.Reservation.Status)
}
