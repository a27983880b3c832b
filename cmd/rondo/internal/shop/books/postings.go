package books

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// The accounts among which the books split what payment stores under SALES, which keeps the goods.
const (
	discounts  payment.Account = "DISCOUNTS"
	tax        payment.Account = "TAX"
	shipping   payment.Account = "SHIPPING"
	surcharges payment.Account = "SURCHARGES"
	refunds    payment.Account = "REFUNDS"
	// unsplit has the totals of orders whose parts nobody knows any more.
	unsplit payment.Account = "UNSPLIT_SALES"
)

// Tender is what paid for an order: "balance" or "card".
type Tender string

// EntryKind is why money moved, such as CAPTURED, RETURN or DEPOSIT.
type EntryKind string

// role says what a posting on SALES is. It is empty on any other account.
type role string

const (
	sale     role = "sale"     // an order's whole total
	reversal role = "reversal" // the same, given back
	refund   role = "refund"   // a part of it, given back
)

// posting is a row of payment's function postings, or the sum of some. A positive amount is a credit.
type posting struct {
	Count             int64
	At                time.Time
	Kind              EntryKind
	Reference, Detail string
	Customer          events.CustomerID
	Currency          events.Currency
	PaidBy            Tender
	Account           payment.Account
	Amount            int64
	Role              role
	LacksParts        bool

	Discount, Tax, Shipping, Surcharges int64
}

// entries splits a posting. They add up to its amount, as the goods are whatever the other parts leave.
func (p posting) entries() []payment.Entry {
	switch {
	case p.Role == "":
		return []payment.Entry{{Account: p.Account, Amount: p.Amount}}
	case p.LacksParts:
		return []payment.Entry{{Account: unsplit, Amount: p.Amount}}
	}
	sign := int64(-1)
	if p.Role == sale {
		sign = 1
	}
	goods := payment.Sales
	if p.Role == refund {
		goods = refunds
	}
	return []payment.Entry{
		{Account: goods, Amount: p.Amount - sign*(p.Tax+p.Shipping+p.Surcharges-p.Discount)},
		{Account: discounts, Amount: sign * -p.Discount},
		{Account: tax, Amount: sign * p.Tax},
		{Account: shipping, Amount: sign * p.Shipping},
		{Account: surcharges, Amount: sign * p.Surcharges},
	}
}

// ledger is one snapshot of payment's database, which alone says when money moved, and how much.
type ledger struct {
	tools *general.Tools
	tx    pgx.Tx
	// unsplit counts the postings that were visited without their parts.
	unsplit *Unsplit
}

// Unsplit tells of the sales, and reversals of them, that a report could not split.
type Unsplit struct {
	Count int64
	// Examples are the first few of their orders.
	Examples []events.OrderID
}

func (u *Unsplit) add(id events.OrderID) {
	u.Count++
	if len(u.Examples) < 3 && !slices.Contains(u.Examples, id) {
		u.Examples = append(u.Examples, id)
	}
}

// readLedger first lets the batches in progress commit. Their entries are dated when they began,
// so without that wait, a period that has just ended could still grow.
func readLedger(ctx context.Context, tools *general.Tools, read func(ledger) error) (Unsplit, error) {
	var found Unsplit
	schema := tools.Schema(payment.Name)
	if err := tools.RequireWhole(ctx, payment.Name); err != nil {
		return found, err
	}
	if err := schema.AwaitBatches(ctx, tools.Waiter); err != nil {
		return found, err
	}
	err := schema.Read(ctx, "read the ledger", func(tx pgx.Tx) error {
		return read(ledger{tools: tools, tx: tx, unsplit: &found})
	})
	return found, err
}

// each visits a period's postings, oldest first.
func (l ledger) each(ctx context.Context, p shop.Period, visit func(posting) error) error {
	return l.stream(ctx, payment.Query("postings_in_order"), p, visit)
}

// sums visits the same money as each, but for some accounts, in far fewer postings and in no order.
func (l ledger) sums(ctx context.Context, p shop.Period, except []payment.Account, visit func(posting)) error {
	sums, err := pg.Rows[posting](ctx, l.tx, payment.Query("posting_sums"),
		pgx.NamedArgs{"from": p.Lower(), "before": p.Upper(), "except": append([]string{}, pg.Strings(except)...)})
	if err != nil {
		return err
	}
	lacking := false
	for _, sum := range sums {
		if sum.LacksParts {
			lacking = true
		} else {
			visit(sum)
		}
	}
	if !lacking {
		return nil
	}
	return l.stream(ctx, payment.Query("postings_without_parts"), p, func(one posting) error {
		visit(one)
		return nil
	})
}

// stream visits the postings of a query, completed a chunk at a time.
func (l ledger) stream(ctx context.Context, query string, p shop.Period, visit func(posting) error) error {
	var chunk []posting
	flush := func() error {
		if err := l.complete(ctx, chunk); err != nil {
			return err
		}
		for _, one := range chunk {
			if err := visit(one); err != nil {
				return err
			}
		}
		chunk = chunk[:0]
		return nil
	}
	rows, _ := l.tx.Query(ctx, query, pgx.NamedArgs{"from": p.Lower(), "before": p.Upper()}) // rows.Err has the error
	defer rows.Close()
	for rows.Next() {
		one, err := pgx.RowToStructByPos[posting](rows)
		if err != nil {
			return err
		}
		chunk = append(chunk, one)
		if len(chunk) < admin.ChunkSize {
			continue
		}
		if err := flush(); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	return flush()
}

type adjustedOrder struct {
	ID          events.OrderID
	Total       int64
	Currency    events.Currency
	Adjustments []events.Adjustment
}

var orderAdjustments = shop.Query[adjustedOrder]{
	Service: order.Name, Doing: "read orders' adjustments", SQL: order.Query("order_adjustments"),
}

// complete asks the order service for the parts that payment was not told. An order's never change.
func (l ledger) complete(ctx context.Context, postings []posting) error {
	var ids []string
	for _, p := range postings {
		if p.LacksParts {
			ids = append(ids, p.Reference)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	found, err := orderAdjustments.All(ctx, l.tools, pgx.NamedArgs{"ids": ids})
	if err != nil {
		return err
	}
	orders := make(map[events.OrderID]adjustedOrder, len(found))
	for _, o := range found {
		orders[o.ID] = o
	}
	for i := range postings {
		p := &postings[i]
		if !p.LacksParts {
			continue
		}
		o := orders[events.OrderID(p.Reference)]
		total := shop.Money(o.Total, o.Currency)
		if total != shop.Money(max(p.Amount, -p.Amount), p.Currency) {
			l.unsplit.add(events.OrderID(p.Reference))
			continue
		}
		parts := events.PartsOf(total, o.Adjustments)
		p.Discount, p.Tax, p.Shipping, p.Surcharges = parts.Discount, parts.Tax, parts.Shipping, parts.Surcharges
		p.LacksParts = false
	}
	return nil
}
