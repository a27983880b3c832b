package scenarios

import (
	"strconv"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

const misspeltOrder = `{"order_id": "A", "customer_id": "rich", "currency": "GBP",
	"lines": [{"sku": "B-201", "quantity": 1, "unit_price": "80"}],
	"crad": {"payment_method": "pm_visa"}, "adjustment": [{"kind": "shipping", "amount": "4"}]}`

const misspeltReturn = `{"reference": "R", "lines": [{"sku": "B-201", "quantity": 1, "why": "torn"}], "restok": true}`

func (w *worker) ignoredFieldsCounted() (sum int) {
	for line := range strings.Lines(w.get("/metrics")) {
		if strings.HasPrefix(line, "rondo_api_ignored_fields_total") {
			sum += must(strconv.Atoi(strings.Fields(line)[1]))
		}
	}
	return sum
}

// confirmThroughAPI leaves an order ready for a return.
func (s *shop) confirmThroughAPI(a api, id string) {
	s.Helper()
	a.call(202, "POST", "/v1/orders", body(purchase(id, "rich")))
	s.send(captureOf(purchase(id, "rich")))
	s.await(`SELECT status FROM orders WHERE order_id = '`+id+`'`, "CONFIRMED")
}

func TestUnknownFieldIsRefusedAtEveryDoor(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start("order")["order"])
	contains(t, a.call(400, "POST", "/v1/orders", misspeltOrder), "unknown field", "crad")
	contains(t, s.exit(2, misspeltOrder, "order", "place", "-"), "unknown field", "crad")
	contains(t, s.exit(1, strings.ReplaceAll(misspeltOrder, "\n", " "), "order", "import", "-"), "unknown field", "crad")
	record := encode(place("A", "rich"))
	record.Value = []byte(misspeltOrder)
	s.write(record)
	s.await(`SELECT key, error_class, last_error LIKE 'unknown field "crad"%' FROM rondo_order.rondo_dead_letters`, "A invalid t")
	s.want(`SELECT count(*) FROM orders`, "0")

	s.confirmThroughAPI(a, "A") // the corrected order is no conflict
	contains(t, a.call(400, "POST", "/v1/orders/A/returns", misspeltReturn), "lines/0/why")
	s.want(`SELECT returns IS NULL FROM orders`, "t")
}

func TestCancelsEventsAndAnswersStayTolerant(t *testing.T) {
	s := newShop(t, onRoute("inventory,review,payment"))
	a := newAPI(s.start()["order"])
	s.startStep("review", nil)
	s.supply(5, "1000")
	s.send(place("A", "rich"), place("B", "rich"), place("C", "rich"))
	s.awaitTurn("A", "review")
	contains(t, a.call(200, "POST", "/v1/orders/A/steps/review", `{"done": true, "ticket": 7}`), `"ignored_fields":["ticket"]`)
	equal(t, "fields counted", a.ignoredFieldsCounted(), 1)
	s.awaitTurn("B", "review")
	a.call(202, "POST", "/v1/orders/B/cancel", `{"why": "changed my mind"}`)
	cancel := encode(cancelOf("C"))
	cancel.Value = []byte(`{"order_id": "C", "why": "changed my mind"}`)
	s.write(cancel)
	s.await(orderStates, "CONFIRMED, CANCELLED requested, CANCELLED requested")
}

func TestRecordFromBeforeTheUpgradeKeepsItsRules(t *testing.T) {
	s := newShop(t)
	withExtra := func(id string) events.Record {
		record := encode(place(id, "rich"))
		record.Value = []byte(strings.Replace(string(record.Value), "{", `{"channel": "web", "adjustments": [{"kind": "xyz", "amount": "1"}],`, 1))
		return record
	}
	s.write(withExtra("old"))
	s.sql(`UPDATE rondo_order.rondo_consumer SET upgraded_at = clock_timestamp()`)
	s.start("order")
	s.await(`SELECT order_id, total FROM orders`, "old 8100")
	s.write(withExtra("new"))
	s.await(`SELECT key FROM rondo_order.rondo_dead_letters`, "new")
}
