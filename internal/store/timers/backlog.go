package timers

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/backlog"
)

// Backlog measures the timers that have been due longer than limit, apart from those that wait for a parked message.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (backlog.Backlog, error) {
	if found, err := hasTable(ctx, tx); !found {
		return backlog.Backlog{}, err
	}
	return backlog.Read(ctx, tx, `
		SELECT key, greatest(set_at, due_at), '' FROM rondo_timers t
		WHERE due_at < now() AND NOT EXISTS (SELECT FROM parked_keys p WHERE p.key = t.key)`, limit)
}
