package importer

import (
	"fmt"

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
type figures [orderTotal - orderShipping + 1]figure

func (f *figures) in(column int) *figure { return &f[column-orderShipping] }

// amounts gathers the optional columns of money: the adjustments, and the total that checks them.
type amounts struct {
	numbers numbers
	// byOrder is by the index of an order's entry.
	byOrder map[int]*figures
	// The latest lines with a discount of either sign.
	negativeDiscountAt, positiveDiscountAt int
}

func newAmounts(n numbers) *amounts { return &amounts{numbers: n, byOrder: map[int]*figures{}} }

// add takes the amounts in the row of an order's last line.
func (a *amounts) add(entry int, order *events.Order, r row) error {
	for column := orderShipping; column <= orderTotal; column++ {
		if r.cells[column] == "" {
			continue
		}
		if err := a.addCell(entry, order, r, column); err != nil {
			return err
		}
	}
	return nil
}

func (a *amounts) addCell(entry int, order *events.Order, r row, column int) error {
	name := orderLayout.columns[column]
	written, err := a.numbers.amount(name, r.cells[column], order.Currency)
	if err != nil {
		return err
	}
	minor, err := order.Currency.Parse(written)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	if minor == 0 && column != orderTotal {
		return nil
	}
	if column == orderDiscount || column == lineDiscount {
		if other := a.noteDiscount(minor, r.line); other != 0 {
			return ambiguousColumn{fmt.Errorf("%s %s is ambiguous, as line %d has the other sign: "+
				"one may be a surcharge. Write every discount with the same sign", name, written, other)}
		}
		minor = min(minor, -minor)
	}

	if a.byOrder[entry] == nil {
		a.byOrder[entry] = new(figures)
	}
	f := a.byOrder[entry].in(column)
	differs := f.rows > 0 && f.minor != minor
	f.rows++
	switch {
	case column == lineShipping || column == lineTax || column == lineDiscount:
		f.minor += minor // cannot overflow within the limit of an order's lines
		keepShare(order, column, minor)
	case differs && column == orderTotal:
		return fmt.Errorf("order_total is %s, but an earlier row of the order has another", written)
	case differs:
		return ambiguousColumn{fmt.Errorf("%s is %s, but an earlier row of order %q has another. %s",
			name, written, order.OrderID, adviseOn(name))}
	default:
		f.minor = minor
	}
	return nil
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

// keepShare gives the order's last line its own tax or discount.
// What a discount has beyond the line's price is left to the whole order.
func keepShare(order *events.Order, column int, minor int64) {
	line := &order.Lines[len(order.Lines)-1]
	switch column {
	case lineTax:
		line.TaxShare = events.Money{Minor: minor, Currency: order.Currency}.Decimal()
	case lineDiscount:
		price, _ := order.Currency.Parse(line.UnitPrice) // the line is valid
		line.DiscountShare = events.Money{Minor: min(-minor, price*line.Quantity), Currency: order.Currency}.Decimal()
	}
}

func adviseOn(column string) string {
	return fmt.Sprintf("Give an order's %s on one of its rows, or the same on all; "+
		"if it is each line's own, name the column line_%[1]s", column)
}

// finish gives an order its adjustments, and validates it.
func (a *amounts) finish(entry int, order *events.Order) error {
	found := a.byOrder[entry]
	if found == nil {
		return order.Validate()
	}
	delete(a.byOrder, entry)
	for _, kind := range adjustmentKinds {
		name := orderLayout.columns[kind.whole]
		whole, perLine := found.in(kind.whole), found.in(kind.perLine)
		sum := events.Money{Minor: whole.minor + perLine.minor, Currency: order.Currency}
		switch {
		case whole.rows > 1 && whole.rows < len(order.Lines):
			return ambiguousColumn{fmt.Errorf("%s is on %d of the %d rows of order %q. %s",
				name, whole.rows, len(order.Lines), order.OrderID, adviseOn(name))}
		case whole.rows > 0 && perLine.rows > 0:
			return ambiguousColumn{fmt.Errorf("order %q has both %s and line_%[2]s, and one may include the other. "+
				"Keep one of the columns", order.OrderID, name)}
		case sum.Minor != 0:
			order.Adjustments = append(order.Adjustments, events.Adjustment{Kind: name, Amount: sum.Decimal()})
		}
	}
	if err := order.Validate(); err != nil {
		return err
	}
	stated := found.in(orderTotal)
	if total := order.Total(); stated.rows > 0 && stated.minor != total.Minor {
		return fmt.Errorf("order_total is %s, but the lines and adjustments come to %s",
			events.Money{Minor: stated.minor, Currency: order.Currency}, total)
	}
	return nil
}
