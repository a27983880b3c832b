package main

import (
	"slices"
	"testing"

	"github.com/rondo/rondo/consumers/consumertest"
	"github.com/rondo/rondo/events"
)

// turnOf is what brings an order with the coupon to the step.
func turnOf(id events.OrderID) []events.Payload {
	route, _ := events.ParseRoute("inventory,coupon:1h,payment", 0)
	order := events.Order{
		OrderID: id, CustomerID: "c-17", Currency: "GBP", Metadata: []byte(`{"coupon":"WELCOME"}`),
		Lines: []events.Line{{SKU: "a", Quantity: 1, UnitPrice: "10"}},
	}
	return []events.Payload{
		events.OrderPlaced{Order: order, Route: route},
		events.StockReserved{ForOrder: events.ForOrder{OrderID: id}, CustomerID: "c-17", Total: order.Total()},
	}
}

func undo(id events.OrderID) (u events.UndoStep) {
	u.OrderID, u.Step = id, "coupon"
	return u
}

func TestACouponIsUsedOnceAndComesBackWithACancel(t *testing.T) {
	w := consumertest.Start(t, coupon)
	wantLeft := func(want int) {
		t.Helper()
		if left := consumertest.Query[int](w, `SELECT uses_left FROM coupons`); !slices.Equal(left, []int{want}) {
			t.Fatalf("%v uses are left, want %d", left, want)
		}
	}
	w.Deliver(turnOf("first")...)
	w.Deliver(turnOf("second")...)
	w.Deliver(undo("second"))
	wantLeft(0)
	if refused := consumertest.Emitted[events.StepRefused](w); len(refused) != 1 || refused[0].OrderID != "second" {
		t.Fatalf("refused %v, want the second order", refused)
	}

	w.Deliver(undo("first"))
	w.DeliverUnderNewIDs(undo("first"))
	wantLeft(1)
}
