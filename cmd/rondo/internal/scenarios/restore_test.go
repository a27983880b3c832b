package scenarios

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestRestoreIsNoticedThoughNoInputWasReadSinceTheBackup(t *testing.T) {
	s := newShop(t)
	w := s.start("order")["order"]
	w.awaitReadiness("ok")
	restore := s.dump("order")
	newAPI(w).call(202, "POST", "/v1/orders", body(purchase("A", "rich")))
	s.drain("order")
	w.stop()
	restore()

	w = s.start("order")["order"]
	w.awaitReadiness("rondo recover --consumer order")
	contains(t, w.get("/v1/orders/A"), `"status":503`)
	s.rondo("recover --consumer order --wait")
	w.awaitReadiness("ok")
	newAPI(w).call(200, "GET", "/v1/orders/A", "")
}

func TestRecoveryKeepsALetterAbandoned(t *testing.T) {
	s := newShop(t)
	var fixed atomic.Bool
	suspicious := func() consumers.Consumer {
		return s.faulty("payment", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if _, depositing := m.Data.(events.Deposit); depositing && !fixed.Load() {
				return consumers.Permanent(errors.New("suspicious"))
			}
			return nil
		})
	}
	w := s.run(suspicious())
	w.awaitReadiness("ok")
	restore := s.dump("payment")
	s.send(deposit("999"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.rondo("dlq abandon --all --reason credited-by-hand --execute")
	s.rondo("account adjust --customer rich --currency GBP --amount 999 --ref by-hand --reason deposit --by ann")
	s.drain("payment")
	w.stop()
	restore()

	fixed.Store(true)
	s.run(suspicious())
	s.rondo("recover --consumer payment --wait")
	s.want(`SELECT balance FROM accounts`, "99900")
	s.want(`SELECT status, reason FROM rondo_payment.rondo_dead_letters`, "ABANDONED credited-by-hand")
	s.want(`SELECT actor, state FROM rondo_payment.rondo_decisions`, "ann taken")
}

func TestRestoredBooksAreNotReportedAndKeepTheirDates(t *testing.T) {
	s := newShop(t)
	workers := s.start()
	s.supply(5, "1000")
	s.drain()
	restores := []func(){s.dump("payment"), s.dump("inventory")}
	s.rondo("order place --id A --customer rich --currency GBP --line B-201=1@80 --wait")
	s.drain()
	workers["payment"].stop()
	workers["inventory"].stop()
	for _, restore := range restores {
		restore()
	}
	restoredAt := s.sql(`SELECT clock_timestamp()`)

	for _, report := range []string{"report sales", "reconcile", "account list", "stock list"} { // before any worker has noticed
		contains(t, s.rondoFails(1, report), "rondo recover")
	}
	payment := s.start("payment", "inventory")["payment"]
	payment.awaitReadiness("rondo recover")
	contains(t, payment.get("/v1/accounts/rich"), `"status":503`)

	s.rondo("recover --wait")
	s.rondo("reconcile")
	s.want(strings.ReplaceAll(`SELECT r.status, r.created_at < $, r.updated_at < $, p.created_at < $ FROM reservations r, payments p`, "$", "'"+restoredAt+"'"), "SOLD t t t")
}

func TestSkippedRecordsStaySkippedWhenTheGroupsOffsetsExpire(t *testing.T) {
	s := newShop(t, onePartition)
	s.caughtUp(1)
	s.send(note{"a", "skipped"})
	s.rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	must(s.admin().DeleteGroup(t.Context(), s.settings.Group("tally")))
	s.send(note{"a", "next"})
	s.run(tally(nil))
	s.drain("tally")
	s.want(effects, "old, next")
}

func TestAddedPartitionsTakeNoKeyUntilItsReadersHaveCaughtUp(t *testing.T) {
	s := newShop(t, onePartition)
	s.start("inventory")
	skus := func(ref string) {
		var file strings.Builder
		file.WriteString("sku,quantity\n")
		for i := range 20 {
			fmt.Fprintf(&file, "sku-%d,1\n", i)
		}
		s.exit(0, file.String(), "stock", "import", "-", "--wait", "--ref", ref)
		s.drain("inventory")
	}
	partitionsUsed := func() int {
		used := map[int32]bool{}
		for _, record := range s.read(events.InventoryEvents) {
			used[record.Partition] = true
		}
		return len(used)
	}
	skus("first")
	must(s.admin().UpdatePartitions(t.Context(), 3, s.topic(events.InventoryEvents)))
	s.start("inventory") // which has never known fewer
	skus("second")
	equal(t, "partitions in use", partitionsUsed(), 1)

	s.start("order", "payment")
	s.rondo("deployment spread --consumer inventory --execute")
	skus("third")
	equal(t, "partitions in use after the spread", partitionsUsed(), 3)
}
