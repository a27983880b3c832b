package outbox

import (
	"github.com/cespare/xxhash/v2"

	"github.com/rondo/rondo/events"
)

// Lane names rows that must keep their order: those of one key, on any topic. Dead letters and decisions have
// lanes of their own, so that trouble with their topics holds up nothing else.
// It is a hash, which bundles store; two keys that share one only wait for each other.
type Lane uint64

// LaneOf returns the lane of a record that has a key.
func LaneOf(topic events.Topic, key []byte) Lane {
	lane := Lane(xxhash.Sum64(key))
	if topic == events.DeadLetters || topic == events.Decisions {
		return ^lane
	}
	return lane
}

// laneOfRow gives a record with no key, which has no order to keep, a lane to itself.
func laneOfRow(id int64, topic events.Topic, key []byte) Lane {
	if key == nil {
		return Lane(id)
	}
	return LaneOf(topic, key)
}

// Lane returns the row's lane.
func (r Row) Lane() Lane { return laneOfRow(r.ID, r.Topic, r.Key) }
