package consumertest

import (
	"context"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// SkipAhead brings the timers that are set now nearer by d, and waits as Deliver does for those that then are due.
// It changes no clock.
func (w *Worker) SkipAhead(d time.Duration) {
	w.t.Helper()
	w.moveTimers(`UPDATE rondo_timers SET due_at = due_at - $1::interval`, d)
	w.settle()
}

// wakeUp is a timer that does nothing. Setting it makes a worker look at its timers now, and not at its next poll.
type wakeUp struct{}

const wakeUpType events.Type = "consumertest.wake_up"

func (wakeUp) Kind() events.Kind { return events.Kind{Type: wakeUpType} }
func (wakeUp) Key() string       { return sender }

func withWakeUp(c consumers.Consumer) consumers.Consumer {
	ignore := func(context.Context, *consumers.Tx, *events.Message, wakeUp) error { return nil }
	c.Handlers = append(slices.Clone(c.Handlers), consumers.On(ignore))
	return c
}

func (w *Worker) moveTimers(update string, args ...any) {
	w.t.Helper()
	m := events.New(sender, wakeUp{})
	move := func(ctx context.Context, tx *consumers.Tx, _ []*events.Message) error {
		tx.SetTimer(m, 0, wakeUp{})
		_, err := tx.Exec(ctx, update, args...)
		return err
	}
	check(w.t, w.running.Transact(w.t.Context(), []*events.Message{m}, move))
}
