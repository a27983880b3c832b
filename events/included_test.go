package events

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAUnitWithItsIncludedTaxIsWorthItsPrice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		o := Order{OrderID: "A", CustomerID: "c", Currency: "EUR"}
		for i := range 1 + random.IntN(4) {
			o.Lines = append(o.Lines, Line{SKU: SKU(fmt.Sprint(i)), Quantity: 1 + random.Int64N(5), UnitPrice: Money{random.Int64N(5000), "EUR"}.Decimal()})
		}
		shipping := Money{random.Int64N(3) * 245, "EUR"}
		o.Adjustments = []Adjustment{{Kind: "shipping", Amount: shipping.Decimal()}}
		total := o.Total()
		tax := total.Share(19, 119)
		o.Adjustments = append(o.Adjustments, Adjustment{Kind: "VAT", Amount: tax.Decimal(), Included: true})
		check(t, PlaceOrder{o}.Validate())

		unit := []Item{{o.Lines[0].SKU, 1}}
		if got, want := o.Worth(unit)+o.TaxOn(unit, false), o.Currency.minor(o.Lines[0].UnitPrice); got != want {
			t.Fatalf("%+v: a unit is worth %d with its tax, and cost %d", o, got, want)
		}
		all := o.Worth(o.Items()) + o.ShippingWorth() + o.TaxOn(o.Items(), true)
		if booked := o.Breakdown().Parts(total); o.Total() != total || all != total.Minor || booked.Tax != tax.Minor || o.TaxOn(o.Items(), true) != tax.Minor {
			t.Fatalf("%+v: the total is %s, all is worth %d, and the books get %+v; want %s with %s of tax", o, o.Total(), all, booked, total, tax)
		}
	}
}

func TestOrdersWhoseNewFieldsAreInDoubtAreRefused(t *testing.T) {
	const start = `{"order_id": "A", "customer_id": "c", "currency": "EUR", "lines": [{"sku": "a", "quantity": 1, "unit_price": "10"}`
	for rest, want := range map[string]string{
		`], "adjustments": [{"kind": "shipping", "amount": "1", "included": true}]}`:                            "only tax can be included",
		`], "adjustments": [{"kind": "VAT", "amount": "11", "included": true}]}`:                                "more than the goods",
		`], "adjustments": [{"kind": "VAT", "amount": "1", "included": true}, {"kind": "tax", "amount": "1"}]}`: "either all included",
		`, {"sku": "a", "quantity": 1, "unit_price": "10", "no_stock": true}]}`:                                 "another line",
		`], "only_locations": true}`:                               "needs locations",
		`], "card": {"reference": "4242 4242 4242 4242"}}`:         "looks like a card number",
		`], "card": {"reference": "t", "payment_intent": "pi_1"}}`: "reference alone",
	} {
		if _, err := Decode([]byte(start+rest), PlaceOrder{}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "4242") {
			t.Errorf("%s: got %v, want %q", rest, err, want)
		}
	}
}
