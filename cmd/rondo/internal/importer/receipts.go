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
	return read(in, layout{kind: "stock", columns: []string{"sku", "quantity", "location"}, required: receiptLocation}, o, parseStock)
}

func parseStock(t *table, o Options) (Result[events.Delivery], error) {
	n := numbersOf(t, o.Mark, receiptFigure)
	deliveries := newDrafts[events.Delivery](t)
	for r := range t.rows {
		location := events.Location(t.newCell(r, receiptLocation))
		add := func(sum *events.Delivery) error { return addDelivery(sum, r, location, n) }
		if err := deliveries.add(r, string(location.OrDefault()), add); err != nil {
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
		currency := strings.ToUpper(r.cells[receiptCurrency])
		add := func(sum *events.Funds) error { return addFunds(sum, r, events.Currency(currency), n) }
		if err := deposits.add(r, currency, add); err != nil {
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
