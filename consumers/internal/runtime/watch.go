package runtime

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
)

// Queue is a table of work, and the loop that does it.
type Queue struct {
	// Any queues a query for whether work waits.
	Any  func(batch *pgx.Batch, waiting *bool)
	Wake loop.Wakeup
}

// Poller wakes loops for rows that others wrote: operators, applications, or an instance that died.
// It looks at every queue once a second, and tells the database that this copy is alive.
type Poller struct {
	DB        *pg.DB
	Heartbeat *Heartbeat
	Queues    []Queue
	// Usable fails while the schema is another deployment's, where this copy must not count as a worker.
	Usable func() error
}

// Step implements loop.Step.
func (p *Poller) Step(ctx context.Context) (time.Duration, error) {
	if err := p.Usable(); err != nil {
		return 0, err
	}
	ended := func(bool) {}
	err := poll(ctx, p.DB, p.Queues, func(batch *pgx.Batch) { ended = p.Heartbeat.queue(batch) })
	ended(err == nil)
	return time.Second, err
}

// SignOff tells the database that this copy has stopped. If it cannot, the copy's row expires.
func (p *Poller) SignOff(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_ = p.DB.Batch(ctx, p.Heartbeat.Instance.SignOff)
}

func poll(ctx context.Context, db *pg.DB, queues []Queue, more func(*pgx.Batch)) error {
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout/2)
	defer cancel()
	waiting := make([]bool, len(queues))
	err := db.Batch(ctx, func(batch *pgx.Batch) {
		more(batch)
		for i, q := range queues {
			q.Any(batch, &waiting[i])
		}
	})
	for i, q := range queues {
		if waiting[i] || err != nil { // one table that cannot be read must not keep the others' loops asleep
			q.Wake.Signal()
		}
	}
	return err
}

// Listener wakes one queue's loop sooner than the Poller would.
type Listener struct {
	DB      *pg.DB
	Channel string
	Queue   Queue
	// Heard is called for each notification.
	Heard func()

	polls bool
}

// Step listens for notifications, or where none come polls ten times a second.
// It fails quietly, since the Poller covers for it and reports an outage.
func (l *Listener) Step(ctx context.Context) (time.Duration, error) {
	if l.polls {
		_ = poll(ctx, l.DB, []Queue{l.Queue}, func(*pgx.Batch) {})
		return 100 * time.Millisecond, nil
	}
	l.polls = errors.Is(l.DB.Listen(ctx, l.Channel, l.Heard), pg.ErrNoNotifications)
	return time.Second, nil
}
