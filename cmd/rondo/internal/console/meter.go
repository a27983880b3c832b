package console

import (
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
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
	flows []monitor.Flow
}

// traffic is a flow over the window.
type traffic struct {
	monitor.Flow
	// Rate is in records a second. It is nil until there are two readings.
	Rate *float64
	// Stalled says that records have waited throughout, and none was read.
	Stalled bool
}

func (m *meter) measure(now time.Time, flows []monitor.Flow) (all []traffic) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readings = slices.DeleteFunc(m.readings, func(r reading) bool { return now.Sub(r.at) > window })
	if len(m.readings) == 0 || now.Sub(m.readings[len(m.readings)-1].at) >= time.Second {
		m.readings = append(m.readings, reading{at: now, flows: flows})
	}
	first := m.readings[0]
	passed := now.Sub(first.at)
	for _, flow := range flows {
		t := traffic{Flow: flow}
		at := slices.IndexFunc(first.flows, func(f monitor.Flow) bool { return f.Feed == flow.Feed && f.Lag != nil })
		if at >= 0 && flow.Lag != nil && passed >= time.Second {
			was := first.flows[at]
			t.Rate = new(float64(max(0, flow.Read-was.Read)) / passed.Seconds())
			t.Stalled = flow.Read == was.Read && *was.Lag > 0 && *flow.Lag > 0
		}
		all = append(all, t)
	}
	return all
}

// health is how a feed fares.
type health string

const (
	idle    health = "idle"
	flowing health = "flowing"
	slow    health = "slow"
	blocked health = "blocked"
)

func (t traffic) health(reader monitor.ConsumerState) health {
	lag, rate := orZero(t.Lag), orZero(t.Rate)
	unattended := lag+t.Calls > 0 && reader != monitor.Running && reader != monitor.External
	fallingBehind := rate > 0 && float64(lag) > rate*window.Seconds()
	switch {
	case t.DeadLetters > 0, t.Stalled, unattended:
		return blocked
	case t.Retrying > 0, t.Lag == nil, fallingBehind:
		return slow
	case rate > 0, t.Calls > 0:
		return flowing
	}
	return idle
}
