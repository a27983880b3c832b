package saga

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// seedWaiting stores copies of an order that awaits a step, as the order worker and the step would have.
const seedWaiting = `
	INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, content,
		deadline, placed_at, updated_at, progress, turn, turn_due)
	SELECT 'w-' || n, status, awaiting, reason, customer_id, currency, total, digest, json_build_object('order_id', 'w-' || n),
		deadline - waited, placed_at - waited, updated_at - waited, progress, turn, turn_due - waited
	FROM orders, generate_series(1, 100000) AS n, make_interval(secs => n) AS waited;
	INSERT INTO rondo_dispatch.turns (order_id, status, record)
	SELECT 'w-' || n, status, json_build_object('status', status) FROM rondo_dispatch.turns, generate_series(1, 100000) AS n;
	INSERT INTO rondo_dispatch.rondo_timers (id, firing, key, type, value, headers, due_at)
	SELECT gen_random_uuid(), firing, 'w-' || n, type, value, '', due_at - make_interval(secs => n)
	FROM rondo_dispatch.rondo_timers, generate_series(1, 100000) AS n`

// wantFewRowsRead requires that a stopped worker has not gone through its waiting orders even once.
// A time would say more of the machine than of the queries.
func wantFewRowsRead(s *Shop, consumer string) {
	s.Helper()
	s.Await(`SELECT count(*) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'rondo `+consumer+`'`, "0")
	read := s.SQL(`SELECT sum(seq_tup_read) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE schemaname = t.schemaname)
		FROM pg_stat_user_tables t WHERE schemaname = 'rondo_` + consumer + `' GROUP BY schemaname`)
	s.Logf("%s read %s rows", consumer, read)
	if rows := Must(strconv.Atoi(read)); rows == 0 || rows >= 100_000 {
		s.Errorf("%s read %d rows", consumer, rows)
	}
}

func TestRouteWithAHundredThousandWaitingOrdersSlowsNoOther(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment,dispatch:72h"), func(s *Shop) { s.Order.MaxBacklog = 5 })
	orders := s.Start()["order"]
	dispatch := s.StartStep("dispatch", nil)
	s.Supply(20, "1600")
	s.Send(Place("first", "rich"))
	s.AwaitTurn("first", "dispatch")
	s.SQL(seedWaiting)

	a := NewAPI(orders)
	sell := func(id string) {
		a.Call(202, "POST", "/v1/orders", Body(Purchase(id, "rich")))
		s.AwaitTurn(id, "dispatch")
		Contains(t, answer(a, 200, id, "dispatch", `{"done": true}`), `"status":"CONFIRMED"`)
	}
	for i := range 12 {
		if i == 6 { // the plans so far were made for an empty table
			s.SQL(`ANALYZE orders, rondo_dispatch.turns, rondo_dispatch.rondo_timers`)
		}
		sell(fmt.Sprint(i))
	}
	orders.Stop()
	dispatch.Stop()
	wantFewRowsRead(s, "order")
	wantFewRowsRead(s, "dispatch")

	orders = s.Start("order")["order"]
	orders.AwaitReadiness("ok")
	const gauges = "rondo_orders_past_limit{consumer=\"order\"} %d\n"
	Contains(t, orders.Get("/metrics"), fmt.Sprintf(gauges, 0), `rondo_orders_waiting{consumer="order"} 100001`)
	stuck := `SELECT stuck FROM (` + strings.ReplaceAll(order.Query("open_orders"), "@stuck_after", "'1 minute'") + `) AS o (status, orders, oldest, stuck)`
	s.Want(stuck, "0")
	s.SQL(`UPDATE orders SET turn_due = now() - interval '1 second' WHERE order_id = 'w-1'`)
	Contains(t, orders.Get("/metrics"), fmt.Sprintf(gauges, 1))
	s.Want(stuck, "1")
}

func TestRouteEndsAtTheOrdersDeadlineIfAStepsWorkerIsDown(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:300ms,payment"), func(s *Shop) { s.Order.Timeout = 300 * time.Millisecond })
	s.Start()
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.Await(`SELECT status, reason, awaiting FROM orders`, "CANCELLING timed_out fraud")

	server := endpoint.Start(VetoPoor, nil)
	s.StartStep("fraud", server)
	s.Await(OrderStates, "CANCELLED timed_out")
	s.Want(StockLevel, "1 0 0")
	Equal(t, "dos past the deadline", server.Records()["A"].Done, 0)
}
