package consumers

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/erasure"
	"github.com/rondo/rondo/events"
)

type (
	// Tx is a batch's transaction: a pgx.Tx with the consumer's schema first on its search path. The runtime commits it.
	// These methods ask for what happens only if it commits:
	//
	//	Emit(cause, payloads...)      send messages through the outbox
	//	EmitRecord(record)            send a record in any format
	//	Call(cause, request)          have the Caller make a request, after the key's earlier ones
	//	Withdraw(ctx, request)        have it tried no more, and learn whether it may have landed
	//	SetTimer(cause, delay, data)  get a message later; CancelTimer(data) ends that
	//	Queue(sql, args...)           run a statement with the next round trip
	//	Refuse(message, err)          settle a message for which a batch handler wrote nothing
	//	AfterCommit(f)                call a function afterwards
	//
	// Deployment() names this deployment, for requests to a system that it shares with others.
	Tx = engine.Tx

	// HandleFunc handles messages in order: func(ctx, tx, messages) error. It must have no effect outside the transaction.
	HandleFunc = engine.HandleFunc

	// Handler says which messages a consumer takes, and how. [On] and [OnRecord] make the usual ones.
	// For set-based SQL, give Of, a zero value of each payload, and either Handle or Book.
	Handler = engine.Handler

	// Book is the rows that a handler loads, decides on and stores for one batch, with no query of its own:
	//
	//	Load(queries *pgx.Batch)
	//	Decide(tx *Tx, m *events.Message) error
	//	Store(writes *pgx.Batch)
	Book = engine.Book
)

// On makes a handler for one type, called once for each message.
// It may return [events.ErrRepeat] to have the message counted as a skipped repeat.
func On[T events.Payload](handle func(ctx context.Context, tx *Tx, m *events.Message, data T) error) Handler {
	var zero T
	return engine.Each(zero, func(ctx context.Context, tx *Tx, m *events.Message) error {
		data, _ := m.Data.(T)
		return handle(ctx, tx, m, data)
	})
}

// Staged makes a function of a [Book], for where a HandleFunc is wanted. A handler's field Book saves two round trips on that.
func Staged(open func(messages []*events.Message) Book) HandleFunc { return engine.Staged(open) }

// ErrSkip is a decoder's word that a record is not for this handler.
var ErrSkip = engine.ErrSkip

// OnRecord makes a handler of a topic whose records are not CloudEvents. T's Kind names the topic, and a type
// for the metrics and the tools. Its Key says which records are handled in order. A tombstone has a nil Value.
//
// If T is [events.Identified], records with one key and identity are one message. Otherwise, or if that is empty,
// a record is known by the id that Rondo's outbox gave it, or else by its position, time and bytes.
//
// An error from decode makes a dead letter, unless it is [ErrSkip] or an [Outage]. It may be called more
// than once for a record, from several goroutines, and has the handler's timeout.
//
// A topic may have several handlers. A record goes to the first whose When matches and whose decoder does not skip it.
func OnRecord[T events.Payload](
	decode func(context.Context, events.Record) (T, error),
	handle func(ctx context.Context, tx *Tx, m *events.Message, data T) error,
) Handler {
	handler := On(handle)
	handler.Decode = func(ctx context.Context, record events.Record) (events.Payload, error) { return decode(ctx, record) }
	return handler
}

// HeaderIs matches the records that have a header with some value, for a handler's When.
func HeaderIs(name, value string) func(events.Record) (bool, error) {
	return func(r events.Record) (bool, error) { return r.Headers.Get(name) == value, nil }
}

// FieldIs matches the records whose value is a JSON object with some text in a field, for a handler's When.
func FieldIs(name, value string) func(events.Record) (bool, error) {
	return func(r events.Record) (bool, error) {
		if r.Value == nil {
			return false, nil
		}
		var fields map[string]json.RawMessage
		var found string
		if err := json.Unmarshal(r.Value, &fields); err != nil {
			return false, fmt.Errorf("not a JSON object, whose field %s would tell its type: %w", name, err)
		} else if json.Unmarshal(fields[name], &found) != nil {
			return false, fmt.Errorf("it has no text in its field %s, which would tell its type", name)
		}
		return found == value, nil
	}
}

// Erasing is a message that carries an erasure. For a consumer of your own, that is [events.CustomerErased].
type Erasing interface {
	events.Payload
	erasure.Carrier
}

// OnErasure makes the handler by which a consumer takes part in `rondo customer erase`.
//
// The runtime takes the customer out of the dead letters and the journal, and from then on hands over their older
// messages as [events.Erasure.Scrub] leaves them. So erase has only the consumer's own tables to change, and may be nil.
// It runs in the same transaction, with the keys of the customer and their orders locked, and may run again for one customer.
func OnErasure[T Erasing](erase func(ctx context.Context, tx *Tx, m *events.Message, e events.Erasure) error) Handler {
	return On(func(ctx context.Context, tx *Tx, m *events.Message, data T) error {
		if err := erasure.Erase(ctx, tx, data.Erases()); err != nil || erase == nil {
			return err
		}
		return erase(ctx, tx, m, data.Erases())
	})
}

// Permanent marks a handler's error as one that no retry can cure: the message becomes a dead letter.
func Permanent(err error) error { return hint(engine.RetryHint{Err: err, Permanent: true}) }

// RetryAfter sets the wait before the message's next attempt, in place of the backoff.
func RetryAfter(wait time.Duration, err error) error {
	return hint(engine.RetryHint{Err: err, After: wait})
}

// Outage marks the error of a decoder or a handler as no message's fault, as when a schema registry is down.
// The consumer waits and tries again for as long as it takes, and spends no attempt.
func Outage(err error) error { return hint(engine.RetryHint{Err: err, Outage: true}) }

func hint(h engine.RetryHint) error {
	if h.Err == nil {
		return nil
	}
	return h
}
