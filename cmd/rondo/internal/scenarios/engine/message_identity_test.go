package engine

import (
	"context"
	"sync/atomic"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// parcelLabel has no Identity.
type parcelLabel Note

func (parcelLabel) Kind() events.Kind {
	return events.Kind{Type: "test.parcel_label", Topic: "tally.events"}
}

func (l parcelLabel) Key() string { return l.About }

type labelSender func(tx *consumers.Tx, cause *events.Message, label events.Payload)

var labelSenders = map[string]labelSender{
	"emitted": func(tx *consumers.Tx, cause *events.Message, label events.Payload) { tx.Emit(cause, label) },
	"called":  func(tx *consumers.Tx, cause *events.Message, label events.Payload) { tx.Call(cause, label) },
}

// labellingTally sends two labels for each note: one that says "parcel", and one with the note's text.
func labellingTally(send labelSender, calls *atomic.Int64) consumers.Consumer {
	c := TallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n Note) error {
		send(tx, m, parcelLabel{n.About, "parcel"})
		send(tx, m, parcelLabel(n))
		return nil
	})
	c.Caller = CountingCaller(parcelLabel{}, calls)
	return c
}

// A call's id is another system's idempotency key, so it is never numbered.
func TestDifferentCallsWithOneIDMakeADeadLetter(t *testing.T) {
	s := NewShop(t, OnePartition)
	var calls atomic.Int64
	s.Send(Note{About: "differs", Text: "another parcel"}, Note{About: "repeats", Text: "parcel"})
	s.RunWorker(labellingTally(labelSenders["called"], &calls))
	s.Drain("tally")
	s.Await(`SELECT count(*) FROM rondo_calls`, "0")

	s.Want(`SELECT key FROM rondo_dead_letters`, "differs")
	Contains(t, s.SQL(`SELECT last_error FROM rondo_dead_letters`), "Identity")
	s.Want(`SELECT about FROM effects`, "repeats")
	Equal(t, "calls", calls.Load(), 1)
}

func TestEveryEmittedMessageOfAKeyAndTypeHasAnIDOfItsOwn(t *testing.T) {
	s := NewShop(t, OnePartition)
	s.Write(UnderNewID(Note{About: "a", Text: "parcel"}), UnderNewID(Note{About: "a", Text: "parcel"}))
	s.RunWorker(labellingTally(labelSenders["emitted"], new(atomic.Int64)))
	s.Await(EffectCount, "2")
	s.Drain("tally")
	s.Want(LetterCount, "0")
	Equal(t, "labels with different ids", len(firstCopiesByKey(s, "tally.events")["a"]), 4)
}
