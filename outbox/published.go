package outbox

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

func notePublished(batch *pgx.Batch, reached kafka.Offsets) {
	topics, partitions, next := pg.OffsetColumns(reached)
	batch.Queue(`INSERT INTO rondo_published SELECT topic, partition, date_trunc('hour', now()), next, clock_timestamp()
		FROM unnest($1::text[], $2::int[], $3::bigint[]) AS u (topic, partition, next)
		ON CONFLICT (topic, partition, hour) DO UPDATE SET next = excluded.next, at = excluded.at`, topics, partitions, next)
}

// PublishedAt returns how far each partition had been written at a time. The topics lack the prefix.
func PublishedAt(ctx context.Context, tx pgx.Tx, at time.Time) (kafka.Offsets, error) {
	found := kafka.Offsets{}
	var p events.Partition
	var next int64
	rows, _ := tx.Query(ctx, `SELECT DISTINCT ON (topic, partition) topic, partition, next FROM rondo_published
		WHERE at <= $1 ORDER BY topic, partition, at DESC`, at)
	if err := pg.Each(func() { found[p] = next }, &p.Topic, &p.Index, &next)(rows); err != nil {
		return nil, fmt.Errorf("read how far the outbox was sent: %w", err)
	}
	return found, nil
}
