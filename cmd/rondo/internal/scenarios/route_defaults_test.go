package scenarios

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestWorkersWithoutTheVariableKeepToTheRoute(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud,payment"))
	s.startStep("fraud", endpoint.Start(vetoPoor, nil))
	onRoute("")(s)
	s.rondo("migrate")
	s.start()
	s.supply(5, "1000")
	s.send(place("A", "poor"), place("B", "rich"))
	s.await(orderStates, "CANCELLED refused, CONFIRMED")
}

func TestMisspeltRouteVariableIsRefused(t *testing.T) {
	s := newShop(t)
	_, err := testkit.Output(s.deployment("RONDO_ORDER_ROUTES=inventory,fraud,payment", "RONDO_ORDER_PORT=tcp://10.0.0.1:80").Command(t.Context(), "order-worker"))
	contains(t, err.Error(), "RONDO_ORDER_ROUTES: no such setting; rename it to RONDO_ORDER_ROUTE")
}

func (s *shop) startStepAt(name string, serve http.HandlerFunc) {
	server := httptest.NewServer(serve)
	s.Cleanup(server.Close)
	settings := &step.Settings{Name: events.StepName(name), URL: server.URL}
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, step.New(settings)))
	s.run(step.New(settings))
}

func TestRepliesThatAreNoVerdictDecideNothing(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud,payment"))
	s.start()
	s.supply(5, "1000")
	var tries atomic.Int64
	var askedToWait, cameBack atomic.Int64
	s.startStepAt("fraud", func(w http.ResponseWriter, _ *http.Request) {
		switch tries.Add(1) {
		case 1:
			_, _ = io.WriteString(w, "<!DOCTYPE html><title>Sign in</title>")
		case 2:
			w.WriteHeader(http.StatusUnprocessableEntity)
			_, _ = io.WriteString(w, `{"detail": [{"msg": "field required"}]}`)
		case 3:
			askedToWait.Store(time.Now().UnixMilli())
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			cameBack.Store(time.Now().UnixMilli())
			w.WriteHeader(http.StatusCreated)
		}
	})
	s.send(place("A", "rich"))
	s.await(orderStates, "CONFIRMED")
	equal(t, "tries", tries.Load(), 4)
	equal(t, "it waited as it was asked to", cameBack.Load()-askedToWait.Load() >= 1000, true)
}

func TestStepWithoutItsURLStillOwesTheEndpointItsUndo(t *testing.T) {
	s := newShop(t, onRoute("inventory,pack:1h,review:1h,payment"))
	s.settings.MaxBackoff = 200 * time.Millisecond
	s.start()
	s.supply(5, "1000")
	s.startStep("review", nil)
	packer := endpoint.Start(approveAll, nil)
	w := s.startStep("pack", packer)
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	w.stop()

	w = s.startStep("pack", nil)
	s.send(cancelOf("A"))
	s.await(`SELECT last_error FROM rondo_pack.rondo_calls`, "RONDO_STEP_URL is not set")
	s.want(orderStates, "CANCELLING requested")
	w.stop()
	s.startStep("pack", packer)
	s.await(orderStates, "CANCELLED requested")
	equal(t, "undone at the endpoint", packer.Records()["A"].Undone, 1)
}

func TestTimeoutBoundsPaymentWhateverTheStepsLimits(t *testing.T) {
	t.Parallel()
	for _, route := range []string{"inventory,payment,dispatch:72h", "inventory,dispatch:72h,payment"} {
		t.Run(route, func(t *testing.T) {
			s := newShop(t, onRoute(route))
			s.order.Timeout = 3 * time.Second
			s.start("order", "inventory")
			s.startStep("dispatch", endpoint.Start(approveAll, nil))
			s.send(delivery(5), deposit("1000"))
			s.await(stockLevel, "5 0 0")
			s.send(place("A", "rich"))
			s.await(orderStates, "CANCELLING timed_out")
			s.start("payment")
			s.await(orderStates, "CANCELLED timed_out")
			s.want(`SELECT status FROM payments`, "VOID")
		})
	}
}

func TestStepsOwnTurnOutlastsTheTimeout(t *testing.T) {
	s := newShop(t, onRoute("inventory,review:72h,payment"))
	s.start()
	s.startStep("review", nil)
	s.supply(5, "1000")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	s.want(`SELECT deadline > now() + interval '71 hours' FROM orders`, "t")
}

func TestStepIsRetiredOnlyOnceNoOrderNeedsIt(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:72h,review:72h,payment"))
	workers := s.start()
	s.supply(5, "1000")
	s.startStep("review", nil)
	checker := endpoint.Start(approveAll, nil)
	w := s.startStep("fraud", checker)
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	s.drain("fraud")
	w.stop()
	const retire = "consumer retire fraud --skip-unread --execute"
	contains(t, s.rondoFails(1, retire), "a place on the route", "1 open order")

	workers["order"].stop()
	onRoute("inventory,review:72h,payment")(s)
	s.start("order")["order"].awaitReadiness("ok")
	s.rondo("order step A --step review --done --wait")
	s.await(orderStates, "CONFIRMED")
	s.rondo(retire)

	s.startStep("fraud", checker).awaitReadiness("rondo recover --consumer fraud")
	s.rondo("recover --consumer fraud --wait")
	equal(t, "requests for the old order", checker.Records()["A"].Tries, 1)
}
