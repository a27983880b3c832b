package console

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// refunding is offered beside the statuses, though such an order is CONFIRMED.
const refunding = order.Status(order.Refunding)

type ordersPage struct {
	Statuses []order.Status
	Reasons  []events.Reason
	Steps    []string
	Search   shop.OrderFilter
	Oldest   bool
	Orders   []shop.Order
	// Next is the last order shown, if more follow, and NextDue the end of its step's limit.
	Next    events.OrderID
	NextDue string
}

func (c *console) orders(ctx context.Context, r *http.Request) (page ordersPage, err error) {
	page.Statuses = []order.Status{
		order.ManualPending, order.Pending, order.Cancelling, refunding, order.Confirmed, order.Cancelled,
	}
	page.Reasons = []events.Reason{events.OutOfStock, events.Declined, events.Refused, events.Requested, events.TimedOut}
	f := &form{Values: r.Form}
	page.Search = shop.OrderFilter{
		Prefix: f.Get("id"), After: events.OrderID(f.Get("after")),
		Status: oneOf(f, "status", page.Statuses), Reason: oneOf(f, "reason", page.Reasons),
		Customer: events.CustomerID(f.Get("customer")), Step: events.StepName(strings.ToLower(f.text("step"))),
	}
	if due := f.number("due"); due != nil {
		page.Search.AfterDue = time.UnixMicro(*due)
	}
	page.Oldest = oneOf(f, "sort", []string{"newest", "oldest"}) == "oldest" || page.Search.Status == refunding
	if f.err != nil {
		return page, f.err
	}
	if err := c.tools.Require(ctx); err != nil {
		return page, err
	}
	all, _ := c.tools.Consumers(ctx, "") // Require has just read them
	for _, consumer := range all {
		if shop.IsStep(consumer) {
			page.Steps = append(page.Steps, consumer.Name)
		}
	}
	if step := string(page.Search.Step); step != "" && !slices.Contains(page.Steps, step) { // one that cannot be seen
		page.Steps = append(page.Steps, step)
	}
	page.Orders, err = c.searchOrders(ctx, page)
	if err == nil && len(page.Orders) == 0 {
		return page, tryTrimmed(r)
	}
	if len(page.Orders) > pageSize {
		page.Orders = page.Orders[:pageSize]
		last := page.Orders[pageSize-1]
		if page.Next = last.OrderID; page.Search.Step != "" {
			page.NextDue = strconv.FormatInt(last.TurnDue.UnixMicro(), 10)
		}
	}
	return page, err
}

func (c *console) searchOrders(ctx context.Context, page ordersPage) (found []shop.Order, _ error) {
	switch {
	case page.Search.Step != "": // which has a sequence of its own
	case page.Search.Status == refunding && page.Search.Reason != "": // only a cancelled order has a reason
		return nil, nil
	case page.Search.Status == refunding:
		return c.tools.Orders.AwaitingRefund(ctx, page.Search, rowsFor(1))
	case page.Oldest:
		return c.tools.Orders.Oldest(ctx, page.Search, rowsFor(1))
	}
	err := c.tools.Orders.List(ctx, page.Search, rowsFor(1), func(row shop.Order) error {
		found = append(found, row)
		return nil
	})
	return found, err
}
