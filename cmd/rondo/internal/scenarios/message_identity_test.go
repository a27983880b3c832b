package scenarios

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// parcelLabel has no Identity.
type parcelLabel note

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
	c := tallyThen(func(_ context.Context, tx *consumers.Tx, m *events.Message, n note) error {
		send(tx, m, parcelLabel{n.About, "parcel"})
		send(tx, m, parcelLabel(n))
		return nil
	})
	c.Caller = countingCaller(parcelLabel{}, calls)
	return c
}

// A call's id is another system's idempotency key, so it is never numbered.
func TestDifferentCallsWithOneIDMakeADeadLetter(t *testing.T) {
	s := newShop(t, onePartition)
	var calls atomic.Int64
	s.send(note{"differs", "another parcel"}, note{"repeats", "parcel"})
	s.run(labellingTally(labelSenders["called"], &calls))
	s.drain("tally")
	s.await(`SELECT count(*) FROM rondo_calls`, "0")

	s.want(`SELECT key FROM rondo_dead_letters`, "differs")
	contains(t, s.sql(`SELECT last_error FROM rondo_dead_letters`), "Identity")
	s.want(`SELECT about FROM effects`, "repeats")
	equal(t, "calls", calls.Load(), 1)
}

func TestEveryEmittedMessageOfAKeyAndTypeHasAnIDOfItsOwn(t *testing.T) {
	s := newShop(t, onePartition)
	s.write(underNewID(note{"a", "parcel"}), underNewID(note{"a", "parcel"}))
	s.run(labellingTally(labelSenders["emitted"], new(atomic.Int64)))
	s.await(effectCount, "2")
	s.drain("tally")
	s.want(letterCount, "0")
	equal(t, "labels with different ids", len(s.firstCopiesByKey("tally.events")["a"]), 4)
}
