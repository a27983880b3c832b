package ops

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Pause stops every copy of a consumer. When it returns, no batch is in progress.
func (o *Ops) Pause(ctx context.Context, consumer, reason string) error {
	s, err := o.service(ctx, consumer)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx pgx.Tx) error {
		if err := control.LockAll(ctx, tx); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE consumer SET paused_at = coalesce(paused_at, now()), paused_by = $1, pause_reason = $2`, o.Actor, text.Safe(reason, 500))
		return err
	})
}

// Resume ends a pause and closes the consumer's breakers. It cannot end a halt.
func (o *Ops) Resume(ctx context.Context, consumer string) error {
	s, err := o.service(ctx, consumer)
	if err != nil {
		return err
	}
	if _, err = s.db.Exec(ctx, `WITH closed AS (DELETE FROM breakers) UPDATE consumer SET paused_at = NULL, paused_by = '', pause_reason = ''`); err == nil && s.Halt != "" {
		err = fmt.Errorf("%s is not paused, but stays halted: %s", consumer, s.Halt)
	}
	return err
}

// Deadlines is when waiting orders time out.
type Deadlines struct {
	Pending int64
	First   *time.Time
}

// Deadlines returns the earliest deadline of the pending orders.
func (o *Ops) Deadlines(ctx context.Context) (Deadlines, error) {
	rows, err := query[Deadlines](ctx, o, order.Name, `SELECT count(*), min(deadline) FROM orders WHERE status = 'PENDING'`)
	if err != nil {
		return Deadlines{}, err
	}
	return rows[0], nil
}

// RetryNow makes an order's parked messages and failed calls due, and returns how many there are.
func (o *Ops) RetryNow(ctx context.Context, id string) (due int64, err error) {
	err = o.eachService(ctx, "", func(s service) error {
		parked, err := s.db.Exec(ctx, `UPDATE parked SET due_at = least(due_at, now()) WHERE key = $1`, id)
		failed, callErr := s.db.Exec(ctx, `UPDATE calls SET due_at = least(due_at, now()) WHERE key = $1 AND last_error <> ''`, id)
		due += parked + failed
		return cmp.Or(err, callErr)
	})
	return due, err
}
