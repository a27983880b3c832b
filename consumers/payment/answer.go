package payment

import (
	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// Answer reports whether payment has acted on a message of the order service, or on what followed from it, and
// returns the message that it sent then. Decide sends the same ones. While the card provider has yet to reply,
// the message stands for the call to it, and has no topic.
func (s State) Answer(asked events.Payload) (sent events.Payload, done bool) {
	p := s.Payment
	order := events.ForOrder{OrderID: events.OrderID(asked.Key())}
	calling := provider.Call{Charge: p.charge(order)}
	switch m := asked.(type) {
	case events.OrderPlaced:
		if p.Status == Captured || p.Status == Declined {
			return p.outcome(order), true
		}
		if p.Status == Charging {
			return calling, true
		}
	case events.RefundPayment:
		if s.Compensated {
			return p.undone(order, p.Resolution), true
		}
		if p.Undoing {
			return calling, true
		}
	case events.RefundReturn:
		refund, begun := p.Returns[m.Reference]
		if refund.Done {
			m.Resolution = refund.Resolution
			return events.ReturnRefunded(m), true
		}
		if begun {
			return calling, true
		}
	}
	return nil, false
}

func (p Payment) charge(order events.ForOrder) events.Charge {
	return events.Charge{ForOrder: order, CustomerID: p.Customer, Total: p.Total}
}

// outcome announces that a payment is captured or declined.
func (p Payment) outcome(order events.ForOrder) events.Payload {
	if p.Status == Declined {
		return events.PaymentDeclined{Charge: p.charge(order), Cause: p.Decline}
	}
	captured := events.PaymentCaptured{Charge: p.charge(order), PaymentIntent: p.Card.PaymentIntent, CardReference: p.Card.Reference}
	if p.Fee > 0 {
		captured.Fee = events.Money{Minor: p.Fee, Currency: p.Total.Currency}
	}
	return captured
}

// undone announces that the order holds no money any more.
func (p Payment) undone(order events.ForOrder, by events.Resolution) events.PaymentRefunded {
	undone := events.PaymentRefunded{ForOrder: order, Resolution: by}
	if p.Status != Refunded {
		return undone
	}
	undone.Amount = events.Money{Minor: p.Refunded, Currency: p.Total.Currency}
	if p.payer() == Card {
		undone.CustomerID = p.Customer
		undone.PaymentIntent, undone.CardReference = p.Card.PaymentIntent, p.Card.Reference
	}
	return undone
}
