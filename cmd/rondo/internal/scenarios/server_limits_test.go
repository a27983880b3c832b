//go:build long

package scenarios

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestDatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	t.Parallel()
	for _, encoding := range []string{"LATIN1", "SQL_ASCII"} {
		t.Run(encoding, func(t *testing.T) {
			s := bareShop(t)
			name := s.settings.TopicPrefix + "_legacy"
			s.sql(`CREATE DATABASE ` + name + ` ENCODING '` + encoding + `' LOCALE 'C' TEMPLATE template0`)
			s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Path = name })

			_, err := consumers.Migrate(t.Context(), s.settings, io.Discard, tally(nil))
			contains(t, fmt.Sprint(err), "UTF-8", encoding)
			contains(t, s.rondoFails(1, "migrate"), "UTF-8", encoding)
			w := s.run(tally(nil))
			w.awaitReadiness("UTF-8")
			w.awaitReadiness(encoding)
		})
	}
}

func TestServersOwnLimitsAndErrorsSpendNoAttempt(t *testing.T) {
	t.Parallel()
	whileShut := func(statement string) string { return `IF ` + barrierIsShut + ` THEN ` + statement + `; END IF` }
	cancelled := whileShut(`PERFORM pg_cancel_backend(pg_backend_pid()), pg_sleep(1)`)
	// These spare the rows of a dead letter, or none could be made.
	inOutbox := func(statement string) string { return `IF NEW.topic = 'tally.events' THEN ` + statement + `; END IF` }
	inInbox := func(statement string) string { return `IF NEW.status = 'APPLIED' THEN ` + statement + `; END IF` }
	for name, trouble := range map[string]struct{ limit, table, obstacle string }{
		"statement timeout":               {"statement_timeout", "effects", waitAtBarrier},
		"statement timeout in the outbox": {"statement_timeout", "rondo_outbox", inOutbox(waitAtBarrier)},
		"lock timeout":                    {"lock_timeout", "effects", waitAtBarrier},
		"transaction timeout":             {"transaction_timeout", "effects", waitAtBarrier},
		"cancelled by an operator":        {"", "effects", cancelled},
		"internal error":                  {"", "effects", whileShut(`RAISE internal_error`)},
		"internal error in the inbox":     {"", "rondo_inbox", inInbox(whileShut(`RAISE internal_error`))},
		"corrupted index":                 {"", "effects", whileShut(`RAISE index_corrupted`)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t, onePartition, unforgiving, func(s *shop) { s.settings.HandlerTimeout = 4 * time.Second })
			if trouble.limit != "" {
				if s.sql(`SELECT count(*) FROM pg_settings WHERE name = '`+trouble.limit+`'`) == "0" {
					t.Skipf("PostgreSQL %s has no %s", s.sql(`SHOW server_version`), trouble.limit)
				}
				s.limitSessions(trouble.limit, "500ms")
			}
			s.sql(`CREATE SEQUENCE public.tries`)
			s.obstruct("INSERT ON "+trouble.table, `PERFORM nextval('public.tries'); `+trouble.obstacle)
			endTrouble := s.holdLock(closeBarrier)
			s.send(notes(2, "healthy")...)
			s.run(announcingTally())

			s.await(`SELECT last_value >= 5 OR EXISTS (SELECT FROM rondo_dead_letters) FROM public.tries`, "t")
			s.want(`SELECT last_error FROM rondo_dead_letters`, "")
			endTrouble()
			s.awaitAllAnnounced(2)
		})
	}
}

func TestServersIdleTimeoutsSpendNoAttempt(t *testing.T) {
	s := newShop(t, unforgiving)
	s.limitSessions("idle_in_transaction_session_timeout", "300ms")
	s.limitSessions("idle_session_timeout", "300ms")
	var tries atomic.Int64
	s.run(tally(func(context.Context, note) error {
		if tries.Add(1) <= 2 {
			time.Sleep(600 * time.Millisecond)
		}
		return nil
	}))
	s.send(note{"a", "slow"})
	s.await(effects, "slow")
	s.send(note{"a", "next"})
	s.await(effects, "slow, next")
	s.want(letterCount, "0")
}

func TestLockedAccountsUnderAStatementTimeoutFailNoOrder(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts = 1 })
	s.limitSessions("statement_timeout", "500ms")
	payment := s.start()["payment"]
	s.supply(1, "100")
	payment.awaitReadiness("ok")
	unlock := s.holdLock(`LOCK accounts`)
	s.send(place("A", "rich"))

	const letters = `SELECT last_error FROM rondo_payment.rondo_dead_letters`
	until(t, "payment to give up or to wait", func() (bool, string) {
		readiness := payment.get("/readyz")
		return readiness != "ok\n" || s.sql(letters) != "", readiness
	})
	s.want(letters, "")
	unlock()
	s.await(orderStates, "CONFIRMED")
	s.want(letters, "")
}

func TestEvictingFrozenTransactionsSparesAnotherService(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.HandlerTimeout = time.Second })
	// The impatient service keeps timing out on a lock, and so keeps looking for frozen copies.
	s.run(tally(nil)).awaitReadiness("ok")
	s.holdLock(`LOCK effects`)
	s.send(note{"a", "blocked"})

	s.settings.HandlerTimeout = 5 * time.Minute
	var session atomic.Int64
	thinking, finish := context.WithCancel(t.Context())
	defer finish()
	s.run(s.faulty("inventory", func(ctx context.Context, tx *consumers.Tx, _ *events.Message) error {
		var pid int64
		err := tx.QueryRow(ctx, `SELECT pg_backend_pid()`).Scan(&pid)
		session.CompareAndSwap(0, pid)
		<-thinking.Done()
		return err
	}))
	s.send(delivery(1))
	until(t, "inventory's handler to begin", func() (bool, string) { return session.Load() != 0, "" })

	// By the impatient service's limits, a transaction is frozen after ten silent seconds.
	patient := fmt.Sprint(` FROM pg_stat_activity WHERE pid = `, session.Load())
	s.await(`SELECT count(*)`+patient+` AND state_change > now() - interval '14 seconds'`, "0")
	s.want(`SELECT state`+patient, "idle in transaction")
	finish()
	s.await(stockLevel, "1 0 0")
}
