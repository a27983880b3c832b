package runtime

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/text"
)

// otherType stands for every type without a handler, so that senders cannot add labels.
const otherType = "other"

// Observer is the engine.Observer.
type Observer struct {
	*Tracing
	// KeyField names the key in the log.
	KeyField  string
	metrics   *Metrics
	heartbeat *Heartbeat
	log       *slog.Logger
	letterID  func(*engine.Delivery) uuid.UUID
	// An outage fails every call or message, and is worth one line a minute.
	callLog, strainLog rate.Sometimes
}

// NewObserver returns an observer that names dead letters by letterID.
func NewObserver(tracing *Tracing, metrics *Metrics, heartbeat *Heartbeat, log *slog.Logger, letterID func(*engine.Delivery) uuid.UUID) *Observer {
	return &Observer{
		Tracing: tracing, metrics: metrics, heartbeat: heartbeat, log: log, letterID: letterID,
		callLog: rate.Sometimes{Interval: time.Minute}, strainLog: rate.Sometimes{Interval: time.Minute},
	}
}

// Committed counts and logs the verdicts of a transaction.
func (o *Observer) Committed(verdicts []engine.Verdict) {
	type series struct {
		kind    events.Type
		outcome engine.Outcome
	}
	counts := map[series]float64{}
	for _, v := range verdicts {
		if v.Record.Topic == "" {
			continue
		}
		if v.Handler != nil {
			counts[series{v.Message.Type, v.Outcome}]++
		} else {
			counts[series{otherType, v.Outcome}]++
		}
		o.logVerdict(v)
	}
	for s, n := range counts {
		o.metrics.messages.WithLabelValues(string(s.kind), string(s.outcome)).Add(n)
	}
	o.heartbeat.count(verdicts)
}

// Contended counts a batch that gave way.
func (o *Observer) Contended(table string) { o.metrics.contention.WithLabelValues(table).Inc() }

func (o *Observer) logVerdict(v engine.Verdict) {
	about := func() *slog.Logger {
		return o.log.With(o.KeyField, v.Key, "message_id", text.Safe(v.Message.ID, 200), "type", text.Safe(v.Message.Type, 200))
	}
	switch {
	case v.Outcome == engine.Dead:
		about().Error("dead letter", "letter", o.letterID(v.Delivery), "class", v.Cause.Class, "error", v.Cause.Text())
	case v.Outcome == engine.Parked && v.Cause.Infrastructure:
		o.strainLog.Do(func() {
			about().Warn("the database cannot take a message, which waits and spends no attempt", "error", v.Cause.Text())
		})
	case v.Outcome == engine.Parked && v.Record.Topic == calls.Topic:
		o.callLog.Do(func() { about().Warn("calls are failing, and will be made again", "error", v.Cause.Text()) })
	case v.Outcome == engine.Parked:
		about().Warn("attempt failed", "attempt", v.Stored.Attempts+1, "error", v.Cause.Text())
	case o.log.Enabled(context.Background(), slog.LevelDebug):
		about().Debug(string(v.Outcome))
	}
}
