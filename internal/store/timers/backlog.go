package timers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Backlog measures the timers that have been due longer than limit, apart from those that wait for their key.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `SELECT key, greatest(set_at, due_at), ''`+inTable+`AND due_at < now()`, limit)
}
