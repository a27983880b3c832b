package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// StuckAfter is how long an order may stay open before it counts as a problem, unless the operator says otherwise.
const StuckAfter = 10 * time.Minute

// Status is the whole deployment at a glance.
type Status struct {
	Consumers []ConsumerStatus `json:"consumers"`
	Orders    []OpenOrders     `json:"open_orders"`
	// Refunding counts the orders with a return that waits for its refund.
	Refunding int64 `json:"refunding_orders"`
	// Problems are what needs a person, each with its next step.
	Problems []string `json:"problems"`
}

// ConsumerState is whether a consumer is at work.
type ConsumerState string

// The states.
const (
	Running     ConsumerState = "running"
	NoWorker    ConsumerState = "no worker"
	Unused      ConsumerState = "unused" // it has never run, and nothing waits for it
	Paused      ConsumerState = "paused"
	Halted      ConsumerState = "halted"
	Unreachable ConsumerState = "unreachable"
)

// ConsumerStatus is one consumer's part.
type ConsumerStatus struct {
	Name  string        `json:"consumer"`
	State ConsumerState `json:"state"`
	// Why is the reason for a pause, a halt or the failure to reach it.
	Why string `json:"why,omitempty"`
	// Lag is nil if the brokers could not be asked.
	Lag *int64 `json:"lag"`
	control.Queues

	lagErr error
}

// OpenOrders counts the open orders in one state.
type OpenOrders struct {
	Status        order.Status `json:"status"`
	Count         int64        `json:"count"`
	OldestSeconds float64      `json:"oldest_age_seconds"`
	// Stuck counts those placed over StuckAfter ago.
	Stuck int64 `json:"stuck"`
}

// Status reads every service that it can reach.
func (o *Ops) Status(ctx context.Context) (Status, error) {
	all, err := o.services(ctx, "")
	if err != nil {
		return Status{}, err
	}
	status := Status{Consumers: make([]ConsumerStatus, len(all)), Orders: []OpenOrders{}, Problems: []string{}}
	var reads sync.WaitGroup
	for i, s := range all {
		reads.Go(func() { status.Consumers[i] = o.consumerStatus(ctx, s) })
	}
	var returns []struct{ Open, Stuck int64 }
	if all[0].err == nil {
		returns, err = query[struct{ Open, Stuck int64 }](ctx, o, order.Name, `SELECT count(*), count(*) FILTER (WHERE updated_at < now() - $1::interval) FROM orders WHERE refunding`, StuckAfter)
	}
	if returns != nil {
		status.Refunding = returns[0].Open
		status.Orders, err = query[OpenOrders](ctx, o, order.Name, `SELECT status, count(*), extract(epoch FROM now() - min(placed_at))::float8, count(*) FILTER (WHERE placed_at < now() - $1::interval)
			FROM orders WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING') GROUP BY status ORDER BY status DESC`, StuckAfter)
	}
	reads.Wait()
	problem := func(format string, args ...any) {
		if line := fmt.Sprintf(format, args...); !slices.Contains(status.Problems, line) {
			status.Problems = append(status.Problems, line)
		}
	}
	if err != nil {
		problem("%v", err)
	}
	for _, c := range status.Consumers {
		c.problems(problem)
	}
	for _, open := range status.Orders {
		if open.Status == order.ManualPending {
			problem("%s MANUAL_PENDING: `rondo order list --status MANUAL_PENDING`, then `rondo order explain ID`", text.Count(open.Count, "order"))
		} else if open.Stuck > 0 {
			problem("%s %s for over %s: `rondo reconcile`", text.Count(open.Stuck, "order"), open.Status, StuckAfter)
		}
	}
	if returns != nil && returns[0].Stuck > 0 {
		problem("%s with a return that has waited over %s for its refund: `rondo reconcile`", text.Count(returns[0].Stuck, "order"), StuckAfter)
	}
	return status, nil
}

func (o *Ops) consumerStatus(ctx context.Context, s service) ConsumerStatus {
	c := ConsumerStatus{Name: s.Name, State: Running}
	if s.err == nil {
		c.Queues, s.err = pg.Fetch(ctx, s.db, control.ReadQueues)
	}
	switch {
	case s.err != nil:
		c.State, c.Why = Unreachable, s.err.Error()
		return c
	case s.Halt != "":
		c.State, c.Why = Halted, s.Halt
	case s.PausedAt != nil:
		c.State, c.Why = Paused, fmt.Sprintf("by %s at %s: %s", s.PausedBy, s.PausedAt.UTC().Format(time.RFC3339), s.PauseReason)
	case s.Unused():
		c.State, c.Lag = Unused, new(int64)
		return c
	case len(c.Workers) == 0:
		c.State = NoWorker
	}
	ctx, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	var r reading
	if r, c.lagErr = o.read(ctx, Scope{Consumer: s.Name}); c.lagErr == nil {
		c.Lag = new(control.Lag(r.logs, r.checkpoints))
	}
	return c
}

func (c ConsumerStatus) problems(problem func(string, ...any)) {
	switch {
	case c.State == Unreachable:
		problem("%s", c.Why)
	case c.State == Halted:
		problem("%s is halted: %s", c.Name, c.Why)
	case c.State == NoWorker && (c.Outbox+c.Parked+c.Calls+c.Requests > 0 || c.Lag != nil && *c.Lag > 0):
		problem("%s has work waiting and no worker: start one", c.Name)
	case c.SetAside == 0 && c.OutboxSeconds > 60:
		problem("%s has not sent its outbox for %.0f seconds: check the brokers and its /readyz", c.Name, c.OutboxSeconds)
	}
	if c.lagErr != nil {
		problem("lag is unknown: %v", c.lagErr)
	}
	if c.CallError != "" && c.CallSeconds > StuckAfter.Seconds() {
		problem("%s has %s to another system, and has been trying for over %s: %s", c.Name, text.Count(c.Calls, "open call"), StuckAfter, text.Safe(c.CallError, 200))
	}
	if c.SetAside > 0 {
		problem("%s has set aside %s, to try again every 30 seconds: %s", c.Name, text.Count(c.SetAside, "outbox message"), c.Refusal)
	}
	for _, kind := range slices.Sorted(maps.Keys(c.Breakers)) {
		problem("%s has stopped trying %s, as most were failing: %s", c.Name, kind, text.Safe(c.Breakers[kind], 200))
	}
	if c.DeadLetters > 0 {
		problem("%s has %s: `rondo dlq list --consumer %[1]s --group`", c.Name, text.Count(c.DeadLetters, "pending dead letter"))
	}
}
