package control

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Instances report once HeartbeatEvery has passed, and count as gone after three missed reports.
const (
	HeartbeatEvery = 2500 * time.Millisecond
	alive          = `(NOT stopped AND seen_at > now() - interval '10 seconds')`
)

// Instance is one running worker.
type Instance struct {
	ID, Version string
	// Kinds are all that it handles: those of its topics, its timers and its calls.
	Kinds []events.Kind
}

// Heartbeat queues word that an instance is alive and what it waits for, and forgets those long gone.
// Its transaction waits for no disk.
func (i Instance) Heartbeat(batch *pgx.Batch, waits []Wait) {
	batch.Queue(`WITH gone AS (DELETE FROM rondo_workers WHERE seen_at < now() - interval '1 hour' AND id <> $1)
		INSERT INTO rondo_workers (id, version, kinds, waits, seen_at, kinds_since)
		SELECT $1, $2, $3, $4, now(), coalesce((SELECT min(kinds_since) FROM rondo_workers WHERE kinds = $3 AND `+alive+`), now())
		FROM set_config('synchronous_commit', 'off', true)
		ON CONFLICT (id) DO UPDATE SET waits = excluded.waits, seen_at = now()`, i.ID, i.Version, append([]events.Kind{}, i.Kinds...), waits)
}

// SignOff queues word that it has stopped.
func (i Instance) SignOff(batch *pgx.Batch) {
	batch.Queue(`UPDATE rondo_workers SET stopped = true, seen_at = now() WHERE id = $1`, i.ID)
}

// QueueOthersKinds queues a query for the kinds that this instance must leave to others: those of a newer
// build, which gets a minute to restart, and those of a living build that handles all that this one does.
func (i Instance) QueueOthersKinds(batch *pgx.Batch, kinds *[]events.Kind) {
	var theirs []events.Kind
	batch.Queue(`SELECT DISTINCT kinds FROM rondo_workers WHERE kinds <> $2 AND (kinds @> $2 AND `+alive+`
		OR kinds_since > (SELECT kinds_since FROM rondo_workers WHERE id = $1) AND seen_at > now() - interval '1 minute')`,
		i.ID, append([]events.Kind{}, i.Kinds...)).Query(pg.Each(func() {
		*kinds = append(*kinds, slices.DeleteFunc(theirs, func(k events.Kind) bool { return slices.Contains(i.Kinds, k) })...)
		theirs = nil
	}, &theirs))
}

// HasWorker reports whether any instance is alive.
func HasWorker(ctx context.Context, tx pgx.Tx) (running bool, err error) {
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM rondo_workers WHERE `+alive+`)`).Scan(&running)
	return running, err
}

// QueueInstances queues a count of the instances that are alive.
func QueueInstances(batch *pgx.Batch, count *int) {
	batch.Queue(`SELECT count(*) FROM rondo_workers WHERE ` + alive).QueryRow(pg.Into(count))
}

// HadWorker is HasWorker for a schema of any format, or one that does not exist.
func HadWorker(ctx context.Context, tx pgx.Tx, consumer string) (running bool, _ error) {
	tables, err := pg.Values[string](ctx, tx, `SELECT quote_ident(tablename) FROM pg_tables
		WHERE schemaname = $1 AND tablename IN ('rondo_workers', 'workers') ORDER BY 1`, pg.SchemaPrefix+consumer)
	if err == nil && len(tables) > 0 {
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+tables[0]+` WHERE seen_at > now() - interval '10 seconds')`).Scan(&running)
	}
	return running, err
}

// SkippedType counts the records of a type that no handler took.
type SkippedType struct {
	events.Kind
	Count  int64     `json:"count"`
	LastAt time.Time `json:"last_at"`
}

// AddSkipped queues additions to those counts. Senders choose the types, so only a hundred are kept.
func AddSkipped(batch *pgx.Batch, counts map[events.Kind]int64) {
	for kind, count := range counts {
		batch.Queue(`INSERT INTO rondo_skipped_types AS s SELECT $1, $2, $3, now()
			WHERE (SELECT count(*) FROM rondo_skipped_types WHERE (topic, type) <> ($1, $2)) < 100
			ON CONFLICT (topic, type) DO UPDATE SET count = s.count + $3, last_at = now()`, kind.Topic, kind.Type, count)
	}
}

// SkippedTypes returns the counts.
func SkippedTypes(ctx context.Context, tx pgx.Tx) ([]SkippedType, error) {
	return pg.Rows[SkippedType](ctx, tx, `SELECT type, topic, count, last_at FROM rondo_skipped_types ORDER BY topic, type`)
}
