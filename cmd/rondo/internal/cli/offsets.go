package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/replay"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

var positionListing = listing[replay.Position]{
	header: "CONSUMER\tTOPIC\tPARTITION\tSTART\tEND\tGROUP\tCHECKPOINT\tLAG",
	cells: func(p replay.Position) []string {
		return []string{
			p.Consumer, string(p.Topic), itoa(p.Index), itoa(p.Start), itoa(p.End),
			optional(p.Group), optional(p.Checkpoint), itoa(p.Lag),
		}
	},
}

func (a *app) offsetsShow() *cobra.Command {
	var f format
	var consumer string
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		positions, err := t.Offsets.Positions(ctx, consumer)
		err = positionListing.print(a, f, positions, err)
		if f.json || f.csv {
			return err
		}
		for _, p := range positions {
			if p.Floor > 0 {
				a.sayf("%s took over %s partition %d at %d.", p.Consumer, p.Topic, p.Index, p.Floor)
			}
			for _, skip := range p.Skips {
				a.sayf("%s skipped %s, by %s at %s.", p.Consumer, skip.Range, skip.Actor, text.Stamp(skip.At))
			}
		}
		return err
	}
	cmd := a.command("show", "Show each partition's log, group offset, checkpoint and lag", run)
	cmd.Flags().StringVar(&consumer, "consumer", "", "only this consumer's")
	return f.flags(cmd, 0)
}

var moveListing = listing[replay.Move]{
	header: "TOPIC\tPARTITION\tGROUP\tCHECKPOINT\tNEW OFFSET\tSKIPS UNREAD\tAPPLIES FIRST TIME",
	cells: func(m replay.Move) []string {
		return []string{
			string(m.Topic), itoa(m.Index), optional(m.Group), optional(m.Checkpoint),
			itoa(m.To), itoa(m.Unread), m.Rewound.Figure(m.Rewound.Applied),
		}
	},
}

// resetting is the flags of `offsets reset`.
type resetting struct {
	format
	scope                               admin.Scope
	offset, shift                       int64
	at                                  time.Time
	ago                                 period
	group, file                         string
	execute, skipUnread, beforeTakeover bool
	// given reports whether a flag is on the command line.
	given func(flag string) bool
}

func (a *app) offsetsReset() *cobra.Command {
	var r resetting
	cmd := a.command("reset", "Move a consumer's group and checkpoint together",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error { return r.run(ctx, a, t.Offsets) })
	describe(cmd, "As with Kafka's own tool, the group must be empty: stop or pause the consumer first.",
		"Going back skips what was applied. The preview counts the records that never were, and now would be.")
	scopeFlags(cmd, &r.scope)
	flags := cmd.Flags()
	r.given = flags.Changed
	flags.Bool("all-topics", false, "every topic that it reads, which is the default")
	flags.Bool("to-earliest", false, "to the oldest record")
	flags.Bool("to-latest", false, "to the end")
	flags.Bool("to-current", false, "to the group's present offset")
	flags.Int64Var(&r.offset, "to-offset", 0, "to this offset")
	flags.Int64Var(&r.shift, "shift-by", 0, "by so many offsets; negative goes back")
	flags.Var((*moment)(&r.at), "to-datetime", "to this time (UTC unless it has a zone)")
	flags.Var(&r.ago, "by-duration", "to so long ago")
	flags.StringVar(&r.group, "from-group", "", "take over from this group, where it has stopped")
	flags.StringVar(&r.file, "from-file", "", "to the offsets in a file of topic,partition,offset, as Kafka's tool exports")
	flags.BoolVar(&r.beforeTakeover, "before-takeover", false, beforeTakeoverUsage)
	flags.BoolVar(&r.skipUnread, "skip-unread", false, "allow passing over unread records; the range is recorded")
	flags.BoolVar(&r.execute, "execute", false, "act, instead of previewing")
	targets := []string{"to-earliest", "to-latest", "to-current", "to-offset", "shift-by", "to-datetime", "by-duration", "from-group", "from-file"}
	cmd.MarkFlagsOneRequired(targets...)
	cmd.MarkFlagsMutuallyExclusive(targets...)
	cmd.MarkFlagsMutuallyExclusive("topic", "all-topics")
	return r.flags(cmd, 0)
}

const beforeTakeoverUsage = "also apply the records that the group it took over from had applied"

func (r *resetting) target() replay.Target {
	switch {
	case r.given("to-earliest"):
		return replay.Target{Offset: func(p replay.Position) int64 { return p.Start }}
	case r.given("to-latest"):
		return replay.Target{Offset: func(p replay.Position) int64 { return p.End }}
	case r.given("to-offset"):
		return replay.Target{Offset: func(replay.Position) int64 { return r.offset }}
	case r.given("to-current"), r.given("shift-by"):
		// The shift is capped just past the end, so that the sum cannot overflow.
		return replay.Target{Offset: func(p replay.Position) int64 { return p.Current() + min(r.shift, p.End+1) }}
	case r.given("by-duration"):
		return replay.Target{Time: time.Now().Add(-time.Duration(r.ago))}
	}
	return replay.Target{Time: r.at, Group: r.group}
}

func (r *resetting) run(ctx context.Context, a *app, offsets replay.Offsets) error {
	target := r.target()
	target.BeforeTakeover = r.beforeTakeover
	if r.given("from-group") && strings.TrimSpace(r.group) == "" {
		return admin.Usagef("--from-group cannot be empty")
	} else if r.given("from-file") {
		file, err := a.readSmall(r.file)
		if err == nil {
			target.Offsets, err = replay.ParseOffsets(string(file))
		}
		if err != nil {
			return err
		}
	}
	moves, err := offsets.PlanReset(ctx, r.scope, target)
	if err != nil {
		return err
	}
	var rewound replay.Preview
	for _, m := range moves {
		rewound.Add(m.Rewound)
		if m.HeldAtFloor {
			a.notef("Note: %s partition %d stops at %d, where it took over; --before-takeover goes further back.", m.Topic, m.Index, m.To)
		}
		if m.Clamped {
			a.notef("Warning: %s partition %d runs from %d to %d, so %d is used.", m.Topic, m.Index, m.Start, m.End, m.To)
		}
	}
	if err := moveListing.print(a, r.format, moves, nil); err != nil {
		return err
	}
	for _, warning := range rewound.Warnings() {
		a.notef("Warning: %s.", warning)
	}
	if rewound.Applied > 0 {
		a.notef("Warning: going back has %s apply %s for the first time.",
			r.scope.Consumer, text.Count(rewound.Applied, "record"))
	}
	if !r.execute {
		a.notef("Preview; nothing was changed. Add --execute to reset.")
		return nil
	}
	if err := offsets.Reset(ctx, r.scope.Consumer, moves, r.skipUnread); err != nil {
		return err
	}
	if len(moves) > 0 && moves[0].TakesOver {
		a.notef("%s has taken over. Start it, and leave the old consumer stopped.", r.scope.Consumer)
	} else {
		a.notef("Reset %s.", r.scope.Consumer)
	}
	return nil
}
