package payment

import (
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
)

type cardStep string

// A card's payment, its intent, is charged at most once, and never after it is cancelled. So its id is
// committed before any money moves, and from then on the provider can always say what happened.
const (
	open    cardStep = "open"    // find or make the intent of a saved card, unconfirmed
	collect cardStep = "collect" // confirm or capture it
	reverse cardStep = "reverse" // cancel it, or if it was charged refund it
	credit  cardStep = "credit"  // refund a return
)

// cardCall is a request to the card provider.
type cardCall struct {
	events.Charge
	Step   cardStep      `json:"step"`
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

func (cardCall) Kind() events.Kind { return events.Kind{Type: "rondo.payment.card"} }

// Identity gives a call its id, and so its idempotency key, which must differ between deployments on one account.
//
// A refund is the exception. The provider finds an earlier one by this id, so a copy of version 1 must derive the same,
// or it would refund again. Its key differs anyway, as it also holds the moment at which the call was stored.
func (c cardCall) Identity() string {
	identity := string(c.Step) + " " + string(c.Credit.Reference)
	if c.charges() && c.Deployment != "" {
		identity += "\n" + c.Deployment
	}
	return identity
}

func (c cardCall) charges() bool { return c.Step == open || c.Step == collect }

// cardReply is a call's certain outcome, with the card's intent filled in if there is one.
type cardReply struct {
	cardCall
	charged bool
	decline events.Decline
	refund  events.CaseID
}

// ask stores a payment, and has a call made for it.
func ask(order events.ForOrder, p Payment, step cardStep) Change {
	charge := events.Charge{ForOrder: order, CustomerID: p.Customer, Total: p.Total}
	return Change{Payment: p, call: cardCall{Charge: charge, Step: step, Card: p.Card}}
}

func chargeCard(order events.ForOrder, m events.Bill) Change {
	step := open
	if m.Card.Authorised() {
		step = collect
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
	return ask(m.ForOrder, p, reverse), nil
}

// review refuses the redrive of a call that a cancel or a person's decision has overtaken:
// it would move money that the books do not expect.
func (s State) review(c cardCall) error {
	p := s.Payment
	var wanted bool
	switch c.Step {
	case open, collect:
		wanted = p.Status == Charging && !p.Undoing
	case reverse:
		wanted = !s.Compensated
	case credit:
		wanted = !p.Returns[c.Credit.Reference].Done
	}
	if !wanted {
		return events.ErrRepeat
	}
	if c.Step == credit {
		return s.checkNotPaidBack()
	}
	return nil
}

// hear takes a reply.
func (s State) hear(r cardReply) (Change, error) {
	switch {
	case s.cases[r.refund].ID != "": // its webhook has overtaken the reply
		return Change{}, fmt.Errorf("refund %s has failed: %s", r.refund, s.cases[r.refund].Cause)
	case r.charges():
		return s.hearCharge(r), nil
	case r.Step == credit:
		return s.credited(r.Credit)
	case r.charged, r.Card.Reference != "" && s.Payment.Status == Captured: // the shop's own provider says only that nothing is left
		return s.undoCharge(r, r.Charge, r.Card)
	case s.Payment.Status == Captured:
		return Change{}, events.Contradicts(r, "its payment is CAPTURED, and the card's provider knows no charge")
	}
	return s.undo(r, false, events.Resolution{})
}

// hearCharge takes the reply to an open or a collect. One that another has overtaken does nothing.
func (s State) hearCharge(r cardReply) Change {
	p := s.Payment
	switch {
	case p.Status != Charging:
		return Change{}
	case r.decline != "":
		return s.decline(r.Charge, r.decline)
	case r.charged:
		return s.capture(r.Charge, 0).passOn(r.Allocation)
	case r.Step == open && !p.Undoing:
		p.Card = r.Card
		next := r.cardCall
		next.Step = collect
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
