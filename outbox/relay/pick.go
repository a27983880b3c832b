package relay

import (
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

const passBytes = 4 << 20

// obstacle is why a lane cannot be sent now.
type obstacle int

const (
	noObstacle obstacle = iota
	heldRow
	downPartition
)

// laneOnTopic is what a row that is set aside holds up. Its key's other topics go on, or one
// record that is too large would keep its order from ever being cancelled.
type laneOnTopic struct {
	lane  outbox.Lane
	topic events.Topic
}

// pick chooses the rows of one pass, from their heads, oldest first. It does no I/O.
type pick struct {
	limit   int
	outages map[events.Topic]outage
	now     time.Time

	ids   []int64
	bytes int
	// lapsed has the oldest bundle that its writer has not sent in time, if there is one. It is unpacked for a later pass.
	lapsed []int64
	// behindHeld says that a row waits only for an earlier one that some copy is sending.
	behindHeld bool
	blocked    map[outbox.Lane]obstacle
	setAside   map[laneOnTopic]bool
	// A probe travels apart from the rest, so it must be the only row of its lane in the pass.
	probed map[events.Partition]bool
	begun  map[outbox.Lane]bool
}

func newPick(limit int, outages map[events.Topic]outage, now time.Time) *pick {
	return &pick{
		limit: limit, outages: outages, now: now,
		blocked: map[outbox.Lane]obstacle{}, setAside: map[laneOnTopic]bool{},
		probed: map[events.Partition]bool{}, begun: map[outbox.Lane]bool{},
	}
}

func (p *pick) full() bool { return len(p.ids) >= p.limit || p.bytes >= passBytes }

func (p *pick) consider(head *outbox.Head) {
	l := head.Lane()
	trouble := p.outages[head.Topic]
	index, down := trouble.partitionOf(head.Key)
	partition := events.Partition{Topic: head.Topic, Index: index}
	switch {
	case p.full():
	// A bundle's records are not ordinary rows yet, so whatever follows them in their lanes would overtake them.
	case head.Bundle != 0:
		p.blocked[l] = heldRow
		if !head.Held && p.lapsed == nil {
			p.lapsed = []int64{head.Bundle}
		}
	// A bundle of format 2 has other lanes for long keys, so nothing is picked past one until it is unpacked.
	case p.lapsed != nil:
	// The broker refused this row or an earlier one of its key and topic, which must not be overtaken when it is tried again.
	case head.SetAside || p.setAside[laneOnTopic{l, head.Topic}]:
		p.setAside[laneOnTopic{l, head.Topic}] = true
	// An earlier row of the lane is not in this pass, and may yet fail.
	case p.blocked[l] != noObstacle:
		p.behindHeld = p.behindHeld || p.blocked[l] == heldRow && !head.Held
	// Another instance is sending it. If that fails after a later row has landed, the key is out of order.
	case head.Held:
		p.blocked[l] = heldRow
	// Its partition is failing. One row now and then finds out whether it is back.
	case down:
		p.blocked[l] = downPartition
		if !p.now.Before(trouble.retryAt) && !p.probed[partition] && !p.begun[l] {
			p.probed[partition] = true
			p.take(head)
		}
	default:
		p.begun[l] = true
		p.take(head)
	}
}

func (p *pick) take(head *outbox.Head) {
	p.ids = append(p.ids, head.ID)
	p.bytes += head.Bytes
}

// remaining returns what is left of a topic's outage, once every row has been considered.
// A partition that was due a probe, and had no row for one, no longer matters.
func (p *pick) remaining(topic events.Topic) (rest outage, changed bool) {
	rest = p.outages[topic]
	if p.now.Before(rest.retryAt) {
		return rest, false
	}
	down := map[int32]bool{}
	for index := range rest.down {
		if p.probed[events.Partition{Topic: topic, Index: index}] {
			down[index] = true
		}
	}
	changed = len(down) < len(rest.down)
	rest.down = down
	return rest, changed
}
