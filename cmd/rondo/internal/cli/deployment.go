package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/internal/text"
)

var homeMoveListing = listing[admin.HomeMove]{
	header: "CONSUMER\tFROM PREFIX\tFROM CLUSTER\tTO PREFIX\tTO CLUSTER\tNOTE",
	cells: func(m admin.HomeMove) []string {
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
	isCopy, leaveUnread, execute bool
}

func (a *app) deploymentMove() *cobra.Command {
	var m moving
	cmd := a.command("move", "Give schemas the topic prefix and the Kafka cluster of the present settings",
		func(ctx context.Context, t *shop.Tools, _ []string) error { return m.run(ctx, a, t.Homes) })
	describe(cmd,
		"Let the workers catch up, and then stop them: "+
			"what is unread on the old topics stays there.",
		"A moved consumer reads its new topics from the beginning, and its inbox drops what it has seen.")
	cmd.Flags().BoolVar(&m.isCopy, "copy", false,
		"the database is a copy, such as one for staging, so it also takes a new deployment name")
	cmd.Flags().BoolVar(&m.leaveUnread, "leave-unread", false, "move although records are unread, as when the new topics mirror them")
	cmd.Flags().BoolVar(&m.execute, "execute", false, "act, instead of previewing")
	return named(m.flags(cmd, 0), &m.consumer, "only this consumer (default: all)")
}

func (m moving) run(ctx context.Context, a *app, homes admin.Homes) error {
	moves, err := homes.Plan(ctx, m.consumer, m.isCopy)
	if err := homeMoveListing.print(a, m.format, moves, err); err != nil {
		return err
	}
	for _, move := range moves {
		if len(move.ByPosition) > 0 {
			a.notef("Warning: on %s, %s identifies a record by its position unless its decoder gives an id. "+
				"Copies of such records are new messages after the move, and are applied again: "+
				"before starting its workers, pass over them with `rondo offsets reset`.",
				text.Join(move.ByPosition), move.Consumer)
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
