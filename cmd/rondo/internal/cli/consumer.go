package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/external"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) consumerDeclare() *cobra.Command {
	var group string
	var reads, publishes []string
	run := func(ctx context.Context, t *toolbox.Tools, name string) error {
		asked := external.Declaration{Group: group, Reads: topics(reads), Publishes: topics(publishes)}
		declared, err := t.Externals.Declare(ctx, name, asked)
		if err == nil {
			a.sayf("Declared %s, whose group %s reads %s.", name, declared.Group, text.Join(declared.Reads))
		}
		return err
	}
	cmd := a.commandWithArgument("declare NAME", "Show a participant that is not built on Rondo, by its group", run)
	describe(cmd, "Topics lack the prefix, or are exact after a slash. Declaring it again replaces what was said.")
	cmd.Flags().StringVar(&group, "group", "", "its Kafka consumer group (required)")
	cmd.Flags().StringSliceVar(&reads, "reads", nil, "the topics that it reads (default: those its group has offsets on)")
	cmd.Flags().StringSliceVar(&publishes, "publishes", nil, "the topics that it writes, for the console's diagram")
	return required(cmd, "group")
}

func topics(names []string) []events.Topic {
	return pg.Column(names, func(name string) events.Topic { return events.Topic(name) })
}

func (a *app) consumerUndeclare() *cobra.Command {
	const short = "Forget a declared participant; its group is left alone"
	return a.commandWithArgument("undeclare NAME", short, func(ctx context.Context, t *toolbox.Tools, name string) error {
		err := t.Externals.Undeclare(ctx, name)
		if err == nil {
			a.sayf("Undeclared %s.", name)
		}
		return err
	})
}

// retiring is the flags of `consumer retire`.
type retiring struct {
	execute, skipUnread, asJSON bool
}

func (a *app) consumerRetire() *cobra.Command {
	var r retiring
	cmd := a.commandWithArgument("retire NAME", "Remove a consumer's schema and group, for good",
		func(ctx context.Context, t *toolbox.Tools, name string) error { return r.run(ctx, a, t, name) })
	describe(cmd, "It is refused while the consumer has live workers, waiting work, timers or pending dead letters,",
		"and for a step while it is on the route, or on that of an open order.")
	cmd.Flags().BoolVar(&r.skipUnread, "skip-unread", false, "allow leaving records unread")
	cmd.Flags().BoolVar(&r.execute, "execute", false, "act, instead of previewing")
	cmd.Flags().BoolVar(&r.asJSON, "json", false, "print one JSON object")
	return cmd
}

func (r retiring) run(ctx context.Context, a *app, t *toolbox.Tools, name string) error {
	plan, err := t.PlanRetirement(ctx, name, r.skipUnread)
	if err != nil {
		return err
	}
	if r.asJSON {
		err = writeJSON(a.Out, plan)
	} else {
		a.sayf("Retiring %s removes the group %s, and the schema %s with all its data: %s.",
			name, plan.Group, plan.Schema, text.Join(plan.Tables))
		a.sayf("It leaves %s unread, and the topics as they are.", text.Count(plan.Unread, "record"))
	}
	if err := errors.Join(err, plan.Check()); err != nil {
		return err
	}
	if !r.execute {
		a.notef("Preview; nothing was changed. Add --execute to retire it.")
		return nil
	}
	if err := t.Retirements.Retire(ctx, plan); err != nil {
		return err
	}
	a.notef("Retired %s.", name)
	return nil
}

type listedConsumer struct {
	Name      string         `json:"consumer"`
	Group     string         `json:"group"`
	Reads     []events.Topic `json:"reads"`
	Publishes []events.Topic `json:"publishes"`
	Note      string         `json:"note,omitempty"`
}

func (a *app) consumerList() *cobra.Command {
	var f format
	rows := listing[listedConsumer]{header: "CONSUMER\tGROUP\tREADS\tPUBLISHES\tNOTE", cells: func(c listedConsumer) []string {
		return []string{c.Name, c.Group, text.Join(c.Reads), text.Join(c.Publishes), c.Note}
	}}
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		all, err := t.Consumers(ctx, "")
		listed := pg.Column(all, func(c admin.Consumer) listedConsumer {
			row := listedConsumer{Name: c.Name, Group: t.Settings.Group(c.Name), Reads: append([]events.Topic{}, c.Topics()...)}
			row.Publishes = pg.Column(c.Publishes, func(topic events.Topic) events.Topic { return topic.In(t.Settings.TopicPrefix) })
			if c.IsExternal() {
				row.Group, row.Note = c.External.Group, "not built on Rondo"
			} else if err = errors.Join(err, c.Err); c.Err != nil {
				row.Note = "cannot be read"
			}
			return row
		})
		return rows.print(a, f, listed, err)
	}
	return f.flags(a.command("list", "List the consumers, with their groups and topics", run), 0)
}
