package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func impatientCalls(s *shop) { s.settings.CallTimeout = 500 * time.Millisecond }

func TestCardIsChargedOrCapturedWithoutAnAccount(t *testing.T) {
	s := newTill(t, withFee)
	s.open()
	s.send(onVisa("a"), s.authorised("b"))
	s.settled("CONFIRMED, CONFIRMED")
	s.wantAtStripe("succeeded 8000 0, succeeded 8000 0")
	s.want(cardNet, "16000")
	s.want(`SELECT count(*) FROM accounts`, "0")
	s.rondo("replay --consumer payment --from-beginning --execute --wait")
	s.settled("CONFIRMED, CONFIRMED")
	s.wantAtStripe("succeeded 8000 0, succeeded 8000 0")
}

func TestCardDeclinesAreOutcomesThatLeaveNothingHeld(t *testing.T) {
	s := newTill(t)
	s.open()
	small := onVisa("b")
	small.Lines[0].UnitPrice = "0.29"
	s.stripe.Authorise("pi_less", 7999, "gbp")
	s.stripe.Authorise("pi_euros", 8000, "eur")
	s.send(
		saved("a", stripe.DeclinedCard),
		small,
		byCard("c", events.Card{PaymentIntent: "pi_less"}),
		byCard("d", events.Card{PaymentIntent: "pi_euros"}),
		byCard("e", events.Card{PaymentIntent: "pi_unknown"}),
	)
	s.settled(strings.Repeat("CANCELLED payment_declined, ", 4) + "CANCELLED payment_declined")
	s.want(`SELECT decline FROM payments ORDER BY order_id`, "insufficient_funds, amount_too_small, wrong_amount, wrong_amount, not_authorised")
	s.wantAtStripe("canceled 7999 0, canceled 8000 0, canceled 8000 0")
	s.want(stockLevel, "1000 0 0")
}

func TestCardAmountsAreInStripesUnits(t *testing.T) {
	s := newTill(t)
	s.open()
	for currency, price := range map[events.Currency]events.Decimal{"JPY": "500", "ISK": "600", "UGX": "700", "KWD": "1.230", "IQD": "1.231"} {
		order := onVisa(string(currency))
		order.Currency, order.Lines[0].UnitPrice = currency, price
		s.send(order)
	}
	s.settled("CANCELLED payment_declined, CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED") // IQD is finer than Stripe's two digits
	s.send(moneyBack("ISK", "r", "100"))
	s.awaitAtStripe("succeeded 1230 0, succeeded 500 0, succeeded 60000 10000, succeeded 70000 0")
}

func TestCardHoldIsCancelledWhenItsOrderFails(t *testing.T) {
	s := newTill(t)
	s.start("order")
	tooMany := s.authorised("a")
	tooMany.Lines = []events.Line{{SKU: "B-201", Quantity: 8000, UnitPrice: "0.01"}}
	s.send(tooMany, cancelOf("b"), s.authorised("b"), s.authorised("c"), cancelOf("c"))
	s.await(orderStates, "CANCELLING out_of_stock, CANCELLED requested, CANCELLING requested")
	s.always(stripe.Capture, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.start("payment")
	s.awaitAtStripe("canceled 8000 0, canceled 8000 0, canceled 8000 0")
	s.settled("CANCELLED out_of_stock, CANCELLED requested, CANCELLED requested")
	s.want(stockLevel, "1000 0 0")
}

func TestCardPaymentIntentPaysForOneOrderOnly(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(s.authorised("a"))
	s.settled("CONFIRMED")
	short := byCard("c", events.Card{PaymentIntent: "pi_a"})
	short.Lines[0].SKU = "unknown"
	s.send(byCard("b", events.Card{PaymentIntent: "pi_a"}), short)
	s.settled("CONFIRMED, CANCELLED payment_declined, CANCELLED out_of_stock")
	s.wantAtStripe("succeeded 8000 0")
}

func TestCardOutagesSpendNoAttempt(t *testing.T) {
	s := newTill(t, func(s *shop) { s.settings.Attempts, s.settings.BreakerFailures = 1, 1 })
	s.open()
	s.always(stripe.Look, stripe.Fault{Refuse: http.StatusTooManyRequests})
	s.send(onVisa("a"), s.authorised("b"))
	for _, status := range []int{http.StatusTooManyRequests, http.StatusUnauthorized, http.StatusServiceUnavailable} {
		s.always(stripe.Look, stripe.Fault{Refuse: status})
		s.await(fmt.Sprintf(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 3 AND last_error LIKE '%%%d%%'`, status), "2")
	}
	s.want(paymentStates, "CHARGING, CHARGING")
	s.heal()
	s.settled("CONFIRMED, CONFIRMED")
}

func TestCardIsNotChargedOnceAnOutageOutlastsItsOrder(t *testing.T) {
	s := newTill(t, func(s *shop) { s.order.Timeout = 3 * time.Second })
	s.open()
	s.always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.send(s.authorised("a"))
	s.await(orderStates, "CANCELLING timed_out")
	s.always(stripe.Cancel, stripe.Fault{Refuse: http.StatusServiceUnavailable}) // so the capture has every chance
	s.await(`SELECT count(*), bool_and(convert_from(value, 'UTF8') LIKE '%reverse%') FROM rondo_payment.rondo_calls`, "1 t")
	s.heal()
	s.settled("CANCELLED timed_out")
	s.wantAtStripe("canceled 8000 0")
}

func TestCardSlowCallHoldsUpNoOtherOrder(t *testing.T) {
	s := newTill(t, onePartition, func(s *shop) { s.settings.CallConcurrency, s.settings.CallTimeout = 2, time.Hour })
	s.open()
	arrived, letGo := s.stall(stripe.Confirm)
	s.send(onVisa("a"))
	arrived()
	s.send(onVisa("b"), onVisa("c"), s.authorised("d"))
	s.await(orderStates, "PENDING, CONFIRMED, CONFIRMED, CONFIRMED")
	letGo()
	s.settled("CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
}

// Each write goes wrong at first, in one way, on the path of a sale, a decline and a return.
func TestCardUnknownOutcomesAreAskedAbout(t *testing.T) {
	t.Parallel()
	for name, fault := range map[string]stripe.Fault{
		"lost reply":         {LoseReply: true},
		"500 with an effect": {FailAfter: true},
		"500 without":        {FailBefore: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTill(t)
			struck := map[stripe.Action]int{stripe.Look: 2}
			s.stripe.Inject(func(a stripe.Action) stripe.Fault {
				struck[a]++
				if struck[a] > 2 {
					return stripe.Fault{}
				}
				return fault
			})
			s.open()
			s.send(onVisa("a"), s.authorised("b"), saved("c", stripe.DeclinedCard))
			s.settled("CONFIRMED, CONFIRMED, CANCELLED payment_declined")
			s.send(moneyBack("a", "r", "10"))
			if fault.FailBefore { // Stripe may yet carry out a partial refund that it answered with 500, so that keeps its key
				s.await(`SELECT attempts > 4 FROM rondo_payment.rondo_calls`, "t")
				s.wantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 0")
				s.stripe.ForgetKeys(0)
			}
			s.await(cardNet, "15000")
			s.wantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 1000")
		})
	}
}

func TestCardForgottenKeysDoubleNothing(t *testing.T) {
	s := newTill(t)
	s.open()
	// Stripe carries out one write, loses its reply, and is down until it has forgotten the key.
	for _, step := range []struct {
		action stripe.Action
		send   []events.Payload
		then   string
	}{
		{stripe.Create, []events.Payload{onVisa("a")}, "requires_confirmation 8000 0"},
		{stripe.Confirm, nil, "succeeded 8000 0"},
		{stripe.Refund, nil, "succeeded 8000 1000"},
	} {
		down := false
		var askedAgain atomic.Bool
		s.stripe.Inject(func(a stripe.Action) stripe.Fault {
			if down {
				askedAgain.CompareAndSwap(false, a == stripe.Look)
				return stripe.Fault{Refuse: http.StatusServiceUnavailable}
			}
			down = a == step.action
			return stripe.Fault{LoseReply: down}
		})
		s.send(step.send...)
		if step.action == stripe.Refund {
			s.settled("CONFIRMED")
			s.send(moneyBack("a", "r", "10"))
		}
		until(t, "the next attempt", func() (bool, string) { return askedAgain.Load(), s.atStripe() })
		s.wantAtStripe(step.then)
		equal(t, "keys forgotten", s.stripe.ForgetKeys(0), 1)
	}
	s.heal()
	s.await(cardNet, "7000")
	s.wantAtStripe("succeeded 8000 1000")
}

func TestChargeLandsAfterItsTimeoutAndTheCancel(t *testing.T) {
	s := newTill(t, impatientCalls)
	s.open()
	arrived, letGo := s.stall(stripe.Confirm)
	s.send(onVisa("a"))
	arrived()
	s.await(`SELECT last_error LIKE '%409 idempotency_key_in_use%' FROM rondo_payment.rondo_calls`, "t")
	s.cancelTooLate(letGo, stripe.Pending)
	s.await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "1")
	s.want(orderStates, "CANCELLING requested")
	s.want(stockLevel, "999 1 0")
	s.stripe.SettleRefunds(stripe.Succeeded)
	s.settled("CANCELLED requested")
	s.wantAtStripe("succeeded 8000 8000")
	s.want(paymentStates, "REFUNDED")
	s.want(cardNet, "0")
}

func TestCardChargeThatTheCancelOvertakesNeverLands(t *testing.T) {
	s := newTill(t)
	s.open()
	arrived, letGo := s.stall(stripe.Confirm)
	s.send(onVisa("a"))
	arrived()
	s.send(cancelOf("a"))
	s.await(orderStates, "CANCELLED requested")
	letGo()
	s.settled("CANCELLED requested")
	s.wantAtStripe("canceled 8000 0")
	s.want(paymentStates, "VOID")
}

func TestCardRefundThatFailsWaitsForAPerson(t *testing.T) {
	t.Parallel()
	for method, cause := range map[string]string{"pm_visa": "is failed", stripe.FrozenCard: "charge_disputed"} {
		t.Run(method, func(t *testing.T) {
			s := newTill(t)
			s.open()
			arrived, letGo := s.stall(stripe.Confirm)
			s.send(saved("a", method))
			arrived()
			s.cancelTooLate(letGo, stripe.Failed)
			s.await(orderStates, "MANUAL_PENDING requested")
			s.await(paymentStates, "CAPTURED")
			s.want(stockLevel, "999 1 0")
			contains(t, s.rondo("dlq list --json"), cause)
			contains(t, s.rondoFails(1, "dlq redrive --all --execute --wait"), "1 failed")

			s.heal()
			s.stripe.Unfreeze()
			s.rondo("dlq redrive --all --execute --wait")
			s.settled("CANCELLED requested")
			s.wantAtStripe("succeeded 8000 8000")
			s.want(cardNet, "0")
		})
	}
}

func TestCardRedriveMovesNoMoneyThatAPersonSettled(t *testing.T) {
	s := newTill(t)
	s.stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == stripe.Look {
			return stripe.Fault{}
		}
		return stripe.Fault{Code: "under_review"}
	})
	s.open()
	s.send(s.authorised("a"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.send(cancelOf("a"))
	s.await(orderStates, "MANUAL_PENDING requested")
	contains(t, s.rondo("order explain a"), "under_review", "dlq redrive")
	byHand := events.Resolution{As: events.SettledOutside, By: "ann", Note: "left to expire"}
	s.send(events.ResolvePayment{Resolve: events.Resolve{ForOrder: forOrder("a"), Resolution: byHand}})
	s.await(orderStates, "CANCELLED requested")
	s.heal()
	s.stripe.ForgetKeys(0)
	s.rondo("dlq redrive --all --execute --wait")
	s.settled("CANCELLED requested")
	s.wantAtStripe("requires_capture 8000 0")
}

func TestCardRefundsThatCanNeverRunAreResolved(t *testing.T) {
	s := newTill(t)
	s.open()
	arrived, letGo := s.stall(stripe.Confirm)
	s.send(onVisa("a"))
	arrived()
	s.cancelTooLate(letGo, stripe.Pending)
	s.await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "1")
	s.send(onVisa("b"))
	s.await(orderStates, "CANCELLING requested, CONFIRMED")
	s.send(moneyBack("b", "r", "30"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "2")
	resolutions := []string{"order resolve a --as settled-outside --reason cheque --wait", "order resolve b --ref r --as written-off --reason gone --wait"}
	for _, command := range resolutions {
		contains(t, s.rondoFails(1, command), "may still run")
	}
	contains(t, s.rondo("order explain b"), "waits for payment.card", "is pending", "rondo order retry b")
	s.stripe.SettleRefunds(stripe.Failed)
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	for _, command := range resolutions {
		s.rondo(command)
	}
	s.want(`SELECT account, sum(amount) FROM ledger GROUP BY 1 ORDER BY 1`, "CARD -16000, SALES 5000, SETTLED_OUTSIDE 8000, WRITTEN_OFF 3000")
	s.settled("CANCELLED requested, CONFIRMED")
	s.rondo("status")
}

func TestCardReturnsGoBackToTheCard(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(onVisa("a"))
	s.settled("CONFIRMED")
	const returns = `SELECT r->>'status' FROM orders, json_array_elements(returns::json) AS r`
	s.always(stripe.Refund, stripe.Fault{Refund: stripe.Pending})
	s.send(moneyBack("a", "first", "30"), moneyBack("a", "second", "30"), moneyBack("a", "too much", "30"))
	s.write(underNewID(moneyBack("a", "first", "30")))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "2")
	s.want(returns, "REFUNDING, REFUNDING, REFUSED")
	s.stripe.SettleRefunds(stripe.Failed)
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	s.want(cardNet, "8000")

	s.heal()
	s.rondo("dlq redrive --all --execute --wait")
	s.await(returns, "RETURNED, RETURNED, REFUSED")
	s.settled("CONFIRMED")
	s.wantAtStripe("succeeded 8000 6000")
	s.want(cardNet, "2000")
}
