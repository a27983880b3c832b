package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/outbox"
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
	Wake           loop.Wakeup
	db             *pg.DB
	publisher      *publisher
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
	r.Wake.Signal()
}

// Step makes one pass. It reports failing partitions by itself, since their backoff must not delay the others.
func (r *Relay) Step(ctx context.Context) (time.Duration, error) {
	wait, err := r.pass(ctx)
	if err != nil {
		return 0, err
	}
	untilProbe, trouble := r.publisher.outages.worst()
	r.report(kafka.AsFailure(trouble))
	return min(wait, max(untilProbe, soonest)), nil
}

func (r *Relay) pass(ctx context.Context) (wait time.Duration, _ error) {
	if err := r.publisher.acks.flush(ctx); err != nil {
		return 0, err
	}
	if err := r.confirmCluster(ctx); err != nil {
		return 0, err
	}
	start := time.Now()
	var rows []outbox.Row
	var soon bool
	err := r.publisher.guard.Admitted(ctx, func() (err error) {
		rows, soon, err = r.take(ctx)
		return err
	})
	switch {
	case errors.Is(err, errHeld):
		return 10 * soonest, nil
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
	troubled := r.publisher.outages.snapshot()
	var probes, others []outbox.Row
	inPass := make(map[outbox.Lane]int, len(rows))
	for _, row := range rows {
		inPass[row.Lane()]++
	}
	for _, row := range rows {
		if _, down := troubled[row.Topic].partitionOf(row.Key); down && inPass[row.Lane()] == 1 {
			r.publisher.outages.probing(row.Topic)
			probes = append(probes, row)
		} else {
			others = append(others, row)
		}
	}
	if len(probes) > 0 {
		r.probes.Go(func() {
			r.publisher.send(ctx, probes)
			r.Wake.Signal()
		})
	}
	r.publisher.send(ctx, others)
}

var errHeld = errors.New("the outbox is held")

// admit lets a consumer that is paused or halted send what it has committed, unless its database is behind Kafka.
func (r *Relay) admit(gate control.Gate) error {
	r.publisher.widths.note(gate)
	if gate.OutboxHeld {
		return errHeld
	}
	return cmp.Or(gate.Fenced(), r.publisher.guard.Admit(gate))
}

// take holds the oldest rows that can be sent. Soon says that more may be in a moment.
func (r *Relay) take(ctx context.Context) (rows []outbox.Row, soon bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	var locked bool
	stamped := func() {}
	p := newPick(r.size.Limit(), r.publisher.outages.snapshot(), time.Now())
	err := r.db.Transact(ctx, pg.Transaction{
		Snapshot: true, // or a later page could show a row whose forerunner an earlier page lacked
		First: func(batch *pgx.Batch) {
			outbox.TryLock(batch, &locked)
			control.QueueGate(batch, r.admit)
		},
		Run: func(tx pgx.Tx, last *pgx.Batch) error {
			if !locked {
				return nil
			}
			if err := r.scan(ctx, tx, p); err != nil {
				return err
			}
			if len(p.ids) > 0 {
				outbox.Take(last, p.ids, &rows)
				stamped = r.publisher.guard.Stamp(last)
			}
			return outbox.Unpack(ctx, tx, p.lapsed)
		},
	})
	if err == nil {
		stamped()
	}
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
		page.Queue(&look, func(head *outbox.Head) {
			head.Held = head.Held || r.inSender(head.ID)
			p.consider(head)
		})
		if err := pg.Send(ctx, tx, &look); err != nil {
			return err
		}
	}
	for topic := range p.outages {
		if rest, changed := p.remaining(topic); changed && !p.full() {
			r.publisher.outages.set(topic, rest)
		}
	}
	return nil
}
