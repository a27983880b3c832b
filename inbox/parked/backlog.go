package parked

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Backlog measures the messages that have been parked longer than limit, apart from those that a breaker or a dead letter holds.
// One that the database could not take has been waiting since it was written: parking it was no progress.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (pg.Backlog, error) {
	return pg.ReadBacklog(ctx, tx, `
		SELECT key, CASE WHEN attempts = 0 AND last_error <> '' THEN least(record_time, parked_at) ELSE parked_at END, last_error
		FROM rondo_parked p
		WHERE NOT EXISTS (SELECT FROM rondo_parked held JOIN rondo_breakers USING (type) WHERE held.key = p.key)
			AND NOT (last_error = '' AND EXISTS (SELECT FROM rondo_dead_letters WHERE key = p.key AND status = 'PENDING'))`, limit)
}

// EndAllBackoffs makes every parked message due, and returns how many were not.
func EndAllBackoffs(ctx context.Context, tx pgx.Tx) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_parked SET due_at = now()
		WHERE id IN (SELECT id FROM rondo_parked WHERE due_at > now() FOR UPDATE SKIP LOCKED)`)
	return tag.RowsAffected(), err
}
