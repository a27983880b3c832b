package engine

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// alarm is a timer of tally.
type alarm Note

func (alarm) Kind() events.Kind { return events.Kind{Type: "test.alarm"} }

func (a alarm) Key() string { return a.About }

// alarmClock is tally with timers. A note such as "set 50ms wake" sets its key's alarm, and "cancel" ends it.
// An alarm leaves its text as an effect, unless the fault refuses it.
func alarmClock(fault func(context.Context, Note) error) consumers.Consumer {
	c := Tally(nil)
	c.Handlers = []consumers.Handler{
		consumers.On(func(ctx context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
			if words := strings.Fields(n.Text); words[0] == "set" {
				tx.SetTimer(m, Must(time.ParseDuration(words[1])), alarm{n.About, words[2]})
			} else {
				tx.CancelTimer(alarm{About: n.About})
			}
			return fault(ctx, n)
		}),
		consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, a alarm) error {
			if _, err := tx.Exec(ctx, `INSERT INTO effects (about, text) VALUES ($1, $2)`, a.About, a.Text); err != nil {
				return err
			}
			return fault(ctx, Note(a))
		}),
	}
	return c
}

func noFault(context.Context, Note) error { return nil }

const timersSet = `SELECT count(*) FROM rondo_timers`

func TestEachTimerFiresOnceAmongCopies(t *testing.T) {
	s := NewShop(t)
	copies := []*Worker{s.RunWorker(alarmClock(noFault)), s.RunWorker(alarmClock(noFault)), s.RunWorker(alarmClock(noFault))}
	for _, w := range copies {
		w.AwaitReadiness("ok")
	}
	s.Send(Notes(300, "set 1h rang")...)
	s.Await(timersSet, "300")
	s.Obstruct("INSERT ON effects", WaitAtBarrier)
	openBarrier := s.HoldLock(CloseBarrier)
	s.SQL(`UPDATE rondo_timers SET due_at = now()`) // every copy finds them all at its next poll
	s.Await(`SELECT count(*) >= 3 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`, "t")
	openBarrier()
	s.Await(timersSet, "0")
	for _, w := range copies {
		w.Stop() // which waits for a late firing
	}
	s.Want(`SELECT count(*), count(DISTINCT about) FROM effects`, "300 300")
}

func TestTimerCanBeCancelledOrReplacedAndOutlivesItsWorker(t *testing.T) {
	s := NewShop(t)
	first := s.RunWorker(alarmClock(noFault))
	s.Send(Note{About: "a", Text: "set 1h cancelled"}, Note{About: "b", Text: "set 1h replaced"})
	s.Await(timersSet, "2")
	s.Send(Note{About: "a", Text: "cancel"}, Note{About: "b", Text: "set 2h second"}, Note{About: "c", Text: "set 1ms soon"})
	s.Await(Effects, "soon")
	s.Drain("tally")
	first.Stop()
	s.Want(`SELECT key, due_at > now() + interval '110 minutes' FROM rondo_timers`, "b t")

	s.SQL(`UPDATE rondo_timers SET due_at = now()`)
	s.RunWorker(alarmClock(noFault))
	s.Await(Effects, "soon, second")
	s.Send(Note{About: "c", Text: "set 1ms again"})
	s.Await(Effects, "soon, second, again")
}

func TestTimerWaitsForAParkedMessageThatCancelsIt(t *testing.T) {
	s := NewShop(t)
	var fixed atomic.Bool
	s.RunWorker(alarmClock(Failing(&fixed, consumers.RetryAfter(time.Hour, errors.New("later")))))
	s.Send(Note{About: "a", Text: "set 1h late"}, Note{About: "a", Text: "bad cancel"}, Note{About: "b", Text: "set 1h other"})
	s.Await(`SELECT (SELECT count(*) FROM rondo_parked), count(*) FROM rondo_timers`, "1 2")
	s.SQL(`UPDATE rondo_timers SET due_at = now()`)
	s.Await(Effects, "other")
	fixed.Store(true)
	s.SQL(`UPDATE rondo_parked SET due_at = now()`)
	s.Await(timersSet, "0")
	s.Want(Effects, "other")
}

func TestTimerThatFailsIsRetriedAndRedriven(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts = 2 })
	var fixed atomic.Bool
	s.RunWorker(alarmClock(Failing(&fixed, errors.New("the bell is cracked"))))
	s.Send(Note{About: "a", Text: "set 1ms bad"})
	s.Await(`SELECT type, attempts FROM rondo_dead_letters`, "test.alarm 2")
	fixed.Store(true)
	Contains(t, s.Rondo("dlq redrive --all --execute --wait"), "1 resolved")
	s.Want(Effects, "bad")
	s.Want(`SELECT type, effects FROM rondo_journal ORDER BY seq`, `test.note [{"action":"set_timer","type":"test.alarm"}], test.alarm`)
}
