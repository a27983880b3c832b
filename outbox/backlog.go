package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Backlog measures the rows that have been unsent longer than limit. Their keys are bytes, and are left out.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `SELECT '', created_at, coalesce(refusal, '') FROM rondo_outbox, generate_series(1, `+RecordsInRow+`)`, limit)
}
