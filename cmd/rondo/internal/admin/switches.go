package admin

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/parked"
)

// Switches stop, start and hurry consumers.
type Switches struct{ d *Deployment }

// Pause stops every copy of a consumer. When it returns, no batch is in progress.
func (s Switches) Pause(ctx context.Context, consumer, reason string) error {
	c, err := s.d.Consumer(ctx, consumer)
	if err != nil {
		return err
	}
	return c.Schema.Write(ctx, "pause it", func(tx pgx.Tx) error { return control.Pause(ctx, tx, s.d.Actor, reason) })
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
		return control.Resume(ctx, tx)
	})
	if err == nil && c.Halt != "" {
		return fmt.Errorf("%s is not paused, but stays halted: %s", consumer, c.Halt)
	}
	return err
}

// RetryNow makes a key's parked messages and failed calls due, and returns how many there are.
func (s Switches) RetryNow(ctx context.Context, key string) (int64, error) {
	var due int64
	err := s.d.Each(ctx, "", func(c Consumer) error {
		// In a transaction each, since a worker may lock these tables in either order.
		messages, err := c.Schema.change(ctx, "retry parked messages", func(tx pgx.Tx) (int64, error) {
			return parked.EndBackoff(ctx, tx, key)
		})
		requests, callErr := c.Schema.change(ctx, "retry failed calls", func(tx pgx.Tx) (int64, error) {
			return calls.EndBackoff(ctx, tx, key)
		})
		due += messages + requests
		return cmp.Or(err, callErr)
	})
	return due, err
}
