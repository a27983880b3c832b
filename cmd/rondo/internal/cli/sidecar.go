package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/foreign"
	"github.com/rondo/rondo/cmd/rondo/internal/forward"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/pg"
)

// sidecar is a consumer that this program runs beside an application.
type sidecar struct {
	name      string
	publishes []string
	// kind is the type that it handles. A consumer of that name that handles another is someone else's.
	kind events.Type
}

func (s *sidecar) flags(cmd *cobra.Command, publishes string) *cobra.Command {
	cmd.Flags().StringVar(&s.name, "name", "", "names its schema, rondo_NAME, and its group")
	cmd.Flags().StringSliceVar(&s.publishes, "publishes", nil, publishes+topicUsage)
	return required(serves(cmd), "name")
}

const topicUsage = ", without the prefix; with a leading / an existing topic's exact name (repeatable)"

// run prepares it and works. Like any worker, it waits out an outage that it starts in.
func (s *sidecar) run(ctx context.Context, a *app, t *toolbox.Tools, c consumers.Consumer, before func() error) error {
	worker, err := consumers.NewWorker(c, t.Settings, t.Settings.Logger(a.Err))
	if err != nil {
		return admin.Usagef("%w", err)
	}
	for failures, said := 1, ""; ; failures++ {
		err := s.prepare(ctx, a, t, c, before)
		switch {
		case err == nil:
			return worker.Run(ctx)
		case ctx.Err() != nil:
			return nil //nolint:nilerr // it was asked to stop
		case !pg.Passing(err) && !kafka.Passing(err):
			return err
		case err.Error() != said:
			said = err.Error()
			a.notef("waiting to start: %s", said)
		}
		loop.Sleep(ctx, loop.OutageBackoff(failures), nil)
	}
}

// prepare migrates it, and then calls before, if that is set.
func (s *sidecar) prepare(ctx context.Context, a *app, t *toolbox.Tools, c consumers.Consumer, before func() error) error {
	known := t.DescribeOne(ctx, c.Name)
	if pg.Passing(known.Err) {
		return known.Err
	}
	if slices.ContainsFunc(known.Kinds, func(kind events.Kind) bool { return kind.Type != s.kind }) {
		return admin.Usagef("%s is a consumer, whose own worker relays its outbox; choose another --name", c.Name)
	}
	warnings, err := consumers.Migrate(ctx, t.Settings, a.Out, c)
	for _, warning := range warnings {
		a.notef("warning: %s", warning)
	}
	if err != nil || before == nil {
		return err
	}
	return before()
}

func (a *app) relay() *cobra.Command {
	var s sidecar
	cmd := a.command("relay", "Migrate and relay an application's outbox, until SIGTERM", func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		return s.run(ctx, a, t, consumers.Consumer{Name: s.name, Publishes: topics(s.publishes)}, nil)
	})
	describe(cmd, "The application writes with the SQL function rondo_NAME.send, in its own transactions. Run as many copies as you like.")
	return required(s.flags(cmd, "a topic that the application writes"), "publishes")
}

func (a *app) forward() *cobra.Command {
	s := sidecar{kind: forward.Received}
	var reads []string
	var group string
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		own, err := a.forwardSettings()
		if err != nil {
			return badSettings(err)
		}
		if !isSet("RONDO_CALL_CONCURRENCY") {
			t.Settings.CallConcurrency = max(t.Settings.CallConcurrency, 64)
		}
		takeOver := func() error {
			if group == "" {
				return nil
			}
			return t.Offsets.TakeOverOnce(ctx, s.name, group)
		}
		return s.run(ctx, a, t, forward.New(s.name, topics(reads), topics(s.publishes), &own), takeOver)
	}
	cmd := a.command("forward", "Migrate, and post a topic's records to an endpoint in each key's order, until SIGTERM", run)
	describe(cmd, "2xx is done, 422 with {\"cause\"} makes a dead letter, and anything else is tried again. All tries of a record share one webhook-id.",
		config.Help(&forward.Settings{}))
	cmd.Flags().StringSliceVar(&reads, "reads", nil, "a topic to post"+topicUsage)
	cmd.Flags().StringVar(&group, "from-group", "", "on its first start, take over from this consumer group")
	return required(s.flags(cmd, "a topic that the application writes with rondo_NAME.send"), "reads")
}

func (a *app) forwardSettings() (own forward.Settings, _ error) { return own, config.Fill(&own) }

func (a *app) dlqWatch() *cobra.Command {
	s := sidecar{kind: foreign.Watched}
	var topic events.Topic
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		prefix := t.Settings.TopicPrefix
		loops := func(other events.Topic) bool { return other.In(prefix) == topic.In(prefix) }
		if slices.ContainsFunc(append(topics(s.publishes), events.DeadLetters), loops) {
			return admin.Usagef("--topic cannot be one that the watch writes to, as Rondo's own dead-letter topic is")
		}
		t.Settings.BreakerFailures = 0 // every record fails
		return s.run(ctx, a, t, foreign.Watch(s.name, topic, topics(s.publishes), prefix), nil)
	}
	cmd := a.command("watch", "Migrate, and make a dead letter of each record of another program's dead-letter topic, until SIGTERM", run)
	describe(cmd, "A redrive sends a letter back to the topic and partition where it failed, and every consumer of that topic gets it again.")
	cmd.Flags().StringVar((*string)(&topic), "topic", "", "the dead-letter topic; with a leading / its exact name")
	return required(s.flags(cmd, "a topic that letters may be sent back to"), "topic")
}

func (a *app) sql() *cobra.Command {
	var name string
	cmd := &cobra.Command{Use: "sql", Short: "Print the SQL of a relay's, forwarder's or watch's tables, for your own migration tool", Args: cobra.NoArgs}
	cmd.RunE = func(*cobra.Command, []string) error {
		script, err := consumers.SQL(consumers.Consumer{Name: name})
		if err == nil {
			_, err = io.WriteString(a.Out, script)
		}
		return err
	}
	cmd.Flags().StringVar(&name, "name", "", "names the schema, rondo_NAME")
	return required(cmd, "name")
}
