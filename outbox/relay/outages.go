package relay

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/outbox"
)

// outages knows which partitions the brokers are failing. Their rows are passed over, but for
// one now and then as a probe, so that they neither fill a pass nor slow the others' requests.
type outages struct {
	mu      sync.Mutex
	byTopic map[events.Topic]outage
}

// outage is the trouble of one topic. It is replaced and never changed, so a copy of the map is a snapshot.
type outage struct {
	slots    kafka.Slots
	down     map[int32]bool
	err      error
	failures int
	retryAt  time.Time
}

// partitionOf returns a key's partition, and whether that is down.
func (o outage) partitionOf(key []byte) (index int32, down bool) {
	if len(o.down) == 0 {
		return 0, false
	}
	index = o.slots.Of(key)
	return index, o.down[index]
}

func (o *outages) snapshot() map[events.Topic]outage {
	o.mu.Lock()
	defer o.mu.Unlock()
	return maps.Clone(o.byTopic)
}

// note takes in the receipts of one request.
func (o *outages) note(rows []outbox.Row, receipts []kafka.Receipt, countPartitions func(events.Topic) int) {
	known := o.snapshot()
	changed := map[events.Topic]*outage{}
	for i, row := range rows {
		failed := receipts[i].Err != nil && !receipts[i].Refused
		before, troubled := known[row.Topic]
		if !failed && !troubled {
			continue
		}
		next := changed[row.Topic]
		if next == nil {
			next = &outage{slots: before.slots, down: map[int32]bool{}, err: before.err, failures: before.failures, retryAt: before.retryAt}
			maps.Copy(next.down, before.down)
			if !troubled {
				next.slots = kafka.NewSlots(countPartitions(row.Topic))
			}
			changed[row.Topic] = next
		}
		index := next.slots.Of(row.Key)
		if failed {
			next.down[index] = true
			next.err, next.failures = receipts[i].Err, before.failures+1
			next.retryAt = time.Now().Add(loop.OutageBackoff(next.failures))
		} else {
			delete(next.down, index)
			if next.failures == before.failures {
				next.retryAt = time.Now()
			}
		}
	}
	for topic, next := range changed {
		o.set(topic, *next)
	}
}

// probing puts off a topic's next probe until this one has ended.
func (o *outages) probing(topic events.Topic) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if trouble, found := o.byTopic[topic]; found {
		trouble.retryAt = time.Now().Add(2 * kafka.RequestTimeout)
		o.byTopic[topic] = trouble
	}
}

// set replaces a topic's outage. One with no partition down is over.
func (o *outages) set(topic events.Topic, next outage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(next.down) == 0 {
		delete(o.byTopic, topic)
	} else {
		o.byTopic[topic] = next
	}
}

// worst returns the error of one topic, the same each time, and how long it is until a probe is due. It is nil if all is well.
func (o *outages) worst() (wait time.Duration, err error) {
	all := o.snapshot()
	wait = loop.UntilWoken
	for _, topic := range slices.Sorted(maps.Keys(all)) {
		wait = min(wait, time.Until(all[topic].retryAt))
		err = all[topic].err
	}
	return wait, err
}
