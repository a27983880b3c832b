package events

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
)

func (o Order) parts() Parts { return PartsOf(o.Total(), o.Adjustments) }

// refundable is how much of the total paid for the goods after their discount, for tax and for shipping.
// Where a negative adjustment leaves less than those come to, the shipping goes short first, and the goods last.
func (p Parts) refundable() (goods, tax, shipping int64) {
	goods = max(0, min(p.Goods-p.Discount, p.Total()))
	tax = max(0, min(p.Tax, p.Total()-goods))
	shipping = max(0, min(p.Shipping, p.Total()-goods-tax))
	return goods, tax, shipping
}

// Worth returns what some of a valid order's units cost, without tax and shipping, in minor units and rounded down.
// Each SKU counts at its average price, less its lines' own discounts. The rest of the discount is spread in proportion.
func (o Order) Worth(items []Item) int64 {
	if o.IncludesTax() { // so that with their tax they come to their price, to the penny
		return o.asPriced().Worth(items) - o.includedIn(items)
	}
	costOfItems, costOfAll := o.weigh(items, o.cost)
	paidForGoods, _, _ := o.parts().refundable()
	return proportion(costOfItems, paidForGoods, costOfAll)
}

// ShippingWorth returns what a valid order paid for shipping, without tax, in minor units.
func (o Order) ShippingWorth() int64 {
	if o.IncludesTax() {
		return o.asPriced().ShippingWorth() - o.includedInShipping()
	}
	_, _, shipping := o.parts().refundable()
	return shipping
}

// TaxOn returns the tax that a valid order paid on some of its units, and perhaps on its shipping, in minor units and
// rounded down. A line has its own share. The rest of the tax is spread by price over the lines that name no share.
// If all name one, it is the shipping's, or without shipping is spread over them all.
func (o Order) TaxOn(items []Item, andShipping bool) int64 {
	switch {
	case o.IncludesTax() && andShipping:
		return o.includedIn(items) + o.includedInShipping()
	case o.IncludesTax():
		return o.includedIn(items)
	}
	own, ownOfAll := o.weigh(items, o.ownTax)
	_, paid, shipping := o.parts().refundable()
	rest := max(0, paid-ownOfAll)

	var ofRest int64
	switch allNamed := !slices.ContainsFunc(o.Lines, Line.lacksTaxShare); {
	case !allNamed:
		ofRest = o.spread(rest, items, Line.lacksTaxShare)
	case shipping == 0:
		ofRest = o.spread(rest, items, func(Line) bool { return true })
	case andShipping:
		ofRest = rest
	}
	return proportion(paid, own+ofRest, ownOfAll+rest)
}

// asPriced returns the order without the statement of its included tax.
func (o Order) asPriced() Order {
	o.Adjustments = slices.DeleteFunc(slices.Clone(o.Adjustments), func(a Adjustment) bool { return a.Included })
	return o
}

func (o Order) ownTax(l Line) int64 { return max(0, o.Currency.minor(l.TaxShare)) }

// includedInShipping is the shipping's part, by price, of the included tax that no line names as its share.
func (o Order) includedInShipping() int64 {
	priced := o.asPriced()
	_, named := o.weigh(nil, o.ownTax)
	_, costOfAll := o.weigh(nil, o.cost)
	var costOfOthers int64
	for _, line := range o.Lines {
		if line.lacksTaxShare() {
			costOfOthers += o.cost(line)
		}
	}
	goods, _, shipping := priced.parts().refundable()
	return min(shipping, proportion(max(0, o.parts().Tax-named), shipping, shipping+proportion(goods, costOfOthers, costOfAll)))
}

// includedIn returns the tax that the price of some units holds.
func (o Order) includedIn(items []Item) int64 {
	own, named := o.weigh(items, o.ownTax)
	bears := Line.lacksTaxShare
	if !slices.ContainsFunc(o.Lines, bears) {
		bears = func(Line) bool { return true }
	}
	rest := max(0, o.parts().Tax-named-o.includedInShipping())
	return min(own+o.spread(rest, items, bears), o.asPriced().Worth(items))
}

// spread returns what falls to some units of an amount that some lines bear by their cost, or if they are free by their units.
func (o Order) spread(amount int64, items []Item, bears func(Line) bool) int64 {
	among := func(weight func(Line) int64) (part, whole int64) {
		return o.weigh(items, func(l Line) int64 {
			if !bears(l) {
				return 0
			}
			return weight(l)
		})
	}
	part, whole := among(o.cost)
	if whole == 0 {
		part, whole = among(func(l Line) int64 { return l.Quantity })
	}
	return proportion(amount, part, whole)
}

// weigh returns the weight of some units, each at its SKU's average, and that of all the lines.
func (o Order) weigh(items []Item, weight func(Line) int64) (part, whole int64) {
	ofSKU, count := map[SKU]int64{}, map[SKU]int64{}
	for _, line := range o.Lines {
		w := weight(line)
		ofSKU[line.SKU] += w
		count[line.SKU] += line.Quantity
		whole += w
	}
	for _, item := range Merge(items) {
		part += proportion(ofSKU[item.SKU], item.Quantity, count[item.SKU])
	}
	return part, whole
}

// cost is a line's amount less its own discount.
func (o Order) cost(l Line) int64 {
	return l.Quantity*o.Currency.minor(l.UnitPrice) - o.Currency.minor(l.DiscountShare)
}

// Share returns part / whole of an amount, rounded down, and at most all of it.
func (m Money) Share(part, whole int64) Money {
	return Money{proportion(m.Minor, part, whole), m.Currency}
}

// proportion is amount × part / whole, and at most amount.
func proportion(amount, part, whole int64) int64 {
	if part >= whole {
		return amount
	}
	product := new(big.Int).Mul(big.NewInt(amount), big.NewInt(part))
	return product.Div(product, big.NewInt(whole)).Int64()
}

func (l Line) hasShares() bool { return l.DiscountShare != "" || l.TaxShare != "" }

func (l Line) lacksTaxShare() bool { return l.TaxShare == "" }

func (o Order) withoutShares() Order {
	if !slices.ContainsFunc(o.Lines, Line.hasShares) {
		return o
	}
	o.Lines = slices.Clone(o.Lines)
	for i := range o.Lines {
		o.Lines[i].DiscountShare = ""
		o.Lines[i].TaxShare = ""
	}
	return o
}

// checkShares refuses shares that an otherwise valid order's adjustments do not cover: they would not be charged.
func (o Order) checkShares() error {
	if !slices.ContainsFunc(o.Lines, Line.hasShares) {
		return nil
	}
	var discount, tax int64
	for i, line := range o.Lines {
		if err := line.checkShares(o.Currency); err != nil {
			return &LineError{i, err}
		}
		discount += o.Currency.minor(line.DiscountShare)
		tax += o.Currency.minor(line.TaxShare)
	}
	p := o.parts()
	switch {
	case discount > p.Discount:
		return fmt.Errorf("the lines' discount_share comes to %s, but the adjustments take off %s",
			Money{discount, o.Currency}, Money{p.Discount, o.Currency})
	case tax > max(p.Tax, 0) || tax < min(p.Tax, 0):
		return fmt.Errorf(`the lines' tax_share comes to %s, but the tax among the adjustments to %s`,
			Money{tax, o.Currency}, Money{p.Tax, o.Currency})
	}
	return checkSize("the order with its lines' shares", o, len(o.Lines), maxBytesWithShares)
}

func (l Line) checkShares(c Currency) error {
	if _, err := c.Parse(cmp.Or(l.TaxShare, "0")); err != nil {
		return fmt.Errorf("tax_share %w", err)
	}
	discount, err := c.Parse(cmp.Or(l.DiscountShare, "0"))
	amount := Money{l.Quantity * c.minor(l.UnitPrice), c}
	switch {
	case err != nil:
		return fmt.Errorf("discount_share %w", err)
	case discount < 0 || discount > amount.Minor:
		return fmt.Errorf("discount_share %s is not between zero and the line's %s", l.DiscountShare, amount)
	}
	return nil
}
