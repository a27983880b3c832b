package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

// participants returns the saga's three, with their settings from the environment. A route, if given, overrides that.
func participants(route string) ([]consumers.Consumer, error) {
	var forOrders order.Settings
	all := []consumers.Consumer{order.New(&forOrders), inventory.New(), payment.New(&payment.Settings{})}
	for _, c := range all {
		if err := config.Fill(c.Settings); err != nil {
			return nil, badSettings(err)
		}
	}
	forOrders.Route = cmp.Or(route, forOrders.Route)
	return all, nil
}

// stepsOnRoute returns the steps that the environment's route names.
func stepsOnRoute() []events.StepName {
	route, _ := events.ParseRoute(os.Getenv(events.RouteVariable), time.Minute) // participants refuses a bad one
	return route.Steps()
}

// forStep says how to migrate or recover a step, which only its own program can do.
func forStep[Name ~string](name Name, command string) string {
	return fmt.Sprintf("run `RONDO_STEP_NAME=%s step-worker %s`, or for a step in Go its program with the argument %[2]s",
		name, command)
}

// chooseWorkers returns the named worker of ours, or with no name all, once their settings are known to be complete.
func chooseWorkers(ctx context.Context, t *toolbox.Tools, name, command string) ([]consumers.Consumer, error) {
	settings := t.Settings
	chosen, err := participants("")
	if err != nil {
		return nil, err
	}
	_, noURL := settings.URLOf(notify.Name)
	if name != "" || noURL == nil && !t.Describe(ctx, notify.Name)[0].Namesake { // it is optional, and only its worker needs its settings
		chosen = append(chosen, notify.New(&notify.Settings{}))
	}
	chosen = slices.DeleteFunc(chosen, func(c consumers.Consumer) bool { return name != "" && c.Name != name })
	if len(chosen) == 0 && (slices.Contains(stepsOnRoute(), events.StepName(name)) || isStep(ctx, t, name)) {
		return nil, admin.Usagef("%s is a step: %s", name, forStep(name, command))
	}
	if len(chosen) == 0 {
		return nil, admin.Usagef("no participant %q; choose one of %s. "+
			"For a consumer of your own, run its program with the argument %s",
			name, text.Join(append(shop.Participants(), notify.Name)), command)
	}
	missing := settings.RequireBrokers()
	for _, c := range chosen {
		if t.Describe(ctx, c.Name)[0].Namesake {
			return nil, fmt.Errorf("%s is a consumer of your own, and nothing was changed: run its program with the argument %s", c.Name, command)
		}
		_, err := settings.URLOf(c.Name)
		missing = errors.Join(missing, err)
	}
	if missing != nil {
		return nil, badSettings(missing)
	}
	return chosen, nil
}

func isStep(ctx context.Context, t *toolbox.Tools, name string) bool {
	c, err := t.Consumer(ctx, name)
	return err == nil && shop.IsStep(c)
}

const oneParticipant = "only this participant (default: all)"

func (a *app) migrate() *cobra.Command {
	var name string
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		chosen, err := chooseWorkers(ctx, t, name, "migrate")
		if err != nil {
			return err
		}
		warnings, err := consumers.Migrate(ctx, t.Settings, a.Out, chosen...)
		for _, warning := range warnings {
			a.notef("warning: %s", warning)
		}
		if err == nil && name == "" {
			a.noteUnmigratedSteps(ctx, t)
		}
		return err
	}
	cmd := a.command("migrate", "Create or update tables and topics; safe to run twice, or twice at once", run)
	return named(cmd, &name, oneParticipant)
}

func (a *app) noteUnmigratedSteps(ctx context.Context, t *toolbox.Tools) {
	for _, name := range stepsOnRoute() {
		if t.Describe(ctx, string(name))[0].Err != nil {
			a.notef("The step %s has no tables that can be seen from here. To make them, %s.", name, forStep(name, "migrate"))
		}
	}
}

func (a *app) recover() *cobra.Command {
	var name string
	var acceptMissing, wait bool
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		all, err := t.Consumers(ctx, name)
		if err != nil {
			return err
		}
		var recovered []string
		for _, c := range all {
			needed := name != "" || isBuiltIn(c) || t.RequireWhole(ctx, c.Name) != nil
			switch {
			case c.IsExternal():
				a.notef("%s was left out, as it is not built on Rondo.", c.Name)
			case needed && !c.Unused():
				if err := a.recoverOne(ctx, t, c, acceptMissing); err != nil {
					return fmt.Errorf("%s: %w", c.Name, err)
				}
				recovered = append(recovered, c.Name)
			}
		}
		if !wait {
			return nil
		}
		return awaitRecovered(ctx, t.Tools, recovered)
	}
	cmd := a.command("recover", "Bring back a service whose database was restored from a backup", run)
	describe(cmd, "It adopts what the service had announced since the backup, and leaves its workers to catch up. "+
		"The shop's own may be running or not; any other consumer is recovered by one of its workers. "+
		"On a healthy service it changes nothing.")
	cmd.Flags().BoolVar(&wait, "wait", false, "return when the workers have caught up")
	cmd.Flags().BoolVar(&acceptMissing, "accept-missing", false,
		"go on although the topics no longer reach back to the backup")
	return named(cmd, &name, "only this consumer (default: the shop's own, and any other that needs it)")
}

// isBuiltIn reports whether this program has a consumer's code. Another consumer may have one of those names.
func isBuiltIn(c admin.Consumer) bool {
	return (slices.Contains(shop.Participants(), c.Name) || c.Name == notify.Name) && !c.Namesake
}

func (a *app) recoverOne(ctx context.Context, t *toolbox.Tools, c admin.Consumer, acceptMissing bool) error {
	if !isBuiltIn(c) {
		report, err := t.Switches.Recover(ctx, c.Name, acceptMissing)
		fmt.Fprint(a.Out, report)
		return err
	}
	chosen, err := chooseWorkers(ctx, t, c.Name, "recover")
	if err != nil {
		return err
	}
	return consumers.Recover(ctx, t.Settings, a.Out, chosen[0], acceptMissing)
}

func awaitRecovered(ctx context.Context, t *general.Tools, names []string) error {
	for _, name := range names {
		if err := t.Offsets.AwaitCaughtUp(ctx, name); err != nil {
			return err
		}
		if err := t.Sender.AwaitCalls(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
