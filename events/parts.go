package events

// Parts is what an order's total is made of, in minor units. The discount is positive.
type Parts struct {
	Goods, Discount, Tax, Shipping, Surcharges int64
}

// Total adds the parts up.
func (p Parts) Total() int64 { return p.Goods - p.Discount + p.Tax + p.Shipping + p.Surcharges }

// PartsOf sorts a placed order's adjustments. Tax that is included comes out of the goods.
func PartsOf(total Money, adjustments []Adjustment) Parts {
	p := Parts{Goods: total.Minor}
	for _, adjustment := range adjustments {
		amount := total.Currency.minor(adjustment.Amount)
		p.Goods -= amount
		switch adjustment.part() {
		case Tax:
			p.Tax += amount
		case Shipping:
			p.Shipping += amount
		case Discount:
			p.Discount -= amount
		case Surcharge:
			p.Surcharges += amount
		}
	}
	return p
}

// Breakdown is what a total is made of, in its currency: goods - discount + tax + shipping + surcharges.
type Breakdown struct {
	Goods      Decimal `json:"goods"`
	Discount   Decimal `json:"discount,omitempty"`
	Tax        Decimal `json:"tax,omitempty"`
	Shipping   Decimal `json:"shipping,omitempty"`
	Surcharges Decimal `json:"surcharges,omitempty"`
}

// Breakdown returns that of a valid order's total.
func (o Order) Breakdown() Breakdown {
	p := o.parts()
	if o.IncludesTax() {
		onShipping := o.includedInShipping()
		p.Goods, p.Shipping = p.Goods+onShipping, p.Shipping-onShipping
	}
	return Breakdown{
		Goods:      Money{p.Goods, o.Currency}.Decimal(),
		Discount:   Money{p.Discount, o.Currency}.DecimalIfAny(),
		Tax:        Money{p.Tax, o.Currency}.DecimalIfAny(),
		Shipping:   Money{p.Shipping, o.Currency}.DecimalIfAny(),
		Surcharges: Money{p.Surcharges, o.Currency}.DecimalIfAny(),
	}
}

// Parts returns zero unless the breakdown adds up to the total. That is no error: a charge does not depend on it.
func (b Breakdown) Parts(total Money) Parts {
	c := total.Currency
	p := Parts{c.minor(b.Goods), c.minor(b.Discount), c.minor(b.Tax), c.minor(b.Shipping), c.minor(b.Surcharges)}
	if p.Total() != total.Minor || min(p.Goods, p.Discount, p.Surcharges) < 0 {
		return Parts{}
	}
	return p
}
