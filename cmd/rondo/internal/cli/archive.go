package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/erase"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) archive() *cobra.Command {
	var what erase.Archiving
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		if what.Dir == "" {
			return admin.Usagef("--dir cannot be empty")
		}
		done, err := t.Archiver.Archive(ctx, what)
		orders := text.Count(done.Orders, "order")
		switch {
		case !what.Execute && err == nil:
			a.sayf("Would archive %s that last changed before %s. Add --execute to move them to %s.",
				orders, text.Stamp(what.Before), what.Dir)
		case what.Execute && (err == nil || done.Orders > 0):
			a.sayf("Archived %s to %s in %s.", orders, text.Count(done.Files, "file"), what.Dir)
		}
		if done.Kept > 0 {
			a.sayf("Left %s that something still waits for; see `rondo status` and `rondo reconcile`.",
				text.Count(done.Kept, "order"))
		}
		return err
	}
	cmd := a.command("archive", "Move the lines and history of finished orders to files", run)
	describe(cmd, "It runs beside live traffic, and if it is interrupted the same command goes on. "+
		"An archived order can take a return by amount, but not by lines.")
	cmd.Flags().Var((*moment)(&what.Before), "before",
		"take orders that last changed before this date or time, or a while ago such as 365d")
	cmd.Flags().StringVar(&what.Dir, "dir", "rondo-archive", "where to write the files")
	cmd.Flags().BoolVar(&what.Execute, "execute", false, "do it; without this it only counts")
	return required(cmd, "before")
}
