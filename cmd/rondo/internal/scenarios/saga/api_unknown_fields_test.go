package saga

import (
	"strconv"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

const misspeltOrder = `{"order_id": "A", "customer_id": "rich", "currency": "GBP",
	"lines": [{"sku": "B-201", "quantity": 1, "unit_price": "80"}],
	"crad": {"payment_method": "pm_visa"}, "adjustment": [{"kind": "shipping", "amount": "4"}]}`

const misspeltReturn = `{"reference": "R", "lines": [{"sku": "B-201", "quantity": 1, "why": "torn"}], "restok": true}`

func ignoredFieldsCounted(w *Worker) (sum int) {
	for line := range strings.Lines(w.Get("/metrics")) {
		if strings.HasPrefix(line, "rondo_api_ignored_fields_total") {
			sum += Must(strconv.Atoi(strings.Fields(line)[1]))
		}
	}
	return sum
}

// confirmThroughAPI leaves an order ready for a return.
func confirmThroughAPI(s *Shop, a API, id string) {
	s.Helper()
	a.Call(202, "POST", "/v1/orders", Body(Purchase(id, "rich")))
	s.Send(CaptureOf(Purchase(id, "rich")))
	s.Await(`SELECT status FROM orders WHERE order_id = '`+id+`'`, "CONFIRMED")
}

func TestUnknownFieldIsRefusedAtEveryDoor(t *testing.T) {
	s := NewShop(t)
	a := NewAPI(s.Start("order")["order"])
	Contains(t, a.Call(400, "POST", "/v1/orders", misspeltOrder), "unknown field", "crad")
	Contains(t, s.Exit(2, misspeltOrder, "order", "place", "-"), "unknown field", "crad")
	Contains(t, s.Exit(1, strings.ReplaceAll(misspeltOrder, "\n", " "), "order", "import", "-"), "unknown field", "crad")
	record := Encode(Place("A", "rich"))
	record.Value = []byte(misspeltOrder)
	s.Write(record)
	s.Await(`SELECT key, error_class, last_error LIKE 'unknown field "crad"%' FROM rondo_order.rondo_dead_letters`, "A invalid t")
	s.Want(`SELECT count(*) FROM orders`, "0")

	confirmThroughAPI(s, a, "A") // the corrected order is no conflict
	Contains(t, a.Call(400, "POST", "/v1/orders/A/returns", misspeltReturn), "lines/0/why")
	s.Want(`SELECT returns IS NULL FROM orders`, "t")
}

func TestCancelsEventsAndAnswersStayTolerant(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review,payment"))
	a := NewAPI(s.Start()["order"])
	s.StartStep("review", nil)
	s.Supply(5, "1000")
	s.Send(Place("A", "rich"), Place("B", "rich"), Place("C", "rich"))
	s.AwaitTurn("A", "review")
	Contains(t, a.Call(200, "POST", "/v1/orders/A/steps/review", `{"done": true, "ticket": 7}`), `"ignored_fields":["ticket"]`)
	Equal(t, "fields counted", ignoredFieldsCounted(a.Worker), 1)
	s.AwaitTurn("B", "review")
	a.Call(202, "POST", "/v1/orders/B/cancel", `{"why": "changed my mind"}`)
	cancel := Encode(CancelOf("C"))
	cancel.Value = []byte(`{"order_id": "C", "why": "changed my mind"}`)
	s.Write(cancel)
	s.Await(OrderStates, "CONFIRMED, CANCELLED requested, CANCELLED requested")
}

func TestRecordFromBeforeTheUpgradeKeepsItsRules(t *testing.T) {
	s := NewShop(t)
	withExtra := func(id string) events.Record {
		record := Encode(Place(id, "rich"))
		record.Value = []byte(strings.Replace(string(record.Value), "{", `{"channel": "web", "adjustments": [{"kind": "xyz", "amount": "1"}],`, 1))
		return record
	}
	s.Write(withExtra("old"))
	s.SQL(`UPDATE rondo_order.rondo_consumer SET upgraded_at = clock_timestamp()`)
	s.Start("order")
	s.Await(`SELECT order_id, total FROM orders`, "old 8100")
	s.Write(withExtra("new"))
	s.Await(`SELECT key FROM rondo_order.rondo_dead_letters`, "new")
}
