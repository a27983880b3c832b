package events

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Adjustment is a signed amount added to the total.
type Adjustment struct {
	// Kind is the shop's own name for it.
	Kind   string  `json:"kind"`
	Amount Decimal `json:"amount"`
	// As says what it is in the books and in a return. The usual kinds need none.
	As Part `json:"as,omitempty"`
	// Included states tax that the prices and the shipping already hold, so it adds nothing to the total.
	Included bool `json:"included,omitzero"`
}

// Part is what an adjustment counts as.
type Part string

// The parts.
const (
	Tax       Part = "tax"
	Shipping  Part = "shipping"
	Discount  Part = "discount"
	Surcharge Part = "surcharge"
)

func (p Part) check(amount int64) error {
	switch {
	case p == Discount && amount > 0:
		return errors.New("a discount would raise the total; give it a negative amount")
	case p == Surcharge && amount < 0:
		return errors.New("a surcharge would lower the total; give it a positive amount")
	case p != "" && p != Tax && p != Shipping && p != Discount && p != Surcharge:
		return fmt.Errorf("as is %.40q, not tax, shipping, discount or surcharge", p)
	}
	return nil
}

// part is what a placed order's adjustment counts as. Stored orders depend on this rule, so it never changes.
func (a Adjustment) part() Part {
	kind := strings.ToLower(a.Kind)
	switch {
	case a.As != "":
		return a.As
	case kind == "tax", a.Included:
		return Tax
	case strings.Contains(kind, "shipping"):
		return Shipping
	case strings.HasPrefix(string(a.Amount), "-"):
		return Discount
	}
	return Surcharge
}

func anyWord(words string) *regexp.Regexp {
	return regexp.MustCompile(`\b(` + strings.ReplaceAll(words, " ", "|") + `)(e?s)?\b`)
}

var (
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu}\p{Ll})`)
	notLetter = regexp.MustCompile(`[^\pL]+`)

	taxWords      = anyWord("tax vat gst hst pst qst cgst sgst igst mwst ust tva iva btw moms salestax mehrwertsteuer umsatzsteuer")
	shippingWords = anyWord("shipping shipment delivery postage freight carriage courier versand versandkosten livraison")
	discountWords = anyWord("discount coupon promo promotion voucher rebate markdown rabatt remise")
	feeWords      = anyWord("fee surcharge charge handling tip gratuity wrap wrapping giftwrap packaging insurance " +
		"service rounding deposit donation duty duties customs levy installation")
	tenderWords   = anyWord(`gift\s?card gift\s?certificate store\s?credit`)
	includedWords = anyWord("incl included inclusive")
)

// meaning is what a new order's adjustment counts as, or why that is in doubt.
func (a Adjustment) meaning(amount int64) (Part, error) {
	if a.Included && a.As == "" && !taxWords.MatchString(a.words()) {
		return "", fmt.Errorf(`only tax can be included in the prices; if %q is tax, say so with "as"`, a.Kind)
	}
	if a.As != "" || a.Included || amount == 0 || a.Kind == string(Tax) || a.Kind == string(Shipping) {
		return a.part(), nil
	}
	const sayWhat = `say what it is, with "as": tax, shipping, discount or surcharge`
	words := a.words()
	switch {
	case tenderWords.MatchString(words):
		return "", fmt.Errorf("%q is a way to pay, and an order has one payer: deposit it to the customer's balance, or %s", a.Kind, sayWhat)
	case includedWords.MatchString(words):
		return "", fmt.Errorf(`%q sounds as if the prices had it already, and it would be added to them: give it "included": true, or %s`, a.Kind, sayWhat)
	case discountWords.MatchString(words) && amount > 0:
		return "", Discount.check(amount)
	case taxWords.MatchString(words):
		return Tax, nil
	case shippingWords.MatchString(words):
		return Shipping, nil
	case amount < 0:
		return Discount, nil
	case feeWords.MatchString(words):
		return Surcharge, nil
	}
	return "", fmt.Errorf("%q could be tax, shipping or a surcharge: %s", a.Kind, sayWhat)
}

func (a Adjustment) words() string {
	return strings.ToLower(notLetter.ReplaceAllString(wordStart.ReplaceAllString(a.Kind, "$1 $2"), " "))
}

// IncludesTax reports whether the order's prices hold its tax.
func (o Order) IncludesTax() bool {
	return slices.ContainsFunc(o.Adjustments, func(a Adjustment) bool { return a.Included })
}

// checkIncludedTax is for an otherwise valid order.
func (o Order) checkIncludedTax() error {
	if !o.IncludesTax() {
		return nil
	}
	for i, a := range o.Adjustments {
		switch amount := o.Currency.minor(a.Amount); {
		case a.Included && (a.part() != Tax || amount < 0):
			return fmt.Errorf("adjustments[%d]: only tax of zero or more can be included in the prices", i)
		case !a.Included && a.part() == Tax && amount != 0:
			return fmt.Errorf("adjustments[%d]: the order's tax is either all included in its prices, or all added to them", i)
		}
	}
	if p := o.parts(); p.Tax > p.Total()-p.Surcharges {
		return fmt.Errorf("the included tax, %s, is more than the goods and the shipping cost", Money{p.Tax, o.Currency})
	}
	return nil
}

func (o Order) checkAdjustments() error {
	for i, a := range o.Adjustments[:min(len(o.Adjustments), maxAdjustments)] {
		if _, err := a.meaning(o.Currency.minor(a.Amount)); err != nil {
			return fmt.Errorf("adjustments[%d]: %w", i, err)
		}
	}
	return nil
}

// Classified returns a new order as it is stored and announced: with As set wherever a reader could not tell it from the kind.
func (o Order) Classified() Order {
	for i, a := range o.Adjustments[:min(len(o.Adjustments), maxAdjustments)] {
		if meant, err := a.meaning(o.Currency.minor(a.Amount)); err == nil && meant != a.part() {
			o.Adjustments = slices.Clone(o.Adjustments)
			o.Adjustments[i].As = meant
		}
	}
	return o
}
