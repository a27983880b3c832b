package payment

import (
	"time"

	"github.com/rondo/rondo/events"
)

type cardStep string

// A PaymentIntent is charged at most once, and never after it is cancelled. So its id is
// committed before any money moves, and from then on Stripe can always say what happened.
const (
	open    cardStep = "open"    // find or make the PaymentIntent of a saved card, unconfirmed
	collect cardStep = "collect" // confirm or capture it
	reverse cardStep = "reverse" // cancel it, or if it was charged refund it
	credit  cardStep = "credit"  // refund a return
)

// cardCall is a request to Stripe.
type cardCall struct {
	events.Charge
	Step   cardStep      `json:"step"`
	Card   events.Card   `json:"card"`
	Credit events.Credit `json:"credit,omitzero"`
	// Deadline is the order's. An outage can delay a call past it, and a charge then would only have to be refunded.
	Deadline time.Time `json:"deadline,omitzero"`
	// Deployment tells this shop's calls from another's on the same account. Calls stored by format 1 have none.
	Deployment string `json:"deployment,omitempty"`
}

func (cardCall) Kind() events.Kind  { return events.Kind{Type: "rondo.payment.card"} }
func (c cardCall) Identity() string { return string(c.Step) + " " + string(c.Credit.Reference) }

// cardReply is a call's certain outcome, with the PaymentIntent filled in if there is one.
type cardReply struct {
	cardCall
	charged bool
	decline events.Decline
}

// ask stores a payment, and has a call made for it.
func ask(order events.ForOrder, p Payment, step cardStep) Change {
	return Change{Payment: p, call: cardCall{Charge: events.Charge{ForOrder: order, CustomerID: p.Customer, Total: p.Total}, Step: step, Card: p.Card}}
}

func chargeCard(m events.StockReserved) Change {
	p := Payment{Status: Charging, Customer: m.CustomerID, Total: m.Total, Card: *m.Card}
	change := ask(m.ForOrder, p, open)
	if change.call.Deadline = m.Deadline; m.Card.Authorised() {
		change.call.Step = collect
	}
	return change
}

// refundCard asks Stripe even without a row: the card may hold money from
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

// review refuses the redrive of a call that a cancel or a person's decision has overtaken: it would move money that the books do not expect.
func (s State) review(c cardCall) error {
	switch p := s.Payment; {
	case c.Step == credit && !p.Returns[c.Credit.Reference].Done:
	case c.Step == reverse && !s.Compensated:
	case (c.Step == open || c.Step == collect) && p.Status == Charging && !p.Undoing:
	default:
		return events.ErrRepeat
	}
	return nil
}

// hear takes a reply. One that another has overtaken does nothing.
func (s State) hear(r cardReply) (Change, error) {
	switch p := s.Payment; {
	case r.Step == credit:
		return s.credited(r.Credit)
	case r.Step == reverse && r.charged:
		return s.undoCharge(r, r.Charge, r.Card)
	case r.Step == reverse && p.Status == Captured:
		return Change{}, events.Contradicts(r, "its payment is CAPTURED, and Stripe knows no charge")
	case r.Step == reverse:
		return s.undo(r, false, events.Resolution{})
	case p.Status != Charging:
	case r.decline != "":
		return s.decline(r.Charge, r.decline), nil
	case r.charged:
		return s.capture(r.Charge, 0), nil
	case r.Step == open && !p.Undoing:
		p.Card, r.Step = r.Card, collect
		return Change{Payment: p, call: r.cardCall}, nil
	}
	return Change{}, nil
}

// undoCharge books a card's refund, and first its charge if that was not heard of.
func (s State) undoCharge(m events.Payload, c events.Charge, card events.Card) (Change, error) {
	var charged Change
	if s.Payment.Card = card; s.Payment.Status == "" || s.Payment.Status == Charging {
		charged = s.capture(c, 0)
		s.Payment = charged.Payment
	}
	change, err := s.undo(m, false, events.Resolution{})
	change.Entries = append(charged.Entries, change.Entries...)
	return change, err
}
