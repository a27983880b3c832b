package saga

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

func TestAPIMovesStockOnceForAReference(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	const mug = "/v1/stock/mug%2Fblue"
	a.Get(404, mug)
	a.Get(404, mug+"/history")
	answers := make([]string, 8)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() {
			_, answers[i] = a.Stock.Request("POST", mug+"/deliveries", `{"reference": "D", "quantity": 10}`,
				"Authorization", "Bearer "+MasterToken)
		})
	}
	clients.Wait()
	const count = `{"reference": "C", "quantity": 7, "count": true, "reason": "stocktake", "by": "ann"}`
	counted := a.Post(200, mug+"/corrections", count)
	Contains(t, counted, `"kind":"count"`, `"quantity":7,"change":-3`)
	const tooMany = `{"reference": "L", "quantity": -8, "reason": "lost"}`
	refused := a.Post(422, mug+"/corrections", tooMany)
	Contains(t, refused, "it would leave -1")
	a.Post(200, mug+"/deliveries", `{"reference": "E", "quantity": 5}`)

	// Each gets its first answer again, although the stock has changed since.
	for _, answer := range answers {
		Equal(t, "the delivery", a.Post(200, mug+"/deliveries", `{"reference": "D", "quantity": 10}`)+"\n", answer)
	}
	Equal(t, "the count", a.Post(200, mug+"/corrections", count), counted)
	Equal(t, "the refusal", a.Post(422, mug+"/corrections", tooMany), refused)

	Contains(t, a.Post(409, mug+"/deliveries", `{"reference": "D", "quantity": 11}`), "was used for the delivery of 10")
	a.Post(409, mug+"/corrections", `{"reference": "D", "quantity": 10, "reason": "found"}`)
	a.Post(409, mug+"/corrections", strings.Replace(count, "stocktake", "other", 1))
	Contains(t, a.Post(400, mug+"/corrections", `{"reference": "F", "count": true, "reason": "r"}`), "quantity is missing")
	Contains(t, a.Post(400, mug+"/deliveries", `{"reference": "F", "quantity": null}`), "quantity is missing")
	Contains(t, a.Post(400, mug+"/deliveries", `{"reference": "F", "quantity": 1, "sku": "cup"}`), "not the one in the path")
	Contains(t, a.Get(200, mug), strings.TrimSuffix(s.Rondo("stock list --json"), "}\n"), `"available":12`)

	a.Post(200, "/v1/stock/cup/deliveries", `{"reference": "D", "quantity": 1}`)
	a.Post(200, "/v1/stock/jug/deliveries", `{"reference": "D", "quantity": 0}`)
	Equal(t, "all", walk(a, "/v1/stock?limit=2", "sku", "available"), "cup 1, jug 0, mug/blue 12")
	const some = "/v1/stock?sku=mug%2Fblue&sku=cup&sku=bowl&sku=cup"
	Equal(t, "some", walk(a, some, "sku", "available"), "cup 1, mug/blue 12")
	Contains(t, a.Get(200, some), `"unknown":["bowl"]`)
	Contains(t, a.Get(400, "/v1/stock?"+strings.Repeat("sku=a&", 201)), "over the limit of 200")

	s.Drain()
	s.Want(`SELECT count(*) FROM rondo_inventory.rondo_dead_letters`, "0")
	s.Rondo("reconcile")
}

func TestAPIMovesMoneyOnceForAReference(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	const ann = "/v1/accounts/ann"
	a.Get(404, ann)
	a.Get(404, ann+"/history")
	deposited := a.Post(200, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "10"}`)
	a.Post(200, ann+"/deposits", `{"reference": "D", "currency": "JPY", "amount": "500"}`)
	const correction = `{"reference": "C", "currency": "GBP", "amount": "-2.5", "reason": "credited twice", "by": "bob"}`
	corrected := a.Post(200, ann+"/corrections", correction)
	const tooMuch = `{"reference": "E", "currency": "GBP", "amount": "-8", "reason": "r"}`
	refused := a.Post(422, ann+"/corrections", tooMuch)

	Equal(t, "the deposit", a.Post(200, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "10.00"}`), deposited)
	Equal(t, "the correction", a.Post(200, ann+"/corrections", correction), corrected)
	Equal(t, "the refusal", a.Post(422, ann+"/corrections", tooMuch), refused)
	Contains(t, a.Post(409, ann+"/deposits", `{"reference": "D", "currency": "GBP", "amount": "11"}`), "was used")
	a.Post(400, ann+"/deposits", `{"reference": "F", "currency": "GBP", "amount": "-1"}`)
	a.Post(400, ann+"/deposits", `{"reference": "F", "currency": "GBP", "amount": "1", "customer_id": "bob"}`)

	listed := strings.Join(strings.Fields(s.Rondo("account list --json")), ",")
	Equal(t, "the balances", a.Get(200, ann), `{"accounts":[`+listed+`]}`)
	Equal(t, "the history", walk(a, ann+"/history?limit=1", "cause", "currency", "amount", "balance_after", "note"),
		"adjustment GBP -2.50 7.50 bob: credited twice, deposit JPY 500 500, deposit GBP 10.00 10.00")

	s.Drain()
	s.Rondo("reconcile")
	s.Rondo("pause payment")
	Contains(t, a.Post(503, ann+"/deposits", `{"reference": "G", "currency": "GBP", "amount": "1"}`), "paused")
	a.Get(200, ann)
}

func TestAPIDepositSentAgainAfterAnErasureCountsOnce(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	const deposit = `{"reference": "D", "currency": "GBP", "amount": "10"}`
	const payOut = `{"reference": "C", "currency": "GBP", "amount": "-10", "reason": "paid out to Ann"}`
	first := a.Post(200, "/v1/accounts/ann/deposits", deposit)
	a.Post(200, "/v1/accounts/ann/corrections", payOut)
	s.Drain()
	s.Rondo("customer erase ann --execute")
	s.Await(`SELECT count(*) FROM accounts WHERE customer_id = 'ann'`, "0")
	Equal(t, "the deposit", a.Post(200, "/v1/accounts/ann/deposits", deposit), first)
	a.Post(200, "/v1/accounts/ann/corrections", payOut)
	a.Get(404, "/v1/accounts/ann")
	s.Want(`SELECT sum(balance) FROM accounts`, "0")
}

func TestAPIHistoriesAddUpWhileTheyGrow(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	s.Supply(50, "5000")
	a.Buy("sold", Body(Purchase("sold", "rich")))
	a.Buy("declined", Body(Purchase("declined", "poor")))
	for _, back := range []string{
		`{"reference": "R1", "amount": "5", "restock": true, "lines": [{"sku": "B-201", "quantity": 1}]}`,
		`{"reference": "R2", "amount": "5"}`,
	} {
		a.Post(202, "/v1/orders/sold/returns", back)
		a.Get(200, "/v1/orders/sold?wait=60s")
	}
	s.Drain()
	const stock, money = "/v1/stock/B-201/history?limit=2", "/v1/accounts/rich/history?limit=2"
	stockFields := []string{"cause", "reference", "change", "available_after"}
	const story = "return sold 1 50, released declined 1 49, reserved declined -1 48, reserved sold -1 49, delivery opening 50 50"
	Equal(t, "the SKU's history", walk(a, stock, stockFields...), story)
	Equal(t, "the account's history", walk(a, money, "cause", "amount", "balance_after", "note"),
		"return 5.00 4930.00 R2, return 5.00 4925.00 R1, captured -80.00 4920.00, deposit 5000.00 5000.00")

	// Later changes leave a walk as it began.
	first, cursor := page(a, stock, "", stockFields...)
	s.PlaceMany(0, 30, 3)
	s.Await(`SELECT count(*) FROM orders WHERE status IN ('CONFIRMED', 'CANCELLED')`, "32")
	second, _ := page(a, stock, cursor, stockFields...)
	Contains(t, story, strings.Join(append(first, second...), ", "))

	// Orders of one batch share a row of the index, and pages end among them.
	s.Drain()
	wantAllChanges := func() {
		t.Helper()
		all := walk(a, "/v1/stock/B-201/history?limit=7", stockFields...)
		Equal(t, "the changes", fmt.Sprint(strings.Count(all, ",")+1), s.SQL(`SELECT count(*) FROM stock_changes() WHERE cause <> 'sold'`))
		Contains(t, all, story)
	}
	wantAllChanges()

	// The migration indexes what was stored before it.
	s.SQL(`DROP TABLE stock_index CASCADE;
		DROP FUNCTION index_reservations, index_release, index_restocks, index_movements, index_transfers CASCADE;
		DELETE FROM rondo_inventory.rondo_migrations WHERE name LIKE '%010_storefront.sql'`)
	s.Rondo("migrate")
	wantAllChanges()
}

func TestReadsThatHangLeaveTheSagaItsConnections(t *testing.T) {
	s := NewShop(t)
	a := s.StartAPIs("")
	s.Supply(1, "80")
	release := s.HoldLock(`LOCK account_movements`) // which a history reads, and a charge does not
	var clients sync.WaitGroup
	for range 30 {
		clients.Go(func() {
			response, _ := a.Accounts.Request("GET", "/v1/accounts/rich/history", "", "Authorization", "Bearer "+MasterToken)
			if status := response.StatusCode; status != http.StatusOK && status != http.StatusServiceUnavailable {
				t.Errorf("a read got %d", status)
			}
		})
	}
	const hanging = `SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'account_movements'::regclass
		AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`
	s.Await(hanging, "3")
	Contains(t, a.Buy("A", Body(Purchase("A", "rich"))), `"status":"CONFIRMED"`)
	s.Want(`SELECT (`+hanging+`) <= 3`, "t")
	release()
	clients.Wait()
}
