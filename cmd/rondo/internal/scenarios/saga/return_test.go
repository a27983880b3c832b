package saga

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

const stockAndBalance = `SELECT available, sold, balance FROM stock, accounts`

func TestPartialReturnsNeverExceedTheSale(t *testing.T) {
	s := NewShop(t)
	a := NewAPI(s.Start()["order"])
	s.SoldFive()
	Contains(t, s.Rondo("order return A --ref 1 --line B-201=2 --restock --wait"), "RETURNED, for GBP 18.00")
	s.Want(stockAndBalance, "7 3 7300")
	Contains(t, s.Rondo("order return A --ref 1 --line B-201=1 --line B-201=1 --restock --wait"), "already made")
	Contains(t, s.RondoFails(1, "order return A --ref 1 --line B-201=3"), "other content")
	Contains(t, s.RondoFails(1, "order return A --ref 2 --line B-201=4"), `6 of "B-201", and 5 were sold`)
	Contains(t, s.RondoFails(1, "order return A --ref 2 --amount 27.01"), "only GBP 27.00 is left")
	Contains(t, s.RondoFails(1, "order return B --ref 2 --amount 1"), "no such order")
	s.RondoFails(2, "order return A --ref 2 --amount -1")

	const path = "/v1/orders/A/returns"
	Contains(t, a.Call(202, "POST", path, `{"reference":"2","lines":[{"sku":"B-201","quantity":1}]}`), `"status":"REFUNDING"`)
	Contains(t, a.Call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CONFIRMED"`, `"refund":"9.00"`, "return 2 is RETURNED")
	a.Call(409, "POST", path, `{"reference":"2","amount":"1"}`)
	a.Call(409, "POST", path, `{"reference":"3","amount":"18.01"}`)
	a.Call(400, "POST", path, `{"reference":"3"}`)
	a.Call(404, "POST", "/v1/orders/B/returns", `{"reference":"3","amount":"1"}`)
	s.Want(stockAndBalance, "7 3 8200")

	s.Send(GiveBack("A", "on Kafka", 3))
	s.Drain()
	Contains(t, s.Rondo("order explain A"), "return on Kafka is REFUSED", "refunded GBP 18.00 for return 1", "restocked 2 units of return 1", "waits for nothing")
	Contains(t, s.Rondo("order list --csv"), "45.00,27.00,GBP")
	Contains(t, s.Rondo("dlq list"), "Nothing to show")
	s.Rondo("reconcile --older-than 0s")
}

func TestRacingReturnsShareWhatWasSold(t *testing.T) {
	s := NewShop(t)
	copies := []*Worker{s.Start()["order"], s.Start()["order"]}
	s.SoldFive()
	var racing sync.WaitGroup
	for i := range 12 {
		racing.Go(func() {
			if back := GiveBack("A", events.Reference(fmt.Sprint(i)), 1); i%3 == 2 {
				s.Write(Encode(back), UnderNewID(back))
			} else {
				copies[i%3].Request("POST", "/v1/orders/A/returns", fmt.Sprintf(`{"reference":"%d","lines":[{"sku":"B-201","quantity":1}],"restock":true}`, i))
			}
		})
	}
	racing.Wait()
	s.Drain()
	s.Want(stockAndBalance, "10 0 10000")
	s.Want(`SELECT count(*) FROM ledger WHERE kind = 'RETURN' AND account = 'CUSTOMER'`, "5")
	s.Rondo("reconcile --older-than 0s")
}

func TestResolveEndsOnlyTheNamedReturn(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "inventory")
	refunds := BugIn(events.RefundReturn{})
	s.RunWorker(s.Faulty("payment", refunds.Fault))
	s.SoldFive()
	Contains(t, s.RondoFails(1, "order return A --ref 1 --line B-201=1 --restock --wait"), "dead-lettered by payment", "rondo dlq redrive")
	s.Rondo("dlq abandon --all --execute --reason hopeless")
	s.Send(GiveBack("A", "2", 2))
	s.Await(`SELECT status FROM rondo_payment.rondo_dead_letters ORDER BY created_at`, "ABANDONED, PENDING")
	Contains(t, s.RondoFails(1, "reconcile --older-than 0s"), "return_open_too_long")

	refunds.Fixed.Store(true)
	s.Rondo("order resolve A --ref 1 --as settled-outside --reason cheque --wait")
	s.Want(stockAndBalance, "6 4 5500")
	Contains(t, s.RondoFails(1, "order resolve A --ref 1 --as written-off --reason again"), "no return")
	s.Rondo(strings.TrimPrefix(s.AwaitStory("rondo.payment.return", monitor.DeadLettered).Command, "rondo "))
	s.Await(stockAndBalance, "8 2 7300")
	s.Want(`SELECT sum(amount) FROM ledger WHERE account = 'SETTLED_OUTSIDE'`, "900")
	s.Rondo("reconcile --older-than 0s")
}

func TestReturnedLineRefundsWhatItCost(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "1000")
	s.Rondo("stock adjust --sku mug --quantity 10 --ref opening --reason counted")
	s.Await(`SELECT count(*) FROM stock`, "2")
	const file = `order_id,customer_id,sku,quantity,unit_price,currency,shipping,discount,line_discount,line_tax
shipped,rich,B-201,2,30.00,GBP,12.00,12.00,,
offer,rich,B-201,1,60.00,GBP,,,20.00,8.00
offer,rich,mug,1,60.00,GBP,,,,12.00
`
	s.Exit(0, file, "order", "import", "-", "--wait")
	Contains(t, s.Rondo("order return shipped --ref 1 --line B-201=1 --wait"), "for GBP 24.00")
	Contains(t, s.Rondo("order return offer --ref 1 --line B-201=1 --wait"), "for GBP 40.00")
	Contains(t, s.Rondo("order return offer --ref 2 --line mug=1 --wait"), "for GBP 60.00")
}

func TestLineKeepsItsDiscountThroughTheAPI(t *testing.T) {
	s := NewShop(t)
	orders := s.Start()["order"]
	s.Supply(10, "1000")
	s.Rondo("stock adjust --sku mug --quantity 10 --ref opening --reason counted")
	s.Await(`SELECT count(*) FROM stock`, "2")
	orders.Request("POST", "/v1/orders", `{"order_id": "A", "customer_id": "rich", "currency": "GBP",
		"lines": [{"sku": "B-201", "quantity": 1, "unit_price": "60", "discount_share": "20"},
			{"sku": "mug", "quantity": 1, "unit_price": "60"}],
		"adjustments": [{"kind": "discount", "amount": "-20"}]}`)
	s.Await(OrderStates, "CONFIRMED")
	Contains(t, s.Rondo("order return A --ref 1 --line B-201=1 --wait"), "for GBP 40.00")
	Contains(t, orders.Get("/v1/orders/A"), `"total":"100.00"`, `"discount_share":"20"`)
}
