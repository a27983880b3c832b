package scenarios

import (
	"encoding/json"
	"fmt"
	"net/url"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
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
	paid, poor, short := place("A", "rich"), place("A", "poor"), place("A", "rich")
	short.Lines = []events.Line{{SKU: "none", Quantity: 1, UnitPrice: "1"}}
	cancel, back := events.CancelOrder{ForOrder: forOrder("A")}, giveBack("A", "RMA", 1)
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

func (s *shop) explain(id string) (story saga.Story) {
	if code, output := s.try("", "order", "explain", "--json", id); code == 0 {
		check(s.T, json.Unmarshal([]byte(output), &story))
	}
	return story
}

func (s *shop) awaitStory(kind events.Type, at monitor.Place) (story saga.Story) {
	s.Helper()
	until(s.T, fmt.Sprint(kind, " to be ", at), func() (bool, string) {
		story = s.explain("A")
		return story.WaitsFor == kind && story.Place == at, story.Sentence
	})
	return story
}

func TestExplainWorksWithAServiceDown(t *testing.T) {
	s := newShop(t)
	s.chargedUnheard()
	s.settings.ByService = map[string]string{"payment": testkit.Rewrite(s.url, func(u *url.URL) { u.Path = "gone" })}
	contains(t, s.rondo("order explain A"), "reserved 1 unit", "Could not see payment", "no order worker is running")
	s.settings.ByService = map[string]string{"order": s.settings.ByService["payment"]}
	contains(t, s.rondo("order explain A"), "captured GBP 80.00", "Could not see order", "cannot be followed further")
	s.settings.ByService = nil
	contains(t, s.rondoFails(1, "order explain B"), "no service knows")
}

func TestResolveEndsAnOrderWhoseCompensationsNeverRun(t *testing.T) {
	s := newShop(t)
	workers := map[string]*worker{
		"order":     s.start("order")["order"],
		"inventory": s.run(s.faulty("inventory", bugIn(events.ReleaseStock{}).fault)),
		"payment":   s.run(s.faulty("payment", bugIn(events.RefundPayment{}).fault)),
	}
	s.supply(1, "100")
	s.rondo("pause payment")
	s.send(place("A", "rich"))
	s.await(stockLevel, "0 1 0")
	s.send(events.CancelOrder{ForOrder: forOrder("A")})
	s.await(orderStates, "CANCELLING requested")
	contains(t, s.rondoFails(1, "order resolve A --as written-off --reason x"), "may still run")
	s.rondo("resume payment") // the refund fails, so the charge that was read with it goes through, at once or after it
	s.await(`SELECT o.status, p.status FROM orders o, payments p`, "MANUAL_PENDING CAPTURED")

	s.rondo("dlq abandon --all --execute --reason hopeless")
	contains(t, s.awaitStory("rondo.payment.refund", monitor.GivenUp).Options[1].Command, "rondo order resolve")
	s.rondo("order resolve A --as settled-outside --reason cheque --by ada --wait")
	s.want(`SELECT status, awaiting FROM orders`, "MANUAL_PENDING release")
	s.rondo("order resolve A --as written-off --reason flood --by bob --wait")
	s.want(orderStates, "CANCELLED requested")
	s.want(`SELECT available, reserved, removed FROM stock`, "0 0 1")
	s.want(`SELECT account, sum(amount) FROM ledger GROUP BY 1 ORDER BY 1`, "CUSTOMER 2000, FUNDING -10000, SALES 0, SETTLED_OUTSIDE 8000")
	contains(t, s.rondo("order explain A"), "GBP 80.00 SETTLED_OUTSIDE by ada: cheque", "1 unit WRITTEN_OFF by bob: flood")
	contains(t, s.rondoFails(1, "order resolve A --as written-off --reason again"), "awaits no compensation")
	s.drain()
	s.rondo("reconcile")
	s.rondo("status")
	contains(t, workers["order"].get("/metrics"), `rondo_orders_manual_pending{consumer="order"} 0`)
}

func TestResolveEndsACompensationThatDiedOfAContradiction(t *testing.T) {
	s := newShop(t)
	s.chargedUnheard()
	s.send(events.OrderConfirmed{Order: purchase("A", "rich"), Paid: purchase("A", "rich").Total()}) // forged
	s.await(stockLevel, "0 0 1")
	s.rondo("offsets reset --consumer order --topic payment.events --to-latest --skip-unread --execute")
	s.send(events.CancelOrder{ForOrder: forOrder("A")})
	s.start("order")
	s.await(orderStates, "MANUAL_PENDING requested")
	s.rondo("order resolve A --as written-off --reason shipped --wait")
	s.want(`SELECT status, sold, removed FROM orders, stock`, "CANCELLED 0 1")
	s.rondo("reconcile")
}

func TestExplainAsksForACorrectionOfAnInvalidOrder(t *testing.T) {
	s := newShop(t)
	s.start("order")
	invalid := encode(place("A", "rich"))
	invalid.Value = []byte(`{"order_id": "A", "customer_id": "rich", "currency": "GBP", "lines": [{"sku": "x", "quantity": 1, "unit_price": "2.555"}]}`)
	s.write(invalid)
	contains(t, s.awaitStory(events.PlaceOrder{}.Kind().Type, monitor.DeadLettered).Command, "--payload")
}
