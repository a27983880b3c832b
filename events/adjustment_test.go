package events

import (
	"strings"
	"testing"
)

func hundredWith(a Adjustment) PlaceOrder {
	return PlaceOrder{Order{
		OrderID: "A", CustomerID: "c", Currency: "GBP", Lines: []Line{{SKU: "desk", Quantity: 1, UnitPrice: "100"}}, Adjustments: []Adjustment{a},
	}}
}

func TestUsualKindsOfAdjustmentAreKnown(t *testing.T) {
	for a, want := range map[Adjustment]Parts{
		{Kind: "VAT", Amount: "20"}:                      {Tax: 2000},
		{Kind: "salesTax", Amount: "20"}:                 {Tax: 2000},
		{Kind: "shipping_tax", Amount: "1"}:              {Tax: 100},
		{Kind: "delivery", Amount: "5"}:                  {Shipping: 500},
		{Kind: "Shipping fee", Amount: "5"}:              {Shipping: 500},
		{Kind: "free shipping discount", Amount: "-5"}:   {Shipping: -500},
		{Kind: "SUMMER10", Amount: "-10"}:                {Discount: 1000},
		{Kind: "gift wrap", Amount: "2"}:                 {Surcharges: 200},
		{Kind: "taxi", Amount: "9", As: Shipping}:        {Shipping: 900},
		{Kind: "gift_card", Amount: "-10", As: Discount}: {Discount: 1000},
	} {
		place := hundredWith(a)
		want.Goods = 10000
		if err := place.Validate(); err != nil || place.Classified().parts() != want {
			t.Errorf("%+v: got %+v and %v, want %+v", a, place.Classified().parts(), err, want)
		}
		if place.Classified().Digest() != place.Digest() {
			t.Errorf("%+v: the stored order has another digest", a)
		}
	}
}

func TestAdjustmentInDoubtIsRefused(t *testing.T) {
	for a, want := range map[Adjustment]string{
		{Kind: "discount", Amount: "20"}:         "would raise the total",
		{Kind: "shipping discount", Amount: "2"}: "would raise the total",
		{Kind: "x", Amount: "20", As: Discount}:  "would raise the total",
		{Kind: "x", Amount: "-2", As: Surcharge}: "would lower the total",
		{Kind: "x", Amount: "2", As: "levy"}:     "not tax, shipping",
		{Kind: "gift_card", Amount: "-10"}:       "a way to pay",
		{Kind: "VAT included", Amount: "20"}:     "had it already",
		{Kind: "taxi", Amount: "9"}:              "say what it is",
	} {
		if err := hundredWith(a).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", a, err, want)
		}
	}
}

func TestStoredOrderKeepsItsFigures(t *testing.T) {
	stored := hundredWith(Adjustment{Kind: "VAT", Amount: "20"}).Order
	if got, want := stored.parts(), (Parts{Goods: 10000, Surcharges: 2000}); got != want || stored.Validate() != nil {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
