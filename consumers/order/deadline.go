package order

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// expire cancels the orders whose deadline has passed. Every copy runs it, and Decide makes that safe.
func (s *service) expire(ctx context.Context, w *consumers.Worker) (time.Duration, error) {
	idle, now := min(time.Second, max(s.settings.Timeout/4, 50*time.Millisecond)), time.Now()
	if due, err := overdue(ctx, w, now, 1); err != nil || len(due) == 0 {
		return idle, err
	}
	// An order's answer may be waiting for this very service, so it first reads all that has arrived.
	err := w.CatchUp(ctx, events.InventoryEvents, events.PaymentEvents)
	for err == nil {
		var due []events.OrderID
		if due, err = overdue(ctx, w, now, 1000); len(due) == 0 {
			break
		}
		err = w.Transact(ctx, pg.Column(due, func(id events.OrderID) *events.Message {
			return events.New(Name, Expired{events.ForOrder{OrderID: id}})
		}), s.handler(Decide))
	}
	if errors.Is(err, control.ErrStopped) {
		err = nil
	}
	return idle, err
}

// overdue leaves out orders with a parked message, which may be their answer.
func overdue(ctx context.Context, w *consumers.Worker, now time.Time, limit int) (due []events.OrderID, err error) {
	err = w.Read(ctx, func(ctx context.Context, tx pgx.Tx) error {
		due, err = pg.Values[events.OrderID](ctx, tx, `SELECT order_id FROM orders WHERE status = 'PENDING' AND deadline <= $1
			AND NOT EXISTS (SELECT FROM parked WHERE key = order_id) ORDER BY deadline LIMIT $2`, now, limit)
		return err
	})
	return due, err
}
