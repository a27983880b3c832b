package relay

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/outbox"
)

const (
	passRows = 4000
	// longestScan bounds the search for more rows that can be sent, among very many that cannot.
	longestScan = 3 * time.Second
	// soonest is the first wait after a pass that finds nothing. It doubles up to a second, and then the relay sleeps.
	soonest = 10 * time.Millisecond
)

// Relay sends the rows that no copy has in memory. It keeps no cursor, which would skip a row that commits late.
type Relay struct {
	Wake           loop.Bell
	db             *pg.DB
	courier        *courier
	confirmCluster func(context.Context) error
	report         func(error)

	inSender func(id int64) bool

	size *loop.Size
	// expecting is set when there is word of rows that may not have committed yet.
	expecting atomic.Bool
	// nextLook is the wait after a pass that finds nothing, or zero to wait until woken.
	nextLook time.Duration
	probes   sync.WaitGroup
}

// Expect wakes the relay, and has it go on looking for a while.
func (r *Relay) Expect() {
	r.expecting.Store(true)
	r.Wake.Ring()
}

// Step makes one pass. It reports failing partitions by itself, since their backoff must not delay the others.
func (r *Relay) Step(ctx context.Context) (time.Duration, error) {
	wait, err := r.pass(ctx)
	if err != nil {
		return 0, err
	}
	untilProbe, trouble := r.courier.outages.worst()
	r.report(kafka.AsFailure(trouble))
	return min(wait, max(untilProbe, soonest)), nil
}

func (r *Relay) pass(ctx context.Context) (wait time.Duration, _ error) {
	if err := r.courier.ledger.flush(ctx); err != nil {
		return 0, err
	}
	if err := r.confirmCluster(ctx); err != nil {
		return 0, err
	}
	start := time.Now()
	rows, soon, err := r.take(ctx)
	switch {
	case pg.Classify(err) == pg.Collision:
		return 0, nil
	case err != nil:
		return 0, fmt.Errorf("take rows from the outbox: %w", err)
	case len(rows) > 0:
		r.send(ctx, rows)
		r.nextLook = soonest
		return 0, nil
	}
	if scan := time.Since(start); scan > 5*soonest { // each commit rings, and must not set off another long scan
		loop.Sleep(ctx, min(4*scan, time.Second), nil)
	}
	if soon {
		return 2 * soonest, nil
	}
	return r.idleWait(), nil
}

func (r *Relay) idleWait() time.Duration {
	if r.expecting.Swap(false) {
		r.nextLook = soonest
	}
	wait := r.nextLook
	r.nextLook *= 2
	if r.nextLook > time.Second {
		r.nextLook = 0
	}
	return cmp.Or(wait, loop.UntilWoken)
}

// send does not wait for probes: a partition that hangs would hold up all the others.
func (r *Relay) send(ctx context.Context, rows []outbox.Row) {
	troubled := r.courier.outages.snapshot()
	var probes, others []outbox.Row
	inPass := make(map[outbox.Lane]int, len(rows))
	for _, row := range rows {
		inPass[row.Lane()]++
	}
	for _, row := range rows {
		if _, down := troubled[row.Topic].partitionOf(row.Key); down && inPass[row.Lane()] == 1 {
			r.courier.outages.probing(row.Topic)
			probes = append(probes, row)
		} else {
			others = append(others, row)
		}
	}
	if len(probes) > 0 {
		r.probes.Go(func() {
			r.courier.send(ctx, probes)
			r.Wake.Ring()
		})
	}
	r.courier.send(ctx, others)
}

// take holds the oldest rows that can be sent. Soon says that more may be in a moment.
func (r *Relay) take(ctx context.Context) (rows []outbox.Row, soon bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var locked bool
	p := newPick(r.size.Limit(), r.courier.outages.snapshot(), time.Now())
	err := r.db.Transact(ctx, pg.Transaction{
		Snapshot: true, // or a later page could show a row whose forerunner an earlier page lacked
		First:    func(batch *pgx.Batch) { outbox.TryLock(batch, &locked) },
		Run: func(tx pgx.Tx, last *pgx.Batch) error {
			if !locked {
				return nil
			}
			if err := r.scan(ctx, tx, p); err != nil {
				return err
			}
			if len(p.ids) > 0 {
				outbox.Take(last, p.ids, &rows)
			}
			return outbox.Unpack(ctx, tx, p.lapsed)
		},
	})
	if len(p.ids) > 0 && pg.Classify(err) != pg.Collision {
		r.size.Note(len(p.ids), err)
	}
	return rows, !locked || p.behindHeld || len(p.lapsed) > 0, err
}

func (r *Relay) scan(ctx context.Context, tx pgx.Tx, p *pick) error {
	for page := (outbox.Page{Limit: passRows, Full: true}); page.Full; {
		if p.full() || len(p.ids) > 0 && time.Since(p.now) > longestScan {
			return nil
		}
		var look pgx.Batch
		page.Look(&look, func(head *outbox.Head) {
			head.Held = head.Held || r.inSender(head.ID)
			p.consider(head)
		})
		if err := pg.Send(ctx, tx, &look); err != nil {
			return err
		}
	}
	for topic := range p.outages {
		if rest, changed := p.remaining(topic); changed && !p.full() {
			r.courier.outages.set(topic, rest)
		}
	}
	return nil
}
