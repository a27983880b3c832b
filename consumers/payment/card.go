package payment

import (
	"fmt"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// ask stores a payment, and has a call made for it.
func ask(order events.ForOrder, p Payment, step provider.Step) Change {
	charge := events.Charge{ForOrder: order, CustomerID: p.Customer, Total: p.Total}
	return Change{Payment: p, call: provider.Call{Charge: charge, Step: step, Card: p.Card}}
}

func chargeCard(order events.ForOrder, m events.Bill) Change {
	step := provider.Open
	if m.Card.Authorised() {
		step = provider.Collect
	}
	change := ask(order, Payment{Status: Charging, Customer: m.CustomerID, Total: m.Total, Card: *m.Card}, step)
	change.Payment.Parts = m.Breakdown.Parts(m.Total)
	change.call.Deadline = m.Deadline
	return change
}

// refundCard asks the provider even without a row: the card may hold money from
// the checkout, or from a charge that a restored database has forgotten.
func (s State) refundCard(m events.RefundPayment) (Change, error) {
	p := s.Payment
	if p.Undoing {
		return Change{}, events.ErrRepeat
	}
	if p.Status == "" {
		p = Payment{Status: Charging, Customer: m.CustomerID, Total: m.Total, Card: *m.Card}
	}
	p.Undoing = true
	return ask(m.ForOrder, p, provider.Reverse), nil
}

// review refuses the redrive of a call that a cancel or a person's decision has overtaken:
// it would move money that the books do not expect.
func (s State) review(c provider.Call) error {
	p := s.Payment
	var wanted bool
	switch c.Step {
	case provider.Open, provider.Collect:
		wanted = p.Status == Charging && !p.Undoing
	case provider.Reverse:
		wanted = !s.Compensated
	case provider.Credit:
		wanted = !p.Returns[c.Credit.Reference].Done
	}
	if !wanted {
		return events.ErrRepeat
	}
	if c.Step == provider.Credit {
		return s.checkNotPaidBack()
	}
	return nil
}

// hear takes a reply.
func (s State) hear(r provider.Reply) (Change, error) {
	switch {
	case s.cases[r.Refund].ID != "": // its webhook has overtaken the reply
		return Change{}, fmt.Errorf("refund %s has failed: %s", r.Refund, s.cases[r.Refund].Cause)
	case r.Charges():
		return s.hearCharge(r), nil
	case r.Step == provider.Credit:
		return s.credited(r.Credit)
	case r.Charged, r.Card.Reference != "" && s.Payment.Status == Captured: // the shop's own provider says only that nothing is left
		return s.undoCharge(r, r.Charge, r.Card)
	case s.Payment.Status == Captured:
		return Change{}, events.Contradicts(r, "its payment is CAPTURED, and the card's provider knows no charge")
	}
	return s.undo(r, false, events.Resolution{})
}

// hearCharge takes the reply to an open or a collect. One that another has overtaken does nothing.
func (s State) hearCharge(r provider.Reply) Change {
	p := s.Payment
	switch {
	case p.Status != Charging:
		return Change{}
	case r.Decline != "":
		return s.decline(r.Charge, r.Decline)
	case r.Charged:
		return s.capture(r.Charge, 0).passOn(r.Allocation)
	case r.Step == provider.Open && !p.Undoing:
		p.Card = r.Card
		next := r.Call
		next.Step = provider.Collect
		return Change{Payment: p, call: next}
	}
	return Change{}
}

// undoCharge books a card's refund, and first its charge if that was not heard of.
func (s State) undoCharge(m events.Payload, c events.Charge, card events.Card) (Change, error) {
	s.Payment.Card = card
	var charged Change
	if s.Payment.Status == "" || s.Payment.Status == Charging {
		charged = s.capture(c, 0)
		s.Payment = charged.Payment
	}
	change, err := s.undo(m, false, events.Resolution{})
	change.Entries = append(charged.Entries, change.Entries...)
	return change, err
}
