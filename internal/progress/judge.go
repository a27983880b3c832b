package progress

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/outbox"
)

const (
	// defaultLimit is for settings that a program has filled in by hand.
	defaultLimit = 30 * time.Second
	// secondLook is long enough for work that has only just arrived, with an old time on it, to be done.
	secondLook = 500 * time.Millisecond
)

// Judge watches one consumer. It is safe for concurrent use.
type Judge struct {
	db     *pg.DB
	unread *unreadSearch
	limit  time.Duration
}

// NewJudge returns one for which work has stalled once it has waited longer than limit.
// The client may be nil if it is never given any logs.
func NewJudge(db *pg.DB, client *kafka.Client, limit time.Duration) *Judge {
	return &Judge{db: db, unread: newUnreadSearch(client), limit: cmp.Or(limit, defaultLimit)}
}

// Look finds the stalls in the consumer's tables, and in some of its logs.
// It changes nothing, and reads records only from a partition whose checkpoint has not moved.
func (j *Judge) Look(ctx context.Context, logs []kafka.Range) (Report, error) {
	report, err := j.look(ctx, logs)
	unexplained := func(s Stall) bool { return s.Cause == NotMoving || s.Cause == OutboxUnsent }
	if err != nil || !slices.ContainsFunc(report.Stalls, unexplained) {
		return report, err
	}
	select {
	case <-ctx.Done():
		return report, nil
	case <-time.After(secondLook):
		return j.look(ctx, logs)
	}
}

// LookAtGroup is Look for a participant of which only its group's offsets are known. Those
// do not say when they moved, so any record that has waited too long counts.
func (j *Judge) LookAtGroup(ctx context.Context, logs []kafka.Range, offsets kafka.Offsets) Report {
	report := Report{At: time.Now()}
	at := position{now: report.At, checkpoints: map[events.Partition]control.Checkpoint{}}
	for partition, next := range offsets {
		at.checkpoints[partition] = control.Checkpoint{Next: next}
	}
	if late := j.unread.backlog(ctx, logs, at, j.limit); late.Count > 0 {
		report.Stalls = []Stall{{Work: Unread, Backlog: late, Cause: NotMoving}}
	}
	return report
}

func (j *Judge) look(ctx context.Context, logs []kafka.Range) (Report, error) {
	var found findings
	if err := j.db.Read(ctx, func(tx pgx.Tx) error { return found.read(ctx, tx, j.limit) }); err != nil {
		return Report{}, err
	}
	stalls := found.stalls
	if late := j.unread.backlog(ctx, logs, found.position, j.limit); late.Count > 0 {
		stalls = slices.Insert(stalls, 0, Stall{Work: Unread, Backlog: late})
	}
	if found.running && len(stalls)+len(found.waits) > 0 {
		var err error
		found.holders, err = pg.Fetch(ctx, j.db, func(ctx context.Context, tx pgx.Tx) ([]pg.LockHolder, error) {
			return pg.LockHolders(ctx, tx, j.limit/2)
		})
		if err != nil {
			return Report{}, err
		}
	}
	stalls = found.addLongWaits(pg.Column(stalls, found.explain), found.position.now, j.limit)
	return Report{
		At: found.position.now, Stalls: stalls, Idle: found.whyIdle(Unknown), ReadOnly: found.readOnly, Holders: found.holders,
	}, nil
}

// findings is one snapshot of a consumer's tables.
type findings struct {
	evidence
	position position
	stalls   []Stall
}

var tables = []struct {
	work Work
	read func(context.Context, pgx.Tx, time.Duration) (pg.Backlog, error)
}{
	{Parked, parked.Backlog},
	{Calls, calls.Backlog},
	{Unsent, outbox.Backlog},
	{Timers, timers.Backlog},
	{Redrives, deadletter.RedriveBacklog},
	{Replays, control.ReplayBacklog},
}

func (f *findings) read(ctx context.Context, tx pgx.Tx, limit time.Duration) (err error) {
	if f.state, err = control.Read(ctx, tx); err != nil {
		return err
	}
	if f.running, err = control.HasWorker(ctx, tx); err != nil {
		return err
	}
	if f.waits, err = control.Waits(ctx, tx); err != nil {
		return err
	}
	if f.readOnly, err = pg.WhyReadOnly(ctx, tx); err != nil {
		return err
	}
	for _, table := range tables {
		late, err := table.read(ctx, tx, limit)
		if err != nil {
			return err
		}
		if late.Count > 0 {
			f.stalls = append(f.stalls, Stall{Work: table.work, Backlog: late})
		}
	}
	f.position = position{state: &f.state, checkpoints: map[events.Partition]control.Checkpoint{}}
	var batch pgx.Batch
	control.QueueCheckpoints(&batch, f.position.checkpoints)
	batch.Queue(`SELECT now()`).QueryRow(pg.Into(&f.position.now))
	return pg.Send(ctx, tx, &batch)
}
