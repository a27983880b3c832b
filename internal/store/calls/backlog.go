package calls

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/backlog"
)

// Backlog measures the requests that are older than limit and have failed. Those that
// are yet to be tried count only while none is being made, as a long queue is still moving.
func Backlog(ctx context.Context, tx pgx.Tx, limit time.Duration) (backlog.Backlog, error) {
	return backlog.Read(ctx, tx, `
		SELECT key, created_at, last_error FROM calls
		WHERE last_error <> '' OR NOT EXISTS (SELECT FROM calls WHERE last_error = '' AND due_at > now())`, limit)
}

// EndAllBackoffs makes every failed request due, and returns how many were not.
func EndAllBackoffs(ctx context.Context, tx pgx.Tx) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE calls SET due_at = now()
		WHERE id IN (SELECT id FROM calls WHERE due_at > now() AND last_error <> '' FOR UPDATE SKIP LOCKED)`)
	return tag.RowsAffected(), err
}
