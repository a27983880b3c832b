package relay

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/outbox"
)

// acks holds the results of rows until the table has them.
type acks struct {
	db *pg.DB
	// wakeSweeper is rung for a row that was sent, and wakeRelay for one that was not.
	wakeSweeper, wakeRelay loop.Wakeup

	mu      sync.Mutex
	results []outbox.Result
	// acknowledged also has the rows of the last flush, which a transaction in progress may still have seen.
	acknowledged map[int64]bool
	deadRows     int // since the last vacuum

	flushing sync.Mutex // guards the fields below
	size     *loop.Size
	deleted  []outbox.Result
}

func (l *acks) note(results []outbox.Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.results = append(l.results, results...)
	for _, result := range results {
		if result.Sent() {
			l.acknowledged[result.ID] = true
			l.wakeSweeper.Signal()
		} else {
			l.wakeRelay.Signal()
		}
	}
}

// leave hands rows over to the relay, unsent.
func (l *acks) leave(rows []outbox.Row) {
	results := make([]outbox.Result, len(rows))
	for i, row := range rows {
		results[i] = row.Unsent()
	}
	l.note(results)
}

func (l *acks) isAcknowledged(id int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.acknowledged[id]
}

// flush writes the results that are noted so far.
func (l *acks) flush(ctx context.Context) error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	rest := slices.Clone(l.results)
	l.mu.Unlock()
	for len(rest) > 0 {
		part := rest[:min(len(rest), l.size.Limit())]
		query, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
		err := outbox.Settle(query, l.db, part)
		cancel()
		l.size.Note(len(part), err)
		if err != nil {
			return err
		}
		l.written(part)
		rest = rest[len(part):]
	}
	return nil
}

func (l *acks) written(part []outbox.Result) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.results = l.results[len(part):]
	for _, result := range l.deleted {
		delete(l.acknowledged, result.ID)
	}
	l.deleted = part
	l.deadRows += len(part)
}

// needsVacuum reports whether so many rows have been deleted or changed since it last said so.
func (l *acks) needsVacuum(least int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.deadRows < least {
		return false
	}
	l.deadRows = 0
	return true
}

const (
	// sweepAfter lets rows gather. Until they are deleted, other copies cannot send later ones of their keys.
	sweepAfter = 100 * time.Millisecond
	// Dead rows slow every look at the outbox, and autovacuum comes only once a minute.
	vacuumAfterRows = 1000
)

// Sweeper deletes the rows that were sent.
type Sweeper struct {
	Wake       loop.Wakeup
	acks       *acks
	consumer   string
	nextVacuum time.Time
}

// Step implements loop.Step.
func (s *Sweeper) Step(ctx context.Context) (time.Duration, error) {
	loop.Sleep(ctx, sweepAfter, nil)
	if err := s.acks.flush(ctx); err != nil {
		return 0, err
	}
	if start := time.Now(); start.After(s.nextVacuum) && s.acks.needsVacuum(vacuumAfterRows) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = s.acks.db.Vacuum(ctx, s.consumer, "rondo_outbox") // otherwise it is left to autovacuum
		s.nextVacuum = time.Now().Add(max(2*time.Second, 50*time.Since(start)))
	}
	return loop.UntilWoken, nil
}
