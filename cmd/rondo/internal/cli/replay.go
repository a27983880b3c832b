package cli

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

func scopeFlags(cmd *cobra.Command, scope *ops.Scope) {
	cmd.Flags().StringVar(&scope.Consumer, "consumer", "", "the consumer (required)")
	cmd.Flags().StringArrayVar(&scope.Topics, "topic", nil, "a topic, or topic:0,1,2 for some partitions; repeat it for more (default: all that it reads)")
}

func (a *app) replay() *cobra.Command {
	var q ops.ReplayRequest
	var from, last int64
	var execute, wait, asJSON bool
	var cmd *cobra.Command
	cmd = a.command("replay", "Read old records again for one consumer, beside live traffic", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if cmd.Flags().Changed("from-offset") {
			q.FromOffset = &from
		}
		if cmd.Flags().Changed("to-offset") {
			q.LastOffset = &last
		}
		switch {
		case q.Rate < 0:
			return ops.Usagef("--rate cannot be negative")
		case q.FromTime.After(time.Now()):
			return ops.Usagef("--from-time %s is in the future; it is now %s", text.Stamp(q.FromTime), text.Stamp(time.Now()))
		case q.LastOffset != nil && last < from, !q.ToTime.IsZero() && q.ToTime.Before(q.FromTime):
			return ops.Usagef("the end lies before the start")
		}
		plan, err := o.PlanReplay(ctx, q)
		if err != nil {
			return err
		}
		for _, note := range plan.Notes {
			a.notef("Note: %s.", note)
		}
		switch {
		case plan.Total == 0 && execute && !asJSON:
			a.sayf("Nothing to replay: the range holds no record.")
			return nil
		case !execute || plan.Total == 0:
			plan.Counts, err = o.PreviewReplay(ctx, plan)
		default:
			if plan.ID, err = o.StartReplay(ctx, plan); err == nil && wait {
				plan, err = o.AwaitReplay(ctx, q.Consumer, plan.ID)
			} else {
				plan.State = control.Running
			}
		}
		if err != nil {
			return err
		}
		if asJSON {
			return writeJSON(a.Out, plan)
		}
		a.sayReplay(plan)
		return nil
	})
	cmd.Long = cmd.Short + ".\nWhat the consumer has applied is skipped, and dead letters stay dead. Without --execute it only counts."
	scopeFlags(cmd, &q.Scope)
	flags := cmd.Flags()
	flags.Int32SliceVar(&q.Partitions, "partition", nil, "only these partitions")
	flags.Bool("from-beginning", false, "start at the oldest record")
	flags.Int64Var(&from, "from-offset", 0, "start at this offset of each partition")
	flags.Var((*moment)(&q.FromTime), "from-time", "start at this time (UTC unless it has a zone), or so long ago")
	flags.Int64Var(&last, "to-offset", 0, "stop after this offset")
	flags.Var((*moment)(&q.ToTime), "to-time", "stop before this time")
	flags.StringVar(&q.OrderID, "order", "", "only this order's records")
	flags.IntVar(&q.Rate, "rate", 0, "most records a second")
	flags.BoolVar(&q.Rebuild, "rebuild", false, "handle applied records again, if the consumer declares itself rebuildable")
	flags.BoolVar(&execute, "execute", false, "have the consumer's workers do it")
	flags.BoolVar(&wait, "wait", false, "return when it has finished")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.MarkFlagsOneRequired("from-beginning", "from-offset", "from-time")
	cmd.MarkFlagsMutuallyExclusive("from-beginning", "from-offset", "from-time")
	cmd.MarkFlagsMutuallyExclusive("to-offset", "to-time")
	cmd.AddCommand(a.replayList(), a.replayCancel())
	return cmd
}

func (a *app) sayReplay(r ops.Replay) {
	verb, applied := "", "applied for the first time"
	if r.Rebuild {
		applied = "handled again"
	}
	switch r.State {
	case control.Running:
		a.sayf("Replay %d of %s is with %s's workers. `rondo replay list` shows its progress.", r.ID, text.Count(r.Total, "offset"), r.Consumer)
		return
	case control.Done:
		a.sayf("Replay %d for %s is done.", r.ID, r.Consumer)
	default:
		a.sayf("Preview for %s; nothing was changed. Add --execute to replay.", r.Consumer)
		verb = "would be "
	}
	c := r.Counts
	a.sayf("%9d %sskipped as already applied\n%9d %s%s\n%9d dead letters, which only a redrive handles\n%9d waiting for a retry\n%9d of types that it does not handle",
		c.Skipped, verb, c.Applied, verb, applied, c.Dead, c.Waiting, c.Ignored)
}

func (a *app) replayList() *cobra.Command {
	var f format
	var consumer string
	cmd := a.command("list", "List replays and their progress", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		replays, err := o.Replays(ctx, consumer)
		return columns[ops.Replay]{"ID\tCONSUMER\tSTATE\tREAD\tSKIPPED\tAPPLIED\tDEAD\tBY\tREQUESTED AT\tNOTE", func(r ops.Replay) []string {
			return []string{
				itoa(r.ID), r.Consumer, string(r.State), fmt.Sprintf("%d of %d", r.Total-r.Left(), r.Total),
				itoa(r.Counts.Skipped), itoa(r.Counts.Applied), itoa(r.Counts.Dead), r.RequestedBy, text.Stamp(r.RequestedAt), r.Error,
			}
		}}.print(a, f, replays, err)
	})
	cmd.Flags().StringVar(&consumer, "consumer", "", "only this consumer's")
	return f.flags(cmd, 20)
}

func (a *app) replayCancel() *cobra.Command {
	var consumer string
	cmd := a.command("cancel ID", "Stop a replay; what it has applied stands", cobra.ExactArgs(1), func(ctx context.Context, o *ops.Ops, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return ops.Usagef("%q is not a replay's id; `rondo replay list` shows them", args[0])
		}
		running, err := o.CancelReplay(ctx, consumer, id)
		if running {
			a.sayf("Cancelled replay %d.", id)
		} else if err == nil {
			a.sayf("Replay %d had already ended.", id)
		}
		return err
	})
	cmd.Flags().StringVar(&consumer, "consumer", "", "the consumer (required)")
	return cmd
}
