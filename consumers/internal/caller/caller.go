// Package caller makes a consumer's calls to other systems, outside any transaction.
package caller

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
)

// Part is what the loop reports under.
const Part health.Part = "calls"

// Config is what a Loop works with.
type Config struct {
	Engine *engine.Engine
	Call   func(ctx context.Context, request *events.Message, since time.Time) (reply events.Payload, err error)
	Reply  *engine.Handler
	Worker string
}

// Loop is one copy's calls in progress. Only its step touches the fields; each call reports on done.
type Loop struct {
	Config
	pipeline *engine.Pipeline
	done     chan ended
	running  sync.WaitGroup
	busy     int
	unsaved  []ended
}

// ended is a call whose reply or failure is a delivery, so that it takes the same path as a message.
type ended struct {
	*engine.Delivery
	request  events.Payload
	redriven bool // it has a pending dead letter
}

// NewLoop returns a loop with no call in progress.
func NewLoop(c Config) *Loop {
	return &Loop{Config: c, pipeline: c.Engine.NewPipeline(Part), done: make(chan ended, c.Engine.Settings.CallConcurrency)}
}

// Step settles the calls that have ended, and starts as many as there is room for.
func (l *Loop) Step(ctx context.Context) (time.Duration, error) {
	wait, err := loop.UntilWoken, l.settle(ctx)
	if room := cap(l.done) - l.busy; err == nil && room > 0 {
		wait, err = l.start(ctx, room)
	}
	if errors.Is(err, control.ErrStopped) {
		return time.Second, nil
	}
	return wait, err
}

func (l *Loop) settle(ctx context.Context) error {
	for range len(l.done) {
		l.unsaved = append(l.unsaved, <-l.done)
		l.busy--
	}
	way := ending{worker: l.Worker, calls: map[*engine.Delivery]ended{}}
	var deliveries []*engine.Delivery
	for _, call := range l.unsaved {
		way.calls[call.Delivery] = call
		deliveries = append(deliveries, call.Delivery)
	}
	done, err := l.pipeline.Process(ctx, way, deliveries)
	l.unsaved = l.unsaved[done:]
	return err
}

func (l *Loop) start(ctx context.Context, room int) (wait time.Duration, _ error) {
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var leased []calls.Row
	err := l.Engine.DB.Transact(query, pg.Transaction{
		First: func(batch *pgx.Batch) { control.Look(batch, control.State.Stopped) },
		Run: func(tx pgx.Tx, _ *pgx.Batch) (err error) {
			leased, wait, err = calls.Lease(query, tx, room, l.Engine.Settings.CallTimeout+2*time.Second, loop.UntilWoken)
			return err
		},
	})
	if err != nil {
		return 0, err
	}
	for _, row := range leased {
		l.busy++
		l.running.Go(func() {
			l.done <- l.call(ctx, row)
			l.Engine.WakeCalls()
		})
	}
	return wait, nil
}

func (l *Loop) call(ctx context.Context, row calls.Row) ended {
	record := events.Record{Topic: calls.Topic, Time: row.Since, Key: []byte(row.Key), Value: row.Value, Headers: row.Headers}
	d := l.Engine.Routes.OpenOwn(record)
	d.Stored = inbox.Stored{ID: row.ID, Record: record, Attempts: row.Attempts, Since: row.Since}
	d.Handler = l.Reply
	call := ended{Delivery: d, request: d.Message.Data, redriven: row.Redriven}
	if d.Flaw == nil {
		d.Flaw = l.ask(ctx, d.Message, row.Since)
	}
	return call
}

// ask puts the reply, if there is one, in place of the request's data.
func (l *Loop) ask(ctx context.Context, request *events.Message, since time.Time) (failure *engine.Failure) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = engine.Panicked(cause)
			failure.Final = true
		}
	}()
	timed, cancel := context.WithTimeout(ctx, l.Engine.Settings.CallTimeout)
	defer cancel()
	reply, err := l.Call(timed, request, since)
	switch steer, _ := errors.AsType[engine.Steered](err); {
	case err != nil && ctx.Err() != nil: // another copy can go on at once
		return &engine.Failure{Err: errors.New("the worker stopped during the call"), After: time.Millisecond}
	case err != nil:
		return &engine.Failure{Err: err, Class: letters.Permanent, Final: steer.Permanent, After: steer.After}
	case reply != nil:
		request.Data = reply
	}
	return nil
}

// Finish records the calls that a shutdown has ended. If it cannot, their leases run out.
func (l *Loop) Finish(ctx context.Context) {
	l.running.Wait()
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = l.settle(ctx)
}
