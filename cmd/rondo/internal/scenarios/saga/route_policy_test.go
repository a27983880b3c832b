package saga

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

func TestRouteGoesOnWithoutAStepThatMayFail(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:300ms:continue:no-undo,payment"))
	a := NewAPI(s.Start()["order"])
	server := endpoint.Start(ApproveAll, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: true} })
	fraud := s.StartStep("fraud", server)
	s.Supply(3, "160")

	s.Send(Place("endpoint-down", "rich"))
	Contains(t, a.Call(200, "GET", "/v1/orders/endpoint-down?wait=60s", ""), `"status":"CONFIRMED"`, `"unchecked":["fraud"]`)
	Contains(t, s.AwaitSettled("endpoint-down").Sentence, "CONFIRMED (unchecked by fraud)")

	fraud.Stop()
	Contains(t, s.Rondo("order place --id worker-down --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED", "unchecked by fraud")
	Contains(t, s.Rondo("order place --id declined --customer poor --currency GBP --line B-201=1@80 --wait"), "CANCELLED (payment_declined)")
	s.Want(StockLevel, "1 0 2")
	Equal(t, "commands to the step", len(s.Read(events.StepCommands)), 0)

	s.StartStep("fraud", endpoint.Start(ApproveAll, nil))
	s.Drain("order", "fraud")
	s.Await(`SELECT count(*) FROM rondo_fraud.turns WHERE record->'placed' IS NOT NULL`, "0")
	s.Rondo("reconcile --older-than 0s")

	Contains(t, answer(a, 409, "worker-down", "fraud", `{"cause": "stolen card"}`), "a refusal goes to a person")
	s.Await(`SELECT key, type FROM rondo_order.rondo_dead_letters WHERE last_error LIKE '%take the order back%'`, "worker-down rondo.step.refused")
}

func TestRouteHeedsAVerdictThatComesLate(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:300ms:continue,payment,dispatch:1h"))
	a := NewAPI(s.Start()["order"])
	late := make(chan struct{})
	server := endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		if r.Order.ID == "refused" {
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
		}
		return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
	}, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Stall: func() { <-late }} })
	s.StartStep("fraud", server)
	s.StartStep("dispatch", nil)
	s.Supply(2, "160")
	s.Send(Place("passed", "rich"), Place("refused", "rich"))
	for _, id := range []string{"passed", "refused"} {
		s.AwaitTurn(id, "dispatch")
		s.AwaitStep(id, "fraud", step.TimedOut)
	}
	close(late)

	s.Await(`SELECT status, reason, progress->'unchecked', progress->'results' FROM orders ORDER BY order_id`,
		`PENDING   {"fraud":{"risk":"low"}}, CANCELLED refused ["fraud"]`)
	a.Call(202, "POST", "/v1/orders/passed/cancel", "")
	s.Await(OrderStates, "CANCELLED requested, CANCELLED refused")
	Equal(t, "undos of the late success", server.Records()["passed"].Undone, 1)
	s.Want(richBalance, "16000")
	wantNoLetters(s, "fraud", "dispatch")
}

func TestRouteLimitIsExtendedByAPerson(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review:1h,payment,dispatch:1h"))
	a := NewAPI(s.Start()["order"])
	s.StartStep("review", nil)
	s.StartStep("dispatch", nil)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")

	Contains(t, s.Rondo("order extend A --for 47h --by ann"), "now has 48h0m0s at review")
	const hours = `round(extract(epoch FROM %s - now()) / 3600)`
	s.Await(`SELECT `+strings.Replace(hours, "%s", "due_at", 1)+` FROM rondo_review.rondo_timers`, "48")
	s.Want(`SELECT `+strings.Replace(hours, "%s", "turn_due", 1)+`, `+strings.Replace(hours, "%s", "deadline", 1)+` FROM orders`, "48 49")
	Contains(t, s.Rondo("explain A"), "ann", "extended the limit of review")

	Contains(t, a.Call(409, "POST", "/v1/orders/A/steps/review/limit", `{"limit_ms": 1000}`), "can only be raised")
	for range 2 {
		Contains(t, a.Call(202, "POST", "/v1/orders/A/steps/dispatch/limit", `{"limit_ms": 10800000}`), `"name":"dispatch","limit_ms":10800000`)
	}
	s.Await(`SELECT record->>'limit_ms' FROM rondo_dispatch.turns`, "10800000")
	answer(a, 200, "A", "review", `{"done": true}`)
	s.Await(`SELECT `+strings.Replace(hours, "%s", "due_at", 1)+` FROM rondo_dispatch.rondo_timers`, "3")
	Contains(t, s.RondoFails(1, "order extend A --step review --for 1h"), "has passed review")

	c := s.Console()
	Contains(t, c.Page("/order?id=A"), "More time for dispatch")
	Contains(t, c.Page("/order/confirm?id=A&step=dispatch&action=extend&for=2h"), "another 2h0m0s at dispatch")
}

func TestWarehouseFindsItsPaidOrdersWithATokenOfItsOwn(t *testing.T) {
	const token = "the-token-of-the-warehouse"
	s := NewShop(t, OnRoute("inventory,payment,dispatch:1h"))
	master := s.StartAPIs("steps:write:dispatch=" + token)
	warehouse := master
	warehouse.Token = token
	h := NewHerald(s, Take)
	h.Begin()
	s.StartStep("dispatch", nil)
	s.Supply(5, "1000")
	s.Rondo("location add leeds")
	s.Rondo("stock transfer --sku B-201 --quantity 1 --from default --to leeds --ref van --wait")

	fromLeeds := func(id string) string {
		order := Purchase(id, "rich")
		order.Locations, order.OnlyLocations = []events.Location{"leeds"}, true
		return Body(order)
	}
	master.Post(202, "/v1/orders", fromLeeds("L"))
	master.Post(202, "/v1/orders", Body(Purchase("D", "rich")))
	for _, id := range []string{"L", "D"} {
		Contains(t, master.Get(200, "/v1/orders/"+id+"?wait=60s&until=paid"), `"status":"PENDING"`, `"paid":true`)
		s.AwaitTurn(id, "dispatch")
	}
	Contains(t, master.Buy("none-left", fromLeeds("none-left")), `"reason":"out_of_stock"`, `"paid":false`)
	Equal(t, "notices", h.Sent(3), "order.cancelled none-left, order.paid D, order.paid L")

	Equal(t, "waiting at leeds", walk(warehouse, "/v1/orders?step=dispatch&location=leeds", "order_id"), "L")
	Omits(t, s.Rondo("order list --step dispatch --location default"), "\nL ")
	warehouse.Get(403, "/v1/orders")
	warehouse.Get(403, "/v1/orders?step=fraud")
	warehouse.Post(403, "/v1/orders/L/steps/fraud", `{"done": true}`)
	Contains(t, warehouse.Post(200, "/v1/orders/L/steps/dispatch?wait=60s", `{"done": true}`), `"status":"CONFIRMED"`)

	s.Rondo("location close default")
	Contains(t, master.Get(200, "/v1/stock/B-201"), `"sku":"B-201","available":0,`, `"unavailable":3`)
	Contains(t, s.Rondo("stock list --json"), `"available":0,`, `"unavailable":3`)
}
