package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/text"
)

// choosing picks pending dead letters by id or by filter.
type choosing struct {
	filter       search
	all, execute bool
}

func (c *choosing) flags(cmd *cobra.Command) *cobra.Command {
	cmd.Args = cobra.ArbitraryArgs
	c.filter.flags(cmd)
	cmd.Flags().BoolVar(&c.all, "all", false, "every pending dead letter")
	cmd.Flags().BoolVar(&c.execute, "execute", false, "act on a filter's letters, instead of only previewing them")
	return cmd
}

func (c *choosing) filtered() bool { return c.all || c.filter != search{} }

// onlyPreviews is true for a filter without --execute.
func (c *choosing) onlyPreviews() bool { return c.filtered() && !c.execute }

// choose returns the letters, and shows those of a filter.
func (c *choosing) choose(ctx context.Context, a *app, t *toolbox.Tools, ids []string) ([]deadletter.Summary, error) {
	if c.filtered() == (len(ids) > 0) {
		return nil, admin.Usagef("choose letters either by id, or by filters such as --consumer and --cause, or --all")
	}
	if len(ids) > 0 {
		return t.Letters.Find(ctx, ids...)
	}
	pending := c.filter
	pending.Status = deadletter.Pending
	var chosen []deadletter.Summary
	filter, err := pending.narrowed(ctx, a, t)
	if err == nil {
		chosen, err = t.Letters.List(ctx, filter, deadletter.ByAge, 0)
	}
	if _, incomplete := errors.AsType[admin.Incomplete](err); incomplete {
		return nil, errors.Join(err, errors.New("nothing was changed; name a --consumer to leave the others out"))
	}
	if err != nil {
		return nil, err
	}
	t.Holds.Update(ctx, chosen[:min(len(chosen), mostShown)])
	a.note("selected", len(chosen))
	return chosen, c.preview(*a, t.HasSaga(ctx), chosen)
}

// mostShown bounds the letters that a preview lists.
const mostShown = 10

func (c *choosing) preview(a app, inShop bool, chosen []deadletter.Summary) error {
	if c.execute { // the result is what the action did
		a.Out = a.Err
	}
	a.sayf("Selected %s.", text.Count(len(chosen), "pending dead letter"))
	f := format{quiet: true}
	err := letterListing(f, inShop, chosen).print(&a, f, chosen[:min(len(chosen), mostShown)], nil)
	if len(chosen) > mostShown {
		a.sayf("… and %s more.", text.Number(len(chosen)-mostShown))
	}
	return err
}

// letterChange is an action on letters, and its name in the past tense.
type letterChange struct {
	done  string
	apply func(context.Context, []deadletter.Pick) (changed int64, _ error)
}

func (l letterChange) on(ctx context.Context, a *app, picks []deadletter.Pick) error {
	n, err := l.apply(ctx, picks)
	a.note("changed", n)
	a.sayf("%s %s; %d skipped, as closed or already so.", l.done, text.Count(n, "dead letter"), int64(len(picks))-n)
	return err
}

func (c *choosing) change(ctx context.Context, a *app, t *toolbox.Tools, ids []string, change letterChange) error {
	chosen, err := c.choose(ctx, a, t, ids)
	if err != nil {
		return err
	}
	if c.onlyPreviews() {
		a.sayf("Nothing was changed; add --execute to act.")
		return nil
	}
	return change.on(ctx, a, dlq.Picks(chosen))
}

func (a *app) dlqAssign() *cobra.Command {
	var c choosing
	var to string
	run := func(ctx context.Context, t *toolbox.Tools, ids []string) error {
		if len(ids) > 0 && to == "" { // beside ids, --owner can only mean the new one
			to = c.filter.Owner
			c.filter.Owner = ""
		}
		assign := func(ctx context.Context, picks []deadletter.Pick) (int64, error) {
			return t.Letters.Assign(ctx, picks, cmp.Or(to, t.Actor))
		}
		return c.change(ctx, a, t, ids, letterChange{done: "Assigned", apply: assign})
	}
	cmd := a.command("assign [ID...]", "Give dead letters an owner", run)
	cmd.Flags().StringVar(&to, "to", "", "the new owner (default: you)")
	return c.flags(cmd)
}

func (a *app) dlqAbandon() *cobra.Command {
	var c choosing
	var reason string
	run := func(ctx context.Context, t *toolbox.Tools, ids []string) error {
		if strings.TrimSpace(reason) == "" {
			return admin.Usagef("--reason is required")
		}
		abandon := func(ctx context.Context, picks []deadletter.Pick) (int64, error) {
			return t.Letters.Abandon(ctx, picks, reason)
		}
		return c.change(ctx, a, t, ids, letterChange{done: "Abandoned", apply: abandon})
	}
	cmd := a.command("abandon [ID...]", "Close dead letters for good, without handling them", run)
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record (required)")
	return c.flags(cmd)
}
