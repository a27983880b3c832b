package saga

import (
	"net/http"
	"sync/atomic"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// answer posts an answer for a step, and waits for its fate.
func answer(a API, status int, id, name, answer string) string {
	a.Helper()
	return a.Call(status, "POST", "/v1/orders/"+id+"/steps/"+name+"?wait=60s", answer)
}

func TestRouteSaysWhatBecameOfEachAnswer(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review,payment,dispatch"))
	a := NewAPI(s.Start()["order"])
	s.StartStep("review", endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusAccepted}
	}, nil))
	s.StartStep("dispatch", nil)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")

	const done, scanned = `{"done": true}`, `{"done": true, "result": {"parcel": "P-77"}, "by": "ann"}`
	Contains(t, answer(a, 409, "A", "dispatch", done), `"answer":"too_early"`, "the turn of review")
	Contains(t, answer(a, 404, "A", "carrier", done), "no such step")
	Contains(t, answer(a, 404, "A", "payment", done), "Rondo's own")
	Contains(t, answer(a, 404, "B", "review", done), "no such order")
	Contains(t, answer(a, 400, "A", "review", `{}`), "either")
	Contains(t, answer(a, 400, "A", "review", `{"done": true, "cause": "no"}`), "either")
	Contains(t, answer(a, 400, "A", "review", `{"done": true, "step": "dispatch"}`), "not the one in the path")

	Contains(t, answer(a, 200, "A", "review", done), `"answer":"taken"`)
	Contains(t, answer(a, 409, "A", "review", `{"cause": "no"}`), `"answer":"overruled"`)
	s.AwaitTurn("A", "dispatch")
	s.Want(OrderStates, "PENDING") // the early answer was not kept
	for range 2 {
		Contains(t, answer(a, 200, "A", "dispatch", scanned), `"status":"CONFIRMED"`, `"dispatch":{"parcel":"P-77"}`)
	}
	answer(a, 200, "A", "dispatch", `{"done": true, "result": { "parcel" : "P\u002d77" }}`)
	Contains(t, answer(a, 409, "A", "dispatch", `{"done": true, "result": {"parcel": "P-78"}}`), `"answer":"overruled"`)
	Contains(t, s.RondoFails(1, "order step A --step dispatch --done --result 78"), "one with another result")
	wantNoLetters(s, "review", "dispatch")
	s.Want(StockLevel, "0 0 1")
}

func TestRouteTakesNoAnswerOnceTheOrderIsBeingCancelled(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment,dispatch"))
	a := NewAPI(s.Start()["order"])
	dispatch := s.StartStep("dispatch", nil)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "dispatch")

	// The answer is on its way when the cancel comes, so the step succeeds, and must be undone.
	dispatch.Stop()
	Contains(t, a.Call(202, "POST", "/v1/orders/A/steps/dispatch?wait=0s", `{"done": true}`), `"answer":"undecided"`)
	a.Call(202, "POST", "/v1/orders/A/cancel", "")
	Contains(t, answer(a, 409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`, "as requested")

	s.StartStep("dispatch", nil)
	s.Await(OrderStates, "CANCELLED requested")
	awaitStepEvents(s, "succeeded undone")
	Contains(t, answer(a, 409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`)
	s.Want(richBalance, "8000")
	wantNoLetters(s, "dispatch")
}

func TestRouteCancelsAnOrderAtItsStepsLimit(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment,dispatch:300ms"), WithFee)
	a := NewAPI(s.Start()["order"])
	s.StartStep("dispatch", nil)
	s.Supply(1, "81")
	s.Send(Place("A", "rich"))

	Contains(t, a.Call(200, "GET", "/v1/orders/A?wait=60s", ""), `"reason":"timed_out","paid":false,"step":"dispatch"`)
	s.Want(undosInOrder, "dispatch, refund, release") // a timeout is not a no
	s.AwaitStep("A", "dispatch", step.Undone)
	s.Want(richBalance, "8100")
	Contains(t, answer(a, 409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`, "as timed_out")
}

func TestRouteUndoesAnAcceptedDoThatAPersonRefuses(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review,payment"))
	var up atomic.Bool
	server := endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusAccepted}
	}, func(r endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: r.Action == "undo" && !up.Load()} })
	a := NewAPI(s.Start()["order"])
	s.StartStep("review", server)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")

	answer(a, 200, "A", "review", `{"cause": "no"}`)
	s.Await(OrderStates, "CANCELLED refused")
	s.Await(`SELECT record->>'ended', record->'placed'->>'customer_id' FROM rondo_review.turns`, "true rich")
	Contains(t, s.RondoFails(1, "reconcile --older-than 0s"), "cancelled_step_not_undone", "not yet undone at its endpoint")

	Contains(t, s.RondoFails(1, "reconcile --older-than 0s --repair"), "would send step.undo again")
	up.Store(true)
	s.Await(`SELECT status FROM rondo_review.turns WHERE NOT owes_undo AND record->'placed' IS NULL`, "REFUSED")
	Equal(t, "undos", server.Records()["A"].Undone, 1)
	s.Rondo("reconcile --older-than 0s")
}
