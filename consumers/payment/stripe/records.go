package stripe

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// Payment is what has moved for one PaymentIntent, by Stripe's own records.
type Payment struct {
	Intent string
	// Order is empty if Rondo did not take the payment, and Deployment also if version 1 did.
	Order      events.OrderID
	Deployment string
	Charged    events.Money
	// Refunded and Disputed are in minor units, and count what the books would.
	Refunded, Disputed int64
}

// Records reads Stripe's side, and changes nothing.
type Records struct{ api *stripe.Client }

// NewRecords returns a reader that keeps to the settings' share of Stripe's rate limits.
func NewRecords(s *Config) (Records, error) {
	if s.StripeKey == "" {
		return Records{}, errors.New("RONDO_STRIPE_KEY is not set")
	}
	client := consumers.NewHTTPClient()
	client.Transport = patientReads{newThrottle(client.Transport, s.StripeRatePercent)}
	client.Timeout = 2 * time.Minute
	return Records{api: newStripeClient(s, client)}, nil
}

// patientReads tries a request again when Stripe is busy, so that one 429 does not end a long listing.
type patientReads struct{ next http.RoundTripper }

func (p patientReads) RoundTrip(request *http.Request) (*http.Response, error) {
	const longestPause = 8 * time.Second
	for pause := 250 * time.Millisecond; ; pause *= 2 {
		response, err := p.next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError
		if !busy || pause > longestPause {
			return response, nil
		}
		_ = response.Body.Close()
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(pause):
		}
	}
}

func paymentOf(intent *stripe.PaymentIntent) Payment {
	p := Payment{
		Intent:     intent.ID,
		Order:      events.OrderID(intent.Metadata[orderTag]),
		Deployment: intent.Metadata[deploymentTag],
		Charged:    moneyOf(0, intent.Currency),
	}
	if intent.Status == stripe.PaymentIntentStatusSucceeded {
		p.Charged = moneyOf(intent.AmountReceived, intent.Currency)
	}
	return p
}

// repayment is a refund or a dispute, as far as it has taken money from a payment.
type repayment struct {
	intent             string
	created            time.Time
	refunded, disputed int64
	failed             bool
}

func (p *Payment) add(r repayment) {
	p.Refunded += r.refunded
	p.Disputed += r.disputed
}

// repayments visits those of one PaymentIntent, or without one all since a time.
func (s Records) repayments(ctx context.Context, intent *string, since *stripe.RangeQueryParams, visit func(repayment)) error {
	list := stripe.ListParams{Limit: new(int64(pageSize))}
	refunds := &stripe.RefundListParams{ListParams: list, PaymentIntent: intent, CreatedRange: since}
	for refund, err := range s.api.V1Refunds.List(ctx, refunds).All(ctx) {
		if err != nil {
			return describe(err)
		}
		if refund.PaymentIntent == nil {
			continue
		}
		r := repayment{intent: refund.PaymentIntent.ID, created: time.Unix(refund.Created, 0), failed: hasFailed(refund)}
		isOwn := refund.Metadata[refundTag] != "" // and so not booked while it is pending
		if !isOwn || refund.Status == stripe.RefundStatusSucceeded {
			r.refunded = provider.Outflow(caseOf(events.OutsideRefund, refund))
		}
		visit(r)
	}
	disputes := &stripe.DisputeListParams{ListParams: list, PaymentIntent: intent, CreatedRange: since}
	for dispute, err := range s.api.V1Disputes.List(ctx, disputes).All(ctx) {
		if err != nil {
			return describe(err)
		}
		if dispute.PaymentIntent == nil {
			continue
		}
		taken := provider.Outflow(disputeNews(dispute).CardCase)
		visit(repayment{intent: dispute.PaymentIntent.ID, created: time.Unix(dispute.Created, 0), disputed: taken})
	}
	return nil
}

// refundsFailWithin is how late Stripe may learn that a refund has failed.
const refundsFailWithin = 30 * 24 * time.Hour

// Period returns, by PaymentIntent, the payments that were made, refunded or disputed in a period, or whose refund may have failed in it,
// each with all that has happened to it so far.
func (s Records) Period(ctx context.Context, from, before time.Time) (map[string]Payment, error) {
	params := &stripe.PaymentIntentListParams{}
	params.CreatedRange = &stripe.RangeQueryParams{GreaterThanOrEqual: max(1, from.Unix()), LesserThan: before.Unix()}
	params.Limit = new(int64(pageSize))
	all := map[string]Payment{}
	for intent, err := range s.api.V1PaymentIntents.List(ctx, params).All(ctx) {
		if err != nil {
			return nil, describe(err)
		}
		all[intent.ID] = paymentOf(intent)
	}
	older := map[string]bool{}
	since := &stripe.RangeQueryParams{GreaterThanOrEqual: max(1, from.Add(-refundsFailWithin).Unix())}
	err := s.repayments(ctx, nil, since, func(r repayment) {
		if p, listed := all[r.intent]; listed {
			p.add(r)
			all[r.intent] = p
		} else if r.created.Before(before) && (r.failed || !r.created.Before(from)) {
			older[r.intent] = true
		}
	})
	if err != nil {
		return nil, err
	}
	for intent := range older {
		if all[intent], err = s.Payment(ctx, intent); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Payment returns one payment as it stands. Of one that Stripe does not know, nothing is charged.
func (s Records) Payment(ctx context.Context, id string) (Payment, error) {
	intent, err := s.api.V1PaymentIntents.Retrieve(ctx, id, nil)
	switch {
	case isMissing(err) && !isInOtherMode(err):
		return Payment{Intent: id}, nil
	case err != nil:
		return Payment{}, describe(err)
	}
	p := paymentOf(intent)
	err = s.repayments(ctx, &id, nil, p.add)
	return p, err
}
