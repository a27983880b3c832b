package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/text"
)

// named lets a command take its consumer as an argument or as --consumer.
func named(cmd *cobra.Command, consumer *string, usage string) *cobra.Command {
	cmd.Flags().StringVar(consumer, "consumer", "", usage)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 1 && *consumer == "" {
			*consumer = args[0]
			return nil
		}
		return cobra.NoArgs(cmd, args)
	}
	return cmd
}

func (a *app) pause() *cobra.Command {
	var consumer, reason string
	cmd := a.command("pause", "Stop one consumer across all its copies, for planned work", nil, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if err := o.Pause(ctx, consumer, reason); err != nil {
			return err
		}
		a.sayf("Paused %s. To go on, run: rondo resume --consumer %[1]s", consumer)
		if consumer == order.Name {
			a.sayf("The order API answers 503 meanwhile. No order times out until it has resumed and caught up.")
		}
		if slices.Contains(ops.Participants(), consumer) {
			a.sayDeadlines(ctx, o)
		}
		return nil
	})
	cmd.Flags().StringVar(&reason, "reason", "no reason given", "why, shown by the status command")
	return named(cmd, &consumer, "the consumer (required)")
}

func (a *app) resume() *cobra.Command {
	var consumer string
	return named(a.command("resume", "End a consumer's pause, and close its breakers", nil, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if err := o.Resume(ctx, consumer); err != nil {
			return err
		}
		if a.sayf("Resumed %s.", consumer); slices.Contains(ops.Participants(), consumer) {
			a.sayDeadlines(ctx, o)
		}
		return nil
	}), &consumer, "the consumer (required)")
}

func (a *app) sayDeadlines(ctx context.Context, o *ops.Ops) {
	switch d, err := o.Deadlines(ctx); {
	case err != nil:
		a.notef("Could not tell when orders will time out: %v", err)
	case d.First == nil:
		a.sayf("No order is waiting. One that is placed now and kept waiting will time out after the order worker's RONDO_ORDER_TIMEOUT, 5m by default.")
	default:
		a.sayf("%s waiting; they begin to time out at %s, in %s.", text.Count(d.Pending, "order"), text.Stamp(*d.First), text.Age(time.Until(*d.First)))
	}
}
