package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

func (a *app) giveUp() *cobra.Command {
	var g maintain.GiveUp
	run := func(ctx context.Context, t *toolbox.Tools, keys []string) error {
		if (g.Row != 0) == (len(keys) > 0) {
			return admin.Usagef("give either a key, or a --row that `rondo outbox` lists")
		} else if len(keys) > 0 {
			g.Key = keys[0]
		}
		count, err := t.Switches.GiveUp(ctx, g)
		if a.note("given_up", count); err == nil && count == 0 {
			return fmt.Errorf("%s has no such call, parked message or row that is set aside; nothing was changed", g.Consumer)
		} else if count > 0 {
			a.sayf("Gave up %s. Each becomes a dead letter of %s.", text.Count(count, "waiting message"), g.Consumer)
		}
		return err
	}
	cmd := a.command("give-up [KEY]", "Make dead letters of a key's open calls and its first parked message, or of an outbox row", run)
	describe(cmd, "What waited behind them then goes on. A call that was tried may have reached the other system.")
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.Flags().StringVar(&g.Consumer, "consumer", "", "the consumer")
	cmd.Flags().StringVar((*string)(&g.Type), "type", "", "only those of this type")
	cmd.Flags().Int64Var(&g.Row, "row", 0, "in place of a key, a row of the outbox that is set aside")
	cmd.Flags().StringVar(&g.Reason, "reason", "", "why, for the record")
	return required(cmd, "consumer", "reason")
}

var setAsideListing = listing[monitor.SetAsideRow]{
	header: "CONSUMER\tROW\tTOPIC\tKEY\tSINCE\tREFUSAL",
	cells: func(r monitor.SetAsideRow) []string {
		return []string{r.Consumer, itoa(r.Row), string(r.Topic), r.Key, text.Stamp(r.Since), r.Refusal}
	},
}

func (a *app) outbox() *cobra.Command {
	var f format
	var consumer string
	cmd := a.command("outbox", "List the outbox rows that are set aside, as they cannot be sent", func(ctx context.Context, t *toolbox.Tools, _ []string) error {
		rows, err := t.Monitor.SetAside(ctx, consumer, f.fetch())
		return setAsideListing.print(a, f, rows, err)
	})
	return named(f.flags(cmd, 100), &consumer, "only this consumer's")
}
