package events

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// breakdown is what a valid order's total is made of, in minor units. The discount is positive.
type breakdown struct {
	goods, discount, tax, shipping, surcharges int64
}

func (b breakdown) total() int64 { return b.goods - b.discount + b.tax + b.shipping + b.surcharges }

// breakdown sorts the adjustments by their kinds, which are the shop's own words.
// Whatever else lowers the total, a coupon or a promotion, is a discount on the goods.
func (o Order) breakdown() (b breakdown) {
	for _, line := range o.Lines {
		b.goods += line.Quantity * o.Currency.minor(line.UnitPrice)
	}
	for _, adjustment := range o.Adjustments {
		kind := strings.ToLower(adjustment.Kind)
		amount := o.Currency.minor(adjustment.Amount)
		switch {
		case kind == "tax":
			b.tax += amount
		case strings.Contains(kind, "shipping"):
			b.shipping += amount
		case amount < 0:
			b.discount -= amount
		default:
			b.surcharges += amount
		}
	}
	return b
}

// Worth returns what some of a valid order's units cost, without tax and shipping, in minor units and rounded down.
// Each SKU counts at its average price, less its lines' own discounts. The rest of the discount is spread in proportion.
func (o Order) Worth(items []Item) int64 {
	cost, count := map[SKU]int64{}, map[SKU]int64{}
	var costOfAll int64
	for _, line := range o.Lines {
		net := line.Quantity*o.Currency.minor(line.UnitPrice) - o.Currency.minor(line.DiscountShare)
		cost[line.SKU] += net
		count[line.SKU] += line.Quantity
		costOfAll += net
	}
	var costOfItems int64
	for _, item := range Merge(items) {
		costOfItems += proportion(cost[item.SKU], item.Quantity, count[item.SKU])
	}
	b := o.breakdown()
	paidForGoods := max(0, min(b.goods-b.discount, b.total()))
	return proportion(costOfItems, paidForGoods, costOfAll)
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
	b := o.breakdown()
	switch {
	case discount > b.discount:
		return fmt.Errorf("the lines' discount_share comes to %s, but the adjustments take off %s",
			Money{discount, o.Currency}, Money{b.discount, o.Currency})
	case tax > max(b.tax, 0) || tax < min(b.tax, 0):
		return fmt.Errorf(`the lines' tax_share comes to %s, but the adjustments of the kind "tax" to %s`,
			Money{tax, o.Currency}, Money{b.tax, o.Currency})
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
