package ops

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
)

var findingKind = regexp.MustCompile(`"kind":"(\w+)"`)

func TestReconcileFindsEachPlantedMismatch(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	s.Supply(10, "1000")
	s.PlaceMany(1, 2, 2) // 1 is confirmed and 2 is cancelled
	s.Await(OrderStates, "CONFIRMED, CANCELLED payment_declined")
	s.Drain()
	for _, w := range workers {
		w.Stop()
	}
	tables := []string{"orders", "reservations", "payments", "stock", "accounts", "ledger"}
	var restore string
	for _, table := range tables {
		s.SQL(`CREATE TABLE kept_` + table + ` AS TABLE ` + table)
		restore += `TRUNCATE ` + table + `; INSERT INTO ` + table + ` OVERRIDING SYSTEM VALUE TABLE kept_` + table + `;`
	}
	unseen := slices.DeleteFunc(reconcile.Mismatches(), func(m reconcile.Mismatch) bool {
		return m == reconcile.StepNotDone || m == reconcile.StepNotUndone // which need a route
	})
	for plant, want := range map[string]string{
		`UPDATE orders SET status = 'PENDING', placed_at = now() - interval '11 minutes' WHERE order_id = '1'`:                                    "open_too_long",
		`UPDATE orders SET status = 'MANUAL_PENDING', awaiting = 'release' WHERE order_id = '2'`:                                                  "manual_pending",
		`UPDATE orders SET status = 'CANCELLED' WHERE order_id = '1'`:                                                                             "cancelled_holds_money cancelled_holds_stock",
		`UPDATE reservations SET status = 'RESERVED' WHERE order_id = '2'`:                                                                        "cancelled_holds_stock stock_counters",
		`UPDATE reservations SET status = 'RESERVED' WHERE order_id = '1'`:                                                                        "confirmed_not_sold stock_counters",
		`UPDATE orders SET status = 'CONFIRMED' WHERE order_id = '2'`:                                                                             "confirmed_not_paid confirmed_not_sold",
		`UPDATE orders SET total = 1 WHERE order_id = '1'`:                                                                                        "confirmed_not_paid",
		`DELETE FROM orders WHERE order_id = '1'`:                                                                                                 "reservation_without_order payment_without_order",
		`UPDATE stock SET available = available + 1`:                                                                                              "stock_counters",
		`UPDATE orders SET returns = '[{"reference":"r","status":"REFUNDING"}]', updated_at = now() - interval '11 minutes' WHERE order_id = '1'`: "return_open_too_long",
		`UPDATE orders SET returns = '[{"reference":"r","status":"RETURNED"}]' WHERE order_id = '1'`:                                              "returns_disagree",
		`UPDATE payments SET returns = '{"r":{"amount":1,"done":true}}' WHERE order_id = '1'`:                                                     "returns_disagree ledger",
		`UPDATE reservations SET restocks = '[{"reference":"r","items":[{"sku":"B-201","quantity":1}]}]' WHERE order_id = '1'`:                    "returns_disagree stock_counters",
		`DELETE FROM stock`:                                      "stock_counters",
		`UPDATE accounts SET balance = balance - 1`:              "balance",
		`UPDATE ledger SET amount = 1 WHERE account = 'FUNDING'`: "ledger",
	} {
		s.SQL(restore + plant)
		var kinds []string
		for _, match := range findingKind.FindAllStringSubmatch(s.RondoFails(1, "reconcile --json"), -1) {
			kinds, unseen = append(kinds, match[1]), slices.DeleteFunc(unseen, func(m reconcile.Mismatch) bool { return string(m) == match[1] })
		}
		Equal(t, plant, strings.Join(kinds, " "), want)
	}
	Equal(t, "kinds never planted", len(unseen), 0)
	s.SQL(restore)
	Contains(t, s.Rondo("reconcile"), "Checked 2 orders: the books agree")
}

func TestReconcileRaisesNoFalseAlarmAtFullSpeed(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.BatchSize = 200 })
	s.Start()
	s.Supply(9000, "500000")
	s.PlaceMany(0, 10_500, 5) // over a page
	runs := 0
	for ; s.SQL(`SELECT count(*) FROM orders WHERE status IN ('CONFIRMED', 'CANCELLED')`) != "10500"; runs++ {
		s.Rondo("reconcile")
	}
	if runs < 2 {
		t.Fatalf("only %d runs met the traffic", runs)
	}
	Contains(t, s.Rondo("reconcile"), "Checked 10,500 orders")
}

func TestRepairSendsOrdinaryMessagesAndLeavesTheRest(t *testing.T) {
	s := NewShop(t)
	s.ChargedUnheard()
	s.SQL(`UPDATE orders SET status = 'CANCELLED', reason = 'requested'; UPDATE accounts SET balance = balance + 1`)
	before := s.Books()
	Contains(t, s.RondoFails(1, "reconcile --repair"), "would send payment.refund again", "would send inventory.release again", "needs a person")
	s.Want(`SELECT count(*) FROM rondo_order.rondo_outbox`, "0")
	Equal(t, "books after the preview", s.Books(), before)
	Contains(t, s.RondoFails(1, "reconcile --repair --execute"), "2 with a repair sent")
	s.Start("order")
	s.Await(`SELECT p.status, available FROM payments p, stock`, "REFUNDED 1")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	for range 2 {
		out := &Worker{T: t}
		go cli.Run(ctx, strings.Fields("reconcile --every 50ms --repair --execute"), cli.Streams{Out: out, Err: out}, Given(s.Settings))
		Until(t, "two runs", func() (bool, string) { return strings.Count(out.Logged(), "1 finding") >= 2, out.Logged() })
		out.Addr = regexp.MustCompile(`127[\d.:]+`).FindString(out.Logged())
		Contains(t, out.Get("/metrics"), `rondo_reconcile_findings{kind="balance"} 1`, `rondo_reconcile_findings{kind="ledger"} 0`)
	}
}

func TestRepairLeavesAloneWhatAPersonAbandoned(t *testing.T) {
	s := NewShop(t)
	letter, _ := s.StuckRelease()
	s.Rondo("dlq abandon --reason keep " + letter)
	s.SQL(`UPDATE orders SET status = 'CANCELLED', awaiting = ''`)
	Contains(t, s.RondoFails(1, "reconcile --repair --execute"), "someone abandoned its inventory.release", "0 with a repair sent")
}
