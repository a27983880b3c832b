package shop

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Orders lists and finds orders.
type Orders struct{ tools *admin.Tools }

// Order is a row of the order list.
type Order struct {
	OrderID    events.OrderID    `json:"order_id"`
	Status     order.Status      `json:"status"`
	Reason     events.Reason     `json:"reason"`
	Awaiting   order.Step        `json:"awaiting,omitempty"`
	CustomerID events.CustomerID `json:"customer_id"`
	Currency   events.Currency   `json:"currency"`
	Total      events.Decimal    `json:"total" db:"-"`
	Minor      int64             `json:"-"`
	Returned   events.Decimal    `json:"returned" db:"-"` // refunded by its returns
	Returns    []order.Return    `json:"returns,omitempty"`
	Archived   bool              `json:"archived,omitempty"`
	Digest     uuid.UUID         `json:"-"`
	PlacedAt   time.Time         `json:"placed_at"`
	UpdatedAt  time.Time         `json:"updated_at"`
}

// Money returns what the order costs.
func (row Order) Money() events.Money { return events.Money{Minor: row.Minor, Currency: row.Currency} }

func (row Order) returned() events.Money {
	sum := events.Money{Currency: row.Currency}
	for _, r := range row.Returns {
		if r.Status == order.Returned {
			sum.Minor += r.Refund.Minor
		}
	}
	return sum
}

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

// Purchase is an order with its content, which has no lines once it is archived.
type Purchase struct {
	Order
	Content events.Order
}

var (
	ordersByID = report[Order]{
		service: order.Name, doing: "read orders", sql: `SELECT * FROM orders_by_id(@ids)`,
	}
	searchOrders = report[Order]{
		service: order.Name, doing: "list orders",
		sql: `SELECT * FROM search_orders(@status, @reason, @customer, @prefix, @after, @limit)`,
	}
	purchases = report[Purchase]{
		service: order.Name, doing: "read an order",
		sql: `SELECT summary.*, state.content FROM orders_by_id(ARRAY[@id]) AS summary, order_state(@id) AS state`,
	}
)

// List visits orders, newest first. A limit of 0 means all.
func (o Orders) List(ctx context.Context, f OrderFilter, limit int, visit func(Order) error) error {
	args := pgx.NamedArgs{
		"status": f.Status, "reason": f.Reason, "customer": f.Customer, "prefix": f.Prefix, "after": f.After,
		"limit": limit,
	}
	return searchOrders.each(ctx, o.tools, args, func(row Order) error {
		row.Total = row.Money().Decimal()
		row.Returned = row.returned().Decimal()
		return visit(row)
	})
}

// Purchase returns nil if the order has not been placed.
func (o Orders) Purchase(ctx context.Context, id events.OrderID) (*Purchase, error) {
	found, err := purchases.all(ctx, o.tools, pgx.NamedArgs{"id": id})
	if len(found) == 0 || found[0].Currency == "" { // a tombstone has none
		return nil, err
	}
	return &found[0], nil
}

func (o Orders) byID(ctx context.Context, ids ...events.OrderID) (map[events.OrderID]Order, error) {
	rows, err := ordersByID.all(ctx, o.tools, pgx.NamedArgs{"ids": pg.Strings(ids)})
	found := make(map[events.OrderID]Order, len(rows))
	for _, row := range rows {
		found[row.OrderID] = row
	}
	return found, err
}
