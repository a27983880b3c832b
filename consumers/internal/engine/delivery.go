package engine

import (
	"cmp"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
)

// Delivery is one message on its way through a consumer.
type Delivery struct {
	// Record is zero for a message that came from no topic or table.
	Record  events.Record
	Message *events.Message
	// ID is the message's in the inbox. FormerID, if set, is the one that formats 1 and 2 gave it.
	ID, FormerID uuid.UUID
	// Key is in the form of text.Key.
	Key     string
	Handler *Handler
	// Unusable is why no handler can be given it: it cannot be decoded, its call failed, or a person gave it up.
	Unusable *Failure
	// Offsets is the part of the log that it accounts for, if it was read from a topic, under the leader's Epoch.
	Offsets kafka.Range
	Epoch   kafka.Epoch
	// Stored is its row, if it was read from a table.
	Stored inbox.Stored
	// Raw says that its topic has decoders of the consumer's own.
	Raw bool
	// Redact, if set by the Screen, takes out of its dead letter what must not be stored.
	Redact func(deadletter.Letter) deadletter.Letter
	// Screened says that the Screen has changed it.
	Screened bool

	// failure is why a transaction just failed on it. The next one records that.
	failure *Failure
	// unhandled says that this build has no handler for its type.
	unhandled bool
}

// ForConsumer is false for another consumer's news, and for offsets without a record.
func (d *Delivery) ForConsumer() bool { return d.ID != uuid.Nil || d.Handler != nil }

// RowID is the id under which it is parked or dead-lettered.
func (d *Delivery) RowID() uuid.UUID { return cmp.Or(d.Stored.ID, d.ID) }

// FromTopic is false for a timer, a call and a message of the process's own, whose topics are in brackets or empty.
func (d *Delivery) FromTopic() bool { return d.Record.Topic != "" && d.Record.Topic[0] != '(' }

// Unhandled reports whether it is a record of a type that no handler takes.
func (d *Delivery) Unhandled() bool { return d.unhandled }

func (d *Delivery) wasStored() bool { return d.Stored.ID != uuid.Nil }

// cause returns why it will not be handled, if that is known before its transaction.
func (d *Delivery) cause() *Failure { return cmp.Or(d.Unusable, d.failure) }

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

// Source is how some deliveries arrived: live, or by a replay, a retry, a redrive, a timer, the end of a call, or from the process itself.
type Source interface {
	Rules() Rules
	// Claim queues what makes the batch this transaction's, under the locks of its keys. Once that has
	// run, ours is asked of each delivery in order, and is false for one that another instance has taken.
	Claim(queries *pgx.Batch, batch []*Delivery) (ours func(*Delivery) bool)
	// Settle stores what became of them, which may be only the first of the batch.
	Settle(s *Settlement, verdicts []Verdict)
}

// Cursor is a source that reads logs, and keeps its place in them.
type Cursor interface {
	Source
	// Advance moves past deliveries that are settled, in this transaction or before it.
	Advance(s *Settlement, settled []*Delivery)
}

// AllOurs is the claim of a source whose deliveries no other instance can take one by one.
func AllOurs(*Delivery) bool { return true }

// Rules are what differs between sources. The zero value is the strictest.
type Rules struct {
	// Retries says what follows a failure.
	Retries Retries
	// Retakes, if set, says whether a message may be handled although the inbox has it.
	Retakes func(d *Delivery, seen inbox.Entry) bool
	// Redrives says that its messages are dead letters.
	Redrives bool
	// PassesParked handles a message although its key has parked ones, which it may be the first of.
	PassesParked bool
	// PassesLetters handles a message although its key is held behind a dead letter.
	PassesLetters bool
	// PassesBreaker handles a message although its type's breaker is open.
	PassesBreaker bool
	// Unordered lets a message be handled after an earlier one of its key has failed.
	Unordered bool
	// Unrecorded leaves no trace in the inbox, the parked messages or the dead letters.
	Unrecorded bool
	// WhileStopped handles messages although the consumer is paused or halted.
	WhileStopped bool
	// Quick lets a Book's statements travel with the engine's. That suits messages that are mostly new and sound:
	// it loads before duplicates are known, and cannot tell a slow handler from a slow commit.
	Quick bool
	// Background keeps its batches small and short, so that live messages do not wait for them.
	Background bool
}

// Retries says when a failure makes a dead letter. An infrastructure error never does.
type Retries int

const (
	// WithinBudget retries until the type's attempts are spent.
	WithinBudget Retries = iota
	// UnlessFinal retries for as long as it takes.
	UnlessFinal
	// Always retries even a final failure, and spends no attempt.
	Always
	// Never retries.
	Never
)

// OwnRow is the Retakes of a source that reads from a table: the inbox has such a message, as waiting
// or dead. A corrected record can bring another id, and then the inbox's word on that id stands.
func OwnRow(d *Delivery, seen inbox.Entry) bool {
	return d.ID == d.Stored.ID && seen.Status != inbox.Applied
}
