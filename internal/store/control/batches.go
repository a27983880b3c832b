package control

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// BatchesInProgress names the transactions that hold or await one of the schema's stripes. It takes no lock itself.
func BatchesInProgress(ctx context.Context, tx pgx.Tx) ([]string, error) {
	batches, err := pg.Values[string](ctx, tx, `SELECT DISTINCT virtualtransaction FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid = hashtext(current_schema())::oid AND objid < $1::int::oid
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, len(stripes))
	if err != nil {
		return nil, fmt.Errorf("look for batches in progress: %w", err)
	}
	return batches, nil
}
