package order

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// row is an order as stored.
type row struct {
	State
	placedAt, updatedAt time.Time
	stored, changed     bool
}

// change is a row of the history.
type change struct {
	id events.OrderID
	historyEntry
}

// book is the orders of one batch. The runtime holds their keys' locks.
type book struct {
	orders  map[events.OrderID]*row
	changed []*row
	history []change
	now     time.Time
}

// needs returns the orders of some messages, and whether each needs its content.
// A third of all messages are reservations, which change nothing, and so do not.
func needs(messages []*events.Message) map[string]bool {
	content := make(map[string]bool, len(messages))
	for _, m := range messages {
		_, reservation := m.Data.(events.StockReserved)
		content[m.Data.Key()] = content[m.Data.Key()] || !reservation
	}
	return content
}

func load(ctx context.Context, tx pgx.Tx, needsContent map[string]bool) (*book, error) {
	b := &book{orders: make(map[events.OrderID]*row, len(needsContent)), now: time.Now().UTC().Truncate(time.Microsecond)}
	rows, _ := tx.Query(ctx, `SELECT order_id, status, awaiting, reason, customer_id, currency, total, digest, content, returns, deadline, placed_at, updated_at FROM orders WHERE order_id = ANY($1)`,
		slices.Collect(maps.Keys(needsContent)))
	defer rows.Close()
	for rows.Next() {
		r := &row{stored: true}
		var content []byte
		c := &r.Content // all that an archived order has of it is in the columns
		err := rows.Scan((*string)(&c.OrderID), (*string)(&r.Status), (*string)(&r.Awaiting), (*string)(&r.Reason), (*string)(&c.CustomerID), (*string)(&c.Currency),
			&r.Total.Minor, (*[16]byte)(&r.Digest), &content, &r.Returns, &r.Deadline, &r.placedAt, &r.updatedAt)
		if r.Total.Currency = c.Currency; err == nil && content != nil && needsContent[c.Key()] {
			err = json.Unmarshal(content, c)
		}
		if err != nil {
			return nil, err
		}
		b.orders[c.OrderID] = r
	}
	return b, rows.Err()
}

func (b *book) get(key string) *row {
	id := events.OrderID(key)
	if b.orders[id] == nil {
		b.orders[id] = &row{}
	}
	return b.orders[id]
}

// set records a state, if it is a new one.
func (b *book) set(r *row, next State, cause *events.Message, at time.Time) {
	var note string
	for _, ret := range next.Returns {
		if ret.Status != r.Return(ret.Reference).Status {
			note = fmt.Sprintf("return %s is %s: %s", ret.Reference, ret.Status, cmp.Or(ret.Refusal, ret.Refund.String()))
		}
	}
	if next.Status == r.Status && next.Awaiting == r.Awaiting && note == "" {
		return
	}
	if r.Status == "" {
		r.placedAt = at
	}
	if !r.changed {
		b.changed = append(b.changed, r)
	}
	r.State, r.updatedAt, r.changed = next, at, true
	b.history = append(b.history, change{next.Content.OrderID, historyEntry{at, next.Status, next.Awaiting, text.Safe(note, 1000), cause.Type, text.Safe(cause.ID, 200)}})
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	if len(b.changed) == 0 {
		return nil
	}
	var batch pgx.Batch
	byStored := pg.Group(b.changed, func(r *row) bool { return r.stored })
	if placed := byStored[false]; placed != nil {
		batch.Queue(`INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, content, deadline, placed_at, updated_at)
			SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::uuid[], $9::json[], $10::timestamptz[], $11::timestamptz[], $12::timestamptz[])`,
			pg.Column(placed, (*row).id),
			pg.Column(placed, func(r *row) string { return string(r.Status) }),
			pg.Column(placed, func(r *row) string { return string(r.Awaiting) }),
			pg.Column(placed, func(r *row) string { return string(r.Reason) }),
			pg.Column(placed, func(r *row) string { return string(r.Content.CustomerID) }),
			pg.Column(placed, func(r *row) string { return string(r.Content.Currency) }),
			pg.Column(placed, func(r *row) int64 { return r.Total.Minor }),
			pg.Column(placed, func(r *row) [16]byte { return r.Digest }),
			pg.Column(placed, func(r *row) []byte { return pg.JSON(r.Content) }),
			pg.Column(placed, func(r *row) time.Time { return r.Deadline }),
			pg.Column(placed, func(r *row) time.Time { return r.placedAt }),
			pg.Column(placed, func(r *row) time.Time { return r.updatedAt }))
	}
	// A batch's orders come to only a few states, and one statement for each needs no join.
	type end struct {
		status   Status
		awaiting Step
		reason   events.Reason
		at       time.Time
	}
	for to, rows := range pg.Group(byStored[true], func(r *row) end { return end{r.Status, r.Awaiting, r.Reason, r.updatedAt} }) {
		batch.Queue(`UPDATE orders SET status = $2, awaiting = $3, reason = $4, updated_at = $5 WHERE order_id = ANY($1)`,
			pg.Column(rows, (*row).id), to.status, to.awaiting, to.reason, to.at)
	}
	for _, r := range b.changed {
		if r.Returns != nil {
			batch.Queue(`UPDATE orders SET returns = $2, refunding = $3 WHERE order_id = $1`,
				r.id(), pg.JSON(r.Returns), slices.ContainsFunc(r.Returns, func(ret Return) bool { return ret.Status == Refunding }))
		}
	}
	batch.Queue(`INSERT INTO history (order_id, at, status, awaiting, note, cause, cause_id)
		SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[])`,
		pg.Column(b.history, func(c change) string { return string(c.id) }),
		pg.Column(b.history, func(c change) time.Time { return c.At }),
		pg.Column(b.history, func(c change) string { return string(c.Status) }),
		pg.Column(b.history, func(c change) string { return string(c.Awaiting) }),
		pg.Column(b.history, func(c change) string { return c.Note }),
		pg.Column(b.history, func(c change) string { return string(c.Cause) }),
		pg.Column(b.history, func(c change) string { return c.CauseID }))
	return pg.Send(ctx, tx, &batch)
}

func (r *row) id() string { return r.Content.Key() }
