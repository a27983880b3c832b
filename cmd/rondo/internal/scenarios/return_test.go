package scenarios

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/events"
)

func giveBack(id string, ref events.Reference, units int64) events.ReturnOrder {
	return events.ReturnOrder{Return: events.Return{ForOrder: forOrder(id), Reference: ref, Lines: []events.Item{{SKU: "B-201", Quantity: units}}, Restock: true}}
}

// soldFive confirms order A: five units at GBP 10, less a discount of GBP 5, from ten units and GBP 100.
func (s *shop) soldFive() {
	s.supply(10, "100")
	s.rondo("order place --id A --customer rich --currency GBP --line B-201=5@10 --adjustment discount=-5 --wait")
}

const stockAndBalance = `SELECT available, sold, balance FROM stock, accounts`

func TestPartialReturnsNeverExceedTheSale(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start()["order"])
	s.soldFive()
	contains(t, s.rondo("order return A --ref 1 --line B-201=2 --restock --wait"), "RETURNED, for GBP 18.00")
	s.want(stockAndBalance, "7 3 7300")
	contains(t, s.rondo("order return A --ref 1 --line B-201=1 --line B-201=1 --restock --wait"), "already made")
	contains(t, s.rondoFails(1, "order return A --ref 1 --line B-201=3"), "other content")
	contains(t, s.rondoFails(1, "order return A --ref 2 --line B-201=4"), `6 of "B-201", and 5 were sold`)
	contains(t, s.rondoFails(1, "order return A --ref 2 --amount 27.01"), "only GBP 27.00 is left")
	contains(t, s.rondoFails(1, "order return B --ref 2 --amount 1"), "no such order")
	s.rondoFails(2, "order return A --ref 2 --amount -1")

	const path = "/v1/orders/A/returns"
	contains(t, a.call(202, "POST", path, `{"reference":"2","lines":[{"sku":"B-201","quantity":1}]}`), `"status":"REFUNDING"`)
	contains(t, a.call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CONFIRMED"`, `"refund":"9.00"`, "return 2 is RETURNED")
	a.call(409, "POST", path, `{"reference":"2","amount":"1"}`)
	a.call(409, "POST", path, `{"reference":"3","amount":"18.01"}`)
	a.call(400, "POST", path, `{"reference":"3"}`)
	a.call(404, "POST", "/v1/orders/B/returns", `{"reference":"3","amount":"1"}`)
	s.want(stockAndBalance, "7 3 8200")

	s.send(giveBack("A", "on Kafka", 3))
	s.drain()
	contains(t, s.rondo("order explain A"), "return on Kafka is REFUSED", "refunded GBP 18.00 for return 1", "restocked 2 units of return 1", "waits for nothing")
	contains(t, s.rondo("order list --csv"), "45.00,27.00,GBP")
	contains(t, s.rondo("dlq list"), "Nothing to show")
	s.rondo("reconcile --older-than 0s")
}

func TestRacingReturnsShareWhatWasSold(t *testing.T) {
	s := newShop(t)
	copies := []*worker{s.start()["order"], s.start()["order"]}
	s.soldFive()
	var racing sync.WaitGroup
	for i := range 12 {
		racing.Go(func() {
			if back := giveBack("A", events.Reference(fmt.Sprint(i)), 1); i%3 == 2 {
				s.write(encode(back), underNewID(back))
			} else {
				copies[i%3].request("POST", "/v1/orders/A/returns", fmt.Sprintf(`{"reference":"%d","lines":[{"sku":"B-201","quantity":1}],"restock":true}`, i))
			}
		})
	}
	racing.Wait()
	s.drain()
	s.want(stockAndBalance, "10 0 10000")
	s.want(`SELECT count(*) FROM ledger WHERE kind = 'RETURN' AND account = 'CUSTOMER'`, "5")
	s.rondo("reconcile --older-than 0s")
}

func TestResolveEndsOnlyTheNamedReturn(t *testing.T) {
	s := newShop(t)
	s.start("order", "inventory")
	refunds := bugIn(events.RefundReturn{})
	s.run(s.faulty("payment", refunds.fault))
	s.soldFive()
	contains(t, s.rondoFails(1, "order return A --ref 1 --line B-201=1 --restock --wait"), "dead-lettered by payment", "rondo dlq redrive")
	s.rondo("dlq abandon --all --execute --reason hopeless")
	s.send(giveBack("A", "2", 2))
	s.await(`SELECT status FROM rondo_payment.rondo_dead_letters ORDER BY created_at`, "ABANDONED, PENDING")
	contains(t, s.rondoFails(1, "reconcile --older-than 0s"), "return_open_too_long")

	refunds.fixed.Store(true)
	s.rondo("order resolve A --ref 1 --as settled-outside --reason cheque --wait")
	s.want(stockAndBalance, "6 4 5500")
	contains(t, s.rondoFails(1, "order resolve A --ref 1 --as written-off --reason again"), "no return")
	s.rondo(strings.TrimPrefix(s.awaitStory("rondo.payment.return", monitor.DeadLettered).Command, "rondo "))
	s.await(stockAndBalance, "8 2 7300")
	s.want(`SELECT sum(amount) FROM ledger WHERE account = 'SETTLED_OUTSIDE'`, "900")
	s.rondo("reconcile --older-than 0s")
}

func TestReturnedLineRefundsWhatItCost(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "1000")
	s.rondo("stock adjust --sku mug --quantity 10 --ref opening --reason counted")
	s.await(`SELECT count(*) FROM stock`, "2")
	const file = `order_id,customer_id,sku,quantity,unit_price,currency,shipping,discount,line_discount,line_tax
shipped,rich,B-201,2,30.00,GBP,12.00,12.00,,
offer,rich,B-201,1,60.00,GBP,,,20.00,8.00
offer,rich,mug,1,60.00,GBP,,,,12.00
`
	s.exit(0, file, "order", "import", "-", "--wait")
	contains(t, s.rondo("order return shipped --ref 1 --line B-201=1 --wait"), "for GBP 24.00")
	contains(t, s.rondo("order return offer --ref 1 --line B-201=1 --wait"), "for GBP 40.00")
	contains(t, s.rondo("order return offer --ref 2 --line mug=1 --wait"), "for GBP 60.00")
}

func TestLineKeepsItsDiscountThroughTheAPI(t *testing.T) {
	s := newShop(t)
	orders := s.start()["order"]
	s.supply(10, "1000")
	s.rondo("stock adjust --sku mug --quantity 10 --ref opening --reason counted")
	s.await(`SELECT count(*) FROM stock`, "2")
	orders.request("POST", "/v1/orders", `{"order_id": "A", "customer_id": "rich", "currency": "GBP",
		"lines": [{"sku": "B-201", "quantity": 1, "unit_price": "60", "discount_share": "20"},
			{"sku": "mug", "quantity": 1, "unit_price": "60"}],
		"adjustments": [{"kind": "discount", "amount": "-20"}]}`)
	s.await(orderStates, "CONFIRMED")
	contains(t, s.rondo("order return A --ref 1 --line B-201=1 --wait"), "for GBP 40.00")
	contains(t, orders.get("/v1/orders/A"), `"total":"100.00"`, `"discount_share":"20"`)
}
