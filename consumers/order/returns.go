package order

import (
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
)

const maxReturns = 200

// ReturnStatus is where a return stands. Its order stays CONFIRMED.
type ReturnStatus string

// A return is never compensated: once accepted, it only goes forward.
const (
	Refunding ReturnStatus = "REFUNDING"
	Returned  ReturnStatus = "RETURNED"
	Refused   ReturnStatus = "REFUSED"
)

// Return is one of an order's returns. A refused one keeps no lines.
type Return struct {
	events.Credit
	Status  ReturnStatus `json:"status"`
	Refusal string       `json:"refusal,omitempty"`
	Digest  uuid.UUID    `json:"digest"`
}

// Return returns the one with a reference. Its status is empty if there is none.
func (o State) Return(reference events.Reference) Return {
	if at := slices.IndexFunc(o.Returns, func(r Return) bool { return r.Reference == reference }); at >= 0 {
		return o.Returns[at]
	}
	return Return{}
}

// takeBack accepts a return or refuses it. Either uses up its reference, so that a repeat cannot fare otherwise.
func (o State) takeBack(m events.ReturnOrder) (State, events.Payload, error) {
	switch earlier := o.Return(m.Reference); {
	case earlier.Digest == m.Digest():
		return o, nil, nil
	case earlier.Status != "":
		return o, nil, events.Contradicts(m, fmt.Sprintf("return %q was made with other content", m.Reference))
	case o.Status == "":
		return o, nil, events.Contradicts(m, o.describe())
	case len(o.Returns) >= maxReturns:
		return o, nil, events.Contradicts(m, fmt.Sprintf("it has reached the limit of %d returns", maxReturns))
	}
	refund, refusal := o.price(m.Return)
	if refusal != "" {
		return o.with(refused(m.Return, refusal)), events.ReturnRefused{Return: m.Return, Refusal: refusal}, nil
	}
	credit := events.Credit{Return: m.Return, CustomerID: o.Content.CustomerID, Refund: events.Money{Minor: refund, Currency: o.Total.Currency}}
	credit.Lines = events.Merge(m.Lines)
	return o.with(accepted(credit, Refunding)), events.RefundReturn{Credit: credit}, nil
}

// price returns what to refund, or why not. Together, returns never exceed what was sold or paid.
func (o State) price(m events.Return) (refund int64, refusal string) {
	left, before := o.Total, []events.Item(nil)
	for _, r := range o.Returns {
		left.Minor, before = left.Minor-r.Refund.Minor, append(before, r.Lines...)
	}
	asked, badAmount := o.Total.Currency.Parse(m.Amount)
	switch excess, tooMany := events.Excess(o.Content.Items(), before, m.Lines); {
	case o.Status != Confirmed:
		return 0, o.describe() + ", not CONFIRMED"
	case len(m.Lines) > 0 && o.Content.Lines == nil:
		return 0, "the order is archived, so a return can name only an amount"
	case len(m.Lines) > 0 && tooMany:
		return 0, fmt.Sprintf("returns would come to %d of %q, and %d were sold", excess.Wanted, excess.SKU, excess.Available)
	case m.Amount == "": // by difference, so that rounding loses nothing over several returns
		return min(left.Minor, o.Content.Worth(append(before, m.Lines...))-o.Content.Worth(before)), ""
	case badAmount != nil:
		return 0, "amount " + badAmount.Error()
	case asked > left.Minor:
		return 0, fmt.Sprintf("only %s is left to refund", left)
	}
	return asked, ""
}

func (o State) refunded(m events.ReturnRefunded) (State, events.Payload, error) {
	switch r := o.Return(m.Reference); {
	case r.Status == "" || r.Refund != m.Refund:
		return o, nil, events.Contradicts(m, fmt.Sprintf("it has no return %q of %s", m.Reference, m.Refund))
	case r.Status == Refunding:
		r.Status, r.Resolution = Returned, m.Resolution
		return o.with(r), events.OrderReturned{Credit: r.Credit}, nil
	}
	return o, nil, nil
}

func accepted(c events.Credit, status ReturnStatus) Return {
	return Return{Credit: c, Status: status, Digest: c.Digest()}
}

func refused(m events.Return, why string) Return {
	return Return{events.Credit{Return: events.Return{ForOrder: m.ForOrder, Reference: m.Reference}}, Refused, why, m.Digest()}
}

// with adds or replaces a return, in a list of its own.
func (o State) with(r Return) State {
	o.Returns = slices.Clone(o.Returns)
	if at := slices.IndexFunc(o.Returns, func(earlier Return) bool { return earlier.Reference == r.Reference }); at >= 0 {
		o.Returns[at] = r
	} else {
		o.Returns = append(o.Returns, r)
	}
	return o
}
