package consumers

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

type metrics struct {
	registry *prometheus.Registry
	labelled prometheus.Registerer
	messages *prometheus.CounterVec
}

// otherType stands for every type without a handler, so that senders cannot add labels.
const otherType = "other"

func newMetrics(w *Worker) *metrics {
	m := &metrics{registry: prometheus.NewRegistry(), messages: prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rondo_messages_total", Help: "Messages by type and outcome: applied, duplicate, repeat, held, parked, dead or ignored.",
	}, []string{"type", "outcome"})}
	m.labelled = prometheus.WrapRegistererWith(prometheus.Labels{"consumer": w.consumer.Name}, m.registry)
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.labelled.MustRegister(m.messages, gauges(w.collect))
	for _, kind := range w.state.Kinds { // a series that starts at zero has a rate from its first event
		for _, o := range []outcome{applied, duplicate, repeated, parked, dead} {
			m.messages.WithLabelValues(string(kind.Type), string(o))
		}
	}
	return m
}

// Metrics returns the registry behind /metrics. It adds the label consumer.
func (w *Worker) Metrics() prometheus.Registerer { return w.metrics.labelled }

// Gauges, called from Setup, adds gauges that are read from the database at each scrape.
func (w *Worker) Gauges(read func(ctx context.Context, tx pgx.Tx, set func(name, help string, value float64)) error) {
	w.Metrics().MustRegister(gauges(func(ctx context.Context, set setGauge) {
		_ = w.Read(ctx, func(ctx context.Context, tx pgx.Tx) error { return read(ctx, tx, set) }) // rondo_database_up tells of a failure
	}))
}

type setGauge = func(name, help string, value float64)

// gauges are left out of a scrape that cannot read them, so that they never go stale.
type gauges func(context.Context, setGauge)

func (gauges) Describe(chan<- *prometheus.Desc) {}

func (read gauges) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
	defer cancel()
	read(ctx, func(name, help string, value float64) {
		out <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, nil), prometheus.GaugeValue, value)
	})
}

func (w *Worker) collect(ctx context.Context, set setGauge) {
	flag := func(name, help string, on bool) { set(name, help, map[bool]float64{true: 1}[on]) }
	var state control.State
	var q control.Queues
	var checkpoints kafka.Offsets
	err := w.Read(ctx, func(ctx context.Context, tx pgx.Tx) (err error) {
		if state, err = control.Read(ctx, tx); err != nil {
			return err
		}
		if q, err = control.ReadQueues(ctx, tx); err != nil {
			return err
		}
		checkpoints, err = control.Checkpoints(ctx, tx)
		return err
	})
	flag("rondo_ready", "1 if no part of this copy is waiting or stalled.", len(w.health.waits(""))+len(w.health.stalls()) == 0)
	flag("rondo_database_up", "1 if this scrape could read the consumer's schema.", err == nil)
	if err != nil {
		return
	}
	flag("rondo_paused", "1 while a person has paused the consumer.", state.PausedAt != nil)
	flag("rondo_halted", "1 while the consumer has stopped itself, so as not to lose or double an effect.", state.Halt != "")
	set("rondo_outbox_messages", "Messages in the outbox.", float64(q.Outbox))
	set("rondo_outbox_oldest_age_seconds", "Age of the oldest message in the outbox.", q.OutboxSeconds)
	set("rondo_outbox_set_aside_messages", "Outbox messages that the broker refuses.", float64(q.SetAside))
	set("rondo_parked_messages", "Messages waiting for a retry, or behind one.", float64(q.Parked))
	set("rondo_calls_open", "Calls to other systems that have not ended.", float64(q.Calls))
	set("rondo_call_oldest_age_seconds", "Age of the oldest of those.", q.CallSeconds)
	set("rondo_open_breakers", "Types whose messages are parked untried.", float64(len(q.Breakers)))
	set("rondo_dead_letters_pending", "Dead letters that wait for a person.", float64(q.DeadLetters))
	set("rondo_dead_letter_oldest_age_seconds", "Age of the oldest pending dead letter.", q.DeadSeconds)
	if logs, err := w.kafka.Logs(ctx, w.state.Topics()...); err == nil {
		set("rondo_lag_messages", "Offsets past the consumer's checkpoints, over all its partitions.", float64(control.Lag(logs, checkpoints)))
	}
}

// report counts and logs the verdicts of a committed attempt.
func (a *attempt) report() {
	type series struct {
		kind    events.Type
		outcome outcome
	}
	counts := map[series]float64{}
	debugging := a.log.Enabled(context.Background(), slog.LevelDebug)
	for _, v := range a.verdicts {
		if v.record.Topic == "" {
			continue
		}
		if v.handler != nil {
			counts[series{v.message.Type, v.outcome}]++
		} else {
			counts[series{otherType, v.outcome}]++
		}
		switch {
		case v.outcome == dead:
			a.logAbout(v).Error("dead letter", "letter", a.letterID(v.rowID()), "class", v.cause.class, "error", v.cause.text())
		case v.outcome == parked && a.way == called: // an outage of the other system fails them all
			a.callLog.Do(func() { a.logAbout(v).Warn("calls are failing, and will be made again", "error", v.cause.text()) })
		case v.outcome == parked && a.way != probe:
			a.logAbout(v).Warn("attempt failed", "attempt", v.stored.Attempts+1, "error", v.cause.text())
		case debugging:
			a.logAbout(v).Debug(string(v.outcome))
		}
	}
	for s, n := range counts {
		a.metrics.messages.WithLabelValues(string(s.kind), string(s.outcome)).Add(n)
	}
}

func (w *Worker) logAbout(v verdict) *slog.Logger {
	return w.log.With("order_id", v.key, "message_id", text.Safe(v.message.ID, 200), "type", text.Safe(v.message.Type, 200))
}
