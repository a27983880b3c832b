package saga

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// The kinds of problem that only the shop has. The subject of the first two is an order status.
const (
	OrdersNeedPerson admin.ProblemKind = "orders_manual_pending"
	OrdersStuck      admin.ProblemKind = "orders_stuck"
	RefundsStuck     admin.ProblemKind = "refunds_stuck"
	OrderUnknown     admin.ProblemKind = "order_unknown"
	// NeedsJudgement is for an abandoned message that would only fail again, and that the order cannot do without.
	NeedsJudgement admin.ProblemKind = "needs_judgement"
)

// Overview reports on the orders as a whole.
type Overview struct{ Tools *general.Tools }

// Status is the whole deployment at a glance.
type Status struct {
	monitor.Status
	// HasShop is false for a deployment with only consumers of its own, and OrdersKnown if they could not be read.
	HasShop     bool         `json:"-"`
	OrdersKnown bool         `json:"-"`
	Orders      []OpenOrders `json:"open_orders"`
	// Refunding counts the orders with a return that waits for its refund.
	Refunding int64 `json:"refunding_orders"`
	// Steps counts the pending orders that await each step.
	Steps []StepQueue `json:"waiting_by_step,omitempty"`
}

// MarshalJSON leaves out the orders where there is no shop.
func (s Status) MarshalJSON() ([]byte, error) {
	type plain Status
	if !s.HasShop {
		return json.Marshal(s.Status)
	}
	return json.Marshal(plain(s))
}

// OpenOrders counts the open orders in one state.
type OpenOrders struct {
	Status        order.Status `json:"status"`
	Count         int64        `json:"count"`
	OldestSeconds float64      `json:"oldest_age_seconds"`
	// Stuck counts those that have waited over admin.StuckAfter, apart from any in a step's turn.
	Stuck int64 `json:"stuck"`
}

type refunding struct{ Orders, Stuck int64 }

// Deadlines is when waiting orders time out.
type Deadlines struct {
	Pending int64
	First   *time.Time
}

var (
	refundingOrders = shop.Query[refunding]{
		Service: order.Name, Doing: "count the open refunds", SQL: order.Query("refunding_orders"),
	}
	ordersAtRisk = shop.Query[Deadlines]{
		Service: order.Name, Doing: "find the first deadline", SQL: order.Query("orders_at_risk"),
	}
)

// Status adds the open orders, if there is a shop, to the status of the consumers.
func (o Overview) Status(ctx context.Context) (Status, error) {
	general, err := o.Tools.Monitor.Status(ctx)
	if err != nil {
		return Status{}, err
	}
	first := general.Consumers[0]
	status := Status{Status: general, HasShop: o.Tools.HasSaga(ctx), Orders: []OpenOrders{}}
	if !status.HasShop || first.State == monitor.Unreachable || first.Group != "" {
		return status, nil
	}
	if err := o.addOrders(ctx, &status); err != nil {
		status.Add(admin.Problem{Kind: admin.DatabaseUnreachable, Consumer: order.Name, Cause: err.Error()})
		return status, nil //nolint:nilerr // it is one of the problems
	}
	o.addCases(ctx, &status)
	status.Amend(func(p *admin.Problem) { o.Annotate(ctx, p) })
	return status, nil
}

func (o Overview) addOrders(ctx context.Context, status *Status) error {
	args := pgx.NamedArgs{"stuck_after": monitor.StuckAfter}
	var open []OpenOrders
	err := o.Tools.Schema(order.Name).Read(ctx, "count the open orders", func(tx pgx.Tx) (err error) {
		if open, err = pg.Rows[OpenOrders](ctx, tx, order.Query("open_orders"), args); err != nil {
			return err
		}
		status.Steps, err = pg.Rows[StepQueue](ctx, tx, order.Query("waiting_by_step"))
		return err
	})
	if err != nil {
		return err
	}
	refunds, err := refundingOrders.One(ctx, o.Tools, args)
	if err != nil {
		return err
	}
	status.OrdersKnown = true
	status.Orders = open
	status.Refunding = refunds.Orders
	for i := range open {
		if open[i].Status == order.Pending {
			open[i].Stuck -= pastLimit(status.Steps) // which are their step's problem
		}
		status.Add(open[i].problems()...)
	}
	for _, queue := range status.Steps {
		status.Add(queue.problems(status.Consumers)...)
	}
	if refunds.Stuck > 0 {
		cause := fmt.Sprintf("%s with a return that has waited over %s for its refund",
			text.Count(refunds.Stuck, "order"), monitor.StuckAfter)
		status.Add(admin.Problem{Kind: RefundsStuck, Consumer: order.Name, Cause: cause, Remedy: runReconcile})
	}
	return o.addStranded(ctx, status)
}

var runReconcile = admin.Task{Verb: admin.Reconcile}.Remedy()

// listThenExplain is the remedy for several orders, each of which has its own.
func listThenExplain(list admin.Task) admin.Remedy {
	list.Verb = admin.ListOrders
	return list.Advised("`" + list.String() + "`, then `rondo order explain ID`")
}

func (o OpenOrders) problems() []admin.Problem {
	p := admin.Problem{Consumer: order.Name, Subject: string(o.Status)}
	switch {
	case o.Status == order.ManualPending:
		p.Kind = OrdersNeedPerson
		p.Cause = text.Count(o.Count, "order") + " MANUAL_PENDING"
		p.Remedy = listThenExplain(admin.Task{Status: string(o.Status)})
	case o.Stuck > 0:
		p.Kind = OrdersStuck
		p.Cause = fmt.Sprintf("%s %s for over %s", text.Count(o.Stuck, "order"), o.Status, monitor.StuckAfter)
		p.Remedy = runReconcile
	default:
		return nil
	}
	return []admin.Problem{p}
}

// WaitingFor counts the pending orders that a consumer may hold up. A step's limit counts as a deadline.
func (o Overview) WaitingFor(ctx context.Context, consumer string) (Deadlines, error) {
	return ordersAtRisk.One(ctx, o.Tools, pgx.NamedArgs{"consumer": consumer})
}
