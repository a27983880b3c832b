// Package provider is what the payment worker asks of any card provider, and what one tells it.
package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Provider moves money on cards.
//
// Any method may run again after it took effect, also days later or after a restore, and must then move nothing more.
// It returns no error only when its outcome is certain. An error is tried again for as long as it takes, so that is
// what an outage or a wrong setting gives. One that is [consumers.Permanent] waits for a person.
type Provider interface {
	// Open finds or makes the payment of a saved card, without charging it. The outcome is an intent or a decline.
	Open(context.Context, Request) (Outcome, error)
	// Collect charges an opened or authorised payment, or declines it and leaves nothing held.
	// Past the deadline it may do neither.
	Collect(context.Context, Request) (Outcome, error)
	// Reverse makes sure that the order costs the card nothing, now or later. The outcome says if it had been charged.
	Reverse(context.Context, Request) (Outcome, error)
	// Refund gives the request's total back, once for each request id.
	Refund(context.Context, Request) (Outcome, error)
}

// Request is a stored call, as a provider gets it.
type Request struct {
	Call
	// ID is the same for all attempts and redrives.
	ID string
	// Since is when the call was stored, or last redriven.
	Since time.Time
}

func (r Request) PastDeadline() bool { return !r.Deadline.IsZero() && time.Now().After(r.Deadline) }

// Outcome is what a provider knows for certain.
type Outcome struct {
	// Intent is the provider's id of the payment, if the request may have lacked it.
	Intent  string
	Charged bool
	Decline events.Decline
	// Refund is the provider's id of the one that was made.
	Refund events.CaseID
}

// Attempt makes one attempt at a stored call, and returns its cardReply.
func Attempt(ctx context.Context, p Provider, m *events.Message, since time.Time) (events.Payload, error) {
	call, _ := m.Data.(Call)
	if call.Card.IsErased() {
		return nil, consumers.Permanent(errErased)
	}
	request := Request{Call: call, ID: m.ID, Since: since}
	var outcome Outcome
	var err error
	switch call.Step {
	case Open:
		outcome, err = p.Open(ctx, request)
	case Collect:
		outcome, err = p.Collect(ctx, request)
	case Reverse:
		outcome, err = p.Reverse(ctx, request)
	case Credit:
		outcome, err = p.Refund(ctx, request)
	default:
		err = consumers.Permanent(fmt.Errorf("a card has no step %q", call.Step))
	}
	if err != nil {
		return nil, err
	}
	if outcome.Intent != "" {
		call.Card.PaymentIntent = outcome.Intent
	}
	return Reply{Call: call, Charged: outcome.Charged, Decline: outcome.Decline, Refund: outcome.Refund}, nil
}

type Step string

// A card's payment, its intent, is charged at most once, and never after it is cancelled. So its id is
// committed before any money moves, and from then on the provider can always say what happened.
const (
	Open    Step = "open"    // find or make the intent of a saved card, unconfirmed
	Collect Step = "collect" // confirm or capture it
	Reverse Step = "reverse" // cancel it, or if it was charged refund it
	Credit  Step = "credit"  // refund a return
)

// Call is a request to the card provider.
type Call struct {
	events.Charge
	Step   Step          `json:"step"`
	Card   events.Card   `json:"card"`
	Credit events.Credit `json:"credit,omitzero"`
	// Deadline is the order's. An outage can delay a call past it, and a charge then would only be refunded.
	Deadline time.Time `json:"deadline,omitzero"`
	// Deployment tells this shop's calls from another's on the same account. Calls stored by version 1 have none.
	Deployment string `json:"deployment,omitempty"`
	// CopiedAt is set in a copy of another deployment. A payment from before then is the original's.
	CopiedAt time.Time `json:"copied_at,omitzero"`
	// Allocation is passed on with the capture.
	Allocation events.Allocation `json:"allocation,omitempty"`
}

func (Call) Kind() events.Kind { return events.Kind{Type: "rondo.payment.card"} }

// Identity gives a call its id, and so its idempotency key, which must differ between deployments on one account.
//
// A refund is the exception. The provider finds an earlier one by this id, so a copy of version 1 must derive the same,
// or it would refund again. Its key differs anyway, as it also holds the moment at which the call was stored.
func (c Call) Identity() string {
	identity := string(c.Step) + " " + string(c.Credit.Reference)
	if c.Charges() && c.Deployment != "" {
		identity += "\n" + c.Deployment
	}
	return identity
}

func (c Call) Charges() bool { return c.Step == Open || c.Step == Collect }

// Reply is a call's certain outcome, with the card's intent filled in if there is one.
type Reply struct {
	Call
	Charged bool
	Decline events.Decline
	Refund  events.CaseID
}

var errErased = errors.New("the customer was erased, and their card's ids with them: " +
	"refund this at the card's provider, then record that with `rondo order resolve`")
