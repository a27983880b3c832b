package consumers

import (
	"context"
	"errors"
	"time"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

// HandleFunc handles messages in order. An error undoes the transaction, and the batch is
// split until the culprit stands alone, so it must have no effect outside the transaction.
type HandleFunc func(ctx context.Context, tx *Tx, messages []*events.Message) error

// Handler takes a batch of messages at once, for set-based SQL. [On] makes a simpler one, and [Staged] a quicker one.
type Handler struct {
	// Of holds a zero value of each payload that it handles. One whose Kind has no Topic is a timer's.
	Of     []events.Payload
	Handle HandleFunc
	// Decode, if set, reads the records of the one payload's topic, which are not CloudEvents. See [OnRecord].
	Decode func(context.Context, events.Record) (events.Payload, error)
}

// On makes a handler for one type, called once for each message.
// It may return [events.ErrRepeat] to have the message counted as a skipped repeat.
func On[T events.Payload](handle func(ctx context.Context, tx *Tx, m *events.Message, data T) error) Handler {
	var zero T
	return Handler{Of: []events.Payload{zero}, Handle: func(ctx context.Context, tx *Tx, messages []*events.Message) error {
		for _, m := range messages {
			tx.run.Current = m
			data, _ := m.Data.(T)
			if err := handle(ctx, tx, m, data); errors.Is(err, events.ErrRepeat) {
				tx.Refuse(m, err)
			} else if err != nil {
				return err
			}
		}
		tx.run.Current = nil
		return nil
	}}
}

// Permanent marks a handler's error as one that no retry can cure: the message becomes a dead letter.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return engine.Steered{Err: err, Permanent: true}
}

// RetryAfter sets the wait before the message's next attempt, in place of the backoff.
func RetryAfter(wait time.Duration, err error) error {
	if err == nil {
		return nil
	}
	return engine.Steered{Err: err, After: wait}
}

// adapt returns the handler as the engine takes it, or nil if there is none.
func (handle HandleFunc) adapt() *engine.Handler {
	if handle == nil {
		return nil
	}
	return &engine.Handler{
		Handle: func(ctx context.Context, tx *engine.Tx, messages []*events.Message) error {
			return handle(ctx, wrap(tx), messages)
		},
		Open: handle.opener(),
	}
}
