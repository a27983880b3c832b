package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

type findingsPage struct {
	// Checked is false until a check is asked for, since one reads every order.
	Checked  bool
	Findings paged[reconcile.Finding]
	// HasShop says that the shop's services were compared, apart from any that is External.
	HasShop  bool
	Compared reconcile.Compared
	External []string
	// OwnChecks names the consumers whose own checks ran.
	OwnChecks []string
}

// Repairable lists the findings on the page that an ordinary message would mend.
func (p findingsPage) Repairable() []reconcile.Finding {
	return slices.DeleteFunc(slices.Clone(p.Findings.Rows), func(f reconcile.Finding) bool {
		return !strings.HasPrefix(f.Repair, "would send")
	})
}

var errPageFull = errors.New("the page is full")

func (c *console) findings(_ context.Context, r *http.Request) (page findingsPage, err error) {
	f := &form{Values: r.Form}
	number, id := f.page("page"), f.Get("order")
	page.Checked = f.Has("check")
	if f.err != nil || !page.Checked {
		return page, f.err
	}
	ctx, cancel := context.WithTimeout(r.Context(), slowLimit)
	defer cancel()
	var all []reconcile.Finding
	collect := func(finding reconcile.Finding) error {
		if len(all) == rowsFor(number) {
			return errPageFull
		}
		all = append(all, finding)
		return nil
	}
	what := reconcile.Reconciliation{OlderThan: monitor.StuckAfter, Order: events.OrderID(id)}
	page.Compared, err = c.tools.Reconciler.Check(ctx, what, collect)
	page.HasShop = !errors.Is(err, shop.ErrAbsent)
	if !page.HasShop {
		err = nil
	}
	page.External = c.externals(ctx)
	if err == nil {
		page.OwnChecks, err = c.tools.Checks.Run(ctx, id, func(own monitor.Finding) error {
			kind := reconcile.Mismatch(own.Consumer + "." + own.Kind)
			return collect(reconcile.Finding{Kind: kind, Subject: own.Subject, Detail: own.Detail})
		})
	}
	if errors.Is(err, errPageFull) {
		err = nil
	}
	page.Findings = pageOf(all, number)
	for i, finding := range page.Findings.Rows {
		var failure error
		page.Findings.Rows[i], failure = c.tools.Repairer.Repair(ctx, finding, saga.RepairOptions{SingledOut: id != ""})
		err = cmp.Or(err, failure)
	}
	return page, err
}

func (c *console) externals(ctx context.Context) (names []string) {
	all, _ := c.tools.Consumers(ctx, "") // the check has failed alike
	for _, consumer := range all {
		if consumer.IsExternal() {
			names = append(names, consumer.Name)
		}
	}
	return names
}

// repair mends the findings that the page listed, each sent as "kind order", as far as they still hold.
func repair(ctx context.Context, t *toolbox.Tools, r *http.Request) (outcome, error) {
	listed := r.PostForm["finding"]
	if len(listed) == 0 || len(listed) > pageSize {
		return outcome{}, badRequest("A repair takes 1 to %d findings.", pageSize)
	}
	only := r.Form.Get("order")
	how := saga.RepairOptions{SingledOut: only != "", Execute: true}
	sent := 0
	for _, entry := range listed {
		kind, id, _ := strings.Cut(entry, " ")
		if id == "" {
			return outcome{}, badRequest("A finding names its kind and its order.")
		}
		_, err := t.Reconciler.Check(ctx, reconcile.Reconciliation{Order: events.OrderID(id)}, func(f reconcile.Finding) error {
			if string(f.Kind) != kind {
				return nil
			}
			mended, err := t.Repairer.Repair(ctx, f, how)
			if mended.Repaired {
				sent++
			}
			return err
		})
		if err != nil {
			return outcome{}, err
		}
	}
	if sent == 0 {
		return outcome{}, stale("None of the findings needs that repair any more.")
	}
	next := "/findings"
	if only != "" {
		next = orderPath(only)
	}
	return donef(next, "Sent a message again for %d of %s.", sent, text.Count(len(listed), "finding")), nil
}
