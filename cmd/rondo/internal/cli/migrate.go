package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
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
		if c.Settings == nil {
			continue
		}
		if err := config.Fill(c.Settings); err != nil {
			return nil, badSettings(err)
		}
	}
	return all, nil
}

// chooseWorkers returns the named worker of ours, or with no name all, once their settings are known to be complete.
func chooseWorkers(settings config.Settings, name, command string) ([]consumers.Consumer, error) {
	chosen, err := participants()
	if err != nil {
		return nil, err
	}
	_, noURL := settings.URLOf(notify.Name)
	if noURL == nil || name != "" { // it is optional, and only its worker needs its settings
		chosen = append(chosen, notify.New(&notify.Settings{}))
	}
	chosen = slices.DeleteFunc(chosen, func(c consumers.Consumer) bool { return name != "" && c.Name != name })
	if len(chosen) == 0 {
		return nil, admin.Usagef("no participant %q; choose one of %s. "+
			"For a consumer of your own, run its program with the argument %s",
			name, text.Join(append(shop.Participants(), notify.Name)), command)
	}
	missing := settings.RequireBrokers()
	for _, c := range chosen {
		_, err := settings.URLOf(c.Name)
		missing = errors.Join(missing, err)
	}
	if missing != nil {
		return nil, badSettings(missing)
	}
	return chosen, nil
}

const oneParticipant = "only this participant (default: all)"

func (a *app) migrate() *cobra.Command {
	var name string
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		chosen, err := chooseWorkers(t.Settings, name, "migrate")
		if err != nil {
			return err
		}
		warnings, err := consumers.Migrate(ctx, t.Settings, a.Out, chosen...)
		for _, warning := range warnings {
			a.notef("warning: %s", warning)
		}
		return err
	}
	cmd := a.command("migrate", "Create or update tables and topics; safe to run twice, or twice at once", run)
	return named(cmd, &name, oneParticipant)
}

func (a *app) recover() *cobra.Command {
	var name string
	var acceptMissing, wait bool
	run := func(ctx context.Context, t *shop.Tools, _ []string) error {
		chosen, err := chooseWorkers(t.Settings, name, "recover")
		if err != nil {
			return err
		}
		// One that cannot be read stays, and its recovery then says why.
		chosen = slices.DeleteFunc(chosen, func(c consumers.Consumer) bool { return t.Describe(ctx, c.Name)[0].Unused() })
		for _, c := range chosen {
			if err := consumers.Recover(ctx, t.Settings, a.Out, c, acceptMissing); err != nil {
				return fmt.Errorf("%s: %w", c.Name, err)
			}
		}
		if !wait {
			return nil
		}
		return awaitRecovered(ctx, t.Tools, chosen)
	}
	cmd := a.command("recover", "Bring back a service whose database was restored from a backup", run)
	describe(cmd, "It adopts what the service had announced since the backup, and leaves its workers to catch up. "+
		"They may be running or not. On a healthy service it changes nothing.")
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the workers have caught up")
	cmd.Flags().BoolVar(&acceptMissing, "accept-missing", false,
		"go on although the topics no longer reach back to the backup")
	return named(cmd, &name, oneParticipant)
}

func awaitRecovered(ctx context.Context, t *admin.Tools, all []consumers.Consumer) error {
	for _, c := range all {
		if err := t.Offsets.AwaitCaughtUp(ctx, c.Name); err != nil {
			return err
		}
		if err := t.Sender.AwaitCalls(ctx, c.Name); err != nil {
			return err
		}
	}
	return nil
}
