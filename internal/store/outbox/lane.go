package outbox

import (
	"github.com/cespare/xxhash/v2"

	"github.com/rondo/rondo/events"
)

// Lane names rows that must keep their order: those of one key, on any topic. Dead letters have
// lanes of their own, so that trouble with their topic holds up nothing else.
// It is a hash, which bundles store; two keys that share one only wait for each other.
type Lane uint64

// HeadOf returns as much of a key as a Head has.
func HeadOf(key []byte) []byte { return key[:min(len(key), KeyBytes)] }

// LaneOf returns the lane of a record.
func LaneOf(topic events.Topic, key []byte) Lane {
	lane := Lane(xxhash.Sum64(HeadOf(key)))
	if topic == events.DeadLetters {
		return ^lane
	}
	return lane
}

// Lane returns the row's lane.
func (r Row) Lane() Lane { return LaneOf(r.Topic, r.Key) }
