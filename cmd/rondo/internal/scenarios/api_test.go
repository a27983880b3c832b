package scenarios

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/gorillamux"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// api checks every answer against the OpenAPI document that the worker serves.
type api struct {
	*worker
	routes routers.Router
}

func newAPI(w *worker) api {
	w.awaitReadiness("ok")
	document := must(openapi3.NewLoader().LoadFromData([]byte(w.get("/openapi.yaml"))))
	check(w.T, document.Validate(w.Context()))
	return api{w, must(gorillamux.NewRouter(document))}
}

func (a api) call(status int, method, path, body string, headers ...string) string {
	a.Helper()
	response, answer := a.request(method, path, body, headers...)
	equal(a.T, method+" "+path+": "+answer, response.StatusCode, status)
	route, parameters, err := a.routes.FindRoute(response.Request)
	check(a.T, err)
	asked := &openapi3filter.RequestValidationInput{Request: response.Request, PathParams: parameters, Route: route}
	check(a.T, openapi3filter.ValidateResponse(a.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: asked,
		Status:                 status,
		Header:                 response.Header,
		Body:                   io.NopCloser(strings.NewReader(answer)),
		Options:                &openapi3filter.Options{IncludeResponseStatus: true},
	}))
	return answer + response.Header.Get("Location") + response.Header.Get("Retry-After")
}

func body(o events.Order) string { return string(must(json.Marshal(o))) }

func TestAPIPlacesGetsAndCancels(t *testing.T) {
	s := newShop(t)
	workers := s.start()
	a := newAPI(workers["order"])
	s.supply(5, "1000")
	o := purchase("A/1 é", "rich")
	o.Adjustments, o.Metadata = []events.Adjustment{{Kind: "discount", Amount: "-0.5"}}, []byte(`{"gift": true}`)
	const path = "/v1/orders/A%2F1%20%C3%A9"
	contains(t, a.call(202, "POST", "/v1/orders", body(o)), `"status":"PENDING"`, `"total":"79.50"`, path)
	outcome := a.call(200, "GET", path+"?wait=60s", "")
	contains(t, outcome, `"status":"CONFIRMED"`, `"cause":"rondo.payment.captured"`, `"gift":true`)

	// The same order again is accepted, however its price is spelt. Another under its id is not.
	o.Lines[0].UnitPrice = "80.00"
	contains(t, a.call(202, "POST", "/v1/orders", body(o)), `"status":"CONFIRMED"`, path)
	o.Lines[0].Quantity++
	a.call(409, "POST", "/v1/orders", body(o))

	// Requests that cannot be met.
	a.call(409, "POST", path+"/cancel", "")
	a.call(404, "POST", "/v1/orders/nobody/cancel", "")
	a.call(404, "GET", "/v1/orders/nobody", "")
	a.call(404, "GET", "/v1/orders/%00", "")
	a.call(400, "GET", path+"?wait=1h", "")
	a.call(403, "POST", "/v1/orders", body(o), "Sec-Fetch-Site", "cross-site")
	a.call(413, "POST", "/v1/orders", strings.Repeat(" ", 2<<20+1))
	contains(t, a.call(400, "POST", "/v1/orders", strings.Replace(body(o), "80.00", "80.001", 1)), "finer than GBP allows")

	// An order that waits for payment can be cancelled, twice over.
	workers["payment"].stop()
	a.call(202, "POST", "/v1/orders", body(purchase("B", "rich")))
	contains(t, a.call(200, "GET", "/v1/orders/B?wait=50ms", ""), `"status":"PENDING"`)
	for range 2 {
		contains(t, a.call(202, "POST", "/v1/orders/B/cancel", ""), `"status":"CANCELLING"`)
	}
	s.start("payment")
	contains(t, a.call(200, "GET", "/v1/orders/B?wait=60s", ""), `"status":"CANCELLED","reason":"requested"`)
	s.drain()
	s.want(`SELECT available, sold, balance FROM stock, accounts`, "4 1 92050")
}

func TestAPIAcceptsUpToItsBoundWithTheBrokerDown(t *testing.T) {
	var broker ownBroker
	s := newShop(t, broker.use, func(s *shop) { s.order.MaxBacklog = 30 })
	a := newAPI(s.start()["order"])
	s.supply(100, "100000")
	broker.Close()
	var posting sync.WaitGroup
	statuses := make([]int, 50)
	for i := range statuses {
		posting.Go(func() {
			response, _ := a.request("POST", "/v1/orders", body(purchase(fmt.Sprint(i), "rich")))
			statuses[i] = response.StatusCode
		})
	}
	posting.Wait()
	equal(t, "accepted", strings.Count(fmt.Sprint(statuses), "202"), 30)
	contains(t, a.call(503, "POST", "/v1/orders", body(purchase("over", "rich"))), "too many orders are open", "}\n2")
	a.call(202, "POST", "/v1/orders", body(purchase(s.sql(`SELECT min(order_id) FROM orders`), "rich")))
	equal(t, "readiness for the API", a.get("/readyz?only=database"), "ok\n")
	broker.start()
	s.await(stockLevel, "70 0 30")
	until(t, "room in the backlog", func() (bool, string) {
		response, answer := a.request("POST", "/v1/orders", body(purchase("over", "rich")))
		return response.StatusCode == http.StatusAccepted, answer
	})
}

func TestAPIAsksForItsToken(t *testing.T) {
	s := newShop(t, func(s *shop) { s.order.APIToken = "sesame" })
	a := newAPI(s.start("order")["order"])
	a.call(401, "POST", "/v1/orders", body(purchase("A", "rich")))
	a.call(401, "GET", "/v1/orders/A", "", "Authorization", "Bearer sesam")
	a.call(202, "POST", "/v1/orders", body(purchase("A", "rich")), "Authorization", "Bearer sesame")
	s.rondo("pause order")
	contains(t, a.call(503, "POST", "/v1/orders/A/cancel", "", "Authorization", "Bearer sesame"), "paused")

	_, err := testkit.Output(s.deployment("RONDO_HTTP_ADDR=:0").Command(t.Context(), "order-worker"))
	contains(t, fmt.Sprint(err), "RONDO_API_TOKEN: required")
}
