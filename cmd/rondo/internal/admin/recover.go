package admin

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/store/control"
)

// RequireWhole fails while any of some consumers' tables may lack what it has done, as after a restore.
func (d *Deployment) RequireWhole(ctx context.Context, names ...string) (problems error) {
	for _, c := range d.Describe(ctx, names...) {
		if c.Err != nil || c.IsExternal() { // whoever reads it next says why
			continue
		}
		checkpoints, err := Fetch(ctx, c.Schema, "read its checkpoints", control.Checkpoints)
		problems = errors.Join(problems, cmp.Or(err, d.withUnnoticedRestore(ctx, c).Whole(checkpoints)))
	}
	return problems
}

// withUnnoticedRestore returns a consumer as halted if its next worker would halt it. It does without brokers that are down.
func (d *Deployment) withUnnoticedRestore(ctx context.Context, c Consumer) Consumer {
	if c.Halt != "" || c.IsExternal() || c.StartedAt == nil || len(d.Settings.Brokers) == 0 {
		return c
	}
	ctx, cancel := context.WithTimeout(ctx, brokerPatience/2)
	defer cancel()
	client, err := d.brokersOf(ctx, c)
	if err != nil {
		return c
	}
	guard := marker.NewGuard(c.Schema.db, client, c.Name, d.Settings.TopicPrefix, func(context.Context) error { return nil })
	if published, err := guard.Published(ctx); err == nil {
		if behind, _ := Fetch(ctx, c.Schema, "compare it with its commit markers", published.Behind); behind {
			c.Halt = marker.Cause(c.Name)
		}
	}
	return c
}

// Recover has one of a consumer's own workers recover it, and returns that worker's report.
func (s Switches) Recover(ctx context.Context, consumer string, acceptMissing bool) (report string, _ error) {
	c, err := s.d.Consumer(ctx, consumer)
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
		err = s.d.Waiter.Await(ctx, "Recovering", 1, func(bool) (left Remaining, _ error) {
			err := c.Schema.Read(ctx, "follow its recovery", func(tx pgx.Tx) (err error) {
				if state, report, err = control.ReadRecovery(ctx, tx); err == nil {
					running, err = control.HasWorker(ctx, tx)
				}
				return err
			})
			if state != control.RecoveryNotAsked && state != control.RecoveryFailed {
				left = Remaining{Count: 1, What: "a worker of " + consumer + " to recover it: start one, or run its program with the argument recover"}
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
