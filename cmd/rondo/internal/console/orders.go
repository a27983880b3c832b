package console

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/ops"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

// pageSize is the most rows in a list.
const pageSize = 50

type ordersPage struct {
	Statuses []order.Status
	Reasons  []events.Reason
	Search   ops.OrderFilter
	Orders   []ops.Order
	// Next is the last order shown, if older ones follow.
	Next events.OrderID
}

func (c *console) orders(ctx context.Context, r *http.Request) (page ordersPage, err error) {
	page.Statuses = []order.Status{order.ManualPending, order.Pending, order.Cancelling, order.Confirmed, order.Cancelled}
	page.Reasons = []events.Reason{events.OutOfStock, events.Declined, events.Requested, events.TimedOut}
	f := &form{Values: r.Form}
	page.Search = ops.OrderFilter{
		Prefix: f.text("id"), After: events.OrderID(f.Get("after")),
		Status: oneOf(f, "status", page.Statuses), Reason: oneOf(f, "reason", page.Reasons), Customer: events.CustomerID(f.Get("customer")),
	}
	if f.err != nil {
		return page, f.err
	}
	err = c.ops.Orders(ctx, page.Search, pageSize+1, func(row ops.Order) error {
		page.Orders = append(page.Orders, row)
		return nil
	})
	if len(page.Orders) > pageSize {
		page.Orders, page.Next = page.Orders[:pageSize], page.Orders[pageSize-1].OrderID
	}
	return page, err
}

type orderPage struct {
	ops.Story
	Purchase *ops.Purchase
	Lanes    []string
	Letters  []ops.Letter
}

func (c *console) order(ctx context.Context, r *http.Request) (page orderPage, err error) {
	id := events.OrderID(r.Form.Get("id"))
	if page.Story, err = c.ops.Explain(ctx, id); err != nil {
		if page.OrderID != "" { // every service was asked
			err = notFound(fmt.Sprintf("No service knows an order %q. Ids are case-sensitive.", id))
		}
		return page, err
	}
	page.Lanes = ops.Participants()
	for _, step := range page.Timeline {
		if !slices.Contains(page.Lanes, step.Service) {
			page.Lanes = append(page.Lanes, step.Service)
		}
	}
	page.Purchase, err = c.ops.Purchase(ctx, id)
	if err != nil && page.Status != "" { // without a status its database is down, which the next read says
		return page, err
	}
	page.Letters, err = c.ops.Letters(ctx, ops.LetterFilter{OrderID: string(id), Status: ops.Pending}, ops.ByAge, pageSize)
	return page, err
}

// Words is the sentence up to the command that ends it, if one does.
func (p orderPage) Words() string { return strings.TrimSuffix(p.Sentence, p.Command) }

// NewDay returns a step's date, unless the step before has the same.
func (p orderPage) NewDay(step int) string {
	day := p.Timeline[step].At.Format(time.DateOnly)
	if step > 0 && day == p.Timeline[step-1].At.Format(time.DateOnly) {
		return ""
	}
	return day
}

// Failed reports whether a step is the making of a dead letter.
func (orderPage) Failed(step ops.Step) bool { return strings.HasPrefix(step.What, "dead-lettered") }
