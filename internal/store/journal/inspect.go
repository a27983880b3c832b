package journal

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Handled is an entry, and when it was made.
type Handled struct {
	At time.Time
	Entry
}

// OfKey returns a key's newest entries, oldest first.
func OfKey(ctx context.Context, tx pgx.Tx, key string, limit int) ([]Handled, error) {
	return pg.Rows[Handled](ctx, tx, `
		SELECT at, key, type, source, message_id, causation_id, repeat, coalesce(effects, '[]'), coalesce(position, ''), coalesce(build, '')
		FROM (SELECT * FROM rondo_journal WHERE key = ANY(@keys) ORDER BY seq DESC LIMIT @limit) AS newest
		ORDER BY seq`, pgx.NamedArgs{"keys": text.KeyForms(key), "limit": limit})
}

// ByBuild visits what a build has handled, oldest first. With no build it takes all, and a limit of 0 means all.
func ByBuild(ctx context.Context, tx pgx.Tx, build string, since time.Time, limit int, visit func(Handled) error) error {
	rows, _ := tx.Query(ctx, `
		SELECT at, key, type, source, message_id, causation_id, repeat, coalesce(effects, '[]'), coalesce(position, ''), coalesce(build, '')
		FROM rondo_journal WHERE $1 IN ('', build) AND at >= $2 ORDER BY seq LIMIT nullif($3::bigint, 0)`, build, since, limit)
	defer rows.Close()
	for rows.Next() {
		handled, err := pgx.RowToStructByPos[Handled](rows)
		if err == nil {
			err = visit(handled)
		}
		if err != nil {
			return err
		}
	}
	return rows.Err()
}
