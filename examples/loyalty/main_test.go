package main

import (
	"slices"
	"testing"

	"github.com/rondo/rondo/consumers/consumertest"
	"github.com/rondo/rondo/events"
)

func confirmed(id events.OrderID, price events.Decimal) events.OrderConfirmed {
	lines := []events.Line{{SKU: "a", Quantity: 1, UnitPrice: price}}
	order := events.Order{OrderID: id, CustomerID: "c-17", Currency: "GBP", Lines: lines}
	return events.OrderConfirmed{Order: order, Paid: order.Total()}
}

func returned(id events.OrderID, ref events.Reference, pence int64) (r events.OrderReturned) {
	r.OrderID, r.Reference, r.CustomerID = id, ref, "c-17"
	r.Refund = events.Money{Minor: pence, Currency: "GBP"}
	r.Amount = r.Refund.Decimal()
	return r
}

func TestPointsFollowWhatIsPaid(t *testing.T) {
	w := consumertest.Start(t, loyalty)
	story := []events.Payload{
		confirmed("A", "10.50"), returned("A", "r1", 350), returned("A", "r2", 350), returned("A", "r3", 350),
		confirmed("B", "20"), returned("B", "r1", 500),
		confirmed("C", "5"), returned("C", "more than was paid", 900),
		confirmed("free", "0"), returned("free", "r1", 0),
	}
	w.Deliver(story...)
	w.DeliverUnderNewIDs(story...)

	balance := consumertest.Query[int64](w, `SELECT points FROM balances WHERE customer_id = $1`, "c-17")
	if !slices.Equal(balance, []int64{15}) {
		t.Errorf("the balance is %v, want 15", balance)
	}
	var changes []int64
	for _, change := range consumertest.Emitted[pointsChanged](w) {
		changes = append(changes, change.By)
	}
	if want := []int64{10, -3, -3, -4, 20, -5, 5, -5, 0, 0}; !slices.Equal(changes, want) {
		t.Errorf("announced %v, want %v", changes, want)
	}
}
