package reconcile

import (
	"context"
	"fmt"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

type stockAudit struct{ SKU, Detail string }

type balanceAudit struct {
	Customer         string
	Currency         events.Currency
	Balance, Entries int64
}

type ledgerAudit struct {
	Currency             events.Currency
	Entries, Sales, Kept int64
}

// Each audit is one statement, and so one snapshot: live traffic cannot upset it.
var (
	auditStock = shop.Query[stockAudit]{
		Service: inventory.Name, Doing: "audit the stock", SQL: inventory.Query("audit_stock"),
	}
	auditBalances = shop.Query[balanceAudit]{
		Service: payment.Name, Doing: "audit the balances", SQL: payment.Query("audit_balances"),
	}
	auditLedger = shop.Query[ledgerAudit]{
		Service: payment.Name, Doing: "audit the ledger", SQL: payment.Query("audit_ledger"),
	}
)

// checkBooks compares each service's counters with its own records.
func (r Reconciler) checkBooks(ctx context.Context, sight sight, found func(Finding) error) error {
	if sight[inventory.Name] {
		err := auditStock.Each(ctx, r.Tools, nil, func(a stockAudit) error {
			return found(Finding{Kind: StockCounters, Subject: a.SKU, Detail: a.Detail})
		})
		if err != nil {
			return err
		}
	}
	if !sight[payment.Name] {
		return nil
	}
	if err := auditBalances.Each(ctx, r.Tools, nil, func(a balanceAudit) error { return found(a.finding()) }); err != nil {
		return err
	}
	return auditLedger.Each(ctx, r.Tools, nil, func(a ledgerAudit) error { return found(a.finding()) })
}

func (a balanceAudit) finding() Finding {
	detail := fmt.Sprintf("the balance is %s, but the ledger gives %s",
		shop.Money(a.Balance, a.Currency), shop.Money(a.Entries, a.Currency))
	return Finding{Kind: Balance, Subject: a.Customer, Detail: detail}
}

func (a ledgerAudit) finding() Finding {
	detail := fmt.Sprintf("the entries sum to %s, and should to 0; sales are %s, and captured payments less returns %s",
		shop.Money(a.Entries, a.Currency), shop.Money(a.Sales, a.Currency), shop.Money(a.Kept, a.Currency))
	return Finding{Kind: Ledger, Subject: string(a.Currency), Detail: detail}
}

// checkCases reports those that are open, of one order or of all.
func (r Reconciler) checkCases(ctx context.Context, sight sight, id events.OrderID, found func(Finding) error) error {
	if !sight[payment.Name] {
		return nil
	}
	open, err := shop.Cases(r).List(ctx, shop.CaseFilter{Order: id, OnlyOpen: true})
	for _, c := range open {
		if err := found(Finding{Kind: CaseOpen, OrderID: c.OrderID, Subject: c.Key(), Detail: c.Words()}); err != nil {
			return err
		}
	}
	return err
}
