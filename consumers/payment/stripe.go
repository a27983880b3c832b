package payment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Stripe may forget an idempotency key after a day, and a restored database may forget a call. So
// every step first asks what Stripe has, by this metadata; the key covers only calls that race.
const (
	orderTag  = "rondo_order"
	refundTag = "rondo_refund"
	roundTag  = "rondo_round" // tells this round's failed or refused refund from those before a redrive
)

func (s *Settings) stripeClient() *stripe.Client {
	config := &stripe.BackendConfig{
		HTTPClient:        &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 64, IdleConnTimeout: 10 * time.Second}},
		MaxNetworkRetries: new(int64), EnableTelemetry: new(false), LeveledLogger: &stripe.LeveledLogger{Level: stripe.LevelNull},
		URL: new(strings.TrimSuffix(s.StripeURL, "/")),
	}
	return stripe.NewClient(s.StripeKey, stripe.WithBackends(stripe.NewBackendsWithConfig(config)))
}

// stripeCall is one attempt at a call.
type stripeCall struct {
	cardReply
	api   *stripe.Client
	id    string
	since time.Time
}

func callStripe(ctx context.Context, api *stripe.Client, request *events.Message, since time.Time) (events.Payload, error) {
	call, _ := request.Data.(cardCall)
	c := &stripeCall{cardReply{cardCall: call}, api, request.ID, since}
	err := map[cardStep]func(context.Context) error{open: c.open, collect: c.collect, reverse: c.reverse, credit: c.refund}[call.Step](ctx)
	if failed, ok := errors.AsType[*stripe.Error](err); ok { // its own text holds the whole object, with the customer's details
		err = fmt.Errorf("Stripe answered %d %s: %s", failed.HTTPStatusCode, cmp.Or(string(failed.Code), string(failed.Type)), failed.Msg) //nolint:staticcheck // a name
		if refusal(failed) != "" {
			err = consumers.Permanent(err)
		}
	}
	return c.cardReply, err
}

// refusal returns Stripe's code if it says that a request had no effect and can have none.
// Anything else, a stored 500 included, leaves the outcome unknown.
func refusal(err error) events.Decline {
	failed, ok := errors.AsType[*stripe.Error](err)
	if !ok || !slices.Contains([]int{http.StatusBadRequest, http.StatusPaymentRequired, http.StatusNotFound}, failed.HTTPStatusCode) ||
		failed.Type == stripe.ErrorTypeIdempotency || failed.Code == stripe.ErrorCodeRateLimit || failed.Code == stripe.ErrorCodePaymentIntentUnexpectedState {
		return ""
	}
	return events.Decline(cmp.Or(string(failed.DeclineCode), string(failed.Code), string(failed.Type), "refused"))
}

// write makes a request under its idempotency key. Stripe would answer that key with a stored 500 for a day, so the request
// then goes without it: a PaymentIntent cannot be charged twice, nor wholly refunded twice. A return could be, and waits.
func write[Result *stripe.PaymentIntent | *stripe.Refund](c *stripeCall, action string, send func(stripe.Params) (Result, error)) (Result, error) {
	result, err := send(stripe.Params{IdempotencyKey: new("rondo-" + c.id + "-" + action)})
	if failed, ok := errors.AsType[*stripe.Error](err); ok && c.Step != credit &&
		failed.HTTPStatusCode >= http.StatusInternalServerError && failed.LastResponse.Header.Get("Idempotent-Replayed") == "true" {
		return send(stripe.Params{})
	}
	return result, err
}

// amount converts the total to Stripe's unit, which is not always the currency's own. It never rounds.
func (c *stripeCall) amount() (amount int64, exact bool) {
	own, _ := c.Total.Currency.Digits()
	theirs := 2 // ISK and UGX too, though they have no fractions
	if strings.Contains("BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF", string(c.Total.Currency)) {
		theirs = 0
	} else if strings.Contains("BHD JOD KWD OMR TND", string(c.Total.Currency)) {
		theirs = 3
	}
	up, down := int64(math.Pow10(max(0, theirs-own))), int64(math.Pow10(max(0, own-theirs)))
	return c.Total.Minor * up / down, c.Total.Minor%down == 0
}

// intents returns the order's PaymentIntent, or without its id all that were made for it. Search would lag behind writes.
func (c *stripeCall) intents(ctx context.Context) (found []*stripe.PaymentIntent, err error) {
	if c.Card.PaymentIntent != "" {
		var intent *stripe.PaymentIntent
		if intent, err = c.api.V1PaymentIntents.Retrieve(ctx, c.Card.PaymentIntent, nil); err == nil {
			found = append(found, intent)
		}
	} else {
		params := &stripe.PaymentIntentListParams{Customer: &c.Card.Customer, ListParams: stripe.ListParams{Limit: new(int64(100))}}
		for intent, failure := range c.api.V1PaymentIntents.List(ctx, params).All(ctx) {
			if err = failure; err == nil && c.ours(intent) {
				found = append(found, intent)
			}
		}
	}
	if refusal(err) == events.Decline(stripe.ErrorCodeResourceMissing) {
		return nil, nil
	}
	return found, err
}

func (c *stripeCall) ours(intent *stripe.PaymentIntent) bool {
	return intent.Metadata[orderTag] == c.Key()
}

func (c *stripeCall) open(ctx context.Context) error {
	amount, exact := c.amount()
	if !exact {
		c.decline = events.WrongAmount
		return nil
	}
	found, err := c.intents(ctx)
	if err != nil {
		return err
	}
	for _, intent := range found { // of several, one that was charged
		if c.Card.PaymentIntent == "" || intent.Status == stripe.PaymentIntentStatusSucceeded {
			c.Card.PaymentIntent = intent.ID
		}
	}
	if found != nil {
		return nil
	}
	intent, err := write(c, "create", func(key stripe.Params) (*stripe.PaymentIntent, error) {
		return c.api.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
			Params: key, Amount: &amount, Currency: new(strings.ToLower(string(c.Total.Currency))),
			Customer: &c.Card.Customer, PaymentMethod: &c.Card.PaymentMethod, PaymentMethodTypes: []*string{new("card")},
			Metadata: map[string]string{orderTag: c.Key()},
		})
	})
	if c.decline = refusal(err); c.decline != "" {
		return nil
	} else if err == nil {
		c.Card.PaymentIntent = intent.ID
	}
	return err
}

var errProcessing = errors.New("the payment is still processing at Stripe")

// collect takes the money. Before it declines it cancels the PaymentIntent, so that nothing stays held or can be charged later.
func (c *stripeCall) collect(ctx context.Context) error {
	found, err := c.intents(ctx)
	if c.decline = events.NotAuthorised; err != nil || found == nil {
		return err
	}
	intent := found[0]
	switch amount, exact := c.amount(); {
	case !exact || intent.Amount != amount || !strings.EqualFold(string(intent.Currency), string(c.Total.Currency)):
		c.decline = events.WrongAmount
	case intent.Status != stripe.PaymentIntentStatusSucceeded && !c.Deadline.IsZero() && time.Now().After(c.Deadline):
		c.decline = "" // the order's refund command settles it
		return nil
	case intent.Status == stripe.PaymentIntentStatusRequiresConfirmation && c.ours(intent):
		intent, err = write(c, "confirm", func(key stripe.Params) (*stripe.PaymentIntent, error) {
			return c.api.V1PaymentIntents.Confirm(ctx, intent.ID, &stripe.PaymentIntentConfirmParams{Params: key, OffSession: new(true)})
		})
	case intent.Status == stripe.PaymentIntentStatusRequiresCapture:
		intent, err = write(c, "capture", func(key stripe.Params) (*stripe.PaymentIntent, error) {
			return c.api.V1PaymentIntents.Capture(ctx, intent.ID, &stripe.PaymentIntentCaptureParams{
				Params: key, AmountToCapture: &amount, Metadata: map[string]string{orderTag: c.Key()},
			})
		})
	case intent.LastPaymentError != nil: // the reply to the confirmation was lost
		c.decline = cmp.Or(events.Decline(intent.LastPaymentError.DeclineCode), events.Decline(intent.LastPaymentError.Code), c.decline)
	}
	switch {
	case refusal(err) != "":
		c.decline, intent = refusal(err), found[0]
	case err != nil:
		return err
	case intent.Status == stripe.PaymentIntentStatusSucceeded && c.ours(intent):
		c.decline, c.charged = "", true
		return nil
	}
	return c.cancel(ctx, intent)
}

// cancel leaves alone a PaymentIntent that has ended. If it ends meanwhile, this fails and the step starts again.
func (c *stripeCall) cancel(ctx context.Context, intent *stripe.PaymentIntent) (err error) {
	switch intent.Status { //nolint:exhaustive // the rest can be cancelled
	case stripe.PaymentIntentStatusSucceeded, stripe.PaymentIntentStatusCanceled:
		return nil
	case stripe.PaymentIntentStatusProcessing:
		return errProcessing
	}
	// Without a key: cancelling twice is harmless, and a stored error would block it for a day.
	_, err = c.api.V1PaymentIntents.Cancel(ctx, intent.ID, nil)
	return err
}

func (c *stripeCall) reverse(ctx context.Context) error {
	found, err := c.intents(ctx)
	for _, intent := range found {
		if err == nil && intent.Status == stripe.PaymentIntentStatusSucceeded && c.ours(intent) {
			c.Card.PaymentIntent, c.charged = intent.ID, true
			err = c.refund(ctx)
		} else if err == nil {
			err = c.cancel(ctx, intent)
		}
	}
	return err
}

// refund succeeds only once Stripe says that the refund has.
func (c *stripeCall) refund(ctx context.Context) error {
	amount, exact := c.amount()
	if !exact {
		return consumers.Permanent(fmt.Errorf("%s is finer than Stripe can refund", c.Total))
	}
	round := fmt.Sprint(c.since.UnixMicro())
	params := &stripe.RefundListParams{PaymentIntent: &c.Card.PaymentIntent, ListParams: stripe.ListParams{Limit: new(int64(100))}}
	for refund, err := range c.api.V1Refunds.List(ctx, params).All(ctx) { // the newest first
		switch {
		case err != nil:
			return err
		case refund.Metadata[refundTag] == c.id && (!failed(refund) || refund.Metadata[roundTag] == round):
			return outcome(refund)
		}
	}
	refund, err := write(c, "refund-"+round, func(key stripe.Params) (*stripe.Refund, error) {
		return c.api.V1Refunds.Create(ctx, &stripe.RefundCreateParams{
			Params: key, PaymentIntent: &c.Card.PaymentIntent, Amount: &amount,
			Metadata: map[string]string{orderTag: c.Key(), refundTag: c.id, roundTag: round},
		})
	})
	if err != nil {
		return err
	}
	return outcome(refund)
}

func failed(refund *stripe.Refund) bool {
	return refund.Status == stripe.RefundStatusFailed || refund.Status == stripe.RefundStatusCanceled
}

func outcome(refund *stripe.Refund) error {
	err := fmt.Errorf("refund %s is %s", refund.ID, refund.Status)
	if refund.Status == stripe.RefundStatusSucceeded {
		return nil
	} else if failed(refund) {
		return consumers.Permanent(fmt.Errorf("%w: %s", err, refund.FailureReason))
	}
	return err
}
