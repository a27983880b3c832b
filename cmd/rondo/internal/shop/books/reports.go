package books

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// Reports shows the ledger to an accountant. All three split the same postings in the same way, so they agree.
type Reports struct{ Tools *general.Tools }

// LedgerEntry is a debit or a credit to one account. Those of one time, kind, reference and detail balance.
type LedgerEntry struct {
	At   time.Time `json:"at"`
	Kind EntryKind `json:"kind"`
	// Reference is an order's id, or that of a deposit or correction. Detail is a return's, or Stripe's id.
	Reference  string            `json:"reference"`
	Detail     string            `json:"detail"`
	CustomerID events.CustomerID `json:"customer_id"`
	PaidBy     Tender            `json:"paid_by"`
	Account    payment.Account   `json:"account"`
	Currency   events.Currency   `json:"currency"`
	Debit      events.Decimal    `json:"debit"`
	Credit     events.Decimal    `json:"credit"`
}

// Ledger visits a period's entries, oldest first.
func (r Reports) Ledger(ctx context.Context, period shop.Period, visit func(LedgerEntry) error) (Unsplit, error) {
	return readLedger(ctx, r.Tools, func(l ledger) error {
		return l.each(ctx, period, func(p posting) error {
			for _, e := range p.entries() {
				if e.Amount == 0 {
					continue
				}
				err := visit(LedgerEntry{
					At: p.At.In(period.Zone), Kind: p.Kind, Reference: p.Reference, Detail: p.Detail,
					CustomerID: p.Customer, PaidBy: p.PaidBy, Account: e.Account, Currency: p.Currency,
					Debit:  shop.Money(max(0, -e.Amount), p.Currency).Decimal(),
					Credit: shop.Money(max(0, e.Amount), p.Currency).Decimal(),
				})
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}

// TrialBalance is one account in a period. Opening and Closing are debits less credits.
type TrialBalance struct {
	Currency events.Currency `json:"currency"`
	Account  payment.Account `json:"account"`
	Opening  events.Decimal  `json:"opening"`
	Debit    events.Decimal  `json:"debit"`
	Credit   events.Decimal  `json:"credit"`
	Closing  events.Decimal  `json:"closing"`
}

type accountKey struct {
	currency events.Currency
	account  payment.Account
}

type turnover struct{ opening, debit, credit int64 }

// TrialBalance returns each account that has an opening balance or an entry, by currency and name.
// It returns them with an error if they do not balance.
func (r Reports) TrialBalance(ctx context.Context, period shop.Period) ([]TrialBalance, Unsplit, error) {
	accounts := map[accountKey]turnover{}
	tally := func(add func(t *turnover, amount int64)) func(posting) {
		return func(p posting) {
			for _, e := range p.entries() {
				key := accountKey{p.Currency, e.Account}
				t := accounts[key]
				add(&t, e.Amount)
				accounts[key] = t
			}
		}
	}
	lacking, err := readLedger(ctx, r.Tools, func(l ledger) error {
		if !period.From.IsZero() {
			open := tally(func(t *turnover, amount int64) { t.opening -= amount })
			if err := l.sums(ctx, shop.Period{Before: period.From}, nil, open); err != nil {
				return err
			}
		}
		return l.sums(ctx, period, nil, tally(func(t *turnover, amount int64) {
			t.debit += max(0, -amount)
			t.credit += max(0, amount)
		}))
	})
	if err != nil {
		return nil, lacking, err
	}
	rows, err := trialBalance(accounts)
	return rows, lacking, err
}

func trialBalance(accounts map[accountKey]turnover) (rows []TrialBalance, _ error) {
	keys := slices.SortedFunc(maps.Keys(accounts), func(a, b accountKey) int {
		return cmp.Or(cmp.Compare(a.currency, b.currency), cmp.Compare(a.account, b.account))
	})
	opening, moved := map[events.Currency]int64{}, map[events.Currency]int64{}
	for _, key := range keys {
		t := accounts[key]
		if t == (turnover{}) {
			continue
		}
		decimal := func(minor int64) events.Decimal { return shop.Money(minor, key.currency).Decimal() }
		rows = append(rows, TrialBalance{
			Currency: key.currency, Account: key.account, Opening: decimal(t.opening),
			Debit: decimal(t.debit), Credit: decimal(t.credit), Closing: decimal(t.opening + t.debit - t.credit),
		})
		opening[key.currency] += t.opening
		moved[key.currency] += t.debit - t.credit
	}
	for _, key := range keys {
		if off := cmp.Or(opening[key.currency], moved[key.currency]); off != 0 {
			return rows, fmt.Errorf("the books do not balance: debits less credits are %s. Run `rondo reconcile`",
				shop.Money(off, key.currency))
		}
	}
	return rows, nil
}
