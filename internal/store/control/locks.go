package control

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// A transaction takes advisory locks on three levels, in this order: the consumer, its keys' stripes, and its keys.
//
// A lock for each key of a large batch would overflow PostgreSQL's lock table, so such a batch takes whole stripes.
// A key's stripe is chosen like its partition, and most partition counts divide 240, so instances rarely share one.
// A small batch shares its stripes and takes only its keys, so that it waits for no other small one.
var stripes = kafka.NewSlots(240)

const (
	consumerLock = -2
	relayLock    = -1
	// FewKeys is the most that are locked one by one. With their stripes, they fit max_locks_per_transaction.
	FewKeys = 30
)

const takeLocks = `SELECT count(CASE WHEN shared THEN pg_advisory_xact_lock_shared(hashtext(current_schema()), id)
	ELSE pg_advisory_xact_lock(hashtext(current_schema()), id) END) FROM unnest($1::int[], $2::boolean[]) AS u (id, shared)`

// Lock queues the locks of some keys, in the order that everyone takes them.
func Lock(batch *pgx.Batch, keys []string) {
	sorted := func(pick func(key string) int32) []int32 {
		ids := pg.Column(keys, pick)
		slices.Sort(ids)
		return slices.Compact(ids)
	}
	own := sorted(func(key string) int32 { return int32(xxhash.Sum64String(key)>>34) | 1<<30 })
	few := len(own) <= FewKeys
	ids := append([]int32{consumerLock}, sorted(func(key string) int32 { return stripes.Of([]byte(key)) })...)
	shared := slices.Repeat([]bool{few}, len(ids))
	shared[0] = true
	if few {
		ids, shared = append(ids, own...), append(shared, make([]bool, len(own))...)
	}
	batch.Queue(takeLocks, ids, shared)
}

// LockAlone queues a wait for all work in progress, and keeps new work out until the transaction ends.
func LockAlone(batch *pgx.Batch) { batch.Queue(takeLocks, []int32{consumerLock}, []bool{false}) }

// LockAll is LockAlone in a round trip of its own.
func LockAll(ctx context.Context, tx pgx.Tx) error {
	var batch pgx.Batch
	LockAlone(&batch)
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return fmt.Errorf("wait for the batches in progress: %w", err)
	}
	return nil
}

// Drain is LockAll for a migration. It also stops the relay, and workers of any format.
func Drain(ctx context.Context, tx pgx.Tx) error {
	ids := append([]int{consumerLock, relayLock}, stripes...)
	if _, err := tx.Exec(ctx, takeLocks, ids, make([]bool, len(ids))); err != nil {
		return fmt.Errorf("wait for the batches in progress: %w", err)
	}
	return nil
}

// DrainInScript is Drain in PL/pgSQL.
const DrainInScript = `PERFORM pg_advisory_xact_lock(hashtext(current_schema()), id) FROM generate_series(-2, 239) AS id;`

// WaitForRows queues a limit on each later wait for a lock in the transaction.
func WaitForRows(batch *pgx.Batch, limit time.Duration) {
	batch.Queue(`SELECT set_config('lock_timeout', $1, true)`, fmt.Sprint(limit.Milliseconds()))
}

// BatchesInProgress names the transactions that hold or await the consumer's lock. It takes no lock itself.
func BatchesInProgress(ctx context.Context, tx pgx.Tx) ([]string, error) {
	batches, err := pg.Values[string](ctx, tx, `SELECT DISTINCT virtualtransaction FROM pg_locks
		WHERE locktype = 'advisory' AND objsubid = 2 AND classid = hashtext(current_schema())::oid AND objid = $1::int::oid
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, consumerLock)
	if err != nil {
		return nil, fmt.Errorf("look for batches in progress: %w", err)
	}
	return batches, nil
}
