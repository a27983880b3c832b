package importer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/rondo/rondo/events"
)

// ambiguousColumn is a doubt about what a column means. It stops the import, as it taints orders that look right too.
type ambiguousColumn struct{ error }

// adjustmentKinds has, for each kind, the column of the whole order's amount and that of each line's.
var adjustmentKinds = []struct{ whole, perLine int }{
	{orderShipping, lineShipping},
	{orderTax, lineTax},
	{orderDiscount, lineDiscount},
}

// figure is one order's amount in one column, and how many rows gave it.
type figure struct {
	minor int64
	rows  int
}

// figures are one order's amounts, from its shipping to its total.
type figures struct {
	byColumn [orderTotal - orderShipping + 1]figure
	// rated counts the rows with a rate under discount.
	rated int
	// A rate above zero stands under discount, or under line_discount.
	hasOrderRate, hasLineRate bool
	// taxedGoods are those of the first row that gave the order's tax.
	taxedGoods int64
}

func (f *figures) in(column int) *figure { return &f.byColumn[column-orderShipping] }

// amounts gathers the optional columns of money: the adjustments, and the total that checks them.
type amounts struct {
	numbers  numbers
	unit     DiscountUnit
	platform *platform
	// byOrder and rows are by the index of an order's entry.
	byOrder map[int]*figures
	rows    []int
	// The latest lines with a discount of either sign.
	negativeDiscountAt, positiveDiscountAt int
	// seen is what each column's cells tell of whether they are amounts.
	seen [orderTotal + 1]evidence
}

func newAmounts(n numbers, unit DiscountUnit, p *platform) *amounts {
	if p != nil {
		unit = cmp.Or(unit, p.Discounts, Amounts)
	}
	return &amounts{numbers: n, unit: unit, platform: p, byOrder: map[int]*figures{}}
}

func (a *amounts) of(entry int) *figures {
	if a.byOrder[entry] == nil {
		a.byOrder[entry] = new(figures)
	}
	return a.byOrder[entry]
}

// rowOfOrder is a row, with its order and the lines that it gave that.
type rowOfOrder struct {
	row
	entry int
	order *events.Order
	lines []events.Line
}

func (r rowOfOrder) goods() int64 {
	return events.Order{Currency: r.order.Currency, Lines: r.lines}.Total().Minor
}

// add takes the amounts in the row that gave an order some lines.
func (a *amounts) add(entry int, order *events.Order, lines []events.Line, r row) error {
	for len(a.rows) <= entry {
		a.rows = append(a.rows, 0)
	}
	a.rows[entry]++
	at := rowOfOrder{r, entry, order, lines}
	for column := orderShipping; column <= orderTotal; column++ {
		if err := a.addCell(at, column, r.cells[column]); err != nil {
			return err
		}
	}
	for _, more := range r.addends {
		if err := a.addCell(at, more.column, more.cell); err != nil {
			return err
		}
	}
	return nil
}

func isAmount(column int) bool { return orderShipping <= column && column <= orderTotal }

func isDiscount(column int) bool { return column == orderDiscount || column == lineDiscount }

func (a *amounts) addCell(r rowOfOrder, column int, cell string) error {
	if cell == "" {
		return nil
	}
	if isDiscount(column) && a.unit.isRate() {
		return a.addRate(r, column, cell)
	}
	name, order := orderLayout.columns[column], r.order
	if isDiscount(column) && strings.HasSuffix(cell, "%") {
		return fmt.Errorf("%s %.40q is not a number but a rate; add --discounts percent", name, cell)
	}
	written, err := a.numbers.amount(name, cell, order.Currency)
	if err != nil {
		return err
	}
	a.seen[column].note(r.line, cell, written)
	minor, err := order.Currency.Parse(written)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if minor == 0 && column != orderTotal {
		return nil
	}
	if isDiscount(column) {
		if other := a.noteDiscount(minor, r.line); other != 0 {
			return ambiguousColumn{fmt.Errorf("%s %s is ambiguous, as line %d has the other sign: "+
				"one may be a surcharge. Write every discount with the same sign", name, written, other)}
		}
		minor = min(minor, -minor)
	}
	if column == shippingDiscount || column == lineShippingDiscount {
		minor = min(minor, -minor)
	}
	if column == lineTax {
		a.seen[column].tax.noteSale(minor, r.goods())
	}
	if strings.HasPrefix(name, "line_") {
		a.addToLines(r, column, minor)
		return nil
	}

	found := a.of(r.entry)
	f := found.in(column)
	if column == orderTax && f.rows == 0 {
		found.taxedGoods = r.goods()
	} else if column == orderTax {
		a.seen[column].tax.noteRepeat(r.line, r.goods() == found.taxedGoods)
	}
	differs := f.rows > 0 && f.minor != minor
	f.rows++
	switch {
	case differs && column == orderTotal:
		return fmt.Errorf("order_total is %s, but an earlier row of the order has another", written)
	case differs:
		return ambiguousColumn{fmt.Errorf("%s is %s, but an earlier row of order %q has another. %s",
			name, written, order.OrderID, a.adviseOn(name))}
	}
	f.minor = minor
	return nil
}

// addToLines adds to the order's adjustment, and has the row's lines keep their own tax or discount.
// What a discount has beyond their price is left to the whole order.
func (a *amounts) addToLines(r rowOfOrder, column int, minor int64) {
	f := a.of(r.entry).in(column)
	f.rows++
	f.minor += minor // cannot overflow within the limit of an order's lines

	currency := r.order.Currency
	minorOf := func(valid events.Decimal) int64 {
		minor, _ := currency.Parse(cmp.Or(valid, "0"))
		return minor
	}
	decimal := func(minor int64) events.Decimal { return events.Money{Minor: minor, Currency: currency}.Decimal() }
	if column == lineTax && len(r.lines) > 0 {
		r.lines[0].TaxShare = decimal(minorOf(r.lines[0].TaxShare) + minor)
	}
	for i := 0; column == lineDiscount && minor < 0 && i < len(r.lines); i++ {
		line := &r.lines[i]
		before := minorOf(line.DiscountShare)
		share := min(before-minor, minorOf(line.UnitPrice)*line.Quantity)
		line.DiscountShare = decimal(share)
		minor += share - before
	}
}

// noteDiscount returns the number of an earlier line whose discount has the other sign, or zero.
func (a *amounts) noteDiscount(minor int64, line int) int {
	if minor < 0 {
		a.negativeDiscountAt = line
		return a.positiveDiscountAt
	}
	a.positiveDiscountAt = line
	return a.negativeDiscountAt
}

func (a *amounts) adviseOn(column string) string {
	advice := fmt.Sprintf("Give an order's %s on one of its rows, or the same on all; "+
		"if it is each line's own amount, add --column line_%[1]s=HEADER", column)
	if column == "discount" && a.unit == "" {
		return "If the column holds rates, add --discounts rates or --discounts percent. " + advice + " --discounts amounts"
	}
	return advice
}

// finish gives an order its adjustments, and validates it.
func (a *amounts) finish(entry int, order *events.Order) error {
	found := a.byOrder[entry]
	if found == nil {
		return order.Validate()
	}
	delete(a.byOrder, entry)
	if a.platform != nil { // whose layout says which amounts are the whole order's
		return found.adjust(order, a.platform)
	}
	a.seen[orderTax].tax.noteSale(found.in(orderTax).minor, events.Order{Currency: order.Currency, Lines: order.Lines}.Total().Minor)
	rows := a.rows[entry]
	if found.rated > 0 && found.rated < rows {
		return ambiguousColumn{fmt.Errorf("a rate of discount is on %d of the %d rows of order %q, and may be "+
			"for all. Give each row its rate; if an empty cell means none, add --column line_discount=HEADER",
			found.rated, rows, order.OrderID)}
	}
	for _, kind := range adjustmentKinds {
		name := orderLayout.columns[kind.whole]
		whole, perLine := found.in(kind.whole), found.in(kind.perLine)
		hasBothRates := kind.whole == orderDiscount && found.hasOrderRate && found.hasLineRate
		switch {
		case whole.rows > 1 && whole.rows < rows:
			return ambiguousColumn{fmt.Errorf("%s is on %d of the %d rows of order %q. %s",
				name, whole.rows, rows, order.OrderID, a.adviseOn(name))}
		case whole.rows > 0 && perLine.rows > 0, hasBothRates:
			return ambiguousColumn{fmt.Errorf("order %q has both %s and line_%[2]s, and one may include the other. "+
				"Leave one out, as with --column %[2]s=", order.OrderID, name)}
		}
	}
	return found.adjust(order, nil)
}
