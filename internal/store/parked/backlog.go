package parked

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/backlog"
)

// Backlog measures the messages that have been parked longer than limit, apart from the keys that a breaker holds.
// One that the database could not take has been waiting since it was written: parking it was no progress.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (backlog.Backlog, error) {
	return backlog.Read(ctx, tx, `
		SELECT key, CASE WHEN attempts = 0 AND last_error <> '' THEN least(record_time, parked_at) ELSE parked_at END, last_error
		FROM parked p
		WHERE NOT EXISTS (SELECT FROM parked held JOIN breakers USING (type) WHERE held.key = p.key)`, limit)
}

// EndAllBackoffs makes every parked message due, and returns how many were not.
func EndAllBackoffs(ctx context.Context, tx pgx.Tx) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE parked SET due_at = now()
		WHERE id IN (SELECT id FROM parked WHERE due_at > now() FOR UPDATE SKIP LOCKED)`)
	return tag.RowsAffected(), err
}
