// Package shop is what an operator can ask and do that only the order saga has: its orders, its books, and the
// checks across its services. It reads a participant's tables only through that
// participant's own readers and queries, and changes no stock, money or order but by sending ordinary messages.
package shop

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Participants names the saga's own services, in the order of its steps.
func Participants() []string { return []string{order.Name, inventory.Name, payment.Name} }

// ErrAbsent says that a deployment has only consumers of its own.
var ErrAbsent = errors.New("this deployment has no order, inventory or payment service")

// AllConsumers returns every consumer, the participants first, or ErrAbsent.
func AllConsumers(ctx context.Context, tools *general.Tools) ([]admin.Consumer, error) {
	all, err := tools.Consumers(ctx, "")
	if err == nil && !tools.HasSaga(ctx) {
		if last := all[len(all)-1]; last.Name == admin.Unlisted {
			return nil, last.Err
		}
		return nil, ErrAbsent
	}
	return all, err
}

// Query is one of a participant's queries, whose columns are the fields of Row in order.
type Query[Row any] struct {
	Service, Doing, SQL string
}

func (r Query[Row]) All(ctx context.Context, tools *general.Tools, args pgx.NamedArgs) ([]Row, error) {
	return admin.Fetch(ctx, tools.Schema(r.Service), r.Doing, func(ctx context.Context, tx pgx.Tx) ([]Row, error) {
		return pg.Rows[Row](ctx, tx, r.SQL, args)
	})
}

// One is for a query that always returns one row.
func (r Query[Row]) One(ctx context.Context, tools *general.Tools, args pgx.NamedArgs) (row Row, _ error) {
	rows, err := r.All(ctx, tools, args)
	if err != nil {
		return row, err
	}
	return rows[0], nil
}

// Each visits the rows without holding them all.
func (r Query[Row]) Each(ctx context.Context, tools *general.Tools, args pgx.NamedArgs, visit func(Row) error) error {
	return tools.Schema(r.Service).Read(ctx, r.Doing, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, r.SQL, args) // the error comes again from rows.Err
		defer rows.Close()
		for rows.Next() {
			row, err := pgx.RowToStructByPos[Row](rows)
			if err != nil {
				return err
			}
			if err := visit(row); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

func Money(minor int64, currency events.Currency) events.Money {
	return events.Money{Minor: minor, Currency: currency}
}

// IsStep reports whether a consumer is a shop's own step, by what it says of itself.
func IsStep(c admin.Consumer) bool {
	return c.Name != order.Name && slices.Contains(c.Publishes, events.StepEvents)
}
