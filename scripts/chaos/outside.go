package main

import (
	"context"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/rondo/rondo/internal/testkit/endpoint"
	"github.com/rondo/rondo/internal/testkit/stripe"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

const (
	callTimeout = 5 * time.Second
	keyLife     = 20 * time.Second // like Stripe's day, longer than any freeze
)

// outside is the other systems that the workers call. All are always a little unreliable.
type outside struct {
	stripe   *stripe.Server
	webhook  *webhook.Receiver
	step     *endpoint.Server
	provider *cardProvider

	stripeDown, webhookDown, stepDown atomic.Bool
	refundsToFail, refundsFailed      atomic.Int64
}

// serve returns the workers' variables. All of it ends with the process.
func (o *outside) serve(ctx context.Context, reliable bool) []string {
	o.stripe, o.webhook, o.provider = stripe.Start(), webhook.Start(o.answer), startCardProvider(reliable)
	if !reliable {
		o.stripe.Inject(o.stripeFault)
	}
	go func() {
		for ; ctx.Err() == nil; pause(ctx, 2*time.Second) {
			o.stripe.ForgetKeys(keyLife)
			o.stripe.SettleRefunds(stripe.Succeeded)
		}
	}()
	return []string{
		"RONDO_STRIPE_URL=" + o.stripe.URL, "RONDO_STRIPE_KEY=" + stripe.Key, "RONDO_STRIPE_RATE_PERCENT=10000",
		"RONDO_PAYMENT_URL=" + o.provider.URL,
		"RONDO_WEBHOOK_URL=" + o.webhook.URL, "RONDO_WEBHOOK_SECRET=" + webhook.Secret,
		"RONDO_CALL_TIMEOUT=" + callTimeout.String(), "RONDO_CALL_CONCURRENCY=64", "RONDO_RETRY_MAX_BACKOFF=5s",
	}
}

func (o *outside) stripeFault(action stripe.Action) stripe.Fault {
	if o.stripeDown.Load() {
		return stripe.Fault{Refuse: http.StatusServiceUnavailable}
	}
	if action == stripe.Refund && o.refundsToFail.Add(-1) >= 0 {
		o.refundsFailed.Add(1)
		return stripe.Fault{Refund: stripe.Failed}
	}
	faults := []stripe.Fault{
		{Refuse: http.StatusTooManyRequests},
		{LoseReply: true},
		{FailBefore: true},
		{FailAfter: true},
		{Refund: stripe.Pending},
		{Stall: func() { time.Sleep(rand.N(callTimeout * 3 / 2)) }},
	}
	if n := rand.IntN(40); n < len(faults) {
		return faults[n]
	}
	return stripe.Fault{}
}

func (o *outside) answer(*http.Request, http.Header) int {
	if o.webhookDown.Load() || rand.IntN(20) == 0 {
		return http.StatusServiceUnavailable
	}
	return http.StatusNoContent
}
