// Package pg measures the work that has waited too long in any of the runtime's tables.
package pg

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Backlog is the rows of one table that have waited too long. The zero value is none.
type Backlog struct {
	Count int64
	// Since is when the oldest began to wait.
	Since time.Time
	// Key and Error are those of the oldest row that has failed, or else of the oldest.
	Key, Error string
}

// ReadBacklog measures the rows of a query that have waited longer than limit, which the query may use as @limit.
// Its columns are a key, the start of the wait, and an error or the empty string.
func ReadBacklog(ctx context.Context, tx pgx.Tx, waiting string, limit time.Duration) (Backlog, error) {
	found, err := Rows[Backlog](ctx, tx, `
		WITH late AS NOT MATERIALIZED (
			SELECT * FROM (`+waiting+`) AS waiting (key, since, error) WHERE since < now() - @limit::interval)
		SELECT * FROM (SELECT count(*), min(since) FROM late) AS total,
			(SELECT key, error FROM late ORDER BY error = '', since LIMIT 1) AS example`,
		pgx.NamedArgs{"limit": limit})
	if len(found) == 0 {
		return Backlog{}, err
	}
	return found[0], err
}
