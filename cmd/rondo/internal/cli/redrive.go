package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/internal/text"
)

// choosing picks pending dead letters by id or by filter.
type choosing struct {
	filter       ops.LetterFilter
	all, execute bool
}

func (c *choosing) flags(cmd *cobra.Command) *cobra.Command {
	filterFlags(cmd, &c.filter)
	cmd.Flags().BoolVar(&c.all, "all", false, "every pending dead letter")
	cmd.Flags().BoolVar(&c.execute, "execute", false, "act on a filter's letters, instead of only previewing them")
	return cmd
}

func (c *choosing) filtered() bool { return c.all || c.filter != ops.LetterFilter{} }

// choose returns the letters, and whether to act on them. A filter's are previewed first.
func (c *choosing) choose(ctx context.Context, a *app, o *ops.Ops, ids []string) (letters []ops.Letter, act bool, err error) {
	if c.filtered() == (len(ids) > 0) {
		return nil, false, ops.Usagef("choose letters either by id, or by filters such as --consumer and --cause, or --all")
	}
	if len(ids) > 0 {
		letters, err = o.Find(ctx, ids)
		return letters, true, err
	}
	c.filter.Status = ops.Pending
	letters, err = o.Letters(ctx, c.filter, ops.ByAge, 0)
	if _, incomplete := errors.AsType[ops.Incomplete](err); incomplete {
		err = errors.Join(err, errors.New("nothing was changed; name a --consumer to leave the others out"))
	}
	if err != nil {
		return nil, false, err
	}
	preview := *a
	if c.execute {
		preview.Out = a.Err
	}
	if preview.sayf("Selected %s.", text.Count(len(letters), "pending dead letter")); len(letters) > 0 {
		err = preview.printLetters(format{}, letters[:min(len(letters), 10)], nil)
	}
	if len(letters) > 10 {
		preview.sayf("… and %s more.", text.Number(len(letters)-10))
	}
	return letters, c.execute, err
}

// change applies an action to the chosen letters.
func (c *choosing) change(ctx context.Context, a *app, o *ops.Ops, ids []string, done string, action func([]ops.Letter) (int64, error)) error {
	letters, act, err := c.choose(ctx, a, o, ids)
	if err != nil {
		return err
	}
	if !act {
		a.sayf("Nothing was changed; add --execute to act.")
		return nil
	}
	n, err := action(letters)
	a.sayf("%s %s; %d skipped, as closed or already so.", done, text.Count(n, "dead letter"), int64(len(letters))-n)
	return err
}

func (a *app) dlqAssign() *cobra.Command {
	var c choosing
	var to string
	cmd := a.command("assign [ID...]", "Give dead letters an owner", cobra.ArbitraryArgs, func(ctx context.Context, o *ops.Ops, ids []string) error {
		if len(ids) > 0 && to == "" { // beside ids, --owner can only mean the new one
			to, c.filter.Owner = c.filter.Owner, ""
		}
		return c.change(ctx, a, o, ids, "Assigned", func(letters []ops.Letter) (int64, error) { return o.Assign(ctx, letters, cmp.Or(to, o.Actor)) })
	})
	cmd.Flags().StringVar(&to, "to", "", "the new owner (default: you)")
	return c.flags(cmd)
}

func (a *app) dlqAbandon() *cobra.Command {
	var c choosing
	var reason string
	cmd := a.command("abandon [ID...]", "Close dead letters for good, without handling them", cobra.ArbitraryArgs, func(ctx context.Context, o *ops.Ops, ids []string) error {
		if strings.TrimSpace(reason) == "" {
			return ops.Usagef("--reason is required")
		}
		return c.change(ctx, a, o, ids, "Abandoned", func(letters []ops.Letter) (int64, error) { return o.Abandon(ctx, letters, reason) })
	})
	cmd.Flags().StringVar(&reason, "reason", "", "why, for the record (required)")
	return c.flags(cmd)
}

func (a *app) dlqRedrive() *cobra.Command {
	var c choosing
	var how ops.Redrive
	var selection, payload string
	var stop, asJSON bool
	cmd := a.command("redrive [ID...]", "Have the consumer that failed handle dead letters again", cobra.ArbitraryArgs, func(ctx context.Context, o *ops.Ops, ids []string) (err error) {
		var picks []ops.Pick
		switch {
		case how.Rate < 0 || how.Rate > 0 && how.Rate < 0.001 || how.Canary < 0:
			return ops.Usagef("--canary cannot be negative, nor --rate below 0.001")
		case payload != "" && len(ids) != 1:
			return ops.Usagef("--payload corrects one letter, given by its id")
		case selection != "" && (len(ids) > 0 || c.filtered()):
			return ops.Usagef("--selection takes no ids or filters")
		case stop:
			return c.change(ctx, a, o, ids, "Stopped the redrive of", func(letters []ops.Letter) (int64, error) { return o.StopRedrives(ctx, letters) })
		case selection != "":
			picks, err = o.Thaw(ctx, selection)
		default:
			picks, err = a.pick(ctx, o, &c, ids, payload, &how)
		}
		if err != nil || picks == nil {
			return err
		}
		result, err := o.Redrive(ctx, picks, how)
		if asJSON {
			err = errors.Join(err, writeJSON(a.Out, result))
		} else {
			a.sayRedriven(result)
		}
		if err == nil && result.FailedAgain > 0 {
			return errReported
		}
		return err
	})
	cmd.Long = cmd.Short + ".\nLetters given by id are redriven at once. Filters give a preview and a --selection, which redrives exactly those letters, once however often it is run."
	flags := cmd.Flags()
	flags.StringVar(&selection, "selection", "", "redrive the letters of an earlier preview")
	flags.Float64Var(&how.Rate, "rate", 0, "most letters a second")
	flags.IntVar(&how.Canary, "canary", 0, "try so many first, and stop if any of them fails again")
	flags.StringVar(&payload, "payload", "", "a file of corrected data, or of a whole CloudEvent, in JSON; the original is kept")
	flags.BoolVar(&how.Wait, "wait", false, "return when each letter is resolved or has failed again")
	flags.BoolVar(&stop, "stop", false, "withdraw redrives that were asked for and not yet made")
	flags.BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return c.flags(cmd)
}

// pick returns nil after a preview, which it freezes as a selection.
func (a *app) pick(ctx context.Context, o *ops.Ops, c *choosing, ids []string, payload string, how *ops.Redrive) ([]ops.Pick, error) {
	letters, act, err := c.choose(ctx, a, o, ids)
	if err != nil || len(letters) == 0 {
		return nil, err
	}
	if !act {
		selection, err := o.Freeze(ctx, ops.Picks(letters))
		if err == nil {
			a.sayf("Nothing was redriven. To redrive exactly these, run: rondo dlq redrive --selection %s --wait", selection)
		}
		return nil, err
	}
	if payload != "" {
		if letters[0].RedriveAt != nil {
			return nil, errors.New("a redrive of this letter is already asked for; withdraw it first with --stop")
		}
		data, err := a.readSmall(payload)
		if err != nil {
			return nil, err
		}
		d, err := o.Dossier(ctx, letters[0])
		if err != nil {
			return nil, err
		}
		if how.Correction, err = ops.Correct(d.Record, data); err != nil {
			return nil, err
		}
	}
	return ops.Picks(letters), nil
}

func (a *app) sayRedriven(r ops.Redriven) {
	a.sayf("Redrive: %d requested, %d resolved, %d failed again, %d skipped.", r.Requested, r.Resolved, r.FailedAgain, r.Skipped)
	if r.NotTried > 0 {
		a.sayf("Stopped after the first tries, and left %s alone.", text.Count(r.NotTried, "dead letter"))
	}
	if r.FailedAgain > 0 {
		a.notef("`rondo dlq list` shows why.")
	}
	if r.Resolved+r.FailedAgain == 0 && r.Requested > 0 {
		a.notef("The workers carry it out; `rondo dlq list` shows what is left.")
	}
}
