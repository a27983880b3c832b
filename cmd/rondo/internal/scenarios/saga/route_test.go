package saga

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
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
func wantNoLetters(s *Shop, steps ...string) {
	s.Helper()
	all := slices.Concat(steps, Participants)
	s.Drain(all...)
	for _, name := range all {
		s.Want(`SELECT last_error FROM rondo_`+name+`.rondo_dead_letters`, "")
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

func startCouponStep(s *Shop) *Worker {
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, couponStep()))
	return s.RunWorker(couponStep())
}

func TestRouteChargesNoneOfAThousandVetoedOrders(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud,payment"), WithFee, func(s *Shop) { s.Settings.CallConcurrency = 100 })
	vetoBad := func(r endpoint.Request) endpoint.Answer {
		if strings.HasPrefix(r.Order.ID, "bad") {
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
		}
		return endpoint.Answer{Status: http.StatusNoContent}
	}
	slowly := func(endpoint.Request) endpoint.Fault {
		return endpoint.Fault{Stall: func() { time.Sleep(200 * time.Millisecond) }}
	}
	s.Start()
	fraud := s.StartStep("fraud", endpoint.Start(vetoBad, slowly))
	s.Supply(1100, "100000")
	var orders []events.Payload
	for i := range 1000 {
		orders = append(orders, Place(fmt.Sprint("bad-", i), "rich"))
		if i%10 == 0 {
			orders = append(orders, Place(fmt.Sprint("good-", i), "rich"))
		}
	}
	s.Send(orders...)

	s.Await(`SELECT left(order_id, 3), status, reason, count(*) FROM orders GROUP BY 1, 2, 3 ORDER BY 1`,
		"bad CANCELLED refused 1000, goo CONFIRMED  100")
	wantNoLetters(s, "fraud")
	s.Want(`SELECT count(*) FROM ledger WHERE reference LIKE 'bad%'`, "0")
	s.Want(richBalance, fmt.Sprint(100*(100_000-100*81)))
	s.Want(StockLevel, "1000 0 100")
	Contains(t, fraud.Get("/metrics"),
		`rondo_step_outcomes_total{consumer="fraud",outcome="refused"} 1000`,
		`rondo_step_outcomes_total{consumer="fraud",outcome="done"} 100`,
		`rondo_step_outcomes_total{consumer="fraud",outcome="undone"} 0`)
}

func TestRouteIsUndoneInReverseAndOneAtATime(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,coupon,payment,dispatch"))
	a := NewAPI(s.Start()["order"])
	coupon := startCouponStep(s)
	s.StartStep("dispatch", nil)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "dispatch")
	s.Want(couponsLeft, "0")
	s.Want(richBalance, "0")

	coupon.Stop()
	a.Call(202, "POST", "/v1/orders/A/cancel", "")
	s.Await(`SELECT awaiting FROM orders`, "coupon")
	s.Drain()
	s.Want(`SELECT status FROM rondo_dispatch.turns`, "UNDONE")
	s.Want(richBalance, "8000")
	s.Want(StockLevel, "0 1 0")

	startCouponStep(s)
	s.Await(OrderStates, "CANCELLED requested")
	s.Want(undosInOrder, "dispatch, refund, coupon, release")
	s.Want(couponsLeft, "1")
	s.Want(StockLevel, "1 0 0")
	s.Want(`SELECT count(*) FROM rondo_dispatch.rondo_timers`, "0")
	wantNoLetters(s, "coupon", "dispatch")
}

func TestRouteCapturesAnAuthorisedCardOnlyAtDispatch(t *testing.T) {
	s := NewTill(t, OnRoute("inventory,dispatch:72h,payment"))
	a := NewAPI(s.Start("order", "payment")["order"])
	s.StartStep("dispatch", nil)
	for _, id := range []string{"lapsed", "refused", "sent"} {
		s.Send(s.Authorised(id))
		s.AwaitTurn(id, "dispatch")
	}
	s.Drain()
	s.WantAtStripe("requires_capture 8000 0, requires_capture 8000 0, requires_capture 8000 0")
	s.Want(PaymentStates, "")

	s.Stripe.Lapse("pi_lapsed")
	a.Call(200, "POST", "/v1/orders/lapsed/steps/dispatch?wait=60s", `{"done": true}`)
	a.Call(200, "POST", "/v1/orders/refused/steps/dispatch?wait=60s", `{"cause": "too heavy"}`)
	a.Call(200, "POST", "/v1/orders/sent/steps/dispatch?wait=60s", `{"done": true}`)
	s.Await(OrderStates, "CANCELLED payment_declined, CANCELLED refused, CONFIRMED")
	s.WantAtStripe("canceled 8000 0, canceled 8000 0, succeeded 8000 0")
	s.Want(PaymentStates, "DECLINED not_authorised, VOID, CAPTURED")
	s.Want(`SELECT status FROM rondo_dispatch.turns ORDER BY order_id`, "UNDONE, REFUSED, DONE")
	wantNoLetters(s.Shop, "dispatch")
	s.Want(StockLevel, "999 0 1")
}

func TestRouteRefusalCostsNoFeeAndSaysWhy(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,payment,carrier"), WithFee)
	h := NewHerald(s, Take)
	h.Begin()
	a := NewAPI(s.Start()["order"])
	s.StartStep("carrier", endpoint.Start(func(endpoint.Request) endpoint.Answer {
		return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "no\nPO\u0000boxes"}`}
	}, nil))
	s.Supply(1, "81")
	s.Send(Place("A", "rich"))

	const why = `"step":"carrier","cause":"no PO boxes"`
	Contains(t, a.Call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CANCELLED","reason":"refused"`, why)
	s.Want(`SELECT status, fee, refunded FROM payments`, "REFUNDED 100 8100")
	s.Want(richBalance, "8100")
	s.Want(undosInOrder, "refund, release")
	Equal(t, "notices", h.Sent(2), "order.cancelled A, order.paid A")
	Contains(t, h.Notices()[0].Body+h.Notices()[1].Body, `"reason":"refused"`, why)
}

func TestRoutePassesOnResultsAndTheTrace(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,coupon,payment,carrier"))
	const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"
	// The largest result, of what some encoders would lengthen and some columns refuse.
	label := `"\u0000` + strings.Repeat("<", events.MaxResultBytes-8) + `"`
	asked := make(chan endpoint.Request, 1)
	a := NewAPI(s.Start()["order"])
	startCouponStep(s)
	s.StartStep("carrier", endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		asked <- r
		return endpoint.Answer{Status: http.StatusOK, Body: label}
	}, nil))
	s.Supply(1, "80")
	a.Call(202, "POST", "/v1/orders", Body(Purchase("A", "rich")), "traceparent", "00-"+traceID+"-00f067aa0ba902b7-01")

	Contains(t, a.Call(200, "GET", "/v1/orders/A?wait=60s", ""), `"status":"CONFIRMED"`, `"coupon":"WELCOME"`)
	request := <-asked
	Equal(t, "the coupon's result", string(request.Results["coupon"]), `"WELCOME"`)
	Contains(t, request.Trace, traceID)
	wantNoLetters(s, "coupon", "carrier")
	confirmed := s.Read(events.OrderEvents)[2] // after placed and paid
	Contains(t, string(confirmed.Value), `"results":{"carrier":`+label+`,"coupon":"WELCOME"}`)
	s.Want(`SELECT status, record->'placed' FROM rondo_coupon.turns`, "DONE") // it keeps no order that has ended
}

func TestRouteWaitsOutAnEndpointThatIsDown(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:1h,payment"), func(s *Shop) { s.Settings.MaxBackoff = 50 * time.Millisecond })
	var up atomic.Bool
	server := endpoint.Start(VetoPoor, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.Start()
	s.StartStep("fraud", server)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.Await(`SELECT attempts > 7, last_error FROM rondo_fraud.rondo_calls`, "t the endpoint answered 503 to a do")
	s.Want(`SELECT status, turn FROM orders`, "PENDING fraud")

	up.Store(true)
	s.Await(OrderStates, "CONFIRMED")
	Equal(t, "dos", server.Records()["A"].Done, 1)
	wantNoLetters(s, "fraud")
}

func TestRouteHandsAnUndoThatKeepsFailingToAPerson(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud:300ms,payment"))
	var up atomic.Bool
	server := endpoint.Start(VetoPoor, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: !up.Load()} })
	s.Start()
	s.StartStep("fraud", server)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	s.Await(`SELECT status, awaiting FROM orders`, "MANUAL_PENDING fraud")
	s.Want(StockLevel, "0 1 0")

	up.Store(true)
	s.Rondo("dlq redrive --all --execute --consumer fraud")
	s.Await(orderCauses, "CANCELLED timed_out fraud")
	s.Want(StockLevel, "1 0 0")
	s.Want(richBalance, "8000")
	Equal(t, "undos", server.Records()["A"].Undone, 1)
}

func TestRouteUndoesADoThatLandsAfterAPersonRefused(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,fraud,payment"))
	gate := make(chan struct{})
	server := endpoint.Start(VetoPoor, func(endpoint.Request) endpoint.Fault {
		return endpoint.Fault{Stall: func() { <-gate }}
	})
	a := NewAPI(s.Start()["order"])
	s.StartStep("fraud", server)
	letGo := sync.OnceFunc(func() { close(gate) })
	s.Cleanup(letGo)
	s.Supply(1, "80")
	s.Send(Place("A", "rich"))
	Until(t, "the do to arrive", func() (bool, string) { return server.Records()["A"].Tries > 0, "" })

	a.Call(200, "POST", "/v1/orders/A/steps/fraud?wait=60s", `{"cause": "I know this customer"}`)
	s.Await(OrderStates, "CANCELLED refused")
	letGo()
	Until(t, "the endpoint to hold nothing", func() (bool, string) {
		record := server.Records()["A"]
		return record.Undone == 1, fmt.Sprintf("%+v", record)
	})
}

func TestRouteSurvivesARestoreOfTheOrderAndOfAStep(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,coupon,payment,dispatch"))
	workers := s.Start()
	coupon := startCouponStep(s)
	s.StartStep("dispatch", nil)
	s.Supply(2, "160")
	coupon.AwaitReadiness("ok")
	workers["order"].AwaitReadiness("ok")
	restoreOrder, restoreCoupon := s.Dump("order"), s.Dump("coupon")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "dispatch")
	s.Send(Place("B", "rich"))
	s.Await(orderCauses, "PENDING, CANCELLED refused coupon used up")
	wantNoLetters(s, "coupon", "dispatch")

	workers["order"].Stop()
	coupon.Stop()
	restoreOrder()
	restoreCoupon()
	for _, c := range []consumers.Consumer{s.Consumer("order"), couponStep()} {
		Check(t, consumers.Recover(t.Context(), s.Settings, io.Discard, c, false))
	}
	s.Want(orderCauses, "PENDING, CANCELLED refused coupon used up")
	a := NewAPI(s.Start("order")["order"])
	startCouponStep(s)
	s.AwaitTurn("A", "dispatch")
	s.Await(couponsLeft, "0")
	Contains(t, a.Call(200, "POST", "/v1/orders/A/steps/dispatch?wait=60s", `{"done": true}`),
		`"status":"CONFIRMED"`, `"coupon":"WELCOME"`)
	wantNoLetters(s, "coupon", "dispatch")
	s.Want(StockLevel, "1 0 1")
}
