package admin

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Candidate is a record as the inbox would see it.
type Candidate struct {
	ID       uuid.UUID
	Envelope events.Envelope
	Decode   func([]byte, events.Payload) (events.Payload, error)
	// Flawed says that it would become a dead letter, and unreadable why it is only a stand-in.
	Flawed     bool
	Unreadable error
	// Raw is empty for a CloudEvent. Otherwise id is that of the record's position, which the decoder may replace.
	Raw control.RecordIdentity
}

// Ignored reports whether the consumer does not handle its type.
func (c Candidate) Ignored() bool { return c.ID == uuid.Nil }

// Decodes reports whether the consumer reads a topic through a decoder of its own.
func (c Consumer) Decodes(topic events.Topic) bool { return c.RawTopics[topic] != "" }

func (c Consumer) Identify(record events.Record) Candidate {
	unreadable := wire.Unreadable(record)
	if c.Decodes(record.Topic) && unreadable == nil {
		return Candidate{ID: inbox.PositionID(record), Raw: c.RawTopics[record.Topic]}
	}
	handles := func(t events.Type) bool { return slices.Contains(c.Kinds, events.Kind{Type: t, Topic: record.Topic}) }
	envelope, id, err := inbox.Identify(record, handles)
	return Candidate{ID: id, Envelope: envelope, Decode: inbox.Decoder(record, c.UpgradedAt), Flawed: err != nil, Unreadable: unreadable}
}

func (c Consumer) StatusOf(ctx context.Context, all []Candidate) (map[uuid.UUID]inbox.Status, error) {
	return c.Schema.InboxStatus(ctx, pg.Column(all, func(c Candidate) uuid.UUID { return c.ID }))
}
