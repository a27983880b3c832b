package stripe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/stripe/stripe-go/v85"
	"github.com/stripe/stripe-go/v85/webhook"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
)

const (
	webhookRoute    = "POST /v1/stripe/webhook"
	maxWebhookBytes = 1 << 20
	webhookTimeout  = 20 * time.Second
)

// webhooks takes Stripe's events. It answers 200 only once one is in the books or is known to be none of their
// business. After any other answer Stripe sends the event again, for three days.
type webhooks struct {
	newsdesk
	secrets []string
}

func (s *Config) webhookSecrets() []string {
	return strings.Fields(strings.ReplaceAll(s.StripeWebhookSecret, ",", " "))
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
	news, err := NewsIn(event)
	if err == nil {
		err = h.take(ctx, news)
	}
	switch {
	case err == nil: // also for a repeat
		fmt.Fprintln(w, "taken")
	case errors.Is(err, provider.ErrNotOurs), errors.Is(err, errNoCase):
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

// NewsIn returns what an event says, without the order that it is about.
func NewsIn(event stripe.Event) (provider.News, error) {
	startsType := func(prefix string) bool { return event.Data != nil && strings.HasPrefix(string(event.Type), prefix) }
	var refund stripe.Refund
	var dispute stripe.Dispute
	switch {
	case startsType("refund."), startsType("charge.refund."):
		err := json.Unmarshal(event.Data.Raw, &refund)
		return refundNews(&refund), err
	case startsType("charge.dispute."):
		err := json.Unmarshal(event.Data.Raw, &dispute)
		return disputeNews(&dispute), err
	}
	return provider.News{}, errNoCase
}
