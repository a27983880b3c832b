package consumers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// startingPosition compares the group's offsets, the checkpoints and the logs, read in that order
// so that each can only be ahead of the last. It halts the consumer if they leave a record unaccounted for.
func (w *Worker) startingPosition(ctx context.Context, group kafka.Offsets) (kafka.Offsets, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*queryTimeout)
	defer cancel()
	var state control.State
	var checkpoints kafka.Offsets
	err := w.db.Write(ctx, func(tx pgx.Tx) (err error) {
		if err = control.LockAll(ctx, tx); err != nil { // a reset may be half done
			return err
		}
		if state, err = control.Read(ctx, tx); err != nil {
			return err
		}
		checkpoints, err = control.Checkpoints(ctx, tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := state.Stopped(); err != nil {
		return nil, err
	}
	logs, err := w.kafka.Bounds(ctx, group.Partitions())
	if err != nil {
		return nil, err
	}
	beginning, err := w.beginning(ctx, logs, state)
	if err != nil {
		return nil, err
	}

	position, fresh := kafka.Offsets{}, kafka.Offsets{}
	var behind, removed, shrunk []string
	for _, log := range logs {
		p := log.Partition
		checkpoint, begun := checkpoints[p]
		switch {
		case checkpoint < group[p]:
			behind = append(behind, kafka.Range{Partition: p, From: checkpoint, To: group[p]}.String())
		case checkpoint < log.From && (begun || group[p] != kafka.NoOffset):
			removed = append(removed, kafka.Range{Partition: p, From: checkpoint, To: log.From}.String())
		case group[p] == kafka.NoOffset: // new, expired, or the topic was made anew: the inbox decides
			fresh[p] = beginning[p]
		case checkpoint > log.To:
			shrunk = append(shrunk, kafka.Range{Partition: p, From: log.To, To: checkpoint}.String())
		case !begun:
			fresh[p] = group[p]
		default: // not the checkpoint, so that a rewind by Kafka's own tool counts
			position[p] = max(group[p], log.From)
		}
	}
	if shrunk == nil || w.shrunkSince.IsZero() {
		w.shrunkSince = map[bool]time.Time{true: time.Now()}[shrunk != nil]
	}
	reset := "`rondo offsets reset --consumer " + w.consumer.Name + " --to-earliest"
	switch {
	case behind != nil:
		return nil, w.halt(ctx, "the checkpoint is behind the consumer group: the database has no record of "+some(behind)+". "+w.remedies())
	case removed != nil:
		return nil, w.halt(ctx, "records were removed before they were read: "+some(removed)+". To go on without them, run "+reset+" --skip-unread --execute`")
	case shrunk != nil && time.Since(w.shrunkSince) < 2*kafka.RequestTimeout: // a deposed leader answers with its old end
		return nil, fmt.Errorf("the brokers deny records that were read: %s", some(shrunk))
	case shrunk != nil:
		return nil, w.halt(ctx, "the log has lost records that were read, or was made anew: "+some(shrunk)+". To read it again, run "+reset+" --execute`")
	}
	maps.Copy(position, fresh)
	return position, w.db.Write(ctx, func(tx pgx.Tx) error { return control.Move(ctx, tx, fresh) })
}

// beginning returns where the consumer reads from when the group has no offset.
func (w *Worker) beginning(ctx context.Context, logs []kafka.Range, state control.State) (kafka.Offsets, error) {
	if w.consumer.SkipHistory && state.StartedAt != nil {
		return w.kafka.At(ctx, logs, *state.StartedAt)
	}
	starts := kafka.Offsets{}
	for _, log := range logs {
		starts[log.Partition] = log.From
	}
	return starts, nil
}

func some(ranges []string) string {
	const most = 12
	if len(ranges) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ranges[:most], "; "), len(ranges)-most)
	}
	return strings.Join(ranges, "; ")
}

func (w *Worker) remedies() string {
	return fmt.Sprintf("After a restore or a failover, run `rondo recover --consumer %[1]s`. "+
		"If skipping was meant, run `rondo offsets reset --consumer %[1]s --to-current --skip-unread --execute`", w.consumer.Name)
}

// halt stops every copy, and returns the reason as an error.
func (w *Worker) halt(ctx context.Context, cause string) error {
	ctx, cancel := w.bound(ctx)
	defer cancel()
	if err := w.db.Write(ctx, func(tx pgx.Tx) error { return control.Halt(ctx, tx, cause) }); err != nil {
		return err
	}
	return control.State{Halt: cause}.Stopped()
}

// CatchUp waits until the consumer, with all its copies, has read what some of its topics hold now.
func (w *Worker) CatchUp(ctx context.Context, topics ...events.Topic) error {
	return w.catchUp(ctx, pg.Column(topics, func(t events.Topic) events.Topic { return t.In(w.settings.TopicPrefix) }))
}

func (w *Worker) catchUp(ctx context.Context, topics []events.Topic) error {
	logs, err := w.kafka.Logs(ctx, topics...)
	for behind := true; err == nil && behind; {
		err = w.Read(ctx, func(ctx context.Context, tx pgx.Tx) error {
			checkpoints, err := control.Checkpoints(ctx, tx)
			behind = slices.ContainsFunc(logs, func(log kafka.Range) bool { return checkpoints[log.Partition] < log.To })
			return err
		})
		if behind {
			sleep(ctx, 200*time.Millisecond, nil)
		}
	}
	return err
}
