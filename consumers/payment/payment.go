// Package payment is the participant that charges and refunds customers' cards, through Stripe,
// and their balances, one for each currency and never converted, in a double-entry ledger. See [Decide].
package payment

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

// Name is the consumer's name.
const Name = "payment"

//go:embed migrations
var migrations embed.FS

// Settings are the payment worker's own variables.
type Settings struct {
	Fees      map[events.Currency]events.Decimal `envconfig:"RONDO_PAYMENT_FEES" desc:"Fee on top of each charge to a balance, by currency, as in GBP:0.30,JPY:40. A refund keeps it, unless the order timed out."`
	StripeKey string                             `envconfig:"RONDO_STRIPE_KEY" secret:"true" desc:"Stripe's secret key. Without it, a card order becomes a dead letter."`
	StripeURL string                             `envconfig:"RONDO_STRIPE_URL" default:"https://api.stripe.com" desc:"Where Stripe's API is."`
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
	if !config.IsWebURL(s.StripeURL) {
		problems = errors.Join(problems, errors.New("RONDO_STRIPE_URL: not an http or https URL"))
	}
	return problems
}

// New describes the payment worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	api := sync.OnceValue(settings.stripeClient)
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8082,
		Publishes: []events.Topic{events.PaymentEvents},
		Handlers: []consumers.Handler{{Handle: settings.handler(Decide, false), Of: []events.Payload{
			events.Deposit{}, events.AdjustBalance{}, events.RefundPayment{}, events.ResolvePayment{}, events.RefundReturn{}, events.StockReserved{},
		}}},
		Caller: consumers.Caller{
			Of: []events.Payload{cardCall{}}, Reply: settings.handler(Decide, false), Review: settings.handler(Decide, false),
			Call: func(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
				if settings.StripeKey == "" {
					return nil, consumers.Permanent(errors.New("the order is paid by card, and RONDO_STRIPE_KEY is not set"))
				}
				return callStripe(ctx, api(), request, since)
			},
		},
		OnDead: announceFailure,
		Adopt: consumers.Handler{Handle: settings.handler(adopt, true), Of: []events.Payload{
			events.Deposited{}, events.BalanceAdjusted{}, events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{}, events.ReturnRefunded{},
		}},
	}
}
