package live

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/control"
)

// session is a member's work between two rebalances. It is also the engine.Way of live delivery.
type session struct {
	reader *Reader
	member kafka.Session

	mu        sync.Mutex
	position  kafka.Offsets // past all that has committed
	committed kafka.Offsets // the group's offsets
}

func newSession(r *Reader, member kafka.Session, position kafka.Offsets) *session {
	return &session{reader: r, member: member, position: position, committed: maps.Clone(position)}
}

func (s *session) run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	fetched := make(chan []kafka.Chunk)
	var fetchErr error
	if from := s.reached(); len(from) > 0 {
		group.Go(func() error {
			report := s.reader.Engine.Health.Reporter(fetchPart)
			defer report(nil)
			fetchErr = s.reader.Kafka.Follow(ctx, from, fetched, report)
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

// keepUp commits the group's offsets once a second, and notices a pause or a restore while no message comes.
func (s *session) keepUp(ctx context.Context) error {
	for {
		loop.Sleep(ctx, time.Second, nil)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		position := s.reached()
		s.commit(position)
		if err := s.reader.check(ctx, position); endsSession(err) {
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
	defer s.reader.Engine.Health.Report(decodePart, nil)
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case chunks := <-fetched:
			opened, err := s.open(ctx, chunks)
			if err != nil {
				return err
			}
			select {
			case <-ctx.Done():
			case decoded <- opened:
			}
		}
	}
}

// handle takes whatever has arrived, as soon as its gathering is due.
func (s *session) handle(ctx context.Context, decoded <-chan []*engine.Delivery) error {
	next := gathering{unhurried: s.reader.Unhurried}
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
		if err := s.process(ctx, next.take(time.Now())); err != nil {
			return err
		}
	}
}

func (s *session) open(ctx context.Context, chunks []kafka.Chunk) (all []*engine.Delivery, _ error) {
	for _, chunk := range chunks {
		var opened []*engine.Delivery
		err := s.waitOutOutages(ctx, decodePart, func() (err error) {
			opened, err = s.reader.Engine.Routes.OpenChunk(ctx, chunk, func(events.Record) bool { return true })
			return err
		})
		if err != nil {
			return nil, err
		}
		all = append(all, opened...)
	}
	return all, nil
}

func (s *session) process(ctx context.Context, rest []*engine.Delivery) error {
	return s.waitOutOutages(ctx, Part, func() error {
		done, err := s.reader.pipeline.Process(ctx, s, rest)
		rest = rest[done:]
		return err
	})
}

// waitOutOutages repeats work without leaving the group.
func (s *session) waitOutOutages(ctx context.Context, part health.Part, work func() error) error {
	for failures := 1; ; failures++ {
		err := work()
		if err != nil && ctx.Err() != nil || endsSession(err) {
			return err
		}
		s.reader.Engine.Health.Report(part, err)
		if err == nil {
			return nil
		}
		loop.Sleep(ctx, loop.OutageBackoff(failures), nil)
	}
}

func (*session) Rules() engine.Rules { return engine.Rules{Quick: true} }

// Claim moves the checkpoints, which commit with the effects.
func (*session) Claim(queries *pgx.Batch, batch []*engine.Delivery) func(*engine.Delivery) bool {
	control.Advance(queries, covered(batch))
	return engine.AllOurs
}

func (s *session) Settle(settlement *engine.Settlement, verdicts []engine.Verdict) {
	for _, v := range verdicts {
		settlement.Keep(v)
		if v.Outcome == engine.Duplicate {
			settlement.NoteCopy(v)
		}
	}
	settlement.AfterCommit(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, v := range verdicts {
			s.position[v.Offsets.Partition] = v.Offsets.To
		}
	})
}

// covered returns the offsets that some deliveries account for, in each partition.
func covered(batch []*engine.Delivery) (ranges []kafka.Range) {
	for _, d := range batch {
		at := slices.IndexFunc(ranges, func(r kafka.Range) bool { return r.Partition == d.Offsets.Partition })
		if at < 0 {
			ranges = append(ranges, d.Offsets)
		} else {
			ranges[at].To = d.Offsets.To
		}
	}
	return ranges
}
