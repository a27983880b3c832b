package order

import (
	"fmt"
	"slices"

	"github.com/rondo/rondo/events"
)

// refund is some money of an order, in minor units. Tax and shipping are parts of the total.
type refund struct{ total, tax, shipping int64 }

// price returns what to refund, or why not. Together, returns never exceed what was sold or paid.
func (o State) price(m events.Return) (_ refund, refusal string) {
	if o.Status != Confirmed {
		return refund{}, o.describe() + ", not CONFIRMED"
	}
	if o.Content.Lines == nil && (len(m.Lines) > 0 || m.WithTax || m.WithShipping) {
		return refund{}, "the order is archived, so a return can name only an amount"
	}
	if excess, found := events.Excess(o.Content.Items(), o.returnedItems(), m.Lines); found && len(m.Lines) > 0 {
		return refund{}, fmt.Sprintf("returns would come to %d of %q, and %d were sold",
			excess.Wanted, excess.SKU, excess.Available)
	}
	m.WithTax = m.WithTax || o.Content.IncludesTax() // the customer gets back the price that they paid
	left := o.leftToRefund()
	if m.Amount == "" {
		return o.priceLines(m, left), ""
	}
	asked, err := o.Total.Currency.Parse(m.Amount)
	switch {
	case err != nil:
		return refund{}, "amount " + err.Error()
	case asked > left.total:
		return refund{}, fmt.Sprintf("only %s is left to refund", o.money(left.total))
	case asked%o.refundUnit() != 0:
		return refund{}, fmt.Sprintf("a card takes back only multiples of %s", o.money(o.refundUnit()))
	}
	return o.splitAmount(m, asked, left), ""
}

// priceLines takes the difference that a return makes to the worth of all that has come back.
// So what rounding takes from one return, a later one gives.
func (o State) priceLines(m events.Return, left refund) (r refund) {
	if m.WithTax {
		items, shipping := o.taxRefundedOn()
		all := o.Content.TaxOn(slices.Concat(items, m.Lines), shipping || m.WithShipping)
		r.tax = min(left.tax, all-o.Content.TaxOn(items, shipping))
	}
	if m.WithShipping {
		r.shipping = left.shipping
	}
	earlier, items := o.refundedSoFar(), o.returnedItems()
	before := o.Content.Worth(items) + earlier.tax + earlier.shipping
	after := o.Content.Worth(slices.Concat(items, m.Lines)) + earlier.tax + earlier.shipping + r.tax + r.shipping
	unit := o.refundUnit()
	r.total = (after/unit - before/unit) * unit
	if r.total > left.total { // an earlier return by amount took some of it
		return r.cutTo(left.total)
	}
	return r
}

// splitAmount finds the tax and shipping in an amount. It holds tax in the proportion of its lines, or without any of all that is left to refund.
func (o State) splitAmount(m events.Return, amount int64, left refund) (r refund) {
	whole := left
	if len(m.Lines) > 0 {
		whole = o.priceLines(m, left)
	}
	if m.WithTax {
		r.tax = o.money(whole.tax).Share(amount, whole.total).Minor
	}
	if m.WithShipping {
		r.shipping = left.shipping
	}
	return r.cutTo(amount)
}

func (r refund) cutTo(total int64) refund {
	tax := min(r.tax, total)
	return refund{total: total, tax: tax, shipping: min(r.shipping, total-tax)}
}

// refundUnit is the smallest amount that can go back to the payer, in minor units.
func (o State) refundUnit() int64 {
	unit := o.Total.Currency.CardUnit()
	if o.Content.Card == nil || o.Total.Minor%unit != 0 { // a card that paid a finer total can take it back
		return 1
	}
	return unit
}

func (o State) returnedItems() (items []events.Item) {
	for _, r := range o.Returns {
		items = append(items, r.Lines...)
	}
	return items
}

// taxRefundedOn returns what has come back with its tax.
func (o State) taxRefundedOn() (items []events.Item, shipping bool) {
	for _, r := range o.Returns {
		if r.WithTax || o.Content.IncludesTax() {
			items = append(items, r.Lines...)
			shipping = shipping || r.WithShipping
		}
	}
	return items, shipping
}

func (o State) refundedSoFar() (sum refund) {
	for _, r := range o.Returns {
		sum.total += r.Refund.Minor
		sum.tax += r.Tax.Minor
		sum.shipping += r.Shipping.Minor
	}
	return sum
}

func (o State) leftToRefund() refund {
	gone := o.refundedSoFar()
	return refund{
		total:    o.Total.Minor - gone.total,
		tax:      o.Content.TaxOn(o.Content.Items(), true) - gone.tax,
		shipping: o.Content.ShippingWorth() - gone.shipping,
	}
}
