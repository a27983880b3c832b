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
	n := numbersOf(t, mark, orderPrice, orderQuantity, orderShipping, orderTax, orderDiscount, lineShipping, lineTax, lineDiscount, orderTotal)
	ds, whole, sums := newDrafts[events.Order](t), map[int]bool{}, newAmounts(n)
	for r := range t.rows {
		id := r.cells[orderID]
		if id == "" {
			ds.Problems = append(ds.Problems, Problem{r.line, "", cmp.Or(r.err, errors.New("order_id is missing")).Error(), r.err != nil || r.cells[orderSKU] != ""})
			continue
		}
		i := ds.at(id, r.line)
		if r.whole != nil {
			whole[i] = true
		}
		switch order := &ds.Entries[i]; {
		case r.err != nil:
			err = r.err
		case whole[i]:
			err = addWhole(order, r)
		default:
			if err = addLine(order, r, n); err == nil {
				err = cmp.Or(sums.add(i, order.Currency, r), addCard(order, r), addMetadata(order, r))
			}
		}
		if _, ok := errors.AsType[doubt](err); ok {
			return Result[events.Order]{}, fmt.Errorf("line %d: %w", r.line, err)
		} else if err != nil {
			ds.spoil(i, r.line, id, err)
		}
	}
	for i := range ds.Entries {
		if ds.spoiled[i] {
			continue
		}
		err := sums.finish(i, &ds.Entries[i])
		if _, ok := errors.AsType[doubt](err); ok {
			return Result[events.Order]{}, fmt.Errorf("line %d: %w", ds.Lines[i], err)
		} else if err != nil {
			ds.spoil(i, ds.Lines[i], ds.Entries[i].Key(), err)
		}
	}
	return ds.result(t), nil
}

func addWhole(order *events.Order, r row) error {
	for column := orderShipping; r.whole != nil && column < orderMetadata; column++ {
		if r.cells[column] != "" && column != orderTotal { // it would be dropped, and the wrong sum or purse charged
			return fmt.Errorf(`%s is a field of rows; an order with "lines" has "adjustments" and "card"`, orderLayout.columns[column])
		}
	}
	decoded, err := events.Decode(r.whole, events.PlaceOrder{})
	place, _ := decoded.(events.PlaceOrder)
	switch {
	case r.whole == nil || err == nil && order.OrderID != "" && order.Digest() != place.Digest():
		return errors.New("an earlier line has this order with other content")
	case err == nil:
		*order = place.Order
	}
	return err
}

func addLine(order *events.Order, r row, n numbers) error {
	c := r.cells
	alone := events.Order{OrderID: events.OrderID(c[orderID]), CustomerID: events.CustomerID(c[orderCustomer]), Currency: events.Currency(strings.ToUpper(c[orderCurrency]))}
	quantity, badQuantity := n.quantity(c[orderQuantity])
	price, badPrice := n.amount("unit_price", c[orderPrice], alone.Currency)
	alone.Lines = []events.Line{{SKU: events.SKU(c[orderSKU]), Quantity: quantity, UnitPrice: price}}
	err := cmp.Or(badQuantity, badPrice, checkNames(c[orderID], c[orderCustomer], c[orderSKU]), alone.Validate())
	if inLine, ok := errors.AsType[*events.LineError](err); ok {
		err = inLine.Err
	}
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

func addCard(order *events.Order, r row) error {
	if r.cells[cardCustomer]+r.cells[cardMethod]+r.cells[cardIntent] == "" {
		return nil
	}
	card := cmp.Or(order.Card, &events.Card{})
	order.Card = card
	return cmp.Or(agree(&card.Customer, r, cardCustomer), agree(&card.PaymentMethod, r, cardMethod), agree(&card.PaymentIntent, r, cardIntent))
}

// agree takes a card's field from any row that has it. It quotes no value, which might be a card number.
func agree(field *string, r row, column int) error {
	cell := r.cells[column]
	if *field = cmp.Or(*field, cell); cell != "" && cell != *field {
		return fmt.Errorf("an earlier row of the order has another %s", orderLayout.columns[column])
	}
	return nil
}
