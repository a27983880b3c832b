package payment

import (
	"context"
	"fmt"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// cardProvider moves money on cards.
//
// Any method may run again after it took effect, also days later or after a restore, and must then move nothing more.
// It returns no error only when its outcome is certain. An error is tried again for as long as it takes, so that is
// what an outage or a wrong setting gives. One that is [consumers.Permanent] waits for a person.
type cardProvider interface {
	// Open finds or makes the payment of a saved card, without charging it. The outcome is an intent or a decline.
	Open(context.Context, cardRequest) (cardOutcome, error)
	// Collect charges an opened or authorised payment, or declines it and leaves nothing held.
	// Past the deadline it may do neither.
	Collect(context.Context, cardRequest) (cardOutcome, error)
	// Reverse makes sure that the order costs the card nothing, now or later. The outcome says if it had been charged.
	Reverse(context.Context, cardRequest) (cardOutcome, error)
	// Refund gives the request's total back, once for each request id.
	Refund(context.Context, cardRequest) (cardOutcome, error)
}

// cardRequest is a stored call, as a provider gets it.
type cardRequest struct {
	cardCall
	// id is the same for all attempts and redrives.
	id string
	// since is when the call was stored, or last redriven.
	since time.Time
}

func (r cardRequest) pastDeadline() bool { return !r.Deadline.IsZero() && time.Now().After(r.Deadline) }

// cardOutcome is what a provider knows for certain.
type cardOutcome struct {
	// intent is the provider's id of the payment, if the request may have lacked it.
	intent  string
	charged bool
	decline events.Decline
	// refund is the provider's id of the one that was made.
	refund events.CaseID
}

// callProvider makes one attempt at a stored call, and returns its cardReply.
func callProvider(ctx context.Context, p cardProvider, m *events.Message, since time.Time) (events.Payload, error) {
	call, _ := m.Data.(cardCall)
	if call.Card.IsErased() {
		return nil, consumers.Permanent(errCardErased)
	}
	request := cardRequest{cardCall: call, id: m.ID, since: since}
	var outcome cardOutcome
	var err error
	switch call.Step {
	case open:
		outcome, err = p.Open(ctx, request)
	case collect:
		outcome, err = p.Collect(ctx, request)
	case reverse:
		outcome, err = p.Reverse(ctx, request)
	case credit:
		outcome, err = p.Refund(ctx, request)
	default:
		err = consumers.Permanent(fmt.Errorf("a card has no step %q", call.Step))
	}
	if err != nil {
		return nil, err
	}
	if outcome.intent != "" {
		call.Card.PaymentIntent = outcome.intent
	}
	return cardReply{cardCall: call, charged: outcome.charged, decline: outcome.decline, refund: outcome.refund}, nil
}
