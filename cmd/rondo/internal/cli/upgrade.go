package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/internal/text"
)

var upgradeListing = listing[admin.Upgrade]{
	header: "CONSUMER\tUPGRADE\tOLD WORKERS ALIVE",
	cells:  func(u admin.Upgrade) []string { return []string{u.Consumer, string(u.Stage), text.Join(u.OldWorkers)} },
}

// finishing is the flags of `upgrade finish`.
type finishing struct {
	format
	consumer string
	execute  bool
}

func (a *app) upgradeFinish() *cobra.Command {
	var f finishing
	cmd := a.command("finish", "Shut out workers of the first release, for good",
		func(ctx context.Context, t *shop.Tools, _ []string) error { return f.run(ctx, a, t.Upgrades) })
	describe(cmd, "Features that such a worker would get wrong stay off until then. It is refused while one is alive.")
	cmd.Flags().BoolVar(&f.execute, "execute", false, "act, instead of previewing")
	return named(f.flags(cmd, 0), &f.consumer, "only this consumer (default: all)")
}

func (f finishing) run(ctx context.Context, a *app, upgrades admin.Upgrades) error {
	all, err := upgrades.Plan(ctx, f.consumer)
	if err := upgradeListing.print(a, f.format, all, err); err != nil {
		return err
	}
	if !f.execute {
		a.notef("Preview; nothing was changed. Add --execute to finish, after which there is no going back.")
		return nil
	}
	if err := upgrades.Check(all); err != nil {
		return fmt.Errorf("nothing was changed:\n%w", err)
	}
	for _, u := range all {
		if u.Stage == admin.Finished {
			continue
		}
		if err := upgrades.Finish(ctx, u.Consumer); err != nil {
			return err
		}
		a.notef("Finished the upgrade of %s.", u.Consumer)
	}
	return nil
}
