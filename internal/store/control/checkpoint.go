package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// ErrWentBack says that a checkpoint is behind what a running worker has already committed.
var ErrWentBack = errors.New("the database went back under a running worker")

// Checkpoint is the next offset of a partition, and when it was last written.
type Checkpoint struct {
	Next int64
	At   time.Time
}

// LookCheckpoints queues a query for the checkpoint of each partition that the consumer has begun.
func LookCheckpoints(batch *pgx.Batch, found map[events.Partition]Checkpoint) {
	var p events.Partition
	var c Checkpoint
	batch.Queue(`SELECT topic, partition, next, at FROM checkpoints`).
		Query(pg.Each(func() { found[p] = c }, (*string)(&p.Topic), &p.Index, &c.Next, &c.At))
}

// Checkpoints returns the next offset of each partition that the consumer has begun.
func Checkpoints(ctx context.Context, tx pgx.Tx) (kafka.Offsets, error) {
	found := map[events.Partition]Checkpoint{}
	var batch pgx.Batch
	LookCheckpoints(&batch, found)
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return nil, fmt.Errorf("read the checkpoints: %w", err)
	}
	offsets := kafka.Offsets{}
	for p, c := range found {
		offsets[p] = c.Next
	}
	return offsets, nil
}

// Advance queues a move past some ranges, one for each partition. A zombie cannot
// move a checkpoint back, and one that lies before its range fails with ErrWentBack.
func Advance(batch *pgx.Batch, ranges []kafka.Range) {
	for _, r := range ranges {
		batch.Queue(`UPDATE checkpoints SET next = greatest(next, $4), at = now() WHERE topic = $1 AND partition = $2 AND next >= $3`,
			string(r.Topic), r.Index, r.From, r.To).Exec(expectRow(ErrWentBack))
	}
}

// expectRow returns a check that a statement changed a row.
func expectRow(otherwise error) func(pgconn.CommandTag) error {
	return func(tag pgconn.CommandTag) error {
		if tag.RowsAffected() == 0 {
			return otherwise
		}
		return nil
	}
}

// Begin sets the checkpoints of partitions that the group has no offset for. It fails if one
// is no longer as it was seen: a copy that froze after reading them must not move one back.
func Begin(ctx context.Context, tx pgx.Tx, at kafka.Offsets, seen map[events.Partition]Checkpoint) error {
	var batch pgx.Batch
	for _, p := range at.Partitions() {
		batch.Queue(`INSERT INTO checkpoints AS c (topic, partition, next) VALUES ($1, $2, $3)
			ON CONFLICT (topic, partition) DO UPDATE SET next = excluded.next, at = now() WHERE c.next = $4 AND c.at = $5`,
			p.Topic, p.Index, at[p], seen[p].Next, seen[p].At).Exec(expectRow(errors.New("another copy has begun them")))
	}
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return fmt.Errorf("begin partitions: %w", err)
	}
	return nil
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
			batch.Queue(`INSERT INTO checkpoints (topic, partition, next) VALUES ($1, $2, $3)
				ON CONFLICT (topic, partition) DO UPDATE SET next = excluded.next, at = now()`, p.Topic, p.Index, next)
		}
		if err := pg.Send(ctx, tx, &batch); err != nil {
			return fmt.Errorf("move the checkpoints: %w", err)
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
