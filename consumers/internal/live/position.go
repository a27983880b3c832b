package live

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Positions compares where a consumer stands in its database, in its group and in the logs.
type Positions struct {
	DB       *pg.DB
	Kafka    *kafka.Client
	Consumer string
	Group    string
	// Topics are those that it reads, by their full names.
	Topics []events.Topic

	shrunkSince time.Time // when a log first seemed to end before its checkpoint
}

// comparison is what the three say of a member's partitions.
type comparison struct {
	// resume holds the partitions that go on from the group's offset, and fresh those whose checkpoint is set anew.
	resume, fresh kafka.Offsets
	// Each of these would leave records unaccounted for.
	behind, removed, shrunk []kafka.Range
}

// starting returns where a member reads from. It reads the group's offsets, the checkpoints and the logs in that
// order, so that each can only be ahead of the last. It halts the consumer if they leave a record unaccounted for.
func (p *Positions) starting(ctx context.Context, group kafka.Offsets) (kafka.Offsets, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*loop.QueryTimeout)
	defer cancel()
	state, checkpoints, err := p.read(ctx)
	if err != nil {
		return nil, err
	}
	if err := state.Stopped(); err != nil {
		return nil, err
	}
	logs, err := p.Kafka.Bounds(ctx, group.Partitions())
	if err != nil {
		return nil, err
	}
	beginning, err := p.beginning(ctx, logs, state)
	if err != nil {
		return nil, err
	}
	c := compare(logs, group, checkpoints, beginning)
	if err := p.haltIfUnsound(ctx, c); err != nil {
		return nil, err
	}
	maps.Copy(c.resume, c.fresh)
	return c.resume, p.DB.Write(ctx, func(tx pgx.Tx) error { return control.Begin(ctx, tx, c.fresh, checkpoints) })
}

func (p *Positions) read(ctx context.Context) (state control.State, checkpoints map[events.Partition]control.Checkpoint, _ error) {
	checkpoints = map[events.Partition]control.Checkpoint{}
	err := p.DB.Write(ctx, func(tx pgx.Tx) (err error) {
		if err = control.LockAll(ctx, tx); err != nil { // a reset may be half done
			return err
		}
		if state, err = control.Read(ctx, tx); err != nil {
			return err
		}
		var batch pgx.Batch
		control.LookCheckpoints(&batch, checkpoints)
		return pg.Send(ctx, tx, &batch)
	})
	return state, checkpoints, err
}

// beginning returns where the consumer reads from when the group has no offset.
func (p *Positions) beginning(ctx context.Context, logs []kafka.Range, state control.State) (kafka.Offsets, error) {
	if state.SkipsHistory && state.StartedAt != nil {
		return p.Kafka.At(ctx, logs, *state.StartedAt)
	}
	starts := kafka.Offsets{}
	for _, log := range logs {
		starts[log.Partition] = log.From
	}
	return starts, nil
}

func compare(logs []kafka.Range, group kafka.Offsets, checkpoints map[events.Partition]control.Checkpoint, beginning kafka.Offsets) comparison {
	c := comparison{resume: kafka.Offsets{}, fresh: kafka.Offsets{}}
	for _, log := range logs {
		p := log.Partition
		checkpoint, begun := checkpoints[p]
		switch next := checkpoint.Next; {
		case next < group[p]:
			c.behind = append(c.behind, kafka.Range{Partition: p, From: next, To: group[p]})
		case next < log.From && (begun || group[p] != kafka.NoOffset):
			c.removed = append(c.removed, kafka.Range{Partition: p, From: next, To: log.From})
		case group[p] == kafka.NoOffset: // new, expired, or the topic was made anew: the inbox decides
			c.fresh[p] = beginning[p]
		case next > log.To:
			c.shrunk = append(c.shrunk, kafka.Range{Partition: p, From: log.To, To: next})
		case !begun: // the group is at offset 0
			c.fresh[p] = group[p]
		default: // not the checkpoint, so that a rewind by Kafka's own tool counts
			c.resume[p] = max(group[p], log.From)
		}
	}
	return c
}

func (p *Positions) haltIfUnsound(ctx context.Context, c comparison) error {
	if c.shrunk == nil {
		p.shrunkSince = time.Time{}
	} else if p.shrunkSince.IsZero() {
		p.shrunkSince = time.Now()
	}
	reset := "`rondo offsets reset --consumer " + p.Consumer + " --to-earliest"
	switch {
	case c.behind != nil:
		return p.Halt(ctx, "the checkpoint is behind the consumer group: the database has no record of "+list(c.behind)+". "+p.remedies())
	case c.removed != nil:
		return p.Halt(ctx, "records were removed before they were read: "+list(c.removed)+
			". To go on without them, run "+reset+" --skip-unread --execute`")
	case c.shrunk != nil && time.Since(p.shrunkSince) < 2*kafka.RequestTimeout: // a deposed leader answers with its old end
		return fmt.Errorf("the brokers deny records that were read: %s", list(c.shrunk))
	case c.shrunk != nil:
		return p.Halt(ctx, "the log has lost records that were read, or was made anew: "+list(c.shrunk)+
			". To read it again, run "+reset+" --execute`")
	}
	return nil
}

func list(ranges []kafka.Range) string {
	const most = 12
	var shown []string
	for _, r := range ranges[:min(len(ranges), most)] {
		shown = append(shown, r.String())
	}
	if len(ranges) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, "; "), len(ranges)-most)
	}
	return strings.Join(shown, "; ")
}

func (p *Positions) remedies() string {
	return fmt.Sprintf("After a restore or a failover, run `rondo recover --consumer %[1]s`. "+
		"If skipping was meant, run `rondo offsets reset --consumer %[1]s --to-current --skip-unread --execute`", p.Consumer)
}

// Halt stops every copy, and returns the cause as a control.ErrStopped.
func (p *Positions) Halt(ctx context.Context, cause string) error {
	ctx, stop := loop.Draining(ctx, time.Second)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	if err := p.DB.Write(ctx, func(tx pgx.Tx) error { return control.Halt(ctx, tx, cause) }); err != nil {
		return err
	}
	return control.State{Halt: cause}.Stopped()
}

// CatchUp waits until the consumer, with all its copies, has read what some of its topics hold now.
func (p *Positions) CatchUp(ctx context.Context, topics []events.Topic) error {
	logs, err := p.Kafka.Logs(ctx, topics...)
	if err != nil {
		return err
	}
	for {
		query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		checkpoints, err := pg.Fetch(query, p.DB, control.Checkpoints)
		cancel()
		unread := func(log kafka.Range) bool { return checkpoints[log.Partition] < log.To }
		if err != nil || !slices.ContainsFunc(logs, unread) {
			return err
		}
		loop.Sleep(ctx, 200*time.Millisecond, nil)
	}
}
