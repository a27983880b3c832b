// Package maintain pauses, recovers, moves and retires consumers, and gives up what they wait for.
package maintain

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Switches stop, start and hurry consumers.
type Switches struct{ Deployment *admin.Deployment }

// Pause stops every copy of a consumer. When it returns, no batch is in progress.
func (s Switches) Pause(ctx context.Context, consumer, reason string) error {
	c, err := s.Deployment.Consumer(ctx, consumer)
	if err != nil {
		return err
	}
	return c.Schema.Write(ctx, "pause it", func(tx pgx.Tx) error {
		if err := control.Pause(ctx, tx, s.Deployment.Actor, reason); err != nil {
			return err
		}
		return control.Audit(ctx, tx, control.AuditEntry{Actor: s.Deployment.Actor, Action: "paused", Note: reason})
	})
}

// Resume ends a pause and closes the consumer's breakers. It cannot end a halt.
func (s Switches) Resume(ctx context.Context, consumer string) error {
	c, err := s.Deployment.Consumer(ctx, consumer)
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
		return control.Audit(ctx, tx, control.AuditEntry{Actor: s.Deployment.Actor, Action: "resumed"})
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
	err := s.Deployment.Each(ctx, consumer, func(c admin.Consumer) (failure error) {
		var due int64
		for _, end := range tables {
			n, err := c.Schema.Change(ctx, "retry what waits", func(tx pgx.Tx) (int64, error) { return end(ctx, tx) })
			due += n
			failure = cmp.Or(failure, err)
		}
		total += due
		if due == 0 {
			return failure
		}
		deed := control.AuditEntry{Action: "retried", Key: key, Note: text.Count(due, "waiting message")}
		return cmp.Or(failure, s.Deployment.Record(ctx, c.Name, deed))
	})
	return total, err
}

// Recover has one of a consumer's own workers recover it, and returns that worker's report.
func (s Switches) Recover(ctx context.Context, consumer string, acceptMissing bool) (report string, _ error) {
	c, err := s.Deployment.Consumer(ctx, consumer)
	if err != nil {
		return "", err
	}
	state := control.RecoveryAsked
	if acceptMissing {
		state = control.RecoveryAcceptingMissing
	}
	if err := c.Schema.Write(ctx, "ask for a recovery", func(tx pgx.Tx) error { return control.SetRecovery(ctx, tx, state, "") }); err != nil {
		return "", err
	}
	for running := true; running; {
		err = s.Deployment.Waiter.Await(ctx, "Recovering", 1, func(bool) (left admin.Remaining, _ error) {
			err := c.Schema.Read(ctx, "follow its recovery", func(tx pgx.Tx) (err error) {
				if state, report, err = control.ReadRecovery(ctx, tx); err == nil {
					running, err = control.HasWorker(ctx, tx)
				}
				return err
			})
			if state != control.RecoveryNotAsked && state != control.RecoveryFailed {
				left = admin.Remaining{Count: 1, What: "a worker of " + consumer + " to recover it: start one, or run its program with the argument recover"}
			}
			return left, err
		})
		running = running && state == control.RecoveryRunning && ctx.Err() == nil // which takes as long as its topics do to read
	}
	if state == control.RecoveryFailed {
		return "", errors.New(report)
	}
	return report, err
}
