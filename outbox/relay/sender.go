package relay

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
)

const (
	// mostQueuedBytes bounds the rows in memory. Past it, the brokers are slow, and rows wait in the table.
	mostQueuedBytes = 8 << 20
	// A transaction looks at so many earlier rows, and three more for each of its own. If the table has more, the relay is behind.
	mostEarlierRows = 1000
	// leastBundle is the fewest records that are worth a bundle.
	leastBundle = 32
)

// Sender sends rows straight after their commit, from memory. It is the engine.Outbox.
type Sender struct {
	Wake      loop.Wakeup
	consumer  string
	publisher *publisher

	mu          sync.Mutex
	queue       []outbox.Row
	queuedBytes int
	queuedSince time.Time
	inHand      map[int64]bool // queued, or being sent
	behindUntil time.Time      // until when the relay counts as behind
}

// earlierRows is what a transaction saw in the table, under the locks of its keys.
type earlierRows struct {
	// lanes has the rows that share a lane with the transaction's own.
	lanes map[int64]outbox.Lane
	page  outbox.Page
}

// Stage implements engine.Outbox.
func (s *Sender) Stage(writes *pgx.Batch, records []events.Record, gate control.Gate) (committed func()) {
	s.publisher.widths.note(gate)
	if gate.OutboxHeld || s.publisher.guard.Admit(gate) != nil || !s.canTake(records) {
		outbox.Insert(writes, s.consumer, records)
		return s.publisher.acks.wakeRelay.Signal
	}
	earlier := lookEarlier(writes, records)
	rows := make([]outbox.Row, 0, len(records))
	if len(records) >= leastBundle {
		outbox.InsertBundle(writes, records, &rows)
	} else {
		outbox.InsertHeld(writes, records, &rows)
	}
	stamped := s.publisher.guard.Stamp(writes)
	return func() {
		stamped()
		if len(rows) < len(records) { // only the table can tell which of them are to be sent
			s.publisher.acks.leave(rows)
			return
		}
		s.take(rows, earlier)
	}
}

func (s *Sender) canTake(records []events.Record) bool {
	troubled := s.publisher.outages.snapshot()
	isDown := func(r events.Record) bool {
		_, down := troubled[r.Topic].partitionOf(r.Key)
		return down
	}
	if slices.ContainsFunc(records, isDown) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.queuedBytes < mostQueuedBytes && time.Now().After(s.behindUntil)
}

func lookEarlier(writes *pgx.Batch, records []events.Record) *earlierRows {
	own := make(map[outbox.Lane]bool, len(records))
	for _, r := range records {
		own[outbox.LaneOf(r.Topic, r.Key)] = true
	}
	earlier := &earlierRows{lanes: map[int64]outbox.Lane{}}
	earlier.page.Limit = mostEarlierRows + 3*len(records)
	earlier.page.Queue(writes, func(head *outbox.Head) {
		if l := head.Lane(); own[l] {
			earlier.lanes[head.ID] = l
		}
	})
	return earlier
}

// take queues the rows whose lanes have no earlier row that might be unsent, and leaves the rest to the relay.
func (s *Sender) take(rows []outbox.Row, earlier *earlierRows) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier.page.Full {
		s.behindUntil = time.Now().Add(250 * time.Millisecond)
	}
	blocked := map[outbox.Lane]bool{}
	for id, l := range earlier.lanes {
		if !s.inHand[id] && !s.publisher.acks.isAcknowledged(id) {
			blocked[l] = true
		}
	}
	var left []outbox.Row
	for _, row := range rows {
		if earlier.page.Full || blocked[row.Lane()] {
			left = append(left, row)
			continue
		}
		if len(s.queue) == 0 {
			s.queuedSince = time.Now()
		}
		s.queue = append(s.queue, row)
		s.queuedBytes += row.Size()
		s.inHand[row.ID] = true
	}
	s.publisher.acks.leave(left)
	s.Wake.Signal()
}

// Step sends all that is queued.
func (s *Sender) Step(ctx context.Context) (time.Duration, error) {
	s.mu.Lock()
	rows, stale := s.queue, time.Since(s.queuedSince) > outbox.HoldFor
	s.queue = nil
	s.mu.Unlock()
	if len(rows) > 0 && stale { // the database may have failed over since, and lost them
		stuck := map[outbox.Lane]bool{}
		for _, row := range rows {
			stuck[row.Lane()] = true
		}
		s.publisher.acks.leave(rows)
		s.finish(rows, stuck)
	} else if len(rows) > 0 {
		s.finish(rows, s.publisher.send(ctx, rows))
	}
	return loop.UntilWoken, nil
}

// finish lets go of rows that were tried, and of those queued behind one that failed.
func (s *Sender) finish(tried []outbox.Row, stuck map[outbox.Lane]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var behind []outbox.Row
	s.queue = slices.DeleteFunc(s.queue, func(row outbox.Row) bool {
		isBehind := stuck[row.Lane()]
		if isBehind {
			behind = append(behind, row)
		}
		return isBehind
	})
	s.publisher.acks.leave(behind)
	for _, row := range append(tried, behind...) {
		s.queuedBytes -= row.Size()
		delete(s.inHand, row.ID)
	}
}

// has reports whether the sender still has a row, whose hold a slow broker can outlast.
func (s *Sender) has(id int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inHand[id]
}
