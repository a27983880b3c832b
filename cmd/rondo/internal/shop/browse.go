package shop

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

type listedID struct{ ID events.OrderID }

var (
	oldestOrders = Query[listedID]{
		Service: order.Name, Doing: "list orders",
		SQL: order.Query("oldest_orders"),
	}
	ordersAwaitingRefund = Query[listedID]{
		Service: order.Name, Doing: "list the open refunds",
		SQL: order.Query("orders_awaiting_refund"),
	}
)

// Oldest returns a page of orders, oldest first.
func (o Orders) Oldest(ctx context.Context, f OrderFilter, limit int) ([]Order, error) {
	return o.listed(ctx, oldestOrders, f, limit)
}

// AwaitingRefund returns a page of the orders with a return that waits for its refund, the longest wait first.
// They are all confirmed, so the filter's status and reason do not count.
func (o Orders) AwaitingRefund(ctx context.Context, f OrderFilter, limit int) ([]Order, error) {
	return o.listed(ctx, ordersAwaitingRefund, f, limit)
}

func (o Orders) listed(ctx context.Context, list Query[listedID], f OrderFilter, limit int) ([]Order, error) {
	rows, err := list.All(ctx, o.Tools, pgx.NamedArgs{
		"status": f.Status, "reason": f.Reason, "customer": f.Customer, "prefix": f.Prefix, "after": f.After,
		"limit": limit,
	})
	if err != nil {
		return nil, err
	}
	return o.Among(ctx, pg.Column(rows, func(row listedID) events.OrderID { return row.ID }))
}

// Among returns the orders with some ids, in that sequence. It leaves out an id that is no order's.
func (o Orders) Among(ctx context.Context, ids []events.OrderID) ([]Order, error) {
	var all []Order
	for chunk := range slices.Chunk(ids, admin.ChunkSize) {
		stored := map[events.OrderID]Order{}
		err := routedByIDs.Each(ctx, o.Tools, pgx.NamedArgs{"ids": pg.Strings(chunk)}, func(row routedOrder) error {
			stored[row.OrderID] = row.summary()
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, id := range chunk {
			if row, found := stored[id]; found {
				all = append(all, row)
			}
		}
	}
	return all, nil
}

// OpenReturns lists the returns that wait for their refund.
func (row Order) OpenReturns() []order.Return {
	return slices.DeleteFunc(slices.Clone(row.Returns), func(r order.Return) bool { return r.Status != order.Refunding })
}
