// Package stripe takes card payments through Stripe, and hears of its refunds and disputes.
//
// Every step first asks what Stripe has:
//
//   - Open looks for the customer's PaymentIntent by its metadata, or creates it unconfirmed. Its id commits before money moves.
//   - Collect checks its amount and currency, and confirms or captures it. Past the order's deadline it does neither.
//   - Reverse cancels it, or refunds it if it was charged.
//   - Refund looks among its refunds by their metadata, or refunds that part.
//
// A PaymentIntent is charged at most once and never after it is cancelled, so no charge depends on an idempotency key.
//
// It assumes these things of Stripe, from https://docs.stripe.com/error-low-level, /currencies and stripe-go v85:
//
//   - A key may be forgotten after 24 hours. So each write looks first, by listing, as search lags behind writes.
//   - A 500 is stored under its key, and the request may yet be carried out. A request that cannot take effect twice
//     goes on with a new key. A return's refund could, so it waits until the refund shows or the key is forgotten.
//   - Amounts in thousandths may have to end in 0.
//   - A PaymentIntent from Checkout can be cancelled only while it holds money, so an unpaid one's session is expired.
//   - A Link wallet is charged only if the PaymentIntent allows Link, which an account may lack. Both ways are tried.
//   - resource_missing answers both an id that does not exist and a key that cannot see it. So an unknown id is declined
//     only once the key has seen a payment of this shop's, since the start or among the account's last 100.
package stripe

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// Stripe may forget an idempotency key after a day, and a restored database may forget a call. So
// every step first asks what Stripe has, by this metadata; the key covers only calls that race.
const (
	orderTag      = "rondo_order"
	deploymentTag = "rondo_deployment"
	refundTag     = "rondo_refund"
	roundTag      = "rondo_round" // tells this round's failed or refused refund from those before a redrive
)

const pageSize = 100 // Stripe's largest

// Account is the cardProvider for Stripe.
type Account struct {
	api      *stripe.Client
	throttle *throttle
	// vet is told of the refunds that others have made on a payment, and fails if the request must wait for a person.
	vet func(context.Context, provider.Request, []*stripe.Refund) error
	// keyProven says that the key has seen a PaymentIntent of this shop's.
	keyProven atomic.Bool
	// linkOff says that the last PaymentIntent could be made only without Link.
	linkOff atomic.Bool
}

func newAccount(s *Config) *Account {
	client := consumers.NewHTTPClient()
	throttle := newThrottle(client.Transport, s.StripeRatePercent)
	client.Transport = throttle
	return &Account{api: newStripeClient(s, client), throttle: throttle}
}

func newStripeClient(s *Config, client *http.Client) *stripe.Client {
	backends := stripe.NewBackendsWithConfig(&stripe.BackendConfig{
		URL:               new(strings.TrimSuffix(s.StripeURL, "/")),
		HTTPClient:        client,
		MaxNetworkRetries: new(int64(0)), // a retry must first look again
		EnableTelemetry:   new(false),
		LeveledLogger:     &stripe.LeveledLogger{Level: stripe.LevelNull},
	})
	return stripe.NewClient(s.StripeKey, stripe.WithBackends(backends))
}

// The currencies that Stripe does not count in hundredths. It does so count ISK and UGX, which have no fractions.
var (
	stripeWholeUnits = []events.Currency{
		"BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF",
	}
	stripeThousandths = []events.Currency{"BHD", "JOD", "KWD", "OMR", "TND"}
)

func stripeDigits(currency events.Currency) int {
	switch {
	case slices.Contains(stripeWholeUnits, currency):
		return 0
	case slices.Contains(stripeThousandths, currency):
		return 3
	}
	return 2
}

// moneyOf converts from Stripe's unit. Where that is finer than the currency's, Stripe moves only whole ones.
func moneyOf(amount int64, code stripe.Currency) events.Money {
	currency := events.Currency(strings.ToUpper(string(code)))
	own, _ := currency.Digits()
	theirs := stripeDigits(currency)
	if own >= theirs {
		return events.Money{Minor: amount * int64(math.Pow10(own-theirs)), Currency: currency}
	}
	return events.Money{Minor: amount / int64(math.Pow10(theirs-own)), Currency: currency}
}

// stripeAmount converts money to Stripe's unit, which is not always the currency's own. It never rounds.
func stripeAmount(m events.Money) (amount int64, exact bool) {
	theirs := stripeDigits(m.Currency)
	own, _ := m.Currency.Digits()
	if theirs >= own {
		return m.Minor * int64(math.Pow10(theirs-own)), true
	}
	unit := int64(math.Pow10(own - theirs))
	return m.Minor / unit, m.Minor%unit == 0
}

func isFor(intent *stripe.PaymentIntent, total events.Money) bool {
	amount, exact := stripeAmount(total)
	return exact && intent.Amount == amount && strings.EqualFold(string(intent.Currency), string(total.Currency))
}

func intentTags(r provider.Request) map[string]string {
	tags := map[string]string{orderTag: r.Key()}
	if r.Deployment != "" {
		tags[deploymentTag] = r.Deployment
	}
	return tags
}

// sameDeployment is false only if both sides name one. Version 1 named none, in its calls or at Stripe,
// and to overlook a PaymentIntent that it made would charge the card twice.
func sameDeployment(intent *stripe.PaymentIntent, r provider.Request) bool {
	tagged := intent.Metadata[deploymentTag]
	return tagged == "" || r.Deployment == "" || tagged == r.Deployment
}

// requireOwn leaves to a person a PaymentIntent that another deployment made or took, as a copy for staging would meet.
func requireOwn(intent *stripe.PaymentIntent, r provider.Request) error {
	if !r.CopiedAt.IsZero() && (intent.Created < r.CopiedAt.Unix() || !sameDeployment(intent, r)) {
		return consumers.Permanent(fmt.Errorf("%s belongs to the deployment that this one is a copy of, and was left alone", intent.ID))
	}
	return nil
}

// isAnothers reports whether a PaymentIntent was made or captured for another order, or in another deployment.
func isAnothers(intent *stripe.PaymentIntent, r provider.Request) bool {
	return intent.Metadata[orderTag] != "" && !belongsTo(intent, r)
}

// belongsTo reports whether a PaymentIntent was made or captured for the request's order.
func belongsTo(intent *stripe.PaymentIntent, r provider.Request) bool {
	return intent.Metadata[orderTag] == r.Key() && sameDeployment(intent, r)
}

// isAnothersByAmount tells apart what version 1 made for another deployment's order of the same id, where it can.
func isAnothersByAmount(intent *stripe.PaymentIntent, r provider.Request) bool {
	totalKnown := r.Total.Currency != ""
	return intent.Metadata[deploymentTag] == "" && totalKnown && !isFor(intent, r.Total)
}

func paidFor(intent *stripe.PaymentIntent, r provider.Request) bool {
	return intent.Status == stripe.PaymentIntentStatusSucceeded && belongsTo(intent, r)
}

// intents returns the PaymentIntent that the request names, or without its id all that were made for the order.
func (p *Account) intents(ctx context.Context, r provider.Request) ([]*stripe.PaymentIntent, error) {
	if r.Card.PaymentIntent == "" {
		return p.listIntents(ctx, r)
	}
	intent, err := p.api.V1PaymentIntents.Retrieve(ctx, r.Card.PaymentIntent, nil)
	madeByRondo := r.Card.Customer != ""
	switch {
	case isMissing(err) && !madeByRondo:
		return nil, p.confirmMissing(ctx, r, err)
	case err != nil:
		return nil, describe(err)
	}
	p.keyProven.Store(true)
	return []*stripe.PaymentIntent{intent}, requireOwn(intent, r)
}

// listIntents goes through the customer's PaymentIntents, as a search would lag behind writes.
func (p *Account) listIntents(ctx context.Context, r provider.Request) (found []*stripe.PaymentIntent, _ error) {
	params := &stripe.PaymentIntentListParams{Customer: &r.Card.Customer}
	params.Limit = new(int64(pageSize))
	for intent, err := range p.api.V1PaymentIntents.List(ctx, params).All(ctx) {
		switch {
		case isMissing(err):
			return nil, p.confirmMissing(ctx, r, err)
		case err != nil:
			return nil, describe(err)
		case belongsTo(intent, r) && !isAnothersByAmount(intent, r) && requireOwn(intent, r) == nil:
			found = append(found, intent)
		}
	}
	return found, nil
}

// confirmMissing returns nil if an object that an order names really does not exist.
// Stripe says the same of every object to a key of another mode or account.
func (p *Account) confirmMissing(ctx context.Context, r provider.Request, missing error) error {
	if isInOtherMode(missing) {
		return describe(missing)
	}
	if p.keyProven.Load() {
		return nil
	}
	params := &stripe.PaymentIntentListParams{}
	params.Limit = new(int64(pageSize))
	params.Single = true
	for intent, err := range p.api.V1PaymentIntents.List(ctx, params).All(ctx) {
		if err != nil {
			return describe(err)
		}
		if intent.Metadata[orderTag] != "" && sameDeployment(intent, r) {
			p.keyProven.Store(true)
			return nil
		}
	}
	return fmt.Errorf("the key has seen no payment of this shop's yet, and %w", describe(missing))
}

// write makes a request under the call's idempotency key. Stripe answers a key alike for a day, also with an error
// whose cause is gone. So the request may then go without it: a PaymentIntent cannot be charged twice,
// nor wholly refunded twice. A return could be, and waits.
func write[Result *stripe.PaymentIntent | *stripe.Refund](
	r provider.Request, action string, send func(stripe.Params) (Result, error),
) (Result, error) {
	result, err := send(stripe.Params{IdempotencyKey: new("rondo-" + r.ID + "-" + action)})
	if isKeySpent(err) && r.Step != provider.Credit {
		return send(stripe.Params{})
	}
	return result, err
}
