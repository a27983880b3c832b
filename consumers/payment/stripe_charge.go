package payment

import (
	"cmp"
	"context"
	"strings"

	"github.com/stripe/stripe-go/v85"

	"github.com/rondo/rondo/events"
)

func (p *stripeProvider) Open(ctx context.Context, r cardRequest) (cardOutcome, error) {
	amount, exact := stripeAmount(r.Total)
	if !exact {
		return declined(events.WrongAmount), nil
	}
	found, err := p.intents(ctx, r)
	if err != nil {
		return cardOutcome{}, err
	}
	for _, intent := range found {
		if paidFor(intent, r) {
			return cardOutcome{intent: intent.ID}, nil
		}
	}
	if len(found) > 0 {
		return cardOutcome{intent: found[0].ID}, nil
	}

	intent, err := p.create(ctx, r, amount)
	if isMissing(err) {
		if doubt := p.confirmMissing(ctx, r, err); doubt != nil {
			return cardOutcome{}, doubt
		}
	}
	switch {
	case err == nil:
		return cardOutcome{intent: intent.ID}, nil
	case !isRefusal(err):
		return cardOutcome{}, describe(err)
	case r.Total.Minor%r.Total.Currency.CardUnit() != 0:
		return declined(events.WrongAmount), nil
	}
	return declined(causeOf(err)), nil
}

// create makes an unconfirmed PaymentIntent. A saved Link wallet needs one that allows Link, which Stripe refuses
// to an account or a currency without it. So both kinds are tried, and first the one that last worked.
func (p *stripeProvider) create(ctx context.Context, r cardRequest, amount int64) (*stripe.PaymentIntent, error) {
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

func (p *stripeProvider) Collect(ctx context.Context, r cardRequest) (cardOutcome, error) {
	found, err := p.intents(ctx, r)
	if err != nil {
		return cardOutcome{}, err
	}
	if len(found) == 0 {
		return declined(events.NotAuthorised), nil
	}
	intent := found[0]
	switch {
	case paidFor(intent, r):
		return cardOutcome{charged: true}, nil
	case !isFor(intent, r.Total):
		return p.decline(ctx, intent, events.WrongAmount)
	case r.pastDeadline(): // the order's refund command settles it
		return cardOutcome{}, nil
	}

	after, err := p.charge(ctx, r, intent)
	switch {
	case isRefusal(err):
		return p.decline(ctx, intent, causeOf(err))
	case err != nil:
		return cardOutcome{}, describe(err)
	case paidFor(after, r):
		return cardOutcome{charged: true}, nil
	}
	return p.decline(ctx, after, lastDecline(after))
}

// charge confirms or captures a PaymentIntent if it is ready for either, and returns it as it then is.
func (p *stripeProvider) charge(
	ctx context.Context, r cardRequest, intent *stripe.PaymentIntent,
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
func (p *stripeProvider) decline(
	ctx context.Context, intent *stripe.PaymentIntent, cause events.Decline,
) (cardOutcome, error) {
	return declined(cause), p.cancel(ctx, intent)
}

func declined(cause events.Decline) cardOutcome { return cardOutcome{decline: cause} }

// lastDecline finds the cause of a decline whose reply was lost.
func lastDecline(intent *stripe.PaymentIntent) events.Decline {
	last := intent.LastPaymentError
	if last == nil {
		return events.NotAuthorised
	}
	return cmp.Or(events.Decline(last.DeclineCode), events.Decline(last.Code), events.NotAuthorised)
}
