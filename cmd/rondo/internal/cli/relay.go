package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

func (a *app) relay() *cobra.Command {
	var name string
	var topics []string
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		relay := consumers.Consumer{Name: name}
		for _, topic := range topics {
			relay.Publishes = append(relay.Publishes, events.Topic(topic))
		}
		return a.runRelay(ctx, t, relay)
	}
	cmd := a.command("relay", "Migrate and relay an application's outbox, until SIGTERM", run)
	describe(cmd, "The application writes with the SQL function rondo_NAME.send, in its own transactions. Run as many copies as you like.")
	cmd.Flags().StringVar(&name, "name", "", "names the schema, rondo_NAME")
	cmd.Flags().StringSliceVar(&topics, "publishes", nil,
		"a topic that the application writes, without the prefix; with a leading / an existing topic's exact name (repeatable)")
	return required(cmd, "name", "publishes")
}

func (a *app) runRelay(ctx context.Context, t *shop.Tools, relay consumers.Consumer) error {
	worker, err := consumers.NewWorker(relay, t.Settings, t.Settings.Logger(a.Err))
	if err != nil {
		return admin.Usagef("%w", err)
	}
	if existing := t.Describe(ctx, relay.Name)[0]; len(existing.Kinds) > 0 {
		return admin.Usagef("%s is a consumer, whose own worker relays its outbox; choose another --name", relay.Name)
	}
	warnings, err := consumers.Migrate(ctx, t.Settings, a.Out, relay)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.notef("warning: %s", warning)
	}
	return worker.Run(ctx)
}
