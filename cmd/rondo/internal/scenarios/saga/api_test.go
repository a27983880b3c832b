package saga

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestAPIPlacesGetsAndCancels(t *testing.T) {
	s := NewShop(t)
	workers := s.Start()
	a := NewAPI(workers["order"])
	s.Supply(5, "1000")
	o := Purchase("A/1 é", "rich")
	o.Adjustments, o.Metadata = []events.Adjustment{{Kind: "discount", Amount: "-0.5"}}, []byte(`{"gift": true}`)
	const path = "/v1/orders/A%2F1%20%C3%A9"
	Contains(t, a.Call(202, "POST", "/v1/orders", Body(o)), `"status":"PENDING"`, `"total":"79.50"`, path)
	outcome := a.Call(200, "GET", path+"?wait=60s", "")
	Contains(t, outcome, `"status":"CONFIRMED"`, `"cause":"rondo.payment.captured"`, `"gift":true`)

	// The same order again is accepted, however its price is spelt. Another under its id is not.
	o.Lines[0].UnitPrice = "80.00"
	Contains(t, a.Call(202, "POST", "/v1/orders", Body(o)), `"status":"CONFIRMED"`, path)
	o.Lines[0].Quantity++
	a.Call(409, "POST", "/v1/orders", Body(o))

	// Requests that cannot be met.
	a.Call(409, "POST", path+"/cancel", "")
	a.Call(404, "POST", "/v1/orders/nobody/cancel", "")
	a.Call(404, "GET", "/v1/orders/nobody", "")
	a.Call(404, "GET", "/v1/orders/%00", "")
	a.Call(400, "GET", path+"?wait=1h", "")
	a.Call(403, "POST", "/v1/orders", Body(o), "Sec-Fetch-Site", "cross-site")
	a.Call(413, "POST", "/v1/orders", strings.Repeat(" ", 2<<20+1))
	Contains(t, a.Call(400, "POST", "/v1/orders", strings.Replace(Body(o), "80.00", "80.001", 1)), "finer than GBP allows")

	// An order that waits for payment can be cancelled, twice over.
	workers["payment"].Stop()
	a.Call(202, "POST", "/v1/orders", Body(Purchase("B", "rich")))
	Contains(t, a.Call(200, "GET", "/v1/orders/B?wait=50ms", ""), `"status":"PENDING"`)
	for range 2 {
		Contains(t, a.Call(202, "POST", "/v1/orders/B/cancel", ""), `"status":"CANCELLING"`)
	}
	s.Start("payment")
	Contains(t, a.Call(200, "GET", "/v1/orders/B?wait=60s", ""), `"status":"CANCELLED","reason":"requested"`)
	s.Drain()
	s.Want(`SELECT available, sold, balance FROM stock, accounts`, "4 1 92050")
}

func TestAPIAcceptsUpToItsBoundWithTheBrokerDown(t *testing.T) {
	var broker OwnBroker
	s := NewShop(t, broker.Use, func(s *Shop) { s.Order.MaxBacklog = 30 })
	a := NewAPI(s.Start()["order"])
	s.Supply(100, "100000")
	broker.Close()
	var posting sync.WaitGroup
	statuses := make([]int, 50)
	for i := range statuses {
		posting.Go(func() {
			response, _ := a.Request("POST", "/v1/orders", Body(Purchase(fmt.Sprint(i), "rich")))
			statuses[i] = response.StatusCode
		})
	}
	posting.Wait()
	Equal(t, "accepted", strings.Count(fmt.Sprint(statuses), "202"), 30)
	Contains(t, a.Call(503, "POST", "/v1/orders", Body(Purchase("over", "rich"))), "too many orders are open", "}\n2")
	a.Call(202, "POST", "/v1/orders", Body(Purchase(s.SQL(`SELECT min(order_id) FROM orders`), "rich")))
	Equal(t, "readiness for the API", a.Get("/readyz?only=database"), "ok\n")
	broker.Start()
	s.Await(StockLevel, "70 0 30")
	Until(t, "room in the backlog", func() (bool, string) {
		response, answer := a.Request("POST", "/v1/orders", Body(Purchase("over", "rich")))
		return response.StatusCode == http.StatusAccepted, answer
	})
}

func TestAPIAsksForItsToken(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Order.APIToken = "sesame" })
	a := NewAPI(s.Start("order")["order"])
	a.Call(401, "POST", "/v1/orders", Body(Purchase("A", "rich")))
	a.Call(401, "GET", "/v1/orders/A", "", "Authorization", "Bearer sesam")
	a.Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")), "Authorization", "Bearer sesame")
	s.Rondo("pause order")
	Contains(t, a.Call(503, "POST", "/v1/orders/A/cancel", "", "Authorization", "Bearer sesame"), "paused")

	_, err := testkit.Output(s.Deployment("RONDO_HTTP_ADDR=:0").Command(t.Context(), "order-worker"))
	Contains(t, fmt.Sprint(err), "RONDO_API_TOKEN: required")
}
