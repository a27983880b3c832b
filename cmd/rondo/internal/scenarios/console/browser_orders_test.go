//go:build browser

package console

import (
	"net/url"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func TestBrowserAnswersAWaitingStepAndShowsAVeto(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:10m,payment,dispatch:72h"))
	s.StartStep("fraud", endpoint.Start(VetoPoor, nil))
	s.StartStep("dispatch", nil)
	s.Start()
	s.Supply(10, "1000")
	s.Send(Place("vetoed", "poor"))
	for _, id := range []string{"A-1", "A-2", "A-3"} {
		s.Send(Place(id, "rich"))
		s.AwaitTurn(id, "dispatch")
	}
	c := s.Console()
	b := open(c, "/")
	b.sees("Nothing needs a person")
	Contains(t, b.eval(`document.querySelector(".diagram").textContent`), "fraud", "step · 0 waiting", "dispatch", "step · 3 waiting", "step.events")
	b.fits("overview-steps")
	b.click("step · 3 waiting")
	Equal(t, "waiting orders", b.count("#orders tbody tr"), "3")
	b.fits("orders-waiting")

	b.click("A-1")
	route := func() string {
		return strings.Join(strings.Fields(b.eval(`document.querySelector("#route").innerText`)), " ")
	}
	Contains(t, route(), `inventory done fraud done { "risk": "low" } payment done dispatch in turn Its limit ends in 3d`)
	b.fits("order-waiting")
	b.fill("[name=result]", `{"parcel": "<b>P-7</b>"}`)
	b.enter()
	b.sees("Mark dispatch as done for order A-1?")
	b.click("Let it go on")
	b.sees("CONFIRMED")
	Contains(t, route(), `dispatch done { "parcel": "<b>P-7</b>" }`)

	b.visit(c, "/order?id=A-2")
	b.fill("[name=cause]", "no carrier goes there")
	b.enter()
	b.click("Refuse this order")
	b.sees("is CANCELLED (refused by dispatch: no carrier goes there)")

	b.visit(c, "/order?id=A-3")
	b.click("Mark as done")
	late := open(c, "/order?id=A-3")
	late.click("Cancel…")
	late.click("Cancel this order")
	late.sees("is CANCELLED (requested)")
	b.click("Let it go on")
	Contains(t, b.says(), "Nothing was changed", "is now CANCELLED")

	b.visit(c, "/orders?reason=refused")
	b.sees("refused by fraud: stolen card")
	b.click("vetoed")
	Contains(t, route(), "inventory undone fraud refused stolen card")
	b.fits("order-vetoed")
	s.Await(StockLevel, "9 0 1")
}

func TestBrowserFindsACardOrdersStuckRefundsAndEndsThem(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(OnVisa("a"), OnVisa("b"))
	s.Await(OrderStates, "CONFIRMED, CONFIRMED")
	s.Always(stripe.Refund, stripe.Fault{Refund: stripe.Failed})
	s.Send(MoneyBack("a", "first", "30"), MoneyBack("a", "second", "5"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	b := open(s.Console(), "/")
	b.click("returns of 1 order")
	Equal(t, "orders listed", b.count("#orders tbody tr"), "1")
	Contains(t, b.says(), "REFUNDING", "2 of its returns not refunded")
	b.fits("orders-refunding")
	b.click("a")
	Contains(t, b.says(), "captured GBP 80.00 by card", "The payment by card is CAPTURED, at Stripe as pi_")
	b.fits("order-card")

	b.choose("form[id^=resolve] [name=as]", "SETTLED_OUTSIDE")
	b.fill("form[id^=resolve] [name=reason]", "sent a cheque")
	b.enter()
	Contains(t, b.says(), "Book the refund of return first of order a as settled outside Rondo?", "GBP 30.00")
	b.click("Book it as settled")
	b.sees("SETTLED_OUTSIDE by ada: sent a cheque")

	b.click("Open payment's dead letter")
	Contains(t, b.says(), "is failed", "makes this call to another system", "second")
	Equal(t, "the page shows Stripe's key", strings.Contains(b.eval(`document.body.textContent`), stripe.Key), false)
	b.fits("letter-stripe")
	s.Heal()
	b.click("Redrive this letter")
	b.click("See where the order is")
	b.sees("Refunded\tGBP 5.00")
	s.Settled("CONFIRMED, CONFIRMED")
}

func TestBrowserAddsUpAnOrderAndRedrivesItsRefund(t *testing.T) {
	s := NewShop(t, WithFee)
	s.Start("order", "inventory")
	refunds := BugIn(events.RefundReturn{})
	s.RunWorker(s.Faulty("payment", refunds.Fault))
	s.Supply(10, "100")
	s.Rondo("order place --id A --customer rich --currency GBP --line B-201=2@2.55 --line B-201=3@2.5 --line B-201=1@10 --adjustment shipping=4 --wait")
	s.Send(MoneyBack("A", "R-1", "3"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	b := open(s.Console(), "/orders")
	b.fill("[name=customer]", "rich ")
	b.enter()
	b.click("A")
	Contains(t, b.says(), "2\t2.55\t5.10", "3\t2.50\t7.50", "1\t10.00\t10.00", "shipping\t4.00", "Total\tGBP 26.60", "the total\tGBP 1.00")
	Equal(t, "a stuck refund counts as refunded", strings.Contains(b.says(), "Refunded\t"), false)
	b.click("Open payment's dead letter")
	b.sees("Settle or write off")
	refunds.Fixed.Store(true)
	b.click("Redrive this letter")
	b.click("See where the order is")
	b.sees("Refunded\tGBP 3.00")
	b.fits("order-bill")
}

func TestBrowserRepairsAnOrderWhoseLetterWasAbandoned(t *testing.T) {
	s := NewShop(t)
	s.Stuck("A-1004").Fixed.Store(true)
	s.Rondo("dlq abandon --all --execute --reason slip")
	b := open(s.Console(), "/order?id=A-1004")
	b.click("Repair")
	b.sees("would send inventory.release again")
	b.fits("findings")
	b.click("Repair 1 of these")
	b.sees("is CANCELLED")
	s.Want(StockLevel, "1000 0 0")
	b.click("Orders")
	b.click("Compare the books")
	b.click("Check")
	b.sees("The books agree")
}

func TestBrowserHasAButtonForTheAdviceOnAnyID(t *testing.T) {
	const id = "-it's  a\u200cb"
	s := NewShop(t, func(s *Shop) {
		s.Settings.Backoff, s.Settings.MaxBackoff, s.Settings.StallAfter = time.Hour, time.Hour, time.Second
	})
	s.Start("order", "payment")
	reserving := BugIn(events.OrderPlaced{})
	s.RunWorker(s.Faulty("inventory", reserving.Fault))
	s.Supply(10, "100")
	s.Send(Place(id, "rich"))
	s.Await(`SELECT attempts FROM rondo_inventory.rondo_parked`, "1")
	s.Rondo("pause inventory")
	c := s.Console()
	b := open(c, "/")
	b.click("Resume inventory")
	b.sees("Resumed inventory")
	reserving.Fixed.Store(true)
	b.visit(c, "/order?id="+url.QueryEscape(id))
	b.click("Retry now")
	b.sees("Made 1 waiting message due.")
	s.Await(OrderStates, "CONFIRMED")
}
