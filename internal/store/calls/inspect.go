package calls

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Summary is an open request without its bytes.
type Summary struct {
	Type     events.Type
	Attempts int
	// Error is empty until an attempt has failed.
	Error string
	// Due is nil while it waits for an earlier request of its key.
	Due *time.Time
}

// OfKey returns a key's open requests, oldest first.
func OfKey(ctx context.Context, tx pgx.Tx, key string) ([]Summary, error) {
	return pg.Rows[Summary](ctx, tx, `
		SELECT type, attempts, last_error, nullif(due_at, 'infinity') FROM rondo_calls WHERE key = $1 ORDER BY seq`, text.Key(key))
}

// Keys returns every key that has an open request.
func Keys(ctx context.Context, tx pgx.Tx) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT DISTINCT key FROM rondo_calls`)
}

// KeysAmong returns those of some keys that have an open request.
func KeysAmong(ctx context.Context, tx pgx.Tx, keys []string) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT DISTINCT key FROM rondo_calls WHERE key = ANY(@keys)`,
		pgx.NamedArgs{"keys": keys})
}

// CountOpen counts the open requests, and those of them that have failed.
func CountOpen(ctx context.Context, tx pgx.Tx) (open, failed int64, err error) {
	err = tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE last_error <> '') FROM rondo_calls`).Scan(&open, &failed)
	return open, failed, err
}

// EndBackoff makes a key's failed requests due, and returns how many there are.
func EndBackoff(ctx context.Context, tx pgx.Tx, key string) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_calls SET due_at = least(due_at, now()) WHERE key = $1 AND last_error <> '' AND NOT `+beingMade, text.Key(key))
	return tag.RowsAffected(), err
}
