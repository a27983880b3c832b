package saga

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestWorkersWithoutTheVariableKeepToTheRoute(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud,payment"))
	s.StartStep("fraud", endpoint.Start(VetoPoor, nil))
	OnRoute("")(s)
	s.Rondo("migrate")
	s.Start()
	s.Supply(5, "1000")
	s.Send(Place("A", "poor"), Place("B", "rich"))
	s.Await(OrderStates, "CANCELLED refused, CONFIRMED")
}

func TestMisspeltRouteVariableIsRefused(t *testing.T) {
	s := NewShop(t)
	_, err := testkit.Output(s.Deployment("RONDO_ORDER_ROUTES=inventory,fraud,payment", "RONDO_ORDER_PORT=tcp://10.0.0.1:80").Command(t.Context(), "order-worker"))
	Contains(t, err.Error(), "RONDO_ORDER_ROUTES: no such setting; rename it to RONDO_ORDER_ROUTE")
}

func startStepAt(s *Shop, name string, serve http.HandlerFunc) {
	server := httptest.NewServer(serve)
	s.Cleanup(server.Close)
	settings := &step.Settings{Name: events.StepName(name), URL: server.URL}
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, step.New(settings)))
	s.RunWorker(step.New(settings))
}

func TestRepliesThatAreNoVerdictDecideNothing(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud,payment"))
	s.Start()
	s.Supply(5, "1000")
	var tries atomic.Int64
	var askedToWait, cameBack atomic.Int64
	startStepAt(s, "fraud", func(w http.ResponseWriter, _ *http.Request) {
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
	s.Send(Place("A", "rich"))
	s.Await(OrderStates, "CONFIRMED")
	Equal(t, "tries", tries.Load(), 4)
	Equal(t, "it waited as it was asked to", cameBack.Load()-askedToWait.Load() >= 1000, true)
}

func TestStepWithoutItsURLStillOwesTheEndpointItsUndo(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,pack:1h,review:1h,payment"))
	s.Settings.MaxBackoff = 200 * time.Millisecond
	s.Start()
	s.Supply(5, "1000")
	s.StartStep("review", nil)
	packer := endpoint.Start(ApproveAll, nil)
	w := s.StartStep("pack", packer)
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	w.Stop()

	w = s.StartStep("pack", nil)
	s.Send(CancelOf("A"))
	s.Await(`SELECT last_error FROM rondo_pack.rondo_calls`, "RONDO_STEP_URL is not set")
	s.Want(OrderStates, "CANCELLING requested")
	w.Stop()
	s.StartStep("pack", packer)
	s.Await(OrderStates, "CANCELLED requested")
	Equal(t, "undone at the endpoint", packer.Records()["A"].Undone, 1)
}

func TestTimeoutBoundsPaymentWhateverTheStepsLimits(t *testing.T) {
	t.Parallel()
	for _, route := range []string{"inventory,payment,dispatch:72h", "inventory,dispatch:72h,payment"} {
		t.Run(route, func(t *testing.T) {
			s := NewShop(t, OnRoute(route))
			s.Order.Timeout = 3 * time.Second
			s.Start("order", "inventory")
			s.StartStep("dispatch", endpoint.Start(ApproveAll, nil))
			s.Send(Delivery(5), Deposit("1000"))
			s.Await(StockLevel, "5 0 0")
			s.Send(Place("A", "rich"))
			s.Await(OrderStates, "CANCELLING timed_out")
			s.Start("payment")
			s.Await(OrderStates, "CANCELLED timed_out")
			s.Want(`SELECT status FROM payments`, "VOID")
		})
	}
}

func TestStepsOwnTurnOutlastsTheTimeout(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review:72h,payment"))
	s.Start()
	s.StartStep("review", nil)
	s.Supply(5, "1000")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	s.Want(`SELECT deadline > now() + interval '71 hours' FROM orders`, "t")
}

func TestStepIsRetiredOnlyOnceNoOrderNeedsIt(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:72h,review:72h,payment"))
	workers := s.Start()
	s.Supply(5, "1000")
	s.StartStep("review", nil)
	checker := endpoint.Start(ApproveAll, nil)
	w := s.StartStep("fraud", checker)
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	s.Drain("fraud")
	w.Stop()
	const retire = "consumer retire fraud --skip-unread --execute"
	Contains(t, s.RondoFails(1, retire), "a place on the route", "1 open order")

	workers["order"].Stop()
	OnRoute("inventory,review:72h,payment")(s)
	s.Start("order")["order"].AwaitReadiness("ok")
	s.Rondo("order step A --step review --done --wait")
	s.Await(OrderStates, "CONFIRMED")
	s.Rondo(retire)

	s.StartStep("fraud", checker).AwaitReadiness("rondo recover --consumer fraud")
	s.Rondo("recover --consumer fraud --wait")
	Equal(t, "requests for the old order", checker.Records()["A"].Tries, 1)
}
