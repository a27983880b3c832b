package admin

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Switches stop, start and hurry consumers.
type Switches struct{ d *Deployment }

// Pause stops every copy of a consumer. When it returns, no batch is in progress.
func (s Switches) Pause(ctx context.Context, consumer, reason string) error {
	c, err := s.d.Consumer(ctx, consumer)
	if err != nil {
		return err
	}
	return c.Schema.Write(ctx, "pause it", func(tx pgx.Tx) error {
		if err := control.Pause(ctx, tx, s.d.Actor, reason); err != nil {
			return err
		}
		return control.Audit(ctx, tx, control.AuditEntry{Actor: s.d.Actor, Action: "paused", Note: reason})
	})
}

// Resume ends a pause and closes the consumer's breakers. It cannot end a halt.
func (s Switches) Resume(ctx context.Context, consumer string) error {
	c, err := s.d.Consumer(ctx, consumer)
	if err != nil {
		return err
	}
	err = c.Schema.Write(ctx, "resume it", func(tx pgx.Tx) error {
		if err := parked.CloseAllBreakers(ctx, tx); err != nil {
			return err
		}
		if err := control.Resume(ctx, tx); err != nil {
			return err
		}
		return control.Audit(ctx, tx, control.AuditEntry{Actor: s.d.Actor, Action: "resumed"})
	})
	if err == nil && c.Halt != "" {
		return fmt.Errorf("%s is not paused, but stays halted: %s", consumer, c.Halt)
	}
	return err
}

// RetryNow makes a key's parked messages and failed calls due, and returns how many there are.
func (s Switches) RetryNow(ctx context.Context, key string) (int64, error) {
	return s.endBackoffs(ctx, "", key,
		func(ctx context.Context, tx pgx.Tx) (int64, error) { return parked.EndBackoff(ctx, tx, key) },
		func(ctx context.Context, tx pgx.Tx) (int64, error) { return calls.EndBackoff(ctx, tx, key) })
}

// RetryAll is RetryNow for all the keys of one consumer. It leaves out what is being tried already.
func (s Switches) RetryAll(ctx context.Context, consumer string) (int64, error) {
	return s.endBackoffs(ctx, consumer, "", parked.EndAllBackoffs, calls.EndAllBackoffs)
}

// endBackoffs changes each table in a transaction of its own, since a worker may lock them in either order.
func (s Switches) endBackoffs(
	ctx context.Context, consumer, key string, tables ...func(context.Context, pgx.Tx) (int64, error),
) (total int64, _ error) {
	err := s.d.Each(ctx, consumer, func(c Consumer) (failure error) {
		var due int64
		for _, end := range tables {
			n, err := c.Schema.change(ctx, "retry what waits", func(tx pgx.Tx) (int64, error) { return end(ctx, tx) })
			due += n
			failure = cmp.Or(failure, err)
		}
		total += due
		if due == 0 {
			return failure
		}
		deed := control.AuditEntry{Action: "retried", Key: key, Note: text.Count(due, "waiting message")}
		return cmp.Or(failure, s.d.note(ctx, c.Name, deed))
	})
	return total, err
}
