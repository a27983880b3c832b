package consumers

import (
	"context"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

// ErrSkip is a decoder's word that a record is not for this consumer.
var ErrSkip = engine.ErrSkip

// OnRecord makes the handler of a topic whose records are not CloudEvents. T's Kind names the topic, and a type
// for the metrics and the tools. Its Key says which records are handled in order. A tombstone has a nil Value.
//
// If T has a method Identity() string, records with one key and identity are one message. Otherwise, or if that
// is empty, a record is identified by its position, time and bytes. That survives a topic made anew, but a
// producer's own duplicate is then a new message, and so is a record copied to another cluster.
//
// An error from decode makes a dead letter, unless it is [ErrSkip] or an [Outage]. It may be called more
// than once for a record, from several goroutines, and has the handler's timeout.
func OnRecord[T events.Payload](
	decode func(context.Context, events.Record) (T, error),
	handle func(ctx context.Context, tx *Tx, m *events.Message, data T) error,
) Handler {
	handler := On(handle)
	handler.Decode = func(ctx context.Context, record events.Record) (events.Payload, error) { return decode(ctx, record) }
	return handler
}

// Outage marks the error of a decoder or a handler as no message's fault, as when a schema registry is down.
// The consumer waits and tries again for as long as it takes, and spends no attempt.
func Outage(err error) error {
	if err == nil {
		return nil
	}
	return engine.Steered{Err: err, Outage: true}
}
