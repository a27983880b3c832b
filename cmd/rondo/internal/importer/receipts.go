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
	receiptLocation = receiptCurrency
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

// Stock reads a delivery. The rows of one SKU and location are added up.
func Stock(in io.Reader, o Options) (Result[events.Delivery], error) {
	return read(in, layout{columns: []string{"sku", "quantity", "location"}, required: receiptLocation}, o, parseStock)
}

func parseStock(t *table, o Options) (Result[events.Delivery], error) {
	n := numbersOf(t, o.Mark, receiptFigure)
	deliveries := newDrafts[events.Delivery](t)
	for r := range t.rows {
		sku, location := r.cells[receiptKey], events.Location(t.newCell(r, receiptLocation))
		entry := deliveries.at(sku+"\n"+string(location.OrDefault()), r.line)
		if err := addDelivery(&deliveries.Entries[entry], r, location, n); err != nil {
			deliveries.spoil(entry, r.line, sku, err)
		}
		if err := deliveries.checkProblems(); err != nil {
			return Result[events.Delivery]{}, err
		}
	}
	return deliveries.result(t), nil
}

func addDelivery(sum *events.Delivery, r row, location events.Location, n numbers) error {
	quantity, badQuantity := n.quantity(r.cells[receiptFigure])
	sku := events.SKU(r.cells[receiptKey])
	next := events.Delivery{Reference: unnamed, SKU: sku, Quantity: quantity, Location: location}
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
func Accounts(in io.Reader, o Options) (Result[events.Funds], error) {
	return read(in, allOf("customer_id", "amount", "currency"), o, parseAccounts)
}

func parseAccounts(t *table, o Options) (Result[events.Funds], error) {
	n := numbersOf(t, o.Mark, receiptFigure)
	deposits := newDrafts[events.Funds](t)
	for r := range t.rows {
		customer, currency := r.cells[receiptKey], strings.ToUpper(r.cells[receiptCurrency])
		entry := deposits.at(customer+"\n"+currency, r.line)
		if err := addFunds(&deposits.Entries[entry], r, events.Currency(currency), n); err != nil {
			deposits.spoil(entry, r.line, customer, err)
		}
		if err := deposits.checkProblems(); err != nil {
			return Result[events.Funds]{}, err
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
