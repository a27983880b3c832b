package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// ReplayBacklog measures the running replays, if none has moved for limit.
func ReplayBacklog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `
		SELECT '', (SELECT max(moved_at) FROM rondo_replays), ''
		FROM rondo_replays WHERE state = 'RUNNING'`, limit)
}

// ReplayDetail is what only the tools need of a replay.
type ReplayDetail struct {
	ID int64
	// Ranges is nil for one that is older than the schema's upgrade.
	Ranges []kafka.Range
	// Taken says that a living copy is running it.
	Taken bool
}

// ReplayDetails returns those of every replay, in the order of Replays.
func ReplayDetails(ctx context.Context, tx pgx.Tx) ([]ReplayDetail, error) {
	return pg.Rows[ReplayDetail](ctx, tx, `
		SELECT id, ranges, state = 'RUNNING' AND EXISTS (SELECT FROM rondo_workers w WHERE w.id = r.worker AND `+alive+`)
		FROM rondo_replays r ORDER BY id DESC`)
}
