package relay

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/outbox"
)

const (
	orders  events.Topic = "orders"
	refunds events.Topic = "refunds"
)

var noon = time.Date(2026, time.January, 1, 12, 0, 0, 0, time.UTC)

func row(topic events.Topic, key string) outbox.Head {
	return outbox.Head{Topic: topic, Key: []byte(key), Bytes: 100}
}

func held(h outbox.Head) outbox.Head {
	h.Held = true
	return h
}

func setAside(h outbox.Head) outbox.Head {
	h.SetAside = true
	return h
}

func sized(bytes int, h outbox.Head) outbox.Head {
	h.Bytes = bytes
	return h
}

// Of two partitions, the keys sick and ailing have the first, and the key well has the second.
var (
	twoPartitions = kafka.NewSlots(2)
	sick          = keysOfPartition(0)[0]
	ailing        = keysOfPartition(0)[1]
	well          = keysOfPartition(1)[0]
)

func keysOfPartition(index int32) (keys []string) {
	for i := range 20 {
		if key := fmt.Sprint("key ", i); twoPartitions.Of([]byte(key)) == index {
			keys = append(keys, key)
		}
	}
	return keys
}

// ordersDown is an outage of some partitions of orders, whose next probe is due so long after noon.
func ordersDown(probeIn time.Duration, partitions ...int32) map[events.Topic]outage {
	trouble := outage{slots: twoPartitions, down: map[int32]bool{}, retryAt: noon.Add(probeIn)}
	for _, index := range partitions {
		trouble.down[index] = true
	}
	return map[events.Topic]outage{orders: trouble}
}

// pickAtNoon numbers the rows from 1, and takes four at most.
func pickAtNoon(outages map[events.Topic]outage, rows ...outbox.Head) *pick {
	p := newPick(4, outages, noon)
	for i, head := range rows {
		head.ID = int64(i + 1)
		p.consider(&head)
	}
	return p
}

func TestPick(t *testing.T) {
	for _, story := range []struct {
		name    string
		outages map[events.Topic]outage
		rows    []outbox.Head
		want    []int64
		// looksAgainSoon is for a row that will be free in a moment.
		looksAgainSoon bool
	}{{
		name: "the oldest rows go, up to the limit",
		rows: slices.Repeat([]outbox.Head{row(orders, "a")}, 5),
		want: []int64{1, 2, 3, 4},
	}, {
		name: "a row larger than a pass goes, and ends it",
		rows: []outbox.Head{sized(2*passBytes, row(orders, "a")), row(orders, "b")},
		want: []int64{1},
	}, {
		name:           "a row that some copy is sending holds up its key on every topic, and no other key",
		rows:           []outbox.Head{held(row(orders, "a")), row(orders, "a"), row(refunds, "a"), row(orders, "b")},
		want:           []int64{4},
		looksAgainSoon: true,
	}, {
		name: "rows that are all being sent are no reason to look again",
		rows: []outbox.Head{held(row(orders, "a")), held(row(orders, "a"))},
	}, {
		name: "a row goes although a later one of its key is held",
		rows: []outbox.Head{row(orders, "a"), held(row(orders, "a"))},
		want: []int64{1},
	}, {
		name: "a refused row holds up its key on its own topic only",
		rows: []outbox.Head{setAside(row(orders, "a")), row(orders, "a"), row(refunds, "a"), row(orders, "b")},
		want: []int64{3, 4},
	}, {
		name: "a dead letter does not hold up its key",
		rows: []outbox.Head{held(row(events.DeadLetters, "a")), row(orders, "a")},
		want: []int64{2},
	}, {
		name:    "a partition that is down holds up no other, and no other topic",
		outages: ordersDown(time.Second, 0),
		rows:    []outbox.Head{row(orders, sick), row(orders, well), row(refunds, ailing)},
		want:    []int64{2, 3},
	}, {
		name:    "a key that waits for it waits on every topic",
		outages: ordersDown(time.Second, 0),
		rows:    []outbox.Head{row(refunds, sick), row(orders, sick), row(refunds, sick)},
		want:    []int64{1},
	}, {
		name:    "its rows do not fill the pass",
		outages: ordersDown(time.Second, 0),
		rows:    append(slices.Repeat([]outbox.Head{row(orders, sick)}, 9), row(orders, well)),
		want:    []int64{10},
	}, {
		name:    "when the time comes, each partition's oldest row goes as a probe",
		outages: ordersDown(0, 0, 1),
		rows:    []outbox.Head{row(orders, sick), row(orders, ailing), row(orders, well), row(orders, well)},
		want:    []int64{1, 3},
	}} {
		t.Run(story.name, func(t *testing.T) {
			p := pickAtNoon(story.outages, story.rows...)
			if !slices.Equal(p.ids, story.want) {
				t.Errorf("picked the rows %v, want %v", p.ids, story.want)
			}
			if p.behindHeld != story.looksAgainSoon {
				t.Errorf("looks again soon: got %t, want %t", p.behindHeld, story.looksAgainSoon)
			}
		})
	}
}

func TestOutageIsForgottenOnceNoRowWaitsForIt(t *testing.T) {
	for _, story := range []struct {
		name     string
		probeIn  time.Duration
		rows     []outbox.Head
		wantDown []int32
	}{
		{"nothing is forgotten before a probe is due", time.Second, nil, []int32{0, 1}},
		{"partitions stay down while they are probed", 0, []outbox.Head{row(orders, sick), row(orders, well)}, []int32{0, 1}},
		{"one without a row is forgotten", 0, []outbox.Head{row(orders, sick), row(refunds, well)}, []int32{0}},
		{"an empty outbox has no outage", 0, nil, nil},
	} {
		t.Run(story.name, func(t *testing.T) {
			rest, changed := pickAtNoon(ordersDown(story.probeIn, 0, 1), story.rows...).remaining(orders)
			if down := slices.Sorted(maps.Keys(rest.down)); !slices.Equal(down, story.wantDown) {
				t.Errorf("the partitions %v are down, want %v", down, story.wantDown)
			}
			if want := len(story.wantDown) < 2; changed != want {
				t.Errorf("changed: got %t, want %t", changed, want)
			}
		})
	}
}
