package scenarios

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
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
		_, err := testkit.Output(start)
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
