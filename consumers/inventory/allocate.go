package inventory

import (
	"slices"

	"github.com/rondo/rondo/events"
)

// openLocations returns those that an order may take from: the ones that it names, then unless it insists the rest by priority.
func (s State) openLocations(order events.Order) (open []events.Location) {
	named := order.Locations
	for _, location := range named {
		if site, _ := s.site(location); !site.Closed {
			open = append(open, location)
		}
	}
	for _, site := range s.sites() {
		if !order.OnlyLocations && !site.Closed && !slices.Contains(named, site.Location) {
			open = append(open, site.Location)
		}
	}
	return open
}

// offer is how many units a location has available of each of an order's items.
type offer struct {
	location events.Location
	units    []int64
}

func (s State) offers(items []events.Item, locations []events.Location) []offer {
	offers := make([]offer, len(locations))
	for i, location := range locations {
		offers[i] = offer{location: location, units: make([]int64, len(items))}
		for n, item := range items {
			offers[i].units[n] = max(s.At(item.SKU, location).Available, 0) // a recovery can leave it owing
		}
	}
	return offers
}

func offered(offers []offer, item int) (units int64) {
	for _, o := range offers {
		units += o.units[item]
	}
	return units
}

func shortages(items []events.Item, offers []offer) (short []events.Shortage) {
	for n, item := range items {
		if available := offered(offers, n); available < item.Quantity {
			short = append(short, events.Shortage{SKU: item.SKU, Wanted: item.Quantity, Available: available})
		}
	}
	return short
}

func fills(items []events.Item, offers ...offer) bool {
	for n, item := range items {
		if offered(offers, n) < item.Quantity {
			return false
		}
	}
	return true
}

// allocate says what leaves from where. The offers are in order of preference, and together fill the order.
// An item comes whole from the first chosen location that has it all, or else from each in turn.
func allocate(items []events.Item, offers []offer) events.Allocation {
	chosen := choose(items, offers)
	allocation := make(events.Allocation, len(chosen))
	for i, o := range chosen {
		allocation[i].Location = o.location
	}
	for n, item := range items {
		first := max(slices.IndexFunc(chosen, func(o offer) bool { return o.units[n] >= item.Quantity }), 0)
		left := item.Quantity
		for i := first; left > 0; i++ {
			if taken := min(left, chosen[i].units[n]); taken > 0 {
				allocation[i].Items = append(allocation[i].Items, events.Item{SKU: item.SKU, Quantity: taken})
				left -= taken
			}
		}
	}
	return allocation
}

// choose returns the first location that fills the order, or else the first pair, or else a few. None can be spared.
func choose(items []events.Item, offers []offer) []offer {
	for i, one := range offers {
		if fills(items, one) {
			return offers[i : i+1]
		}
	}
	for i, one := range offers {
		for _, other := range offers[i+1:] {
			if fills(items, one, other) {
				return []offer{one, other}
			}
		}
	}
	chosen := largestFirst(items, offers)
	for i := len(chosen) - 1; i >= 0; i-- {
		if without := slices.Concat(chosen[:i], chosen[i+1:]); fills(items, without...) {
			chosen = without
		}
	}
	return chosen
}

// largestFirst takes the location that has the most of what is still missing, until nothing is.
// To find the very fewest is set cover, for which no quick way is known.
func largestFirst(items []events.Item, offers []offer) []offer {
	missing := make([]int64, len(items))
	for n, item := range items {
		missing[n] = item.Quantity
	}
	taken := map[events.Location]bool{}
	for slices.Max(missing) > 0 {
		var best offer
		var most int64
		for _, o := range offers {
			if units := o.covers(missing); units > most && !taken[o.location] {
				best, most = o, units
			}
		}
		taken[best.location] = true
		for n, units := range best.units {
			missing[n] = max(missing[n]-units, 0)
		}
	}
	return slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return !taken[o.location] })
}

func (o offer) covers(missing []int64) (units int64) {
	for n, wanted := range missing {
		units += min(wanted, o.units[n])
	}
	return units
}

// Shipments returns where a reservation's items come from, also in a shop with one site.
func (r Reservation) Shipments() events.Allocation { return orDefault(r.Allocation, r.Items) }

func orDefault(allocation events.Allocation, items []events.Item) events.Allocation {
	if len(allocation) == 0 {
		return allAt(events.DefaultLocation, items...)
	}
	return allocation
}

// origins returns where some returned items were sold from. A SKU that left
// from several locations counts against each in turn, after earlier returns.
func (r Reservation) origins(returned []events.Item) (from events.Allocation) {
	back, earlier := map[events.SKU]int64{}, map[events.SKU]int64{}
	for _, item := range returned {
		back[item.SKU] += item.Quantity
	}
	for _, restock := range r.Restocks {
		for _, item := range restock.Items {
			earlier[item.SKU] += item.Quantity
		}
	}
	for _, shipment := range r.Shipments() {
		part := events.Shipment{Location: shipment.Location}
		for _, sold := range shipment.Items {
			before := min(earlier[sold.SKU], sold.Quantity)
			earlier[sold.SKU] -= before
			if now := min(back[sold.SKU], sold.Quantity-before); now > 0 {
				back[sold.SKU] -= now
				part.Items = append(part.Items, events.Item{SKU: sold.SKU, Quantity: now})
			}
		}
		if part.Items != nil {
			from = append(from, part)
		}
	}
	return from
}
