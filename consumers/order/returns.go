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
	if at := o.indexOfReturn(reference); at >= 0 {
		return o.Returns[at]
	}
	return Return{}
}

func (o State) indexOfReturn(reference events.Reference) int {
	return slices.IndexFunc(o.Returns, func(r Return) bool { return r.Reference == reference })
}

// takeBack accepts a return or refuses it. Either uses up its reference, so that a repeat cannot fare otherwise.
func (o State) takeBack(m events.ReturnOrder) (State, events.Payload, error) {
	earlier := o.Return(m.Reference)
	switch {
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
	credit := events.Credit{Return: m.Return, CustomerID: o.Content.CustomerID, Refund: o.money(refund.total)}
	credit.Tax = o.moneyIfAny(refund.tax)
	credit.Shipping = o.moneyIfAny(refund.shipping)
	credit.Lines = events.Merge(m.Lines)
	credit.NoStock = slices.DeleteFunc(o.Content.NoStock(), func(sku events.SKU) bool {
		return !slices.ContainsFunc(m.Lines, func(line events.Item) bool { return line.SKU == sku })
	})
	return o.with(accepted(credit, Refunding)), events.RefundReturn{Credit: credit}, nil
}

func (o State) money(minor int64) events.Money {
	return events.Money{Minor: minor, Currency: o.Total.Currency}
}

func (o State) moneyIfAny(minor int64) events.Money {
	if minor == 0 {
		return events.Money{}
	}
	return o.money(minor)
}

// refunded ends a return once payment has given its money back.
func (o State) refunded(m events.ReturnRefunded) (State, events.Payload, error) {
	r := o.Return(m.Reference)
	switch {
	case r.Status == "" || r.Refund != m.Refund:
		return o, nil, events.Contradicts(m, fmt.Sprintf("it has no return %q of %s", m.Reference, m.Refund))
	case r.Status == Refunding:
		r.Status = Returned
		r.Resolution = m.Resolution
		return o.with(r), events.OrderReturned{Credit: r.Credit}, nil
	}
	return o, nil, nil
}

func accepted(c events.Credit, status ReturnStatus) Return {
	return Return{Credit: c, Status: status, Digest: c.Digest()}
}

func refused(m events.Return, why string) Return {
	withoutLines := events.Return{ForOrder: m.ForOrder, Reference: m.Reference}
	return Return{Credit: events.Credit{Return: withoutLines}, Status: Refused, Refusal: why, Digest: m.Digest()}
}

// with adds or replaces a return, in a list of its own.
func (o State) with(r Return) State {
	o.Returns = slices.Clone(o.Returns)
	if at := o.indexOfReturn(r.Reference); at >= 0 {
		o.Returns[at] = r
	} else {
		o.Returns = append(o.Returns, r)
	}
	return o
}
