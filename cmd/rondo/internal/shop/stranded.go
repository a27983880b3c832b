package shop

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
)

type stillOrder struct{ ID events.OrderID }

var stillOrders = report[stillOrder]{
	service: order.Name, doing: "find the orders that stand still", sql: order.Query("still_orders"),
}

// addStranded adds the orders whose message was lost or abandoned. That is in no queue, so no consumer shows it as waiting.
// Following an order takes many queries, so it follows only the stillest few, and none while a consumer is known to be stuck.
func (o Overview) addStranded(ctx context.Context, status *Status) error {
	const mostOfEachSort, searchBudget = 2, 200 * time.Millisecond
	stopsOrders := func(p admin.Problem) bool {
		return p.Kind == admin.BrokersUnreachable || p.HoldsUpWork() && slices.Contains(Participants(), p.Consumer)
	}
	if slices.ContainsFunc(status.Problems, stopsOrders) {
		return nil
	}
	still, err := stillOrders.all(ctx, o.tools, pgx.NamedArgs{"longer_than": o.tools.Settings.StallAfter, "most": mostOfEachSort})
	if len(still) == 0 {
		return err
	}
	all, err := allConsumers(ctx, o.tools)
	if err != nil {
		return err
	}
	for _, row := range still {
		t := Stories(o).trace(ctx, all, row.ID, searchBudget)
		gone := t.at.Place == admin.Lost || t.at.Place == admin.GivenUp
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
