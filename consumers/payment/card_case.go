package payment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/events"
)

// The accounts that stand against CARD for a case.
const (
	OutsideRefunds Account = "OUTSIDE_REFUNDS"
	RefundsOwed    Account = "REFUNDS_OWED"
	Disputes       Account = "DISPUTES"
)

const caseClosed entryKind = "CASE_CLOSED"

// caseStatuses lists Stripe's statuses of a refund, and then of a dispute, in the order in which they can follow
// each other. A case only moves on in this list, so webhooks may come twice and in any order.
var caseStatuses = []events.CaseStatus{
	"requires_action", "pending", "succeeded", "canceled", "failed",
	"warning_needs_response", "warning_under_review", "warning_closed", "charge_refunded",
	"needs_response", "under_review", "prevented", "lost", "won",
}

// Case is money that moved on an order's card without Rondo's doing.
type Case struct {
	events.CardCase
	// Settled is the part of the outflow that a person has moved to a settlement's account.
	Settled int64
	// Resolution is zero until a person closes the case, and again once its money has moved since.
	Resolution events.Resolution
}

// Outflow is what the case has taken from the account CARD, in minor units.
func (c Case) Outflow() int64 {
	switch {
	case c.Unbooked:
		return 0
	case c.Movements > 0:
		return c.Taken.Minor
	case c.What == events.FailedRefund:
		return -c.Amount.Minor
	case c.What == events.OutsideRefund && !c.is("canceled", "failed"):
		return c.Amount.Minor
	case c.What == events.Dispute && c.is("needs_response", "under_review", "lost"):
		return c.Amount.Minor
	}
	return 0
}

func (c Case) is(statuses ...events.CaseStatus) bool { return slices.Contains(statuses, c.Status) }

// AwaitsBank reports whether a dispute has been answered, and is not decided yet.
func (c Case) AwaitsBank() bool { return c.is("warning_under_review", "under_review") }

// NeedsPerson reports whether the case is open.
func (c Case) NeedsPerson() bool {
	switch {
	case c.Resolution.As != "", c.What == events.FailedAttempt, c.AwaitsBank():
		return false
	case c.is("warning_closed", "charge_refunded", "prevented", "won"):
		return c.Settled != c.Outflow()
	}
	return true
}

// CheckEnd refuses to leave a debt to the customer in the books with no one looking after it.
func (c Case) CheckEnd(as events.Settlement) error {
	if as == events.Accepted && c.What == events.FailedRefund {
		return errors.New("the customer is still owed this refund, so it can only be settled outside or written off")
	}
	return nil
}

func (c Case) account() Account {
	switch c.What {
	case events.Dispute:
		return Disputes
	case events.OutsideRefund:
		return OutsideRefunds
	default:
		return RefundsOwed
	}
}

// cardNews is what a webhook says of a payment that was made for an order of this id.
type cardNews struct {
	events.CardCase
	intent string
	// deployment is the one that the payment names, if any, and receiver is this one.
	deployment, receiver string
	// call is the id of the call that made a refund of Rondo's.
	call string
	// successor says whether a redrive of that call has made another refund.
	successor successor
}

type successor int

const (
	successorUnknown successor = iota
	noSuccessor
	hasSuccessor
)

func (cardNews) Kind() events.Kind { return events.Kind{Type: "rondo.payment.card_news"} }

var (
	errNotOurs       = errors.New("the payment is another deployment's")
	errChargeUnheard = errors.New("the order's charge is not in the books yet")
	errPaidBack      = errors.New("whose case is open: close it and redrive this to refund the return as well, or resolve the return if that was its money")
	errAskSuccessor  = errors.New("only Stripe knows whether this is the refund that was booked")
)

// isAbout tells the order's payment from that of another deployment's order with the same id.
func (n cardNews) isAbout(p Payment) bool {
	if n.deployment == "" { // release 1 named none
		return p.Card.PaymentIntent == n.intent || p.Card.PaymentIntent == events.ErasedIntent
	}
	return p.Card.PaymentIntent == n.intent || n.deployment == n.receiver
}

// hearNews books what a webhook says.
func (s State) hearNews(n cardNews) (Change, error) {
	p := s.Payment
	switch {
	case !n.isAbout(p):
		return Change{}, errNotOurs
	case p.Status == "" || p.Status == Charging:
		return Change{}, errChargeUnheard
	}
	if known, isKnown := s.cases[n.ID]; isKnown {
		n.What, n.Unbooked = known.What, known.Unbooked
		return s.updateCase(n.CardCase)
	}
	n.Unbooked = !p.hasCharged(n.intent)
	if n.What == events.FailedRefund {
		switch {
		case !p.hasBooked(n.ForOrder, n.call), n.successor == hasSuccessor:
			n.What = events.FailedAttempt
		case n.successor == successorUnknown:
			return Change{}, errAskSuccessor
		}
	}
	return s.updateCase(n.CardCase)
}

// hasCharged reports whether the charge of a PaymentIntent is in the books.
func (p Payment) hasCharged(intent string) bool {
	isOwn := p.Card.PaymentIntent == intent || p.Card.PaymentIntent == events.ErasedIntent
	return isOwn && p.Status != Void && p.Status != Declined
}

// hasBooked reports whether the refund that a call asked for is in the books as paid to the card.
func (p Payment) hasBooked(order events.ForOrder, call string) bool {
	isCall := func(step cardStep, reference events.Reference) bool {
		c := cardCall{Charge: events.Charge{ForOrder: order}, Step: step}
		c.Credit.Reference = reference
		return events.New(Name, c).ID == call
	}
	for reference, refund := range p.Returns {
		if isCall(credit, reference) {
			return refund.Done && refund.Resolution.As == ""
		}
	}
	return p.Status == Refunded && isCall(reverse, "")
}

// updateCase takes a case's status and its money, each unless it is no later than what is known.
func (s State) updateCase(now events.CardCase) (Change, error) {
	before := s.cases[now.ID]
	laterStatus := slices.Index(caseStatuses, now.Status) > slices.Index(caseStatuses, before.Status)
	switch {
	case !laterStatus && now.Movements <= before.Movements:
		return Change{}, events.ErrRepeat
	case !laterStatus:
		now.Status = before.Status
	case now.Movements < before.Movements:
		now.Movements, now.Taken = before.Movements, before.Taken
	}
	after := before
	after.CardCase = now
	moved := after.Outflow() - before.Outflow()
	if moved != 0 {
		after.Resolution = events.Resolution{}
	}
	return Change{
		Entries:  transfer(after.account(), Card, moved),
		Out:      events.CaseUpdated{CardCase: now},
		cardCase: after,
	}, nil
}

// closeCase books a person's decision, unless the case has moved on since they saw it.
func (s State) closeCase(m events.CloseCase) (Change, error) {
	c, found := s.cases[m.ID]
	switch {
	case !found:
		return Change{}, events.Contradicts(m, fmt.Sprintf("the order has no case %q", m.ID))
	case c.Resolution.As != "":
		return Change{}, m.Resolution.After(c.Resolution)
	case c.Status != m.Status || m.Movements != 0 && c.Movements != m.Movements || !c.NeedsPerson():
		return Change{}, events.Overrule("the case had moved on, and was " + string(c.Status))
	}
	if err := c.CheckEnd(m.Resolution.As); err != nil {
		return Change{}, events.Contradicts(m, err.Error())
	}
	change := Change{Out: events.CaseClosed(m)}
	c.Resolution = m.Resolution
	// To write off a refund or a dispute is to bear it, and its own account already says so.
	if m.Resolution.As == events.SettledOutside || c.What == events.FailedRefund {
		change.Entries = transfer(Account(m.Resolution.As), c.account(), c.Outflow()-c.Settled)
		c.Settled = c.Outflow()
	}
	change.cardCase = c
	return change, nil
}

func (s State) refundReturnOnce(m events.RefundReturn) (Change, error) {
	change, err := s.refundReturn(m)
	if doubt := s.checkNotPaidBack(); doubt != nil && change.call.Step == credit {
		return Change{}, doubt
	}
	return change, err
}

// checkNotPaidBack leaves a return to a person while the card may already have had that money in another way.
func (s State) checkNotPaidBack() error {
	for _, c := range s.cases {
		if c.NeedsPerson() && c.Outflow() > 0 {
			return fmt.Errorf("the card has had %s back by %s, %w", events.Money{Minor: c.Outflow(), Currency: c.Amount.Currency}, c.ID, errPaidBack)
		}
	}
	return nil
}
