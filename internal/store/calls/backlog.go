package calls

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Backlog measures the requests that are older than limit, if any of them has failed or none is being made: a long queue is still moving.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `
		SELECT key, created_at, last_error FROM rondo_calls
		WHERE EXISTS (SELECT FROM rondo_calls WHERE last_error <> '' AND created_at < now() - @limit::interval)
			OR due_at <= now() AND NOT EXISTS (SELECT FROM rondo_calls WHERE `+beingMade+`)`, limit)
}

// EndAllBackoffs makes every failed request due, and returns how many were not.
func EndAllBackoffs(ctx context.Context, tx pgx.Tx) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_calls SET due_at = now()
		WHERE id IN (SELECT id FROM rondo_calls WHERE due_at > now() AND last_error <> '' AND NOT in_flight FOR UPDATE SKIP LOCKED)`)
	return tag.RowsAffected(), err
}
