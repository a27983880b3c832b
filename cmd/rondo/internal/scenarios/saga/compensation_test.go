package saga

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestRepeatedReleaseFreesOnlyItsOwnUnit(t *testing.T) {
	s := NewShop(t)
	first, second := s.Start("inventory")["inventory"], s.Start("inventory")["inventory"]
	s.Send(Delivery(2))
	s.Await(StockLevel, "2 0 0")
	s.Send(events.OrderPlaced{Order: Purchase("A", "rich")}, events.OrderPlaced{Order: Purchase("B", "rich")})
	s.Await(StockLevel, "0 2 0")
	s.Write(UnderNewID(ReleaseA), UnderNewID(ReleaseA))
	var burst []events.Record
	for i := range 16 {
		burst = append(burst, UnderNewID(ReleaseA))
		burst[i].Key = []byte(strconv.Itoa(i)) // to both partitions, and so to both copies
	}
	s.Write(burst...)
	s.Drain("inventory")
	s.Want(StockLevel, "1 1 0")
	Equal(t, "repeats", first.Counted("repeat")+second.Counted("repeat"), 17)
}

func TestCompensationBeforeItsStepLeavesATombstone(t *testing.T) {
	s := NewShop(t)
	s.Start("inventory", "payment")
	s.Supply(1, "100")
	s.Send(ReleaseA, events.RefundPayment{Compensation: ReleaseA.Compensation})
	s.Drain("inventory", "payment")
	late := Purchase("A", "rich")
	s.Send(
		events.OrderPlaced{Order: late},
		events.StockReserved{ForOrder: ForOrder("A"), CustomerID: "rich", Total: late.Total()},
	)
	s.Drain("inventory", "payment")
	s.Want(StockLevel, "1 0 0")
	s.Want(`SELECT balance, status FROM accounts, payments`, "10000 VOID")
}

// cancelFirst has the order worker take a cancel before it can read the capture.
func cancelFirst(s *Shop) {
	deaf := s.Consumer("order")
	deaf.Handlers[0].Of = []events.Payload{events.CancelOrder{}}
	w := s.RunWorker(deaf)
	s.Send(events.CancelOrder{ForOrder: ForOrder("A")})
	s.Await(OrderStates, "CANCELLING requested")
	w.Stop()
	s.Start("order")
	s.Await(OrderStates, "CANCELLED requested")
}

func TestCancelRacesCapture(t *testing.T) {
	t.Run("capture first", func(t *testing.T) {
		s := NewShop(t)
		s.ChargedUnheard()
		s.Start("order")
		s.Await(OrderStates, "CONFIRMED")
		s.Send(events.CancelOrder{ForOrder: ForOrder("A")})
		s.Drain()
		s.Want(`SELECT o.status, balance, sold FROM orders o, accounts, stock`, "CONFIRMED 992000 1")
	})
	t.Run("cancel first", func(t *testing.T) {
		s := NewShop(t)
		s.ChargedUnheard()
		cancelFirst(s)
		s.Drain()
		s.Want(`SELECT p.status, r.status FROM payments p, reservations r`, "REFUNDED RELEASED")
		s.Want(`SELECT p.updated_at < r.updated_at AS refunded_first FROM payments p, reservations r`, "t")
		s.Want(`SELECT balance, available FROM accounts, stock`, "1000000 1")
	})
}

func TestRefundKeepsTheFee(t *testing.T) {
	s := NewShop(t, WithFee)
	s.ChargedUnheard()
	s.Want(`SELECT balance FROM accounts`, "991900")
	cancelFirst(s)
	s.Want(`SELECT balance, status FROM accounts, payments`, "999900 REFUNDED")
	s.Want(`SELECT sum(amount), sum(amount) FILTER (WHERE account = 'FEES') FROM ledger`, "0 100")
}

// failReleases fails for good, or until an attempt has been counted, by the order's number.
func failReleases(transient, permanent func(int) bool) func(context.Context, *consumers.Tx, *events.Message) error {
	return func(ctx context.Context, tx *consumers.Tx, m *events.Message) error {
		if _, releasing := m.Data.(events.ReleaseStock); !releasing {
			return nil
		}
		n := Must(strconv.Atoi(m.Data.Key()))
		if permanent(n) {
			return consumers.Permanent(errors.New("no such shelf"))
		}
		var tried bool
		err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM rondo_parked WHERE key = $1)`, m.Data.Key()).Scan(&tried)
		if err != nil || tried || !transient(n) {
			return err
		}
		return errors.New("the warehouse is busy")
	}
}

func TestTransientFailuresLeaveNoStockHeld(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "payment")
	failsOnce := func(n int) bool { return n%50 == 0 }
	failsForGood := func(int) bool { return false }
	inventory := s.RunWorker(s.Faulty("inventory", failReleases(failsOnce, failsForGood)))
	s.Supply(400, "100000")
	s.PlaceMany(0, 400, 5)
	s.Await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 80, CONFIRMED 320")
	s.Await(StockLevel, "80 0 320")
	Equal(t, "failed attempts", inventory.Counted("parked"), 8)
}

func TestDeadReleaseWaitsForAPerson(t *testing.T) {
	s := NewShop(t)
	letter, b := s.StuckRelease()
	s.Want(StockLevel, "0 1 0")
	s.Want(`SELECT status, attempts, last_error, idempotency_key, held_units FROM rondo_inventory.rondo_dead_letters`,
		"PENDING 5 the warehouse said no to A comp-A-release 1")
	Contains(t, s.RondoFails(1, "dlq redrive --wait "+letter), "1 failed again")
	s.Want(OrderStates, "MANUAL_PENDING payment_declined")

	b.Fixed.Store(true)
	var both sync.WaitGroup
	var said [2]string
	for i := range said {
		both.Go(func() { _, said[i] = s.Try("", "dlq", "redrive", "--wait", letter) })
	}
	both.Wait()
	slices.Sort(said[:])
	Contains(t, said[0], "0 resolved", "1 skipped")
	Contains(t, said[1], "1 resolved")
	s.Await(OrderStates, "CANCELLED payment_declined")
	Contains(t, s.Rondo("dlq redrive --wait "+letter), "1 skipped")
	s.Want(StockLevel, "1 0 0")
	s.Want(`SELECT status FROM rondo_inventory.rondo_dead_letters`, "RESOLVED")
}

func TestDeadLettersMatchManualOrdersAndReconcile(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "payment")
	failsOnce := func(n int) bool { return n%28 == 0 }
	failsForGood := func(n int) bool { return n%100 == 4 }
	s.RunWorker(s.Faulty("inventory", failReleases(failsOnce, failsForGood)))
	s.Supply(300, "100000")
	s.PlaceMany(0, 300, 4)
	s.Await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 72, CONFIRMED 225, MANUAL_PENDING 3")
	s.Want(`SELECT key, attempts FROM rondo_inventory.rondo_dead_letters ORDER BY 1`, "104 1, 204 1, 4 1")
	s.Want(`SELECT order_id FROM orders WHERE status = 'MANUAL_PENDING' ORDER BY 1`, "104, 204, 4")
	findings := s.RondoFails(1, "reconcile --csv")
	Contains(t, findings, "manual_pending,104,", "manual_pending,204,", "manual_pending,4,", "3 findings")
	Equal(t, "rows", strings.Count(findings, "manual_pending"), 3)
}

func TestPaymentRules(t *testing.T) {
	s := NewShop(t, WithFee)
	s.Start()
	s.Supply(9, "80.50")
	free := Place("free", "stranger")
	free.Lines[0].UnitPrice = "0"
	euros := Place("in euros", "rich")
	euros.Currency = "EUR"
	short := Place("short", "rich")
	short.Lines = append(short.Lines, events.Line{SKU: "b-201", Quantity: 2, UnitPrice: "1"})
	s.Send(free, euros, short, Place("no room for the fee", "rich"))
	s.Await(OrderStates, "CONFIRMED, CANCELLED payment_declined, CANCELLED payment_declined, CANCELLED out_of_stock")
	s.Await(StockLevel, "8 0 1")
	s.Want(`SELECT decline FROM payments ORDER BY order_id`, ", unknown_account, insufficient_funds")
	s.Want(`SELECT short FROM reservations WHERE status = 'REJECTED'`, `[{"sku":"b-201","wanted":2,"available":0}]`)
	s.Want(`SELECT customer_id, balance FROM accounts`, "rich 8050")
}

func TestCopiesNeverOversellOrOverdraw(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.BatchSize = 7 })
	s.Start()
	s.Start()
	s.Supply(40, "2000")
	s.PlaceMany(1, 200, 1000)
	s.Await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 175, CONFIRMED 25")
	s.Await(StockLevel, "15 0 25")
	s.Want(`SELECT balance FROM accounts`, "0")
}
