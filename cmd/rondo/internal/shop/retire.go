package shop

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

type stepUse struct {
	Route  string
	Orders int64
}

var useOfStep = report[stepUse]{service: order.Name, doing: "look for orders with that step", sql: order.Query("use_of_step")}

// PlanRetirement is admin's plan, with what keeps a step from being retired.
func (t *Tools) PlanRetirement(ctx context.Context, name string, skipUnread bool) (admin.Retirement, error) {
	plan, err := t.Retirements.Plan(ctx, name, skipUnread)
	if err != nil || !IsStep(t.Describe(ctx, name)[0]) || t.Describe(ctx, order.Name)[0].IsExternal() {
		return plan, err
	}
	use, err := useOfStep.one(ctx, t.Tools, pgx.NamedArgs{"step": name})
	if route, _ := events.ParseRoute(use.Route, time.Minute); route.Has(events.StepName(name)) {
		plan.Obstacles = append(plan.Obstacles, "a place on the route (start the order workers with a "+events.RouteVariable+" that lacks it)")
	}
	if use.Orders > 0 {
		plan.Obstacles = append(plan.Obstacles, text.Count(use.Orders, "open order")+" with it on their route")
	}
	return plan, err
}
