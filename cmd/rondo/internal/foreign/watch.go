package foreign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/uuid"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// Watched is the type of every letter that a watch has taken in.
const Watched events.Type = "watched.letter"

// Watch describes a consumer that makes a dead letter of each record of a topic, and on a redrive sends it back.
func Watch(name string, topic events.Topic, publishes []events.Topic, prefix string) consumers.Consumer {
	w := watch{publishes: publishes, prefix: prefix}
	handler := consumers.OnRecord(func(_ context.Context, r events.Record) (letter, error) { return letter{topic, r}, nil }, w.handle)
	handler.Of = []events.Payload{letter{topic: topic}}
	return consumers.Consumer{
		Name: name, Handlers: []consumers.Handler{handler}, Publishes: publishes, AfterDeadLetter: consumers.AnyOrder, OnDead: noteReturns,
	}
}

type letter struct {
	topic  events.Topic
	record events.Record
}

func (l letter) Kind() events.Kind { return events.Kind{Type: Watched, Topic: l.topic} }
func (l letter) Key() string       { return string(l.record.Key) }
func (letter) Validate() error     { return nil }

// Identity is the position. A record that comes back still has its producer's id, and is another letter.
func (l letter) Identity() string {
	return fmt.Sprint(l.record.Partition, "/", l.record.Offset, "/", l.record.Time.UnixMilli())
}

// MarshalJSON says that there is no decoded form.
func (letter) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// Destination returns the topic, as a consumer names it, that a letter goes back to, or why it cannot.
func Destination(f Failure, publishes []events.Topic, prefix string) (events.Topic, error) {
	at := slices.IndexFunc(publishes, func(allowed events.Topic) bool { return allowed.In(prefix) == f.Topic })
	switch {
	case f.Topic == "":
		return "", errors.New("no header says where it failed; name the topic with --to-topic")
	case at < 0:
		return "", fmt.Errorf("it failed on %s, which the watch's --publishes does not allow", f.Topic)
	}
	return publishes[at], nil
}

type watch struct {
	publishes []events.Topic
	prefix    string
}

func (w watch) handle(_ context.Context, tx *consumers.Tx, m *events.Message, l letter) error {
	failure := Read(l.record.Headers)
	id, redriven := tx.Redrives(m)
	if !redriven {
		return consumers.Permanent(errors.New(failure.Words()))
	}
	to, err := Destination(failure, w.publishes, w.prefix)
	if err != nil {
		return consumers.Permanent(fmt.Errorf("%s; not sent back, as %w", failure.Words(), err))
	}
	back := events.Record{Topic: to, Key: l.record.Key, Value: l.record.Value, Headers: producers(l.record.Headers)}
	if back.Headers.Get(events.LetterHeader) == "" {
		back.Headers = append(back.Headers, events.Header{Key: events.LetterHeader, Value: []byte(id.String())})
	}
	if p := failure.Partition; p != nil {
		back.Headers = append(back.Headers, events.Header{Key: events.PartitionHeader, Value: strconv.AppendInt(nil, *p, 10)})
	}
	tx.EmitRecord(back)
	deadletter.NoteSentBack(tx.Queue, id, failure.Topic)
	return nil
}

// noteReturns puts into a letter's history that its record has come back.
func noteReturns(_ context.Context, tx *consumers.Tx, dead []*events.Message) error {
	for _, m := range dead {
		l, _ := m.Data.(letter)
		if first, err := uuid.Parse(l.record.Headers.Get(events.LetterHeader)); err == nil {
			r := l.record
			note := fmt.Sprintf("at partition %d, offset %d: %s", r.Partition, r.Offset, Read(r.Headers).Words())
			deadletter.NoteCameBack(tx.Queue, first, text.Safe(note, 300))
		}
	}
	return nil
}
