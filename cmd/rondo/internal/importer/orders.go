package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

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
	orderSurcharge
	lineSurcharge
	orderTip
	lineTip
	includedTax
	shippingDiscount
	lineShippingDiscount
	lineShippingTax
	marketplaceTax
	lineGross
	orderTotal
	cardCustomer
	cardMethod
	cardIntent
	cardReference
	orderMetadata
	orderLocations
	lineNoStock
	rowTotal
	itemName
	isShipped
)

var orderLayout = layout{
	kind: "orders", required: orderShipping,
	columns: []string{
		"order_id", "customer_id", "sku", "quantity", "unit_price", "currency",
		"shipping", "tax", "discount", "line_shipping", "line_tax", "line_discount",
		"surcharge", "line_surcharge", "tip", "line_tip", "included_tax", "shipping_discount", "line_shipping_discount", "line_shipping_tax", "marketplace_tax", "line_gross",
		"order_total", "card_customer", "card_payment_method", "card_payment_intent", "card_reference", "metadata", "locations", "no_stock",
		"row_total", "item_name", "is_shipped",
	},
	onlyInExports: []int{lineTip, lineShippingTax, marketplaceTax, lineGross, rowTotal, itemName, isShipped},
	sinceRelease2: []int{orderSurcharge, lineSurcharge, orderTip, includedTax, shippingDiscount, lineShippingDiscount, cardReference, lineNoStock},
}

// DefaultGuest is the customer id of an export's orders that name no customer.
const DefaultGuest = "guest"

// Orders reads one order line a row. A row of JSON Lines may instead be a whole order.
func Orders(in io.Reader, o Options) (Result[events.Order], error) {
	return read(in, orderLayout, o, parseOrders)
}

func parseOrders(t *table, o Options) (Result[events.Order], error) {
	n := numbersOf(t, o.Mark, orderPrice, orderQuantity,
		orderShipping, orderTax, orderDiscount, lineShipping, lineTax, lineDiscount, orderTotal)
	file := orderFile{
		drafts:   newDrafts[events.Order](t),
		table:    t,
		numbers:  n,
		amounts:  newAmounts(n, o.Discounts, t.platform),
		guest:    cmp.Or(o.Guest, DefaultGuest),
		currency: sync.OnceValue(o.shopsCurrency),
		statuses: map[string]*status{},
		whole:    map[int]bool{},
		payers:   sync.OnceValue(func() map[string]payer { return payersIn(t) }),
	}
	for r := range t.rows {
		if err := cmp.Or(file.add(r), file.checkProblems()); err != nil {
			return Result[events.Order]{}, err
		}
	}
	if err := file.finish(); err != nil {
		return Result[events.Order]{}, err
	}
	result := file.result(t)
	result.Doubt = file.amounts.doubt(t)
	for _, order := range result.Entries {
		if t.platform != nil && order.CustomerID == events.CustomerID(file.guest) {
			result.Guests++
		}
		// The file's own total shows that an unread column adds nothing.
		if s := file.statuses[order.Key()]; s != nil && !s.hasTotal {
			result.Doubt = cmp.Or(result.Doubt, s.unread)
		}
	}
	return result, nil
}

// orderFile gathers rows into orders. An error from it stops the import; a bad row only spoils its order.
type orderFile struct {
	*drafts[events.Order]
	table   *table
	numbers numbers
	amounts *amounts
	// payers takes a pass of its own, which few files need.
	payers func() map[string]payer
	// whole has the entries that came as one JSON object.
	whole map[int]bool
	// statuses is by order id. It has only the orders whose rows gave the watchers something.
	statuses map[string]*status
	// guest and currency stand in for what an export does not say.
	guest    string
	currency func() string
}

// status is what an order's rows say beside its content.
type status struct {
	leftOut *rule
	// stands says that a row has another status, and hasTotal that the file checks the order.
	stands, hasTotal bool
	unread           error
}

func (f orderFile) noteStatus(id string, r row) {
	if r.leftOut == nil && !r.hasStatus && r.unread == nil {
		return
	}
	s := cmp.Or(f.statuses[id], &status{})
	f.statuses[id] = s
	s.leftOut, s.unread = cmp.Or(s.leftOut, r.leftOut), cmp.Or(s.unread, r.unread)
	s.stands = s.stands || r.leftOut == nil && r.hasStatus && f.table.platform == nil
}

func (f orderFile) add(r row) error {
	id := r.cells[orderID]
	switch {
	case r.leftOut != nil && (!r.leftOut.Order || id == ""):
		f.leaveOut("row", r.leftOut.As)
		return nil
	case id == "":
		f.Problems = append(f.Problems, withoutOrder(r))
		return nil
	}
	entry := f.at(id, r.line)
	if f.noteStatus(id, r); r.leftOut != nil {
		f.Entries[entry].OrderID = cmp.Or(f.Entries[entry].OrderID, events.OrderID(id))
		f.table.differsFrom[2] = true
	}
	if s := f.statuses[id]; s != nil && s.leftOut != nil {
		return nil
	}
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
		return f.addWhole(order, r)
	}
	if r.cells[orderCustomer] == "" || r.cells[orderCurrency] == "" {
		f.payers()[r.cells[orderID]].fill(r)
	}
	if f.table.platform != nil {
		r.cells[orderCustomer] = cmp.Or(r.cells[orderCustomer], f.guest)
		if r.cells[orderCurrency] == "" {
			if r.cells[orderCurrency] = f.currency(); f.currency() == "" {
				return ambiguousColumn{errors.New("the export does not say its currency; give it, as in --set currency=EUR")}
			}
		}
	}
	alone, err := f.orderOfRow(r)
	if err != nil {
		return err
	}
	if err := addLines(order, alone); err != nil {
		return err
	}
	itsLines := order.Lines[len(order.Lines)-len(alone.Lines):]
	if err := f.amounts.add(entry, order, itsLines, r); err != nil {
		return err
	}
	if err := addCard(order, r); err != nil {
		return err
	}
	if err := addLocations(order, f.table.newCell(r, orderLocations)); err != nil {
		return err
	}
	return addMetadata(order, r)
}

// addLocations takes a list, or a JSON array if a name has a separator in it. Rows may repeat it.
func addLocations(order *events.Order, cell string) error {
	var listed []events.Location
	if strings.HasPrefix(cell, "[") {
		if err := json.Unmarshal([]byte(cell), &listed); err != nil {
			return fmt.Errorf("locations %.40q is not a JSON array of names", cell)
		}
	} else {
		for _, name := range strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",;|", r) }) {
			listed = append(listed, events.Location(strings.TrimSpace(name)))
		}
	}
	switch {
	case len(order.Locations) == 0:
		order.Locations = listed
	case len(listed) > 0 && !slices.Equal(listed, order.Locations):
		return errors.New("an earlier row of the order has other locations")
	}
	return nil
}

// payer is an order's own required cells, which some shops write on one of its rows only.
type payer struct{ customer, currency string }

func payersIn(t *table) map[string]payer {
	payers := map[string]payer{}
	for r := range t.rows {
		id := r.cells[orderID]
		payers[id].fill(r)
		payers[id] = payer{r.cells[orderCustomer], r.cells[orderCurrency]}
	}
	return payers
}

func (p payer) fill(r row) {
	r.cells[orderCustomer] = cmp.Or(r.cells[orderCustomer], p.customer)
	r.cells[orderCurrency] = cmp.Or(r.cells[orderCurrency], p.currency)
}

func (f orderFile) finish() error {
	for id, s := range f.statuses {
		entry := f.byKey[id]
		found := cmp.Or(f.amounts.byOrder[entry], &figures{})
		s.hasTotal = found.in(orderTotal).rows+found.in(lineGross).rows > 0
		if s.leftOut != nil && s.stands {
			f.spoil(entry, f.Lines[entry], id, fmt.Errorf("only some of its rows are %s; remove those, or mark them all", s.leftOut.As))
		} else if s.leftOut != nil {
			f.drop(entry)
			f.leaveOut("order", s.leftOut.As)
		}
	}
	f.Problems = slices.DeleteFunc(f.Problems, func(p Problem) bool { return p.Key != "" && f.dropped[f.byKey[p.Key]] })
	for entry := range f.Entries {
		if f.spoiled[entry] || f.dropped[entry] {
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

func (f orderFile) addWhole(order *events.Order, r row) error {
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
	if len(place.Locations) > 0 && !f.table.isNewerThan(1) {
		place.Locations = nil
	}
	if order.OrderID != "" && order.Digest() != place.Digest() {
		return errOtherContent
	}
	*order = place.Order
	return nil
}

func addLines(order *events.Order, alone events.Order) error {
	switch {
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

// orderOfRow reads the required columns as an order of their own.
func (f orderFile) orderOfRow(r row) (events.Order, error) {
	c := r.cells
	priceName := "unit_price"
	if f.table.pricesAreTotals {
		priceName = lineTotal
	}
	currency := events.Currency(strings.ToUpper(c[orderCurrency]))
	if r.lineless {
		return events.Order{OrderID: events.OrderID(c[orderID]), CustomerID: events.CustomerID(c[orderCustomer]), Currency: currency}, nil
	}
	noStock, badMark := yesOrNo("no_stock", c[lineNoStock])
	quantity, badQuantity := f.numbers.quantity(c[orderQuantity])
	price, badPrice := f.numbers.amount(priceName, c[orderPrice], currency)
	order := events.Order{
		OrderID:    events.OrderID(c[orderID]),
		CustomerID: events.CustomerID(c[orderCustomer]),
		Currency:   currency,
		Lines:      []events.Line{{SKU: events.SKU(c[orderSKU]), Quantity: quantity, UnitPrice: price, NoStock: noStock}},
	}
	if f.table.pricesAreTotals {
		order.Lines = divide(order.Lines[0], currency)
	}
	err := cmp.Or(badQuantity, badPrice, badMark, checkNames(c[orderID], c[orderCustomer], c[orderSKU]), order.Validate())
	if err == nil && c[rowTotal] != "" {
		stated, _ := f.numbers.amount("", c[rowTotal], currency) // one that is no number differs
		if minor, _ := currency.Parse(stated); minor != order.Total().Minor {
			err = fmt.Errorf("%s is %.40q, but the units come to %s", f.table.headers[rowTotal], c[rowTotal], order.Total())
		}
	}
	if inLine, ok := errors.AsType[*events.LineError](err); ok { // the file's line is named instead
		err = inLine.Err
	}
	return order, err
}

func yesOrNo(column, cell string) (bool, error) {
	switch strings.ToLower(cell) {
	case "true", "yes", "y", "1", "x":
		return true, nil
	case "", "false", "no", "n", "0":
		return false, nil
	}
	return false, fmt.Errorf("%s %.40q is neither yes nor no", column, cell)
}

// divide turns a line whose price is for all its units into lines with unit prices that come to exactly that.
// An invalid line stays as it is.
func divide(line events.Line, currency events.Currency) []events.Line {
	total, err := currency.Parse(line.UnitPrice)
	if err != nil || total < 0 || line.Quantity < 1 {
		return []events.Line{line}
	}
	at := func(quantity, price int64) events.Line {
		unitPrice := events.Money{Minor: price, Currency: currency}.Decimal()
		return events.Line{SKU: line.SKU, Quantity: quantity, UnitPrice: unitPrice, NoStock: line.NoStock}
	}
	price, dearer := total/line.Quantity, total%line.Quantity
	if dearer == 0 {
		return []events.Line{at(line.Quantity, price)}
	}
	return []events.Line{at(line.Quantity-dearer, price), at(dearer, price+1)}
}

func addCard(order *events.Order, r row) error {
	if r.cells[cardCustomer]+r.cells[cardMethod]+r.cells[cardIntent]+r.cells[cardReference] == "" {
		return nil
	}
	if order.Card == nil {
		order.Card = &events.Card{}
	}
	return cmp.Or(
		setCardField(&order.Card.Customer, r, cardCustomer),
		setCardField(&order.Card.PaymentMethod, r, cardMethod),
		setCardField(&order.Card.PaymentIntent, r, cardIntent),
		setCardField(&order.Card.Reference, r, cardReference),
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
