package source

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
)

const mostTimers = 1000

// Schedule is where some timers are kept. It leaves out those whose key has a parked message or an unstored reply.
type Schedule interface {
	// NextDue returns the database's time, and how long to wait before asking again. That is zero if a timer is due.
	NextDue(ctx context.Context, tx pgx.Tx) (now time.Time, wait time.Duration, _ error)
	// Due returns the timers that were due at a time, earliest first.
	Due(ctx context.Context, tx pgx.Tx, at time.Time, limit int) ([]inbox.Stored, error)
	// QueueClaim queues a query for those that are still set as they were read, and marks the inbox ids of their messages.
	QueueClaim(queries *pgx.Batch, due []inbox.Stored, stillSet map[uuid.UUID]bool)
	// QueueEnd queues the end of some that have fired.
	QueueEnd(writes *pgx.Batch, fired []inbox.Stored)
}

// Timers hands a consumer the messages that it asked to get later.
//
// A timer waits for what has already arrived, which may cancel it: the ends of the logs, taken once
// when it falls due, and the replies in hand. It never waits for an unanswered call, or it would be no deadline.
type Timers struct {
	*Positions
	Schedule Schedule
	Pipeline *engine.Pipeline
	Routes   engine.Routes
	// HasReply reports whether this instance holds a reply for a key that it has yet to store.
	HasReply func(key string) bool

	// Timers that were due at horizon may fire once unread has been read.
	horizon time.Time
	unread  []kafka.Range
}

// Step implements loop.Step.
func (t *Timers) Step(ctx context.Context) (time.Duration, error) {
	if t.horizon.IsZero() {
		if wait, err := t.setHorizon(ctx); err != nil || wait > 0 {
			return wait, err
		}
	}
	if len(t.unread) > 0 {
		var err error
		if t.unread, err = t.Positions.unread(ctx, t.unread); err != nil || len(t.unread) > 0 {
			return t.awaitInput(ctx, err)
		}
	}
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var due []inbox.Stored
	err := t.DB.Write(query, func(tx pgx.Tx) (err error) {
		due, err = t.Schedule.Due(query, tx, t.horizon, mostTimers)
		return err
	})
	if err != nil {
		return 0, err
	}
	source, keys := firing{t.Schedule, map[*engine.Delivery]inbox.Stored{}}, map[string]bool{}
	var deliveries []*engine.Delivery
	for _, row := range due {
		if !keys[row.About] && !t.HasReply(row.About) { // a key's first timer may cancel its second
			keys[row.About] = true
			d := t.Routes.OpenOwn(row.Record)
			source.timers[d] = row
			deliveries = append(deliveries, d)
		}
	}
	if len(deliveries) == 0 {
		t.horizon = time.Time{}
		return min(time.Duration(len(due)), 1) * 10 * time.Millisecond, nil
	}
	_, err = t.Pipeline.Process(ctx, source, deliveries)
	return unlessLeft(0, err)
}

// setHorizon returns the wait for the next timer, if none is due.
func (t *Timers) setHorizon(ctx context.Context) (wait time.Duration, _ error) {
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var now time.Time
	err := t.DB.Write(query, func(tx pgx.Tx) (err error) {
		now, wait, err = t.Schedule.NextDue(query, tx)
		return err
	})
	if err != nil || wait > 0 {
		return wait, err
	}
	if t.unread, err = t.Kafka.Logs(ctx, t.Topics...); err != nil {
		return 0, fmt.Errorf("due timers wait to learn what reached Kafka before them: %w", err)
	}
	t.horizon = now
	return 0, nil
}

// awaitInput looks less often the longer it takes. It then also asks for the ends again, as a log may have been cut back or made anew.
func (t *Timers) awaitInput(ctx context.Context, err error) (time.Duration, error) {
	waited := time.Since(t.horizon)
	if waited > 10*time.Second && err == nil {
		var logs []kafka.Range
		logs, err = t.Kafka.Bounds(ctx, pg.Column(t.unread, func(r kafka.Range) events.Partition { return r.Partition }))
		for i := 0; i < len(logs) && err == nil; i++ {
			t.unread[i].From, t.unread[i].To = logs[i].From, min(t.unread[i].To, logs[i].To)
		}
	}
	return min(max(waited/10, 5*time.Millisecond), 500*time.Millisecond), err
}

// firing is the source of timers. It has each delivery's timer.
type firing struct {
	schedule Schedule
	timers   map[*engine.Delivery]inbox.Stored
}

func (firing) Rules() engine.Rules { return engine.Rules{Quick: true, Background: true} }

// Claim leaves a timer that was cancelled or set anew since it was read.
func (w firing) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	stillSet := map[uuid.UUID]bool{}
	w.schedule.QueueClaim(queries, pg.Column(batch, func(d *engine.Delivery) inbox.Stored { return w.timers[d] }), stillSet)
	return func(d *engine.Delivery) bool { return stillSet[d.ID] }
}

func (w firing) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	var fired []inbox.Stored
	for _, v := range verdicts {
		if v.Outcome == engine.Ignored {
			continue
		}
		fired = append(fired, w.timers[v.Delivery])
		if !v.Handled() { // otherwise the end of its row is its only guard, and needs no pruning
			s.Keep(v)
		}
	}
	w.schedule.QueueEnd(&s.Writes, fired)
}
