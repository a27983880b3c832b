package payment

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const (
	webhookRoute    = "POST /v1/stripe/webhook"
	maxWebhookBytes = 1 << 20
	webhookTimeout  = 20 * time.Second
)

// webhooks takes Stripe's events. It answers 200 only once one is in the books or is known to be none of their
// business. After any other answer Stripe sends the event again, for three days.
type webhooks struct {
	secrets []string
	stripe  *stripeProvider
	worker  *consumers.Worker
	decide  consumers.HandleFunc
}

func (s *Settings) webhookSecrets() []string {
	return strings.Fields(strings.ReplaceAll(s.StripeWebhookSecret, ",", " "))
}

// serveWebhooks adds the route if there is a secret. The signature stands in for a token.
func (s *Settings) serveWebhooks(w *consumers.Worker, provider *stripeProvider, decide consumers.HandleFunc) {
	if secrets := s.webhookSecrets(); len(secrets) > 0 {
		w.Handle(webhookRoute, webhooks{secrets: secrets, stripe: provider, worker: w, decide: decide})
	}
}

func (h webhooks) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxWebhookBytes))
	if err != nil {
		http.Error(w, "the body is over the limit of 1 MiB, or was cut short", http.StatusRequestEntityTooLarge)
		return
	}
	event, err := h.verify(body, r.Header.Get("Stripe-Signature"))
	if err != nil {
		h.worker.Log().Warn("refused a webhook; if it was Stripe's, check RONDO_STRIPE_WEBHOOK_SECRET and the clock", "error", err)
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), webhookTimeout)
	defer cancel()
	switch err := h.take(ctx, event); {
	case err == nil: // also for a repeat
		fmt.Fprintln(w, "taken")
	case errors.Is(err, errNotOurs), errors.Is(err, errNoCase):
		fmt.Fprintln(w, "ignored")
	default:
		h.worker.Log().Warn("could not take a webhook, which Stripe will send again", "event", event.ID, "error", err)
		http.Error(w, "not taken; the payment worker's log says why", http.StatusServiceUnavailable)
	}
}

// verify takes any of the secrets, as Stripe signs with two while one is rolled.
func (h webhooks) verify(body []byte, signature string) (event stripe.Event, err error) {
	// The few fields that are read are the same in every version.
	options := webhook.ConstructEventOptions{IgnoreAPIVersionMismatch: true}
	for _, secret := range h.secrets {
		event, err = webhook.ConstructEventWithOptions(body, signature, secret, options)
		if !errors.Is(err, webhook.ErrNoValidSignature) {
			break
		}
	}
	return event, err
}

var errNoCase = errors.New("the event is about no case")

// stripeObject is what is read of a refund or a dispute.
type stripeObject struct {
	Object        string            `json:"object"`
	ID            events.CaseID     `json:"id"`
	Intent        string            `json:"payment_intent"`
	Status        events.CaseStatus `json:"status"`
	Amount        int64             `json:"amount"`
	Currency      stripe.Currency   `json:"currency"`
	Reason        string            `json:"reason"`
	FailureReason string            `json:"failure_reason"`
	Metadata      map[string]string `json:"metadata"`
}

// newsIn returns what an event says, without the order that it is about.
func newsIn(event stripe.Event) (cardNews, error) {
	startsType := func(prefix string) bool { return strings.HasPrefix(string(event.Type), prefix) }
	if event.Data == nil || !slices.ContainsFunc([]string{"refund.", "charge.refund.", "charge.dispute."}, startsType) {
		return cardNews{}, errNoCase
	}
	var o stripeObject
	if err := json.Unmarshal(event.Data.Raw, &o); err != nil {
		return cardNews{}, fmt.Errorf("read %s: %w", event.Type, err)
	}
	news := cardNews{intent: o.Intent, call: o.Metadata[refundTag], CardCase: events.CardCase{
		ID: o.ID, Status: o.Status, Amount: moneyOf(o.Amount, o.Currency), Cause: cmp.Or(o.FailureReason, o.Reason),
	}}
	switch {
	case o.Intent == "":
		return news, errNoCase
	case !slices.Contains(caseStatuses, o.Status):
		return news, fmt.Errorf("%s has the status %.40q, which this version does not know", o.ID, o.Status)
	case o.Object == "dispute":
		news.What = events.Dispute
	case news.call == "":
		news.What = events.OutsideRefund
	case hasFailed(&stripe.Refund{Status: stripe.RefundStatus(o.Status)}):
		news.What = events.FailedRefund
	default: // its own call follows it
		return news, errNoCase
	}
	return news, nil
}

func (h webhooks) take(ctx context.Context, event stripe.Event) error {
	news, err := newsIn(event)
	if err != nil {
		return err
	}
	// The payment's own metadata names its order, also after a restore or an erasure.
	intent, err := h.stripe.api.V1PaymentIntents.Retrieve(ctx, news.intent, nil)
	if err != nil {
		return describe(err)
	}
	news.OrderID = events.OrderID(intent.Metadata[orderTag])
	if news.OrderID == "" {
		return errNotOurs
	}
	if err := news.Validate(); err != nil {
		return err
	}
	news.deployment = intent.Metadata[deploymentTag]
	if err := h.submit(ctx, news); !errors.Is(err, errAskSuccessor) {
		return err
	}
	// A booked call is never made again, so from here on the answer cannot change.
	if news.successor, err = h.stripe.successorOf(ctx, news); err != nil {
		return err
	}
	return h.submit(ctx, news)
}

func (h webhooks) submit(ctx context.Context, news cardNews) error {
	handle := func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		news.receiver = tx.Deployment()
		messages[0].Data = news
		return h.decide(ctx, tx, messages)
	}
	return h.worker.Submit(ctx, []*events.Message{events.New(Name, news)}, handle)[0]
}

// successorOf finds out whether a refund is the last that its call made.
func (p *stripeProvider) successorOf(ctx context.Context, news cardNews) (successor, error) {
	params := &stripe.RefundListParams{PaymentIntent: &news.intent}
	params.Limit = new(int64(pageSize))
	for refund, err := range p.api.V1Refunds.List(ctx, params).All(ctx) { // the newest first
		switch {
		case err != nil:
			return successorUnknown, describe(err)
		case refund.ID == string(news.ID):
			return noSuccessor, nil
		case refund.Metadata[refundTag] == news.call:
			return hasSuccessor, nil
		}
	}
	return successorUnknown, fmt.Errorf("%s has no refund %s at Stripe", news.intent, news.ID)
}
