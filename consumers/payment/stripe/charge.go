package stripe

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

func (p *Account) Open(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	amount, exact := stripeAmount(r.Total)
	if !exact {
		return declined(events.WrongAmount), nil
	}
	found, err := p.intents(ctx, r)
	if err != nil {
		return provider.Outcome{}, err
	}
	for _, intent := range found {
		if paidFor(intent, r) {
			return provider.Outcome{Intent: intent.ID}, nil
		}
	}
	if len(found) > 0 {
		return provider.Outcome{Intent: found[0].ID}, nil
	}

	intent, err := p.create(ctx, r, amount)
	if isMissing(err) {
		if doubt := p.confirmMissing(ctx, r, err); doubt != nil {
			return provider.Outcome{}, doubt
		}
	}
	switch {
	case err == nil:
		return provider.Outcome{Intent: intent.ID}, nil
	case !isRefusal(err):
		return provider.Outcome{}, describe(err)
	case r.Total.Minor%r.Total.Currency.CardUnit() != 0:
		return declined(events.WrongAmount), nil
	}
	return declined(causeOf(err)), nil
}

// create makes an unconfirmed PaymentIntent. A saved Link wallet needs one that allows Link, which Stripe refuses
// to an account or a currency without it. So both kinds are tried, and first the one that last worked.
func (p *Account) create(ctx context.Context, r provider.Request, amount int64) (*stripe.PaymentIntent, error) {
	try := func(withoutLink bool) (*stripe.PaymentIntent, error) {
		action, types := "create-with-link", []string{"card", "link"}
		if withoutLink {
			action, types = "create", []string{"card"}
		}
		intent, err := write(r, action, func(key stripe.Params) (*stripe.PaymentIntent, error) {
			return p.api.V1PaymentIntents.Create(ctx, &stripe.PaymentIntentCreateParams{
				Params:             key,
				Amount:             &amount,
				Currency:           new(strings.ToLower(string(r.Total.Currency))),
				Customer:           &r.Card.Customer,
				PaymentMethod:      &r.Card.PaymentMethod,
				PaymentMethodTypes: stripe.StringSlice(types),
				Metadata:           intentTags(r),
			})
		})
		if err == nil {
			p.linkOff.Store(withoutLink)
		}
		return intent, err
	}
	linkOff := p.linkOff.Load()
	intent, err := try(linkOff)
	if mayBeAboutLink(err) {
		return try(!linkOff)
	}
	return intent, err
}

func (p *Account) Collect(ctx context.Context, r provider.Request) (provider.Outcome, error) {
	found, err := p.intents(ctx, r)
	if err != nil {
		return provider.Outcome{}, err
	}
	if len(found) == 0 {
		return declined(events.NotAuthorised), nil
	}
	intent, err := p.claimIfCaptured(ctx, r, found[0])
	switch {
	case err != nil:
		return provider.Outcome{}, err
	case isAnothers(intent, r):
		return declined(events.NotAuthorised), nil
	case paidFor(intent, r):
		return provider.Outcome{Charged: true}, nil
	case !isFor(intent, r.Total):
		return p.decline(ctx, intent, events.WrongAmount)
	case r.PastDeadline(): // the order's refund command settles it
		return provider.Outcome{}, nil
	}

	after, err := p.charge(ctx, r, intent)
	switch {
	case isRefusal(err):
		return p.decline(ctx, intent, causeOf(err))
	case err != nil:
		return provider.Outcome{}, describe(err)
	}
	switch after, err := p.claimIfCaptured(ctx, r, after); {
	case err != nil:
		return provider.Outcome{}, err
	case paidFor(after, r):
		return provider.Outcome{Charged: true}, nil
	}
	return p.decline(ctx, after, lastDecline(after))
}

// claimIfCaptured tags a PaymentIntent that has taken the order's money and names no order: Stripe captures at checkout unless told not to.
// One that may have paid for something else is left to a person, as an order must never be cancelled and keep its money.
func (p *Account) claimIfCaptured(ctx context.Context, r provider.Request, intent *stripe.PaymentIntent) (*stripe.PaymentIntent, error) {
	if intent.Status != stripe.PaymentIntentStatusSucceeded || intent.Metadata[orderTag] != "" {
		return intent, nil
	}
	if taken := moneyOf(intent.AmountReceived, intent.Currency); !isFor(intent, r.Total) || intent.AmountReceived != intent.Amount {
		return nil, consumers.Permanent(fmt.Errorf("%s has already taken %s, and the order is for %s: settle it at Stripe", intent.ID, taken, r.Total))
	}
	for refund, err := range p.refunds(ctx, intent.ID) {
		if err != nil {
			return nil, describe(err)
		} else if !hasFailed(refund) {
			return nil, consumers.Permanent(fmt.Errorf("%s was captured and refunded by %s before the order came: settle it at Stripe", intent.ID, refund.ID))
		}
	}
	// The key is the PaymentIntent's, so that of two orders which race for it, one fails and looks again.
	params := &stripe.PaymentIntentUpdateParams{Metadata: intentTags(r)}
	params.IdempotencyKey = new("rondo-claim-" + intent.ID)
	claimed, err := p.api.V1PaymentIntents.Update(ctx, intent.ID, params)
	switch {
	case err != nil:
		return nil, finalIfRefused(err)
	case claimed.Metadata[orderTag] == "":
		return nil, consumers.Permanent(fmt.Errorf("%s has taken the order's money, and does not keep its metadata: settle it at Stripe", intent.ID))
	}
	return claimed, nil
}

// charge confirms or captures a PaymentIntent if it is ready for either, and returns it as it then is.
func (p *Account) charge(
	ctx context.Context, r provider.Request, intent *stripe.PaymentIntent,
) (*stripe.PaymentIntent, error) {
	switch {
	case intent.Status == stripe.PaymentIntentStatusRequiresConfirmation && belongsTo(intent, r):
		return write(r, "confirm", func(key stripe.Params) (*stripe.PaymentIntent, error) {
			params := &stripe.PaymentIntentConfirmParams{Params: key, OffSession: new(true)}
			return p.api.V1PaymentIntents.Confirm(ctx, intent.ID, params)
		})
	case intent.Status == stripe.PaymentIntentStatusRequiresCapture:
		return write(r, "capture", func(key stripe.Params) (*stripe.PaymentIntent, error) {
			params := &stripe.PaymentIntentCaptureParams{
				Params:          key,
				AmountToCapture: &intent.Amount,
				Metadata:        intentTags(r),
			}
			return p.api.V1PaymentIntents.Capture(ctx, intent.ID, params)
		})
	}
	return intent, nil
}

// decline first cancels the PaymentIntent, so that nothing stays held or can be charged later.
func (p *Account) decline(
	ctx context.Context, intent *stripe.PaymentIntent, cause events.Decline,
) (provider.Outcome, error) {
	return declined(cause), p.cancel(ctx, intent)
}

func declined(cause events.Decline) provider.Outcome { return provider.Outcome{Decline: cause} }

// lastDecline finds the cause of a decline whose reply was lost.
func lastDecline(intent *stripe.PaymentIntent) events.Decline {
	last := intent.LastPaymentError
	if last == nil {
		return events.NotAuthorised
	}
	return cmp.Or(events.Decline(last.DeclineCode), events.Decline(last.Code), events.NotAuthorised)
}
