package consumers

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// consume is a member of the group for as long as the consumer may run. A stopped
// consumer stays out of the group, so that its offsets can be reset.
func (w *Worker) consume(ctx context.Context) (time.Duration, error) {
	if err := w.check(ctx, nil); err != nil {
		return 0, err
	}
	return 0, w.kafka.Consume(ctx, w.settings.Group(w.consumer.Name), w.state.Topics(), w.session)
}

// session handles this member's partitions until the next rebalance.
func (w *Worker) session(ctx context.Context, session kafka.Session) error {
	position, err := w.startingPosition(ctx, session.Assigned)
	if err == nil {
		err = session.Commit(position)
	}
	if err != nil {
		return err
	}
	w.positioned.Store(true)
	w.retryWake.ring()
	w.health.report(partConsumer, nil)

	ctx, cancel := context.WithCancel(ctx)
	var background sync.WaitGroup
	defer background.Wait()
	defer cancel()
	fetched, fetchErr := make(chan []kafka.Chunk, 1), error(nil)
	if from := maps.Clone(position); len(from) > 0 {
		background.Go(func() {
			defer close(fetched)
			fetchErr = w.kafka.Follow(ctx, from, fetched, func(err error) { w.health.report(partFetch, err) })
		})
	}
	defer w.health.report(partFetch, nil)

	// The group's offsets follow the checkpoints, so a failed commit costs only duplicates.
	committed := maps.Clone(position)
	commit := func() {
		if !maps.Equal(position, committed) && session.Commit(position) == nil {
			committed = maps.Clone(position)
		}
	}
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for err == nil {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-tick.C:
			commit()
			err = w.outlast(ctx, func() error { return w.check(ctx, position) })
		case chunks, open := <-fetched:
			if !open && ctx.Err() == nil {
				return fetchErr // without a commit, as the topic may have been made anew
			}
			for range len(fetched) { // whatever has arrived, never waiting to fill
				chunks = append(chunks, <-fetched...)
			}
			err = w.handleLive(ctx, chunks, position)
		}
	}
	commit()
	if errors.Is(err, control.ErrWentBack) {
		return w.halt(ctx, err.Error()+". "+w.remedies())
	}
	return err
}

// handleLive moves position past each batch that commits.
func (w *Worker) handleLive(ctx context.Context, chunks []kafka.Chunk, position kafka.Offsets) error {
	// Commands go first, so that a delivery or a deposit counts for the orders that arrived with it.
	var commands, others []*delivery
	for _, chunk := range chunks {
		opened := w.deliveries(chunk, func(events.Record) bool { return true })
		if chunk.Topic.IsCommands() {
			commands = append(commands, opened...)
		} else {
			others = append(others, opened...)
		}
	}
	for part := range slices.Chunk(append(commands, others...), w.settings.BatchSize) {
		if err := w.outlast(ctx, func() error { return w.process(ctx, batch{way: live, deliveries: part}) }); err != nil {
			return err
		}
		for _, r := range covered(part) {
			position[r.Partition] = r.To
		}
	}
	return nil
}

// outlast repeats work through an outage, without leaving the group.
func (w *Worker) outlast(ctx context.Context, work func() error) error {
	for failures := 1; ; failures++ {
		err := work()
		if ctx.Err() != nil && err != nil || errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrWentBack) {
			return err
		}
		if w.noteOutage(ctx, partConsumer, err); err == nil {
			return nil
		}
		sleep(ctx, outageBackoff(failures), nil)
	}
}

// check fails if the consumer is stopped, or if its checkpoints lie before a position that it committed.
func (w *Worker) check(ctx context.Context, position kafka.Offsets) error {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	return w.db.Read(ctx, func(tx pgx.Tx) error {
		var gate pgx.Batch
		control.RequireRunning(&gate)
		if err := pg.Send(ctx, tx, &gate); err != nil {
			return err
		}
		checkpoints, err := control.Checkpoints(ctx, tx)
		for p, next := range position {
			if err == nil && checkpoints[p] < next {
				return control.ErrWentBack
			}
		}
		return err
	})
}
