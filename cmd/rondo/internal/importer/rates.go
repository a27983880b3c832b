package importer

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/rondo/rondo/events"
)

// DiscountUnit says what the numbers in a column of discounts are. It is empty if the user has not said.
type DiscountUnit string

// 15% off is 0.15 as a rate, and 15 in percent.
const (
	Amounts DiscountUnit = "amounts"
	Rates   DiscountUnit = "rates"
	Percent DiscountUnit = "percent"
)

func (u DiscountUnit) isRate() bool { return u == Rates || u == Percent }

// addRate takes a rate off a row's lines, to the nearest minor unit. A half goes to the customer.
func (a *amounts) addRate(r rowOfOrder, column int, cell string) error {
	name := orderLayout.columns[column]
	number, hasSign := strings.CutSuffix(cell, "%")
	plain, err := a.numbers.decimal(name, strings.TrimSpace(number))
	if err != nil {
		return err
	}
	rate, _ := new(big.Rat).SetString(plain) // it is decimal text
	if hasSign || a.unit == Percent {
		rate.Quo(rate, big.NewRat(100, 1))
	}
	if rate.Sign() < 0 || rate.Cmp(big.NewRat(1, 1)) > 0 {
		return fmt.Errorf("%s %.40q is not between 0 and 100%%, as --discounts %s reads it", name, cell, a.unit)
	}
	if found := a.of(r.entry); column == orderDiscount {
		found.rated++
		found.hasOrderRate = found.hasOrderRate || rate.Sign() > 0
	} else {
		found.hasLineRate = found.hasLineRate || rate.Sign() > 0
	}
	off := rate.Mul(rate, big.NewRat(r.goods(), 1))
	off.Add(off, big.NewRat(1, 2))
	a.addToLines(r, lineDiscount, -new(big.Int).Quo(off.Num(), off.Denom()).Int64())
	return nil
}

// evidence is what the cells of a column of money tell of whether they are rates.
type evidence struct {
	// The first cell that is not zero.
	line int
	cell string
	// A fraction is below 1. An amount is above it, or has its currency beside it.
	hasFraction, hasAmount bool
	// noPercent is a cell that has a fraction or its currency beside it, or is above 100.
	noPercent bool
	tax       taxEvidence
}

func (e *evidence) note(line int, cell string, written events.Decimal) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(string(written), "-"), ".")
	whole, fraction = strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0")
	if whole+fraction == "" {
		return
	}
	if e.line == 0 {
		e.line, e.cell = line, cell
	}
	e.noPercent = e.noPercent || !isDigits(strings.TrimPrefix(cell, "-")) || len(whole) > 2 && whole != "100"
	switch {
	case strings.Trim(cell, "0123456789.,-") != "":
		e.hasAmount = true
	case whole == "":
		e.hasFraction = true
	case whole != "1" || fraction != "":
		e.hasAmount = true
	}
}

// doubt names a column that was read as amounts and may hold rates.
func (a *amounts) doubt(t *table) error {
	for column := orderShipping; column < orderTotal; column++ {
		seen, header := a.seen[column], strings.ToLower(t.headers[column])
		saysPercent := strings.Contains(header, "%") || strings.Contains(header, "percent")
		// Taken for money, a rate would fail the check of a total.
		onlyRates := (seen.hasFraction && !seen.hasAmount || !seen.noPercent && t.headers[orderTotal] == "") && !strings.Contains(header, "amount")
		name := orderLayout.columns[column]
		switch {
		case seen.line == 0:
		case isDiscount(column) && a.unit == "" && (saysPercent || onlyRates):
			return fmt.Errorf("line %d: %s %.40q is ambiguous, as the column may hold rates. Add --discounts rates "+
				"if 0.15 is 15%%, --discounts percent if 15 is, or --discounts amounts if they are money",
				seen.line, name, seen.cell)
		case !isDiscount(column) && saysPercent:
			return fmt.Errorf("line %d: the column %.40q holds rates, and %s must be an amount. "+
				"Name another with --column %[3]s=HEADER, or none with --column %[3]s=", seen.line, t.headers[column], name)
		}
	}
	return a.doubtOfTax(t)
}
