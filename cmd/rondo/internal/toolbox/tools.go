// Package toolbox hands the commands and the console every tool: the general ones, and the shop's.
package toolbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/maintain"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/books"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/erase"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// Tools adds one tool for each of the shop's jobs to the general ones.
type Tools struct {
	*general.Tools
	Overview   saga.Overview
	Orders     shop.Orders
	Intake     saga.Intake
	Stories    saga.Stories
	Answers    saga.Answers
	Eraser     erase.Eraser
	Holds      reconcile.Holds
	Returns    saga.Returns
	Resolver   saga.Resolver
	Cases      shop.Cases
	Books      books.Books
	Reports    books.Reports
	Reconciler reconcile.Reconciler
	Repairer   saga.Repairer
	Archiver   erase.Archiver
}

// Open returns tools that connect when they are first used. Close them afterwards.
func Open(cfg admin.Config) *Tools {
	cfg.Saga = shop.Participants()
	cfg.BuiltIn = map[string]string{
		order.Name: "service/001_orders.sql", inventory.Name: "service/001_stock.sql",
		payment.Name: "service/001_ledger.sql", notify.Name: "service/001_notices.sql",
	}
	cfg.Payloads = payloads()
	general := general.Open(cfg)
	orders := shop.Orders{Tools: general}
	stories := saga.Stories{Tools: general}
	returns := saga.Returns{Tools: general, Stories: stories}
	return &Tools{
		Tools:      general,
		Overview:   saga.Overview{Tools: general},
		Orders:     orders,
		Intake:     saga.Intake{Tools: general, Orders: orders, Stories: stories},
		Stories:    stories,
		Answers:    saga.Answers{Tools: general, Stories: stories},
		Eraser:     erase.Eraser{Tools: general},
		Holds:      reconcile.Holds{Tools: general},
		Returns:    returns,
		Resolver:   saga.Resolver{Tools: general, Orders: orders, Stories: stories, Returns: returns},
		Cases:      shop.Cases{Tools: general},
		Books:      books.Books{Tools: general, Locations: shop.Locations{Tools: general}},
		Reports:    books.Reports{Tools: general},
		Reconciler: reconcile.Reconciler{Tools: general},
		Repairer:   saga.Repairer{Tools: general, Stories: stories, Reconciler: reconcile.Reconciler{Tools: general}},
		Archiver:   erase.Archiver{Tools: general},
	}
}

// Require returns ErrAbsent if the deployment has no shop.
func (t *Tools) Require(ctx context.Context) error {
	_, err := shop.AllConsumers(ctx, t.Tools)
	return err
}

type stepUse struct {
	Route  string
	Orders int64
}

var useOfStep = shop.Query[stepUse]{Service: order.Name, Doing: "look for orders with that step", SQL: order.Query("use_of_step")}

// PlanRetirement is admin's plan, with what keeps a step from being retired.
func (t *Tools) PlanRetirement(ctx context.Context, name string, skipUnread bool) (maintain.Retirement, error) {
	plan, err := t.Retirements.Plan(ctx, name, skipUnread)
	if err != nil || !shop.IsStep(t.Describe(ctx, name)[0]) || t.Describe(ctx, order.Name)[0].IsExternal() {
		return plan, err
	}
	use, err := useOfStep.One(ctx, t.Tools, pgx.NamedArgs{"step": name})
	if route, _ := events.ParseRoute(use.Route, time.Minute); route.Has(events.StepName(name)) {
		plan.Obstacles = append(plan.Obstacles, "a place on the route (start the order workers with a "+events.RouteVariable+" that lacks it)")
	}
	if use.Orders > 0 {
		plan.Obstacles = append(plan.Obstacles, text.Count(use.Orders, "open order")+" with it on their route")
	}
	return plan, err
}

// payloads returns a value of each type that the participants handle.
func payloads() (all []events.Payload) {
	participants := []consumers.Consumer{order.New(&order.Settings{}), inventory.New(), payment.New(&payment.Settings{})}
	for _, participant := range participants {
		for _, handler := range participant.Handlers {
			all = append(all, handler.Of...)
		}
	}
	return all
}
