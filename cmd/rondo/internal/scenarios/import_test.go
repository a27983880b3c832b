package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

const orderHeader = "order_id,customer_id,sku,quantity,unit_price,currency\n"

func TestImportsAreSafeToRepeat(t *testing.T) {
	s := newShop(t)
	s.start()
	const stock, funds = "sku,quantity\na,4\nb,1\n", "customer_id,amount,currency\nc,10,GBP\n"
	const orders = orderHeader + "1,c,a,1,2.50,GBP\n2,c,b,2,1,GBP\n1,c,a,2,0.10,GBP\n3,c,a,1,1,GBP\n3,c,a,-1,1,GBP\n"
	s.exit(0, stock, "stock", "import", "-", "--wait")
	s.exit(0, funds, "account", "import", "-", "--wait")
	contains(t, s.exit(1, orders, "order", "import", "-"), "line 6: order 3: quantity -1 is below 1", "nothing was sent")
	equal(t, "records sent", len(s.read(events.OrderCommands)), 0)
	contains(t, s.exit(0, orders, "order", "import", "-", "--skip-invalid", "--wait"), "Skipped 1 order", "1 confirmed, 1 out_of_stock")
	contains(t, s.rondo("stock list --json"), `{"sku":"a","available":1,"reserved":0,"sold":3`)
	contains(t, s.rondo("account list --json"), `{"customer_id":"c","currency":"GBP","balance":"7.30"}`)
	contains(t, s.rondo("order list --json --status confirmed"), `"order_id":"1","status":"CONFIRMED","reason":""`, `"total":"2.70"`)

	before := s.books()
	contains(t, s.exit(0, "Quantity;SKU\r\n1;b\r\n4;a\r\n", "stock", "import", "-", "--wait"), "Nothing changed")
	contains(t, s.exit(0, funds, "account", "import", "-", "--wait"), "Nothing changed")
	contains(t, s.exit(0, orders, "order", "import", "-", "--skip-invalid", "--wait"), "Nothing changed")
	contains(t, s.exit(1, orderHeader+"1,c,a,9,1,GBP\n", "order", "import", "-"), "line 2: order 1: this order_id was already placed with other content")
	equal(t, "books", s.books(), before)

	s.exit(0, stock, "stock", "import", "-", "--ref", "second", "--wait")
	contains(t, s.exit(1, "sku,quantity\na,5\n", "stock", "import", "-", "--ref", "second"), "already imported with another figure")
	s.want(`SELECT available FROM stock ORDER BY sku`, "5, 2")
}

func TestCorrectedFileDoesNotAddItsGoodRowsTwice(t *testing.T) {
	s := newShop(t)
	s.start("inventory")
	const corrected = "sku,quantity\na,4\nb,1\n"
	said := strings.Fields(s.exit(0, "sku,quantity\na,4\nb,one\n", "stock", "import", "-", "--skip-invalid", "--wait"))
	ref := said[len(said)-1]
	contains(t, s.exit(1, corrected, "stock", "import", "-"), "--ref "+ref)
	contains(t, s.exit(0, corrected, "stock", "import", "-", "--ref", ref, "--wait"), "Sent 1 SKU; 1 already imported")
	s.want(`SELECT available FROM stock ORDER BY sku`, "4, 1")
}

func TestWaitSaysWhatItWaitsFor(t *testing.T) {
	s := newShop(t)
	contains(t, s.exit(1, "sku,quantity\na,4\n", "stock", "import", "-", "--wait", "--timeout", "100ms"), "no inventory worker is running")
	s.start("order")["order"].awaitReadiness("ok")
	s.send(place("1", "c"))
	s.drain("order")
	contains(t, s.exit(1, orderHeader+"1,c,B-201,1,80,GBP\n", "order", "import", "-", "--wait", "--timeout", "100ms"), "waits for order.placed", "no inventory worker is running")
}

func TestLargestOrderGoesThrough(t *testing.T) {
	s := newShop(t)
	s.start()
	stock, order := "sku,quantity\n", orderHeader
	for i := range events.MaxLines {
		stock, order = stock+fmt.Sprintf("%070d,1\n", i), order+fmt.Sprintf("big,c,%070d,1,0,GBP\n", i)
	}
	contains(t, s.exit(0, strings.ReplaceAll(order, "big", "early"), "order", "import", "-", "--wait"), "1 out_of_stock")
	s.exit(0, stock, "stock", "import", "-", "--wait")
	contains(t, s.exit(0, order, "order", "import", "-", "--wait"), "1 confirmed")
	contains(t, s.exit(1, order+"big,c,one more,1,0,GBP\n", "order", "import", "-"), "5001 lines are over the limit of 5000")
}

func TestCancelFromTheCommandLine(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(2, "100")
	contains(t, s.rondo("order place --id A --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")
	contains(t, s.rondoFails(1, "order cancel A"), "can no longer be cancelled")
	contains(t, s.rondoFails(1, "order cancel B"), "there is no order")
	contains(t, s.rondo("order cancel B --early --wait"), "CANCELLED (requested)")
	s.send(place("B", "rich"))
	s.drain()
	s.want(stockLevel, "1 0 1")
	s.rondo("reconcile")
}
