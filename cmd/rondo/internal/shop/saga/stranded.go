package saga

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

type stillOrder struct{ ID events.OrderID }

var stillOrders = shop.Query[stillOrder]{
	Service: order.Name, Doing: "find the orders that stand still", SQL: order.Query("still_orders"),
}

// addStranded adds the orders whose message was lost or abandoned. That is in no queue, so no consumer shows it as waiting.
// Following an order takes many queries, so it follows only the stillest few, and none while a consumer is known to be stuck.
func (o Overview) addStranded(ctx context.Context, status *Status) error {
	const mostOfEachSort, searchBudget = 2, 200 * time.Millisecond
	stopsOrders := func(p admin.Problem) bool {
		return p.Kind == admin.BrokersUnreachable || p.HoldsUpWork() && slices.Contains(shop.Participants(), p.Consumer)
	}
	if slices.ContainsFunc(status.Problems, stopsOrders) {
		return nil
	}
	still, err := stillOrders.All(ctx, o.Tools, pgx.NamedArgs{"longer_than": o.Tools.Settings.StallAfter, "most": mostOfEachSort})
	if len(still) == 0 {
		return err
	}
	all, err := shop.AllConsumers(ctx, o.Tools)
	if err != nil {
		return err
	}
	for _, row := range still {
		t := Stories(o).trace(ctx, all, row.ID, searchBudget)
		gone := t.at.Place == monitor.Lost || t.at.Place == monitor.GivenUp
		if !gone || t.awaitsAnswer() { // the step's own limit covers that
			continue
		}
		p := t.at.Problem
		p.Subject = string(row.ID)
		p.Cause = fmt.Sprintf("%s waits for %s, which is %s (`rondo reconcile --older-than 1m` finds any others)",
			t.name(), admin.ShortType(t.awaited.Type), t.at.Words)
		status.Add(p)
	}
	return nil
}
