// Package steps is the saga's SQL, shared by every peer so that only the machinery differs.
// Each step is one statement: atomic without a transaction, and safe to run twice.
package steps

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	w "github.com/rondo/rondo/scripts/bench/workload"
)

// DB is a pool or a transaction.
type DB interface {
	Exec(context.Context, string, ...any) (pgconn.CommandTag, error)
	QueryRow(context.Context, string, ...any) pgx.Row
}

type Step func(context.Context, DB, w.Order) error

// Last tells the clock that the saga has ended, once step has committed; run it on a pool, not in a transaction.
func Last(clock *w.Clock, step Step) Step {
	return func(ctx context.Context, db DB, o w.Order) error {
		err := step(ctx, db, o)
		if err == nil {
			clock.Finish(o.ID)
		}
		return err
	}
}

func Place(ctx context.Context, db DB, o w.Order) error {
	_, err := db.Exec(ctx, `insert into orders values ($1,$2,$3,$4,'PENDING') on conflict do nothing`,
		o.ID, o.Customer, o.Amount, o.Lines)
	return err
}

func Confirm(ctx context.Context, db DB, o w.Order) error {
	return advance(ctx, db, o, "PENDING", "CONFIRMED")
}

func BeginCancel(ctx context.Context, db DB, o w.Order) error {
	return advance(ctx, db, o, "PENDING", "CANCELLING")
}

func Cancel(ctx context.Context, db DB, o w.Order) error {
	return advance(ctx, db, o, "CANCELLING", "CANCELLED")
}

func advance(ctx context.Context, db DB, o w.Order, from, to string) error {
	_, err := db.Exec(ctx, `update orders set status=$3 where id=$1 and status=$2`, o.ID, from, to)
	return err
}

// Stock moves only if the reservation row changed. The second line waits on the
// first, so rows are locked in SKU order.
const (
	moveStock = ` returning 1), first as (
		update stock set available=available+$3, reserved=reserved+$4
			where sku=$2 and exists (select from changed) returning 1)
		update stock set available=available+$6, reserved=reserved+$7
			where sku=$5 and exists (select from first)`
	reserve = `with changed as (insert into reservations values ($1,$8,'RESERVED') on conflict do nothing` + moveStock
	settle  = `with changed as (update reservations set status=$8 where order_id=$1 and status='RESERVED'` + moveStock
)

func Reserve(ctx context.Context, db DB, o w.Order) error {
	return move(ctx, db, o, reserve, o.Lines, -1, 1)
}

func Sell(ctx context.Context, db DB, o w.Order) error {
	return move(ctx, db, o, settle, "SOLD", 0, -1)
}

func Release(ctx context.Context, db DB, o w.Order) error {
	return move(ctx, db, o, settle, "RELEASED", 1, -1)
}

func move(ctx context.Context, db DB, o w.Order, query string, value any, available, reserved int) error {
	args := []any{o.ID}
	for _, l := range o.Lines {
		args = append(args, l.SKU, available*l.Qty, reserved*l.Qty)
	}
	_, err := db.Exec(ctx, query, append(args, value)...)
	return err
}

// Pay reports whether the payment was captured; a repeat gets the first answer.
// Of two repeats that overlap, one fails on the primary key and its debit rolls back.
func Pay(ctx context.Context, db DB, o w.Order) (captured bool, err error) {
	err = db.QueryRow(ctx, `with earlier as (select status from payments where order_id=$1),
		debit as (update accounts set balance=balance-$3
			where customer=$2 and balance>=$3 and not exists (select from earlier) returning 1),
		fresh as (insert into payments
			select $1,$2,$3, case when exists (select from debit) then 'captured' else 'declined' end
			where not exists (select from earlier) returning status)
		select status='captured' from (table earlier union all table fresh) p`, o.ID, o.Customer, o.Amount).Scan(&captured)
	return captured, err
}
