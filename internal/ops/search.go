package ops

import (
	"context"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// OrderSearch selects a page of orders. Empty fields match all.
type OrderSearch struct {
	OrderFilter
	// Prefix starts the order's id.
	Prefix string
	// After is the last order of the page before.
	After events.OrderID
}

// Money returns what the order costs.
func (row Order) Money() events.Money { return events.Money{Minor: row.Minor, Currency: row.Currency} }

// SearchOrders returns up to limit orders, newest first.
func (o *Ops) SearchOrders(ctx context.Context, s OrderSearch, limit int) ([]Order, error) {
	const (
		newest   = ` ORDER BY placed_at DESC, order_id DESC LIMIT $6`
		matching = selectOrders + `WHERE $1 IN ('', status) AND $2 IN ('', reason) AND $3 IN ('', customer_id) AND ($4 = '' OR starts_with(order_id, $4))
			AND ($5 = '' OR (placed_at, order_id) < ((SELECT placed_at FROM orders WHERE order_id = $5), $5)) AND status IN `
	)
	// Open and ended orders have indexes of their own.
	return query[Order](ctx, o, order.Name, `(`+matching+`('PENDING', 'CANCELLING', 'MANUAL_PENDING')`+newest+`) UNION ALL (`+matching+`('CONFIRMED', 'CANCELLED')`+newest+`)`+newest,
		s.Status, s.Reason, s.Customer, s.Prefix, s.After, limit)
}

// Purchase is an order with its content, which is empty once it is archived.
type Purchase struct {
	Order
	Content events.Order
}

// Purchase returns nil if the order has not been placed.
func (o *Ops) Purchase(ctx context.Context, id events.OrderID) (*Purchase, error) {
	found, err := query[Purchase](ctx, o, order.Name, `SELECT o.*, coalesce(content, '{}')
		FROM (`+selectOrders+`) AS o JOIN orders USING (order_id) WHERE order_id = $1 AND o.currency <> ''`, id)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}
