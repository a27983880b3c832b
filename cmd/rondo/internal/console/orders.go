package console

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/letters"
)

type ordersPage struct {
	Statuses []order.Status
	Reasons  []events.Reason
	Search   shop.OrderFilter
	Orders   []shop.Order
	// Next is the last order shown, if older ones follow.
	Next events.OrderID
}

func (c *console) orders(ctx context.Context, r *http.Request) (page ordersPage, err error) {
	page.Statuses = []order.Status{order.ManualPending, order.Pending, order.Cancelling, order.Confirmed, order.Cancelled}
	page.Reasons = []events.Reason{events.OutOfStock, events.Declined, events.Requested, events.TimedOut}
	f := &form{Values: r.Form}
	page.Search = shop.OrderFilter{
		Prefix: f.text("id"), After: events.OrderID(f.Get("after")),
		Status: oneOf(f, "status", page.Statuses), Reason: oneOf(f, "reason", page.Reasons),
		Customer: events.CustomerID(f.Get("customer")),
	}
	if f.err != nil {
		return page, f.err
	}
	if err := c.tools.Require(ctx); err != nil {
		return page, err
	}
	err = c.tools.Orders.List(ctx, page.Search, pageSize+1, func(row shop.Order) error {
		page.Orders = append(page.Orders, row)
		return nil
	})
	if len(page.Orders) > pageSize {
		page.Orders = firstPage(page.Orders)
		page.Next = page.Orders[pageSize-1].OrderID
	}
	return page, err
}

type orderPage struct {
	shop.Story
	Purchase *shop.Purchase
	Lanes    []string
	Letters  []letters.Summary
}

func (c *console) order(ctx context.Context, r *http.Request) (page orderPage, err error) {
	id := events.OrderID(r.Form.Get("id"))
	page.Story, err = c.tools.Stories.Explain(ctx, id)
	if _, unknown := errors.AsType[shop.UnknownOrderError](err); unknown {
		return page, notFound(fmt.Sprintf("No service knows an order %q. Ids are case-sensitive.", id))
	}
	if err != nil {
		return page, err
	}
	page.Lanes = shop.Participants()
	for _, step := range page.Timeline {
		if !slices.Contains(page.Lanes, step.Service) {
			page.Lanes = append(page.Lanes, step.Service)
		}
	}
	page.Purchase, err = c.tools.Orders.Purchase(ctx, id)
	if err != nil && page.Status != "" { // without a status its database is down, which the next read says
		return page, err
	}
	pending := letters.Filter{Key: string(id), Status: letters.Pending}
	page.Letters, err = c.tools.Letters.List(ctx, pending, letters.ByAge, pageSize)
	return page, err
}

// NewDay returns a step's date, unless the step before has the same.
func (p orderPage) NewDay(step int) string {
	day := p.Timeline[step].At.Format(time.DateOnly)
	if step > 0 && day == p.Timeline[step-1].At.Format(time.DateOnly) {
		return ""
	}
	return day
}
