package replay

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Offsets shows and moves consumers' positions.
type Offsets struct{ Deployment *admin.Deployment }

// Position is where a consumer stands in one partition.
type Position struct {
	Consumer string `json:"consumer"`
	events.Partition
	Start int64 `json:"start"`
	End   int64 `json:"end"`
	// Group and Checkpoint are nil until the consumer has begun the partition. An external one has no checkpoint.
	Group      *int64 `json:"group_offset"`
	Checkpoint *int64 `json:"checkpoint"`
	Lag        int64  `json:"lag"`
	// Floor is where it took over from another program.
	Floor int64          `json:"took_over_at,omitempty"`
	Skips []control.Skip `json:"skipped,omitempty"`
}

// Current is the group's offset, or failing that the checkpoint or the log's start.
func (p Position) Current() int64 {
	switch {
	case p.Group != nil:
		return *p.Group
	case p.Checkpoint != nil:
		return *p.Checkpoint
	}
	return p.Start
}

// Positions returns those of one consumer, or of all.
func (o Offsets) Positions(ctx context.Context, consumer string) ([]Position, error) {
	var all []Position
	err := o.Deployment.EachParticipant(ctx, consumer, func(c admin.Consumer) error {
		r, err := o.Deployment.ReadLogs(ctx, c, admin.Scope{})
		if err != nil {
			return fmt.Errorf("%s: %w", c.Name, err)
		}
		positions, err := o.positions(ctx, r)
		all = append(all, positions...)
		return err
	})
	return all, err
}

func (o Offsets) positions(ctx context.Context, r admin.Reading) ([]Position, error) {
	if len(r.Logs) == 0 {
		return nil, nil
	}
	group, err := r.Client.GroupOffsets(ctx, o.Deployment.GroupOf(r.Consumer), r.Logs)
	if err != nil {
		return nil, err
	}
	var skips []control.Skip
	var checkpoints kafka.Offsets
	if !r.IsExternal() {
		checkpoints = r.Checkpoints
		if skips, err = admin.Fetch(ctx, r.Schema, "read its skips", control.Skips); err != nil {
			return nil, err
		}
	}
	var all []Position
	for _, log := range r.Logs {
		p := Position{
			Consumer: r.Name, Partition: log.Partition, Start: log.From, End: log.To,
			Group: offsetIn(group, log.Partition), Checkpoint: offsetIn(checkpoints, log.Partition),
			Lag: control.Lag([]kafka.Range{log}, r.Checkpoints), Floor: r.Floors[log.Partition],
		}
		for _, skip := range skips {
			if skip.Partition == log.Partition {
				p.Skips = append(p.Skips, skip)
			}
		}
		all = append(all, p)
	}
	return all, nil
}

func offsetIn(offsets kafka.Offsets, p events.Partition) *int64 {
	if offset, found := offsets[p]; found {
		return &offset
	}
	return nil
}

// Lag counts the records of a scope that its consumer has yet to read.
func (o Offsets) Lag(ctx context.Context, scope admin.Scope) (int64, error) {
	r, err := o.Deployment.ReadScope(ctx, scope)
	return r.Lag(), err
}

// AwaitCaughtUp waits until a consumer has read what its topics hold now.
func (o Offsets) AwaitCaughtUp(ctx context.Context, consumer string) error {
	r, err := o.Deployment.ReadScope(ctx, admin.Scope{Consumer: consumer})
	if err != nil {
		return err
	}
	return o.Deployment.Waiter.Await(ctx, "Catching up", r.Lag(), func(stalled bool) (admin.Remaining, error) {
		checkpoints, err := admin.Fetch(ctx, r.Schema, "read its checkpoints", control.Checkpoints)
		lag := control.Lag(r.Logs, checkpoints)
		left := admin.Remaining{Count: lag, What: text.Count(lag, "record") + " to " + consumer}
		if stalled {
			left.What += " (" + o.Deployment.WhyIdle(ctx, consumer) + ")"
		}
		return left, err
	})
}

// Target says where to move: to where a group stopped, to some offsets, to what Offset returns for each position, or else to a time.
type Target struct {
	Time    time.Time
	Offset  func(Position) int64
	Group   string
	Offsets kafka.Offsets
	// BeforeTakeover allows going back over what another program has applied.
	BeforeTakeover bool
}

// Move is what a reset does to one partition.
type Move struct {
	Position
	To int64 `json:"new_offset"`
	// Unread counts the offsets that it skips without the consumer having read them.
	Unread int64 `json:"skips_unread"`
	// Rewound is what becomes of the records that the consumer reads only because of the move.
	Rewound Preview `json:"rewound"`
	// Clamped says that the offset asked for was outside the log.
	Clamped bool `json:"clamped,omitempty"`
	// HeldAtFloor says that it was before the takeover. TakesOver says that this move is one.
	HeldAtFloor bool `json:"held_at_takeover,omitempty"`
	TakesOver   bool `json:"takes_over,omitempty"`
}

// PlanReset previews a reset. It reads what the consumer would go back over, since
// the inbox does not stop a record that was skipped, or is older than the consumer.
func (o Offsets) PlanReset(ctx context.Context, scope admin.Scope, target Target) ([]Move, error) {
	r, err := o.Deployment.ReadScope(ctx, scope)
	if err != nil {
		return nil, err
	}
	offsets, takesOver := target.Offsets, target.Group != "" || target.Offsets != nil && len(r.Checkpoints) == 0
	switch {
	case target.Group != "":
		offsets, err = groupTarget(ctx, r, target.Group)
	case takesOver:
		_, err = listedIn(r, offsets)
		err = cmp.Or(err, requireEveryPartition(ctx, r, offsets, "the file"))
	case offsets != nil:
		r, err = listedIn(r, offsets)
	case target.Offset == nil:
		offsets, err = r.Client.At(ctx, r.Logs, target.Time)
	}
	if err != nil {
		return nil, err
	}
	if offsets != nil {
		target.Offset = func(p Position) int64 { return offsets[p.Partition] }
	}
	positions, err := o.positions(ctx, r)
	if err != nil {
		return nil, err
	}
	next, err := r.NextOffsets(ctx)
	if err != nil {
		return nil, err
	}
	var moves []Move
	var rewound control.Replay
	for _, p := range positions {
		asked := target.Offset(p)
		m := Move{Position: p, To: min(max(asked, p.Start), p.End), TakesOver: takesOver}
		if m.Clamped = m.To != asked; m.To < p.Floor && !target.BeforeTakeover {
			m.To, m.Clamped, m.HeldAtFloor = min(p.Floor, p.End), false, true
		}
		if !takesOver {
			m.Unread = max(0, m.To-r.Checkpoints[p.Partition])
		}
		moves = append(moves, m)
		to := m.To
		if until := min(next[p.Partition], p.End); to < until && (!takesOver || !r.Unused()) {
			rewound.Remaining = append(rewound.Remaining, kafka.Range{Partition: p.Partition, From: to, To: until})
		}
	}
	counts, err := countAll(ctx, r, rewound, o.Deployment.Config)
	for i, m := range moves {
		moves[i].Rewound = counts[m.Partition]
	}
	return moves, err
}

// Reset moves a consumer's group and checkpoints together.
func (o Offsets) Reset(ctx context.Context, consumer string, moves []Move, skipUnread bool) error {
	to, floors := kafka.Offsets{}, kafka.Offsets{}
	var unread int64
	for _, move := range moves {
		to[move.Partition] = move.To
		unread += move.Unread
		if move.TakesOver {
			floors[move.Partition] = move.To
		}
	}
	if unread > 0 && !skipUnread {
		return fmt.Errorf("this skips %s that %s has not read, and nothing was changed; add --skip-unread if you mean it",
			text.Count(unread, "offset"), consumer)
	}
	r, err := o.Deployment.ReadScope(ctx, admin.Scope{Consumer: consumer})
	if err != nil {
		return err
	}
	running, err := admin.Fetch(ctx, r.Schema, "look for its workers", control.HasWorker)
	if err != nil {
		return err
	}
	group := o.Deployment.Settings.Group(consumer)
	if running && r.Stopped() == nil { // its members will not leave, so there is no use in waiting
		empty, err := r.Client.GroupIsEmpty(ctx, group)
		if err == nil && !empty {
			return fmt.Errorf("group %s has members, and nothing was changed; "+
				"stop its workers, or run `rondo pause --consumer %s`",
				group, consumer)
		}
	}
	if err := r.Client.AwaitEmpty(ctx, group); err != nil {
		return err
	}
	if err := control.Reset(ctx, r.Schema.DB, r.Client, group, to, o.Deployment.Actor, func(writes *pgx.Batch) { control.SetFloors(writes, floors) }); err != nil {
		return r.Schema.Explain("move its checkpoints", err)
	}
	action := "reset offsets"
	if len(floors) > 0 {
		action = "took over"
	}
	return o.Deployment.Record(ctx, consumer, control.AuditEntry{Action: action, Note: text.Count(len(moves), "partition")})
}
