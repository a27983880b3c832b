package scenarios

import (
	"fmt"
	"io"
	"net/http"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// onRoute gives a route to the workers that a shop starts from then on. Pass it to newShop or newTill.
func onRoute(route string) func(*shop) {
	return func(s *shop) {
		s.order.Route = route
		s.payment.Route = route
	}
}

// startStep migrates and runs a step-worker. Without a server it is a step by hand.
func (s *shop) startStep(name events.StepName, server *endpoint.Server) *worker {
	settings := &step.Settings{RouteSetting: s.order.RouteSetting, Name: name}
	if server != nil {
		s.Cleanup(server.Close)
		settings.URL, settings.Secret = server.URL, endpoint.Secret
	}
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, step.New(settings)))
	return s.run(step.New(settings))
}

// vetoPoor is an endpoint's rule: it refuses the customer "poor", and gives all others a result.
func vetoPoor(r endpoint.Request) endpoint.Answer {
	if r.Order.Customer == "poor" {
		return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
	}
	return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
}

// awaitTurn waits until an order awaits a step by hand, and the step knows it.
func (s *shop) awaitTurn(id string, name events.StepName) {
	s.Helper()
	s.await(fmt.Sprintf(`SELECT turn FROM rondo_order.orders WHERE order_id = '%s'`, id), string(name))
	s.awaitStep(id, name, step.Waiting)
}

func (s *shop) awaitStep(id string, name events.StepName, status step.Status) {
	s.Helper()
	s.await(fmt.Sprintf(`SELECT status FROM rondo_%s.turns WHERE order_id = '%s'`, name, id), string(status))
}
