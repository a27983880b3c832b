package order

import (
	"slices"
	"time"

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
	if slices.ContainsFunc(b.messages, func(m *events.Message) bool { return newFeatureOf(m.Data) != "" }) {
		b.upgrade.Load(queries)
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

// Store implements consumers.Book.
func (b *book) Store(writes *pgx.Batch) {
	if len(b.changed) > 0 {
		b.insertOrders(writes)
		b.updateOrders(writes)
		b.updateProgress(writes)
		b.updateAllocations(writes)
		b.insertHistory(writes)
		b.upgrade.Store(writes)
	}
	b.updateFailed(writes)
}

func (b *book) insertOrders(writes *pgx.Batch) {
	var ids, statuses, awaiting, reasons, customers, currencies []string
	var totals []int64
	var digests [][16]byte
	var contents [][]byte
	var deadlines, placedAt, updatedAt []time.Time
	for _, r := range b.changed {
		if r.stored {
			continue
		}
		content, _ := json.Marshal(r.Content) // plain data always encodes
		ids = append(ids, r.Content.Key())
		statuses = append(statuses, string(r.Status))
		awaiting = append(awaiting, string(r.Awaiting))
		reasons = append(reasons, string(r.Reason))
		customers = append(customers, string(r.Content.CustomerID))
		currencies = append(currencies, string(r.Content.Currency))
		totals = append(totals, r.Total.Minor)
		digests = append(digests, r.Digest)
		contents = append(contents, content)
		deadlines = append(deadlines, r.Deadline)
		placedAt = append(placedAt, r.placedAt)
		updatedAt = append(updatedAt, r.updatedAt)
	}
	if len(ids) == 0 {
		return
	}
	writes.Queue(`INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency,
			total, digest, content, deadline, placed_at, updated_at)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[],
			$7::bigint[], $8::uuid[], $9::json[], $10::timestamptz[], $11::timestamptz[], $12::timestamptz[])`,
		ids, statuses, awaiting, reasons, customers, currencies, totals, digests, contents, deadlines, placedAt, updatedAt)
}

// updateOrders makes one statement for each state that the batch's orders come to, which needs no join.
func (b *book) updateOrders(writes *pgx.Batch) {
	type end struct {
		status   Status
		awaiting Step
		reason   events.Reason
		at       time.Time
	}
	byEnd := map[end][]string{}
	for _, r := range b.changed {
		if to := (end{r.Status, r.Awaiting, r.Reason, r.updatedAt}); r.stored && !r.failure.isNew() {
			byEnd[to] = append(byEnd[to], r.Content.Key())
		}
		if r.Returns != nil {
			writes.Queue(`UPDATE orders SET returns = $2, refunding = $3 WHERE order_id = $1`, r.Content.Key(), r.Returns, r.refunding())
		}
	}
	for to, ids := range byEnd {
		writes.Queue(`UPDATE orders SET status = $2, awaiting = $3, reason = $4, updated_at = $5 WHERE order_id = ANY($1)`,
			ids, string(to.status), string(to.awaiting), string(to.reason), to.at)
	}
}

func (b *book) updateProgress(writes *pgx.Batch) {
	var ids, turns []string
	var progress [][]byte
	var due []*time.Time
	for _, r := range b.changed {
		if r.routed() {
			encoded, _ := json.Marshal(r.Progress, json.Deterministic(true)) // its results were checked on arrival
			ids = append(ids, r.Content.Key())
			progress = append(progress, encoded)
			turns = append(turns, string(r.Turn()))
			due = append(due, r.turnDue)
		}
	}
	if len(ids) > 0 {
		writes.Queue(`UPDATE orders o SET progress = u.progress, turn = nullif(u.turn, ''), turn_due = u.turn_due
			FROM unnest($1::text[], $2::json[], $3::text[], $4::timestamptz[]) AS u (order_id, progress, turn, turn_due)
			WHERE o.order_id = ANY($1) AND o.order_id = u.order_id`, ids, progress, turns, due)
	}
}

func (b *book) insertHistory(writes *pgx.Batch) {
	var ids, statuses, awaiting, notes, causes, causeIDs []string
	var times []time.Time
	for _, e := range b.history {
		ids = append(ids, string(e.order))
		times = append(times, e.At)
		statuses = append(statuses, string(e.Status))
		awaiting = append(awaiting, string(e.Awaiting))
		notes = append(notes, e.Note)
		causes = append(causes, string(e.Cause))
		causeIDs = append(causeIDs, e.CauseID)
	}
	writes.Queue(`INSERT INTO history (order_id, at, status, awaiting, note, cause, cause_id)
		SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[])`,
		ids, times, statuses, awaiting, notes, causes, causeIDs)
}
