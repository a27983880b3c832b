package runtime

import (
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Heartbeat tells the database that an instance is alive, what it waits for, and what it has done. It travels with a poll.
type Heartbeat struct {
	Instance control.Instance
	Waits    func() []control.Wait

	last time.Time

	mu sync.Mutex
	// These have what is not recorded yet. The console's chart must do without Prometheus.
	activity control.Activity
	skipped  map[events.Kind]int64
}

func (h *Heartbeat) count(verdicts []engine.Verdict) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, v := range verdicts {
		switch {
		case v.Record.Topic == "":
		case v.Handled():
			h.activity.Handled++
		case v.Outcome == engine.Parked:
			h.activity.Failed++
		case v.Outcome == engine.Dead:
			h.activity.Dead++
		case v.Outcome == engine.Ignored && v.Unhandled():
			h.skip(events.Kind{Type: v.Message.Type, Topic: v.Record.Topic}, 1)
		}
	}
}

func (h *Heartbeat) skip(kind events.Kind, count int64) {
	if h.skipped == nil {
		h.skipped = map[events.Kind]int64{}
	}
	if _, known := h.skipped[kind]; known || len(h.skipped) < 100 {
		h.skipped[kind] += count
	}
}

// queue adds a heartbeat if one is due. The function that it returns is told whether that committed.
func (h *Heartbeat) queue(batch *pgx.Batch) (ended func(committed bool)) {
	if time.Since(h.last) <= control.HeartbeatEvery {
		return func(bool) {}
	}
	waits := h.Waits()
	h.mu.Lock()
	activity, skipped := h.activity, h.skipped
	h.activity, h.skipped = control.Activity{}, nil
	h.mu.Unlock()
	h.Instance.Heartbeat(batch, waits)
	troubled := slices.ContainsFunc(waits, func(w control.Wait) bool { return w.Reason != control.ForStart && w.Reason != control.AsAdvice })
	if troubled || activity != (control.Activity{}) {
		control.AddActivity(batch, activity, troubled)
	}
	storable := map[events.Kind]int64{}
	for kind, count := range skipped {
		kind.Type = events.Type(text.Safe(kind.Type, 200))
		storable[kind] += count
	}
	control.AddSkipped(batch, storable)
	return func(committed bool) {
		if committed {
			h.last = time.Now()
			return
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.activity.Handled += activity.Handled
		h.activity.Failed += activity.Failed
		h.activity.Dead += activity.Dead
		for kind, count := range skipped {
			h.skip(kind, count)
		}
	}
}
