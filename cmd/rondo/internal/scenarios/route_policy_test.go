package scenarios

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestRouteGoesOnWithoutAStepThatMayFail(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:300ms:continue:no-undo,payment"))
	a := newAPI(s.start()["order"])
	server := endpoint.Start(approveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: true} })
	fraud := s.startStep("fraud", server)
	s.supply(3, "160")

	s.send(place("endpoint-down", "rich"))
	contains(t, a.call(200, "GET", "/v1/orders/endpoint-down?wait=60s", ""), `"status":"CONFIRMED"`, `"unchecked":["fraud"]`)
	contains(t, s.awaitSettled("endpoint-down").Sentence, "CONFIRMED (unchecked by fraud)")

	fraud.stop()
	contains(t, s.rondo("order place --id worker-down --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED", "unchecked by fraud")
	contains(t, s.rondo("order place --id declined --customer poor --currency GBP --line B-201=1@80 --wait"), "CANCELLED (payment_declined)")
	s.want(stockLevel, "1 0 2")
	equal(t, "commands to the step", len(s.read(events.StepCommands)), 0)

	s.startStep("fraud", endpoint.Start(approveAll, nil))
	s.drain("order", "fraud")
	s.await(`SELECT count(*) FROM rondo_fraud.turns WHERE record->'placed' IS NOT NULL`, "0")
	s.rondo("reconcile --older-than 0s")

	contains(t, a.answer(409, "worker-down", "fraud", `{"cause": "stolen card"}`), "a refusal goes to a person")
	s.await(`SELECT key, type FROM rondo_order.rondo_dead_letters WHERE last_error LIKE '%take the order back%'`, "worker-down rondo.step.refused")
}

func TestRouteHeedsAVerdictThatComesLate(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:300ms:continue,payment,dispatch:1h"))
	a := newAPI(s.start()["order"])
	late := make(chan struct{})
	server := endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		if r.Order.ID == "refused" {
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
		}
		return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
	}, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Stall: func() { <-late }} })
	s.startStep("fraud", server)
	s.startStep("dispatch", nil)
	s.supply(2, "160")
	s.send(place("passed", "rich"), place("refused", "rich"))
	for _, id := range []string{"passed", "refused"} {
		s.awaitTurn(id, "dispatch")
		s.awaitStep(id, "fraud", step.TimedOut)
	}
	close(late)

	s.await(`SELECT status, reason, progress->'unchecked', progress->'results' FROM orders ORDER BY order_id`,
		`PENDING   {"fraud":{"risk":"low"}}, CANCELLED refused ["fraud"]`)
	a.call(202, "POST", "/v1/orders/passed/cancel", "")
	s.await(orderStates, "CANCELLED requested, CANCELLED refused")
	equal(t, "undos of the late success", server.Records()["passed"].Undone, 1)
	s.want(richBalance, "16000")
	s.wantNoLetters("fraud", "dispatch")
}

func TestRouteLimitIsExtendedByAPerson(t *testing.T) {
	s := newShop(t, onRoute("inventory,review:1h,payment,dispatch:1h"))
	a := newAPI(s.start()["order"])
	s.startStep("review", nil)
	s.startStep("dispatch", nil)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")

	contains(t, s.rondo("order extend A --for 47h --by ann"), "now has 48h0m0s at review")
	const hours = `round(extract(epoch FROM %s - now()) / 3600)`
	s.await(`SELECT `+strings.Replace(hours, "%s", "due_at", 1)+` FROM rondo_review.rondo_timers`, "48")
	s.want(`SELECT `+strings.Replace(hours, "%s", "turn_due", 1)+`, `+strings.Replace(hours, "%s", "deadline", 1)+` FROM orders`, "48 49")
	contains(t, s.rondo("explain A"), "ann", "extended the limit of review")

	contains(t, a.call(409, "POST", "/v1/orders/A/steps/review/limit", `{"limit_ms": 1000}`), "can only be raised")
	for range 2 {
		contains(t, a.call(202, "POST", "/v1/orders/A/steps/dispatch/limit", `{"limit_ms": 10800000}`), `"name":"dispatch","limit_ms":10800000`)
	}
	s.await(`SELECT record->>'limit_ms' FROM rondo_dispatch.turns`, "10800000")
	a.answer(200, "A", "review", `{"done": true}`)
	s.await(`SELECT `+strings.Replace(hours, "%s", "due_at", 1)+` FROM rondo_dispatch.rondo_timers`, "3")
	contains(t, s.rondoFails(1, "order extend A --step review --for 1h"), "has passed review")

	c := s.console()
	contains(t, c.page("/order?id=A"), "More time for dispatch")
	contains(t, c.page("/order/confirm?id=A&step=dispatch&action=extend&for=2h"), "another 2h0m0s at dispatch")
}

func TestWarehouseFindsItsPaidOrdersWithATokenOfItsOwn(t *testing.T) {
	const token = "the-token-of-the-warehouse"
	s := newShop(t, onRoute("inventory,payment,dispatch:1h"))
	master := s.startAPIs("steps:write:dispatch=" + token)
	warehouse := master
	warehouse.token = token
	h := newHerald(s, take)
	h.begin()
	s.startStep("dispatch", nil)
	s.supply(5, "1000")
	s.rondo("location add leeds")
	s.rondo("stock transfer --sku B-201 --quantity 1 --from default --to leeds --ref van --wait")

	fromLeeds := func(id string) string {
		order := purchase(id, "rich")
		order.Locations, order.OnlyLocations = []events.Location{"leeds"}, true
		return body(order)
	}
	master.post(202, "/v1/orders", fromLeeds("L"))
	master.post(202, "/v1/orders", body(purchase("D", "rich")))
	for _, id := range []string{"L", "D"} {
		contains(t, master.get(200, "/v1/orders/"+id+"?wait=60s&until=paid"), `"status":"PENDING"`, `"paid":true`)
		s.awaitTurn(id, "dispatch")
	}
	contains(t, master.buy("none-left", fromLeeds("none-left")), `"reason":"out_of_stock"`, `"paid":false`)
	equal(t, "notices", h.sent(3), "order.cancelled none-left, order.paid D, order.paid L")

	equal(t, "waiting at leeds", warehouse.walk("/v1/orders?step=dispatch&location=leeds", "order_id"), "L")
	omits(t, s.rondo("order list --step dispatch --location default"), "\nL ")
	warehouse.get(403, "/v1/orders")
	warehouse.get(403, "/v1/orders?step=fraud")
	warehouse.post(403, "/v1/orders/L/steps/fraud", `{"done": true}`)
	contains(t, warehouse.post(200, "/v1/orders/L/steps/dispatch?wait=60s", `{"done": true}`), `"status":"CONFIRMED"`)

	s.rondo("location close default")
	contains(t, master.get(200, "/v1/stock/B-201"), `"sku":"B-201","available":0,`, `"unavailable":3`)
	contains(t, s.rondo("stock list --json"), `"available":0,`, `"unavailable":3`)
}
