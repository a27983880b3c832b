package payment

import (
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
)

// Status is where an order's payment stands. It is empty if there is none.
type Status string

// A payment that a person ended has their events.Settlement as its status.
const (
	Captured Status = "CAPTURED"
	Declined Status = "DECLINED"
	Refunded Status = "REFUNDED"
	Void     Status = "VOID" // a tombstone: the refund came before the charge
)

// Payment is what the service knows of an order. Amounts are in minor units.
type Payment struct {
	Status        Status
	Customer      events.CustomerID
	Total         events.Money
	Fee, Refunded int64
	Decline       events.Decline
	Resolution    events.Resolution
}

// Account is a side of the double-entry ledger.
type Account string

// A payment that a person ended moves to an account named after their events.Settlement.
const (
	Customer Account = "CUSTOMER"
	Funding  Account = "FUNDING"
	Sales    Account = "SALES"
	Fees     Account = "FEES"
)

// Entry is a signed amount for an account. The entries of a change sum to zero.
type Entry struct {
	Account Account
	Amount  int64
}

// State is what one message is decided on.
type State struct {
	Payment Payment
	// Compensated says that the order's refund token is claimed.
	Compensated bool
	// Deposited is the amount already paid in under the message's reference, if any.
	Deposited *int64
	// Balance is the customer's in the message's currency, if they have an account in it.
	Balance *int64
	// Fee is charged on top of a total in that currency.
	Fee int64
	Now time.Time
}

// Change is what to store and send. Its zero value does nothing.
type Change struct {
	Payment    Payment
	ClaimToken bool
	Deposit    events.Funds
	Entries    []Entry
	Out        events.Payload
}

// Decide returns what a message does to the money.
func Decide(s State, message events.Payload) (Change, error) {
	switch m := message.(type) {
	case events.Deposit:
		return s.deposit(m)
	case events.StockReserved:
		return s.charge(m), nil
	case events.RefundPayment:
		// A timeout is no fault of the customer's, so it costs them no fee.
		return s.refund(m, m.Reason == events.TimedOut, events.Resolution{})
	case events.ResolvePayment:
		return s.refund(m, false, m.Resolution)
	}
	return Change{}, nil
}

func (s State) deposit(m events.Deposit) (Change, error) {
	const maxBalance = 1000 * events.MaxMinor // far from overflow, refunds included
	switch amount := m.Money().Minor; {
	case s.Deposited != nil && *s.Deposited == amount:
		return Change{}, events.ErrRepeat
	case s.Deposited != nil:
		return Change{}, events.Contradicts(m, fmt.Sprintf("reference %q paid in %s, not %s", m.Reference, events.Money{Minor: *s.Deposited, Currency: m.Currency}, m.Money()))
	case s.Balance != nil && *s.Balance > maxBalance:
		return Change{}, events.Contradicts(m, "the balance is at its limit")
	default:
		return Change{Deposit: m.Funds, Entries: []Entry{{Funding, -amount}, {Customer, amount}}, Out: events.Deposited(m)}, nil
	}
}

// charge does nothing if the order has any row, a tombstone too. Past the deadline
// it says nothing either: the order worker's refund command settles the order.
func (s State) charge(m events.StockReserved) Change {
	if s.Payment.Status != "" || !m.Deadline.IsZero() && s.Now.After(m.Deadline) {
		return Change{}
	}
	charge := events.Charge{ForOrder: m.ForOrder, CustomerID: m.CustomerID, Total: m.Total}
	switch {
	case m.Total.Minor == 0:
		return capture(charge, 0)
	case s.Balance == nil:
		return decline(charge, events.UnknownAccount)
	case *s.Balance < m.Total.Minor+s.Fee:
		return decline(charge, events.InsufficientFunds)
	}
	return capture(charge, s.Fee)
}

func capture(c events.Charge, fee int64) Change {
	captured := events.PaymentCaptured{Charge: c}
	if fee > 0 {
		captured.Fee = events.Money{Minor: fee, Currency: c.Total.Currency}
	}
	return Change{
		Payment: Payment{Status: Captured, Customer: c.CustomerID, Total: c.Total, Fee: fee},
		Entries: []Entry{{Customer, -c.Total.Minor - fee}, {Sales, c.Total.Minor}, {Fees, fee}},
		Out:     captured,
	}
}

func decline(c events.Charge, cause events.Decline) Change {
	return Change{
		Payment: Payment{Status: Declined, Customer: c.CustomerID, Total: c.Total, Decline: cause},
		Out:     events.PaymentDeclined{Charge: c, Cause: cause},
	}
}

// refund undoes a payment by new entries, or ends it as a person resolved.
func (s State) refund(m events.Payload, withFee bool, by events.Resolution) (Change, error) {
	if s.Compensated {
		return Change{}, events.ErrRepeat
	}
	change, p := Change{ClaimToken: true}, s.Payment
	out := events.PaymentRefunded{ForOrder: events.ForOrder{OrderID: events.OrderID(m.Key())}, Resolution: by}
	switch {
	case p.Status == Captured && by.As != "":
		p.Status, p.Resolution = Status(by.As), by
		change.Payment, change.Entries = p, []Entry{{Sales, -p.Total.Minor}, {Account(by.As), p.Total.Minor}}
	case p.Status == Captured:
		if p.Status, p.Refunded = Refunded, p.Total.Minor; withFee {
			p.Refunded += p.Fee
		}
		change.Payment, change.Entries = p, []Entry{{Sales, -p.Total.Minor}, {Fees, p.Total.Minor - p.Refunded}, {Customer, p.Refunded}}
		out.Amount = events.Money{Minor: p.Refunded, Currency: p.Total.Currency}
	case p.Status == "": // the charge may still be on its way
		change.Payment = Payment{Status: Void, Resolution: by}
	case p.Status != Declined && by.As == "": // a person's word ends even a contradiction
		return Change{}, events.Contradicts(m, "its payment is "+string(p.Status))
	}
	change.Out = out
	return change, nil
}
