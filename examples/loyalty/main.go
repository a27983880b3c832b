// Loyalty is a consumer outside Rondo. It grants a point for each 100 minor units that an order
// paid, in any currency, and takes points back in proportion to what is refunded.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

//go:embed migrations
var migrations embed.FS

var loyalty = consumers.Consumer{
	Name:       "loyalty",
	Migrations: migrations,
	Handlers:   []consumers.Handler{consumers.On(grant), consumers.On(takeBack)},
	Publishes:  []events.Topic{topic},
}

func main() { consumers.Main(loyalty) }

func grant(ctx context.Context, tx *consumers.Tx, m *events.Message, order events.OrderConfirmed) error {
	points := order.Paid.Minor / 100
	tag, err := tx.Exec(ctx, `INSERT INTO grants (order_id, customer_id, paid, granted)
		VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		order.OrderID, order.CustomerID, order.Paid.Minor, points)
	if err != nil {
		return err
	}
	if tag.RowsAffected() == 0 {
		return events.ErrRepeat
	}
	tx.Emit(m, pointsChanged{CustomerID: order.CustomerID, OrderID: order.OrderID, By: points})
	return nil
}

func takeBack(ctx context.Context, tx *consumers.Tx, m *events.Message, r events.OrderReturned) error {
	token := events.TokenFor(r.OrderID, fmt.Sprintf("return %q", r.Reference))
	first, err := inbox.Claim(ctx, tx, token)
	if err != nil {
		return err
	}
	if !first {
		return events.ErrRepeat
	}
	// The subquery sees the points as they were before the update.
	var change int64
	err = tx.QueryRow(ctx, `UPDATE grants SET refunded = least(paid, refunded + $2) WHERE order_id = $1
		RETURNING points - (SELECT points FROM grants WHERE order_id = $1)`, r.OrderID, r.Refund.Minor).Scan(&change)
	if errors.Is(err, pgx.ErrNoRows) {
		return events.Contradicts(r, "no points were granted; redrive its order.confirmed first")
	}
	if err != nil {
		return err
	}
	tx.Emit(m, pointsChanged{CustomerID: r.CustomerID, OrderID: r.OrderID, Reference: r.Reference, By: change})
	return nil
}
