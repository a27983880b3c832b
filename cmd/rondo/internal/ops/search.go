package ops

import (
	"context"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// OrderFilter selects orders. Empty fields match all.
type OrderFilter struct {
	Status   order.Status
	Reason   events.Reason
	Customer events.CustomerID
	// Prefix starts the order's id.
	Prefix string
	// After is the last order of the page before.
	After events.OrderID
}

// Money returns what the order costs.
func (row Order) Money() events.Money { return events.Money{Minor: row.Minor, Currency: row.Currency} }

// Orders visits orders, newest first. A limit of 0 means all.
func (o *Ops) Orders(ctx context.Context, f OrderFilter, limit int, visit func(Order) error) error {
	const (
		newest   = ` ORDER BY placed_at DESC, order_id DESC LIMIT nullif($6::bigint, 0)`
		matching = selectOrders + `WHERE $1 IN ('', status) AND $2 IN ('', reason) AND $3 IN ('', customer_id) AND ($4 = '' OR starts_with(order_id, $4))
			AND ($5 = '' OR (placed_at, order_id) < ((SELECT placed_at FROM orders WHERE order_id = $5), $5)) AND status IN `
		// Open and ended orders have indexes of their own.
		both = `(` + matching + `('PENDING', 'CANCELLING', 'MANUAL_PENDING')` + newest + `) UNION ALL (` + matching + `('CONFIRMED', 'CANCELLED')` + newest + `)` + newest
	)
	return stream(ctx, o, order.Name, func(row Order) error {
		returned := events.Money{Currency: row.Currency}
		for _, r := range row.Returns {
			if r.Status == order.Returned {
				returned.Minor += r.Refund.Minor
			}
		}
		row.Total, row.Returned = row.Money().Decimal(), returned.Decimal()
		return visit(row)
	}, both, f.Status, f.Reason, f.Customer, f.Prefix, f.After, limit)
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
