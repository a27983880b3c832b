package scenarios

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

const (
	richBalance  = `SELECT balance FROM accounts WHERE customer_id = 'rich'`
	orderCauses  = `SELECT status, reason, progress->>'caused_by', progress->>'cause' FROM orders ORDER BY order_id`
	undosInOrder = `SELECT awaiting FROM history WHERE status = 'CANCELLING' ORDER BY seq`
	couponsLeft  = `SELECT uses_left FROM rondo_coupon.coupons`
)

// wantNoLetters requires that neither the participants nor some steps have a dead letter.
func (s *shop) wantNoLetters(steps ...string) {
	s.Helper()
	all := slices.Concat(steps, participants)
	s.drain(all...)
	for _, name := range all {
		s.want(`SELECT last_error FROM rondo_`+name+`.rondo_dead_letters`, "")
	}
}

// couponStep is a step in Go with one use to give.
func couponStep() consumers.Consumer {
	const tables = `CREATE TABLE coupons (uses_left int); INSERT INTO coupons VALUES (1)`
	return step.InGo(step.Work{
		Name: "coupon", Migrations: fstest.MapFS{"001.sql": {Data: []byte(tables)}},
		Do: func(ctx context.Context, tx *consumers.Tx, _ step.Turn) (step.Outcome, error) {
			taken, err := tx.Exec(ctx, `UPDATE coupons SET uses_left = uses_left - 1 WHERE uses_left > 0`)
			if err != nil || taken.RowsAffected() == 0 {
				return step.Refuse("used up"), err
			}
			return step.Succeed("WELCOME")
		},
		Undo: func(ctx context.Context, tx *consumers.Tx, _ step.Turn) error {
			_, err := tx.Exec(ctx, `UPDATE coupons SET uses_left = uses_left + 1`)
			return err
		},
	})
}

func (s *shop) startCouponStep() *worker {
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, couponStep()))
	return s.run(couponStep())
}

func TestRouteChargesNoneOfAThousandVetoedOrders(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud,payment"), withFee, func(s *shop) { s.settings.CallConcurrency = 100 })
	vetoBad := func(r endpoint.Request) endpoint.Answer {
		if strings.HasPrefix(r.Order.ID, "bad") {
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
		}
		return endpoint.Answer{Status: http.StatusNoContent}
	}
	slowly := func(endpoint.Request) endpoint.Fault {
		return endpoint.Fault{Stall: func() { time.Sleep(200 * time.Millisecond) }}
	}
	s.start()
	fraud := s.startStep("fraud", endpoint.Start(vetoBad, slowly))
	s.supply(1100, "100000")
	var orders []events.Payload
	for i := range 1000 {
		orders = append(orders, place(fmt.Sprint("bad-", i), "rich"))
		if i%10 == 0 {
			orders = append(orders, place(fmt.Sprint("good-", i), "rich"))
		}
	}
	s.send(orders...)

	s.await(`SELECT left(order_id, 3), status, reason, count(*) FROM orders GROUP BY 1, 2, 3 ORDER BY 1`,
		"bad CANCELLED refused 1000, goo CONFIRMED  100")
	s.wantNoLetters("fraud")
	s.want(`SELECT count(*) FROM ledger WHERE reference LIKE 'bad%'`, "0")
	s.want(richBalance, fmt.Sprint(100*(100_000-100*81)))
	s.want(stockLevel, "1000 0 100")
	contains(t, fraud.get("/metrics"),
		`rondo_step_outcomes_total{consumer="fraud",outcome="refused"} 1000`,
		`rondo_step_outcomes_total{consumer="fraud",outcome="done"} 100`,
		`rondo_step_outcomes_total{consumer="fraud",outcome="undone"} 0`)
}

func TestRouteIsUndoneInReverseAndOneAtATime(t *testing.T) {
	s := newShop(t, onRoute("inventory,coupon,payment,dispatch"))
	a := newAPI(s.start()["order"])
	coupon := s.startCouponStep()
	s.startStep("dispatch", nil)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "dispatch")
	s.want(couponsLeft, "0")
	s.want(richBalance, "0")

	coupon.stop()
	a.call(202, "POST", "/v1/orders/A/cancel", "")
	s.await(`SELECT awaiting FROM orders`, "coupon")
	s.drain()
	s.want(`SELECT status FROM rondo_dispatch.turns`, "UNDONE")
	s.want(richBalance, "8000")
	s.want(stockLevel, "0 1 0")

	s.startCouponStep()
	s.await(orderStates, "CANCELLED requested")
	s.want(undosInOrder, "dispatch, refund, coupon, release")
	s.want(couponsLeft, "1")
	s.want(stockLevel, "1 0 0")
	s.want(`SELECT count(*) FROM rondo_dispatch.rondo_timers`, "0")
	s.wantNoLetters("coupon", "dispatch")
}

func TestRouteCapturesAnAuthorisedCardOnlyAtDispatch(t *testing.T) {
	s := newTill(t, onRoute("inventory,dispatch:72h,payment"))
	a := newAPI(s.start("order", "payment")["order"])
	s.startStep("dispatch", nil)
	for _, id := range []string{"lapsed", "refused", "sent"} {
		s.send(s.authorised(id))
		s.awaitTurn(id, "dispatch")
	}
	s.drain()
	s.wantAtStripe("requires_capture 8000 0, requires_capture 8000 0, requires_capture 8000 0")
	s.want(paymentStates, "")

	s.stripe.Lapse("pi_lapsed")
	a.call(200, "POST", "/v1/orders/lapsed/steps/dispatch?wait=60s", `{"done": true}`)
	a.call(200, "POST", "/v1/orders/refused/steps/dispatch?wait=60s", `{"cause": "too heavy"}`)
	a.call(200, "POST", "/v1/orders/sent/steps/dispatch?wait=60s", `{"done": true}`)
	s.await(orderStates, "CANCELLED payment_declined, CANCELLED refused, CONFIRMED")
	s.wantAtStripe("canceled 8000 0, canceled 8000 0, succeeded 8000 0")
	s.want(paymentStates, "DECLINED not_authorised, VOID, CAPTURED")
	s.want(`SELECT status FROM rondo_dispatch.turns ORDER BY order_id`, "UNDONE, REFUSED, DONE")
	s.wantNoLetters("dispatch")
	s.want(stockLevel, "999 0 1")
}

func TestRouteRefusalCostsNoFeeAndSaysWhy(t *testing.T) {
	s := newShop(t, onRoute("inventory,payment,carrier"), withFee)
	h := newHerald(s, take)
	h.begin()
	a := newAPI(s.start()["order"])
	s.startStep("carrier", endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "no\nPO\u0000boxes"}`}
	}, nil))
	s.supply(1, "81")
	s.send(place("A", "rich"))

	const why = `"step":"carrier","cause":"no PO boxes"`
	contains(t, a.call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CANCELLED","reason":"refused"`, why)
	s.want(`SELECT status, fee, refunded FROM payments`, "REFUNDED 100 8100")
	s.want(richBalance, "8100")
	s.want(undosInOrder, "refund, release")
	equal(t, "notices", h.sent(2), "order.cancelled A, order.paid A")
	contains(t, h.Notices()[0].Body+h.Notices()[1].Body, `"reason":"refused"`, why)
}

func TestRoutePassesOnResultsAndTheTrace(t *testing.T) {
	s := newShop(t, onRoute("inventory,coupon,payment,carrier"))
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	// The largest result, of what some encoders would lengthen and some columns refuse.
	label := `"\u0000` + strings.Repeat("<", events.MaxResultBytes-8) + `"`
	asked := make(chan endpoint.Request, 1)
	a := newAPI(s.start()["order"])
	s.startCouponStep()
	s.startStep("carrier", endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		asked <- r
		return endpoint.Answer{Status: http.StatusOK, Body: label}
	}, nil))
	s.supply(1, "80")
	a.call(202, "POST", "/v1/orders", body(purchase("A", "rich")), "traceparent", "00-"+traceID+"-00f067aa0ba902b7-01")

	contains(t, a.call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CONFIRMED"`, `"coupon":"WELCOME"`)
	request := <-asked
	equal(t, "the coupon's result", string(request.Results["coupon"]), `"WELCOME"`)
	contains(t, request.Trace, traceID)
	s.wantNoLetters("coupon", "carrier")
	confirmed := s.read(events.OrderEvents)[2] // after placed and paid
	contains(t, string(confirmed.Value), `"results":{"carrier":`+label+`,"coupon":"WELCOME"}`)
	s.want(`SELECT status, record->'placed' FROM rondo_coupon.turns`, "DONE") // it keeps no order that has ended
}

func TestRouteWaitsOutAnEndpointThatIsDown(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:1h,payment"), func(s *shop) { s.settings.MaxBackoff = 50 * time.Millisecond })
	var up atomic.Bool
	server := endpoint.Start(vetoPoor, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.start()
	s.startStep("fraud", server)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.await(`SELECT attempts > 7, last_error FROM rondo_fraud.rondo_calls`, "t the endpoint answered 503 to a do")
	s.want(`SELECT status, turn FROM orders`, "PENDING fraud")

	up.Store(true)
	s.await(orderStates, "CONFIRMED")
	equal(t, "dos", server.Records()["A"].Done, 1)
	s.wantNoLetters("fraud")
}

func TestRouteHandsAnUndoThatKeepsFailingToAPerson(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud:300ms,payment"))
	var up atomic.Bool
	server := endpoint.Start(vetoPoor, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.start()
	s.startStep("fraud", server)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	s.await(`SELECT status, awaiting FROM orders`, "MANUAL_PENDING fraud")
	s.want(stockLevel, "0 1 0")

	up.Store(true)
	s.rondo("dlq redrive --all --execute --consumer fraud")
	s.await(orderCauses, "CANCELLED timed_out fraud")
	s.want(stockLevel, "1 0 0")
	s.want(richBalance, "8000")
	equal(t, "undos", server.Records()["A"].Undone, 1)
}

func TestRouteUndoesADoThatLandsAfterAPersonRefused(t *testing.T) {
	s := newShop(t, onRoute("inventory,fraud,payment"))
	gate := make(chan struct{})
	server := endpoint.Start(vetoPoor, func(endpoint.Request) endpoint.Fault {
		return endpoint.Fault{Stall: func() { <-gate }}
	})
	a := newAPI(s.start()["order"])
	s.startStep("fraud", server)
	letGo := sync.OnceFunc(func() { close(gate) })
	s.Cleanup(letGo)
	s.supply(1, "80")
	s.send(place("A", "rich"))
	until(t, "the do to arrive", func() (bool, string) { return server.Records()["A"].Tries > 0, "" })

	a.call(200, "POST", "/v1/orders/A/steps/fraud?wait=60s", `{"cause": "I know this customer"}`)
	s.await(orderStates, "CANCELLED refused")
	letGo()
	until(t, "the endpoint to hold nothing", func() (bool, string) {
		record := server.Records()["A"]
		return record.Undone == 1, fmt.Sprintf("%+v", record)
	})
}

func TestRouteSurvivesARestoreOfTheOrderAndOfAStep(t *testing.T) {
	s := newShop(t, onRoute("inventory,coupon,payment,dispatch"))
	workers := s.start()
	coupon := s.startCouponStep()
	s.startStep("dispatch", nil)
	s.supply(2, "160")
	coupon.awaitReadiness("ok")
	workers["order"].awaitReadiness("ok")
	restoreOrder, restoreCoupon := s.dump("order"), s.dump("coupon")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "dispatch")
	s.send(place("B", "rich"))
	s.await(orderCauses, "PENDING, CANCELLED refused coupon used up")
	s.wantNoLetters("coupon", "dispatch")

	workers["order"].stop()
	coupon.stop()
	restoreOrder()
	restoreCoupon()
	for _, c := range []consumers.Consumer{s.consumer("order"), couponStep()} {
		check(t, consumers.Recover(t.Context(), s.settings, io.Discard, c, false))
	}
	s.want(orderCauses, "PENDING, CANCELLED refused coupon used up")
	a := newAPI(s.start("order")["order"])
	s.startCouponStep()
	s.awaitTurn("A", "dispatch")
	s.await(couponsLeft, "0")
	contains(t, a.call(200, "POST", "/v1/orders/A/steps/dispatch?wait=60s", `{"done": true}`),
		`"status":"CONFIRMED"`, `"coupon":"WELCOME"`)
	s.wantNoLetters("coupon", "dispatch")
	s.want(stockLevel, "1 0 1")
}
