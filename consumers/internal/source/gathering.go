package source

import (
	"time"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

const (
	// An unhurried message waits for a batch to share for at most so long, since deadlines wait for the checkpoint.
	longestRide = 200 * time.Millisecond
	// After a batch of busyBatch messages, the next begins no sooner than busyPace later. Under such
	// a load, many small transactions cost more time than the wait does.
	busyBatch = 20
	busyPace  = 20 * time.Millisecond
	// So many messages, or bytes, wait for nothing.
	fullBatch      = 200
	fullBatchBytes = 1 << 20
)

// gathering is the messages that have arrived since the last batch. It decides when they become the next, and does no I/O.
type gathering struct {
	unhurried map[events.Type]bool

	all       []*engine.Delivery
	bytes     int
	hurried   bool
	since     time.Time
	notBefore time.Time
}

func (g *gathering) add(arrived []*engine.Delivery, now time.Time) {
	if len(g.all) == 0 {
		g.since = now
	}
	g.all = append(g.all, arrived...)
	for _, d := range arrived {
		g.bytes += len(d.Record.Value)
		g.hurried = g.hurried || d.ForConsumer() && !g.unhurried[d.Message.Type]
	}
}

// due returns when the batch should begin, which may have passed.
func (g *gathering) due() time.Time {
	switch {
	case len(g.all) >= fullBatch || g.bytes >= fullBatchBytes:
		return g.since
	case g.hurried:
		return g.notBefore
	}
	return g.since.Add(longestRide)
}

// take returns the batch, and begins to gather the next.
func (g *gathering) take(now time.Time) []*engine.Delivery {
	batch := commandsFirst(g.all)
	*g = gathering{unhurried: g.unhurried}
	if len(batch) >= busyBatch {
		g.notBefore = now.Add(busyPace)
	}
	return batch
}

// commandsFirst lets a delivery or a deposit count for the orders that arrived with it.
func commandsFirst(all []*engine.Delivery) []*engine.Delivery {
	var commands, others []*engine.Delivery
	for _, d := range all {
		if d.Offsets.Topic.IsCommands() {
			commands = append(commands, d)
		} else {
			others = append(others, d)
		}
	}
	return append(commands, others...)
}
