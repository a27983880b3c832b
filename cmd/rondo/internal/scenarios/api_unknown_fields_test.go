package scenarios

import (
	"strconv"
	"strings"
	"testing"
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

func TestAPINamesAndCountsTheFieldsThatItIgnores(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start("order")["order"])
	accepted := a.call(202, "POST", "/v1/orders", misspeltOrder)
	contains(t, accepted, `"total":"80.00"`, `"ignored_fields":["crad","adjustment"]`)
	equal(t, "fields counted", a.ignoredFieldsCounted(), 2)

	const nested = `{"order_id": "B", "customer_id": "rich", "currency": "GBP", "Currency": "EUR",
		"lines": [{"sku": "x", "quantity": 1, "unit_price": "1", "price": "2"},
			{"sku": "y", "quantity": 1, "unit_price": "1", "a/b~c": {"deeper": 1}}],
		"adjustments": [{"kind": "shipping", "amount": "4", "label": null}],
		"metadata": {"crad": {"anything": "goes"}}}`
	contains(t, a.call(202, "POST", "/v1/orders", nested),
		`"ignored_fields":["Currency","lines/0/price","lines/1/a~1b~0c","adjustments/0/label"]`)
	equal(t, "fields counted", a.ignoredFieldsCounted(), 6)

	answer := a.call(202, "POST", "/v1/orders", body(purchase("C", "rich")))
	equal(t, "a clean request hears of ignored fields", strings.Contains(answer, "ignored_fields"), false)
}

func TestAPINamesTheFieldsOfAReturnThatItIgnores(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start("order")["order"])
	s.confirmThroughAPI(a, "A")
	contains(t, a.call(202, "POST", "/v1/orders/A/returns", misspeltReturn), `"ignored_fields":["lines/0/why","restok"]`)
	equal(t, "fields counted", a.ignoredFieldsCounted(), 2)
}

func TestStrictAPIRefusesUnknownFields(t *testing.T) {
	t.Parallel()
	for name, strict := range map[string]struct{ env, headers []string }{
		"by a preference":      {headers: []string{"Prefer", "handling=strict"}},
		"by one among several": {headers: []string{"Prefer", "respond-async, handling=strict"}},
		"by the setting":       {env: []string{"RONDO_API_STRICT=true"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			a := newAPI(s.spawnAPI(strict.env...))
			contains(t, a.call(400, "POST", "/v1/orders", misspeltOrder, strict.headers...), "crad", "adjustment")
			s.want(`SELECT count(*) FROM orders`, "0")

			s.confirmThroughAPI(a, "B")
			refusal := a.call(400, "POST", "/v1/orders/B/returns", misspeltReturn, strict.headers...)
			contains(t, refusal, "lines/0/why", "restok")
			s.want(`SELECT returns IS NULL FROM orders`, "t")

			withMetadata := purchase("C", "rich")
			withMetadata.Metadata = []byte(`{"anything": "goes"}`)
			a.call(202, "POST", "/v1/orders", body(withMetadata), strict.headers...)
		})
	}
}
