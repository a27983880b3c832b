package scenarios

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/rig/endpoint"
)

// changeRoute does what the manual says: it migrates, and restarts the order and payment workers with a route.
func (s *shop) changeRoute(workers map[string]*worker, route string) {
	onRoute(route)(s)
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, s.consumer("order"), s.consumer("payment")))
	for _, name := range []string{"payment", "order"} {
		workers[name].stop()
		workers[name] = s.run(s.consumer(name))
	}
}

func TestRouteThatIsBadIsRefusedAtStartByName(t *testing.T) {
	d := shipped(t, "RONDO_STEP_NAME=fraud")
	for _, bad := range []struct{ program, route, why string }{
		{"order-worker", "fraud,inventory,payment", `must begin with inventory, not "fraud"`},
		{"inventory-worker", "inventory,fraud,payment,fraud", `"fraud" is on the route twice`},
		{"payment-worker", "inventory,Fraud,payment", `step "Fraud" must be a lower-case letter`},
		{"step-worker", "inventory,fraud:soon,payment", `the limit of "fraud" is "soon"`},
	} {
		start := d.Command(t.Context(), bad.program)
		start.Env = append(start.Env, "RONDO_ORDER_ROUTE="+bad.route)
		_, err := rig.Output(start)
		contains(t, fmt.Sprint(err), "exit status 2", "RONDO_ORDER_ROUTE: ", bad.why)
	}
}

func TestRouteChangesOnlyForNewOrders(t *testing.T) {
	s := newShop(t)
	workers := s.start()
	s.supply(4, "320")
	workers["inventory"].stop()
	s.send(place("1 before", "rich"))
	s.await(orderStates, "PENDING")

	s.changeRoute(workers, "inventory,review,payment")
	s.start("inventory")
	s.startStep("review", nil)
	s.send(place("2 reviewed", "rich"))
	s.awaitTurn("2 reviewed", "review")
	s.await(orderStates, "CONFIRMED, PENDING")

	s.changeRoute(workers, "")
	workers["order"].awaitReadiness("1 open orders have steps: give every worker RONDO_ORDER_ROUTE=inventory,payment")

	s.changeRoute(workers, "inventory,payment")
	s.send(place("3 after", "rich"))
	s.await(orderStates, "CONFIRMED, PENDING, CONFIRMED")
	newAPI(workers["order"]).call(200, "POST", "/v1/orders/2%20reviewed/steps/review?wait=60s", `{"done": true}`)
	s.await(orderStates, "CONFIRMED, CONFIRMED, CONFIRMED")
	s.wantNoLetters("review")
	s.want(`SELECT status FROM rondo_review.turns ORDER BY order_id`, "SKIPPED, DONE, SKIPPED")
	for _, record := range s.read(events.OrderEvents) {
		placed := record.Headers.Get("ce_type") == "rondo.order.placed"
		routed := strings.Contains(string(record.Value), `"route"`)
		equal(t, string(record.Value)+" has a route", routed, placed && string(record.Key) == "2 reviewed")
	}
}

func TestRouteWaitsUntilTheUpgradeIsFinished(t *testing.T) {
	s := bareShop(t, onRoute("inventory,fraud,payment"))
	s.sql(strings.ReplaceAll(string(must(os.ReadFile(dumpFile))), dumpPrefix, s.settings.TopicPrefix+"."))
	s.rondo("migrate")
	var workers []*worker
	for _, name := range participants {
		c := s.consumer(name)
		if setting, isInventory := c.Settings.(*events.RouteSetting); isInventory {
			*setting = s.order.RouteSetting
		}
		must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
		w := s.run(c)
		w.awaitReadiness("RONDO_ORDER_ROUTE is set, which older workers would get wrong")
		w.awaitReadiness("rondo upgrade finish --consumer " + name)
		workers = append(workers, w)
	}
	s.startStep("fraud", endpoint.Start(vetoPoor, nil))
	refused, _ := workers[0].request("POST", "/v1/orders", body(purchase("new", "poor")))
	equal(t, "status", refused.StatusCode, 503)

	s.rondo("upgrade finish --execute")
	newAPI(workers[0]).call(202, "POST", "/v1/orders", body(purchase("new", "poor")))
	s.await(`SELECT status, reason FROM orders WHERE order_id IN ('new', 'parked') ORDER BY order_id`,
		"CANCELLED refused, CONFIRMED")
}

// seedWaiting stores copies of an order that awaits a step, as the order worker would have.
const seedWaiting = `
	INSERT INTO orders (order_id, status, awaiting, reason, customer_id, currency, total, digest, content,
		deadline, placed_at, updated_at, progress, turn, turn_due)
	SELECT 'w-' || n, status, awaiting, reason, customer_id, currency, total, digest, json_build_object('order_id', 'w-' || n),
		deadline - waited, placed_at - waited, updated_at - waited, progress, turn, turn_due - waited
	FROM orders, generate_series(1, 100000) AS n, make_interval(secs => n) AS waited`

// ordersRead counts the rows and index entries of orders that have been read, by connections that have ended.
const ordersRead = `SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i WHERE i.relid = t.relid)
	FROM pg_stat_user_tables t WHERE relid = 'rondo_order.orders'::regclass`

func TestRouteWithAHundredThousandWaitingOrdersSlowsNoOther(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,dispatch:72h"), func(s *shop) { s.order.MaxBacklog = 5 })
	orders := s.start()["order"]
	s.startStep("dispatch", nil)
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
			s.sql(`ANALYZE orders`)
		}
		sell(fmt.Sprint(i))
	}
	orders.stop()
	s.await(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'rondo order'`, "0")
	if read := must(strconv.Atoi(s.sql(ordersRead))); read > 50_000 {
		t.Errorf("the order worker read %d rows, and so went through the waiting orders", read)
	}

	orders = s.start("order")["order"]
	orders.awaitReadiness("ok")
	const gauges = "rondo_orders_past_limit{consumer=\"order\"} %d\n"
	contains(t, orders.get("/metrics"), fmt.Sprintf(gauges, 0), `rondo_orders_waiting{consumer="order"} 100001`)
	const stuck = `SELECT stuck FROM open_orders('1 minute')`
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
