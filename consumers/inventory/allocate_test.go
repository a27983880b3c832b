package inventory

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

// shelves is the available units of each SKU at each location. A location's priority follows from its name.
type shelves map[events.Location]map[events.SKU]int64

func (all shelves) state(closed ...events.Location) State {
	s := State{Stock: map[events.SKU]Level{}, Located: map[events.SKU]Levels{}}
	for location, shelf := range all {
		s.Sites = withSite(s.Sites, Site{Location: location, Closed: slices.Contains(closed, location)})
		for sku, units := range shelf {
			if s.Located[sku] == nil {
				s.Located[sku] = Levels{}
			}
			s.Located[sku][location] = Level{Available: units}
			s.Stock[sku] = Level{Available: s.Stock[sku].Available + units}
		}
	}
	return s
}

func orderOf(wanted map[events.SKU]int64, named ...events.Location) events.Order {
	order := events.Order{OrderID: "A", CustomerID: "c", Currency: "GBP", Locations: named}
	for sku, units := range wanted {
		order.Lines = append(order.Lines, events.Line{SKU: sku, Quantity: units, UnitPrice: "1"})
	}
	return order
}

func TestAllocationFollowsTheRule(t *testing.T) {
	stock := shelves{
		"a": {"mug": 2, "pot": 1},
		"b": {"mug": 5, "cup": 1},
		"c": {"mug": 5, "cup": 1},
		"d": {"jug": 1},
	}
	type want = map[events.SKU]int64
	for name, c := range map[string]struct {
		wanted        want
		named, closed []events.Location
		gives         string
	}{
		"by priority":                  {wanted: want{"mug": 2}, gives: "[{a [{mug 2}]}]"},
		"by the order's preference":    {wanted: want{"mug": 2}, named: []events.Location{"c", "b"}, gives: "[{c [{mug 2}]}]"},
		"one rather than a split":      {wanted: want{"mug": 3}, named: []events.Location{"a"}, gives: "[{b [{mug 3}]}]"},
		"never a closed one":           {wanted: want{"mug": 3}, named: []events.Location{"b"}, closed: []events.Location{"b"}, gives: "[{c [{mug 3}]}]"},
		"the first pair":               {wanted: want{"mug": 7}, gives: "[{a [{mug 2}]} {b [{mug 5}]}]"},
		"a pair rather than three":     {wanted: want{"mug": 9}, gives: "[{b [{mug 5}]} {c [{mug 4}]}]"},
		"a SKU whole where it can be":  {wanted: want{"mug": 4, "pot": 1}, gives: "[{a [{pot 1}]} {b [{mug 4}]}]"},
		"three":                        {wanted: want{"cup": 1, "jug": 1, "pot": 1}, gives: "[{a [{pot 1}]} {b [{cup 1}]} {d [{jug 1}]}]"},
		"nothing if anything is short": {wanted: want{"mug": 8, "pot": 1}, closed: []events.Location{"c"}, gives: "[{mug 8 7}]"},
		"nothing for a mistyped one":   {wanted: want{"mug": 1}, named: []events.Location{"a", "e"}, gives: `there is no location "e"`},
	} {
		r := stock.state(c.closed...).judge(orderOf(c.wanted, c.named...))
		got := strings.ReplaceAll(fmt.Sprintf("%v%v%s", r.Allocation, r.Short, r.Refusal), "[]", "")
		if got != c.gives {
			t.Errorf("%s: got %s, want %s", name, got, c.gives)
		}
	}
}

func TestAllocationIsWholeAndUsesFewLocations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	skus, used := []events.SKU{"p", "q", "r"}, map[int]int{}
	for range 3000 {
		stock, wanted := shelves{}, map[events.SKU]int64{}
		for _, location := range []events.Location{"a", "b", "c", "d", "e", "f"} {
			stock[location] = map[events.SKU]int64{"p": random.Int64N(5), "q": random.Int64N(5), "r": random.Int64N(5)}
		}
		for _, sku := range skus[:1+random.IntN(3)] {
			wanted[sku] = 1 + random.Int64N(11)
		}
		s, order := stock.state(), orderOf(wanted)
		r, fewest := s.judge(order), fewestLocations(order.Items(), s.offers(order.Items(), s.openLocations(events.Order{})))
		var taken []events.Item
		for _, shipment := range r.Allocation {
			taken = append(taken, shipment.Items...)
			if len(shipment.Items) == 0 || slices.ContainsFunc(shipment.Items, func(item events.Item) bool {
				return item.Quantity < 1 || item.Quantity > stock[shipment.Location][item.SKU]
			}) {
				t.Fatalf("%v of %v: %v", wanted, stock, r.Allocation)
			}
		}
		got := len(r.Allocation)
		isWhole := fewest == 0 || slices.Equal(events.Merge(taken), order.Items())
		if !isWhole || got > fewest+1 || fewest <= 2 && got != fewest {
			t.Fatalf("%v of %v: got %v, where %d locations would do", wanted, stock, r.Allocation, fewest)
		}
		used[got]++
	}
	for count := range 6 {
		if used[count] == 0 {
			t.Errorf("no order used %d locations", count)
		}
	}
}

// fewestLocations tries every set. It returns 0 if none fills the order.
func fewestLocations(items []events.Item, offers []offer) (fewest int) {
	for set := range uint(1 << len(offers)) {
		var chosen []offer
		for i, o := range offers {
			if set>>i&1 == 1 {
				chosen = append(chosen, o)
			}
		}
		if fills(items, chosen...) && (fewest == 0 || bits.OnesCount(set) < fewest) {
			fewest = len(chosen)
		}
	}
	return fewest
}

func TestOrderTooLargeWithItsAllocationHoldsNothing(t *testing.T) {
	for skuBytes, want := range map[int]Status{20: Reserved, 75: Rejected} {
		wanted := map[events.SKU]int64{}
		for i := range events.MaxLines {
			wanted[events.SKU(fmt.Sprintf("%"+strconv.Itoa(skuBytes)+"d", i))] = 1
		}
		order := orderOf(wanted)
		if err := order.Validate(); err != nil {
			t.Fatal(err)
		}
		change, _ := Decide(shelves{"a": wanted, "b": nil}.state(), events.OrderPlaced{Order: order})
		if _, err := events.New(Name, change.Out).Encode(); err != nil || change.Reservation.Status != want {
			t.Errorf("with SKUs of %d bytes it is %s, want %s: %v", skuBytes, change.Reservation.Status, want, err)
		}
	}
}
