package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rondo/rondo/events"
)

// The columns of an order file.
const (
	orderID = iota
	orderCustomer
	orderSKU
	orderQuantity
	orderPrice
	orderCurrency
	orderShipping
	orderTax
	orderDiscount
	lineShipping
	lineTax
	lineDiscount
	orderTotal
	cardCustomer
	cardMethod
	cardIntent
	orderMetadata
)

var orderLayout = layout{required: orderShipping, columns: []string{
	"order_id", "customer_id", "sku", "quantity", "unit_price", "currency",
	"shipping", "tax", "discount", "line_shipping", "line_tax", "line_discount", "order_total",
	"card_customer", "card_payment_method", "card_payment_intent", "metadata",
}}

// Orders reads one order line a row. A row of JSON Lines may instead be a whole order.
func Orders(in io.Reader, mark Mark) (Result[events.Order], error) {
	t, err := readTable(in, orderLayout)
	if err != nil {
		return Result[events.Order]{}, err
	}
	n := numbersOf(t, mark, orderPrice, orderQuantity,
		orderShipping, orderTax, orderDiscount, lineShipping, lineTax, lineDiscount, orderTotal)
	file := orderFile{drafts: newDrafts[events.Order](t), numbers: n, amounts: newAmounts(n), whole: map[int]bool{}}
	for r := range t.rows {
		if err := file.add(r); err != nil {
			return Result[events.Order]{}, err
		}
	}
	if err := file.finish(); err != nil {
		return Result[events.Order]{}, err
	}
	return file.result(t), nil
}

// orderFile gathers rows into orders. An error from it stops the import; a bad row only spoils its order.
type orderFile struct {
	*drafts[events.Order]
	numbers numbers
	amounts *amounts
	// whole has the entries that came as one JSON object.
	whole map[int]bool
}

func (f orderFile) add(r row) error {
	id := r.cells[orderID]
	if id == "" {
		f.Problems = append(f.Problems, withoutOrder(r))
		return nil
	}
	entry := f.at(id, r.line)
	if r.whole != nil {
		f.whole[entry] = true
	}
	return f.judge(entry, r.line, id, f.addTo(entry, r))
}

// withoutOrder is the problem of a row that names no order. If it may hold a line, any order may lack that line.
func withoutOrder(r row) Problem {
	return Problem{
		Line:  r.line,
		Cause: cmp.Or(r.err, errors.New("order_id is missing")).Error(),
		Fatal: r.err != nil || r.cells[orderSKU] != "",
	}
}

func (f orderFile) addTo(entry int, r row) error {
	order := &f.Entries[entry]
	if r.err != nil {
		return r.err
	}
	if f.whole[entry] {
		return addWhole(order, r)
	}
	if err := addLine(order, r, f.numbers); err != nil {
		return err
	}
	if err := f.amounts.add(entry, order, r); err != nil {
		return err
	}
	if err := addCard(order, r); err != nil {
		return err
	}
	return addMetadata(order, r)
}

func (f orderFile) finish() error {
	for entry := range f.Entries {
		if f.spoiled[entry] {
			continue
		}
		order := &f.Entries[entry]
		problem := f.amounts.finish(entry, order)
		if err := f.judge(entry, f.Lines[entry], order.Key(), problem); err != nil {
			return err
		}
	}
	return nil
}

// judge returns a problem that stops the import, and has any other spoil its order.
func (f orderFile) judge(entry, line int, id string, problem error) error {
	if _, stops := errors.AsType[ambiguousColumn](problem); stops {
		return fmt.Errorf("line %d: %w", line, problem)
	}
	if problem != nil {
		f.spoil(entry, line, id, problem)
	}
	return nil
}

var errOtherContent = errors.New("an earlier line has this order with other content")

func addWhole(order *events.Order, r row) error {
	if r.whole == nil {
		return errOtherContent
	}
	for column := orderShipping; column < orderMetadata; column++ {
		if r.cells[column] != "" && column != orderTotal { // it would be dropped, and the wrong sum or payer charged
			return fmt.Errorf(`%s is a field of rows; an order with "lines" has "adjustments" and "card"`,
				orderLayout.columns[column])
		}
	}
	decoded, err := events.Decode(r.whole, events.PlaceOrder{})
	if err != nil {
		return err
	}
	place, _ := decoded.(events.PlaceOrder)
	if order.OrderID != "" && order.Digest() != place.Digest() {
		return errOtherContent
	}
	*order = place.Order
	return nil
}

func addLine(order *events.Order, r row, n numbers) error {
	alone, err := orderOfRow(r, n)
	switch {
	case err != nil:
		return err
	case order.OrderID == "":
		*order = alone
	case order.CustomerID != alone.CustomerID:
		return fmt.Errorf("customer_id is %q, but an earlier row of the order has %q", alone.CustomerID, order.CustomerID)
	case order.Currency != alone.Currency:
		return fmt.Errorf("currency is %s, but an earlier row of the order has %s", alone.Currency, order.Currency)
	default:
		order.Lines = append(order.Lines, alone.Lines...)
	}
	return nil
}

// orderOfRow reads the required columns as an order of one line.
func orderOfRow(r row, n numbers) (events.Order, error) {
	c := r.cells
	currency := events.Currency(strings.ToUpper(c[orderCurrency]))
	quantity, badQuantity := n.quantity(c[orderQuantity])
	price, badPrice := n.amount("unit_price", c[orderPrice], currency)
	order := events.Order{
		OrderID:    events.OrderID(c[orderID]),
		CustomerID: events.CustomerID(c[orderCustomer]),
		Currency:   currency,
		Lines:      []events.Line{{SKU: events.SKU(c[orderSKU]), Quantity: quantity, UnitPrice: price}},
	}
	err := cmp.Or(badQuantity, badPrice, checkNames(c[orderID], c[orderCustomer], c[orderSKU]), order.Validate())
	if inLine, ok := errors.AsType[*events.LineError](err); ok { // the file's line is named instead
		err = inLine.Err
	}
	return order, err
}

func addCard(order *events.Order, r row) error {
	if r.cells[cardCustomer]+r.cells[cardMethod]+r.cells[cardIntent] == "" {
		return nil
	}
	if order.Card == nil {
		order.Card = &events.Card{}
	}
	return cmp.Or(
		setCardField(&order.Card.Customer, r, cardCustomer),
		setCardField(&order.Card.PaymentMethod, r, cardMethod),
		setCardField(&order.Card.PaymentIntent, r, cardIntent),
	)
}

// setCardField takes a field from any row that has it. It quotes no value, which might be a card number.
func setCardField(field *string, r row, column int) error {
	cell := r.cells[column]
	if *field == "" {
		*field = cell
	}
	if cell != "" && cell != *field {
		return fmt.Errorf("an earlier row of the order has another %s", orderLayout.columns[column])
	}
	return nil
}
