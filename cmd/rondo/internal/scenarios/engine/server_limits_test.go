//go:build long

package engine

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestDatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"LATIN1", "SQL_ASCII"} {
		t.Run(encoding, func(t *testing.T) {
			s := BareShop(t)
			name := s.Settings.TopicPrefix + "_legacy"
			s.SQL(`CREATE DATABASE ` + name + ` ENCODING '` + encoding + `' LOCALE 'C' TEMPLATE template0`)
			s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = name })

			_, err := consumers.Migrate(t.Context(), s.Settings, io.Discard, Tally(nil))
			Contains(t, fmt.Sprint(err), "UTF-8", encoding)
			Contains(t, s.RondoFails(1, "migrate"), "UTF-8", encoding)
			w := s.RunWorker(Tally(nil))
			w.AwaitReadiness("UTF-8")
			w.AwaitReadiness(encoding)
		})
	}
}

func TestServersOwnLimitsAndErrorsSpendNoAttempt(t *testing.T) {
	t.Parallel()
	whileShut := func(statement string) string { return `IF ` + BarrierIsShut + ` THEN ` + statement + `; END IF` }
	cancelled := whileShut(`PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(1)`)
	// These spare the rows of a dead letter, or none could be made.
	inOutbox := func(statement string) string { return `IF NEW.topic = 'tally.events' THEN ` + statement + `; END IF` }
	inInbox := func(statement string) string { return `IF NEW.status = 'APPLIED' THEN ` + statement + `; END IF` }
	for name, trouble := range map[string]struct{ limit, table, obstacle string }{
		"statement timeout":               {"statement_timeout", "effects", WaitAtBarrier},
		"statement timeout in the outbox": {"statement_timeout", "rondo_outbox", inOutbox(WaitAtBarrier)},
		"lock timeout":                    {"lock_timeout", "effects", WaitAtBarrier},
		"transaction timeout":             {"transaction_timeout", "effects", WaitAtBarrier},
		"cancelled by an operator":        {"", "effects", cancelled},
		"internal error":                  {"", "effects", whileShut(`RAISE internal_error`)},
		"internal error in the inbox":     {"", "rondo_inbox", inInbox(whileShut(`RAISE internal_error`))},
		"corrupted index":                 {"", "effects", whileShut(`RAISE index_corrupted`)},
	} {
		t.Run(name, func(t *testing.T) {
			s := NewShop(t, OnePartition, unforgiving, func(s *Shop) { s.Settings.HandlerTimeout = 4 * time.Second })
			if trouble.limit != "" {
				if s.SQL(`SELECT count(*) FROM pg_settings WHERE name = '`+trouble.limit+`'`) == "0" {
					t.Skipf("PostgreSQL %s has no %s", s.SQL(`SHOW server_version`), trouble.limit)
				}
				limitSessions(s, trouble.limit, "500ms")
			}
			s.SQL(`CREATE SEQUENCE public.tries`)
			s.Obstruct("INSERT ON "+trouble.table, `PERFORM nextval('public.tries'); `+trouble.obstacle)
			endTrouble := s.HoldLock(CloseBarrier)
			s.Send(Notes(2, "healthy")...)
			s.RunWorker(AnnouncingTally())

			s.Await(`SELECT last_value >= 5 OR EXISTS (SELECT FROM rondo_dead_letters) FROM public.tries`, "t")
			s.Want(`SELECT last_error FROM rondo_dead_letters`, "")
			endTrouble()
			awaitAllAnnounced(s, 2)
		})
	}
}

func TestServersIdleTimeoutsSpendNoAttempt(t *testing.T) {
	s := NewShop(t, unforgiving)
	limitSessions(s, "idle_in_transaction_session_timeout", "300ms")
	limitSessions(s, "idle_session_timeout", "300ms")
	var tries atomic.Int64
	s.RunWorker(Tally(func(context.Context, Note) error {
		if tries.Add(1) <= 2 {
			time.Sleep(600 * time.Millisecond)
		}
		return nil
	}))
	s.Send(Note{About: "a", Text: "slow"})
	s.Await(Effects, "slow")
	s.Send(Note{About: "a", Text: "next"})
	s.Await(Effects, "slow, next")
	s.Want(LetterCount, "0")
}

func TestLockedAccountsUnderAStatementTimeoutFailNoOrder(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts = 1 })
	limitSessions(s, "statement_timeout", "500ms")
	payment := s.Start()["payment"]
	s.Supply(1, "100")
	payment.AwaitReadiness("ok")
	unlock := s.HoldLock(`LOCK accounts`)
	s.Send(Place("A", "rich"))

	const letters = `SELECT last_error FROM rondo_payment.rondo_dead_letters`
	Until(t, "payment to give up or to wait", func() (bool, string) {
		readiness := payment.Get("/readyz")
		return readiness != "ok\n" || s.SQL(letters) != "", readiness
	})
	s.Want(letters, "")
	unlock()
	s.Await(OrderStates, "CONFIRMED")
	s.Want(letters, "")
}

func TestEvictingFrozenTransactionsSparesAnotherService(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.HandlerTimeout = time.Second })
	// The impatient service keeps timing out on a lock, and so keeps looking for frozen copies.
	s.RunWorker(Tally(nil)).AwaitReadiness("ok")
	s.HoldLock(`LOCK effects`)
	s.Send(Note{About: "a", Text: "blocked"})

	s.Settings.HandlerTimeout = 5 * time.Minute
	var session atomic.Int64
	thinking, finish := context.WithCancel(t.Context())
	defer finish()
	s.RunWorker(s.Faulty("inventory", func(ctx context.Context, tx *consumers.Tx, _ *events.Message) error {
		var pid int64
		err := tx.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&pid)
		session.CompareAndSwap(0, pid)
		<-thinking.Done()
		return err
	}))
	s.Send(Delivery(1))
	Until(t, "inventory's handler to begin", func() (bool, string) { return session.Load() != 0, "" })

	// By the impatient service's limits, a transaction is frozen after ten silent seconds.
	patient := fmt.Sprint(` FROM pg_stat_activity WHERE pid = `, session.Load())
	s.Await(`SELECT count(*)`+patient+` AND state_change > now() - interval '14 seconds'`, "0")
	s.Want(`SELECT state`+patient, "idle in transaction")
	finish()
	s.Await(StockLevel, "1 0 0")
}
