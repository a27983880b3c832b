// Package shop is what an operator can ask and do that only the order saga has: its orders, its books, and the
// checks across its services. It reads a participant's tables only through that
// participant's own readers and queries, and changes no stock, money or order but by sending ordinary messages.
package shop

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/pg"
)

// Participants names the saga's own services, in the order of its steps.
func Participants() []string { return []string{order.Name, inventory.Name, payment.Name} }

// ErrAbsent says that a deployment has only consumers of its own.
var ErrAbsent = errors.New("this deployment has no order, inventory or payment service")

// Tools adds one tool for each of the shop's jobs to the general ones.
type Tools struct {
	*admin.Tools
	Overview   Overview
	Orders     Orders
	Intake     Intake
	Stories    Stories
	Answers    Answers
	Eraser     Eraser
	Stakes     Stakes
	Returns    Returns
	Resolver   Resolver
	Cases      Cases
	Books      Books
	Reports    Reports
	Reconciler Reconciler
	Repairer   Repairer
	Archiver   Archiver
}

// Open returns tools that connect when they are first used. Close them afterwards.
func Open(cfg admin.Config) *Tools {
	cfg.Saga = Participants()
	cfg.BuiltIn = map[string]string{
		order.Name: "service/001_orders.sql", inventory.Name: "service/001_stock.sql",
		payment.Name: "service/001_ledger.sql", notify.Name: "service/001_notices.sql",
	}
	cfg.Payloads = payloads()
	general := admin.Open(cfg)
	orders := Orders{tools: general}
	stories := Stories{tools: general}
	returns := Returns{tools: general, stories: stories}
	return &Tools{
		Tools:      general,
		Overview:   Overview{tools: general},
		Orders:     orders,
		Intake:     Intake{tools: general, orders: orders, stories: stories},
		Stories:    stories,
		Answers:    Answers{tools: general, stories: stories},
		Eraser:     Eraser{tools: general},
		Stakes:     Stakes{tools: general},
		Returns:    returns,
		Resolver:   Resolver{tools: general, orders: orders, stories: stories, returns: returns},
		Cases:      Cases{tools: general},
		Books:      Books{tools: general, Locations: Locations{tools: general}},
		Reports:    Reports{tools: general},
		Reconciler: Reconciler{tools: general},
		Repairer:   Repairer{tools: general, stories: stories, reconciler: Reconciler{tools: general}},
		Archiver:   Archiver{tools: general},
	}
}

// allConsumers returns every consumer, the participants first, or ErrAbsent.
func allConsumers(ctx context.Context, tools *admin.Tools) ([]admin.Consumer, error) {
	all, err := tools.Consumers(ctx, "")
	if err == nil && !tools.HasSaga(ctx) {
		if last := all[len(all)-1]; last.Name == admin.Unlisted {
			return nil, last.Err
		}
		return nil, ErrAbsent
	}
	return all, err
}

// Require returns ErrAbsent if the deployment has no shop.
func (t *Tools) Require(ctx context.Context) error {
	_, err := allConsumers(ctx, t.Tools)
	return err
}

// report is one of a participant's queries, whose columns are the fields of Row in order.
type report[Row any] struct {
	service, doing, sql string
}

func (r report[Row]) all(ctx context.Context, tools *admin.Tools, args pgx.NamedArgs) ([]Row, error) {
	return admin.Fetch(ctx, tools.Schema(r.service), r.doing, func(ctx context.Context, tx pgx.Tx) ([]Row, error) {
		return pg.Rows[Row](ctx, tx, r.sql, args)
	})
}

// one is for a query that always returns one row.
func (r report[Row]) one(ctx context.Context, tools *admin.Tools, args pgx.NamedArgs) (row Row, _ error) {
	rows, err := r.all(ctx, tools, args)
	if err != nil {
		return row, err
	}
	return rows[0], nil
}

// each visits the rows without holding them all.
func (r report[Row]) each(ctx context.Context, tools *admin.Tools, args pgx.NamedArgs, visit func(Row) error) error {
	return tools.Schema(r.service).Read(ctx, r.doing, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, r.sql, args) // the error comes again from rows.Err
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
