package timers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Summary is a timer without its message.
type Summary struct {
	Type    events.Type
	Due     time.Time
	Overdue bool
}

// Counts says how many timers are set, and how many of those should have fired.
type Counts struct {
	Timers  int64 `json:"timers"`
	Overdue int64 `json:"overdue_timers"`
}

// OfKey returns a key's timers, earliest first.
func OfKey(ctx context.Context, tx pgx.Tx, key string) ([]Summary, error) {
	return pg.Rows[Summary](ctx, tx, `
		SELECT type, due_at, due_at <= now() FROM rondo_timers WHERE key = @key ORDER BY due_at`,
		pgx.NamedArgs{"key": text.Key(key)})
}

// Count counts the timers.
func Count(ctx context.Context, tx pgx.Tx) (c Counts, _ error) {
	err := tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE due_at <= now()) FROM rondo_timers`).
		Scan(&c.Timers, &c.Overdue)
	return c, err
}
