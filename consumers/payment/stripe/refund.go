package stripe

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

var (
	errProcessing    = errors.New("the payment is still processing at Stripe")
	errPaidMeanwhile = errors.New("the customer completed the Checkout Session meanwhile")
)

func (p *Account) Reverse(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	found, err := p.intents(ctx, r)
	if err != nil {
		return provider.Outcome{}, err
	}
	var outcome provider.Outcome
	for _, intent := range found {
		switch intent, err = p.claimIfCaptured(ctx, r, intent); {
		case err != nil, isAnothers(intent, r):
		case paidFor(intent, r):
			outcome = provider.Outcome{Intent: intent.ID, Charged: true}
			outcome.Refund, err = p.refund(ctx, r, intent.ID)
		default:
			err = p.cancel(ctx, intent)
		}
		if err != nil {
			return provider.Outcome{}, err
		}
	}
	return outcome, nil
}

// cancel leaves alone a PaymentIntent that has ended. If it ends meanwhile, this fails and the step starts again.
func (p *Account) cancel(ctx context.Context, intent *stripe.PaymentIntent) error {
	switch intent.Status { //nolint:exhaustive // the rest can be cancelled
	case stripe.PaymentIntentStatusSucceeded, stripe.PaymentIntentStatusCanceled:
		return nil
	case stripe.PaymentIntentStatusProcessing:
		return errProcessing
	}
	// Without a key: cancelling twice is harmless, and a stored error would block it for a day.
	_, refused := p.api.V1PaymentIntents.Cancel(ctx, intent.ID, nil)
	if !isBadRequest(refused) || intent.Status == stripe.PaymentIntentStatusRequiresCapture {
		return finalIfRefused(refused)
	}

	// Until it holds money, a PaymentIntent from Checkout can be ended only through its session.
	params := &stripe.CheckoutSessionListParams{PaymentIntent: &intent.ID}
	sessions := p.api.V1CheckoutSessions.List(ctx, params)
	if err := sessions.Err(); err != nil {
		return fmt.Errorf("find the Checkout Session of %s: %w", intent.ID, describe(err))
	}
	if len(sessions.Data()) == 0 {
		return finalIfRefused(refused)
	}
	return p.endSession(ctx, sessions.Data()[0], intent)
}

// endSession makes sure that the Checkout Session of an unpaid PaymentIntent can no longer be paid.
func (p *Account) endSession(
	ctx context.Context, session *stripe.CheckoutSession, unpaid *stripe.PaymentIntent,
) error {
	if session.Status == stripe.CheckoutSessionStatusOpen {
		_, err := p.api.V1CheckoutSessions.Expire(ctx, session.ID, nil)
		return describe(err) // even a refusal is tried again, as the customer may just have paid
	}
	now, err := p.api.V1PaymentIntents.Retrieve(ctx, unpaid.ID, nil)
	if err != nil {
		return describe(err)
	}
	if now.Status != unpaid.Status && now.Status != stripe.PaymentIntentStatusCanceled {
		return errPaidMeanwhile
	}
	return nil
}

func (p *Account) Refund(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	if !r.CopiedAt.IsZero() {
		if _, err := p.intents(ctx, r); err != nil {
			return provider.Outcome{}, err
		}
	}
	refund, err := p.refund(ctx, r, r.Card.PaymentIntent)
	return provider.Outcome{Refund: refund}, err
}

// refunds lists those of a PaymentIntent, the newest first.
func (p *Account) refunds(ctx context.Context, intent string) stripe.Seq2[*stripe.Refund, error] {
	params := &stripe.RefundListParams{PaymentIntent: &intent}
	params.Limit = new(int64(pageSize))
	return p.api.V1Refunds.List(ctx, params).All(ctx)
}

// refund succeeds only once Stripe says that the refund has. Its request is that of version 1 to the letter,
// so that copies of both versions can take turns at one call.
func (p *Account) refund(ctx context.Context, r provider.Request, intent string) (events.CaseID, error) {
	amount, exact := stripeAmount(r.Total)
	if !exact {
		return "", consumers.Permanent(fmt.Errorf("%s is finer than Stripe can refund", r.Total))
	}
	round := strconv.FormatInt(r.Since.UnixMicro(), 10)
	var outside []*stripe.Refund
	for earlier, err := range p.refunds(ctx, intent) {
		if err != nil {
			return "", describe(err)
		}
		redriven := hasFailed(earlier) && earlier.Metadata[roundTag] != round
		if earlier.Metadata[refundTag] == r.ID && !redriven {
			return events.CaseID(earlier.ID), refundError(earlier)
		}
		if earlier.Metadata[refundTag] == "" && r.Step == provider.Credit {
			outside = append(outside, earlier)
		}
	}
	if outside != nil { // no webhook may have told of them
		if err := p.vet(ctx, r, outside); err != nil {
			return "", err
		}
	}
	refund, err := write(r, "refund-"+round, func(key stripe.Params) (*stripe.Refund, error) {
		return p.api.V1Refunds.Create(ctx, &stripe.RefundCreateParams{
			Params:        key,
			PaymentIntent: &intent,
			Amount:        &amount,
			Metadata:      map[string]string{orderTag: r.Key(), refundTag: r.ID, roundTag: round},
		})
	})
	if err != nil {
		return "", finalIfRefused(err)
	}
	return events.CaseID(refund.ID), refundError(refund)
}

func hasFailed(refund *stripe.Refund) bool {
	return refund.Status == stripe.RefundStatusFailed || refund.Status == stripe.RefundStatusCanceled
}

// refundError is nil for a refund that has succeeded.
func refundError(refund *stripe.Refund) error {
	switch {
	case refund.Status == stripe.RefundStatusSucceeded:
		return nil
	case hasFailed(refund):
		return consumers.Permanent(fmt.Errorf("refund %s is %s: %s", refund.ID, refund.Status, refund.FailureReason))
	}
	return fmt.Errorf("refund %s is %s", refund.ID, refund.Status)
}
