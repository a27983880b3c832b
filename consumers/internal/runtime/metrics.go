package runtime

import (
	"context"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Metrics is the registry behind /metrics.
type Metrics struct {
	// Registerer adds the label consumer.
	Registerer prometheus.Registerer
	registry   *prometheus.Registry
	messages   *prometheus.CounterVec
	contention *prometheus.CounterVec
}

// NewMetrics returns the metrics that every consumer has.
func NewMetrics(consumer control.State, db *pg.DB, client *kafka.Client, monitor *Monitor) *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.Registerer = prometheus.WrapRegistererWith(prometheus.Labels{"consumer": consumer.Name}, m.registry)
	m.messages = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rondo_messages_total",
		Help: "Messages by type and outcome: applied, duplicate, repeat, held, parked, dead or ignored.",
	}, []string{"type", "outcome"})
	m.contention = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rondo_contention_total",
		Help: "Batches that gave way because another transaction held a row of the table.",
	}, []string{"table"})
	m.Registerer.MustRegister(m.messages, m.contention, Gauges(queueGauges{consumer, db, client, monitor}.read))
	for _, kind := range consumer.Kinds { // a series that starts at zero has a rate from its first event
		for _, o := range []engine.Outcome{engine.Applied, engine.Duplicate, engine.Repeated, engine.Parked, engine.Dead} {
			m.messages.WithLabelValues(string(kind.Type), string(o))
		}
	}
	return m
}

// Handler serves a scrape.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

// Gauges are read at each scrape, and left out of one that cannot read them, so that they never go stale.
type Gauges func(ctx context.Context, set func(name, help string, value float64))

// Describe implements prometheus.Collector.
func (Gauges) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (read Gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	read(ctx, func(name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.GaugeValue, value)
	})
}

type queueGauges struct {
	consumer control.State
	db       *pg.DB
	kafka    *kafka.Client
	monitor  *Monitor
}

func oneIf(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

func (g queueGauges) read(ctx context.Context, set func(name, help string, value float64)) {
	var state control.State
	var q control.Queues
	var checkpoints kafka.Offsets
	err := g.db.Read(ctx, func(tx pgx.Tx) (err error) {
		if state, err = control.Read(ctx, tx); err != nil {
			return err
		}
		if q, err = control.ReadQueues(ctx, tx); err != nil {
			return err
		}
		checkpoints, err = control.Checkpoints(ctx, tx)
		return err
	})
	set("rondo_ready", "1 if no part of this copy is waiting or stalled.", oneIf(g.monitor.Healthy()))
	set("rondo_database_up", "1 if this scrape could read the consumer's schema.", oneIf(err == nil))
	if err != nil {
		return
	}
	set("rondo_paused", "1 while a person has paused the consumer.", oneIf(state.PausedAt != nil))
	set("rondo_halted", "1 while the consumer has stopped itself, so as not to lose or double an effect.", oneIf(state.Halt != ""))
	set("rondo_outbox_messages", "Messages in the outbox.", float64(q.Outbox))
	set("rondo_outbox_oldest_age_seconds", "Age of the oldest message in the outbox.", q.OutboxSeconds)
	set("rondo_outbox_set_aside_messages", "Outbox messages that the broker refuses.", float64(q.SetAside))
	set("rondo_parked_messages", "Messages waiting for a retry, or behind one.", float64(q.Parked))
	set("rondo_calls_open", "Calls to other systems that have not ended.", float64(q.Calls))
	set("rondo_call_oldest_age_seconds", "Age of the oldest of those.", q.CallSeconds)
	set("rondo_open_breakers", "Types whose messages are parked untried.", float64(len(q.Breakers)))
	set("rondo_dead_letters_pending", "Dead letters that wait for a person.", float64(q.DeadLetters))
	set("rondo_dead_letter_oldest_age_seconds", "Age of the oldest pending dead letter.", q.DeadSeconds)
	if logs, err := g.kafka.Logs(ctx, g.consumer.Topics()...); err == nil {
		set("rondo_lag_messages", "Offsets past the consumer's checkpoints, over all its partitions.", float64(control.Lag(logs, checkpoints)))
	}
}
