package control

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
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
	Next    int64
	At      time.Time
	Epoch   kafka.Epoch
	TopicID uuid.UUID
	// Floor is where the consumer took over. What lies before it was applied by another program.
	Floor int64
}

// QueueCheckpoints queues a query for the checkpoint of each partition that the consumer has begun.
func QueueCheckpoints(batch *pgx.Batch, found map[events.Partition]Checkpoint) {
	var p events.Partition
	var c Checkpoint
	batch.Queue(`SELECT topic, partition, next, at, epoch, topic_id, floor FROM rondo_checkpoints`).Query(pg.Each(func() { found[p] = c },
		(*string)(&p.Topic), &p.Index, &c.Next, &c.At, (*int32)(&c.Epoch), (*[16]byte)(&c.TopicID), &c.Floor))
}

// ReadCheckpoints is QueueCheckpoints in a round trip of its own.
func ReadCheckpoints(ctx context.Context, tx pgx.Tx) (map[events.Partition]Checkpoint, error) {
	found := map[events.Partition]Checkpoint{}
	var batch pgx.Batch
	QueueCheckpoints(&batch, found)
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return nil, fmt.Errorf("read the checkpoints: %w", err)
	}
	return found, nil
}

// Checkpoints returns the next offset of each partition that the consumer has begun.
func Checkpoints(ctx context.Context, tx pgx.Tx) (kafka.Offsets, error) {
	found, err := ReadCheckpoints(ctx, tx)
	offsets := kafka.Offsets{}
	for p, c := range found {
		offsets[p] = c.Next
	}
	return offsets, err
}

// Require queues a check that fails with ErrWentBack if a checkpoint lies before its offset.
// An instance that slept through a reset must not carry on from where it was.
func Require(batch *pgx.Batch, reached kafka.Offsets) {
	topics, partitions, next := pg.OffsetColumns(reached)
	batch.Queue(`SELECT count(*) FROM unnest($1::text[], $2::int[], $3::bigint[]) AS u (topic, partition, next)
		WHERE next <= (SELECT next FROM rondo_checkpoints WHERE topic = u.topic AND partition = u.partition)`,
		topics, partitions, next).QueryRow(func(row pgx.Row) error {
		var sound int
		if err := row.Scan(&sound); err != nil || sound == len(reached) {
			return err
		}
		return ErrWentBack
	})
}

// Advance queues a move to some positions. An instance that has lost its partitions cannot move one back.
func Advance(batch *pgx.Batch, to kafka.Positions) {
	for _, p := range to.Offsets().Partitions() {
		batch.Queue(`UPDATE rondo_checkpoints SET next = greatest(next, $3), epoch = CASE WHEN next <= $3 THEN $4 ELSE epoch END, at = now()
			WHERE topic = $1 AND partition = $2`, string(p.Topic), p.Index, to[p].Offset, int32(to[p].Epoch))
	}
}

// Begin queues a new checkpoint for a partition: its first, or that of a log that was cut back or made anew. It fails if the
// old one is no longer as it was seen: an instance that froze after reading it must not move it back.
func Begin(batch *pgx.Batch, p events.Partition, to, seen Checkpoint) {
	batch.Queue(`INSERT INTO rondo_checkpoints AS c (topic, partition, next, epoch, topic_id, floor) VALUES ($1, $2, $3, $4, $5, $6)
		ON CONFLICT (topic, partition) DO UPDATE SET next = $3, epoch = $4, topic_id = $5, floor = $6, at = now() WHERE c.next = $7 AND c.at = $8`,
		p.Topic, p.Index, to.Next, to.Epoch, to.TopicID, to.Floor, seen.Next, seen.At).Exec(expectRow(errors.New("another instance has begun them")))
	batch.Queue(`DELETE FROM rondo_skips WHERE topic = $1 AND partition = $2 AND from_offset >= $3`, p.Topic, p.Index, to.Next)
}

// NoteTopicID queues the note of a topic's id, for a checkpoint that was made without one.
func NoteTopicID(batch *pgx.Batch, p events.Partition, id uuid.UUID) {
	batch.Queue(`UPDATE rondo_checkpoints SET topic_id = $3 WHERE topic = $1 AND partition = $2`, p.Topic, p.Index, id)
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

// Reset moves checkpoints and an empty group together, records what that leaves unread, and ends a halt.
// More, if set, queues other writes. A worker that still has a reason to halt finds it again when it starts.
func Reset(ctx context.Context, db *pg.DB, client *kafka.Client, group string, to kafka.Offsets, actor string, more func(*pgx.Batch)) error {
	ids, err := client.TopicIDs(ctx, to.Partitions())
	if err != nil {
		return err
	}
	return db.Write(ctx, func(tx pgx.Tx) error {
		if err := LockAll(ctx, tx); err != nil {
			return err
		}
		var batch pgx.Batch
		for p, next := range to {
			batch.Queue(`INSERT INTO rondo_skips (topic, partition, from_offset, to_offset, actor)
				SELECT $1, $2, next, $3, $4 FROM (SELECT coalesce(max(next), 0) AS next FROM rondo_checkpoints WHERE (topic, partition) = ($1, $2)) AS c
				WHERE next < $3`, p.Topic, p.Index, next, actor)
			batch.Queue(`DELETE FROM rondo_skips WHERE topic = $1 AND partition = $2 AND from_offset >= $3`, p.Topic, p.Index, next)
			batch.Queue(`INSERT INTO rondo_checkpoints AS c (topic, partition, next, topic_id) VALUES ($1, $2, $3, $4)
				ON CONFLICT (topic, partition) DO UPDATE SET next = $3, topic_id = $4, at = now(), floor = least(c.floor, $3),
					epoch = CASE WHEN $3 <= c.next AND c.topic_id = $4 THEN c.epoch ELSE -1 END`, p.Topic, p.Index, next, ids[p.Topic])
		}
		if more != nil {
			more(&batch)
		}
		if err := pg.Send(ctx, tx, &batch); err != nil {
			return fmt.Errorf("move the checkpoints: %w", err)
		}
		if err := Halt(ctx, tx, ""); err != nil || len(to) == 0 {
			return err
		}
		return client.SetGroupOffsets(ctx, group, to)
	})
}

// SetFloors queues the note that another program has applied all that lies before some offsets.
func SetFloors(batch *pgx.Batch, floors kafka.Offsets) {
	for p, floor := range floors {
		batch.Queue(`UPDATE rondo_checkpoints SET floor = $3 WHERE topic = $1 AND partition = $2`, p.Topic, p.Index, floor)
		batch.Queue(`DELETE FROM rondo_skips WHERE topic = $1 AND partition = $2 AND to_offset <= $3`, p.Topic, p.Index, floor)
	}
}

// Lag counts the offsets of logs that lie past the checkpoints.
func Lag(logs []kafka.Range, checkpoints kafka.Offsets) (lag int64) {
	for _, log := range logs {
		lag += max(0, log.To-max(log.From, checkpoints[log.Partition]))
	}
	return lag
}
