package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/backlog"
)

// ReplayBacklog measures the running replays, if none has moved for limit. A schema of format 1 cannot tell.
func ReplayBacklog(ctx context.Context, tx pgx.Tx, limit time.Duration) (backlog.Backlog, error) {
	return backlog.Read(ctx, tx, `
		SELECT '', (SELECT max((to_json(r)->>'moved_at')::timestamptz) FROM replays r), ''
		FROM replays WHERE state = 'RUNNING'`, limit)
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
		SELECT id, (to_json(r)->>'ranges')::json, state = 'RUNNING' AND EXISTS (SELECT FROM workers w WHERE w.id = r.worker AND `+alive+`)
		FROM replays r ORDER BY id DESC`)
}
