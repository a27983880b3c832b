package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) archive() *cobra.Command {
	var before moment
	var dir string
	var execute bool
	cmd := a.command("archive", "Move the lines and history of finished orders to files", cobra.NoArgs, func(ctx context.Context, o *ops.Ops, _ []string) error {
		if dir == "" {
			return ops.Usagef("--dir cannot be empty")
		}
		done, err := o.Archive(ctx, time.Time(before), map[bool]string{true: dir}[execute])
		switch orders := text.Count(done.Orders, "order"); {
		case !execute && err == nil:
			a.sayf("Would archive %s that last changed before %s. Add --execute to move them to %s.", orders, text.Stamp(time.Time(before)), dir)
		case execute && (err == nil || done.Orders > 0):
			a.sayf("Archived %s to %s in %s.", orders, text.Count(done.Files, "file"), dir)
		}
		if done.Kept > 0 {
			a.sayf("Left %s that something still waits for; see `rondo status` and `rondo reconcile`.", text.Count(done.Kept, "order"))
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nIt runs beside live traffic, and if it is interrupted the same command goes on. An archived order can take a return by amount, but not by lines."
	cmd.Flags().Var(&before, "before", "take orders that last changed before this date or time, or a while ago such as 365d")
	cmd.Flags().StringVar(&dir, "dir", "rondo-archive", "where to write the files")
	cmd.Flags().BoolVar(&execute, "execute", false, "do it; without this it only counts")
	return required(cmd, "before")
}
