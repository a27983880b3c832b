package saga

import (
	"fmt"
	"io"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// changeRoute does what the manual says: it migrates, and restarts the order and payment workers with a route.
func changeRoute(s *Shop, workers map[string]*Worker, route string) {
	OnRoute(route)(s)
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, s.Consumer("order"), s.Consumer("payment")))
	for _, name := range []string{"payment", "order"} {
		workers[name].Stop()
		workers[name] = s.RunWorker(s.Consumer(name))
	}
}

func TestRouteThatIsBadIsRefusedAtStartByName(t *testing.T) {
	d := Shipped(t, "RONDO_STEP_NAME=fraud")
	for _, bad := range []struct{ program, route, why string }{
		{"order-worker", "fraud,inventory,payment", `must begin with inventory, not "fraud"`},
		{"inventory-worker", "inventory,fraud,payment,fraud", `"fraud" is on the route twice`},
		{"payment-worker", "inventory,Fraud,payment", `step "Fraud" must be a lower-case letter`},
		{"step-worker", "inventory,fraud:soon,payment", `the limit of "fraud" is "soon"`},
	} {
		start := d.Command(t.Context(), bad.program)
		start.Env = append(start.Env, "RONDO_ORDER_ROUTE="+bad.route)
		_, err := testkit.Output(start)
		Contains(t, fmt.Sprint(err), "exit status 2", "RONDO_ORDER_ROUTE: ", bad.why)
	}
}

func TestRouteChangesOnlyForNewOrders(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	s.Supply(4, "320")
	workers["inventory"].Stop()
	s.Send(Place("1 before", "rich"))
	s.Await(OrderStates, "PENDING")

	changeRoute(s, workers, "inventory,review,payment")
	s.Start("inventory")
	s.StartStep("review", nil)
	s.Send(Place("2 reviewed", "rich"))
	s.AwaitTurn("2 reviewed", "review")
	s.Await(OrderStates, "CONFIRMED, PENDING")

	changeRoute(s, workers, "inventory,payment")
	s.Send(Place("3 after", "rich"))
	s.Await(OrderStates, "CONFIRMED, PENDING, CONFIRMED")
	NewAPI(workers["order"]).Call(200, "POST", "/v1/orders/2%20reviewed/steps/review?wait=60s", `{"done": true}`)
	s.Await(OrderStates, "CONFIRMED, CONFIRMED, CONFIRMED")
	wantNoLetters(s, "review")
	s.Want(`SELECT status FROM rondo_review.turns ORDER BY order_id`, "SKIPPED, DONE, SKIPPED")
	for _, record := range s.Read(events.OrderEvents) {
		placed := record.Headers.Get("ce_type") == "rondo.order.placed"
		routed := strings.Contains(string(record.Value), `"route"`)
		Equal(t, string(record.Value)+" has a route", routed, placed && string(record.Key) == "2 reviewed")
	}
}
