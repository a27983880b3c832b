package scenarios

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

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
func (s *shop) wantFewRowsRead(consumer string) {
	s.Helper()
	s.await(`SELECT count(*) FROM pg_stat_activity
		WHERE datname = current_database() AND application_name = 'rondo `+consumer+`'`, "0")
	read := s.sql(`SELECT sum(seq_tup_read) + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE schemaname = t.schemaname)
		FROM pg_stat_user_tables t WHERE schemaname = 'rondo_` + consumer + `' GROUP BY schemaname`)
	s.Logf("%s read %s rows", consumer, read)
	if rows := must(strconv.Atoi(read)); rows == 0 || rows >= 100_000 {
		s.Errorf("%s read %d rows", consumer, rows)
	}
}

func TestRouteWithAHundredThousandWaitingOrdersSlowsNoOther(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,dispatch:72h"), func(s *shop) { s.order.MaxBacklog = 5 })
	orders := s.start()["order"]
	dispatch := s.startStep("dispatch", nil)
	s.supply(20, "1600")
	s.send(place("first", "rich"))
	s.awaitTurn("first", "dispatch")
	s.sql(seedWaiting)

	a := newAPI(orders)
	sell := func(id string) {
		a.call(202, "POST", "/v1/orders", body(purchase(id, "rich")))
		s.awaitTurn(id, "dispatch")
		contains(t, a.answer(200, id, "dispatch", `{"done": true}`), `"status":"CONFIRMED"`)
	}
	for i := range 12 {
		if i == 6 { // the plans so far were made for an empty table
			s.sql(`ANALYZE orders, rondo_dispatch.turns, rondo_dispatch.rondo_timers`)
		}
		sell(fmt.Sprint(i))
	}
	orders.stop()
	dispatch.stop()
	s.wantFewRowsRead("order")
	s.wantFewRowsRead("dispatch")

	orders = s.start("order")["order"]
	orders.awaitReadiness("ok")
	const gauges = "rondo_orders_past_limit{consumer=\"order\"} %d\n"
	contains(t, orders.get("/metrics"), fmt.Sprintf(gauges, 0), `rondo_orders_waiting{consumer="order"} 100001`)
	stuck := `SELECT stuck FROM (` + strings.ReplaceAll(order.Query("open_orders"), "@stuck_after", "'1 minute'") + `) AS o (status, orders, oldest, stuck)`
	s.want(stuck, "0")
	s.sql(`UPDATE orders SET turn_due = now() - interval '1 second' WHERE order_id = 'w-1'`)
	contains(t, orders.get("/metrics"), fmt.Sprintf(gauges, 1))
	s.want(stuck, "1")
}

func TestRouteEndsAtTheOrdersDeadlineIfAStepsWorkerIsDown(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:300ms,payment"), func(s *shop) { s.order.Timeout = 300 * time.Millisecond })
	s.start()
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.await(`SELECT status, reason, awaiting FROM orders`, "CANCELLING timed_out fraud")

	server := endpoint.Start(vetoPoor, nil)
	s.startStep("fraud", server)
	s.await(orderStates, "CANCELLED timed_out")
	s.want(stockLevel, "1 0 0")
	equal(t, "dos past the deadline", server.Records()["A"].Done, 0)
}
