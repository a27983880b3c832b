package control

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// A stripe is one of 240 locks that stand in for keys, since a lock for each key would overflow PostgreSQL's lock
// table. A key's stripe is chosen like its partition, and most partition counts divide 240, so copies share no stripe.
var stripes = kafka.NewSlots(240)

const lockStripes = `SELECT count(pg_advisory_xact_lock(hashtext(current_schema()), stripe)) FROM unnest($1::int[]) AS stripe`

// Lock queues the locks of some keys, in the order that everyone takes them.
func Lock(batch *pgx.Batch, keys []string) {
	wanted := pg.Column(keys, func(key string) int32 { return stripes.Of([]byte(key)) })
	slices.Sort(wanted)
	batch.Queue(lockStripes, slices.Compact(wanted))
}

// LockAll waits for all work in progress, and keeps new work out until the transaction ends.
func LockAll(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, lockStripes, []int(stripes)); err != nil {
		return fmt.Errorf("wait for the batches in progress: %w", err)
	}
	return nil
}
