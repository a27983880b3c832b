package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// ConsumerNames returns the consumers that have a schema in the database, and the declared external participants.
func ConsumerNames(ctx context.Context, tx pgx.Tx) ([]string, error) {
	return pg.Values[string](ctx, tx, `
		SELECT DISTINCT substr(schemaname, length(@prefix) + 1) FROM pg_tables
		WHERE tablename IN ('rondo_checkpoints', 'checkpoints', 'rondo_external') AND starts_with(schemaname, @prefix)`,
		pgx.NamedArgs{"prefix": pg.SchemaPrefix})
}

// Pause stops every copy. It waits for the batches in progress.
func Pause(ctx context.Context, tx pgx.Tx, actor, reason string) error {
	if err := LockAll(ctx, tx); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `
		UPDATE rondo_consumer SET paused_at = coalesce(paused_at, now()), paused_by = @actor, pause_reason = @reason`,
		pgx.NamedArgs{"actor": actor, "reason": text.Safe(reason, 500)})
	return err
}

// Resume ends a pause.
func Resume(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `UPDATE rondo_consumer SET paused_at = NULL, paused_by = '', pause_reason = ''`)
	return err
}

// Skip is offsets that a person chose to leave unread.
type Skip struct {
	kafka.Range
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
}

// Skips returns every skip, oldest first.
func Skips(ctx context.Context, tx pgx.Tx) ([]Skip, error) {
	return pg.Rows[Skip](ctx, tx, `SELECT topic, partition, from_offset, to_offset, actor, at FROM rondo_skips ORDER BY id`)
}

// LockReplayRequests lets in one request for a replay at a time. It does not hold up those that are running.
func LockReplayRequests(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `LOCK TABLE rondo_replays IN SHARE UPDATE EXCLUSIVE MODE`)
	return err
}
