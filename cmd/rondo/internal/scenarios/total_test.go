package scenarios

import (
	"encoding/json"
	"testing"

	"github.com/rondo/rondo/events"
)

// reservedFor leaves order A, of GBP 80, pending with its unit reserved, and payment's worker not yet started.
// What inventory said of it is hidden from payment, which hears another total instead.
func (s *shop) reservedFor(total events.Money) {
	workers := s.start()
	s.supply(1, "100")
	workers["payment"].stop()
	s.send(place("A", "rich"))
	s.await(stockLevel, "0 1 0")
	s.drain("order", "inventory")
	s.rondo("offsets reset --consumer payment --topic inventory.events --to-latest --skip-unread --execute")
	s.write(underNewID(events.StockReserved{
		ForOrder: forOrder("A"), Items: purchase("A", "rich").Items(), CustomerID: "rich", Total: total,
	}))
}

func TestChargeOfAnotherTotalConfirmsNothing(t *testing.T) {
	s := newShop(t, onePartition)
	s.reservedFor(events.Money{Minor: 1000, Currency: "GBP"})
	s.start("payment")
	s.await(`SELECT status FROM payments`, "CAPTURED")
	s.drain()
	s.want(orderStates, "PENDING")
	contains(t, string(s.read(events.OrderEvents)[0].Value), string(must(json.Marshal(purchase("A", "rich").Total()))))
	contains(t, s.rondo("order explain A"), "it is for GBP 10.00, and the order for GBP 80.00", "rondo order cancel --wait A")

	s.sql(`UPDATE orders SET deadline = now()`)
	s.await(orderStates, "CANCELLED timed_out")
	s.want(`SELECT available, reserved, balance FROM stock, accounts`, "1 0 10000")
	contains(t, s.rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.rondo("reconcile")
}

func TestCaptureThatNamesNoTotalStillConfirms(t *testing.T) {
	s := newShop(t)
	s.start("order")
	s.send(place("A", "rich"))
	s.await(orderStates, "PENDING")
	s.send(events.PaymentCaptured{Charge: events.Charge{ForOrder: forOrder("A")}})
	s.await(orderStates, "CONFIRMED")
}
