package deadletter

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// RedriveBacklog measures the redrives that have been due longer than limit, unless another has ended in that time.
func RedriveBacklog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `
		SELECT key, redrive_at, '' FROM rondo_dead_letters
		WHERE redrive_at IS NOT NULL AND CASE WHEN EXISTS (SELECT FROM rondo_dead_letters WHERE redrive_at < now() - @limit::interval)
			THEN NOT EXISTS (SELECT FROM rondo_dead_letter_actions
				WHERE action IN ('resolved', 'failed again') AND at > now() - @limit::interval) END`, limit)
}
