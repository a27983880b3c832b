package ops

import (
	"context"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// stockChanges is every change to every SKU, worked out from the rows that caused it.
const stockChanges = `(
	SELECT sku, at, CASE refusal WHEN '' THEN kind ELSE 'refused' END, reference, concat_ws(': ', nullif(actor, ''), nullif(reason, ''), nullif(refusal, '')), change, 0, 0, 0
	FROM stock_movements
	UNION ALL
	SELECT i.sku COLLATE "C", s.at, s.cause, order_id, s.note, s.a * i.quantity, s.r * i.quantity, s.s * i.quantity, (-s.a - s.r - s.s) * i.quantity
	FROM reservations, json_to_recordset(items) AS i (sku text, quantity bigint), LATERAL (VALUES
		(true, created_at, 'reserved', '', -1, 1, 0),
		(status <> 'RESERVED', updated_at, lower(status), concat_ws(': ', resolution->>'by', resolution->>'note'), (status = 'RELEASED')::int, -1, (status = 'SOLD')::int)
	) AS s (happened, at, cause, note, a, r, s) WHERE s.happened
	UNION ALL
	SELECT i.sku COLLATE "C", r.at, 'return', order_id, r.reference, i.quantity, 0, -i.quantity, 0
	FROM reservations, json_to_recordset(restocks) AS r (reference text, items json, at timestamptz), json_to_recordset(r.items) AS i (sku text, quantity bigint)
	WHERE restocks IS NOT NULL
) AS changes (sku, at, cause, reference, note, available, reserved, sold, removed)`

// StockChange is one change to a SKU's counters. Its reference is an order's id, or that of a delivery or correction.
type StockChange struct {
	At             time.Time        `json:"at"`
	Cause          string           `json:"cause"`
	Reference      events.Reference `json:"reference"`
	Note           string           `json:"note"`
	Available      int64            `json:"available"`
	Reserved       int64            `json:"reserved"`
	Sold           int64            `json:"sold"`
	Removed        int64            `json:"removed"`
	AvailableAfter int64            `json:"available_after"`
}

// StockHistory visits a SKU's changes, newest first. A limit of 0 means all.
func (o *Ops) StockHistory(ctx context.Context, sku events.SKU, limit int, visit func(StockChange) error) error {
	return stream(ctx, o, inventory.Name, visit, `SELECT at, cause, reference, note, available, reserved, sold, removed,
			(sum(available) OVER (ORDER BY at, reference, reserved DESC, note ROWS UNBOUNDED PRECEDING))::bigint
		FROM `+stockChanges+` WHERE sku = $1 ORDER BY at DESC, reference DESC, reserved, note DESC LIMIT nullif($2::bigint, 0)`, sku, limit)
}

// BalanceChange is one change to a balance. Its reference is an order's id, or that of a deposit or correction.
type BalanceChange struct {
	At           time.Time        `json:"at"`
	Cause        string           `json:"cause"`
	Reference    events.Reference `json:"reference"`
	Note         string           `json:"note"`
	Currency     events.Currency  `json:"currency"`
	Amount       events.Decimal   `json:"amount" db:"-"`
	BalanceAfter events.Decimal   `json:"balance_after" db:"-"`
	Minor, After int64            `json:"-"`
}

// AccountHistory visits the changes to a customer's balances, newest first. A limit of 0 means all.
func (o *Ops) AccountHistory(ctx context.Context, customer events.CustomerID, limit int, visit func(BalanceChange) error) error {
	return stream(ctx, o, payment.Name, func(c BalanceChange) error {
		c.Amount, c.BalanceAfter = events.Money{Minor: c.Minor, Currency: c.Currency}.Decimal(), events.Money{Minor: c.After, Currency: c.Currency}.Decimal()
		return visit(c)
	}, `SELECT l.at, lower(kind), reference, concat_ws(': ', nullif(detail, ''), nullif(actor, ''), nullif(reason, '')), currency, l.amount,
			(sum(l.amount) OVER (PARTITION BY currency ORDER BY id))::bigint
		FROM ledger l LEFT JOIN account_movements USING (reference, customer_id, currency, kind)
		WHERE account = 'CUSTOMER' AND customer_id = $1 ORDER BY id DESC LIMIT nullif($2::bigint, 0)`, customer, limit)
}
