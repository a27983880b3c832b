package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

func scopeFlags(cmd *cobra.Command, scope *admin.Scope) {
	cmd.Flags().StringVar(&scope.Consumer, "consumer", "", "the consumer (required)")
	cmd.Flags().StringArrayVar(&scope.Topics, "topic", nil,
		"a topic, or topic:0,1,2 for some partitions; repeat it for more (default: all that it reads)")
}

// replaying is the flags of `replay`.
type replaying struct {
	replay.ReplayRequest
	from, last            int64
	execute, wait, asJSON bool
	// given reports whether a flag is on the command line.
	given func(flag string) bool
}

func (a *app) replay() *cobra.Command {
	var r replaying
	cmd := a.command("replay", "Read old records again for one consumer, beside live traffic",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error { return r.run(ctx, a, t.Replays) })
	describe(cmd, "What the consumer has applied is skipped, and dead letters stay dead. Without --execute it only counts.")
	scopeFlags(cmd, &r.Scope)
	flags := cmd.Flags()
	r.given = flags.Changed
	flags.Int32SliceVar(&r.Partitions, "partition", nil, "only these partitions")
	flags.Bool("from-beginning", false, "start at the oldest record")
	flags.Int64Var(&r.from, "from-offset", 0, "start at this offset of each partition")
	flags.Var((*moment)(&r.FromTime), "from-time", "start at this time (UTC unless it has a zone), or so long ago")
	flags.Int64Var(&r.last, "to-offset", 0, "stop after this offset")
	flags.Var((*moment)(&r.ToTime), "to-time", "stop before this time")
	flags.StringVar(&r.Key, "order", "", "only this order's records")
	flags.StringVar(&r.Key, "key", "", "only this key's records; the same as --order")
	flags.IntVar(&r.Rate, "rate", 0, "most records a second")
	flags.BoolVar(&r.Rebuild, "rebuild", false,
		"handle applied records again, if the consumer declares itself rebuildable")
	flags.BoolVar(&r.BeforeTakeover, "before-takeover", false, beforeTakeoverUsage)
	flags.BoolVar(&r.execute, "execute", false, "have the consumer's workers do it")
	flags.BoolVar(&r.wait, "wait", false, "return when it has finished")
	flags.BoolVar(&r.asJSON, "json", false, "print one JSON object")
	cmd.MarkFlagsOneRequired("from-beginning", "from-offset", "from-time")
	cmd.MarkFlagsMutuallyExclusive("from-beginning", "from-offset", "from-time")
	cmd.MarkFlagsMutuallyExclusive("to-offset", "to-time")
	cmd.AddCommand(a.replayList(), a.replayCancel())
	return cmd
}

func (r *replaying) request() (replay.ReplayRequest, error) {
	q := r.ReplayRequest
	if r.given("from-offset") {
		q.FromOffset = &r.from
	}
	if r.given("to-offset") {
		q.LastOffset = &r.last
	}
	switch {
	case q.Rate < 0:
		return q, admin.Usagef("--rate cannot be negative")
	case q.FromTime.After(time.Now()):
		return q, admin.Usagef("--from-time %s is in the future; it is now %s",
			text.Stamp(q.FromTime), text.Stamp(time.Now()))
	case q.Backwards():
		return q, admin.Usagef("the end lies before the start")
	}
	return q, nil
}

func (r *replaying) run(ctx context.Context, a *app, replays replay.Replays) error {
	q, err := r.request()
	if err != nil {
		return err
	}
	plan, err := replays.Plan(ctx, q)
	if err != nil {
		return err
	}
	for _, note := range plan.Notes {
		a.notef("Note: %s.", note)
	}
	switch {
	case plan.Total == 0 && r.execute && !r.asJSON:
		a.sayf("Nothing to replay: the range holds no record.")
		return nil
	case plan.Total == 0 || !r.execute:
		var forecast replay.Preview
		forecast, err = replays.Preview(ctx, plan)
		plan = plan.WithPreview(forecast)
	default:
		plan, err = r.start(ctx, replays, plan)
	}
	if err != nil {
		return err
	}
	if r.asJSON {
		return writeJSON(a.Out, plan)
	}
	a.sayReplay(plan)
	return nil
}

func (r *replaying) start(ctx context.Context, replays replay.Replays, plan replay.Replay) (_ replay.Replay, err error) {
	if plan.Key != "" { // which fails for a mistyped one
		if _, err := replays.Preview(ctx, plan); err != nil {
			return plan, err
		}
	}
	plan.ID, err = replays.Start(ctx, plan)
	plan.State = control.Running
	if err != nil || !r.wait {
		return plan, err
	}
	return replays.Await(ctx, plan.Consumer, plan.ID)
}

func (a *app) sayReplay(r replay.Replay) {
	var wouldBe string
	switch r.State {
	case control.Running:
		a.sayf("Replay %d of %s is with %s's workers. `rondo replay list` shows its progress.",
			r.ID, text.Count(r.Total, "offset"), r.Consumer)
		return
	case control.Done:
		a.sayf("Replay %d for %s is done.", r.ID, r.Consumer)
	default:
		a.sayf("Preview for %s; nothing was changed. Add --execute to replay.", r.Consumer)
		wouldBe = "would be "
	}
	applied := "applied for the first time"
	if r.Rebuild {
		applied = "handled again"
	}
	say := func(n int64, what string) {
		if r.AtLeast() {
			a.sayf("%18s %s", r.Figure(n), what)
		} else {
			a.sayf("%9d %s", n, what)
		}
	}
	say(r.Counts.Skipped, wouldBe+"skipped as already applied")
	say(r.Counts.Applied, wouldBe+applied)
	if r.State == control.Done {
		say(r.Counts.NoEffect, "had no effect, which had happened under another id")
	}
	say(r.Counts.Dead, "dead letters, which only a redrive handles")
	if r.Counts.Abandoned > 0 {
		say(r.Counts.Abandoned, "abandoned, which nothing handles")
	}
	say(r.Counts.Waiting, "waiting for a retry")
	say(r.Counts.Ignored, "of types that it does not handle")
	if r.State != control.Done && r.Counts.Applied > 0 {
		a.sayf("Its handlers may yet refuse some, or find that their effect has happened.")
	}
	for _, warning := range r.Warnings() {
		a.sayf("Warning: %s.", warning)
	}
}

var replayListing = listing[replay.Replay]{
	header: "ID\tCONSUMER\tSTATE\tREAD\tSKIPPED\tAPPLIED\tDEAD\tBY\tREQUESTED AT\tNOTE\tRANGE",
	cells: func(r replay.Replay) []string {
		return []string{
			itoa(r.ID), r.Consumer, string(r.State), fmt.Sprintf("%d of %d", r.Read(), r.Total),
			itoa(r.Counts.Skipped), itoa(r.Counts.Applied), itoa(r.Counts.Dead),
			r.RequestedBy, text.Stamp(r.RequestedAt), cmp.Or(r.Error, r.Why), r.Scope(),
		}
	},
}

func (a *app) replayList() *cobra.Command {
	var f format
	var consumer string
	cmd := a.command("list", "List replays and their progress",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error {
			replays, err := t.Replays.List(ctx, consumer)
			return replayListing.print(a, f, replays, err)
		})
	cmd.Flags().StringVar(&consumer, "consumer", "", "only this consumer's")
	return f.flags(cmd, 20)
}

func (a *app) replayCancel() *cobra.Command {
	var consumer string
	run := func(ctx context.Context, t *toolbox.Tools, given string) error {
		id, err := strconv.ParseInt(given, 10, 64)
		if err != nil {
			return admin.Usagef("%q is not a replay's id; `rondo replay list` shows them", given)
		}
		running, err := t.Replays.Cancel(ctx, consumer, id)
		switch {
		case err != nil:
			return err
		case running:
			a.sayf("Cancelled replay %d.", id)
		default:
			a.sayf("Replay %d had already ended.", id)
		}
		return nil
	}
	cmd := a.commandWithArgument("cancel ID", "Stop a replay; what it has applied stands", run)
	cmd.Flags().StringVar(&consumer, "consumer", "", "the consumer (required)")
	return cmd
}
