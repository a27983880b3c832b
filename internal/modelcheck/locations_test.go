package modelcheck

import (
	"errors"
	"fmt"
	"maps"
	"reflect"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

const leeds events.Location = "leeds"

var (
	twoSites = []inventory.Site{{Location: events.DefaultLocation, Priority: 10}, {Location: leeds, Priority: 20}}
	van      = events.TransferStock{Reference: "van", SKU: "s", Quantity: 1, From: events.DefaultLocation, To: leeds}
)

// openingStock has one unit in Leeds, if the plot has two locations.
func (p plot) openingStock() stockBooks {
	b := stockBooks{Level: inventory.Level{Available: p.units}}
	if p.located {
		b.Located = inventory.Levels{events.DefaultLocation: {Available: p.units - 1}, leeds: {Available: 1}}
	}
	return b
}

func (p plot) sites() []inventory.Site {
	if p.located {
		return twoSites
	}
	return nil
}

// locationsAreSafe requires that each location has what the van and the reservations left there,
// and that a confirmed order knows where its units are.
func (x *explorer) locationsAreSafe(b books) error {
	stock := x.stocks.values[b.stock]
	want := x.openingStock().Located
	if stock.Transfer.Reference != "" && stock.Transfer.Refusal == "" {
		want[van.From] = inventory.Level{Available: want[van.From].Available - van.Quantity}
		want[van.To] = inventory.Level{Available: want[van.To].Available + van.Quantity}
	}
	for who, r := range stock.Reservations {
		for _, shipment := range r.Allocation {
			want[shipment.Location] = holding(want[shipment.Location], r.Status, shipment.Items[0].Quantity)
		}
		o := x.orders.values[b.orders[who]]
		if o.Status == order.Confirmed && !reflect.DeepEqual(o.Allocation, r.Allocation) {
			return fmt.Errorf("an order was confirmed with the allocation %v, and inventory made %v", o.Allocation, r.Allocation)
		}
	}
	switch {
	case want[events.DefaultLocation].Available < 0 || want[leeds].Available < 0:
		return errors.New("a location is below zero")
	case !maps.Equal(stock.Located, want):
		return fmt.Errorf("the locations have %+v, but the reservations and the transfer give %+v", stock.Located, want)
	}
	return nil
}

func holding(level inventory.Level, status inventory.Status, units int64) inventory.Level {
	switch status {
	case inventory.Released, inventory.Rejected:
		return level
	case inventory.Reserved:
		level.Reserved += units
	case inventory.Sold:
		level.Sold += units
	default:
		level.Removed += units
	}
	level.Available -= units
	return level
}

func (b stockBooks) noteLocations(reached map[string]bool) {
	reached[b.Transfer.Refusal] = true
	for who, r := range b.Reservations {
		reached[fmt.Sprint(ids[who].OrderID, " ", r.Status, " ", r.Allocation)] = true
	}
}
