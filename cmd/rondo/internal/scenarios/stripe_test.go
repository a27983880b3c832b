package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// wrongSettings are ways to set the payment worker up wrongly, with what its waiting calls then say.
var wrongSettings = map[string]struct{ key, path, says string }{
	"a key of the other mode":  {key: stripe.OtherModeKey, says: "RONDO_STRIPE_KEY"},
	"a key of another account": {key: stripe.OtherAccountKey, says: "RONDO_STRIPE_KEY"},
	"a refused key":            {key: "sk_revoked", says: "RONDO_STRIPE_KEY"},
	"no key":                   {says: "RONDO_STRIPE_KEY is not set"},
	"a wrong path":             {key: stripe.Key, path: "/v1/api", says: "RONDO_STRIPE_URL"},
}

// restartPayment stops a copy of the payment worker, and starts one with a key and a path after Stripe's address.
func (s till) restartPayment(running *worker, key, path string) *worker {
	running.stop()
	s.payment.StripeKey = key
	s.payment.StripeURL = s.stripe.URL + path
	return s.start("payment")["payment"]
}

// awaitWaitingCalls waits until so many calls have failed more than once, with an error that says something.
func (s till) awaitWaitingCalls(count int, says string) {
	s.Helper()
	const waiting = `SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 2 AND last_error LIKE '%%%s%%'`
	s.await(fmt.Sprintf(waiting, says), fmt.Sprint(count))
}

func TestWrongStripeSettingDeclinesNoOne(t *testing.T) {
	t.Parallel()
	for name, wrong := range wrongSettings {
		t.Run(name, func(t *testing.T) {
			s := newTill(t)
			payment := s.open()
			s.send(onVisa("a"))
			s.await(orderStates, "CONFIRMED")

			payment = s.restartPayment(payment, wrong.key, wrong.path)
			s.send(moneyBack("a", "r", "10"), onVisa("b"), s.authorised("c"))
			s.awaitWaitingCalls(3, wrong.says)
			s.want(orderStates, "CONFIRMED, PENDING, PENDING")

			s.restartPayment(payment, stripe.Key, "")
			s.settled("CONFIRMED, CONFIRMED, CONFIRMED")
			s.wantAtStripe("succeeded 8000 0, succeeded 8000 0, succeeded 8000 1000")
		})
	}
}

func TestChargeWhoseReplyWasLostIsRefundedOnceTheKeyIsRight(t *testing.T) {
	t.Parallel()
	for _, key := range []string{stripe.OtherModeKey, stripe.OtherAccountKey} {
		t.Run(key, func(t *testing.T) {
			s := newTill(t)
			payment := s.open()
			arrived, letGo := s.stall(stripe.Confirm)
			s.send(onVisa("a"))
			arrived()
			payment = s.restartPayment(payment, key, "")
			letGo()
			s.awaitAtStripe("succeeded 8000 0")

			s.send(cancelOf("a"))
			s.awaitWaitingCalls(2, "RONDO_STRIPE_KEY")
			s.want(orderStates, "CANCELLING requested")

			s.restartPayment(payment, stripe.Key, "")
			s.settled("CANCELLED requested")
			s.wantAtStripe("succeeded 8000 8000")
		})
	}
}

func TestUnknownCardsAreDeclinedOnceTheKeyHasSeenAPayment(t *testing.T) {
	s := newTill(t)
	payment := s.open()
	s.send(onVisa("a"))
	s.await(orderStates, "CONFIRMED")
	s.restartPayment(payment, stripe.Key, "")
	s.send(
		byCard("b", events.Card{PaymentIntent: "pi_unknown"}),
		byCard("c", events.Card{Customer: stripe.UnknownCustomer, PaymentMethod: "pm_visa"}),
	)
	s.settled("CONFIRMED, CANCELLED payment_declined, CANCELLED payment_declined")
	s.want(paymentStates, "CAPTURED, DECLINED not_authorised, DECLINED resource_missing")
}

func TestAccountThatCannotChargeYetDeclinesNoOne(t *testing.T) {
	s := newTill(t)
	s.always(stripe.Confirm, stripe.Fault{Code: "testmode_charges_only"})
	s.open()
	s.send(onVisa("a"))
	s.awaitWaitingCalls(1, "testmode_charges_only")
	s.heal()
	s.settled("CONFIRMED")
}

func TestUnpaidCheckoutIsExpired(t *testing.T) {
	s := newTill(t)
	s.open()
	s.stripe.OpenCheckout("pi_a", 8000, "gbp")
	s.stripe.OpenCheckout("pi_b", 8000, "gbp")
	short := byCard("b", events.Card{PaymentIntent: "pi_b"})
	short.Lines[0].SKU = "unknown"
	s.send(byCard("a", events.Card{PaymentIntent: "pi_a"}), short)
	s.settled("CANCELLED payment_declined, CANCELLED out_of_stock")
	s.want(paymentStates, "DECLINED not_authorised, VOID")
	s.wantAtStripe("canceled 8000 0, canceled 8000 0")
}

func TestCheckoutThatIsPaidAsItExpiresIsCaptured(t *testing.T) {
	s := newTill(t)
	s.open()
	s.stripe.OpenCheckout("pi_a", 8000, "gbp")
	arrived, letGo := s.stall(stripe.Expire)
	s.send(byCard("a", events.Card{PaymentIntent: "pi_a"}))
	arrived()
	s.stripe.PayCheckout("pi_a")
	letGo()
	s.settled("CONFIRMED")
	s.wantAtStripe("succeeded 8000 0")
}

func TestSavedLinkWalletPays(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(saved("a", stripe.LinkWallet))
	s.settled("CONFIRMED")
	s.wantAtStripe("succeeded 8000 0")
}

func TestCardsPayWhereLinkIsOff(t *testing.T) {
	s := newTill(t)
	s.stripe.DisableLink()
	s.open()
	s.send(onVisa("a"), saved("b", stripe.LinkWallet), onVisa("c"))
	s.settled("CONFIRMED, CANCELLED payment_declined, CONFIRMED")
	s.wantAtStripe("succeeded 8000 0, succeeded 8000 0")
}

func TestDinarsGoBackToACardInHundredths(t *testing.T) {
	s := newTill(t)
	s.open()
	two, odd := onVisa("a"), onVisa("b")
	two.Currency, odd.Currency = "KWD", "KWD"
	two.Lines = []events.Line{{SKU: "B-201", Quantity: 2, UnitPrice: "1.125"}}
	odd.Lines[0].UnitPrice = "1.125"
	s.send(two, odd)
	s.settled("CONFIRMED, CANCELLED payment_declined")

	contains(t, s.rondo("order return a --ref 1 --line B-201=1 --wait"), "RETURNED, for KWD 1.120")
	contains(t, s.rondoFails(1, "order return a --ref 2 --amount 0.005"), "multiples of KWD 0.010")
	contains(t, s.rondo("order return a --ref 2 --line B-201=1 --wait"), "RETURNED, for KWD 1.130")
	s.wantAtStripe("succeeded 2250 2250")
	s.want(cardNet, "0")
	s.want(paymentStates, "CAPTURED, DECLINED wrong_amount")
}

func TestBacklogOfCardsKeepsToStripesRateLimits(t *testing.T) {
	const orders = 80
	s := newTill(t)
	s.stripe.LimitRate()
	s.always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	for i := range orders {
		s.send(s.authorised(fmt.Sprint(i)))
	}
	s.open()
	s.await(openCalls, fmt.Sprint(orders))
	s.heal()
	s.settled(strings.Repeat("CONFIRMED, ", orders-1) + "CONFIRMED")
	equal(t, "requests that Stripe refused as too many", s.stripe.RateLimited(), 0)
}

func TestDeploymentsShareAnAccountACustomerAndAnOrderID(t *testing.T) {
	t.Parallel()
	account := stripe.Start()
	t.Cleanup(account.Close)
	t.Run("deployments", func(t *testing.T) {
		for name, back := range map[string]events.Decimal{"north": "10", "south": "20"} {
			t.Run(name, func(t *testing.T) {
				s := newTill(t)
				s.payment.StripeURL = account.URL
				s.open()
				s.send(onVisa("a"))
				s.settled("CONFIRMED")
				s.rondo("order return a --ref r --wait --amount " + string(back))
			})
		}
	})
	equal(t, "at Stripe", till{stripe: account}.atStripe(), "succeeded 8000 1000, succeeded 8000 2000")
}
