package ops

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestImportsAreSafeToRepeat(t *testing.T) {
	s := NewShop(t)
	s.Start()
	const stock, funds = "sku,quantity\na,4\nb,1\n", "customer_id,amount,currency\nc,10,GBP\n"
	const orders = OrderHeader + "1,c,a,1,2.50,GBP\n2,c,b,2,1,GBP\n1,c,a,2,0.10,GBP\n3,c,a,1,1,GBP\n3,c,a,-1,1,GBP\n"
	s.Exit(0, stock, "stock", "import", "-", "--wait")
	s.Exit(0, funds, "account", "import", "-", "--wait")
	Contains(t, s.Exit(1, orders, "order", "import", "-"), "line 6: order 3: quantity -1 is below 1", "nothing was sent")
	Equal(t, "records sent", len(s.Read(events.OrderCommands)), 0)
	Contains(t, s.Exit(0, orders, "order", "import", "-", "--skip-invalid", "--wait"), "Skipped 1 order", "1 confirmed, 1 out_of_stock")
	Contains(t, s.Rondo("stock list --json"), `{"sku":"a","available":1,"reserved":0,"sold":3`)
	Contains(t, s.Rondo("account list --json"), `{"customer_id":"c","currency":"GBP","balance":"7.30"}`)
	Contains(t, s.Rondo("order list --json --status confirmed"), `"order_id":"1","status":"CONFIRMED","reason":""`, `"total":"2.70"`)

	before := s.Books()
	Contains(t, s.Exit(0, "Quantity;SKU\r\n1;b\r\n4;a\r\n", "stock", "import", "-", "--wait"), "Nothing changed")
	Contains(t, s.Exit(0, funds, "account", "import", "-", "--wait"), "Nothing changed")
	Contains(t, s.Exit(0, orders, "order", "import", "-", "--skip-invalid", "--wait"), "Nothing changed")
	Contains(t, s.Exit(1, OrderHeader+"1,c,a,9,1,GBP\n", "order", "import", "-"), "line 2: order 1: this order_id was already placed with other content")
	Equal(t, "books", s.Books(), before)

	s.Exit(0, stock, "stock", "import", "-", "--ref", "second", "--wait")
	Contains(t, s.Exit(1, "sku,quantity\na,5\n", "stock", "import", "-", "--ref", "second"), "already imported with another figure")
	s.Want(`SELECT available FROM stock ORDER BY sku`, "5, 2")
}

func TestCorrectedFileDoesNotAddItsGoodRowsTwice(t *testing.T) {
	s := NewShop(t)
	s.Start("inventory")
	const corrected = "sku,quantity\na,4\nb,1\n"
	said := strings.Fields(s.Exit(0, "sku,quantity\na,4\nb,one\n", "stock", "import", "-", "--skip-invalid", "--wait"))
	ref := said[len(said)-1]
	Contains(t, s.Exit(1, corrected, "stock", "import", "-"), "--ref "+ref)
	Contains(t, s.Exit(0, corrected, "stock", "import", "-", "--ref", ref, "--wait"), "Sent 1 SKU; 1 already imported")
	s.Want(`SELECT available FROM stock ORDER BY sku`, "4, 1")
}

func TestWaitSaysWhatItWaitsFor(t *testing.T) {
	s := NewShop(t)
	Contains(t, s.Exit(1, "sku,quantity\na,4\n", "stock", "import", "-", "--wait", "--timeout", "100ms"), "no inventory worker is running")
	s.Start("order")["order"].AwaitReadiness("ok")
	s.Send(Place("1", "c"))
	s.Drain("order")
	Contains(t, s.Exit(1, OrderHeader+"1,c,B-201,1,80,GBP\n", "order", "import", "-", "--wait", "--timeout", "100ms"), "waits for order.placed", "no inventory worker is running")
}

func TestLargestOrderGoesThrough(t *testing.T) {
	s := NewShop(t)
	s.Start()
	stock, order := "sku,quantity\n", OrderHeader
	for i := range events.MaxLines {
		stock, order = stock+fmt.Sprintf("%070d,1\n", i), order+fmt.Sprintf("big,c,%070d,1,0,GBP\n", i)
	}
	Contains(t, s.Exit(0, strings.ReplaceAll(order, "big", "early"), "order", "import", "-", "--wait"), "1 out_of_stock")
	s.Exit(0, stock, "stock", "import", "-", "--wait")
	Contains(t, s.Exit(0, order, "order", "import", "-", "--wait"), "1 confirmed")
	Contains(t, s.Exit(1, order+"big,c,one more,1,0,GBP\n", "order", "import", "-"), "5001 lines are over the limit of 5000")
}

func TestCancelFromTheCommandLine(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(2, "100")
	Contains(t, s.Rondo("order place --id A --customer rich --currency GBP --line B-201=1@80 --wait"), "CONFIRMED")
	Contains(t, s.RondoFails(1, "order cancel A"), "can no longer be cancelled")
	Contains(t, s.RondoFails(1, "order cancel B"), "there is no order")
	Contains(t, s.Rondo("order cancel B --early --wait"), "CANCELLED (requested)")
	s.Send(Place("B", "rich"))
	s.Drain()
	s.Want(StockLevel, "1 0 1")
	s.Rondo("reconcile")
}
