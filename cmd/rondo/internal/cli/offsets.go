package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) offsetsShow() *cobra.Command {
	var f format
	var consumer string
	cmd := a.command("show", "Show each partition's log, group offset, checkpoint and lag", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		positions, err := o.Positions(ctx, consumer)
		err = columns[ops.Position]{"CONSUMER\tTOPIC\tPARTITION\tSTART\tEND\tGROUP\tCHECKPOINT\tLAG", func(p ops.Position) []string {
			return []string{p.Consumer, string(p.Topic), itoa(p.Index), itoa(p.Start), itoa(p.End), optional(p.Group), optional(p.Checkpoint), itoa(p.Lag)}
		}}.print(a, f, positions, err)
		for _, p := range positions {
			for _, skip := range p.Skips {
				if !f.json && !f.csv {
					a.sayf("%s skipped %s, by %s at %s.", p.Consumer, skip.Range, skip.Actor, text.Stamp(skip.At))
				}
			}
		}
		return err
	})
	cmd.Flags().StringVar(&consumer, "consumer", "", "only this consumer's")
	return f.flags(cmd, 0)
}

func (a *app) offsetsReset() *cobra.Command {
	var f format
	var scope ops.Scope
	var target ops.Target
	var offset, shift int64
	var ago period
	var execute, skipUnread bool
	var cmd *cobra.Command
	cmd = a.command("reset", "Move a consumer's group and checkpoint together", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		switch chosen := cmd.Flags().Changed; {
		case chosen("to-earliest"):
			target.Offset = func(p ops.Position) int64 { return p.Start }
		case chosen("to-latest"):
			target.Offset = func(p ops.Position) int64 { return p.End }
		case chosen("to-offset"):
			target.Offset = func(ops.Position) int64 { return offset }
		case chosen("to-current"), chosen("shift-by"):
			target.Offset = func(p ops.Position) int64 { return p.Current() + min(shift, p.End+1) }
		case chosen("by-duration"):
			target.Time = time.Now().Add(-time.Duration(ago))
		}
		moves, err := o.PlanReset(ctx, scope, target)
		if err != nil {
			return err
		}
		for _, m := range moves {
			if m.Clamped {
				a.notef("Warning: %s partition %d runs from %d to %d, so %d is used.", m.Topic, m.Index, m.Start, m.End, m.To)
			}
		}
		if err := (columns[ops.Move]{"TOPIC\tPARTITION\tGROUP\tCHECKPOINT\tNEW OFFSET\tSKIPS UNREAD", func(m ops.Move) []string {
			return []string{string(m.Topic), itoa(m.Index), optional(m.Group), optional(m.Checkpoint), itoa(m.To), itoa(m.Unread)}
		}}).print(a, f, moves, nil); err != nil {
			return err
		}
		if !execute {
			a.notef("Preview; nothing was changed. Add --execute to reset.")
			return nil
		}
		if err = o.Reset(ctx, scope.Consumer, moves, skipUnread); err == nil {
			a.notef("Reset %s.", scope.Consumer)
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nAs with Kafka's own tool, the group must be empty: stop or pause the consumer first. Going back is safe, since the inbox skips what was applied."
	scopeFlags(cmd, &scope)
	flags := cmd.Flags()
	flags.Bool("all-topics", false, "every topic that it reads, which is the default")
	flags.Bool("to-earliest", false, "to the oldest record")
	flags.Bool("to-latest", false, "to the end")
	flags.Bool("to-current", false, "to the group's present offset")
	flags.Int64Var(&offset, "to-offset", 0, "to this offset")
	flags.Int64Var(&shift, "shift-by", 0, "by so many offsets; negative goes back")
	flags.Var((*moment)(&target.Time), "to-datetime", "to this time (UTC unless it has a zone)")
	flags.Var(&ago, "by-duration", "to so long ago")
	flags.BoolVar(&skipUnread, "skip-unread", false, "allow passing over unread records; the range is recorded")
	flags.BoolVar(&execute, "execute", false, "act, instead of previewing")
	targets := []string{"to-earliest", "to-latest", "to-current", "to-offset", "shift-by", "to-datetime", "by-duration"}
	cmd.MarkFlagsOneRequired(targets...)
	cmd.MarkFlagsMutuallyExclusive(targets...)
	cmd.MarkFlagsMutuallyExclusive("topic", "all-topics")
	return f.flags(cmd, 0)
}
