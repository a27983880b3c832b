// Package consumertest runs a consumer in a test, on a PostgreSQL server and a Kafka broker of
// its own, and delivers each message more than once. It needs no Docker: it uses the machine's
// PostgreSQL programs, or downloads them once. Whatever goes wrong ends the test.
package consumertest

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/stack"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

const patience = time.Minute

// Worker is a consumer that runs until its test ends.
type Worker struct {
	t      testing.TB
	prefix string
	state  control.State
	db     *pg.DB
	kafka  *kafka.Client
	sent   sync.Map // the content of each message and call, by id
}

// Start migrates a consumer and runs it, with retries that wait only milliseconds. The consumer's
// own Settings are used as they are given. Its warnings and errors go to the test's log.
func Start(t testing.TB, c consumers.Consumer) *Worker {
	t.Helper()
	w := &Worker{t: t}
	local, err := stack.StartTemporary(t.Context())
	w.check(err)
	t.Cleanup(local.Stop)
	settings, err := local.Settings()
	w.check(err)
	// An open breaker would hold back the dead letters that should fail the test.
	w.prefix, settings.Backoff, settings.MaxBackoff, settings.BreakerFailures = settings.TopicPrefix, 10*time.Millisecond, 100*time.Millisecond, 0
	_, err = consumers.Migrate(t.Context(), settings, io.Discard, c)
	w.check(err)
	w.db, err = pg.Open(settings.URL, c.Name, pg.Limits{})
	w.check(err)
	t.Cleanup(w.db.Close)
	w.kafka, err = kafka.Open(settings.Kafka)
	w.check(err)
	t.Cleanup(w.kafka.Close)
	w.state, err = pg.Fetch(t.Context(), w.db, control.Read)
	w.check(err)

	running, err := consumers.NewWorker(c, settings, slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})))
	w.check(err)
	ctx, stop := context.WithCancel(engine.WithWitness(t.Context(), w.witness))
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := running.Run(ctx); err != nil {
			t.Errorf("consumertest: %v", err)
		}
	}()
	t.Cleanup(func() { stop(); <-done })
	w.settle()
	return w
}

// witness fails the test if two transactions send different messages under one id. The runtime can see that only within one.
func (w *Worker) witness(all []engine.Sent) {
	for _, sent := range all {
		if earlier, found := w.sent.LoadOrStore(sent.ID, string(sent.Value)); found && earlier != string(sent.Value) {
			w.t.Errorf("consumertest: %v\nfirst:  %s\nsecond: %s", engine.SharedIDError(sent.Message), earlier, sent.Value)
		}
	}
}

// Deliver sends each payload three times under its one id: twice in a row, and again once that is handled.
// It returns when the consumer has nothing left to do, and fails the test on a dead letter or after a
// minute's wait. Payloads of one topic arrive in order; for an order across topics, call it for each.
func (w *Worker) Deliver(payloads ...events.Payload) {
	w.t.Helper()
	w.deliver(payloads, func(*events.Message) {})
}

// DeliverUnderNewIDs is Deliver with random ids, as from a sender that repeats itself.
// The inbox cannot tell these from new messages, so only the handler's own guard stops them.
func (w *Worker) DeliverUnderNewIDs(payloads ...events.Payload) {
	w.t.Helper()
	w.deliver(payloads, func(m *events.Message) { m.ID = uuid.NewString() })
}

func (w *Worker) deliver(payloads []events.Payload, change func(*events.Message)) {
	w.t.Helper()
	var once, twice []events.Record
	for _, data := range payloads {
		m := events.New("consumertest", data)
		change(m)
		record, err := m.Encode()
		w.check(err)
		if record.Topic = record.Topic.In(w.prefix); !slices.Contains(w.state.Kinds, events.Kind{Type: m.Type, Topic: record.Topic}) {
			w.t.Fatalf("consumertest: %s has no handler for %s", w.state.Name, m.Type)
		}
		once, twice = append(once, record), append(twice, record, record)
	}
	for _, records := range [][]events.Record{twice, once} {
		for _, receipt := range w.kafka.Produce(w.t.Context(), records) {
			w.check(receipt.Err)
		}
		w.settle()
	}
}

// settle waits until all is read, retried, called and sent.
func (w *Worker) settle() {
	w.t.Helper()
	ctx := w.t.Context()
	w.check(rig.Until(ctx, patience, w.state.Name+" to finish its work", func() (bool, error) {
		var queues control.Queues
		var checkpoints kafka.Offsets
		err := w.db.Read(ctx, func(tx pgx.Tx) (err error) {
			if queues, err = control.ReadQueues(ctx, tx); err == nil {
				checkpoints, err = control.Checkpoints(ctx, tx)
			}
			return err
		})
		if err != nil {
			return false, err
		}
		// Read last, so that they hold whatever has left the outbox. A checkpoint for each shows that it has begun.
		logs, err := w.kafka.Logs(ctx, w.state.Topics()...)
		if lag := control.Lag(logs, checkpoints); err == nil && lag+queues.Parked+queues.Calls+queues.Outbox > 0 {
			err = fmt.Errorf("%d unread, %d waiting for a retry, %d in the outbox, %d calls not ended %s", lag, queues.Parked, queues.Outbox, queues.Calls, queues.CallError)
		}
		return len(checkpoints) >= len(logs), err
	}))
	if dead := Query[string](w, `SELECT type || ' for ' || key || ': ' || last_error FROM dead_letters ORDER BY created_at`); len(dead) > 0 {
		w.t.Fatalf("consumertest: dead letters:\n%s", strings.Join(dead, "\n"))
	}
}

// Query reads one column from the consumer's tables. For several, select ROW(a, b) into a struct.
func Query[Value any](w *Worker, sql string, args ...any) []Value {
	w.t.Helper()
	values, err := pg.SelectValues[Value](w.t.Context(), w.db, sql, args...)
	w.check(err)
	return values
}

// Emitted returns the messages of one type that the consumer has sent, in order.
// Like any reader with an inbox, it drops a message whose id it has seen.
func Emitted[Data events.Payload](w *Worker) (all []Data) {
	w.t.Helper()
	var like Data
	logs, err := w.kafka.Logs(w.t.Context(), like.Kind().Topic.In(w.prefix))
	w.check(err)
	seen := map[string]bool{}
	w.check(w.kafka.Scan(w.t.Context(), logs, func(chunk kafka.Chunk) error {
		for _, record := range chunk.Records {
			e, err := events.Open(record)
			if err != nil {
				return err
			}
			if e.Source != events.SourceOf(w.state.Name) || e.Type != like.Kind().Type || seen[e.ID] {
				continue
			}
			decoded, err := events.Decode(e.Raw, like)
			if err != nil {
				return err
			}
			data, _ := decoded.(Data)
			seen[e.ID], all = true, append(all, data)
		}
		return nil
	}))
	return all
}

func (w *Worker) check(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("consumertest: %v", err)
	}
}
