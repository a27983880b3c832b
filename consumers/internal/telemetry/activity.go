package telemetry

import (
	"sync/atomic"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/internal/store/control"
)

// activity counts messages for the console's chart, which must do without Prometheus.
type activity struct{ handled, failed, dead atomic.Int64 }

func (a *activity) add(outcome engine.Outcome, n int64) {
	switch outcome {
	case engine.Applied, engine.Repeated:
		a.handled.Add(n)
	case engine.Parked:
		a.failed.Add(n)
	case engine.Dead:
		a.dead.Add(n)
	default:
	}
}

// Activity counts all that this copy has done.
func (m *Metrics) Activity() control.Activity {
	return control.Activity{
		Handled: m.activity.handled.Load(), Failed: m.activity.failed.Load(), Dead: m.activity.dead.Load(),
	}
}
