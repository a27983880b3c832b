package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// participants returns the saga's three, with their settings from the environment.
func participants() ([]consumers.Consumer, error) {
	all := []consumers.Consumer{order.New(&order.Settings{}), inventory.New(), payment.New(&payment.Settings{})}
	for _, c := range all {
		if c.Settings != nil {
			if err := config.Fill(c.Settings); err != nil {
				return nil, ops.Usagef("bad settings:\n%w", err)
			}
		}
	}
	return all, nil
}

// eachParticipant makes a command that runs with the chosen participants, once their settings are known to be complete.
func (a *app) eachParticipant(name, short string, run func(context.Context, *ops.Ops, []consumers.Consumer) error) *cobra.Command {
	var consumer string
	return named(a.command(name, short, nil, func(ctx context.Context, o *ops.Ops, _ []string) error {
		chosen, err := participants()
		if err != nil {
			return err
		}
		if _, noURL := o.Settings.URLOf(notify.Name); noURL == nil || consumer != "" { // it is optional, and only its worker needs its settings
			chosen = append(chosen, notify.New(&notify.Settings{}))
		}
		if chosen = slices.DeleteFunc(chosen, func(c consumers.Consumer) bool { return consumer != "" && c.Name != consumer }); len(chosen) == 0 {
			return ops.Usagef("no participant %q; choose one of %s. For a consumer of your own, run its program with the argument %s",
				consumer, text.Join(append(ops.Participants(), notify.Name)), name)
		}
		missing := o.Settings.RequireBrokers()
		for _, c := range chosen {
			_, err := o.Settings.URLOf(c.Name)
			missing = errors.Join(missing, err)
		}
		if missing != nil {
			return ops.Usagef("bad settings:\n%w", missing)
		}
		return run(ctx, o, chosen)
	}), &consumer, "only this participant (default: all)")
}

func (a *app) migrate() *cobra.Command {
	return a.eachParticipant("migrate", "Create or update tables and topics; safe to run twice, or twice at once",
		func(ctx context.Context, o *ops.Ops, chosen []consumers.Consumer) error {
			warnings, err := consumers.Migrate(ctx, o.Settings, a.Out, chosen...)
			for _, warning := range warnings {
				a.notef("warning: %s", warning)
			}
			return err
		})
}

func (a *app) recover() *cobra.Command {
	var acceptMissing, wait bool
	cmd := a.eachParticipant("recover", "Bring back a service whose database was restored from a backup",
		func(ctx context.Context, o *ops.Ops, chosen []consumers.Consumer) error {
			chosen = slices.DeleteFunc(chosen, func(c consumers.Consumer) bool { return !o.InUse(ctx, c.Name) })
			for _, c := range chosen {
				if err := consumers.Recover(ctx, o.Settings, a.Out, c, acceptMissing); err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
			}
			for _, c := range chosen {
				if !wait {
					break
				}
				if err := o.AwaitCaughtUp(ctx, c.Name); err != nil {
					return err
				}
				if err := o.AwaitCalls(ctx, c.Name); err != nil {
					return err
				}
			}
			return nil
		})
	cmd.Long = cmd.Short + ".\nIt adopts what the service had announced since the backup, and leaves its workers to catch up. They may be running or not. On a healthy service it changes nothing."
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the workers have caught up")
	cmd.Flags().BoolVar(&acceptMissing, "accept-missing", false, "go on although the topics no longer reach back to the backup")
	return cmd
}
