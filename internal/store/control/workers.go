package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Copies report once HeartbeatEvery has passed, and count as gone after three missed reports.
const (
	HeartbeatEvery = 2500 * time.Millisecond
	alive          = `seen_at > now() - interval '10 seconds'`
)

// Heartbeat queues word that a copy is alive and what it waits for, and forgets those long gone.
// Its transaction waits for no disk.
func Heartbeat(batch *pgx.Batch, worker, version string, waits []Wait) {
	batch.Queue(`WITH gone AS (DELETE FROM workers WHERE seen_at < now() - interval '1 hour' AND id <> $1)
		INSERT INTO workers (id, version, format, waits, seen_at) SELECT $1, $2, $3, $4, now() FROM set_config('synchronous_commit', 'off', true)
		ON CONFLICT (id) DO UPDATE SET waits = excluded.waits, seen_at = now()`, worker, version, format, waits)
}

// SignOff queues word that a copy has stopped.
func SignOff(batch *pgx.Batch, worker string) {
	batch.Queue(`DELETE FROM workers WHERE id = $1`, worker)
}

// HasWorker reports whether any copy is alive.
func HasWorker(ctx context.Context, tx pgx.Tx) (running bool, err error) {
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM workers WHERE `+alive+`)`).Scan(&running)
	return running, err
}
