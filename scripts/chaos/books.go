package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// books is what the services' tables say.
type books struct {
	// By order: the status that each service has, and the pence that the ledger has.
	orders, reservations, payments map[string]string
	debits, cardDebits             map[string]int64
	routed                         map[string]bool // false for an order that was cancelled before it was placed

	located    map[string]stockLevel // by SKU and location
	split      map[string]int64      // how many locations an order left from, if several
	levels     map[string][]int64    // available, reserved, sold and removed, by SKU
	balances   map[string]int64      // by customer
	unbalanced map[string]int64      // the references whose ledger entries do not sum to zero
	letters    map[string]string     // each dead letter's error, by key
}

type stockLevel struct{ Available, Reserved, Sold int64 }

func readBooks(ctx context.Context, w *world) (b books, err error) {
	texts := func(sql string) map[string]string { return table[string](ctx, w, &err, sql) }
	amounts := func(sql string) map[string]int64 { return table[int64](ctx, w, &err, sql) }
	const debits = `SELECT reference, -sum(amount)::bigint FROM rondo_payment.ledger `

	b.orders = texts(`SELECT order_id, trim(status || ' ' || reason) FROM rondo_order.orders`)
	b.routed = table[bool](ctx, w, &err, `SELECT order_id, progress IS NOT NULL FROM rondo_order.orders`)
	b.reservations = texts(`SELECT order_id, status FROM rondo_inventory.reservations`)
	b.payments = texts(`SELECT order_id, status FROM rondo_payment.payments`)
	b.debits = amounts(debits + `WHERE account = 'CUSTOMER' GROUP BY 1`)
	b.cardDebits = amounts(debits + `WHERE account = 'CARD' GROUP BY 1`)
	b.levels = table[[]int64](ctx, w, &err,
		`SELECT sku, ARRAY[available, reserved, sold, removed] FROM rondo_inventory.stock`)
	b.located = table[stockLevel](ctx, w, &err, `SELECT sku || ' ' || location, to_json(s) FROM rondo_inventory.located_stock AS s`)
	b.split = amounts(`SELECT order_id, json_array_length(allocation) FROM rondo_inventory.reservations WHERE json_array_length(allocation) > 1`)
	b.balances = amounts(`SELECT customer_id, balance FROM rondo_payment.accounts`)
	b.unbalanced = amounts(debits + `GROUP BY 1 HAVING sum(amount) <> 0`)
	b.letters = texts(w.inEverySchema("key, last_error", "dead_letters"))
	return b, err
}

// table reads a key and one more column, and adds any error to failed.
func table[Value any](ctx context.Context, w *world, failed *error, sql string) map[string]Value {
	found := map[string]Value{}
	var key string
	var value Value
	rows, _ := w.db.Query(ctx, sql) // the rows carry its error
	_, err := pgx.ForEachRow(rows, []any{&key, &value}, func() error {
		found[key] = value
		return nil
	})
	*failed = errors.Join(*failed, err)
	return found
}

// ended returns those of some orders that have ended.
func (w *world) ended(ctx context.Context, ids []string) ([]string, error) {
	rows, _ := w.db.Query(ctx, `SELECT order_id FROM rondo_order.orders
		WHERE order_id = ANY($1) AND status IN ('CONFIRMED', 'CANCELLED')`, ids) // the rows carry its error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// exists reports whether a query finds a row.
func (d *database) exists(ctx context.Context, query string) (found bool, err error) {
	err = d.db.QueryRow(ctx, `SELECT EXISTS (`+query+`)`).Scan(&found)
	return found, err
}
