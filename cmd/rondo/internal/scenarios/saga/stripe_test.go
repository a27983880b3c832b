package saga

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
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
func restartPayment(s Till, running *Worker, key, path string) *Worker {
	running.Stop()
	s.Payment.StripeKey = key
	s.Payment.StripeURL = s.Stripe.URL + path
	return s.Start("payment")["payment"]
}

// awaitWaitingCalls waits until so many calls have failed more than once, with an error that says something.
func awaitWaitingCalls(s Till, count int, says string) {
	s.Helper()
	const waiting = `SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 2 AND last_error LIKE '%%%s%%'`
	s.Await(fmt.Sprintf(waiting, says), fmt.Sprint(count))
}

func TestWrongStripeSettingDeclinesNoOne(t *testing.T) {
	t.Parallel()
	for name, wrong := range wrongSettings {
		t.Run(name, func(t *testing.T) {
			s := NewTill(t)
			payment := s.Open()
			s.Send(OnVisa("a"))
			s.Await(OrderStates, "CONFIRMED")

			payment = restartPayment(s, payment, wrong.key, wrong.path)
			s.Send(MoneyBack("a", "r", "10"), OnVisa("b"), s.Authorised("c"))
			awaitWaitingCalls(s, 3, wrong.says)
			s.Want(OrderStates, "CONFIRMED, PENDING, PENDING")

			restartPayment(s, payment, stripe.Key, "")
			s.Settled("CONFIRMED, CONFIRMED, CONFIRMED")
			s.WantAtStripe("succeeded 8000 0, succeeded 8000 0, succeeded 8000 1000")
		})
	}
}

func TestChargeWhoseReplyWasLostIsRefundedOnceTheKeyIsRight(t *testing.T) {
	t.Parallel()
	for _, key := range []string{stripe.OtherModeKey, stripe.OtherAccountKey} {
		t.Run(key, func(t *testing.T) {
			s := NewTill(t)
			payment := s.Open()
			arrived, letGo := stall(s, stripe.Confirm)
			s.Send(OnVisa("a"))
			arrived()
			payment = restartPayment(s, payment, key, "")
			letGo()
			awaitAtStripe(s, "succeeded 8000 0")

			s.Send(CancelOf("a"))
			awaitWaitingCalls(s, 2, "RONDO_STRIPE_KEY")
			s.Want(OrderStates, "CANCELLING requested")

			restartPayment(s, payment, stripe.Key, "")
			s.Settled("CANCELLED requested")
			s.WantAtStripe("succeeded 8000 8000")
		})
	}
}

func TestUnknownCardsAreDeclinedOnceTheKeyHasSeenAPayment(t *testing.T) {
	s := NewTill(t)
	payment := s.Open()
	s.Send(OnVisa("a"))
	s.Await(OrderStates, "CONFIRMED")
	restartPayment(s, payment, stripe.Key, "")
	s.Send(
		ByCard("b", events.Card{PaymentIntent: "pi_unknown"}),
		ByCard("c", events.Card{Customer: stripe.UnknownCustomer, PaymentMethod: "pm_visa"}),
	)
	s.Settled("CONFIRMED, CANCELLED payment_declined, CANCELLED payment_declined")
	s.Want(PaymentStates, "CAPTURED, DECLINED not_authorised, DECLINED resource_missing")
}

func TestAccountThatCannotChargeYetDeclinesNoOne(t *testing.T) {
	s := NewTill(t)
	s.Always(stripe.Confirm, stripe.Fault{Code: "testmode_charges_only"})
	s.Open()
	s.Send(OnVisa("a"))
	awaitWaitingCalls(s, 1, "testmode_charges_only")
	s.Heal()
	s.Settled("CONFIRMED")
}

func TestUnpaidCheckoutIsExpired(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Stripe.OpenCheckout("pi_a", 8000, "gbp")
	s.Stripe.OpenCheckout("pi_b", 8000, "gbp")
	short := ByCard("b", events.Card{PaymentIntent: "pi_b"})
	short.Lines[0].SKU = "unknown"
	s.Send(ByCard("a", events.Card{PaymentIntent: "pi_a"}), short)
	s.Settled("CANCELLED payment_declined, CANCELLED out_of_stock")
	s.Want(PaymentStates, "DECLINED not_authorised, VOID")
	s.WantAtStripe("canceled 8000 0, canceled 8000 0")
}

func TestCheckoutThatIsPaidAsItExpiresIsCaptured(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Stripe.OpenCheckout("pi_a", 8000, "gbp")
	arrived, letGo := stall(s, stripe.Expire)
	s.Send(ByCard("a", events.Card{PaymentIntent: "pi_a"}))
	arrived()
	s.Stripe.PayCheckout("pi_a")
	letGo()
	s.Settled("CONFIRMED")
	s.WantAtStripe("succeeded 8000 0")
}

func TestSavedLinkWalletPays(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(Saved("a", stripe.LinkWallet))
	s.Settled("CONFIRMED")
	s.WantAtStripe("succeeded 8000 0")
}

func TestCardsPayWhereLinkIsOff(t *testing.T) {
	s := NewTill(t)
	s.Stripe.DisableLink()
	s.Open()
	s.Send(OnVisa("a"), Saved("b", stripe.LinkWallet), OnVisa("c"))
	s.Settled("CONFIRMED, CANCELLED payment_declined, CONFIRMED")
	s.WantAtStripe("succeeded 8000 0, succeeded 8000 0")
}

func TestDinarsGoBackToACardInHundredths(t *testing.T) {
	s := NewTill(t)
	s.Open()
	two, odd := OnVisa("a"), OnVisa("b")
	two.Currency, odd.Currency = "KWD", "KWD"
	two.Lines = []events.Line{{SKU: "B-201", Quantity: 2, UnitPrice: "1.125"}}
	odd.Lines[0].UnitPrice = "1.125"
	s.Send(two, odd)
	s.Settled("CONFIRMED, CANCELLED payment_declined")

	Contains(t, s.Rondo("order return a --ref 1 --line B-201=1 --wait"), "RETURNED, for KWD 1.120")
	Contains(t, s.RondoFails(1, "order return a --ref 2 --amount 0.005"), "multiples of KWD 0.010")
	Contains(t, s.Rondo("order return a --ref 2 --line B-201=1 --wait"), "RETURNED, for KWD 1.130")
	s.WantAtStripe("succeeded 2250 2250")
	s.Want(CardNet, "0")
	s.Want(PaymentStates, "CAPTURED, DECLINED wrong_amount")
}

func TestBacklogOfCardsKeepsToStripesRateLimits(t *testing.T) {
	const orders = 80
	s := NewTill(t)
	s.Stripe.LimitRate()
	s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	for i := range orders {
		s.Send(s.Authorised(fmt.Sprint(i)))
	}
	s.Open()
	s.Await(OpenCalls, fmt.Sprint(orders))
	s.Heal()
	s.Settled(strings.Repeat("CONFIRMED, ", orders-1) + "CONFIRMED")
	Equal(t, "requests that Stripe refused as too many", s.Stripe.RateLimited(), 0)
}

func TestDeploymentsShareAnAccountACustomerAndAnOrderID(t *testing.T) {
	t.Parallel()
	account := stripe.Start()
	t.Cleanup(account.Close)
	t.Run("deployments", func(t *testing.T) {
		for name, back := range map[string]events.Decimal{"north": "10", "south": "20"} {
			t.Run(name, func(t *testing.T) {
				s := NewTill(t)
				s.Payment.StripeURL = account.URL
				s.Open()
				s.Send(OnVisa("a"))
				s.Settled("CONFIRMED")
				s.Rondo("order return a --ref r --wait --amount " + string(back))
			})
		}
	})
	Equal(t, "at Stripe", Till{Stripe: account}.AtStripe(), "succeeded 8000 1000, succeeded 8000 2000")
}
