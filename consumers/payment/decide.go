package payment

import (
	"time"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// Status is where an order's payment stands. It is empty if there is none.
type Status string

// A payment that a person ended has their events.Settlement as its status.
const (
	Charging Status = "CHARGING" // a card's outcome is not known yet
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
	// Card is zero if the balance pays. Undoing says that its refund is wanted.
	Card    events.Card
	Undoing bool
	Returns map[events.Reference]Refund
	// Parts is what the total is made of. It is zero if the charge did not say.
	Parts events.Parts
}

func (p Payment) payer() Account {
	if p.Card == (events.Card{}) {
		return Customer
	}
	return Card
}

// Account is a side of the double-entry ledger.
type Account string

// A payment that a person ended moves to an account named after their events.Settlement.
const (
	Customer    Account = "CUSTOMER"
	Card        Account = "CARD"
	Funding     Account = "FUNDING"
	Corrections Account = "CORRECTIONS"
	Sales       Account = "SALES"
	Fees        Account = "FEES"
)

// Entry is a signed amount for an account. The entries of a change sum to zero.
type Entry struct {
	Account Account
	Amount  int64
}

func transfer(from, to Account, amount int64) []Entry {
	return []Entry{{Account: from, Amount: -amount}, {Account: to, Amount: amount}}
}

// State is what one message is decided on.
type State struct {
	Payment Payment
	// Compensated says that the order's refund token is claimed.
	Compensated bool
	// Balance is the customer's in the message's currency, if they have an account in it.
	Balance *int64
	// Fee is charged on top of a total in that currency.
	Fee int64
	Now time.Time

	earlier movement // under the message's reference
	cases   map[events.CaseID]Case
}

// Change is what to store and send. Its zero value does nothing.
type Change struct {
	Payment    Payment
	ClaimToken bool
	Entries    []Entry
	Out        events.Payload

	movement movement
	call     provider.Call
	cardCase Case
}

// Decide returns what a message does to the money.
func Decide(s State, message events.Payload) (Change, error) {
	switch m := message.(type) {
	case events.Deposit:
		return s.record(m, events.Deposited(m))
	case events.AdjustBalance:
		return s.adjust(m)
	case events.StockReserved:
		if m.Next == "" {
			bill := events.Bill{CustomerID: m.CustomerID, Total: m.Total, Card: m.Card, Deadline: m.Deadline}
			bill.Breakdown = m.Breakdown
			return s.charge(m.ForOrder, bill).passOn(m.Allocation), nil
		}
	case events.StepSucceeded:
		if m.Bill != nil {
			return s.charge(m.ForOrder, *m.Bill), nil
		}
	case events.StepSkipped:
		return Decide(s, m.StepSucceeded)
	case events.RefundPayment:
		return s.refund(m)
	case events.ResolvePayment:
		return s.undo(m, false, m.Resolution)
	case events.RefundReturn:
		return s.refundReturnOnce(m)
	case events.CloseCase:
		return s.closeCase(m)
	case provider.News:
		return s.hearNews(m)
	case provider.Call:
		return Change{}, s.review(m)
	case provider.Reply:
		return s.hear(m)
	}
	return Change{}, nil
}

// charge does nothing if the order has any row, a tombstone too. Past the deadline
// it says nothing either: the order worker's refund command settles the order.
func (s State) charge(order events.ForOrder, m events.Bill) Change {
	tooLate := !m.Deadline.IsZero() && s.Now.After(m.Deadline)
	if s.Payment.Status != "" || tooLate {
		return Change{}
	}
	s.Payment.Parts = m.Breakdown.Parts(m.Total)
	charge := events.Charge{ForOrder: order, CustomerID: m.CustomerID, Total: m.Total}
	switch {
	case m.Total.Minor == 0 && (m.Card == nil || m.Card.PaymentIntent == ""):
		return s.capture(charge, 0)
	case m.Card != nil:
		return chargeCard(order, m)
	case s.Balance == nil:
		return s.decline(charge, events.UnknownAccount)
	case *s.Balance < m.Total.Minor+s.Fee:
		return s.decline(charge, events.InsufficientFunds)
	}
	return s.capture(charge, s.Fee)
}

func (s State) capture(c events.Charge, fee int64) Change {
	p := s.Payment
	p.Status = Captured
	p.Customer = c.CustomerID
	p.Total = c.Total
	p.Fee = fee
	entries := []Entry{
		{Account: p.payer(), Amount: -c.Total.Minor - fee},
		{Account: Sales, Amount: c.Total.Minor},
		{Account: Fees, Amount: fee},
	}
	return Change{Payment: p, Entries: entries, Out: p.outcome(c.ForOrder)}
}

func (s State) decline(c events.Charge, cause events.Decline) Change {
	p := s.Payment
	p.Status = Declined
	p.Customer = c.CustomerID
	p.Total = c.Total
	p.Decline = cause
	return Change{Payment: p, Out: p.outcome(c.ForOrder)}
}

func (s State) refund(m events.RefundPayment) (Change, error) {
	if s.Payment.cardMayHoldMoney(m) {
		return s.refundCard(m)
	}
	withFee := m.Reason == events.TimedOut || m.Reason == events.Refused // neither is the customer's doing
	return s.undo(m, withFee, events.Resolution{})
}

// cardMayHoldMoney reports whether only the card provider can undo the payment.
func (p Payment) cardMayHoldMoney(m events.RefundPayment) bool {
	switch p.Status {
	case "":
		return m.Card != nil
	case Captured:
		return p.payer() == Card && p.Returns == nil
	default:
		return p.Status == Charging
	}
}

// undo books a payment's refund by new entries, or ends it as a person resolved.
func (s State) undo(m events.Payload, withFee bool, by events.Resolution) (Change, error) {
	if s.Compensated {
		return Change{}, by.After(s.Payment.Resolution)
	}
	p := s.Payment
	change := Change{ClaimToken: true}
	switch {
	case p.Returns != nil:
		return Change{}, events.Contradicts(m, "it was confirmed, and has returns")
	case p.Status == Captured && by.As != "":
		p.Status, p.Resolution = Status(by.As), by
		change.Payment = p
		change.Entries = transfer(Sales, Account(by.As), p.Total.Minor)
	case p.Status == Captured:
		change.Payment, change.Entries = p.refund(withFee)
	case p.Status == "" || p.Status == Charging: // the charge may still be on its way
		p.Status, p.Resolution = Void, by
		change.Payment = p
	case p.Status != Declined && by.As == "": // a person's word ends even a contradiction
		return Change{}, events.Contradicts(m, "its payment is "+string(p.Status))
	}
	change.Out = change.Payment.undone(events.ForOrder{OrderID: events.OrderID(m.Key())}, by)
	return change, nil
}

// refund gives a captured payment back to its payer.
func (p Payment) refund(withFee bool) (Payment, []Entry) {
	var fee int64
	if withFee {
		fee = p.Fee
	}
	p.Status = Refunded
	p.Refunded = p.Total.Minor + fee
	return p, []Entry{
		{Account: Sales, Amount: -p.Total.Minor},
		{Account: Fees, Amount: -fee},
		{Account: p.payer(), Amount: p.Refunded},
	}
}
