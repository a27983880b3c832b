package console

import (
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
)

// window is how far back a rate looks.
const window = 15 * time.Second

// meter turns readings into rates. It is fed by page loads, so a console that nobody watches asks nothing.
type meter struct {
	mu       sync.Mutex
	readings []reading // oldest first, at least a second apart
}

type reading struct {
	at    time.Time
	flows []ops.Flow
}

// traffic is a flow over the window.
type traffic struct {
	ops.Flow
	// Rate is in records a second. It is nil until there are two readings.
	Rate *float64
	// Stalled says that records have waited throughout, and none was read.
	Stalled bool
}

func (m *meter) measure(now time.Time, flows []ops.Flow) (all []traffic) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readings = slices.DeleteFunc(m.readings, func(r reading) bool { return now.Sub(r.at) > window })
	if n := len(m.readings); n == 0 || now.Sub(m.readings[n-1].at) >= time.Second {
		m.readings = append(m.readings, reading{now, flows})
	}
	first := m.readings[0]
	for _, flow := range flows {
		t := traffic{Flow: flow}
		at := slices.IndexFunc(first.flows, func(f ops.Flow) bool { return f.Feed == flow.Feed && f.Lag != nil })
		if passed := now.Sub(first.at); at >= 0 && flow.Lag != nil && passed >= time.Second {
			was := first.flows[at]
			t.Rate = new(float64(max(0, flow.Read-was.Read)) / passed.Seconds())
			t.Stalled = flow.Read == was.Read && *was.Lag > 0 && *flow.Lag > 0
		}
		all = append(all, t)
	}
	return all
}
