// Package calls is the SQL of a consumer's requests to other systems.
package calls

import (
	"context"
	"embed"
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
	if len(rows) > 0 {
		batch.Queue(`INSERT INTO calls (id, key, type, value, headers, redriven)
			SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[], $5::bytea[], $6::boolean[]) ON CONFLICT DO NOTHING`,
			pg.Column(rows, func(r Row) [16]byte { return r.ID }),
			pg.Column(rows, func(r Row) string { return r.Key }),
			pg.Column(rows, func(r Row) string { return string(r.Type) }),
			pg.Column(rows, func(r Row) []byte { return r.Value }),
			pg.Column(rows, func(r Row) []byte { packed, _ := r.Headers.BytesValue(); return packed }),
			pg.Column(rows, func(r Row) bool { return r.Redriven }))
	}
}

// Lease takes requests that are due, for so long, and returns how long it is until the next is, up to longest.
func Lease(ctx context.Context, tx pgx.Tx, limit int, lease, longest time.Duration) (rows []Row, wait time.Duration, err error) {
	rows, err = pg.Rows[Row](ctx, tx, `UPDATE calls SET due_at = now() + $2::interval, attempts = attempts + 1
		WHERE id = ANY(ARRAY(SELECT id FROM calls WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR UPDATE SKIP LOCKED))
		RETURNING id, key, type, value, headers, redriven, attempts - 1, created_at`, limit, lease)
	if err == nil {
		err = tx.QueryRow(ctx, `SELECT least(now() + $1::interval, min(due_at)) - now() FROM calls`, longest).Scan(&wait)
	}
	return rows, max(wait, 10*time.Millisecond), err
}

// Look queues a query that locks those requests that are still open, and marks them.
func Look(batch *pgx.Batch, ids []uuid.UUID, open map[uuid.UUID]int) {
	var id uuid.UUID
	batch.Queue(`SELECT id FROM calls WHERE id = ANY($1) ORDER BY id FOR UPDATE`, pg.UUIDs(ids)).Query(pg.Each(func() { open[id] = 0 }, &id))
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
