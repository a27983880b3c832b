package ops

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func TestRestoreIsNoticedThoughNoInputWasReadSinceTheBackup(t *testing.T) {
	s := NewShop(t)
	w := s.Start("order")["order"]
	w.AwaitReadiness("ok")
	restore := s.Dump("order")
	NewAPI(w).Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")))
	s.Drain("order")
	w.Stop()
	restore()

	w = s.Start("order")["order"]
	w.AwaitReadiness("rondo recover --consumer order")
	Contains(t, w.Get("/v1/orders/A"), `"status":503`)
	s.Rondo("recover --consumer order --wait")
	w.AwaitReadiness("ok")
	NewAPI(w).Call(200, "GET", "/v1/orders/A", "")
}

func TestRecoveryKeepsALetterAbandoned(t *testing.T) {
	s := NewShop(t)
	var fixed atomic.Bool
	suspicious := func() consumers.Consumer {
		return s.Faulty("payment", func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if _, depositing := m.Data.(events.Deposit); depositing && !fixed.Load() {
				return consumers.Permanent(errors.New("suspicious"))
			}
			return nil
		})
	}
	w := s.RunWorker(suspicious())
	w.AwaitReadiness("ok")
	restore := s.Dump("payment")
	s.Send(Deposit("999"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.Rondo("dlq abandon --all --reason credited-by-hand --execute")
	s.Rondo("account adjust --customer rich --currency GBP --amount 999 --ref by-hand --reason deposit --by ann")
	s.Drain("payment")
	w.Stop()
	restore()

	fixed.Store(true)
	s.RunWorker(suspicious())
	s.Rondo("recover --consumer payment --wait")
	s.Want(`SELECT balance FROM accounts`, "99900")
	s.Want(`SELECT status, reason FROM rondo_payment.rondo_dead_letters`, "ABANDONED credited-by-hand")
	s.Want(`SELECT actor, state FROM rondo_payment.rondo_decisions`, "ann taken")
}

func TestRestoredBooksAreNotReportedAndKeepTheirDates(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	s.Supply(5, "1000")
	s.Drain()
	restores := []func(){s.Dump("payment"), s.Dump("inventory")}
	s.Rondo("order place --id A --customer rich --currency GBP --line B-201=1@80 --wait")
	s.Drain()
	workers["payment"].Stop()
	workers["inventory"].Stop()
	for _, restore := range restores {
		restore()
	}
	restoredAt := s.SQL(`SELECT clock_timestamp()`)

	for _, report := range []string{"report sales", "reconcile", "account list", "stock list"} { // before any worker has noticed
		Contains(t, s.RondoFails(1, report), "rondo recover")
	}
	payment := s.Start("payment", "inventory")["payment"]
	payment.AwaitReadiness("rondo recover")
	Contains(t, payment.Get("/v1/accounts/rich"), `"status":503`)

	s.Rondo("recover --wait")
	s.Rondo("reconcile")
	s.Want(strings.ReplaceAll(`SELECT r.status, r.created_at < $, r.updated_at < $, p.created_at < $ FROM reservations r, payments p`, "$", "'"+restoredAt+"'"), "SOLD t t t")
}

func TestSkippedRecordsStaySkippedWhenTheGroupsOffsetsExpire(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.CaughtUp(1)
	s.Send(Note{About: "a", Text: "skipped"})
	s.Rondo("offsets reset --consumer tally --to-latest --skip-unread --execute")
	Must(s.Admin().DeleteGroup(t.Context(), s.Settings.Group("tally")))
	s.Send(Note{About: "a", Text: "next"})
	s.RunWorker(Tally(nil))
	s.Drain("tally")
	s.Want(Effects, "old, next")
}

func TestAddedPartitionsTakeNoKeyUntilItsReadersHaveCaughtUp(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.Start("inventory")
	skus := func(ref string) {
		var file strings.Builder
		file.WriteString("sku,quantity\n")
		for i := range 20 {
			fmt.Fprintf(&file, "sku-%d,1\n", i)
		}
		s.Exit(0, file.String(), "stock", "import", "-", "--wait", "--ref", ref)
		s.Drain("inventory")
	}
	partitionsUsed := func() int {
		used := map[int32]bool{}
		for _, record := range s.Read(events.InventoryEvents) {
			used[record.Partition] = true
		}
		return len(used)
	}
	skus("first")
	Must(s.Admin().UpdatePartitions(t.Context(), 3, s.Topic(events.InventoryEvents)))
	s.Start("inventory") // which has never known fewer
	skus("second")
	Equal(t, "partitions in use", partitionsUsed(), 1)

	s.Start("order", "payment")
	s.Rondo("deployment spread --consumer inventory --execute")
	skus("third")
	Equal(t, "partitions in use after the spread", partitionsUsed(), 3)
}
