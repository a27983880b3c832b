package scenarios

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

var releaseA = events.ReleaseStock{Compensation: events.Compensation{ForOrder: forOrder("A")}}

func TestRepeatedReleaseFreesOnlyItsOwnUnit(t *testing.T) {
	s := newShop(t)
	first, second := s.start("inventory")["inventory"], s.start("inventory")["inventory"]
	s.send(delivery(2))
	s.await(stockLevel, "2 0 0")
	s.send(events.OrderPlaced{Order: purchase("A", "rich")}, events.OrderPlaced{Order: purchase("B", "rich")})
	s.await(stockLevel, "0 2 0")
	s.write(underNewID(releaseA), underNewID(releaseA))
	var burst []events.Record
	for i := range 16 {
		burst = append(burst, underNewID(releaseA))
		burst[i].Key = []byte(strconv.Itoa(i)) // to both partitions, and so to both copies
	}
	s.write(burst...)
	s.drain("inventory")
	s.want(stockLevel, "1 1 0")
	equal(t, "repeats", first.counted("repeat")+second.counted("repeat"), 17)
}

func TestCompensationBeforeItsStepLeavesATombstone(t *testing.T) {
	s := newShop(t)
	s.start("inventory", "payment")
	s.supply(1, "100")
	s.send(releaseA, events.RefundPayment{Compensation: releaseA.Compensation})
	s.drain("inventory", "payment")
	late := purchase("A", "rich")
	s.send(
		events.OrderPlaced{Order: late},
		events.StockReserved{ForOrder: forOrder("A"), CustomerID: "rich", Total: late.Total()},
	)
	s.drain("inventory", "payment")
	s.want(stockLevel, "1 0 0")
	s.want(`SELECT balance, status FROM accounts, payments`, "10000 VOID")
}

// chargedUnheard leaves order A captured, while its worker has not read that yet.
func (s *shop) chargedUnheard() {
	workers := s.start()
	s.supply(1, "10000")
	workers["payment"].stop()
	s.send(place("A", "rich"))
	s.await(stockLevel, "0 1 0")
	workers["order"].stop()
	s.start("payment")
	s.await(`SELECT status FROM payments`, "CAPTURED")
}

// cancelFirst has the order worker take a cancel before it can read the capture.
func (s *shop) cancelFirst() {
	deaf := s.consumer("order")
	deaf.Handlers[0].Of = []events.Payload{events.CancelOrder{}}
	w := s.run(deaf)
	s.send(events.CancelOrder{ForOrder: forOrder("A")})
	s.await(orderStates, "CANCELLING requested")
	w.stop()
	s.start("order")
	s.await(orderStates, "CANCELLED requested")
}

func TestCancelRacesCapture(t *testing.T) {
	t.Run("capture first", func(t *testing.T) {
		s := newShop(t)
		s.chargedUnheard()
		s.start("order")
		s.await(orderStates, "CONFIRMED")
		s.send(events.CancelOrder{ForOrder: forOrder("A")})
		s.drain()
		s.want(`SELECT o.status, balance, sold FROM orders o, accounts, stock`, "CONFIRMED 992000 1")
	})
	t.Run("cancel first", func(t *testing.T) {
		s := newShop(t)
		s.chargedUnheard()
		s.cancelFirst()
		s.drain()
		s.want(`SELECT p.status, r.status FROM payments p, reservations r`, "REFUNDED RELEASED")
		s.want(`SELECT p.updated_at < r.updated_at AS refunded_first FROM payments p, reservations r`, "t")
		s.want(`SELECT balance, available FROM accounts, stock`, "1000000 1")
	})
}

func withFee(s *shop) { s.payment.Fees = map[events.Currency]events.Decimal{"GBP": "1"} }

func TestRefundKeepsTheFee(t *testing.T) {
	s := newShop(t, withFee)
	s.chargedUnheard()
	s.want(`SELECT balance FROM accounts`, "991900")
	s.cancelFirst()
	s.want(`SELECT balance, status FROM accounts, payments`, "999900 REFUNDED")
	s.want(`SELECT sum(amount), sum(amount) FILTER (WHERE account = 'FEES') FROM ledger`, "0 100")
}

// failReleases fails for good, or until an attempt has been counted, by the order's number.
func failReleases(transient, permanent func(int) bool) func(context.Context, *consumers.Tx, *events.Message) error {
	return func(ctx context.Context, tx *consumers.Tx, m *events.Message) error {
		if _, releasing := m.Data.(events.ReleaseStock); !releasing {
			return nil
		}
		n := must(strconv.Atoi(m.Data.Key()))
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
	s := newShop(t)
	s.start("order", "payment")
	failsOnce := func(n int) bool { return n%50 == 0 }
	failsForGood := func(int) bool { return false }
	inventory := s.run(s.faulty("inventory", failReleases(failsOnce, failsForGood)))
	s.supply(400, "100000")
	s.placeMany(0, 400, 5)
	s.await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 80, CONFIRMED 320")
	s.await(stockLevel, "80 0 320")
	equal(t, "failed attempts", inventory.counted("parked"), 8)
}

// stuckRelease leaves order A MANUAL_PENDING, and returns its dead letter.
func (s *shop) stuckRelease() (letter string, b *bug) {
	b = bugIn(events.ReleaseStock{})
	s.start("order", "payment")
	s.run(s.faulty("inventory", b.fault))
	s.supply(1, "100")
	s.send(place("A", "poor"))
	s.await(orderStates, "MANUAL_PENDING payment_declined")
	return s.sql(`SELECT id FROM rondo_inventory.rondo_dead_letters`), b
}

func TestDeadReleaseWaitsForAPerson(t *testing.T) {
	s := newShop(t)
	letter, b := s.stuckRelease()
	s.want(stockLevel, "0 1 0")
	s.want(`SELECT status, attempts, last_error, idempotency_key, held_units FROM rondo_inventory.rondo_dead_letters`,
		"PENDING 5 the warehouse said no to A comp-A-release 1")
	contains(t, s.rondoFails(1, "dlq redrive --wait "+letter), "1 failed again")
	s.want(orderStates, "MANUAL_PENDING payment_declined")

	b.fixed.Store(true)
	var both sync.WaitGroup
	var said [2]string
	for i := range said {
		both.Go(func() { _, said[i] = s.try("", "dlq", "redrive", "--wait", letter) })
	}
	both.Wait()
	slices.Sort(said[:])
	contains(t, said[0], "0 resolved", "1 skipped")
	contains(t, said[1], "1 resolved")
	s.await(orderStates, "CANCELLED payment_declined")
	contains(t, s.rondo("dlq redrive --wait "+letter), "1 skipped")
	s.want(stockLevel, "1 0 0")
	s.want(`SELECT status FROM rondo_inventory.rondo_dead_letters`, "RESOLVED")
}

func TestDeadLettersMatchManualOrdersAndReconcile(t *testing.T) {
	s := newShop(t)
	s.start("order", "payment")
	failsOnce := func(n int) bool { return n%28 == 0 }
	failsForGood := func(n int) bool { return n%100 == 4 }
	s.run(s.faulty("inventory", failReleases(failsOnce, failsForGood)))
	s.supply(300, "100000")
	s.placeMany(0, 300, 4)
	s.await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 72, CONFIRMED 225, MANUAL_PENDING 3")
	s.want(`SELECT key, attempts FROM rondo_inventory.rondo_dead_letters ORDER BY 1`, "104 1, 204 1, 4 1")
	s.want(`SELECT order_id FROM orders WHERE status = 'MANUAL_PENDING' ORDER BY 1`, "104, 204, 4")
	findings := s.rondoFails(1, "reconcile --csv")
	contains(t, findings, "manual_pending,104,", "manual_pending,204,", "manual_pending,4,", "3 findings")
	equal(t, "rows", strings.Count(findings, "manual_pending"), 3)
}

func TestPaymentRules(t *testing.T) {
	s := newShop(t, withFee)
	s.start()
	s.supply(9, "80.50")
	free := place("free", "stranger")
	free.Lines[0].UnitPrice = "0"
	euros := place("in euros", "rich")
	euros.Currency = "EUR"
	short := place("short", "rich")
	short.Lines = append(short.Lines, events.Line{SKU: "b-201", Quantity: 2, UnitPrice: "1"})
	s.send(free, euros, short, place("no room for the fee", "rich"))
	s.await(orderStates, "CONFIRMED, CANCELLED payment_declined, CANCELLED payment_declined, CANCELLED out_of_stock")
	s.await(stockLevel, "8 0 1")
	s.want(`SELECT decline FROM payments ORDER BY order_id`, ", unknown_account, insufficient_funds")
	s.want(`SELECT short FROM reservations WHERE status = 'REJECTED'`, `[{"sku":"b-201","wanted":2,"available":0}]`)
	s.want(`SELECT customer_id, balance FROM accounts`, "rich 8050")
}

func TestCopiesNeverOversellOrOverdraw(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.BatchSize = 7 })
	s.start()
	s.start()
	s.supply(40, "2000")
	s.placeMany(1, 200, 1000)
	s.await(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 175, CONFIRMED 25")
	s.await(stockLevel, "15 0 25")
	s.want(`SELECT balance FROM accounts`, "0")
}
