package consumers

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"strings"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/live"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/consumers/internal/relay"
	"github.com/rondo/rondo/consumers/internal/schema"
	"github.com/rondo/rondo/consumers/internal/telemetry"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/progress"
)

// Worker is one running copy of a consumer. It wires the engine to its loops, and does no work of its own.
type Worker struct {
	consumer Consumer
	settings Settings
	id       string
	log      *slog.Logger

	db        *pg.DB
	kafka     *kafka.Client
	schema    *schema.Schema
	positions *live.Positions
	engine    *engine.Engine
	outbox    relay.Outbox
	// submitted takes the messages of Submit.
	submitted *engine.Pipeline

	health  *health.Monitor
	metrics *telemetry.Metrics
	tracing telemetry.Tracing
	mux     *http.ServeMux
	addr    string

	retryBell, callBell, timerBell loop.Bell
	loops                          []namedLoop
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
	db, err := pg.Follow(url.Current, c.Name, timeouts.Limits)
	if err != nil {
		return nil, err
	}

	w := &Worker{
		consumer: c, settings: settings, id: newWorkerID(), log: log.With("consumer", c.Name),
		db: db, kafka: client, mux: http.NewServeMux(),
		retryBell: loop.NewBell(), callBell: loop.NewBell(), timerBell: loop.NewBell(),
	}
	w.health = health.NewMonitor(w.log, timeouts.Stall)
	w.metrics = telemetry.NewMetrics(description, db, client, w.health)
	w.metrics.Registerer.MustRegister(telemetry.Stalls{
		Judge: progress.NewJudge(db, client, settings.StallAfter), Kafka: client, Topics: description.Topics(),
	})
	w.schema = &schema.Schema{DB: db, Kafka: client, Description: description, Own: c.Migrations}
	w.positions = &live.Positions{DB: db, Kafka: client, Consumer: c.Name, Group: settings.Group(c.Name), Topics: description.Topics()}
	w.outbox = relay.New(relay.Config{
		Consumer: c.Name, Prefix: settings.TopicPrefix, Publishes: c.Publishes, DB: db, Kafka: client,
		Cluster: w.schema, Drain: timeouts.Drain, Log: w.log, Report: w.health.Reporter(outboxPart),
	})
	w.engine = &engine.Engine{
		Consumer: c.Name, Settings: settings, Routes: routes, Publishes: c.Publishes, OnDead: c.OnDead.adapt(),
		DB: db, Outbox: w.outbox.Sender, Health: w.health, Log: w.log, Journals: description.Journals,
		WakeRetries: w.retryBell.Ring, WakeCalls: w.callBell.Ring, WakeTimers: w.timerBell.Ring,
	}
	w.engine.Observer = telemetry.NewObserver(&w.tracing, w.metrics, w.log, w.engine.LetterID)
	w.submitted = w.engine.NewPipeline("")
	return w, nil
}

func newWorkerID() string {
	host, _ := os.Hostname() // only a hint for people
	return fmt.Sprintf("%s/%d/%s", host, os.Getpid(), strings.ToLower(rand.Text()[:4]))
}

func (w *Worker) close() {
	w.kafka.Close()
	w.db.Close()
}
