package importer

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/rondo/rondo/events"
)

// The columns of a file of stock or of deposits. The key is a SKU or a customer.
const (
	receiptKey = iota
	receiptFigure
	receiptCurrency
)

// unnamed stands in for the reference, which is chosen once the whole file is known.
const unnamed = "import"

var totalsRow = regexp.MustCompile(`(?i)^((grand |sub-? ?)?totals?|sum|summe|gesamt):?$`)

func checkReceipt(r row) error {
	if totalsRow.MatchString(r.cells[receiptKey]) {
		return errors.New("this looks like a row of totals; remove it")
	}
	return cmp.Or(r.err, checkNames(r.cells[receiptKey]))
}

// Stock reads a delivery. The rows of one SKU are added up.
func Stock(in io.Reader, mark Mark) (Result[events.Delivery], error) {
	t, err := readTable(in, allOf("sku", "quantity"))
	if err != nil {
		return Result[events.Delivery]{}, err
	}
	n := numbersOf(t, mark, receiptFigure)
	deliveries := newDrafts[events.Delivery](t)
	for r := range t.rows {
		sku := r.cells[receiptKey]
		entry := deliveries.at(sku, r.line)
		if err := addDelivery(&deliveries.Entries[entry], r, n); err != nil {
			deliveries.spoil(entry, r.line, sku, err)
		}
	}
	return deliveries.result(t), nil
}

func addDelivery(sum *events.Delivery, r row, n numbers) error {
	quantity, badQuantity := n.quantity(r.cells[receiptFigure])
	next := events.Delivery{Reference: unnamed, SKU: events.SKU(r.cells[receiptKey]), Quantity: quantity}
	if err := cmp.Or(checkReceipt(r), badQuantity, next.Validate()); err != nil {
		return err
	}
	next.Quantity += sum.Quantity
	if err := next.Validate(); err != nil {
		return err
	}
	*sum = next
	return nil
}

// Accounts reads deposits. The rows of one customer and currency are added up.
func Accounts(in io.Reader, mark Mark) (Result[events.Funds], error) {
	t, err := readTable(in, allOf("customer_id", "amount", "currency"))
	if err != nil {
		return Result[events.Funds]{}, err
	}
	n := numbersOf(t, mark, receiptFigure)
	deposits := newDrafts[events.Funds](t)
	for r := range t.rows {
		customer, currency := r.cells[receiptKey], strings.ToUpper(r.cells[receiptCurrency])
		entry := deposits.at(customer+"\n"+currency, r.line)
		if err := addFunds(&deposits.Entries[entry], r, events.Currency(currency), n); err != nil {
			deposits.spoil(entry, r.line, customer, err)
		}
	}
	return deposits.result(t), nil
}

func addFunds(sum *events.Funds, r row, currency events.Currency, n numbers) error {
	amount, badAmount := n.amount("amount", r.cells[receiptFigure], currency)
	customer := events.CustomerID(r.cells[receiptKey])
	next := events.Funds{Reference: unnamed, CustomerID: customer, Currency: currency, Amount: amount}
	if err := cmp.Or(checkReceipt(r), badAmount, next.Validate()); err != nil {
		return err
	}
	next.Amount = events.Money{Minor: next.Money().Minor + sum.Money().Minor, Currency: currency}.Decimal()
	if err := next.Validate(); err != nil {
		return err
	}
	*sum = next
	return nil
}
