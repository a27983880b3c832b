package explore

import (
	"fmt"
	"testing"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
)

// plot is what one exploration starts from.
type plot struct {
	units int64
	// returns are for order A, which then buys two units for the price of B's one. They are sent once it is confirmed.
	returns []events.Return
	// alone leaves out order B, which makes room for returns that come at any moment.
	alone bool
	// reaches are outcomes that some story must have, or the plot shows less than it claims.
	reaches []string
}

func (p plot) orderOf(who int) events.Order {
	line := events.Line{SKU: "s", Quantity: 1, UnitPrice: "80"}
	if who == 0 && p.returns != nil {
		line.Quantity, line.UnitPrice = 2, "40"
	}
	return events.Order{OrderID: ids[who].OrderID, CustomerID: "c", Currency: "GBP", Lines: []events.Line{line}}
}

func unitsBack(reference events.Reference, units int64) events.Return {
	return events.Return{ForOrder: ids[0], Reference: reference, Lines: []events.Item{{SKU: "s", Quantity: units}},
		Restock: true}
}

func moneyBack(reference events.Reference, amount events.Decimal) events.Return {
	return events.Return{ForOrder: ids[0], Reference: reference, Amount: amount}
}

var plots = map[string]plot{
	"the last unit": {units: 1, reaches: []string{"CANCELLED out_of_stock"}},
	"one balance":   {units: 2, reaches: []string{"CANCELLED payment_declined"}},
	"returns that race": {
		units: 2, alone: true, returns: []events.Return{unitsBack("one", 1), unitsBack("other", 1),
			unitsBack("both", 2), moneyBack("one", "50")},
		reaches: []string{
			"the order is PENDING, not CONFIRMED", `returns would come to 3 of "s", and 2 were sold`,
			"only GBP 40.00 is left to refund",
			"RETURNED GBP 80.00", "RETURNED GBP 30.00", "WRITTEN_OFF", "2 restocked",
		},
	},
	"a return pays for the next order": {
		units: 2, returns: []events.Return{unitsBack("one", 1), unitsBack("both", 2), moneyBack("money", "50")},
		reaches: []string{"both sold"},
	},
}

func TestEveryInterleavingKeepsThePromises(t *testing.T) {
	for name, p := range plots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			x := &explorer{plot: p}
			if err := x.run(); err != nil {
				t.Fatal(err)
			}
			reached := x.outcomes()
			always := []string{"CONFIRMED ", "CANCELLED requested", "CANCELLED timed_out", "MANUAL_PENDING requested"}
			for _, want := range append(always, p.reaches...) {
				if !reached[want] {
					t.Errorf("no story came to %q", want)
				}
			}
			t.Logf("%d states", len(x.worlds))
		})
	}
}

func (x *explorer) outcomes() map[string]bool {
	reached := map[string]bool{}
	for _, o := range x.orders.values {
		reached[string(o.Status)+" "+string(o.Reason)] = true
		for _, r := range o.Returns {
			reached[r.Refusal] = true
			reached[string(r.Status)+" "+r.Refund.String()] = true
			reached[string(r.Resolution.As)] = true
		}
	}
	for _, s := range x.stocks.values {
		reached[fmt.Sprint(restocked(s.Reservations[0]), " restocked")] = true
		if s.Reservations[0].Status == inventory.Sold && s.Reservations[1].Status == inventory.Sold {
			reached["both sold"] = true
		}
	}
	return reached
}
