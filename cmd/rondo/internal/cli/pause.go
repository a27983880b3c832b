package cli

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) pause() *cobra.Command {
	var consumer, reason string
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		if err := t.Switches.Pause(ctx, consumer, reason); err != nil {
			return err
		}
		a.sayf("Paused %s. To go on, run: rondo resume --consumer %[1]s", consumer)
		if consumer == order.Name && t.HasSaga(ctx) {
			a.sayf("The order API answers 503 meanwhile. No order times out until it has resumed and caught up.")
		}
		a.sayDeadlines(ctx, t, consumer)
		return nil
	}
	cmd := a.command("pause", "Stop one consumer across all its copies, for planned work", run)
	cmd.Flags().StringVar(&reason, "reason", "no reason given", "why, shown by the status command")
	return named(cmd, &consumer, "the consumer (required)")
}

func (a *app) resume() *cobra.Command {
	var consumer string
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		if err := t.Switches.Resume(ctx, consumer); err != nil {
			return err
		}
		a.sayf("Resumed %s.", consumer)
		a.sayDeadlines(ctx, t, consumer)
		return nil
	}
	cmd := a.command("resume", "End a consumer's pause, and close its breakers", run)
	return named(cmd, &consumer, "the consumer (required)")
}

// sayDeadlines says when orders time out, if they wait for this consumer.
func (a *app) sayDeadlines(ctx context.Context, t *toolbox.Tools, consumer string) {
	isParticipant := slices.Contains(shop.Participants(), consumer) && t.HasSaga(ctx)
	if !isParticipant && !shop.IsStep(t.Describe(ctx, consumer)[0]) {
		return
	}
	d, err := t.Overview.WaitingFor(ctx, consumer)
	switch {
	case err != nil:
		a.notef("Could not tell when orders will time out: %v", err)
	case d.First == nil && !isParticipant:
		a.sayf("No order awaits this step. One that comes to it and is kept waiting will time out at the step's limit.")
	case d.First == nil:
		a.sayf("No order is waiting. One that is placed now and kept waiting " +
			"will time out after the order worker's RONDO_ORDER_TIMEOUT, 5m by default.")
	default:
		a.sayf("%s waiting; they begin to time out at %s, in %s.",
			text.Count(d.Pending, "order"), text.Stamp(*d.First), text.Age(time.Until(*d.First)))
	}
}
