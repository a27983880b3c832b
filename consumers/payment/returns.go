package payment

import (
	"fmt"
	"maps"
	"time"

	"github.com/rondo/rondo/consumers/payment/internal/provider"
	"github.com/rondo/rondo/events"
)

// Refund is the money of one return, in minor units.
type Refund struct {
	Amount int64 `json:"amount"`
	// Done is false while a card's refund is on its way.
	Done       bool              `json:"done"`
	Resolution events.Resolution `json:"resolution,omitzero"`
	At         time.Time         `json:"at"`
	// Tax and Shipping are parts of the amount.
	Tax      int64 `json:"tax,omitzero"`
	Shipping int64 `json:"shipping,omitzero"`
}

// refundReturn keeps its own count, so that returns never exceed what was captured, whoever asks.
func (s State) refundReturn(m events.RefundReturn) (Change, error) {
	p := s.Payment
	left := p.leftToRefund()
	earlier, found := p.Returns[m.Reference]
	switch {
	case p.Status != Captured || p.Undoing:
		return Change{}, events.Contradicts(m, "no payment stands captured for it")
	case found && earlier.Amount != m.Refund.Minor:
		return Change{}, events.Contradicts(m, fmt.Sprintf("return %q was for another amount", m.Reference))
	case found && m.Resolution.As == "":
		return Change{}, events.ErrRepeat
	case !found && (m.Refund.Currency != left.Currency || m.Refund.Minor > left.Minor):
		return Change{}, events.Contradicts(m, fmt.Sprintf("only %s is left to refund", left))
	case p.payer() == Card && m.Refund.Minor > 0 && m.Resolution.As == "":
		change := ask(m.ForOrder, s.withReturn(m.Credit, false), provider.Credit)
		change.call.Credit = m.Credit
		change.call.Total = m.Refund
		return change, nil
	}
	return s.credited(m.Credit)
}

func (p Payment) leftToRefund() events.Money {
	left := p.Total
	for _, r := range p.Returns {
		left.Minor -= r.Amount
	}
	return left
}

// credited books a return's refund by new entries, or as a person resolved.
func (s State) credited(c events.Credit) (Change, error) {
	if earlier := s.Payment.Returns[c.Reference]; earlier.Done {
		return Change{}, c.Resolution.After(earlier.Resolution)
	}
	to := s.Payment.payer()
	if c.Resolution.As != "" {
		to = Account(c.Resolution.As)
	}
	return Change{
		Payment: s.withReturn(c, true),
		Entries: []Entry{{Sales, -c.Refund.Minor}, {to, c.Refund.Minor}},
		Out:     events.ReturnRefunded{Credit: c},
	}, nil
}

// withReturn returns the payment with a return added or replaced, in a map of its own.
func (s State) withReturn(c events.Credit, done bool) Payment {
	p := s.Payment
	p.Returns = map[events.Reference]Refund{}
	maps.Copy(p.Returns, s.Payment.Returns)
	p.Returns[c.Reference] = Refund{
		Amount: c.Refund.Minor, Tax: c.Tax.Minor, Shipping: c.Shipping.Minor,
		Done: done, Resolution: c.Resolution, At: s.Now,
	}
	return p
}
