package consumers

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
)

// Tx is a batch's transaction, with the consumer's schema first on its search path.
// The runtime commits it or rolls it back; a handler must do neither.
type Tx struct {
	pgx.Tx
	consumer  *Consumer
	routes    map[events.Kind]route
	out       []events.Record
	calls     []calls.Row
	emitErr   error
	refused   map[*events.Message]error
	committed []func()
	current   *events.Message // what a per-message handler is working on
}

func (w *Worker) newTx(tx pgx.Tx) *Tx {
	return &Tx{Tx: tx, consumer: &w.consumer, routes: w.routes, refused: map[*events.Message]error{}}
}

// Emit sends messages through the outbox if the transaction commits. Their ids are derived
// from their content, and their cause is m. A nil payload is left out; an invalid one fails the handler.
func (tx *Tx) Emit(m *events.Message, payloads ...events.Payload) {
	for _, data := range payloads {
		if data == nil {
			continue
		}
		record, err := tx.caused(m, data).Encode()
		if err == nil && !slices.Contains(tx.consumer.Publishes, record.Topic) {
			err = fmt.Errorf("topic %s is not in the consumer's Publishes", record.Topic)
		}
		tx.out, tx.emitErr = append(tx.out, record), cmp.Or(tx.emitErr, Permanent(err))
	}
}

func (tx *Tx) caused(by *events.Message, data events.Payload) *events.Message {
	m := events.New(tx.consumer.Name, data)
	m.CorrelationID, m.CausationID = cmp.Or(by.CorrelationID, m.CorrelationID), by.ID
	m.TraceParent, m.TraceState = by.TraceParent, by.TraceState
	return m
}

// queue adds the writes of all that was emitted and called for.
func (tx *Tx) queue(writes *pgx.Batch) {
	outbox.Queue(writes, tx.consumer.Name, tx.out)
	calls.Add(writes, tx.calls)
}

// Refuse settles a message for which a batch handler wrote nothing, and spares the batch a rollback.
// With [events.ErrRepeat] it counts as a skipped repeat; any other error makes it a dead letter.
func (tx *Tx) Refuse(m *events.Message, err error) { tx.refused[m] = err }

// AfterCommit calls f once the transaction is known to have committed. A crash can prevent that.
func (tx *Tx) AfterCommit(f func()) { tx.committed = append(tx.committed, f) }

// Transact calls handle with messages that did not come from Kafka, such as HTTP requests or
// timeouts. It locks their keys and sends what is emitted, but skips the inbox and retries
// nothing. It fails while the consumer is paused. After an error, it may yet have committed.
func (w *Worker) Transact(ctx context.Context, messages []*events.Message, handle HandleFunc) error {
	if !w.migrated.Load() {
		return errNotMigrated
	}
	return w.transact(ctx, messages, handle, control.RequireRunning)
}

func (w *Worker) transact(ctx context.Context, messages []*events.Message, handle HandleFunc, check func(*pgx.Batch)) (err error) {
	ctx, cancel := w.bound(ctx)
	defer cancel()
	endSpans := w.trace(ctx, messages)
	defer func() { endSpans(err) }()
	var tx *Tx
	err = w.db.Write(ctx, func(raw pgx.Tx) error {
		tx = w.newTx(raw)
		var before, after pgx.Batch
		control.Lock(&before, pg.Column(messages, func(m *events.Message) string { return m.Data.Key() }))
		check(&before)
		if err := pg.Send(ctx, tx, &before); err != nil {
			return err
		}
		if err := cmp.Or(handle(ctx, tx, messages), tx.emitErr); err != nil {
			return err
		}
		tx.queue(&after)
		return pg.Send(ctx, tx, &after)
	})
	if err == nil {
		w.afterCommit(tx)
	}
	return err
}

func (w *Worker) afterCommit(tx *Tx) {
	if len(tx.out) > 0 {
		w.relayWake.ring()
	}
	if len(tx.calls) > 0 {
		w.callWake.ring()
	}
	for _, f := range tx.committed {
		f()
	}
}
