package saga

import (
	"encoding/json"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

// reservedFor leaves order A, of GBP 80, pending with its unit reserved, and payment's worker not yet started.
// What inventory said of it is hidden from payment, which hears another total instead.
func reservedFor(s *Shop, total events.Money) {
	workers := s.Start()
	s.Supply(1, "100")
	workers["payment"].Stop()
	s.Send(Place("A", "rich"))
	s.Await(StockLevel, "0 1 0")
	s.Drain("order", "inventory")
	s.Rondo("offsets reset --consumer payment --topic inventory.events --to-latest --skip-unread --execute")
	s.Write(UnderNewID(events.StockReserved{
		ForOrder: ForOrder("A"), Items: Purchase("A", "rich").Items(), CustomerID: "rich", Total: total,
	}))
}

func TestChargeOfAnotherTotalConfirmsNothing(t *testing.T) {
	s := NewShop(t, OnePartition)
	reservedFor(s, events.Money{Minor: 1000, Currency: "GBP"})
	s.Start("payment")
	s.Await(`SELECT status FROM payments`, "CAPTURED")
	s.Drain()
	s.Want(OrderStates, "PENDING")
	Contains(t, string(s.Read(events.OrderEvents)[0].Value), string(Must(json.Marshal(Purchase("A", "rich").Total()))))
	Contains(t, s.Rondo("order explain A"), "it is for GBP 10.00, and the order for GBP 80.00", "rondo order cancel --wait A")

	s.SQL(`UPDATE orders SET deadline = now()`)
	s.Await(OrderStates, "CANCELLED timed_out")
	s.Want(`SELECT available, reserved, balance FROM stock, accounts`, "1 0 10000")
	Contains(t, s.Rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.Rondo("reconcile")
}

func TestCaptureThatNamesNoTotalStillConfirms(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	s.Send(Place("A", "rich"))
	s.Await(OrderStates, "PENDING")
	s.Send(events.PaymentCaptured{Charge: events.Charge{ForOrder: ForOrder("A")}})
	s.Await(OrderStates, "CONFIRMED")
}
