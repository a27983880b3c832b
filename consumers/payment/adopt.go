package payment

import "github.com/rondo/rondo/events"

// adopt takes one of payment's own messages as a fact, after a restore. What the backup
// already knew does nothing. A charge is adopted even before the deposit that covered it.
func adopt(s State, message events.Payload) (change Change, _ error) {
	switch m := message.(type) {
	case events.Deposited:
		change, _ = s.deposit(events.Deposit(m))
	case events.PaymentCaptured:
		if s.Payment.Status == "" {
			change = capture(m.Charge, m.Fee.Minor)
		}
	case events.PaymentDeclined:
		if s.Payment.Status == "" {
			change = decline(m.Charge, m.Cause)
		}
	case events.PaymentRefunded:
		change, _ = s.refund(m, m.Amount.Minor > s.Payment.Total.Minor, m.Resolution)
	}
	change.Out = nil
	return change, nil
}
