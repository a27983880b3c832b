package inventory

import (
	"maps"

	"github.com/rondo/rondo/events"
)

// Level is where the units of a SKU are. Removed counts those that a person settled or wrote off.
type Level struct {
	Available int64 `json:"available"`
	Reserved  int64 `json:"reserved"`
	Sold      int64 `json:"sold"`
	Removed   int64 `json:"removed"`
}

// Levels splits a SKU's level by location. It is nil for as long as the SKU has been only at the default one.
type Levels map[events.Location]Level

// At returns the level of a SKU at one location.
func (s State) At(sku events.SKU, location events.Location) Level {
	levels := s.Located[sku]
	if levels == nil && location == events.DefaultLocation {
		return s.Stock[sku]
	}
	return levels[location]
}

func (l Level) plus(units int64, perUnit Level) Level {
	l.Available += units * perUnit.Available
	l.Reserved += units * perUnit.Reserved
	l.Sold += units * perUnit.Sold
	l.Removed += units * perUnit.Removed
	return l
}

// move changes the level of each item at its location by perUnit for each of its units.
// It goes on from what the change holds already, or else from s.
func (c *Change) move(s State, shipments events.Allocation, perUnit Level) {
	for _, shipment := range shipments {
		if c.Stock == nil {
			c.Stock = make(map[events.SKU]Level, len(shipment.Items))
		}
		for _, item := range shipment.Items {
			c.moveItem(s, shipment.Location, item, perUnit)
		}
	}
}

func (c *Change) moveItem(s State, location events.Location, item events.Item, perUnit Level) {
	total, begun := c.Stock[item.SKU]
	levels := c.Located[item.SKU]
	if !begun {
		total, levels = s.Stock[item.SKU], maps.Clone(s.Located[item.SKU])
	}
	c.Stock[item.SKU] = total.plus(item.Quantity, perUnit)
	if levels == nil && location == events.DefaultLocation {
		return
	}
	if levels == nil {
		levels = Levels{}
	}
	if len(levels) == 0 && total != (Level{}) {
		levels[events.DefaultLocation] = total
	}
	levels[location] = levels[location].plus(item.Quantity, perUnit)
	if c.Located == nil {
		c.Located = map[events.SKU]Levels{}
	}
	c.Located[item.SKU] = levels
}

// allAt puts some items at one location.
func allAt(location events.Location, items ...events.Item) events.Allocation {
	return events.Allocation{{Location: location, Items: items}}
}
