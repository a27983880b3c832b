package engine

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/inbox"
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

	// raw says that the consumer's own decoder read it.
	raw bool
	// failure is why a transaction just failed on it. The next one records that.
	failure *Failure
	// erasedBy is set if it is from before its customer's erasure, and scrubbed once its data has been changed for that.
	erasedBy *events.Erasure
	scrubbed bool
}

// ForConsumer is false for another consumer's news, and for offsets without a record.
func (d *Delivery) ForConsumer() bool { return d.ID != uuid.Nil || d.Handler != nil }

// RowID is the id under which it is parked or dead-lettered.
func (d *Delivery) RowID() uuid.UUID { return cmp.Or(d.Stored.ID, d.ID) }

func (d *Delivery) wasStored() bool { return d.Stored.ID != uuid.Nil }

// cause returns why it will not be handled, if that is known before its transaction.
func (d *Delivery) cause() *Failure { return cmp.Or(d.Flaw, d.failure) }

func (d *Delivery) mayBeHandled() bool { return d.Handler != nil && d.cause() == nil }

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
