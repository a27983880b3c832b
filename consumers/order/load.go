package order

import (
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// isOpen matches the index orders_open.
const isOpen = `status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING')`

const rowColumns = `order_id, status, awaiting, reason, customer_id, currency, total, digest, returns, allocation,
	deadline, placed_at, updated_at, progress, turn_due, failure`

// scanRow reads rowColumns, then the content, then any more.
func scanRow(from pgx.Row, more ...any) (*row, error) {
	r := &row{stored: true}
	c := &r.Content // all that an archived order has of it is in the columns
	var progress, content []byte
	err := from.Scan(append([]any{
		(*string)(&c.OrderID), (*string)(&r.Status), (*string)(&r.Awaiting), (*string)(&r.Reason),
		(*string)(&c.CustomerID), (*string)(&c.Currency), &r.Total.Minor, (*[16]byte)(&r.Digest),
		&r.Returns, &r.Allocation, &r.Deadline, &r.placedAt, &r.updatedAt, &progress, &r.turnDue, &r.failure, &content,
	}, more...)...)
	r.Total.Currency = c.Currency
	if err == nil && progress != nil {
		err = json.Unmarshal(progress, &r.Progress)
	}
	if err == nil && content != nil {
		err = json.Unmarshal(content, c)
	}
	return r, err
}

// Load implements consumers.Book. A third of all messages are reservations, which send nothing and so need no content.
func (b *book) Load(queries *pgx.Batch) {
	needsContent := make(map[string]bool, len(b.messages))
	for _, m := range b.messages {
		_, reservation := m.Data.(events.StockReserved)
		needsContent[m.Data.Key()] = needsContent[m.Data.Key()] || !reservation
	}
	if b.route = b.service.route; !b.service.settings.setsRoute() && slices.ContainsFunc(b.messages, places) {
		queries.Queue(`SELECT stages FROM route`).QueryRow(b.readRoute)
	}
	var whole, bare []string
	for id, needed := range needsContent {
		if needed {
			whole = append(whole, id)
		} else {
			bare = append(bare, id)
		}
	}
	if len(whole) > 0 {
		queries.Queue(`SELECT `+rowColumns+`, content FROM orders WHERE order_id = ANY($1)`, whole).Query(b.readRows)
	}
	if len(bare) > 0 {
		queries.Queue(`SELECT `+rowColumns+`, NULL FROM orders WHERE order_id = ANY($1)`, bare).Query(b.readRows)
	}
}

func places(m *events.Message) bool {
	_, placing := m.Data.(events.PlaceOrder)
	return placing
}

func (b *book) readRoute(row pgx.Row) (err error) {
	var stages string
	if err = row.Scan(&stages); err == nil {
		b.route, err = b.service.settings.parse(stages)
	}
	return err
}

func (b *book) readRows(rows pgx.Rows) error {
	for rows.Next() {
		r, err := scanRow(rows)
		if err != nil {
			return err
		}
		b.orders[r.Content.OrderID] = r
	}
	return rows.Err()
}
