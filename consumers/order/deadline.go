package order

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const (
	overduePage = 1000
	// retryExpiry spaces the tries at an order that cannot be cancelled, each of which can be slow.
	retryExpiry = 5 * time.Second
)

// deadlines cancels the orders whose deadline has passed. Every copy runs it, and Decide makes that safe.
type deadlines struct {
	worker *consumers.Worker
	expire func([]*events.Message) consumers.Book
	every  time.Duration
	// failed holds the orders that could not be cancelled, with when to try again.
	failed      map[events.OrderID]time.Time
	lastFailure error
}

func (s *service) newDeadlines(w *consumers.Worker) *deadlines {
	every := min(time.Second, max(s.settings.Timeout/4, 50*time.Millisecond))
	return &deadlines{
		worker: w, expire: s.books(Decide), every: every,
		failed: map[events.OrderID]time.Time{},
	}
}

func (d *deadlines) step(ctx context.Context) (time.Duration, error) {
	now := time.Now()
	maps.DeleteFunc(d.failed, func(_ events.OrderID, retryAt time.Time) bool { return retryAt.Before(now) })
	err := d.sweep(ctx, now)
	switch {
	case errors.Is(err, consumers.ErrStopped):
		return d.every, nil
	case err == nil && len(d.failed) > 0:
		return d.every, d.lastFailure
	}
	return d.every, err
}

func (d *deadlines) sweep(ctx context.Context, now time.Time) error {
	if first, err := overdue(ctx, d.worker, now, overdueOrder{}, 1); len(first) == 0 {
		return err
	}
	// An order's answer may be waiting for this very service, so it first reads all that has arrived.
	if err := d.worker.CatchUp(ctx, newsTopics...); err != nil {
		return err
	}
	for after := (overdueOrder{}); ; {
		page, err := overdue(ctx, d.worker, now, after, overduePage)
		if len(page) == 0 {
			return err
		}
		if err := d.cancel(ctx, page); err != nil {
			return err
		}
		after = page[len(page)-1]
	}
}

func (d *deadlines) cancel(ctx context.Context, page []overdueOrder) error {
	var expiries []*events.Message
	for _, o := range page {
		if _, resting := d.failed[o.ID]; !resting {
			expiries = append(expiries, events.New(Name, Expired{events.ForOrder{OrderID: o.ID}}))
		}
	}
	for i, err := range d.worker.SubmitTo(ctx, expiries, d.expire) {
		if errors.Is(err, consumers.ErrStopped) {
			return err
		}
		if id := expiries[i].Data.Key(); err != nil {
			d.failed[events.OrderID(id)] = time.Now().Add(retryExpiry)
			d.lastFailure = fmt.Errorf("cancel the overdue order %q: %w", id, err)
		}
	}
	return nil
}
