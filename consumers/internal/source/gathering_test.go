package source

import (
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

func arrivals(count int, kind events.Type) []*engine.Delivery {
	d := &engine.Delivery{ID: uuid.New(), Message: &events.Message{Envelope: events.Envelope{Type: kind}}}
	return slices.Repeat([]*engine.Delivery{d}, count)
}

func TestOnlyNewsAndABusyConsumerWaitForABatch(t *testing.T) {
	now := time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		lastBatch int
		arrived   []*engine.Delivery
		wait      time.Duration
	}{
		"a lone command":            {1, arrivals(1, "command"), 0},
		"news":                      {1, arrivals(1, "news"), longestRide},
		"news and a command":        {1, append(arrivals(1, "news"), arrivals(1, "command")...), 0},
		"a command while busy":      {busyBatch, arrivals(1, "command"), busyPace},
		"a full batch while busy":   {busyBatch, arrivals(fullBatch, "command"), 0},
		"a full batch of mere news": {1, arrivals(fullBatch, "news"), 0},
	} {
		g := gathering{unhurried: map[events.Type]bool{"news": true}}
		g.add(arrivals(c.lastBatch, "command"), now)
		g.take(now)
		g.add(c.arrived, now)
		if wait := max(0, g.due().Sub(now)); wait != c.wait {
			t.Errorf("%s waits %s, not %s", name, wait, c.wait)
		}
	}
}
