package importer

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/rondo/rondo/events"
)

// unnamed stands in for the reference, which is chosen once the whole file is known.
const unnamed = "import"

var totalsRow = regexp.MustCompile(`(?i)^((grand |sub-? ?)?totals?|sum|summe|gesamt):?$`)

func checkReceipt(r row) error {
	if totalsRow.MatchString(r.cells[0]) {
		return errors.New("this looks like a row of totals; remove it")
	}
	return cmp.Or(r.err, checkNames(r.cells[0]))
}

// Stock reads a delivery. The rows of one SKU are added up.
func Stock(in io.Reader, mark Mark) (Result[events.Delivery], error) {
	t, err := readTable(in, allOf("sku", "quantity"))
	if err != nil {
		return Result[events.Delivery]{}, err
	}
	n, ds := numbersOf(t, mark, 1), newDrafts[events.Delivery](t)
	for r := range t.rows {
		i := ds.at(r.cells[0], r.line)
		quantity, bad := n.quantity(r.cells[1])
		alone := events.Delivery{Reference: unnamed, SKU: events.SKU(r.cells[0]), Quantity: quantity}
		if bad = cmp.Or(checkReceipt(r), bad, alone.Validate()); bad == nil {
			alone.Quantity += ds.Entries[i].Quantity
			if bad = alone.Validate(); bad == nil {
				ds.Entries[i] = alone
			}
		}
		if bad != nil {
			ds.spoil(i, r.line, r.cells[0], bad)
		}
	}
	return ds.result(t), nil
}

// Accounts reads deposits. The rows of one customer and currency are added up.
func Accounts(in io.Reader, mark Mark) (Result[events.Funds], error) {
	t, err := readTable(in, allOf("customer_id", "amount", "currency"))
	if err != nil {
		return Result[events.Funds]{}, err
	}
	n, ds := numbersOf(t, mark, 1), newDrafts[events.Funds](t)
	for r := range t.rows {
		alone := events.Funds{Reference: unnamed, CustomerID: events.CustomerID(r.cells[0]), Currency: events.Currency(strings.ToUpper(r.cells[2]))}
		i := ds.at(r.cells[0]+"\n"+string(alone.Currency), r.line)
		var bad error
		alone.Amount, bad = n.amount("amount", r.cells[1], alone.Currency)
		if bad = cmp.Or(checkReceipt(r), bad, alone.Validate()); bad == nil {
			alone.Amount = events.Money{Minor: alone.Money().Minor + ds.Entries[i].Money().Minor, Currency: alone.Currency}.Decimal()
			if bad = alone.Validate(); bad == nil {
				ds.Entries[i] = alone
			}
		}
		if bad != nil {
			ds.spoil(i, r.line, r.cells[0], bad)
		}
	}
	return ds.result(t), nil
}
