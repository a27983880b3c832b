package consumers

import (
	"context"

	"github.com/rondo/rondo/events"
)

// Erasing is a message that carries an erasure. For a consumer of your own, that is [events.CustomerErased].
type Erasing interface {
	events.Payload
	Erases() events.Erasure
}

// OnErasure makes the handler by which a consumer takes part in `rondo customer erase`.
//
// The runtime takes the customer out of the dead letters and the journal, and from then on hands over their older
// messages as [events.Erasure.Scrub] leaves them. So erase has only the consumer's own tables to change, and may be nil.
// It runs in the same transaction, with the keys of the customer and their orders locked, and may run again for one customer.
func OnErasure[T Erasing](erase func(ctx context.Context, tx *Tx, m *events.Message, e events.Erasure) error) Handler {
	return On(func(ctx context.Context, tx *Tx, m *events.Message, data T) error {
		if err := tx.run.Erase(ctx, data.Erases()); err != nil || erase == nil {
			return err
		}
		return erase(ctx, tx, m, data.Erases())
	})
}
