package ops

import (
	"context"
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Position is where a consumer stands in one partition.
type Position struct {
	Consumer string `json:"consumer"`
	events.Partition
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// Group and Checkpoint are nil until the consumer has begun the partition.
	Group      *int64 `json:"group_offset"`
	Checkpoint *int64 `json:"checkpoint"`
	Lag        int64  `json:"lag"`
	Skips      []Skip `json:"skipped,omitempty"`
}

// Skip is offsets that a person chose to leave unread.
type Skip struct {
	kafka.Range
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
}

// Positions returns those of one consumer, or of all.
func (o *Ops) Positions(ctx context.Context, consumer string) (all []Position, err error) {
	err = o.eachService(ctx, consumer, func(s service) error {
		r, err := o.read(ctx, Scope{Consumer: s.Name})
		if err != nil {
			return err
		}
		positions, err := o.positions(ctx, r)
		all = append(all, positions...)
		return err
	})
	return all, err
}

func (o *Ops) positions(ctx context.Context, r reading) (all []Position, _ error) {
	if len(r.logs) == 0 {
		return nil, nil
	}
	group, err := r.client.GroupOffsets(ctx, o.Settings.Group(r.Name), r.logs)
	if err != nil {
		return nil, err
	}
	skips, err := pg.Select[Skip](ctx, r.db, `SELECT topic, partition, from_offset, to_offset, actor, at FROM skips ORDER BY id`)
	for _, log := range r.logs {
		p := Position{Consumer: r.Name, Partition: log.Partition, Start: log.From, End: log.To, Lag: control.Lag([]kafka.Range{log}, r.checkpoints)}
		if offset, found := group[log.Partition]; found {
			p.Group = &offset
		}
		if offset, found := r.checkpoints[log.Partition]; found {
			p.Checkpoint = &offset
		}
		for _, skip := range skips {
			if skip.Partition == log.Partition {
				p.Skips = append(p.Skips, skip)
			}
		}
		all = append(all, p)
	}
	return all, err
}

// Target says where to move: to a time if that is set, or else to what Offset returns for each position.
type Target struct {
	Time   time.Time
	Offset func(Position) int64
}

// Current is the group's offset, or failing that the checkpoint or the log's start.
func (p Position) Current() int64 {
	for _, offset := range []*int64{p.Group, p.Checkpoint} {
		if offset != nil {
			return *offset
		}
	}
	return p.Start
}

// Move is what a reset does to one partition.
type Move struct {
	Position
	To int64 `json:"new_offset"`
	// Unread counts the offsets that it skips without the consumer having read them.
	Unread int64 `json:"skips_unread"`
	// Clamped says that the offset asked for was outside the log.
	Clamped bool `json:"clamped,omitempty"`
}

// PlanReset previews a reset.
func (o *Ops) PlanReset(ctx context.Context, scope Scope, target Target) ([]Move, error) {
	r, err := o.read(ctx, scope)
	if err != nil {
		return nil, err
	}
	if target.Offset == nil {
		atTime, err := r.client.At(ctx, r.logs, target.Time)
		if err != nil {
			return nil, err
		}
		target.Offset = func(p Position) int64 { return atTime[p.Partition] }
	}
	positions, err := o.positions(ctx, r)
	return pg.Column(positions, func(p Position) Move {
		to := min(max(target.Offset(p), p.Start), p.End)
		return Move{p, to, max(0, to-r.checkpoints[p.Partition]), to != target.Offset(p)}
	}), err
}

// Reset moves a consumer's group and checkpoints together.
func (o *Ops) Reset(ctx context.Context, consumer string, moves []Move, skipUnread bool) error {
	to, unread := kafka.Offsets{}, int64(0)
	for _, move := range moves {
		to[move.Partition], unread = move.To, unread+move.Unread
	}
	if unread > 0 && !skipUnread {
		return fmt.Errorf("this skips %s that %s has not read, and nothing was changed; add --skip-unread if you mean it", text.Count(unread, "offset"), consumer)
	}
	r, err := o.read(ctx, Scope{Consumer: consumer})
	if err != nil {
		return err
	}
	group := o.Settings.Group(consumer)
	queues, err := pg.Fetch(ctx, r.db, control.ReadQueues)
	if err != nil {
		return err
	}
	if len(queues.Workers) > 0 && r.Stopped() == nil {
		if empty, err := r.client.GroupIsEmpty(ctx, group); err == nil && !empty {
			return fmt.Errorf("group %s has members, and nothing was changed; stop its workers, or run `rondo pause --consumer %s`", group, consumer)
		}
	}
	if err := r.client.AwaitEmpty(ctx, group); err != nil {
		return err
	}
	return control.Reset(ctx, r.db, r.client, group, to, o.Actor)
}

// AwaitCaughtUp waits until a consumer has read what its topics hold now.
func (o *Ops) AwaitCaughtUp(ctx context.Context, consumer string) error {
	r, err := o.read(ctx, Scope{Consumer: consumer})
	if err != nil {
		return err
	}
	return o.await(ctx, "Catching up", control.Lag(r.logs, r.checkpoints), func(thorough bool) (int64, string, error) {
		checkpoints, err := pg.Fetch(ctx, r.db, control.Checkpoints)
		lag := control.Lag(r.logs, checkpoints)
		waitingFor := text.Count(lag, "record") + " to " + consumer
		if thorough {
			waitingFor += " (" + o.idle(ctx, consumer) + ")"
		}
		return lag, waitingFor, err
	})
}

// AwaitCalls waits until a consumer has no call to another system open that was asked for before now, or follows from one.
func (o *Ops) AwaitCalls(ctx context.Context, consumer string) error {
	keys, err := query[struct{ Key string }](ctx, o, consumer, `SELECT DISTINCT key FROM calls`)
	if err != nil {
		return err
	}
	return o.await(ctx, "Calling", int64(len(keys)), func(bool) (int64, string, error) {
		open, err := query[struct{ Key string }](ctx, o, consumer, `SELECT DISTINCT key FROM calls WHERE key = ANY($1)`, pg.Column(keys, func(row struct{ Key string }) string { return row.Key }))
		return int64(len(open)), consumer + "'s calls for " + text.Count(len(open), "order") + " (see `rondo status`)", err
	})
}
