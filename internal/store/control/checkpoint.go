package control

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// ErrWentBack says that a checkpoint is behind what a running worker has already committed.
var ErrWentBack = errors.New("the database went back under a running worker")

// Checkpoints returns the next offset of each partition that the consumer has begun.
func Checkpoints(ctx context.Context, tx pgx.Tx) (kafka.Offsets, error) {
	found := kafka.Offsets{}
	var p events.Partition
	var next int64
	rows, _ := tx.Query(ctx, `SELECT topic, partition, next FROM checkpoints`)
	return found, pg.Each(func() { found[p] = next }, &p.Topic, &p.Index, &next)(rows)
}

// Advance queues a move past some ranges, one for each partition. A zombie cannot
// move a checkpoint back, and one that lies before its range fails with ErrWentBack.
func Advance(batch *pgx.Batch, ranges []kafka.Range) {
	batch.Queue(`UPDATE checkpoints c SET next = greatest(c.next, u.next), at = now()
		FROM unnest($1::text[], $2::int[], $3::bigint[], $4::bigint[]) AS u (topic, partition, start, next)
		WHERE (c.topic, c.partition) = (u.topic, u.partition) AND c.next >= u.start`,
		pg.Column(ranges, func(r kafka.Range) string { return string(r.Topic) }),
		pg.Column(ranges, func(r kafka.Range) int32 { return r.Index }),
		pg.Column(ranges, func(r kafka.Range) int64 { return r.From }),
		pg.Column(ranges, func(r kafka.Range) int64 { return r.To }),
	).Exec(func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() < int64(len(ranges)) {
			return ErrWentBack
		}
		return nil
	})
}

// Move sets checkpoints outright.
func Move(ctx context.Context, tx pgx.Tx, to kafka.Offsets) error {
	var batch pgx.Batch
	for _, p := range to.Partitions() {
		batch.Queue(`INSERT INTO checkpoints (topic, partition, next) VALUES ($1, $2, $3)
			ON CONFLICT (topic, partition) DO UPDATE SET next = excluded.next, at = now()`, p.Topic, p.Index, to[p])
	}
	return pg.Send(ctx, tx, &batch)
}

// Reset moves checkpoints and an empty group together, records what that leaves unread, and ends a halt.
// A worker that still has a reason to halt finds it again when it starts.
func Reset(ctx context.Context, db *pg.DB, client *kafka.Client, group string, to kafka.Offsets, actor string) error {
	return db.Write(ctx, func(tx pgx.Tx) error {
		if err := LockAll(ctx, tx); err != nil {
			return err
		}
		var batch pgx.Batch
		for p, next := range to {
			batch.Queue(`INSERT INTO skips (topic, partition, from_offset, to_offset, actor)
				SELECT $1, $2, next, $3, $4 FROM (SELECT coalesce(max(next), 0) AS next FROM checkpoints WHERE (topic, partition) = ($1, $2)) AS c
				WHERE next < $3`, p.Topic, p.Index, next, actor)
		}
		if err := pg.Send(ctx, tx, &batch); err != nil {
			return err
		}
		if err := Move(ctx, tx, to); err != nil {
			return err
		}
		if err := Halt(ctx, tx, ""); err != nil {
			return err
		}
		return client.SetGroupOffsets(ctx, group, to)
	})
}

// Lag counts the offsets of logs that lie past the checkpoints.
func Lag(logs []kafka.Range, checkpoints kafka.Offsets) (lag int64) {
	for _, log := range logs {
		lag += max(0, log.To-max(log.From, checkpoints[log.Partition]))
	}
	return lag
}
