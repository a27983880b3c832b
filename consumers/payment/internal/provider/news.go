package provider

import (
	"errors"
	"slices"

	"github.com/rondo/rondo/events"
)

// CaseStatuses lists Stripe's statuses of a refund, and then of a dispute, in the order in which they can follow
// each other. A case only moves on in this list, so webhooks may come twice and in any order.
var CaseStatuses = []events.CaseStatus{
	"requires_action", "pending", "succeeded", "canceled", "failed",
	"warning_needs_response", "warning_under_review", "warning_closed", "charge_refunded",
	"needs_response", "under_review", "prevented", "lost", "won",
}

// News is what a webhook says of a payment that was made for an order of this id.
type News struct {
	events.CardCase
	Intent string
	// Deployment is the one that the payment names, if any, and receiver is this one.
	Deployment, Receiver string
	// Call is the id of the call that made a refund of Rondo's.
	Call string
	// Successor says whether a redrive of that call has made another refund.
	Successor Successor
}

type Successor int

const (
	SuccessorUnknown Successor = iota
	NoSuccessor
	HasSuccessor
)

func (News) Kind() events.Kind { return events.Kind{Type: "rondo.payment.card_news"} }

var (
	ErrNotOurs       = errors.New("the payment is another deployment's")
	ErrChargeUnheard = errors.New("the order's charge is not in the books yet")
	ErrPaidBack      = errors.New("whose case is open: close it and redrive this to refund the return as well, or resolve the return if that was its money")
	ErrAskSuccessor  = errors.New("only Stripe knows whether this is the refund that was booked")
)

// Outflow is what a case has taken from the account CARD, in minor units.
func Outflow(c events.CardCase) int64 {
	is := func(statuses ...events.CaseStatus) bool { return slices.Contains(statuses, c.Status) }
	switch {
	case c.Unbooked:
		return 0
	case c.Movements > 0:
		return c.Taken.Minor
	case c.What == events.FailedRefund:
		return -c.Amount.Minor
	case c.What == events.OutsideRefund && !is("canceled", "failed"):
		return c.Amount.Minor
	case c.What == events.Dispute && is("needs_response", "under_review", "lost"):
		return c.Amount.Minor
	}
	return 0
}
