package scenarios

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// answer posts an answer for a step, and waits for its fate.
func (a api) answer(status int, id, name, answer string) string {
	a.Helper()
	return a.call(status, "POST", "/v1/orders/"+id+"/steps/"+name+"?wait=60s", answer)
}

func TestRouteSaysWhatBecameOfEachAnswer(t *testing.T) {
	s := newShop(t, onRoute("inventory,review,payment,dispatch"))
	a := newAPI(s.start()["order"])
	s.startStep("review", endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusAccepted}
	}, nil))
	s.startStep("dispatch", nil)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")

	const done, scanned = `{"done": true}`, `{"done": true, "result": {"parcel": "P-77"}, "by": "ann"}`
	contains(t, a.answer(409, "A", "dispatch", done), `"answer":"too_early"`, "the turn of review")
	contains(t, a.answer(404, "A", "carrier", done), "no such step")
	contains(t, a.answer(404, "A", "payment", done), "Rondo's own")
	contains(t, a.answer(404, "B", "review", done), "no such order")
	contains(t, a.answer(400, "A", "review", `{}`), "either")
	contains(t, a.answer(400, "A", "review", `{"done": true, "cause": "no"}`), "either")
	contains(t, a.answer(400, "A", "review", `{"done": true, "step": "dispatch"}`), "not the one in the path")

	contains(t, a.answer(200, "A", "review", done), `"answer":"taken"`)
	contains(t, a.answer(409, "A", "review", `{"cause": "no"}`), `"answer":"overruled"`)
	s.awaitTurn("A", "dispatch")
	s.want(orderStates, "PENDING") // the early answer was not kept
	for range 2 {
		contains(t, a.answer(200, "A", "dispatch", scanned), `"status":"CONFIRMED"`, `"dispatch":{"parcel":"P-77"}`)
	}
	a.answer(200, "A", "dispatch", `{"done": true, "result": { "parcel" : "P\u002d77" }}`)
	contains(t, a.answer(409, "A", "dispatch", `{"done": true, "result": {"parcel": "P-78"}}`), `"answer":"overruled"`)
	contains(t, s.rondoFails(1, "order step A --step dispatch --done --result 78"), "one with another result")
	s.wantNoLetters("review", "dispatch")
	s.want(stockLevel, "0 0 1")
}

func TestRouteTakesNoAnswerOnceTheOrderIsBeingCancelled(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,dispatch"))
	a := newAPI(s.start()["order"])
	dispatch := s.startStep("dispatch", nil)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "dispatch")

	// The answer is on its way when the cancel comes, so the step succeeds, and must be undone.
	dispatch.stop()
	contains(t, a.call(202, "POST", "/v1/orders/A/steps/dispatch?wait=0s", `{"done": true}`), `"answer":"undecided"`)
	a.call(202, "POST", "/v1/orders/A/cancel", "")
	contains(t, a.answer(409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`, "as requested")

	s.startStep("dispatch", nil)
	s.await(orderStates, "CANCELLED requested")
	s.awaitStepEvents("succeeded undone")
	contains(t, a.answer(409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`)
	s.want(richBalance, "8000")
	s.wantNoLetters("dispatch")
}

func TestRouteCancelsAnOrderAtItsStepsLimit(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,dispatch:300ms"), withFee)
	a := newAPI(s.start()["order"])
	s.startStep("dispatch", nil)
	s.supply(1, "81")
	s.send(place("A", "rich"))

	contains(t, a.call(200, "GET", "/v1/orders/A?wait=60s", ""), `"reason":"timed_out","paid":false,"step":"dispatch"`)
	s.want(undosInOrder, "dispatch, refund, release") // a timeout is not a no
	s.awaitStep("A", "dispatch", step.Undone)
	s.want(richBalance, "8100")
	contains(t, a.answer(409, "A", "dispatch", `{"done": true}`), `"answer":"too_late"`, "as timed_out")
}

func TestRouteUndoesAnAcceptedDoThatAPersonRefuses(t *testing.T) {
	s := newShop(t, onRoute("inventory,review,payment"))
	var up atomic.Bool
	server := endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusAccepted}
	}, func(r endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: r.Action == "undo" && !up.Load()} })
	a := newAPI(s.start()["order"])
	s.startStep("review", server)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")

	a.answer(200, "A", "review", `{"cause": "no"}`)
	s.await(orderStates, "CANCELLED refused")
	s.await(`SELECT record->>'ended', record->'placed'->>'customer_id' FROM rondo_review.turns`, "true rich")
	contains(t, s.rondoFails(1, "reconcile --older-than 0s"), "cancelled_step_not_undone", "not yet undone at its endpoint")

	contains(t, s.rondoFails(1, "reconcile --older-than 0s --repair"), "would send step.undo again")
	up.Store(true)
	s.await(`SELECT status FROM rondo_review.turns WHERE NOT owes_undo AND record->'placed' IS NULL`, "REFUSED")
	equal(t, "undos", server.Records()["A"].Undone, 1)
	s.rondo("reconcile --older-than 0s")
}
