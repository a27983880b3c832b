package shop

import (
	"context"
	"fmt"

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
	auditStock = report[stockAudit]{
		service: inventory.Name, doing: "audit the stock", sql: inventory.Query("audit_stock"),
	}
	auditBalances = report[balanceAudit]{
		service: payment.Name, doing: "audit the balances", sql: payment.Query("audit_balances"),
	}
	auditLedger = report[ledgerAudit]{
		service: payment.Name, doing: "audit the ledger", sql: payment.Query("audit_ledger"),
	}
)

// checkBooks compares each service's counters with its own records.
func (r Reconciler) checkBooks(ctx context.Context, sight sight, found func(Finding) error) error {
	if sight[inventory.Name] {
		err := auditStock.each(ctx, r.tools, nil, func(a stockAudit) error {
			return found(Finding{Kind: StockCounters, Subject: a.SKU, Detail: a.Detail})
		})
		if err != nil {
			return err
		}
	}
	if !sight[payment.Name] {
		return nil
	}
	if err := auditBalances.each(ctx, r.tools, nil, func(a balanceAudit) error { return found(a.finding()) }); err != nil {
		return err
	}
	return auditLedger.each(ctx, r.tools, nil, func(a ledgerAudit) error { return found(a.finding()) })
}

func money(minor int64, currency events.Currency) events.Money {
	return events.Money{Minor: minor, Currency: currency}
}

func (a balanceAudit) finding() Finding {
	detail := fmt.Sprintf("the balance is %s, but the ledger gives %s",
		money(a.Balance, a.Currency), money(a.Entries, a.Currency))
	return Finding{Kind: Balance, Subject: a.Customer, Detail: detail}
}

func (a ledgerAudit) finding() Finding {
	detail := fmt.Sprintf("the entries sum to %s, and should to 0; sales are %s, and captured payments less returns %s",
		money(a.Entries, a.Currency), money(a.Sales, a.Currency), money(a.Kept, a.Currency))
	return Finding{Kind: Ledger, Subject: string(a.Currency), Detail: detail}
}
