// Package payment is the participant that charges and refunds customers' balances,
// one for each currency and never converted, in a double-entry ledger. See [Decide].
package payment

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Name is the consumer's name.
const Name = "payment"

//go:embed migrations
var migrations embed.FS

// Settings are the payment worker's own variables.
type Settings struct {
	Fees map[events.Currency]events.Decimal `envconfig:"RONDO_PAYMENT_FEES" desc:"Fee on top of each charge, by currency, as in GBP:0.30,JPY:40. A refund keeps it, unless the order timed out."`
}

// Validate refuses a fee that its currency cannot hold.
func (s *Settings) Validate() (problems error) {
	for currency, fee := range s.Fees {
		if minor, err := currency.Parse(fee); err != nil {
			problems = errors.Join(problems, fmt.Errorf("RONDO_PAYMENT_FEES: %w", err))
		} else if minor < 0 {
			problems = errors.Join(problems, fmt.Errorf("RONDO_PAYMENT_FEES: the fee for %s is negative", currency))
		}
	}
	return problems
}

// New describes the payment worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8082,
		Publishes: []events.Topic{events.PaymentEvents},
		Handlers: []consumers.Handler{{Handle: settings.handler(Decide, false), Of: []events.Payload{
			events.Deposit{}, events.RefundPayment{}, events.ResolvePayment{}, events.StockReserved{},
		}}},
		OnDead: announceFailure,
		Adopt: consumers.Handler{Handle: settings.handler(adopt, true), Of: []events.Payload{
			events.Deposited{}, events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{},
		}},
	}
}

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
			tx.Emit(m, change.Out)
		}
		return b.store(ctx, tx)
	}
}

// announceFailure tells the order worker that a refund waits for a person.
func announceFailure(_ context.Context, tx *consumers.Tx, messages []*events.Message) error {
	for _, m := range messages {
		if refund, ok := m.Data.(events.RefundPayment); ok {
			tx.Emit(m, events.RefundFailed{ForOrder: refund.ForOrder})
		}
	}
	return nil
}
