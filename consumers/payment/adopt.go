package payment

import "github.com/rondo/rondo/events"

// adopt takes one of payment's own messages as a fact, after a restore. What the backup
// already knew does nothing. A charge is adopted even before the deposit that covered it.
func adopt(s State, message events.Payload) (change Change, err error) {
	undecided := s.Payment.Status == "" || s.Payment.Status == Charging
	switch m := message.(type) {
	case events.Deposited, events.BalanceAdjusted:
		change, err = s.record(m, m)
	case events.PaymentCaptured:
		if undecided {
			s.Payment.Card.PaymentIntent, s.Payment.Card.Reference = m.PaymentIntent, m.CardReference
			change = s.capture(m.Charge, m.Fee.Minor)
		}
	case events.PaymentDeclined:
		if undecided {
			change = s.decline(m.Charge, m.Cause)
		}
	case events.PaymentRefunded:
		if card := (events.Card{PaymentIntent: m.PaymentIntent, Reference: m.CardReference}); card != (events.Card{}) {
			charge := events.Charge{ForOrder: m.ForOrder, CustomerID: m.CustomerID, Total: m.Amount}
			change, err = s.undoCharge(m, charge, card)
		} else {
			withFee := m.Amount.Minor > s.Payment.Total.Minor
			change, err = s.undo(m, withFee, m.Resolution)
		}
	case events.CaseUpdated:
		change, err = s.updateCase(m.CardCase)
	case events.CaseClosed:
		change, err = s.closeCase(events.CloseCase(m))
	case events.ReturnRefunded:
		if s.Payment.Status == Captured {
			change, err = s.credited(m.Credit)
		}
	}
	change.Out = nil
	return change, err
}
