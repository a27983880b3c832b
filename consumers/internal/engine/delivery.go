package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/text"
)

// Handler handles some types of message.
type Handler struct {
	Handle func(ctx context.Context, tx *Tx, messages []*events.Message) error
	// Open, if set, gives the same work as a Book, whose statements can travel with the engine's own.
	Open func(messages []*events.Message) Book
}

// Book is what a handler reads and changes for one batch.
type Book interface {
	Load(queries *pgx.Batch)
	// Decide changes the book. With an error it has changed nothing, and the message is refused.
	Decide(tx *Tx, m *events.Message) error
	Store(writes *pgx.Batch)
}

// Route is the handler of one kind, and a value to decode it like.
type Route struct {
	Handler *Handler
	Like    events.Payload
}

// Routes maps kinds, with full topic names, to their handlers.
type Routes map[events.Kind]Route

// Delivery is one message on its way through a consumer.
type Delivery struct {
	// Record is zero for a message that came from no topic or table.
	Record  events.Record
	Message *events.Message
	// ID is the message's in the inbox.
	ID      uuid.UUID
	Key     string
	Handler *Handler
	// Flaw is why it cannot be handled at all: it cannot be decoded, or its call failed.
	Flaw *Failure
	// Offsets is the part of the log that it accounts for, if it was read from a topic.
	Offsets kafka.Range
	// Stored is its row, if it was read from a table.
	Stored inbox.Stored

	// failure is why a transaction just failed on it. The next one records that.
	failure *Failure
}

// ForConsumer is false for another consumer's news, and for offsets without a record.
func (d *Delivery) ForConsumer() bool { return d.ID != uuid.Nil || d.Handler != nil }

// RowID is the id under which it is parked or dead-lettered.
func (d *Delivery) RowID() uuid.UUID { return cmp.Or(d.Stored.ID, d.ID) }

func (d *Delivery) wasStored() bool { return d.Stored.ID != uuid.Nil }

// cause returns why it will not be handled, if that is known before its transaction.
func (d *Delivery) cause() *Failure { return cmp.Or(d.Flaw, d.failure) }

func (d *Delivery) mayBeHandled() bool { return d.Handler != nil && d.cause() == nil }

// Open decodes a record.
func (r Routes) Open(record events.Record) *Delivery {
	var route Route
	envelope, id, err := inbox.Identify(record, func(t events.Type) (handled bool) {
		route, handled = r[events.Kind{Type: t, Topic: record.Topic}]
		return handled
	})
	d := &Delivery{Record: record, Message: &events.Message{Envelope: envelope}, ID: id, Handler: route.Handler}
	if id == uuid.Nil {
		return d
	}
	class := letters.Undecodable
	if _, unknown := errors.AsType[inbox.UnknownTypeError](err); unknown {
		class = letters.UnknownType
	} else if err == nil {
		class = letters.Invalid
		d.Message.Data, err = events.Decode(envelope.Raw, route.Like)
	}
	if d.Message.Data != nil { // a foreign producer may have set another key on the record, or none
		d.Key = d.Message.Data.Key()
	}
	if err != nil {
		d.Key = text.Safe(cmp.Or(d.Key, string(record.Key), envelope.Subject), 200)
		d.Message.Data = nil
		d.Flaw = &Failure{Err: err, Class: class, Final: true}
	}
	return d
}

// Reopen decodes a stored record.
func (r Routes) Reopen(stored inbox.Stored) *Delivery {
	d := r.Open(stored.Record)
	d.Stored = stored
	if d.ID == uuid.Nil { // this version no longer handles it, which a person should see
		d.ID = stored.ID
		d.Key = text.Safe(cmp.Or(string(stored.Key), d.Message.Subject), 200)
		d.Flaw = &Failure{Err: inbox.UnknownTypeError(d.Message.Type), Class: letters.UnknownType, Final: true}
	}
	return d
}

// OpenChunk decodes the records that wanted accepts. Between them, the deliveries account for all the chunk's offsets.
func (r Routes) OpenChunk(chunk kafka.Chunk, wanted func(events.Record) bool) []*Delivery {
	all := make([]*Delivery, 0, len(chunk.Records)+1)
	from := chunk.From
	for _, record := range chunk.Records {
		if wanted(record) {
			d := r.Open(record)
			d.Offsets = kafka.Range{Partition: chunk.Partition, From: from, To: record.Offset + 1}
			all = append(all, d)
			from = d.Offsets.To
		}
	}
	if from < chunk.Next {
		rest := kafka.Range{Partition: chunk.Partition, From: from, To: chunk.Next}
		all = append(all, &Delivery{Message: &events.Message{}, Offsets: rest})
	}
	return all
}

// StoredIDs returns the ids of the deliveries' rows.
func StoredIDs(batch []*Delivery) []uuid.UUID {
	ids := make([]uuid.UUID, len(batch))
	for i, d := range batch {
		ids[i] = d.Stored.ID
	}
	return ids
}

func messagesOf(batch []*Delivery) []*events.Message {
	messages := make([]*events.Message, len(batch))
	for i, d := range batch {
		messages[i] = d.Message
	}
	return messages
}
