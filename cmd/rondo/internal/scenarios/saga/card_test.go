package saga

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func impatientCalls(s *Shop) { s.Settings.CallTimeout = 500 * time.Millisecond }

func TestCardIsChargedOrCapturedWithoutAnAccount(t *testing.T) {
	s := NewTill(t, WithFee)
	s.Open()
	s.Send(OnVisa("a"), s.Authorised("b"))
	s.Settled("CONFIRMED, CONFIRMED")
	s.WantAtStripe("succeeded 8000 0, succeeded 8000 0")
	s.Want(CardNet, "16000")
	s.Want(`SELECT count(*) FROM accounts`, "0")
	s.Rondo("replay --consumer payment --from-beginning --execute --wait")
	s.Settled("CONFIRMED, CONFIRMED")
	s.WantAtStripe("succeeded 8000 0, succeeded 8000 0")
}

func TestCardDeclinesAreOutcomesThatLeaveNothingHeld(t *testing.T) {
	s := NewTill(t)
	s.Open()
	small := OnVisa("b")
	small.Lines[0].UnitPrice = "0.29"
	s.Stripe.Authorise("pi_less", 7999, "gbp")
	s.Stripe.Authorise("pi_euros", 8000, "eur")
	s.Send(
		Saved("a", stripe.DeclinedCard),
		small,
		ByCard("c", events.Card{PaymentIntent: "pi_less"}),
		ByCard("d", events.Card{PaymentIntent: "pi_euros"}),
		ByCard("e", events.Card{PaymentIntent: "pi_unknown"}),
	)
	s.Settled(strings.Repeat("CANCELLED payment_declined, ", 4) + "CANCELLED payment_declined")
	s.Want(`SELECT decline FROM payments ORDER BY order_id`, "insufficient_funds, amount_too_small, wrong_amount, wrong_amount, not_authorised")
	s.WantAtStripe("canceled 7999 0, canceled 8000 0, canceled 8000 0")
	s.Want(StockLevel, "1000 0 0")
}

func TestCardAmountsAreInStripesUnits(t *testing.T) {
	s := NewTill(t)
	s.Open()
	for currency, price := range map[events.Currency]events.Decimal{"JPY": "500", "ISK": "600", "UGX": "700", "KWD": "1.230", "IQD": "1.231"} {
		order := OnVisa(string(currency))
		order.Currency, order.Lines[0].UnitPrice = currency, price
		s.Send(order)
	}
	s.Settled("CANCELLED payment_declined, CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED") // IQD is finer than Stripe's two digits
	s.Send(MoneyBack("ISK", "r", "100"))
	awaitAtStripe(s, "succeeded 1230 0, succeeded 500 0, succeeded 60000 10000, succeeded 70000 0")
}

func TestCardHoldIsCancelledWhenItsOrderFails(t *testing.T) {
	s := NewTill(t)
	s.Start("order")
	tooMany := s.Authorised("a")
	tooMany.Lines = []events.Line{{SKU: "B-201", Quantity: 8000, UnitPrice: "0.01"}}
	s.Send(tooMany, CancelOf("b"), s.Authorised("b"), s.Authorised("c"), CancelOf("c"))
	s.Await(OrderStates, "CANCELLING out_of_stock, CANCELLED requested, CANCELLING requested")
	s.Always(stripe.Capture, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.Start("payment")
	awaitAtStripe(s, "canceled 8000 0, canceled 8000 0, canceled 8000 0")
	s.Settled("CANCELLED out_of_stock, CANCELLED requested, CANCELLED requested")
	s.Want(StockLevel, "1000 0 0")
}

func TestCardPaymentIntentPaysForOneOrderOnly(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(s.Authorised("a"))
	s.Settled("CONFIRMED")
	short := ByCard("c", events.Card{PaymentIntent: "pi_a"})
	short.Lines[0].SKU = "unknown"
	s.Send(ByCard("b", events.Card{PaymentIntent: "pi_a"}), short)
	s.Settled("CONFIRMED, CANCELLED payment_declined, CANCELLED out_of_stock")
	s.WantAtStripe("succeeded 8000 0")
}

func TestCardOutagesSpendNoAttempt(t *testing.T) {
	s := NewTill(t, func(s *Shop) { s.Settings.Attempts, s.Settings.BreakerFailures = 1, 1 })
	s.Open()
	s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusTooManyRequests})
	s.Send(OnVisa("a"), s.Authorised("b"))
	for _, status := range []int{http.StatusTooManyRequests, http.StatusUnauthorized, http.StatusServiceUnavailable} {
		s.Always(stripe.Look, stripe.Fault{Refuse: status})
		s.Await(fmt.Sprintf(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 3 AND last_error LIKE '%%%d%%'`, status), "2")
	}
	s.Want(PaymentStates, "CHARGING, CHARGING")
	s.Heal()
	s.Settled("CONFIRMED, CONFIRMED")
}

func TestCardIsNotChargedOnceAnOutageOutlastsItsOrder(t *testing.T) {
	s := NewTill(t, func(s *Shop) { s.Order.Timeout = 3 * time.Second })
	s.Open()
	s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.Send(s.Authorised("a"))
	s.Await(OrderStates, "CANCELLING timed_out")
	s.Always(stripe.Cancel, stripe.Fault{Refuse: http.StatusServiceUnavailable}) // so the capture has every chance
	s.Await(`SELECT count(*), bool_and(convert_from(value, 'UTF8') LIKE '%reverse%') FROM rondo_payment.rondo_calls`, "1 t")
	s.Heal()
	s.Settled("CANCELLED timed_out")
	s.WantAtStripe("canceled 8000 0")
}

func TestCardSlowCallHoldsUpNoOtherOrder(t *testing.T) {
	s := NewTill(t, OnePartition, func(s *Shop) { s.Settings.CallConcurrency, s.Settings.CallTimeout = 2, time.Hour })
	s.Open()
	arrived, letGo := stall(s, stripe.Confirm)
	s.Send(OnVisa("a"))
	arrived()
	s.Send(OnVisa("b"), OnVisa("c"), s.Authorised("d"))
	s.Await(OrderStates, "PENDING, CONFIRMED, CONFIRMED, CONFIRMED")
	letGo()
	s.Settled("CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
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
			s := NewTill(t)
			struck := map[stripe.Action]int{stripe.Look: 2}
			s.Stripe.Inject(func(a stripe.Action) stripe.Fault {
				struck[a]++
				if struck[a] > 2 {
					return stripe.Fault{}
				}
				return fault
			})
			s.Open()
			s.Send(OnVisa("a"), s.Authorised("b"), Saved("c", stripe.DeclinedCard))
			s.Settled("CONFIRMED, CONFIRMED, CANCELLED payment_declined")
			s.Send(MoneyBack("a", "r", "10"))
			if fault.FailBefore { // Stripe may yet carry out a partial refund that it answered with 500, so that keeps its key
				s.Await(`SELECT attempts > 4 FROM rondo_payment.rondo_calls`, "t")
				s.WantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 0")
				s.Stripe.ForgetKeys(0)
			}
			s.Await(CardNet, "15000")
			s.WantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 1000")
		})
	}
}

func TestCardForgottenKeysDoubleNothing(t *testing.T) {
	s := NewTill(t)
	s.Open()
	// Stripe carries out one write, loses its reply, and is down until it has forgotten the key.
	for _, step := range []struct {
		action stripe.Action
		send   []events.Payload
		then   string
	}{
		{stripe.Create, []events.Payload{OnVisa("a")}, "requires_confirmation 8000 0"},
		{stripe.Confirm, nil, "succeeded 8000 0"},
		{stripe.Refund, nil, "succeeded 8000 1000"},
	} {
		down := false
		var askedAgain atomic.Bool
		s.Stripe.Inject(func(a stripe.Action) stripe.Fault {
			if down {
				askedAgain.CompareAndSwap(false, a == stripe.Look)
				return stripe.Fault{Refuse: http.StatusServiceUnavailable}
			}
			down = a == step.action
			return stripe.Fault{LoseReply: down}
		})
		s.Send(step.send...)
		if step.action == stripe.Refund {
			s.Settled("CONFIRMED")
			s.Send(MoneyBack("a", "r", "10"))
		}
		Until(t, "the next attempt", func() (bool, string) { return askedAgain.Load(), s.AtStripe() })
		s.WantAtStripe(step.then)
		Equal(t, "keys forgotten", s.Stripe.ForgetKeys(0), 1)
	}
	s.Heal()
	s.Await(CardNet, "7000")
	s.WantAtStripe("succeeded 8000 1000")
}

func TestChargeLandsAfterItsTimeoutAndTheCancel(t *testing.T) {
	s := NewTill(t, impatientCalls)
	s.Open()
	arrived, letGo := stall(s, stripe.Confirm)
	s.Send(OnVisa("a"))
	arrived()
	s.Await(`SELECT last_error LIKE '%409 idempotency_key_in_use%' FROM rondo_payment.rondo_calls`, "t")
	cancelTooLate(s, letGo, stripe.Pending)
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "1")
	s.Want(OrderStates, "CANCELLING requested")
	s.Want(StockLevel, "999 1 0")
	s.Stripe.SettleRefunds(stripe.Succeeded)
	s.Settled("CANCELLED requested")
	s.WantAtStripe("succeeded 8000 8000")
	s.Want(PaymentStates, "REFUNDED")
	s.Want(CardNet, "0")
}

func TestCardChargeThatTheCancelOvertakesNeverLands(t *testing.T) {
	s := NewTill(t)
	s.Open()
	arrived, letGo := stall(s, stripe.Confirm)
	s.Send(OnVisa("a"))
	arrived()
	s.Send(CancelOf("a"))
	s.Await(OrderStates, "CANCELLED requested")
	letGo()
	s.Settled("CANCELLED requested")
	s.WantAtStripe("canceled 8000 0")
	s.Want(PaymentStates, "VOID")
}

func TestCardRefundThatFailsWaitsForAPerson(t *testing.T) {
	t.Parallel()
	for method, cause := range map[string]string{"pm_visa": "is failed", stripe.FrozenCard: "charge_disputed"} {
		t.Run(method, func(t *testing.T) {
			s := NewTill(t)
			s.Open()
			arrived, letGo := stall(s, stripe.Confirm)
			s.Send(Saved("a", method))
			arrived()
			cancelTooLate(s, letGo, stripe.Failed)
			s.Await(OrderStates, "MANUAL_PENDING requested")
			s.Await(PaymentStates, "CAPTURED")
			s.Want(StockLevel, "999 1 0")
			Contains(t, s.Rondo("dlq list --json"), cause)
			Contains(t, s.RondoFails(1, "dlq redrive --all --execute --wait"), "1 failed")

			s.Heal()
			s.Stripe.Unfreeze()
			s.Rondo("dlq redrive --all --execute --wait")
			s.Settled("CANCELLED requested")
			s.WantAtStripe("succeeded 8000 8000")
			s.Want(CardNet, "0")
		})
	}
}

func TestCardRedriveMovesNoMoneyThatAPersonSettled(t *testing.T) {
	s := NewTill(t)
	s.Stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == stripe.Look {
			return stripe.Fault{}
		}
		return stripe.Fault{Code: "under_review"}
	})
	s.Open()
	s.Send(s.Authorised("a"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.Send(CancelOf("a"))
	s.Await(OrderStates, "MANUAL_PENDING requested")
	Contains(t, s.Rondo("order explain a"), "under_review", "dlq redrive")
	byHand := events.Resolution{As: events.SettledOutside, By: "ann", Note: "left to expire"}
	s.Send(events.ResolvePayment{Resolve: events.Resolve{ForOrder: ForOrder("a"), Resolution: byHand}})
	s.Await(OrderStates, "CANCELLED requested")
	s.Heal()
	s.Stripe.ForgetKeys(0)
	s.Rondo("dlq redrive --all --execute --wait")
	s.Settled("CANCELLED requested")
	s.WantAtStripe("requires_capture 8000 0")
}

func TestCardRefundsThatCanNeverRunAreResolved(t *testing.T) {
	s := NewTill(t)
	s.Open()
	arrived, letGo := stall(s, stripe.Confirm)
	s.Send(OnVisa("a"))
	arrived()
	cancelTooLate(s, letGo, stripe.Pending)
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "1")
	s.Send(OnVisa("b"))
	s.Await(OrderStates, "CANCELLING requested, CONFIRMED")
	s.Send(MoneyBack("b", "r", "30"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "2")
	resolutions := []string{"order resolve a --as settled-outside --reason cheque --wait", "order resolve b --ref r --as written-off --reason gone --wait"}
	for _, command := range resolutions {
		Contains(t, s.RondoFails(1, command), "may still run")
	}
	Contains(t, s.Rondo("order explain b"), "waits for payment.card", "is pending", "rondo order retry b")
	s.Stripe.SettleRefunds(stripe.Failed)
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	for _, command := range resolutions {
		s.Rondo(command)
	}
	s.Want(`SELECT account, sum(amount) FROM ledger GROUP BY 1 ORDER BY 1`, "CARD -16000, SALES 5000, SETTLED_OUTSIDE 8000, WRITTEN_OFF 3000")
	s.Settled("CANCELLED requested, CONFIRMED")
	s.Rondo("status")
}

func TestCardReturnsGoBackToTheCard(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(OnVisa("a"))
	s.Settled("CONFIRMED")
	const returns = `SELECT r->>'status' FROM orders, json_array_elements(returns::json) AS r`
	s.Always(stripe.Refund, stripe.Fault{Refund: stripe.Pending})
	s.Send(MoneyBack("a", "first", "30"), MoneyBack("a", "second", "30"), MoneyBack("a", "too much", "30"))
	s.Write(UnderNewID(MoneyBack("a", "first", "30")))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE last_error LIKE '%is pending'`, "2")
	s.Want(returns, "REFUNDING, REFUNDING, REFUSED")
	s.Stripe.SettleRefunds(stripe.Failed)
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	s.Want(CardNet, "8000")

	s.Heal()
	s.Rondo("dlq redrive --all --execute --wait")
	s.Await(returns, "RETURNED, RETURNED, REFUSED")
	s.Settled("CONFIRMED")
	s.WantAtStripe("succeeded 8000 6000")
	s.Want(CardNet, "2000")
}
