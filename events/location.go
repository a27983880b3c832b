package events

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Location names a place that holds stock, in the shop's own text. Where one is optional, none means [DefaultLocation].
type Location string

// DefaultLocation always exists. It holds all the stock of a shop with one site.
const DefaultLocation Location = "default"

// Limits of a shop's locations.
const (
	MaxLocations = 100
	MaxPriority  = 1_000_000

	maxLocationBytes = 64
)

// OrDefault returns the location that an optional field means.
func (l Location) OrDefault() Location { return cmp.Or(l, DefaultLocation) }

// Validate requires a name. Whether the shop has such a location is for inventory to say.
func (l Location) Validate() error { return checkText("location", string(l), maxLocationBytes) }

// identity is empty for the default location, so that a message keeps the id that it had before there were others.
func (l Location) identity() string {
	if l.OrDefault() == DefaultLocation {
		return ""
	}
	return "\n" + string(l)
}

func checkLocations(all []Location) error {
	if len(all) > MaxLocations {
		return fmt.Errorf("%d locations are over the limit of %d", len(all), MaxLocations)
	}
	for i, location := range all {
		if err := location.Validate(); err != nil {
			return fmt.Errorf("locations[%d]: %w", i, err)
		}
		if slices.Contains(all[:i], location) {
			return fmt.Errorf("locations names %q twice", location)
		}
	}
	return nil
}

// Shipment is the part of an order that leaves from one location.
type Shipment struct {
	Location Location `json:"location"`
	Items    []Item   `json:"items"`
}

// Allocation says what leaves from where, the preferred location first. It is empty in a shop with one site.
type Allocation []Shipment

// Fits reports whether one message can hold both the allocation and its order.
func (a Allocation) Fits(order Order) bool {
	if len(order.Lines)*len(a) <= 100 { // too few to reach the limit
		return true
	}
	encoded, _ := json.Marshal(OrderConfirmed{Order: order, Allocation: a}) // a valid order always encodes
	return len(encoded) <= maxBytesWithShares
}

// SetLocation asks inventory to add a location, or to change one. What it leaves out stays as it is.
type SetLocation struct {
	// Reference counts once for each location.
	Reference Reference `json:"reference"`
	Location  Location  `json:"location"`
	// Add creates the location if there is none of that name: open, and last in priority.
	Add bool `json:"add,omitzero"`
	// Priority ranks it for new orders. The lowest comes first.
	Priority *int64 `json:"priority,omitzero"`
	// Closed keeps new orders away from it.
	Closed *bool  `json:"closed,omitzero"`
	By     string `json:"by,omitempty"`
}

// Key is the location.
func (s SetLocation) Key() string { return string(s.Location) }

// Identity tells one change of a location from the next.
func (s SetLocation) Identity() string { return string(s.Reference) }

// Validate refuses a change of nothing.
func (s SetLocation) Validate() error {
	switch {
	case !s.Add && s.Priority == nil && s.Closed == nil:
		return errors.New("one of add, priority and closed is needed")
	case s.Priority != nil && (*s.Priority < 0 || *s.Priority > MaxPriority):
		return fmt.Errorf("priority %d is not between 0 and %d", *s.Priority, MaxPriority)
	}
	return cmp.Or(s.Location.Validate(), checkName("reference", s.Reference), checkOptional("by", s.By, maxNameBytes))
}

// LocationSet says how a location stands after a change.
type LocationSet struct {
	Reference Reference `json:"reference"`
	Location  Location  `json:"location"`
	Priority  int64     `json:"priority"`
	Closed    bool      `json:"closed"`
	By        string    `json:"by,omitempty"`
}

// Key is the location.
func (s LocationSet) Key() string { return string(s.Location) }

// Identity tells one change of a location from the next.
func (s LocationSet) Identity() string { return string(s.Reference) }

// TransferStock asks inventory to move available units between two locations. A reference counts once for each SKU.
type TransferStock struct {
	Reference Reference `json:"reference"`
	SKU       SKU       `json:"sku"`
	Quantity  int64     `json:"quantity"`
	From      Location  `json:"from"`
	To        Location  `json:"to"`
	Reason    string    `json:"reason,omitempty"`
	By        string    `json:"by,omitempty"`
}

// Key is the SKU.
func (t TransferStock) Key() string { return string(t.SKU) }

// Identity makes another move under a used reference another message, and so a conflict.
func (t TransferStock) Identity() string {
	return fmt.Sprintf("%s\n%d\n%s\n%s", t.Reference, t.Quantity, t.From, t.To)
}

// Validate requires two different locations.
func (t TransferStock) Validate() error {
	err := cmp.Or(
		checkName("reference", t.Reference),
		checkName("sku", t.SKU),
		checkQuantity(t.Quantity, 1),
		checkText("from", string(t.From), maxLocationBytes),
		checkText("to", string(t.To), maxLocationBytes),
		checkOptional("reason", t.Reason, maxNoteBytes),
		checkOptional("by", t.By, maxNameBytes),
	)
	if err == nil && t.From == t.To {
		return fmt.Errorf("from and to are both %q", t.From)
	}
	return err
}

// Held returns the units to move.
func (t TransferStock) Held() (Money, int64) { return Money{}, t.Quantity }

// StockTransferred says that the units were moved, or with a refusal that none were.
type StockTransferred struct {
	TransferStock
	Refusal string `json:"refusal,omitempty"`
}

func checkOptional[T ~string](field string, text T, maxBytes int) error {
	if text == "" {
		return nil
	}
	return checkText(field, string(text), maxBytes)
}

func (l Location) checkOptional() error { return checkOptional("location", l, maxLocationBytes) }

func (SetLocation) Kind() Kind      { return Kind{"rondo.inventory.set_location", InventoryCommands} }
func (TransferStock) Kind() Kind    { return Kind{"rondo.inventory.transfer", InventoryCommands} }
func (LocationSet) Kind() Kind      { return Kind{"rondo.inventory.location_set", InventoryEvents} }
func (StockTransferred) Kind() Kind { return Kind{"rondo.inventory.transferred", InventoryEvents} }
