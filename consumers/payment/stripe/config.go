package stripe

import (
	"errors"
	"time"

	"github.com/rondo/rondo/consumers"
)

// Config is the payment worker's variables for Stripe.
type Config struct {
	StripeKey string `envconfig:"RONDO_STRIPE_KEY" secret:"true" desc:"Stripe's secret key. Without it, card orders wait."`
	StripeURL string `envconfig:"RONDO_STRIPE_URL" default:"https://api.stripe.com" desc:"Where Stripe's API is."`

	StripeRatePercent int           `envconfig:"RONDO_STRIPE_RATE_PERCENT" default:"80" min:"1" desc:"Percent of Stripe's rate limits (100 requests a second, 25 for one endpoint) that all instances together may use."`
	StripePoll        time.Duration `envconfig:"RONDO_STRIPE_POLL" default:"30s" min:"100ms" desc:"How often to ask Stripe for new refunds and disputes, if there is no webhook."`

	StripeWebhookSecret string `envconfig:"RONDO_STRIPE_WEBHOOK_SECRET" secret:"true" desc:"Signing secret of Stripe's webhooks, or several separated by commas. With it, the worker takes them at /v1/stripe/webhook."`
}

// Validate refuses a webhook with no key, and a URL that is none.
func (s *Config) Validate() error {
	var problems []error
	if s.StripeWebhookSecret != "" && s.StripeKey == "" {
		problems = append(problems, errors.New("RONDO_STRIPE_WEBHOOK_SECRET: needs RONDO_STRIPE_KEY, to find each event's order"))
	}
	if !consumers.IsWebURL(s.StripeURL) {
		problems = append(problems, errors.New("RONDO_STRIPE_URL: not an http or https URL"))
	}
	return errors.Join(problems...)
}

// Connect returns the provider, or why there is none.
func (s *Config) Connect() (*Account, error) {
	if s.StripeKey == "" {
		return nil, errors.New("the order is paid by card, and RONDO_STRIPE_KEY is not set")
	}
	return newAccount(s), nil
}
