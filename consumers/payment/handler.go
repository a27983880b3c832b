package payment

import (
	"context"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func (s *Settings) handler(decide func(State, events.Payload) (Change, error), adopting bool) consumers.HandleFunc {
	return func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		b, err := load(ctx, tx, messages)
		if err != nil {
			return err
		}
		for _, m := range messages {
			change, err := decide(b.state(m.Data, s.Fees), m.Data)
			if err != nil {
				tx.Refuse(m, err)
				continue
			}
			b.apply(m.Data, change, adopting)
			if tx.Emit(m, change.Out); change.call.Step != "" {
				tx.Call(m, change.call)
			}
		}
		return b.store(ctx, tx)
	}
}

// announceFailure tells the order worker that a refund waits for a person.
func announceFailure(_ context.Context, tx *consumers.Tx, messages []*events.Message) error {
	for _, m := range messages {
		call, _ := m.Data.(cardCall)
		if _, refund := m.Data.(events.RefundPayment); refund || call.Step == reverse {
			tx.Emit(m, events.RefundFailed{ForOrder: events.ForOrder{OrderID: events.OrderID(m.Data.Key())}})
		}
	}
	return nil
}
