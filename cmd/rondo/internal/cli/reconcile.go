package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/internal/text"
)

// reconciling is the flags of `reconcile`.
type reconciling struct {
	reconcile.Reconciliation
	format
	repair, execute bool
	every           time.Duration
	stripe          stripeFlags
	withStripe      *reconcile.StripeComparison
}

func (a *app) reconcile() *cobra.Command {
	var r reconciling
	run := func(ctx context.Context, t *toolbox.Tools, _ []string) (err error) {
		r.withStripe, err = r.stripe.comparison(t, r.Reconciliation)
		switch {
		case err != nil:
			return err
		case r.execute && !r.repair:
			return admin.Usagef("--execute goes with --repair")
		case r.every < 0:
			return admin.Usagef("--every cannot be negative")
		case r.every > 0:
			return r.schedule(ctx, a, t)
		}
		result, err := r.once(ctx, a, t)
		if err == nil && len(result.unmended) > 0 {
			return errReported
		}
		return err
	}
	cmd := a.command("reconcile", "Compare the services' own tables; exits 1 if they disagree", run)
	describe(cmd, "It also reports each row of a consumer's view rondo_findings (kind, subject, detail).")
	flags := cmd.Flags()
	flags.DurationVar(&r.OlderThan, "older-than", monitor.StuckAfter, "how long an order may be open")
	flags.StringVar((*string)(&r.Order), "order", "", "check only this order, however young")
	flags.BoolVar(&r.repair, "repair", false, "show which findings an ordinary message would mend")
	flags.BoolVar(&r.execute, "execute", false, "with --repair, send those messages")
	flags.DurationVar(&r.every, "every", 0,
		"run again after so long, and serve /metrics on RONDO_HTTP_ADDR (default "+reconcileAddr+")")
	r.stripe.add(cmd)
	return r.flags(cmd, 1000)
}

// reconciled counts the orders and the findings of one run.
type reconciled struct {
	reconcile.Compared
	found, repaired int
	// withChecks names the consumers whose own checks ran, and external those that could not be compared.
	withChecks, external []string
	comparedOrders       bool
	// atStripe is nil without --stripe.
	atStripe *reconcile.StripeCompared
	// unmended counts the findings that had no repair sent.
	unmended map[reconcile.Mismatch]int
}

func (r *reconciled) count(f reconcile.Finding) {
	r.found++
	if f.Repaired {
		r.repaired++
	} else {
		r.unmended[f.Kind]++
	}
}

func (r *reconciled) isPartial() bool {
	return len(r.external)+len(r.Unfound) > 0 || r.Unasked > 0 || r.atStripe != nil && r.atStripe.Skipped > 0
}

func (r reconciling) listing() listing[reconcile.Finding] {
	if r.repair {
		return listing[reconcile.Finding]{
			header: "KIND\tSUBJECT\tDETAIL\tREPAIR",
			cells:  func(f reconcile.Finding) []string { return []string{string(f.Kind), f.Subject, f.Detail, f.Repair} },
		}
	}
	return listing[reconcile.Finding]{
		header: "KIND\tSUBJECT\tDETAIL",
		cells:  func(f reconcile.Finding) []string { return []string{string(f.Kind), f.Subject, f.Detail} },
	}
}

func (r reconciling) once(ctx context.Context, a *app, t *toolbox.Tools) (reconciled, error) {
	result := reconciled{unmended: map[reconcile.Mismatch]int{}}
	how := saga.RepairOptions{SingledOut: r.Order != "", Execute: r.execute}
	r.quiet = true
	err := r.listing().stream(a, r.format, func(visit func(reconcile.Finding) error) (err error) {
		found := func(f reconcile.Finding) (err error) {
			if r.repair {
				if f, err = t.Repairer.Repair(ctx, f, how); err != nil {
					return err
				}
			}
			result.count(f)
			return visit(f)
		}
		shopErr := r.checkOrders(ctx, t, &result, found)
		stripeErr := r.checkStripe(ctx, &result, found)
		result.withChecks, err = t.Checks.Run(ctx, string(r.Order), func(own monitor.Finding) error {
			f := r.ownFinding(own)
			result.count(f)
			return visit(f)
		})
		return cmp.Or(shopErr, stripeErr, err)
	})
	if err != nil {
		return result, err
	}
	if result.comparedOrders && result.Orders+int64(result.found) == 0 && r.Order != "" {
		return result, fmt.Errorf("no service knows an order %q", r.Order)
	}
	r.sumUp(r.summary(a), result)
	return result, nil
}

// checkOrders compares the shop's services, if the deployment has an order service that is built on Rondo.
func (r reconciling) checkOrders(
	ctx context.Context, t *toolbox.Tools, result *reconciled, found func(reconcile.Finding) error,
) error {
	all, err := t.Consumers(ctx, "")
	if err != nil {
		return err
	}
	for _, c := range all {
		if c.IsExternal() {
			result.external = append(result.external, c.Name)
		}
	}
	result.Compared, err = t.Reconciler.Check(ctx, r.Reconciliation, found)
	if errors.Is(err, shop.ErrAbsent) {
		return nil
	}
	result.comparedOrders = true
	return err
}

func (r reconciling) ownFinding(own monitor.Finding) reconcile.Finding {
	f := reconcile.Finding{Kind: reconcile.Mismatch(own.Consumer + "." + own.Kind), Subject: own.Subject, Detail: own.Detail}
	if r.repair {
		f.Repair = "needs a person"
	}
	return f
}

func (r reconciling) sumUp(sayf func(format string, args ...any), result reconciled) {
	if len(result.external) > 0 {
		sayf("Not built on Rondo, and so compared with nothing: %s.", text.Join(result.external))
	}
	if len(result.Unfound) > 0 {
		sayf("Steps that could not be found, and so compared with nothing: %s.", text.Join(result.Unfound))
	}
	if result.Unasked > 0 {
		sayf("Your own card provider was not asked about its %s. Compare its records with `rondo report sales --by-tender`.", text.Count(result.Unasked, "payment"))
	}
	var checked []string
	if result.comparedOrders {
		checked = append(checked, text.Count(result.Orders, "order"))
	}
	if result.atStripe != nil {
		sayUncompared(sayf, *result.atStripe)
		checked = append(checked, text.Count(result.atStripe.Orders, "card payment")+" against Stripe")
	}
	if len(result.withChecks) > 0 {
		checked = append(checked, "the findings of "+text.Join(result.withChecks))
	}
	if len(checked) == 0 {
		sayf("Nothing was checked: no consumer has a view rondo_findings.")
		return
	}
	sayf("Checked %s: %s", strings.Join(checked, " and "), r.verdict(result))
}

func (r reconciling) verdict(result reconciled) string {
	findings := text.Count(result.found, "finding")
	switch {
	case result.found == 0 && !result.comparedOrders:
		return "there are none."
	case result.found == 0 && result.isPartial():
		return "the books that can be seen agree."
	case result.found == 0:
		return "the books agree."
	case r.execute:
		return fmt.Sprintf("%s, %d with a repair sent.", findings, result.repaired)
	case r.repair:
		return findings + ". Nothing was sent; --execute makes those repairs that need no person."
	}
	return findings + ". --repair shows what can be mended."
}
