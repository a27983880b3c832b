package scenarios

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// alarm is a timer of tally.
type alarm note

func (alarm) Kind() events.Kind { return events.Kind{Type: "test.alarm"} }
func (a alarm) Key() string     { return a.About }

// alarmClock is tally with timers. A note such as "set 50ms wake" sets its key's alarm, and "cancel" ends it.
// An alarm leaves its text as an effect, unless the fault refuses it.
func alarmClock(fault func(context.Context, note) error) consumers.Consumer {
	c := tally(nil)
	c.Handlers = []consumers.Handler{
		consumers.On(func(ctx context.Context, tx *consumers.Tx, m *events.Message, n note) error {
			if words := strings.Fields(n.Text); words[0] == "set" {
				tx.SetTimer(m, must(time.ParseDuration(words[1])), alarm{n.About, words[2]})
			} else {
				tx.CancelTimer(alarm{About: n.About})
			}
			return fault(ctx, n)
		}),
		consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, a alarm) error {
			if _, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, a.About, a.Text); err != nil {
				return err
			}
			return fault(ctx, note(a))
		}),
	}
	return c
}

func noFault(context.Context, note) error { return nil }

const timersSet = `SELECT count(*) FROM rondo_timers`

func TestEachTimerFiresOnceAmongCopies(t *testing.T) {
	s := newShop(t)
	copies := []*worker{s.run(alarmClock(noFault)), s.run(alarmClock(noFault)), s.run(alarmClock(noFault))}
	for _, w := range copies {
		w.awaitReadiness("ok")
	}
	s.send(notes(300, "set 1h rang")...)
	s.await(timersSet, "300")
	s.obstruct("INSERT ON effects", waitAtBarrier)
	openBarrier := s.holdLock(closeBarrier)
	s.sql(`UPDATE rondo_timers SET due_at = now()`) // every copy finds them all at its next poll
	s.await(`SELECT count(*) >= 3 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`, "t")
	openBarrier()
	s.await(timersSet, "0")
	for _, w := range copies {
		w.stop() // which waits for a late firing
	}
	s.want(`SELECT count(*), count(DISTINCT about) FROM effects`, "300 300")
}

func TestTimerCanBeCancelledOrReplacedAndOutlivesItsWorker(t *testing.T) {
	s := newShop(t)
	first := s.run(alarmClock(noFault))
	s.send(note{"a", "set 1h cancelled"}, note{"b", "set 1h replaced"})
	s.await(timersSet, "2")
	s.send(note{"a", "cancel"}, note{"b", "set 2h second"}, note{"c", "set 1ms soon"})
	s.await(effects, "soon")
	s.drain("tally")
	first.stop()
	s.want(`SELECT key, due_at > now() + interval '110 minutes' FROM rondo_timers`, "b t")

	s.sql(`UPDATE rondo_timers SET due_at = now()`)
	s.run(alarmClock(noFault))
	s.await(effects, "soon, second")
	s.send(note{"c", "set 1ms again"})
	s.await(effects, "soon, second, again")
}

func TestTimerWaitsForAParkedMessageThatCancelsIt(t *testing.T) {
	s := newShop(t)
	var fixed atomic.Bool
	s.run(alarmClock(failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later")))))
	s.send(note{"a", "set 1h late"}, note{"a", "bad cancel"}, note{"b", "set 1h other"})
	s.await(`SELECT (SELECT count(*) FROM rondo_parked), count(*) FROM rondo_timers`, "1 2")
	s.sql(`UPDATE rondo_timers SET due_at = now()`)
	s.await(effects, "other")
	fixed.Store(true)
	s.sql(`UPDATE rondo_parked SET due_at = now()`)
	s.await(timersSet, "0")
	s.want(effects, "other")
}

func TestTimerThatFailsIsRetriedAndRedriven(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.Attempts = 2 })
	var fixed atomic.Bool
	s.run(alarmClock(failing(&fixed, errors.New("the bell is cracked"))))
	s.send(note{"a", "set 1ms bad"})
	s.await(`SELECT type, attempts FROM rondo_dead_letters`, "test.alarm 2")
	fixed.Store(true)
	contains(t, s.rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.want(effects, "bad")
	s.want(`SELECT type, effects FROM rondo_journal ORDER BY seq`, `test.note [{"action":"set_timer","type":"test.alarm"}], test.alarm`)
}
