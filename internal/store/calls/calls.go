// Package calls is the SQL of a consumer's requests to other systems.
package calls

import (
	"context"
	"embed"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the table in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// Topic stands in for the topic of a request, which travels on none.
const Topic events.Topic = "(calls)"

// Row is a request.
type Row struct {
	ID       uuid.UUID
	Key      string
	Type     events.Type
	Value    []byte
	Headers  events.Headers
	Redriven bool
	// Attempts counts those before this one.
	Attempts int
	Since    time.Time
}

// Add queues requests. One that is still open is left as it is.
func Add(batch *pgx.Batch, rows []Row) {
	if len(rows) == 0 {
		return
	}
	var ids [][16]byte
	var keys, types []string
	var values, headers [][]byte
	var redriven []bool
	for _, r := range rows {
		packed, _ := r.Headers.BytesValue() // it cannot fail
		ids = append(ids, r.ID)
		keys = append(keys, r.Key)
		types = append(types, string(r.Type))
		values = append(values, r.Value)
		headers = append(headers, packed)
		redriven = append(redriven, r.Redriven)
	}
	batch.Queue(`INSERT INTO calls (id, key, type, value, headers, redriven)
		SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[], $5::bytea[], $6::boolean[]) ON CONFLICT DO NOTHING`,
		ids, keys, types, values, headers, redriven)
}

// LookWaiting queues a query for whether any request is open.
func LookWaiting(batch *pgx.Batch, waiting *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM calls)`).QueryRow(pg.Into(waiting))
}

// Lease takes requests that are due, for so long, and returns how long it is until the next is, up to longest.
func Lease(ctx context.Context, tx pgx.Tx, limit int, lease, longest time.Duration) (rows []Row, wait time.Duration, err error) {
	rows, err = pg.Rows[Row](ctx, tx, `UPDATE calls SET due_at = now() + $2::interval, attempts = attempts + 1
		WHERE id = ANY(ARRAY(SELECT id FROM calls WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING id, key, type, value, headers, redriven, attempts - 1, created_at`, limit, lease)
	if err == nil {
		err = tx.QueryRow(ctx, `SELECT least(now() + $1::interval, min(due_at)) - now() FROM calls`, longest).Scan(&wait)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("lease calls: %w", err)
	}
	return rows, max(wait, 10*time.Millisecond), nil
}

// Look queues a query that locks those requests that are still open, and marks them.
func Look(batch *pgx.Batch, ids []uuid.UUID, open map[uuid.UUID]bool) {
	var id uuid.UUID
	batch.Queue(`SELECT id FROM calls WHERE id = ANY($1) ORDER BY id FOR UPDATE`, pg.UUIDs(ids)).
		Query(pg.Each(func() { open[id] = true }, &id))
}

// Postpone queues a request's next attempt.
func Postpone(batch *pgx.Batch, id uuid.UUID, wait time.Duration, lastError string) {
	batch.Queue(`UPDATE calls SET due_at = clock_timestamp() + $2::interval, last_error = $3 WHERE id = $1`, id, wait, lastError)
}

// End queues the removal of requests.
func End(batch *pgx.Batch, ids []uuid.UUID) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM calls WHERE id = ANY($1)`, pg.UUIDs(ids))
	}
}
