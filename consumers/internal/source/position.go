package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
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

// standing is what the three say of one partition.
type standing struct {
	log        kafka.Range
	group      int64
	checkpoint control.Checkpoint
	begun      bool
	// remade says that the topic is another of the same name.
	remade bool
	// intact is the offset up to which the log still is what was read of it.
	intact int64
	// beginning is where a consumer that has no position starts.
	beginning int64
}

// verdict is what to do about a standing.
type verdict int

const (
	resume  verdict = iota
	begin           // with a new checkpoint
	cutBack         // to where the log is intact, and tell a person
	shrunk          // as cutBack, once it is sure that no deposed leader is answering
	behind          // halt: the database has no record of what the group has read
	removed         // halt: records expired unread
)

func (s standing) judge() (_ verdict, from int64) {
	switch next := s.checkpoint.Next; {
	case s.remade:
		return begin, s.log.From
	case next < s.group:
		return behind, next
	case next < s.log.From && (s.begun || s.group != kafka.NoOffset):
		return removed, next
	case !s.begun && s.group == kafka.NoOffset:
		return begin, s.beginning
	case !s.begun: // the group is at offset 0
		return begin, s.group
	case s.intact < next:
		return cutBack, max(s.intact, s.log.From)
	case s.log.To < next:
		return shrunk, s.log.To
	case s.group == kafka.NoOffset: // its offsets have expired; reading again would apply what a person skipped
		return resume, next
	}
	return resume, max(s.group, s.log.From, s.checkpoint.Floor) // not the checkpoint, so that a rewind by Kafka's own tool counts
}

// start is where a member reads from, and what has to be stored first.
type start struct {
	from kafka.Positions
	// lost holds the offsets that were read, and that the brokers have lost since.
	lost   []kafka.Range
	writes pgx.Batch
}

// starting reads the group's offsets, the checkpoints and the logs in that order, so that each can only be
// ahead of the last. It halts the consumer if they leave a record unaccounted for.
func (p *Positions) starting(ctx context.Context, group kafka.Offsets) (*start, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*loop.QueryTimeout)
	defer cancel()
	standings, ids, err := p.read(ctx, group)
	if err != nil {
		return nil, err
	}
	s := &start{from: kafka.Positions{}}
	unsound := map[verdict][]kafka.Range{}
	for _, at := range standings {
		partition, stored := at.log.Partition, at.checkpoint
		what, from := at.judge()
		next := control.Checkpoint{Next: from, Epoch: kafka.NoEpoch, TopicID: ids[partition.Topic]}
		switch what {
		case behind:
			unsound[what] = append(unsound[what], kafka.Range{Partition: partition, From: from, To: at.group})
		case removed:
			unsound[what] = append(unsound[what], kafka.Range{Partition: partition, From: from, To: at.log.From})
		case cutBack, shrunk:
			lost := kafka.Range{Partition: partition, From: from, To: stored.Next}
			s.lost, unsound[what] = append(s.lost, lost), append(unsound[what], lost)
			next.Floor = min(stored.Floor, from)
			control.Begin(&s.writes, partition, next, stored)
		case begin:
			control.Begin(&s.writes, partition, next, stored)
		case resume:
			if next.Epoch = stored.Epoch; stored.TopicID != next.TopicID {
				control.NoteTopicID(&s.writes, partition, next.TopicID)
			}
		}
		s.from[partition] = kafka.Position{Offset: from, Epoch: next.Epoch}
	}
	return s, p.haltIfUnsound(ctx, unsound)
}

func (p *Positions) read(ctx context.Context, group kafka.Offsets) (all []standing, ids map[events.Topic]uuid.UUID, _ error) {
	var state control.State
	var checkpoints map[events.Partition]control.Checkpoint
	err := p.DB.Write(ctx, func(tx pgx.Tx) (err error) {
		if err = control.LockAll(ctx, tx); err != nil { // a reset may be half done
			return err
		}
		if state, err = control.Read(ctx, tx); err != nil {
			return err
		}
		if checkpoints, err = control.ReadCheckpoints(ctx, tx); err != nil {
			return err
		}
		return state.Stopped()
	})
	if err != nil {
		return nil, nil, err
	}
	logs, err := p.Kafka.Bounds(ctx, group.Partitions())
	if err != nil {
		return nil, nil, err
	}
	if ids, err = p.Kafka.TopicIDs(ctx, group.Partitions()); err != nil {
		return nil, nil, err
	}
	var sinceFirstStart kafka.Offsets
	if state.SkipsHistory && state.StartedAt != nil {
		if sinceFirstStart, err = p.Kafka.At(ctx, logs, *state.StartedAt); err != nil {
			return nil, nil, err
		}
	}
	for _, log := range logs {
		s := standing{log: log, group: group[log.Partition], beginning: max(log.From, sinceFirstStart[log.Partition])}
		if s.checkpoint, s.begun = checkpoints[log.Partition]; s.begun {
			if err := p.examine(ctx, &s, ids[log.Topic]); err != nil {
				return nil, nil, err
			}
		}
		all = append(all, s)
	}
	return all, ids, nil
}

// examine finds out whether a log is still the one that its checkpoint is about.
func (p *Positions) examine(ctx context.Context, s *standing, id uuid.UUID) (err error) {
	switch c := s.checkpoint; {
	case c.TopicID != uuid.Nil && id != uuid.Nil:
		s.remade = c.TopicID != id
	case s.group == kafka.NoOffset && s.log.From == 0 && c.Next > 0:
		// Deleting a topic drops its offsets too. With no ids to go by, a new one is known by having nothing as old as the checkpoint.
		newer, err := p.Kafka.At(ctx, []kafka.Range{s.log}, c.At)
		if err != nil {
			return err
		}
		s.remade = newer[s.log.Partition] == 0
	}
	if !s.remade {
		s.intact, err = p.Kafka.Divergence(ctx, s.log.Partition, kafka.Position{Offset: s.checkpoint.Next, Epoch: s.checkpoint.Epoch})
	}
	return err
}

func (p *Positions) haltIfUnsound(ctx context.Context, unsound map[verdict][]kafka.Range) error {
	if unsound[shrunk] == nil {
		p.shrunkSince = time.Time{}
	} else if p.shrunkSince.IsZero() {
		p.shrunkSince = time.Now()
	}
	switch {
	case unsound[behind] != nil:
		return p.Halt(ctx, "the checkpoint is behind the consumer group: the database has no record of "+list(unsound[behind])+". "+p.remedies())
	case unsound[removed] != nil:
		return p.Halt(ctx, "records were removed before they were read: "+list(unsound[removed])+
			". To go on without them, run `rondo offsets reset --consumer "+p.Consumer+" --to-current --skip-unread --execute`")
	case unsound[shrunk] != nil && time.Since(p.shrunkSince) < 2*kafka.RequestTimeout:
		return fmt.Errorf("the brokers deny records that were read: %s", list(unsound[shrunk]))
	}
	return nil
}

func list(ranges []kafka.Range) string {
	const most = 12
	shown := strings.Join(pg.Column(ranges[:min(len(ranges), most)], kafka.Range.String), "; ")
	if len(ranges) > most {
		return fmt.Sprintf("%s and %d more", shown, len(ranges)-most)
	}
	return shown
}

func (p *Positions) remedies() string {
	return fmt.Sprintf("After a restore or a failover, run `rondo recover --consumer %[1]s`. "+
		"If skipping was meant, run `rondo offsets reset --consumer %[1]s --to-current --skip-unread --execute`", p.Consumer)
}

// Halt stops every instance, and returns the cause as a control.ErrStopped.
func (p *Positions) Halt(ctx context.Context, cause string) error {
	ctx, stop := loop.Draining(ctx, time.Second)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	if err := p.DB.Write(ctx, func(tx pgx.Tx) error { return control.Halt(ctx, tx, cause) }); err != nil {
		return err
	}
	return control.Gate{Halt: cause}.Stopped()
}

// CatchUp waits until the consumer, with all its instances, has read what some of its topics hold now.
func (p *Positions) CatchUp(ctx context.Context, topics []events.Topic) error {
	logs, err := p.Kafka.Logs(ctx, topics...)
	for pause := 5 * time.Millisecond; err == nil && ctx.Err() == nil; pause = min(2*pause, 200*time.Millisecond) {
		if logs, err = p.unread(ctx, logs); len(logs) == 0 {
			return err
		}
		loop.Sleep(ctx, pause, nil)
	}
	return errors.Join(err, ctx.Err())
}

// unread returns the parts of some logs that lie past their checkpoints.
func (p *Positions) unread(ctx context.Context, logs []kafka.Range) ([]kafka.Range, error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	checkpoints, err := pg.Fetch(ctx, p.DB, control.Checkpoints)
	if err != nil {
		return logs, err
	}
	logs = slices.Clone(logs)
	for i, log := range logs {
		logs[i].From = max(log.From, checkpoints[log.Partition])
	}
	return slices.DeleteFunc(logs, func(log kafka.Range) bool { return log.From >= log.To }), nil
}
