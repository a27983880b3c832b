package consumers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"go.opentelemetry.io/otel/trace"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// queryTimeout bounds the runtime's small queries, so that a half-open connection is an outage and not a hang.
const queryTimeout = 10 * time.Second

// Worker is one running copy of a consumer.
type Worker struct {
	consumer Consumer
	settings Settings
	id       string
	state    control.State
	routes   map[events.Kind]route
	topics   []events.Topic

	db     *pg.DB
	limits pg.Limits
	kafka  *kafka.Client
	log    *slog.Logger
	tracer trace.Tracer // nil unless tracing is on
	mux    *http.ServeMux
	addr   string

	health  *health
	metrics *metrics
	tallies tallies
	loops   []loop
	callLog rate.Sometimes

	relayWake, retryWake, replayWake, callWake bell
	migrated                                   atomic.Bool
	// positioned says that the checkpoints have been checked. A restored database must not retry or replay before.
	positioned  atomic.Bool
	shrunkSince time.Time // when a log first seemed to end before its checkpoint
	beat        time.Time // the last heartbeat
	relayed     int       // rows since the last vacuum
}

// NewWorker checks a consumer and its settings. It connects to nothing until Run.
func NewWorker(c Consumer, settings Settings, log *slog.Logger) (*Worker, error) {
	host, _ := os.Hostname()
	w := &Worker{
		consumer: c, settings: settings, topics: c.topics(settings.TopicPrefix),
		id:  fmt.Sprintf("%s/%d/%s", host, os.Getpid(), strings.ToLower(rand.Text()[:4])),
		log: log.With("consumer", c.Name), mux: http.NewServeMux(),
		// A wait for a lock must end, as an outage, well before it could pass for a slow handler.
		limits:    pg.Limits{Lock: settings.HandlerTimeout / 3, Idle: max(settings.HandlerTimeout, kafka.RequestTimeout) + 2*time.Second},
		tallies:   tallies{byType: map[events.Type][]tally{}},
		callLog:   rate.Sometimes{Interval: time.Minute},
		relayWake: make(bell, 1), retryWake: make(bell, 1), replayWake: make(bell, 1), callWake: make(bell, 1),
	}
	var badConsumer, badKafka error
	w.state, w.routes, badConsumer = c.describe(settings.TopicPrefix)
	w.kafka, badKafka = kafka.Open(settings.Kafka, w.topics...)
	url, err := settings.URLOf(c.Name)
	if err = errors.Join(badConsumer, badKafka, err); err != nil {
		return nil, err
	}
	w.db, err = pg.Open(url, c.Name, w.limits)
	w.health, w.metrics = newHealth(w.log, w.txTimeout()+5*time.Second), newMetrics(w)
	return w, err
}

func (w *Worker) close() {
	w.kafka.Close()
	w.db.Close()
}

// Run works until ctx ends, then drains. It waits out every outage, and fails only if it cannot start.
func (w *Worker) Run(ctx context.Context) error {
	defer w.close()
	stopTracing, err := w.startTracing(ctx)
	if err != nil {
		return err
	}
	defer stopTracing()
	stopServing, err := w.serve(ctx)
	if err != nil {
		return err
	}
	if len(w.state.Kinds) > 0 {
		w.loops = append(w.loops, loop{partConsumer, w.consume, nil}, loop{"retries", w.retry, w.retryWake}, loop{"replay", w.runReplay, w.replayWake})
		if w.settings.InboxRetention > 0 {
			w.Loop("pruning", w.prune)
		}
	}
	dialer := w.newDialer()
	if w.consumer.Caller.Call != nil {
		w.loops = append(w.loops, loop{"calls", dialer.step, w.callWake})
	}
	w.loops = append(w.loops, loop{partDatabase, w.watch, nil}, loop{"outbox", w.relay, w.relayWake})
	w.log.Info("started", "version", config.Version(), "http", w.addr)

	ready, migrated := context.WithCancel(ctx)
	defer migrated()
	w.repeat(ready, loop{part: partDatabase, step: func(ctx context.Context) (time.Duration, error) {
		err := w.register(ctx)
		if w.migrated.Store(err == nil); err == nil {
			migrated()
		}
		return 0, err
	}})
	var running sync.WaitGroup
	for _, l := range w.loops {
		running.Go(func() { w.repeat(ctx, l) })
	}
	<-ctx.Done()
	stopServing()
	running.Wait()
	dialer.hangUp(context.WithoutCancel(ctx))
	w.signOff(context.WithoutCancel(ctx))
	return nil
}

// signOff sends what the last batches wrote. Whatever it cannot is left for the next copy.
func (w *Worker) signOff(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for w.migrated.Load() && ctx.Err() == nil {
		if wait, err := w.relay(ctx); err != nil || wait > 0 {
			_, _ = w.db.Exec(ctx, `DELETE FROM workers WHERE id = $1`, w.id) // it expires otherwise
			break
		}
	}
	w.log.Info("stopped")
}

// Read runs a query on the consumer's schema, in a read-only transaction.
func (w *Worker) Read(ctx context.Context, read func(context.Context, pgx.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return w.db.Read(ctx, func(tx pgx.Tx) error { return read(ctx, tx) })
}

// Log returns the worker's logger.
func (w *Worker) Log() *slog.Logger { return w.log }
