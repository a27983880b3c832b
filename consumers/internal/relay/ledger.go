package relay

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/outbox"
)

// ledger holds the fates of rows until the table has them.
type ledger struct {
	db *pg.DB
	// wakeSweeper is rung for a row that was sent, and wakeRelay for one that was not.
	wakeSweeper, wakeRelay loop.Bell

	mu    sync.Mutex
	fates []outbox.Fate
	// acknowledged also has the rows of the last flush, which a transaction in progress may still have seen.
	acknowledged map[int64]bool
	deadRows     int // since the last vacuum

	flushing sync.Mutex // guards the fields below
	size     *loop.Size
	deleted  []outbox.Fate
}

func (l *ledger) note(fates []outbox.Fate) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fates = append(l.fates, fates...)
	for _, fate := range fates {
		if fate.Sent() {
			l.acknowledged[fate.ID] = true
			l.wakeSweeper.Ring()
		} else {
			l.wakeRelay.Ring()
		}
	}
}

// leave hands rows over to the relay, unsent.
func (l *ledger) leave(rows []outbox.Row) {
	fates := make([]outbox.Fate, len(rows))
	for i, row := range rows {
		fates[i] = row.Unsent()
	}
	l.note(fates)
}

func (l *ledger) isAcknowledged(id int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.acknowledged[id]
}

// flush writes the fates that are noted so far.
func (l *ledger) flush(ctx context.Context) error {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	rest := slices.Clone(l.fates)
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

func (l *ledger) written(part []outbox.Fate) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fates = l.fates[len(part):]
	for _, fate := range l.deleted {
		delete(l.acknowledged, fate.ID)
	}
	l.deleted = part
	l.deadRows += len(part)
}

// needsVacuum reports whether so many rows have been deleted or changed since it last said so.
func (l *ledger) needsVacuum(least int) bool {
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
	Wake       loop.Bell
	ledger     *ledger
	consumer   string
	nextVacuum time.Time
}

// Step implements loop.Step.
func (s *Sweeper) Step(ctx context.Context) (time.Duration, error) {
	loop.Sleep(ctx, sweepAfter, nil)
	if err := s.ledger.flush(ctx); err != nil {
		return 0, err
	}
	if start := time.Now(); start.After(s.nextVacuum) && s.ledger.needsVacuum(vacuumAfterRows) {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = s.ledger.db.Vacuum(ctx, s.consumer, "outbox") // otherwise it is left to autovacuum
		s.nextVacuum = time.Now().Add(max(2*time.Second, 50*time.Since(start)))
	}
	return loop.UntilWoken, nil
}
