package consumers

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/erasure"
	"github.com/rondo/rondo/consumers/internal/runtime"
	"github.com/rondo/rondo/consumers/internal/source"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox/relay"
)

// Worker is one running instance of a consumer. It wires the engine to its loops, and does no work of its own.
type Worker struct {
	consumer Consumer
	settings Settings
	log      *slog.Logger

	db        *pg.DB
	kafka     *kafka.Client
	schema    *runtime.Schema
	guard     *marker.Guard
	positions *source.Positions
	engine    *engine.Engine
	outbox    relay.Outbox
	// submitted takes the messages of Submit.
	submitted *engine.Pipeline

	health    *runtime.Monitor
	heartbeat *runtime.Heartbeat
	metrics   *runtime.Metrics
	tracing   runtime.Tracing
	mux       *http.ServeMux
	mounted   bool
	addr      string

	wakeRetries, wakeCalls, wakeTimers loop.Wakeup
	loops                              []namedLoop
}

// NewWorker checks a consumer and its settings. It connects to nothing until Run.
func NewWorker(c Consumer, settings Settings, log *slog.Logger) (*Worker, error) {
	c = c.configured()
	description, routes, badConsumer := c.describe(settings)
	client, badKafka := kafka.OpenFor(c.Name, settings.Kafka, fullNames(c.topics(), settings.TopicPrefix)...)
	url, badURL := config.DatabaseURL(settings.Databases, c.Name)
	if err := errors.Join(badConsumer, badKafka, badURL); err != nil {
		return nil, err
	}
	timeouts := engine.TimeoutsOf(settings)
	lanes := max(cmp.Or(settings.Concurrency, c.Concurrency), 1)
	timeouts.Lanes = lanes - 1
	db, err := pg.Follow(url.Current, c.Name, timeouts.Limits)
	if err != nil {
		return nil, err
	}
	w := &Worker{
		consumer: c, settings: settings, log: log.With("consumer", c.Name), db: db, kafka: client, mux: http.NewServeMux(),
		wakeRetries: loop.NewWakeup(), wakeCalls: loop.NewWakeup(), wakeTimers: loop.NewWakeup(),
	}
	instance := control.Instance{ID: newInstanceID(), Version: config.Version(), Kinds: kindsOf(routes)}
	w.health = runtime.NewMonitor(w.log, timeouts.Stall)
	w.heartbeat = &runtime.Heartbeat{Instance: instance, Waits: w.health.Waits}
	w.metrics = runtime.NewMetrics(description, db, client, w.health)
	w.metrics.Registerer.MustRegister(runtime.Stalls{
		Judge: progress.NewJudge(db, client, settings.StallAfter), Kafka: client, Topics: description.Topics(),
	})
	w.schema = &runtime.Schema{DB: db, Kafka: client, Description: description, Own: c.Migrations, Remember: c.Remember}
	routes.UpgradedAt = w.schema.UpgradedAt
	w.guard = marker.NewGuard(db, client, c.Name, settings.TopicPrefix, w.schema.ConfirmCluster)
	w.positions = &source.Positions{DB: db, Kafka: client, Consumer: c.Name, Group: settings.Group(c.Name), Topics: description.Topics()}
	w.outbox = relay.New(relay.Config{
		Consumer: c.Name, Prefix: settings.TopicPrefix, Publishes: c.Publishes, DB: db, Kafka: client, Guard: w.guard,
		ConfirmCluster: w.schema.ConfirmCluster, Drain: timeouts.Drain, Log: w.log, Report: w.health.Reporter(outboxPart),
	})
	w.engine = &engine.Engine{
		Consumer: c.Name, Instance: instance, Settings: settings, Routes: routes, Publishes: c.Publishes,
		Lanes: max(1, min(lanes, db.Connections()-2)), Journals: description.Journals, AfterDeadLetter: c.AfterDeadLetter,
		UnorderedCalls: pg.Column(c.Caller.Unordered, func(like events.Payload) events.Type { return like.Kind().Type }),
		OnDead:         c.OnDead, Annotate: annotate, Screen: &erasure.Screen{},
		DB: db, Guard: w.guard, Outbox: w.outbox.Sender, Monitor: w.health, Log: w.log,
		WakeRetries: w.wakeRetries.Signal, WakeCalls: w.wakeCalls.Signal, WakeTimers: w.wakeTimers.Signal,
	}
	observer := runtime.NewObserver(&w.tracing, w.metrics, w.heartbeat, w.log, w.engine.LetterID)
	observer.KeyField = "key"
	if description.InShop() {
		observer.KeyField = "order_id"
	}
	w.engine.Observer = observer
	w.submitted = w.engine.NewPipeline("")
	w.mux.HandleFunc("GET /healthz", w.health.Live)
	w.mux.HandleFunc("GET /readyz", w.health.Ready)
	w.mux.Handle("GET /metrics", w.metrics.Handler())
	return w, nil
}

func newInstanceID() string {
	host, _ := os.Hostname() // only a hint for people
	return fmt.Sprintf("%s/%d/%s", host, os.Getpid(), strings.ToLower(rand.Text()[:4]))
}

// confirm fails unless the brokers are the schema's, and the database is not behind them.
func (w *Worker) confirm(ctx context.Context) error {
	if err := w.schema.ConfirmCluster(ctx); err != nil {
		return err
	}
	return w.guard.Admitted(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		defer cancel()
		return w.db.Batch(ctx, func(batch *pgx.Batch) { control.QueueGate(batch, w.guard.Admit) })
	})
}

func (w *Worker) close() {
	w.kafka.Close()
	w.db.Close()
}
