package importer

import (
	"fmt"

	"github.com/rondo/rondo/events"
)

// doubt is about what a column means. It stops the import, as it also taints the orders that look right.
type doubt struct{ error }

// amounts gathers the optional columns of money: the adjustments, and the total that checks them.
type amounts struct {
	numbers
	byOrder map[int]*figures
	// discountLines holds a line with a negative discount, and one with a positive.
	discountLines map[bool]int
}

// figures are one order's amounts, by column from shipping on.
type figures [orderTotal - orderShipping + 1]amount

// amount is one order's figure in one column, and how many rows gave it.
type amount struct {
	minor int64
	rows  int
}

const kinds = lineShipping - orderShipping

func newAmounts(n numbers) *amounts {
	return &amounts{n, map[int]*figures{}, map[bool]int{}}
}

func (as *amounts) add(order int, currency events.Currency, r row) error {
	for column := orderShipping; column <= orderTotal; column++ {
		name, cell := orderLayout.columns[column], r.cells[column]
		if cell == "" {
			continue
		}
		decimal, err := as.amount(name, cell, currency)
		if err != nil {
			return err
		}
		minor, err := currency.Parse(decimal)
		if err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
		if minor == 0 && column != orderTotal {
			continue
		}
		if column == orderDiscount || column == lineDiscount {
			if as.discountLines[minor < 0] = r.line; len(as.discountLines) > 1 {
				return doubt{fmt.Errorf("%s %s is ambiguous, as line %d has the other sign: one may be a surcharge. Write every discount with the same sign",
					name, decimal, as.discountLines[minor > 0])}
			}
			minor = min(minor, -minor)
		}
		if as.byOrder[order] == nil {
			as.byOrder[order] = new(figures)
		}
		switch a := &as.byOrder[order][column-orderShipping]; {
		case column == orderTotal && a.rows > 0 && a.minor != minor:
			return fmt.Errorf("order_total is %s, but an earlier row of the order has another", decimal)
		case column < lineShipping && a.rows > 0 && a.minor != minor:
			return doubt{fmt.Errorf("%s is %s, but an earlier row of order %q has another. %s", name, decimal, r.cells[orderID], perLine(name))}
		case column < lineShipping || column == orderTotal:
			*a = amount{minor, a.rows + 1}
		default: // cannot overflow within the limit of an order's lines
			*a = amount{a.minor + minor, a.rows + 1}
		}
	}
	return nil
}

func perLine(name string) string {
	return fmt.Sprintf("Give an order's %s on one of its rows, or the same on all; if it is each line's own, name the column line_%[1]s", name)
}

// finish gives an order its adjustments, and validates it.
func (as *amounts) finish(i int, order *events.Order) error {
	found := as.byOrder[i]
	if found == nil {
		return order.Validate()
	}
	delete(as.byOrder, i)
	var buffer [kinds]events.Adjustment
	adjustments := buffer[:0]
	for kind, name := range orderLayout.columns[orderShipping:lineShipping] {
		switch once, lines := found[kind], found[kinds+kind]; {
		case once.rows > 1 && once.rows < len(order.Lines):
			return doubt{fmt.Errorf("%s is on %d of the %d rows of order %q. %s", name, once.rows, len(order.Lines), order.OrderID, perLine(name))}
		case once.rows > 0 && lines.rows > 0:
			return doubt{fmt.Errorf("order %q has both %s and line_%[2]s, and one may include the other. Keep one of the columns", order.OrderID, name)}
		case once.minor+lines.minor != 0:
			sum := events.Money{Minor: once.minor + lines.minor, Currency: order.Currency}
			adjustments = append(adjustments, events.Adjustment{Kind: name, Amount: sum.Decimal()})
		}
	}
	order.Adjustments = append([]events.Adjustment(nil), adjustments...) // with no room to spare
	if err := order.Validate(); err != nil {
		return err
	}
	if stated, total := found[orderTotal-orderShipping], order.Total(); stated.rows > 0 && stated.minor != total.Minor {
		return fmt.Errorf("order_total is %s, but the lines and adjustments come to %s", events.Money{Minor: stated.minor, Currency: order.Currency}, total)
	}
	return nil
}
