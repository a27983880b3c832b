package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

var homeMoveListing = listing[maintain.SchemaMove]{
	header: "CONSUMER\tFROM PREFIX\tFROM CLUSTER\tTO PREFIX\tTO CLUSTER\tNOTE",
	cells: func(m maintain.SchemaMove) []string {
		var note string
		switch {
		case !m.Changes():
			note = "already there"
		case m.Running:
			note = "a worker is alive"
		case m.LeavesUnread():
			note = "leaves " + text.Count(*m.Unread, "record") + " unread"
		case m.Unread == nil:
			note = "cannot see what it leaves unread"
		case m.Copy:
			note = "takes a new deployment name"
		}
		return []string{m.Consumer, m.From.Prefix, m.From.Cluster, m.To.Prefix, m.To.Cluster, note}
	},
}

// moving is the flags of `deployment move`.
type moving struct {
	format
	consumer                     string
	fromBrokers                  []string
	isCopy, leaveUnread, execute bool
}

func (a *app) deploymentMove() *cobra.Command {
	var m moving
	cmd := a.command("move", "Give schemas the topic prefix and the Kafka cluster of the present settings",
		func(ctx context.Context, t *toolbox.Tools, _ []string) error { return m.run(ctx, a, t.Mover) })
	describe(cmd,
		"Let the workers catch up, and then stop them: "+
			"what is unread on the old topics stays there.",
		"A moved consumer reads its new topics from the beginning, and its inbox drops what it has seen.")
	cmd.Flags().BoolVar(&m.isCopy, "copy", false,
		"the database is a copy, such as one for staging, so it also takes a new deployment name")
	cmd.Flags().StringSliceVar(&m.fromBrokers, "from-brokers", nil, "the cluster that it leaves, to count what is unread there")
	cmd.Flags().BoolVar(&m.leaveUnread, "leave-unread", false, "move although records are or may be unread, as when the new topics mirror them")
	cmd.Flags().BoolVar(&m.execute, "execute", false, "act, instead of previewing")
	return named(m.flags(cmd, 0), &m.consumer, "only this consumer (default: all)")
}

func (m moving) run(ctx context.Context, a *app, homes maintain.Mover) error {
	moves, err := homes.Plan(ctx, m.consumer, m.isCopy, m.fromBrokers)
	if err := homeMoveListing.print(a, m.format, moves, err); err != nil {
		return err
	}
	for _, move := range moves {
		if len(move.ByPosition) > 0 {
			a.notef("After the move %s is halted, as %s.", move.Consumer, move.StartAdvice())
		}
	}
	if !m.execute {
		a.notef("Preview; nothing was changed. Add --execute to move.")
		return nil
	}
	if err := homes.Check(moves, m.leaveUnread); err != nil {
		return fmt.Errorf("nothing was changed:\n%w", err)
	}
	for _, move := range moves {
		if !move.Changes() {
			continue
		}
		if err := homes.Move(ctx, move); err != nil {
			return err
		}
		a.notef("Moved %s.", move.Consumer)
	}
	a.notef("Next, run `rondo migrate` to create the topics, and start the workers.")
	return nil
}

var spreadListing = listing[maintain.Spread]{
	header: "CONSUMER\tTOPIC\tUSES\tPARTITIONS",
	cells: func(s maintain.Spread) []string {
		return []string{s.Consumer, string(s.Topic), itoa(s.Uses), itoa(s.Partitions)}
	},
}

func (a *app) deploymentSpread() *cobra.Command {
	var f format
	var consumer string
	var execute bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		plan, err := t.Mover.PlanSpread(ctx, consumer)
		if err := spreadListing.print(a, f, plan, err); err != nil || len(plan) == 0 {
			return err
		}
		if !execute {
			a.notef("Preview; nothing was changed. Add --execute to use them all.")
			return nil
		}
		return t.Mover.Spread(ctx, plan)
	}
	cmd := a.command("spread", "Have consumers write to the partitions that were added to their topics", run)
	describe(cmd, "Each holds its outbox until the topic's readers have caught up, so that every key keeps its order.",
		"It waits for the readers that `rondo status` lists; `rondo consumer declare` adds others.")
	cmd.Flags().BoolVar(&execute, "execute", false, "act, instead of previewing")
	return named(f.flags(cmd, 0), &consumer, "only this consumer (default: all)")
}
