package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

func TestAPIMovesStockOnceForAReference(t *testing.T) {
	s := newShop(t)
	a := s.startAPIs("")
	const mug = "/v1/stock/mug%2Fblue"
	a.get(404, mug)
	a.get(404, mug+"/history")
	answers := make([]string, 8)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() {
			_, answers[i] = a.stock.request("POST", mug+"/deliveries", `{"reference": "D", "quantity": 10}`,
				"Authorization", "Bearer "+masterToken)
		})
	}
	clients.Wait()
	const count = `{"reference": "C", "quantity": 7, "count": true, "reason": "stocktake", "by": "ann"}`
	counted := a.post(200, mug+"/corrections", count)
	contains(t, counted, `"kind":"count"`, `"quantity":7,"change":-3`)
	const tooMany = `{"reference": "L", "quantity": -8, "reason": "lost"}`
	refused := a.post(422, mug+"/corrections", tooMany)
	contains(t, refused, "it would leave -1")
	a.post(200, mug+"/deliveries", `{"reference": "E", "quantity": 5}`)

	// Each gets its first answer again, although the stock has changed since.
	for _, answer := range answers {
		equal(t, "the delivery", a.post(200, mug+"/deliveries", `{"reference": "D", "quantity": 10}`)+"\n", answer)
	}
	equal(t, "the count", a.post(200, mug+"/corrections", count), counted)
	equal(t, "the refusal", a.post(422, mug+"/corrections", tooMany), refused)

	contains(t, a.post(409, mug+"/deliveries", `{"reference": "D", "quantity": 11}`), "was used for the delivery of 10")
	a.post(409, mug+"/corrections", `{"reference": "D", "quantity": 10, "reason": "found"}`)
	a.post(409, mug+"/corrections", strings.Replace(count, "stocktake", "other", 1))
	contains(t, a.post(400, mug+"/corrections", `{"reference": "F", "count": true, "reason": "r"}`), "quantity is missing")
	contains(t, a.post(400, mug+"/deliveries", `{"reference": "F", "quantity": null}`), "quantity is missing")
	contains(t, a.post(400, mug+"/deliveries", `{"reference": "F", "quantity": 1, "sku": "cup"}`), "not the one in the path")
	contains(t, a.get(200, mug), strings.TrimSuffix(s.rondo("stock list --json"), "}\n"), `"available":12`)

	a.post(200, "/v1/stock/cup/deliveries", `{"reference": "D", "quantity": 1}`)
	a.post(200, "/v1/stock/jug/deliveries", `{"reference": "D", "quantity": 0}`)
	equal(t, "all", a.walk("/v1/stock?limit=2", "sku", "available"), "cup 1, jug 0, mug/blue 12")
	const some = "/v1/stock?sku=mug%2Fblue&sku=cup&sku=bowl&sku=cup"
	equal(t, "some", a.walk(some, "sku", "available"), "cup 1, mug/blue 12")
	contains(t, a.get(200, some), `"unknown":["bowl"]`)
	contains(t, a.get(400, "/v1/stock?"+strings.Repeat("sku=a&", 201)), "over the limit of 200")

	s.drain()
	s.want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
	s.rondo("reconcile")
}

func TestAPIMovesMoneyOnceForAReference(t *testing.T) {
	s := newShop(t)
	a := s.startAPIs("")
	const ann = "/v1/accounts/ann"
	a.get(404, ann)
	a.get(404, ann+"/history")
	deposited := a.post(200, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "10"}`)
	a.post(200, ann+"/deposits", `{"reference": "D", "currency": "JPY", "amount": "500"}`)
	const correction = `{"reference": "C", "currency": "GBP", "amount": "-2.5", "reason": "credited twice", "by": "bob"}`
	corrected := a.post(200, ann+"/corrections", correction)
	const tooMuch = `{"reference": "E", "currency": "GBP", "amount": "-8", "reason": "r"}`
	refused := a.post(422, ann+"/corrections", tooMuch)

	equal(t, "the deposit", a.post(200, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "10.00"}`), deposited)
	equal(t, "the correction", a.post(200, ann+"/corrections", correction), corrected)
	equal(t, "the refusal", a.post(422, ann+"/corrections", tooMuch), refused)
	contains(t, a.post(409, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "11"}`), "was used")
	a.post(400, ann+"/deposits", `{"reference": "F", "currency": "GBP", "amount": "-1"}`)
	a.post(400, ann+"/deposits", `{"reference": "F", "currency": "GBP", "amount": "1", "customer_id": "bob"}`)

	listed := strings.Join(strings.Fields(s.rondo("account list --json")), ",")
	equal(t, "the balances", a.get(200, ann), `{"accounts":[`+listed+`]}`)
	equal(t, "the history", a.walk(ann+"/history?limit=1", "cause", "currency", "amount", "balance_after", "note"),
		"adjustment GBP -2.50 7.50 bob: credited twice, deposit JPY 500 500, deposit GBP 10.00 10.00")

	s.drain()
	s.rondo("reconcile")
	s.rondo("pause payment")
	contains(t, a.post(503, ann+"/deposits", `{"reference": "G", "currency": "GBP", "amount": "1"}`), "paused")
	a.get(200, ann)
}

func TestAPIDepositSentAgainAfterAnErasureCountsOnce(t *testing.T) {
	s := newShop(t)
	a := s.startAPIs("")
	const deposit = `{"reference": "D", "currency": "GBP", "amount": "10"}`
	const payOut = `{"reference": "C", "currency": "GBP", "amount": "-10", "reason": "paid out to Ann"}`
	first := a.post(200, "/v1/accounts/ann/deposits", deposit)
	a.post(200, "/v1/accounts/ann/corrections", payOut)
	s.drain()
	s.rondo("customer erase ann --execute")
	s.await(`SELECT count(*) FROM accounts WHERE customer_id = 'ann'`, "0")
	equal(t, "the deposit", a.post(200, "/v1/accounts/ann/deposits", deposit), first)
	a.post(200, "/v1/accounts/ann/corrections", payOut)
	a.get(404, "/v1/accounts/ann")
	s.want(`SELECT sum(balance) FROM accounts`, "0")
}

func TestAPIHistoriesAddUpWhileTheyGrow(t *testing.T) {
	s := newShop(t)
	a := s.startAPIs("")
	s.supply(50, "5000")
	a.buy("sold", body(purchase("sold", "rich")))
	a.buy("declined", body(purchase("declined", "poor")))
	for _, back := range []string{
		`{"reference": "R1", "amount": "5", "restock": true, "lines": [{"sku": "B-201", "quantity": 1}]}`,
		`{"reference": "R2", "amount": "5"}`,
	} {
		a.post(202, "/v1/orders/sold/returns", back)
		a.get(200, "/v1/orders/sold?wait=60s")
	}
	s.drain()
	const stock, money = "/v1/stock/B-201/history?limit=2", "/v1/accounts/rich/history?limit=2"
	stockFields := []string{"cause", "reference", "change", "available_after"}
	const story = "return sold 1 50, released declined 1 49, reserved declined -1 48, reserved sold -1 49, delivery opening 50 50"
	equal(t, "the SKU's history", a.walk(stock, stockFields...), story)
	equal(t, "the account's history", a.walk(money, "cause", "amount", "balance_after", "note"),
		"return 5.00 4930.00 R2, return 5.00 4925.00 R1, captured -80.00 4920.00, deposit 5000.00 5000.00")

	// Later changes leave a walk as it began.
	first, cursor := a.page(stock, "", stockFields...)
	s.placeMany(0, 30, 3)
	s.await(`SELECT count(*) FROM orders WHERE status IN ('CONFIRMED', 'CANCELLED')`, "32")
	second, _ := a.page(stock, cursor, stockFields...)
	contains(t, story, strings.Join(append(first, second...), ", "))

	// Orders of one batch share a row of the index, and pages end among them.
	s.drain()
	wantAllChanges := func() {
		t.Helper()
		all := a.walk("/v1/stock/B-201/history?limit=7", stockFields...)
		equal(t, "the changes", fmt.Sprint(strings.Count(all, ",")+1), s.sql(`SELECT count(*) FROM stock_changes() WHERE cause <> 'sold'`))
		contains(t, all, story)
	}
	wantAllChanges()

	// The migration indexes what was stored before it.
	s.sql(`DROP TABLE stock_index CASCADE;
		DROP FUNCTION index_reservations, index_release, index_restocks, index_movements, index_transfers CASCADE;
		DELETE FROM rondo_inventory.rondo_migrations WHERE name LIKE '%010_storefront.sql'`)
	s.rondo("migrate")
	wantAllChanges()
}

func TestReadsThatHangLeaveTheSagaItsConnections(t *testing.T) {
	s := newShop(t)
	a := s.startAPIs("")
	s.supply(1, "80")
	release := s.holdLock(`LOCK account_movements`) // which a history reads, and a charge does not
	var clients sync.WaitGroup
	for range 30 {
		clients.Go(func() {
			response, _ := a.accounts.request("GET", "/v1/accounts/rich/history", "", "Authorization", "Bearer "+masterToken)
			if status := response.StatusCode; status != http.StatusOK && status != http.StatusServiceUnavailable {
				t.Errorf("a read got %d", status)
			}
		})
	}
	const hanging = `SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'account_movements'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	s.await(hanging, "3")
	contains(t, a.buy("A", body(purchase("A", "rich"))), `"status":"CONFIRMED"`)
	s.want(`SELECT (`+hanging+`) <= 3`, "t")
	release()
	clients.Wait()
}
