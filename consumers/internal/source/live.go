package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/kafka/wire"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
)

// Live reads a consumer's topics as a member of its group.
type Live struct {
	*Positions
	Pipeline *engine.Pipeline
	Routes   engine.Routes
	Monitor  engine.Monitor
	// Confirm fails unless the brokers are the schema's, and the database is not behind them.
	Confirm func(context.Context) error
	// OthersKinds returns what this instance must leave to other builds.
	OthersKinds func(context.Context) ([]events.Kind, error)
	// Unhurried holds the types that may wait a little to share a batch.
	Unhurried map[events.Type]bool
	// MostCalls, if set, is how many calls may be open before it reads no more.
	MostCalls int
	// Positioned is called whenever the checkpoints have been found sound.
	Positioned func()

	// leftFor is the kind for which it has left the group to a newer build.
	leftFor events.Kind
}

// Step is a member of the group for as long as the consumer may run. A stopped
// consumer stays out of the group, so that its offsets can be reset.
func (l *Live) Step(ctx context.Context) (time.Duration, error) {
	if err := l.check(ctx, nil); err != nil {
		return 0, err
	}
	if others, err := l.OthersKinds(ctx); err != nil || slices.Contains(others, l.leftFor) {
		return time.Second, err
	}
	l.leftFor = events.Kind{}
	err := l.Kafka.Consume(ctx, l.Group, l.Topics, l.follow)
	if outdated, is := errors.AsType[engine.OutdatedError](err); is {
		l.leftFor = outdated.Kind
		l.Monitor.Advise(LivePart, fmt.Sprintf("it leaves its topics to the instances that handle %s", outdated.Kind.Type))
		return 0, nil
	}
	return 0, err
}

// check fails if the consumer may not run, or if its checkpoints lie before a position that it has committed.
func (l *Live) check(ctx context.Context, position kafka.Offsets) error {
	query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := l.DB.Batch(query, func(batch *pgx.Batch) {
		control.QueueGate(batch, control.Gate.Stopped)
		control.Require(batch, position)
	})
	if err != nil {
		return err
	}
	return l.Confirm(ctx)
}

// follow handles this member's partitions until the next rebalance.
func (l *Live) follow(ctx context.Context, member kafka.Session) error {
	if err := l.Confirm(ctx); err != nil {
		return err
	}
	if _, err := l.OthersKinds(ctx); err != nil {
		return err
	}
	start, err := l.starting(ctx, member.Assigned)
	if err != nil {
		return err
	}
	// A group that is ahead of its checkpoints halts the consumer. So it moves back before them, and ahead after them.
	if len(start.lost) > 0 {
		back := kafka.Offsets{}
		for _, lost := range start.lost {
			back[lost.Partition] = lost.From
		}
		if err := member.Commit(back); err != nil {
			return err
		}
	}
	if err := l.store(ctx, start); err != nil {
		return err
	}
	s := &session{Live: l, member: member, position: start.from.Offsets(), committed: start.from.Offsets()}
	if err := member.Commit(s.position); err != nil {
		return err
	}
	l.Positioned()
	l.Monitor.Report(LivePart, nil)
	err = s.run(ctx, start.from)
	if !errors.Is(err, control.ErrWentBack) {
		return err
	}
	// An instance that froze may have slept through a reset. When it joins again, it compares the checkpoints with the group.
	if l.Kafka.HasExpelled(context.WithoutCancel(ctx), member) {
		return nil
	}
	return l.Halt(ctx, err.Error()+". "+l.remedies())
}

// store moves the checkpoints. Records that the brokers have lost become a dead letter, since others may never have read them.
func (l *Live) store(ctx context.Context, s *start) error {
	letters := pg.Column(s.lost, func(lost kafka.Range) *engine.Delivery {
		cause := fmt.Errorf("the brokers have lost %s after this consumer read them, and it has gone on with what they hold from there. "+
			"Other consumers may never have had those records: run `rondo reconcile`, and then abandon this letter", lost)
		record := wire.StandIn(lost, time.Now(), cause) // so that a redrive fails with the same words
		record.Topic = "(lost)"
		return &engine.Delivery{
			Record: record, Message: &events.Message{}, ID: events.DeriveID(lost.String(), time.Now().Format(time.DateOnly)), Key: string(lost.Topic),
			Unusable: &engine.Failure{Err: cause, Class: deadletter.Lost, Final: true},
		}
	})
	if _, err := l.Pipeline.Process(ctx, keeping{}, letters); err != nil || s.writes.Len() == 0 {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	return l.DB.Write(ctx, func(tx pgx.Tx) error { return pg.Send(ctx, tx, &s.writes) })
}

// keeping is a source that has nothing of its own to claim or to store.
type keeping struct{}

func (keeping) Rules() engine.Rules { return engine.Rules{} }

func (keeping) Claim(*pgx.Batch, []*engine.Delivery) func(*engine.Delivery) bool {
	return engine.AllOurs
}

func (keeping) Settle(s *engine.Settlement, verdicts []engine.Verdict) {
	for _, v := range verdicts {
		s.Keep(v)
	}
}

// session is a member's work between two rebalances, and the engine.Cursor of live delivery.
type session struct {
	*Live
	member kafka.Session

	mu        sync.Mutex
	position  kafka.Offsets // past all that has committed
	committed kafka.Offsets // the group's offsets
}

func (s *session) run(ctx context.Context, from kafka.Positions) error {
	group, ctx := errgroup.WithContext(ctx)
	fetched := make(chan []kafka.Chunk)
	var fetchErr error
	if len(from) > 0 {
		group.Go(func() error {
			defer s.Monitor.Report(fetchPart, nil)
			fetchErr = s.Kafka.Follow(ctx, from, fetched, func(err error) { s.Monitor.Report(fetchPart, err) })
			return fetchErr
		})
	}
	group.Go(func() error { return s.keepUp(ctx) })
	decoded := make(chan []*engine.Delivery, 1)
	group.Go(func() error { return s.decode(ctx, fetched, decoded) })
	group.Go(func() error { return s.handle(ctx, decoded) })
	err := group.Wait()
	if fetchErr == nil || errors.Is(fetchErr, context.Canceled) { // otherwise the topic may have been made anew
		s.commit(s.reached())
	}
	return err
}

func (s *session) reached() kafka.Offsets {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.position)
}

// endsSession is false for an outage, which a member waits out without leaving its group.
func endsSession(err error) bool {
	return errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrWentBack) ||
		errors.Is(err, control.ErrOtherDeployment) || errors.Is(err, engine.ErrOutdated)
}

// keepUp commits the group's offsets once a second, and notices a pause or a restore while no message comes.
func (s *session) keepUp(ctx context.Context) error {
	for {
		loop.Sleep(ctx, time.Second, nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		position := s.reached()
		s.commit(position)
		if err := s.check(ctx, position); endsSession(err) {
			return err
		}
	}
}

// commit may fail: the group's offsets follow the checkpoints, so that costs only duplicates.
func (s *session) commit(position kafka.Offsets) {
	if !maps.Equal(position, s.committed) && s.member.Commit(position) == nil {
		s.committed = position
	}
}

// decode works ahead of the transactions, which mostly wait for the database.
func (s *session) decode(ctx context.Context, fetched <-chan []kafka.Chunk, decoded chan<- []*engine.Delivery) error {
	defer s.Monitor.Report(decodePart, nil)
	for {
		var all []*engine.Delivery
		select {
		case <-ctx.Done():
			return ctx.Err()
		case chunks := <-fetched:
			for _, chunk := range chunks {
				err := s.waitOutOutages(ctx, decodePart, func() error {
					opened, err := s.Routes.OpenChunk(ctx, chunk)
					all = append(all, opened...)
					return err
				})
				if err != nil {
					return err
				}
			}
		}
		select {
		case <-ctx.Done():
		case decoded <- all:
		}
	}
}

// handle takes whatever has arrived, as soon as its gathering is due.
func (s *session) handle(ctx context.Context, decoded <-chan []*engine.Delivery) error {
	next := gathering{unhurried: s.Unhurried}
	var due <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-due:
		case opened := <-decoded:
			next.add(opened, time.Now())
			for range len(decoded) {
				next.add(<-decoded, time.Now())
			}
			if wait := time.Until(next.due()); wait > 0 {
				due = time.After(wait)
				continue
			}
		}
		due = nil
		rest := next.take(time.Now())
		err := s.waitOutOutages(ctx, LivePart, func() error {
			for len(rest) > 0 {
				if err := s.awaitRoom(ctx); err != nil {
					return err
				}
				done, err := s.Pipeline.Process(ctx, s, rest[:min(len(rest), cmp.Or(s.MostCalls/5, len(rest)))])
				if rest = rest[done:]; err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

// awaitRoom waits while too many calls are open.
func (s *session) awaitRoom(ctx context.Context) (err error) {
	for full := s.MostCalls > 0; full && err == nil; {
		query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		err = s.DB.Batch(query, func(batch *pgx.Batch) { calls.QueueAtLeast(batch, s.MostCalls, &full) })
		cancel()
		if full {
			loop.Sleep(ctx, 200*time.Millisecond, nil)
		}
	}
	return err
}

// waitOutOutages repeats work without leaving the group.
func (s *session) waitOutOutages(ctx context.Context, part loop.Part, work func() error) error {
	for failures := 1; ; failures++ {
		err := work()
		if err != nil && ctx.Err() != nil || endsSession(err) {
			return err
		}
		s.Monitor.Report(part, err)
		if err == nil {
			return nil
		}
		loop.Sleep(ctx, loop.OutageBackoff(failures), nil)
	}
}

func (*session) Rules() engine.Rules { return engine.Rules{Quick: true} }

// Claim makes sure that the checkpoints are where this member left them.
func (s *session) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	position := s.reached()
	if len(batch) == 1 {
		position = kafka.Offsets{batch[0].Offsets.Partition: position[batch[0].Offsets.Partition]}
	}
	control.Require(queries, position)
	return engine.AllOurs
}

func (s *session) Settle(settlement *engine.Settlement, verdicts []engine.Verdict) {
	for _, v := range verdicts {
		settlement.Keep(v)
		if v.Outcome == engine.Duplicate {
			settlement.NoteCopy(v)
		}
	}
}

// Advance moves the checkpoints, which commit with the effects.
func (s *session) Advance(settlement *engine.Settlement, settled []*engine.Delivery) {
	to := kafka.Positions{}
	for _, d := range settled {
		to[d.Offsets.Partition] = kafka.Position{Offset: d.Offsets.To, Epoch: d.Epoch}
	}
	control.Advance(&settlement.Writes, to)
	settlement.AfterCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		maps.Copy(s.position, to.Offsets())
	})
}
