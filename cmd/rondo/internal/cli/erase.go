package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/shop/erase"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/text"
)

// erasing is the flags of `customer erase`.
type erasing struct {
	archives []string
	execute  bool
}

func (a *app) customerErase() *cobra.Command {
	var f erasing
	cmd := a.commandWithArgument("erase ID", "Replace a customer's id with a pseudonym, and drop their metadata and card references",
		func(ctx context.Context, t *toolbox.Tools, id string) error {
			return f.run(ctx, a, t, events.CustomerID(id))
		})
	describe(cmd, "Orders, balances and totals stay. It needs the workers running, and is refused while the customer "+
		"has an open order or a pending dead letter. If it is interrupted, the same command goes on.")
	cmd.Flags().StringArrayVar(&f.archives, "archive", nil, "an archive file to rewrite too, or a directory of them; repeatable")
	cmd.Flags().BoolVar(&f.execute, "execute", false, "act, instead of previewing")
	return cmd
}

func (f erasing) run(ctx context.Context, a *app, t *toolbox.Tools, id events.CustomerID) error {
	if f.execute {
		if err := t.Eraser.CatchUp(ctx); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
	}
	plan, err := t.Eraser.Plan(ctx, id, f.archives)
	if err != nil {
		return err
	}
	if obstacles := plan.Obstacles; len(obstacles) > 0 {
		const mostShown = 20
		return fmt.Errorf("the customer cannot be erased yet, and nothing was changed:\n  %s",
			strings.Join(obstacles[:min(len(obstacles), mostShown)], "\n  "))
	}
	verb := "Would put"
	if f.execute {
		if err := t.Eraser.Erase(ctx, plan); err != nil {
			return fmt.Errorf("the erasure is not finished, and the same command goes on with it: %w", err)
		}
		verb = "Put"
	}
	a.sayErased(verb, plan)
	f.sayUnreached(ctx, a, t, plan)
	if !f.execute {
		a.notef("Preview; nothing was changed. Add --execute to erase, which cannot be undone.")
	}
	return nil
}

func (a *app) sayErased(verb string, plan erase.ErasurePlan) {
	a.sayf("%s under the pseudonym %s, without metadata or card references:", verb, plan.Pseudonym)
	a.sayf("  %s, %s, %s, %s", text.Count(len(plan.Orders), "order"), text.Count(len(plan.References), "account movement"),
		text.Count(plan.Letters, "closed dead letter"), text.Count(len(plan.Archives), "archive file"))
	for _, account := range plan.Balances {
		a.sayf("  a balance of %s %s", account.Currency, account.Balance)
	}
	if hint := plan.Hint(); hint != "" {
		a.sayf("Ids are case-sensitive%s.", hint)
	}
	if plan.Again {
		a.sayf("The customer has been erased before. These counts include what was erased then.")
	}
}

func (f erasing) sayUnreached(ctx context.Context, a *app, t *toolbox.Tools, plan erase.ErasurePlan) {
	a.sayf("Out of reach:")
	retentions, err := t.Erasures.Retentions(ctx, plan.Consumers)
	for _, r := range retentions {
		a.sayf("  topic %s: %s", r.Topic, expiry(r, t.Settings.TopicPrefix))
	}
	if err != nil {
		a.sayf("  topics whose retention is not known: %s", err)
	}
	for _, name := range plan.Unreached {
		a.sayf("  consumer %s: it does not handle %s", name, events.CustomerErased{}.Kind().Type)
	}
	if len(f.archives) == 0 {
		a.sayf("  archive files: name them with --archive")
	}
	if kept := slices.Concat(holdingID(plan.Erasure, plan.Orders), holdingID(plan.Erasure, plan.References)); len(kept) > 0 {
		a.sayf("  order ids and references that have the id in them, such as %s: %s in all", kept[0], text.Number(len(kept)))
	}
	a.sayf("  backups, logs, traces and exports, and what the card provider, the webhook and the steps' endpoints were sent")
}

func expiry(r kafka.Retention, prefix string) string {
	switch {
	case r.Forever && (r.Topic == events.DeadLetters.In(prefix) || r.Topic == events.Decisions.In(prefix)):
		return "kept for ever; set RONDO_DEAD_LETTER_RETENTION and run `rondo migrate`"
	case r.Forever:
		return "kept for ever"
	}
	due := time.Now().Add(r.Period)
	if r.Segment == 0 {
		return "expires at " + text.Stamp(due)
	}
	return fmt.Sprintf("expires at %s, and is dropped by %s", text.Stamp(due), text.Stamp(due.Add(r.Segment)))
}

func holdingID[Name ~string](e events.Erasure, names []Name) (holding []string) {
	for _, name := range names {
		if e.Rename(string(name)) != string(name) {
			holding = append(holding, string(name))
		}
	}
	return holding
}
