package ops

import (
	"net/url"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// hop is one message of the saga, and an order that has to pass it.
type hop struct {
	like     events.Payload
	from, to string
	order    events.PlaceOrder
	then     events.Payload // a cancel or a return
	end      string
}

func hops() []hop {
	paid, poor, short := Place("A", "rich"), Place("A", "poor"), Place("A", "rich")
	short.Lines = []events.Line{{SKU: "none", Quantity: 1, UnitPrice: "1"}}
	cancel, back := events.CancelOrder{ForOrder: ForOrder("A")}, GiveBack("A", "RMA", 1)
	return []hop{
		{events.OrderPlaced{}, "order", "inventory", paid, nil, "CONFIRMED"},
		{events.StockReserved{}, "inventory", "payment", paid, nil, "CONFIRMED"},
		{events.StockRejected{}, "inventory", "order", short, nil, "CANCELLED out_of_stock"},
		{events.PaymentCaptured{}, "payment", "order", paid, nil, "CONFIRMED"},
		{events.PaymentDeclined{}, "payment", "order", poor, nil, "CANCELLED payment_declined"},
		{events.OrderConfirmed{}, "order", "inventory", paid, nil, "CONFIRMED"},
		{events.RefundPayment{}, "order", "payment", paid, cancel, "CANCELLED requested"},
		{events.PaymentRefunded{}, "payment", "order", paid, cancel, "CANCELLED requested"},
		{events.ReleaseStock{}, "order", "inventory", poor, nil, "CANCELLED payment_declined"},
		{events.StockReleased{}, "inventory", "order", poor, nil, "CANCELLED payment_declined"},
		{events.RefundReturn{}, "order", "payment", paid, back, "CONFIRMED"},
		{events.ReturnRefunded{}, "payment", "order", paid, back, "CONFIRMED"},
		{events.OrderReturned{}, "order", "inventory", paid, back, "CONFIRMED"},
	}
}

func TestExplainWorksWithAServiceDown(t *testing.T) {
	s := NewShop(t)
	s.ChargedUnheard()
	s.Settings.ByService = map[string]string{"payment": testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = "gone" })}
	Contains(t, s.Rondo("order explain A"), "reserved 1 unit", "Could not see payment", "no order worker is running")
	s.Settings.ByService = map[string]string{"order": s.Settings.ByService["payment"]}
	Contains(t, s.Rondo("order explain A"), "captured GBP 80.00", "Could not see order", "cannot be followed further")
	s.Settings.ByService = nil
	Contains(t, s.RondoFails(1, "order explain B"), "no service knows")
}

func TestResolveEndsAnOrderWhoseCompensationsNeverRun(t *testing.T) {
	s := NewShop(t)
	workers := map[string]*Worker{
		"order":     s.Start("order")["order"],
		"inventory": s.RunWorker(s.Faulty("inventory", BugIn(events.ReleaseStock{}).Fault)),
		"payment":   s.RunWorker(s.Faulty("payment", BugIn(events.RefundPayment{}).Fault)),
	}
	s.Supply(1, "100")
	s.Rondo("pause payment")
	s.Send(Place("A", "rich"))
	s.Await(StockLevel, "0 1 0")
	s.Send(events.CancelOrder{ForOrder: ForOrder("A")})
	s.Await(OrderStates, "CANCELLING requested")
	Contains(t, s.RondoFails(1, "order resolve A --as written-off --reason x"), "may still run")
	s.Rondo("resume payment") // the refund fails, so the charge that was read with it goes through, at once or after it
	s.Await(`SELECT o.status, p.status FROM orders o, payments p`, "MANUAL_PENDING CAPTURED")

	s.Rondo("dlq abandon --all --execute --reason hopeless")
	Contains(t, s.AwaitStory("rondo.payment.refund", monitor.GivenUp).Options[1].Command, "rondo order resolve")
	s.Rondo("order resolve A --as settled-outside --reason cheque --by ada --wait")
	s.Want(`SELECT status, awaiting FROM orders`, "MANUAL_PENDING release")
	s.Rondo("order resolve A --as written-off --reason flood --by bob --wait")
	s.Want(OrderStates, "CANCELLED requested")
	s.Want(`SELECT available, reserved, removed FROM stock`, "0 0 1")
	s.Want(`SELECT account, sum(amount) FROM ledger GROUP BY 1 ORDER BY 1`, "CUSTOMER 2000, FUNDING -10000, SALES 0, SETTLED_OUTSIDE 8000")
	Contains(t, s.Rondo("order explain A"), "GBP 80.00 SETTLED_OUTSIDE by ada: cheque", "1 unit WRITTEN_OFF by bob: flood")
	Contains(t, s.RondoFails(1, "order resolve A --as written-off --reason again"), "awaits no compensation")
	s.Drain()
	s.Rondo("reconcile")
	s.Rondo("status")
	Contains(t, workers["order"].Get("/metrics"), `rondo_orders_manual_pending{consumer="order"} 0`)
}

func TestResolveEndsACompensationThatDiedOfAContradiction(t *testing.T) {
	s := NewShop(t)
	s.ChargedUnheard()
	s.Send(events.OrderConfirmed{Order: Purchase("A", "rich"), Paid: Purchase("A", "rich").Total()}) // forged
	s.Await(StockLevel, "0 0 1")
	s.Rondo("offsets reset --consumer order --topic payment.events --to-latest --skip-unread --execute")
	s.Send(events.CancelOrder{ForOrder: ForOrder("A")})
	s.Start("order")
	s.Await(OrderStates, "MANUAL_PENDING requested")
	s.Rondo("order resolve A --as written-off --reason shipped --wait")
	s.Want(`SELECT status, sold, removed FROM orders, stock`, "CANCELLED 0 1")
	s.Rondo("reconcile")
}

func TestExplainAsksForACorrectionOfAnInvalidOrder(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	invalid := Encode(Place("A", "rich"))
	invalid.Value = []byte(`{"order_id": "A", "customer_id": "rich", "currency": "GBP", "lines": [{"sku": "x", "quantity": 1, "unit_price": "2.555"}]}`)
	s.Write(invalid)
	Contains(t, s.AwaitStory(events.PlaceOrder{}.Kind().Type, monitor.DeadLettered).Command, "--payload")
}
