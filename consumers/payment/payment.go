// Package payment is the participant that charges and refunds customers' cards, through Stripe or the shop's own provider,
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
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/consumers/payment/stripe"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
	"github.com/rondo/rondo/internal/webhook"
)

// Name is the consumer's name.
const Name = "payment"

//go:embed migrations
var migrations embed.FS

// Settings are the payment worker's own variables.
type Settings struct {
	events.RouteSetting
	httpapi.Settings

	Fees           map[events.Currency]events.Decimal `envconfig:"RONDO_PAYMENT_FEES" desc:"Fee on top of each charge to a balance, by currency, as in GBP:0.30,JPY:40. A refund keeps it, unless the order timed out or a step refused it."`
	ProviderURL    string                             `envconfig:"RONDO_PAYMENT_URL" secret:"true" desc:"The endpoint of your own card provider. Without it, orders whose card has a reference wait."`
	ProviderSecret string                             `envconfig:"RONDO_PAYMENT_SECRET" secret:"true" desc:"That provider's Standard Webhooks secret: whsec_ and random bytes in base64. Required for a URL beyond loopback."`

	stripe.Config
}

// Validate refuses a bad route or list of tokens, a fee that its currency cannot hold, and a URL that is none.
func (s *Settings) Validate() error {
	problems := []error{s.RouteSetting.Validate(), s.Settings.Validate(), s.Config.Validate(), webhook.CheckSettings("RONDO_PAYMENT", s.ProviderURL, s.ProviderSecret)}
	for currency, fee := range s.Fees {
		minor, err := currency.Parse(fee)
		switch {
		case err != nil:
			problems = append(problems, fmt.Errorf("RONDO_PAYMENT_FEES: %w", err))
		case minor < 0:
			problems = append(problems, fmt.Errorf("RONDO_PAYMENT_FEES: the fee for %s is negative", currency))
		}
	}
	return errors.Join(problems...)
}

// New describes the payment worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	cards := sync.OnceValues(func() (*stripe.Account, error) { return settings.Connect() }) // not yet, as the settings may still be empty
	own := newOwnProvider(settings)
	call := func(ctx context.Context, request *events.Message, since time.Time) (events.Payload, error) {
		if asked, _ := request.Data.(provider.Call); asked.Card.Reference != "" {
			return provider.Attempt(ctx, own, request, since)
		}
		stripeAccount, err := cards()
		if err != nil {
			return nil, err
		}
		return provider.Attempt(ctx, stripeAccount, request, since)
	}
	books := settings.books(Decide, false)
	decide := consumers.Staged(books)
	return consumers.Consumer{
		Name:       Name,
		Migrations: migrations,
		Settings:   settings,
		Port:       8082,
		OwnHistory: true,
		Publishes:  []events.Topic{events.PaymentEvents},
		Handlers: []consumers.Handler{{Book: books, Of: []events.Payload{
			events.Deposit{}, events.AdjustBalance{},
			events.StockReserved{}, events.RefundPayment{}, events.ResolvePayment{}, events.RefundReturn{},
			events.CloseCase{}, events.StepSucceeded{}, events.StepSkipped{},
		}}, consumers.OnErasure[events.EraseAccounts](erase)},
		AfterDeadLetter: consumers.AnyOrder,
		// A refund may be pending for days, and the provider keeps a reversal from crossing its charge.
		Caller: consumers.Caller{Of: []events.Payload{provider.Call{}}, Unordered: []events.Payload{provider.Call{}}, Call: call, Reply: decide, Review: decide},
		Setup: func(w *consumers.Worker) error {
			own.worker = w
			if stripeAccount, err := cards(); err == nil {
				stripeAccount.Watch(&settings.Config, w, decide)
			}
			return serveAPI(w, settings.Settings, books)
		},
		OnDead: announceFailure,
		Adopt: consumers.Handler{Book: settings.books(adopt, true), Of: []events.Payload{
			events.Deposited{}, events.BalanceAdjusted{},
			events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{}, events.ReturnRefunded{},
			events.CaseUpdated{}, events.CaseClosed{},
		}},
	}
}
