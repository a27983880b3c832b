package order

import (
	"context"
	"time"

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
}

func load(ctx context.Context, tx pgx.Tx, ids []string) (*book, error) {
	b := &book{orders: make(map[events.OrderID]*row, len(ids))}
	rows, _ := tx.Query(ctx, `SELECT status, awaiting, reason, digest, content, deadline, placed_at, updated_at FROM orders WHERE order_id = ANY($1)`, ids)
	defer rows.Close()
	for rows.Next() {
		r := &row{stored: true}
		if err := rows.Scan((*string)(&r.Status), (*string)(&r.Awaiting), (*string)(&r.Reason), (*[16]byte)(&r.Digest), &r.Content, &r.Deadline, &r.placedAt, &r.updatedAt); err != nil {
			return nil, err
		}
		b.orders[r.Content.OrderID] = r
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

// set records a state, if it is a new one, and reports whether it was.
func (b *book) set(r *row, next State, cause *events.Message, at time.Time) bool {
	if next.Status == r.Status && next.Awaiting == r.Awaiting {
		return false
	}
	if r.Status == "" {
		r.placedAt = at
	}
	if !r.changed {
		b.changed = append(b.changed, r)
	}
	r.State, r.updatedAt, r.changed = next, at, true
	b.history = append(b.history, change{next.Content.OrderID, historyEntry{at, next.Status, next.Awaiting, cause.Type, text.Safe(cause.ID, 200)}})
	return true
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	if len(b.changed) == 0 {
		return nil
	}
	var batch pgx.Batch
	batch.Queue(`INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, content, deadline, placed_at, updated_at)
		SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::uuid[], $9::json[], $10::timestamptz[], $11::timestamptz[], $12::timestamptz[])
		ON CONFLICT (order_id) DO UPDATE SET status = excluded.status, awaiting = excluded.awaiting, reason = excluded.reason, updated_at = excluded.updated_at`,
		pg.Column(b.changed, func(r *row) string { return string(r.Content.OrderID) }),
		pg.Column(b.changed, func(r *row) string { return string(r.Status) }),
		pg.Column(b.changed, func(r *row) string { return string(r.Awaiting) }),
		pg.Column(b.changed, func(r *row) string { return string(r.Reason) }),
		pg.Column(b.changed, func(r *row) string { return string(r.Content.CustomerID) }),
		pg.Column(b.changed, func(r *row) string { return string(r.Content.Currency) }),
		pg.Column(b.changed, func(r *row) int64 { return r.Content.Total().Minor }),
		pg.Column(b.changed, func(r *row) [16]byte { return r.Digest }),
		pg.Column(b.changed, (*row).newContent),
		pg.Column(b.changed, func(r *row) time.Time { return r.Deadline }),
		pg.Column(b.changed, func(r *row) time.Time { return r.placedAt }),
		pg.Column(b.changed, func(r *row) time.Time { return r.updatedAt }))
	batch.Queue(`INSERT INTO history (order_id, at, status, awaiting, cause, cause_id)
		SELECT * FROM unnest($1::text[], $2::timestamptz[], $3::text[], $4::text[], $5::text[], $6::text[])`,
		pg.Column(b.history, func(c change) string { return string(c.id) }),
		pg.Column(b.history, func(c change) time.Time { return c.At }),
		pg.Column(b.history, func(c change) string { return string(c.Status) }),
		pg.Column(b.history, func(c change) string { return string(c.Awaiting) }),
		pg.Column(b.history, func(c change) string { return string(c.Cause) }),
		pg.Column(b.history, func(c change) string { return c.CauseID }))
	return pg.Send(ctx, tx, &batch)
}

// newContent is nil for a stored order, whose content never changes.
func (r *row) newContent() []byte {
	if r.stored {
		return nil
	}
	return pg.JSON(r.Content)
}
