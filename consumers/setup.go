package consumers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/runtime"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/store/control"
)

// ErrStopped says that the consumer is paused or halted.
var ErrStopped = control.ErrStopped

// Step does some work and returns how long to wait before it runs again.
type Step func(context.Context) (time.Duration, error)

// Loop, called from Setup, repeats step for as long as the worker runs.
// An error is an outage: it backs off, and shows in the log and in /readyz under name.
func (w *Worker) Loop(name string, step Step) {
	w.loops = append(w.loops, namedLoop{part: loop.Part(name), step: loop.Step(step)})
}

// Log returns the worker's logger.
func (w *Worker) Log() *slog.Logger { return w.log }

// Metrics returns the registry behind /metrics. It adds the label consumer.
func (w *Worker) Metrics() prometheus.Registerer { return w.metrics.Registerer }

// Gauges, called from Setup, adds gauges that are read from the database at each scrape.
func (w *Worker) Gauges(read func(ctx context.Context, tx pgx.Tx, set func(name, help string, value float64)) error) {
	w.Metrics().MustRegister(runtime.Gauges(func(ctx context.Context, set func(name, help string, value float64)) {
		// rondo_database_up tells of a failure.
		_ = w.Read(ctx, func(ctx context.Context, tx pgx.Tx) error { return read(ctx, tx, set) })
	}))
}

// Read runs a query on the consumer's schema, in a read-only transaction.
func (w *Worker) Read(ctx context.Context, read func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	return w.db.Read(ctx, func(tx pgx.Tx) error { return read(ctx, tx) })
}

// Query runs queued queries in one round trip. It succeeds only once what they saw is as durable as
// the server was told to make it, so use it and not Read for an answer that a client will rely on.
// While the tables may lack what the consumer has done, as after a restore, it fails with [ErrStopped].
func (w *Worker) Query(ctx context.Context, queue func(queries *pgx.Batch)) error {
	if err := w.schema.Usable(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	query := func() error {
		return w.db.Batch(ctx, func(batch *pgx.Batch) {
			control.QueueGate(batch, func(gate control.Gate) error {
				if w.guard.BrokersDown() {
					return gate.Halted()
				}
				return cmp.Or(gate.Halted(), w.guard.Admit(gate))
			})
			queue(batch)
			control.AwaitStandby(batch)
		})
	}
	err := w.guard.Admitted(ctx, query)
	if errors.Is(err, marker.ErrCannotVerify) && w.guard.BrokersDown() {
		return query()
	}
	return err
}

// Submit calls handle with messages that did not come from Kafka, such as HTTP requests or timeouts. It locks
// their keys and sends what is emitted, but skips the inbox and retries nothing. A batch that fails or overruns
// is split, so the result has an error or nil for each message: why it was refused, failed or was not reached.
// While the consumer is paused, that is [ErrStopped].
//
// A commit can succeed unheard. So a message with an error may yet have committed, and one may be handled again
// after it has. As for a client that sends its request twice, handle must make a repeat harmless.
func (w *Worker) Submit(ctx context.Context, messages []*events.Message, handle HandleFunc) []error {
	if err := w.schema.Usable(); err != nil {
		return slices.Repeat([]error{err}, len(messages))
	}
	return engine.Direct{Handler: &Handler{Handle: handle}}.Submit(ctx, w.submitted, messages)
}

// SubmitTo is [Worker.Submit] for a [Book].
func (w *Worker) SubmitTo(ctx context.Context, messages []*events.Message, open func([]*events.Message) Book) []error {
	if err := w.schema.Usable(); err != nil {
		return slices.Repeat([]error{err}, len(messages))
	}
	return engine.Direct{Handler: &Handler{Book: open}}.Submit(ctx, w.submitted, messages)
}

// Transact is [Worker.Submit] for messages that must commit together. It runs handle once and never splits them, so keep them few.
func (w *Worker) Transact(ctx context.Context, messages []*events.Message, handle HandleFunc) error {
	if err := w.schema.Usable(); err != nil {
		return err
	}
	return engine.Direct{Handler: &Handler{Handle: handle}}.Transact(ctx, w.engine, messages)
}

// CatchUp waits until the consumer, with all its copies, has read what some of its topics hold now.
func (w *Worker) CatchUp(ctx context.Context, topics ...events.Topic) error {
	return w.positions.CatchUp(ctx, fullNames(topics, w.settings.TopicPrefix))
}

// Instances counts the consumer's living instances, this one too, for a limit that they share.
func (w *Worker) Instances(ctx context.Context) (count int, _ error) {
	err := w.Query(ctx, func(queries *pgx.Batch) { control.QueueInstances(queries, &count) })
	return max(count, 1), err
}
