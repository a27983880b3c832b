package relay

import (
	"hash/maphash"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/outbox"
)

// lane names rows that must keep their order: those of one key, on any topic. Dead letters have
// lanes of their own, so that trouble with their topic holds up nothing else.
// It is a hash; two keys that share one only wait for each other.
type lane struct {
	key        uint64
	deadLetter bool
}

var seed = maphash.MakeSeed()

func laneOf(topic events.Topic, key []byte) lane {
	return lane{maphash.Bytes(seed, headOf(key)), topic == events.DeadLetters}
}

// headOf returns as much of a key as an outbox.Head has.
func headOf(key []byte) []byte { return key[:min(len(key), outbox.KeyBytes)] }
