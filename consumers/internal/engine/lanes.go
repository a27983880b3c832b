package engine

import (
	"context"
	"sync"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// inLanes handles keys side by side, each lane with transactions of its own, isolated exactly as instances are.
// A cursor moves only past a whole round. After a crash the inbox covers what the lanes had committed beyond it.
func (p *Pipeline) inLanes(ctx context.Context, source Source, all []*Delivery) (done int, _ error) {
	for done < len(all) {
		// A few batches for each lane, so that a slow key idles few of them and the cursor still moves often.
		round := all[done:min(len(all), done+8*p.engine.Lanes*int(min(p.paced.Load(), control.FewKeys)))]
		for i, d := range round {
			if len(p.engine.Screen.Covers(d)) > 0 {
				round = round[:max(i, 1)]
				break
			}
		}
		keys := queueByKey(round)
		if len(keys.queues) <= 1 {
			n, err := lane{p, source, true}.process(ctx, round)
			if done += n; err != nil {
				return done, err
			}
			continue
		}
		if err := p.runRound(ctx, source, keys); err != nil {
			return done, err
		}
		if cursor, ok := source.(Cursor); ok {
			if _, err := (lane{p, advancing{cursor, round}, true}).transact(ctx, nil); err != nil {
				return done, err
			}
		}
		done += len(round)
	}
	return done, nil
}

func (p *Pipeline) runRound(ctx context.Context, source Source, keys *keyQueues) error {
	lanes := min(p.engine.Lanes, len(keys.queues))
	errs := make([]error, lanes)
	var running sync.WaitGroup
	for i := range lanes {
		running.Go(func() {
			for errs[i] == nil {
				batch := keys.take(int(min(p.paced.Load(), control.FewKeys)), lanes)
				if len(batch) == 0 {
					return
				}
				var done int
				done, errs[i] = lane{p, source, false}.process(ctx, batch)
				if pg.TooManyConnections(errs[i]) { // the lanes that have one do the work
					keys.giveBack(batch[done:])
					errs[i] = nil
					return
				}
			}
		})
	}
	running.Wait()
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	_, err := lane{p, source, false}.process(ctx, keys.take(keys.left, 1))
	return err
}

// keyQueues holds a round's deliveries by key, in the order of each key's first.
type keyQueues struct {
	mu        sync.Mutex
	queues    [][]*Delivery
	left, all int
}

func queueByKey(round []*Delivery) *keyQueues {
	q := &keyQueues{left: len(round), all: len(round)}
	place := map[string]int{}
	var others []*Delivery // which are not for the consumer, and only need counting
	for _, d := range round {
		if !d.ForConsumer() {
			others = append(others, d)
			continue
		}
		at, known := place[d.Key]
		if !known {
			at, place[d.Key] = len(q.queues), len(q.queues)
			q.queues = append(q.queues, nil)
		}
		q.queues[at] = append(q.queues[at], d)
	}
	if len(q.queues) > 0 {
		q.queues[0] = append(q.queues[0], others...)
	}
	return q
}

// take returns whole keys: up to about so many deliveries, and no more than one lane's share of the round.
func (q *keyQueues) take(most, lanes int) (batch []*Delivery) {
	q.mu.Lock()
	defer q.mu.Unlock()
	share := min(most, (q.all+lanes-1)/lanes)
	for len(q.queues) > 0 && (len(batch) == 0 || len(batch)+len(q.queues[0]) <= share) {
		batch = append(batch, q.queues[0]...)
		q.queues = q.queues[1:]
	}
	q.left -= len(batch)
	return batch
}

func (q *keyQueues) giveBack(rest []*Delivery) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queues = append(q.queues, rest)
	q.left += len(rest)
}

// advancing is the transaction that moves a cursor past a round.
type advancing struct {
	Cursor
	round []*Delivery
}

func (a advancing) Advance(s *Settlement, _ []*Delivery) { a.Cursor.Advance(s, a.round) }
