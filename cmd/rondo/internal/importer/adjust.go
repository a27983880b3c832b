package importer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rondo/rondo/events"
)

// variant is a way in which an export's amounts may differ from the usual: the order's discount covers its lines', and all tax is added.
type variant string

const (
	taxIncluded         variant = "tax included"
	discountsApart      variant = "discounts apart"
	discountInPrices    variant = "discount in prices"
	marketplaceTaxApart variant = "marketplace tax apart"
)

func (f *figures) sum(columns ...int) (minor int64) {
	for _, column := range columns {
		minor += f.in(column).minor
	}
	return minor
}

func (f *figures) adjustments(currency events.Currency, variants []variant) (all []events.Adjustment) {
	holds := func(r variant) bool { return slices.Contains(variants, r) }
	add := func(kind string, minor int64, included bool) {
		if minor != 0 {
			all = append(all, events.Adjustment{Kind: kind, Amount: events.Money{Minor: minor, Currency: currency}.Decimal(), Included: included})
		}
	}
	tax, discount := f.sum(orderTax, lineTax, lineShippingTax), min(f.sum(orderDiscount), f.sum(lineDiscount))
	if !holds(marketplaceTaxApart) {
		tax += f.sum(marketplaceTax)
	}
	if holds(discountsApart) {
		discount = f.sum(orderDiscount, lineDiscount)
	} else if holds(discountInPrices) {
		discount = f.sum(lineDiscount)
	}
	add("shipping", f.sum(orderShipping, lineShipping, shippingDiscount, lineShippingDiscount), false)
	add("tax", tax, holds(taxIncluded))
	add("tax", f.sum(includedTax), true)
	add("discount", discount, false)
	add("surcharge", f.sum(orderSurcharge, lineSurcharge), false)
	add("tip", f.sum(orderTip, lineTip), false)
	return all
}

// variantsOf returns each combination that an order of a platform may need, the usual one first.
func variantsOf(p *platform, currency events.Currency) [][]variant {
	all := [][]variant{nil}
	if p == nil {
		return all
	}
	if p.TaxAddedOnlyIn != nil && !slices.Contains(p.TaxAddedOnlyIn, currency) {
		all[0] = []variant{taxIncluded}
	}
	for _, r := range p.TotalTells {
		for _, others := range all {
			all = append(all, append(slices.Clip(others), r))
		}
	}
	return all
}

// adjust gives an order the adjustments that bring it to the file's own total, and validates it.
func (f *figures) adjust(order *events.Order, p *platform) error {
	stated := f.in(orderTotal)
	if stated.rows == 0 {
		stated = f.in(lineGross)
	}
	var first error
	for _, variants := range variantsOf(p, order.Currency) {
		order.Adjustments = f.adjustments(order.Currency, variants)
		err := order.Validate()
		if total := order.Total(); err == nil && stated.rows > 0 && stated.minor != total.Minor {
			err = fmt.Errorf("order_total is %s, but the lines and adjustments come to %s", events.Money{Minor: stated.minor, Currency: order.Currency}, total)
		}
		if err == nil || stated.rows == 0 {
			return err
		}
		first = cmp.Or(first, err)
	}
	return first
}
