package ops

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// stream visits a query's rows without holding them all.
func stream[Row any](ctx context.Context, o *Ops, service string, visit func(Row) error, sql string, args ...any) error {
	db, err := o.db(service)
	if err != nil {
		return err
	}
	return inService(service, db.Read(ctx, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sql, args...) // the error comes again from rows.Err
		defer rows.Close()
		for rows.Next() {
			row, err := pgx.RowToStructByPos[Row](rows)
			if err == nil {
				err = visit(row)
			}
			if err != nil {
				return err
			}
		}
		return rows.Err()
	}))
}

// Stock is a row of the stock list.
type Stock struct {
	SKU       events.SKU `json:"sku"`
	Available int64      `json:"available"`
	Reserved  int64      `json:"reserved"`
	Sold      int64      `json:"sold"`
	Removed   int64      `json:"removed"`
}

// Stock visits one SKU, or all in order. A limit of 0 means all.
func (o *Ops) Stock(ctx context.Context, sku events.SKU, limit int, visit func(Stock) error) error {
	return stream(ctx, o, inventory.Name, visit, `SELECT sku, available, reserved, sold, removed FROM stock
		WHERE $1 IN ('', sku) ORDER BY sku LIMIT nullif($2::bigint, 0)`, sku, limit)
}

// Account is a row of the account list.
type Account struct {
	CustomerID events.CustomerID `json:"customer_id"`
	Currency   events.Currency   `json:"currency"`
	Balance    events.Decimal    `json:"balance" db:"-"`
	Minor      int64             `json:"-"`
}

// Accounts visits one customer's accounts, or all in order. A limit of 0 means all.
func (o *Ops) Accounts(ctx context.Context, customer events.CustomerID, limit int, visit func(Account) error) error {
	return stream(ctx, o, payment.Name, func(a Account) error {
		a.Balance = events.Money{Minor: a.Minor, Currency: a.Currency}.Decimal()
		return visit(a)
	}, `SELECT customer_id, currency, balance FROM accounts WHERE $1 IN ('', customer_id) ORDER BY 1, 2 LIMIT nullif($2::bigint, 0)`, customer, limit)
}

// Totals sums the books.
type Totals struct {
	Sold, Reserved int64
	Captured       []events.Money
}

// Totals returns the units sold and reserved, and the money captured in each currency.
func (o *Ops) Totals(ctx context.Context) (t Totals, err error) {
	err = o.Stock(ctx, "", 0, func(s Stock) error {
		t.Sold, t.Reserved = t.Sold+s.Sold, t.Reserved+s.Reserved
		return nil
	})
	if err == nil {
		t.Captured, err = query[events.Money](ctx, o, payment.Name, `SELECT sum(total)::bigint, currency FROM payments WHERE status = 'CAPTURED' GROUP BY 2 ORDER BY 2`)
	}
	return t, err
}
