package payment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// The accounts that stand against CARD for a case.
const (
	OutsideRefunds Account = "OUTSIDE_REFUNDS"
	RefundsOwed    Account = "REFUNDS_OWED"
	Disputes       Account = "DISPUTES"
)

const caseClosed entryKind = "CASE_CLOSED"

// Case is money that moved on an order's card without Rondo's doing.
type Case struct {
	events.CardCase
	// Settled is the part of the outflow that a person has moved to a settlement's account.
	Settled int64
	// Resolution is zero until a person closes the case, and again once its money has moved since.
	Resolution events.Resolution
}

// Outflow is what the case has taken from the account CARD, in minor units.
func (c Case) Outflow() int64 { return provider.Outflow(c.CardCase) }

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

// isAbout tells the order's payment from that of another deployment's order with the same id.
func isAbout(n provider.News, p Payment) bool {
	if n.Deployment == "" { // release 1 named none
		return p.Card.PaymentIntent == n.Intent || p.Card.PaymentIntent == events.ErasedIntent
	}
	return p.Card.PaymentIntent == n.Intent || n.Deployment == n.Receiver
}

// hearNews books what a webhook says.
func (s State) hearNews(n provider.News) (Change, error) {
	p := s.Payment
	switch {
	case !isAbout(n, p):
		return Change{}, provider.ErrNotOurs
	case p.Status == "" || p.Status == Charging:
		return Change{}, provider.ErrChargeUnheard
	}
	if known, isKnown := s.cases[n.ID]; isKnown {
		n.What, n.Unbooked = known.What, known.Unbooked
		return s.updateCase(n.CardCase)
	}
	n.Unbooked = !p.hasCharged(n.Intent)
	if n.What == events.FailedRefund {
		switch {
		case !p.hasBooked(n.ForOrder, n.Call), n.Successor == provider.HasSuccessor:
			n.What = events.FailedAttempt
		case n.Successor == provider.SuccessorUnknown:
			return Change{}, provider.ErrAskSuccessor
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
	isCall := func(step provider.Step, reference events.Reference) bool {
		c := provider.Call{Charge: events.Charge{ForOrder: order}, Step: step}
		c.Credit.Reference = reference
		return events.New(Name, c).ID == call
	}
	for reference, refund := range p.Returns {
		if isCall(provider.Credit, reference) {
			return refund.Done && refund.Resolution.As == ""
		}
	}
	return p.Status == Refunded && isCall(provider.Reverse, "")
}

// updateCase takes a case's status and its money, each unless it is no later than what is known.
func (s State) updateCase(now events.CardCase) (Change, error) {
	before := s.cases[now.ID]
	laterStatus := slices.Index(provider.CaseStatuses, now.Status) > slices.Index(provider.CaseStatuses, before.Status)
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
	if doubt := s.checkNotPaidBack(); doubt != nil && change.call.Step == provider.Credit {
		return Change{}, doubt
	}
	return change, err
}

// checkNotPaidBack leaves a return to a person while the card may already have had that money in another way.
func (s State) checkNotPaidBack() error {
	for _, c := range s.cases {
		if c.NeedsPerson() && c.Outflow() > 0 {
			return fmt.Errorf("the card has had %s back by %s, %w", events.Money{Minor: c.Outflow(), Currency: c.Amount.Currency}, c.ID, provider.ErrPaidBack)
		}
	}
	return nil
}
