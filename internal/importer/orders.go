package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rondo/rondo/events"
)

// Problem is a bad row.
type Problem struct {
	Line int
	// Key is the order, SKU or customer that the problem spoils, if the row names one.
	Key   string
	Cause string
	// Fatal says that the row cannot be skipped, since it may belong to any order.
	Fatal bool
}

// Result is a file's valid entries, in the order of their first rows, and what is wrong with the rest.
type Result[Entry any] struct {
	Entries []Entry
	// Lines holds the first line of each entry.
	Lines    []int
	Problems []Problem
	// Skipped counts the entries that the problems spoil.
	Skipped        int
	IgnoredColumns []string
}

// draft is an entry that rows are being gathered into.
type draft[Entry any] struct {
	entry   Entry
	lines   []int
	spoiled bool
}

// drafts gathers rows by key, wherever they are in the file.
type drafts[Entry any] struct {
	Result[Entry]
	byKey map[string]*draft[Entry]
	all   []*draft[Entry]
}

func newDrafts[Entry any](t table) *drafts[Entry] {
	return &drafts[Entry]{Result: Result[Entry]{IgnoredColumns: t.ignored}, byKey: map[string]*draft[Entry]{}}
}

func (ds *drafts[Entry]) at(key string, line int) *draft[Entry] {
	if ds.byKey[key] == nil {
		ds.byKey[key] = &draft[Entry]{}
		ds.all = append(ds.all, ds.byKey[key])
	}
	d := ds.byKey[key]
	d.lines = append(d.lines, line)
	return d
}

func (ds *drafts[Entry]) spoil(d *draft[Entry], line int, key string, err error) {
	d.spoiled, ds.Problems = true, append(ds.Problems, Problem{Line: line, Key: key, Cause: err.Error()})
}

func (ds *drafts[Entry]) result() Result[Entry] {
	for _, d := range ds.all {
		if d.spoiled {
			ds.Skipped++
		} else {
			ds.Entries, ds.Lines = append(ds.Entries, d.entry), append(ds.Lines, d.lines[0])
		}
	}
	slices.SortStableFunc(ds.Problems, func(a, b Problem) int { return cmp.Compare(a.Line, b.Line) })
	return ds.Result
}

// The columns of an order file.
const (
	orderID = iota
	orderCustomer
	orderSKU
	orderQuantity
	orderPrice
	orderCurrency
)

// Orders reads one order line a row. A row of JSON Lines may instead be a whole order.
func Orders(in io.Reader, mark Mark) (Result[events.Order], error) {
	t, err := readTable(in, "order_id", "customer_id", "sku", "quantity", "unit_price", "currency")
	if err != nil {
		return Result[events.Order]{}, err
	}
	n, ds, whole := numbersOf(t, mark, orderPrice, orderQuantity), newDrafts[events.Order](t), map[string]bool{}
	for _, r := range t.rows {
		id := r.cells[orderID]
		if id == "" {
			ds.Problems = append(ds.Problems, Problem{r.line, "", cmp.Or(r.err, errors.New("order_id is missing")).Error(), r.err != nil || r.cells[orderSKU] != ""})
			continue
		}
		d := ds.at(id, r.line)
		switch whole[id] = whole[id] || r.whole != nil; {
		case r.err != nil:
			err = r.err
		case whole[id]:
			err = addWhole(&d.entry, r)
		default:
			err = addLine(&d.entry, r, n)
		}
		if err != nil {
			ds.spoil(d, r.line, id, err)
		}
	}
	for _, d := range ds.all {
		if err := d.entry.Validate(); err != nil && !d.spoiled {
			ds.spoil(d, d.lines[0], d.entry.Key(), err)
		}
	}
	return ds.result(), nil
}

func addWhole(order *events.Order, r row) error {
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
