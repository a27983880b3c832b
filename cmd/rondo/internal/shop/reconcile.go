package shop

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/outbox"
)

// Reconciler compares the services' tables with each other, and each service's counters with its records.
type Reconciler struct{ tools *admin.Tools }

// Reconciliation says what to check.
type Reconciliation struct {
	OlderThan time.Duration
	// Order limits the check to one order, however young.
	Order events.OrderID
}

// Check tells found of each finding, and returns how many orders it checked.
func (r Reconciler) Check(ctx context.Context, what Reconciliation, found func(Finding) error) (int64, error) {
	if what.Order != "" {
		s, err := r.checkPage(ctx, page{ids: []string{string(what.Order)}}, 0, found)
		return int64(len(s.byID)), err
	}
	var checked int64
	var next page
	for {
		s, err := r.checkPage(ctx, next, what.OlderThan, found)
		if err != nil {
			return checked, err
		}
		checked += int64(len(s.byID))
		if s.last == "" {
			return checked, r.checkBooks(ctx, found)
		}
		next.after = s.last
	}
}

func (r Reconciler) checkPage(
	ctx context.Context, p page, olderThan time.Duration, found func(Finding) error,
) (standings, error) {
	all, err := readStandings(ctx, r.tools, p)
	if err != nil {
		return all, err
	}
	suspects := map[events.OrderID][]Mismatch{}
	for id, s := range all.byID {
		if kinds := s.mismatches(olderThan); kinds != nil {
			suspects[id] = kinds
		}
	}
	if len(suspects) == 0 {
		return all, nil
	}
	return all, r.confirm(ctx, suspects, olderThan, found)
}

// confirm reports what a second look still shows. The first may have missed an order
// placed meanwhile, and a sale follows its confirmation by a message that may be on its way.
func (r Reconciler) confirm(
	ctx context.Context, suspects map[events.OrderID][]Mismatch, olderThan time.Duration, found func(Finding) error,
) error {
	ids := slices.Sorted(maps.Keys(suspects))
	caughtUp := r.inventoryCaughtUp(ctx)
	arrived, err := r.tools.Schema(inventory.Name).InboxStatus(ctx, pg.Column(ids, confirmationID))
	if err != nil {
		return err
	}
	again, err := readStandings(ctx, r.tools, page{ids: pg.Strings(ids)})
	if err != nil {
		return err
	}
	for _, id := range ids {
		s := again.byID[id]
		if s == nil {
			continue
		}
		confirmation := arrived[confirmationID(id)]
		onItsWay := confirmation == inbox.Waiting || confirmation == "" && !caughtUp
		saleToCome := onItsWay && s.stock.Status == inventory.Reserved && time.Since(s.order.Since) < olderThan
		for _, kind := range s.mismatches(olderThan) {
			if !slices.Contains(suspects[id], kind) || kind == NotSold && saleToCome {
				continue
			}
			if err := found(s.finding(kind)); err != nil {
				return err
			}
		}
	}
	return nil
}

func confirmationID(id events.OrderID) uuid.UUID {
	return inbox.ID(events.New(order.Name, events.OrderConfirmed{Order: events.Order{OrderID: id}}).Envelope)
}

// inventoryCaughtUp reports whether inventory has certainly read all that the order service had to say.
func (r Reconciler) inventoryCaughtUp(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	allSent, err := admin.Fetch(ctx, r.tools.Schema(order.Name), "read its outbox", outbox.IsEmpty)
	if err != nil || !allSent {
		return false
	}
	scope := admin.Scope{Consumer: inventory.Name, Topics: []string{string(events.OrderEvents)}}
	lag, err := r.tools.Offsets.Lag(ctx, scope)
	return err == nil && lag == 0
}

type discrepancy struct{ Subject, Detail string }

// Each audit is one statement, and so one snapshot: live traffic cannot upset it.
var audits = []struct {
	kind   Mismatch
	report report[discrepancy]
}{
	{kind: StockCounters, report: report[discrepancy]{
		service: inventory.Name, doing: "audit the stock", sql: `SELECT * FROM audit_stock()`,
	}},
	{kind: Balance, report: report[discrepancy]{
		service: payment.Name, doing: "audit the balances", sql: `SELECT * FROM audit_balances()`,
	}},
	{kind: Ledger, report: report[discrepancy]{
		service: payment.Name, doing: "audit the ledger", sql: `SELECT * FROM audit_ledger()`,
	}},
}

func (r Reconciler) checkBooks(ctx context.Context, found func(Finding) error) error {
	for _, audit := range audits {
		err := audit.report.each(ctx, r.tools, nil, func(d discrepancy) error {
			return found(Finding{Kind: audit.kind, Subject: d.Subject, Detail: d.Detail})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
