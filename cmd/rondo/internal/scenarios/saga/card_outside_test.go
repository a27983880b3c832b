package saga

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func capturedAtCheckout(s Till, id string, amount int64) events.PlaceOrder {
	s.Stripe.Charge("pi_"+id, amount, "gbp")
	return ByCard(id, events.Card{PaymentIntent: "pi_" + id})
}

func TestPaymentCapturedAtCheckoutPaysForOneOrder(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(capturedAtCheckout(s, "a", 8000))
	s.Settled("CONFIRMED")
	s.Send(ByCard("b", events.Card{PaymentIntent: "pi_a"}))
	s.Settled("CONFIRMED, CANCELLED payment_declined")
	s.WantAtStripe("succeeded 8000 0")
	s.Want(CardNet, "8000")
}

func TestPaymentCapturedAtCheckoutIsRefundedWithItsOrder(t *testing.T) {
	s := NewTill(t)
	s.Open()
	soldOut := capturedAtCheckout(s, "a", 8000)
	soldOut.Lines[0].SKU = "none"
	s.Send(soldOut)
	s.Settled("CANCELLED out_of_stock")
	s.WantAtStripe("succeeded 8000 8000")
}

func TestAnotherAmountCapturedAtCheckoutIsLeftToAPerson(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(capturedAtCheckout(s, "a", 7000))
	s.Await(`SELECT last_error LIKE '%has already taken GBP 70.00%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.Send(CancelOf("a"))
	s.Await(OrderStates, "MANUAL_PENDING requested")
	s.WantAtStripe("succeeded 7000 0")
}

func TestReturnAfterADashboardRefundWaitsForAPersonWithoutWebhooks(t *testing.T) {
	s := NewTill(t, func(s *Shop) { s.Payment.StripePoll = time.Hour })
	s.Open()
	s.Send(s.Authorised("a"))
	s.Settled("CONFIRMED")
	s.Stripe.RefundInDashboard("pi_a", 4000)
	s.Send(MoneyBack("a", "R", "40"))
	s.Await(`SELECT last_error LIKE '%has had GBP 40.00 back%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.WantAtStripe("succeeded 8000 4000")

	s.Rondo("case close re_pi_a_0 --as accepted --reason goodwill --wait")
	s.Rondo("dlq redrive --all --execute --wait")
	awaitAtStripe(s, "succeeded 8000 8000")
	s.Await(CardNet, "0")
}

func TestDisputesAndLateFailuresArePolledForWithoutWebhooks(t *testing.T) {
	s := NewTill(t, func(s *Shop) { s.Payment.StripePoll = 100 * time.Millisecond })
	s.Open()
	s.Send(s.Authorised("a"), s.Authorised("b"))
	s.Settled("CONFIRMED, CONFIRMED")
	s.Rondo("order return b --ref R --amount 10 --wait")
	s.Stripe.Dispute("pi_a", "needs_response")
	s.Stripe.UpdateRefund("pi_b", 0, stripe.Failed)
	s.Await(`SELECT order_id, kind, needs_person FROM card_cases ORDER BY 1`, "a DISPUTE t, b FAILED_REFUND t")
}

func TestDisputeIsBookedByWhatStripeTakes(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	payment := s.Open()
	s.Send(s.Authorised("a"), s.Authorised("b"))
	s.Settled("CONFIRMED, CONFIRMED")
	s.Rondo("order return a --ref R --amount 30 --wait")
	opened := s.Stripe.MoveDisputed("pi_a", "lost", -8000)
	payment.Webhook(opened, "taken")
	payment.Webhook(s.Stripe.MoveDisputed("pi_a", "lost", 3000), "taken")
	payment.Webhook(opened, "taken")
	s.Want(`SELECT -sum(amount) FROM ledger WHERE account = 'DISPUTES'`, "5000")
	Contains(t, s.Rondo("order explain a"), "has taken GBP 50.00")

	payment.Webhook(s.Stripe.Dispute("pi_b", "charge_refunded"), "taken")
	s.Want(`SELECT outflow, needs_person FROM card_cases WHERE order_id = 'b'`, "0 f")
}

// copyForStaging returns a copy of a stopped shop, under a prefix of its own.
func copyForStaging(s *Shop) *Shop {
	staging := *s
	database := "copy_" + s.Settings.TopicPrefix
	server := Must(pgx.Connect(s.Context(), ServerURL))
	defer server.Close(s.Context())
	Must(server.Exec(s.Context(), `CREATE DATABASE `+database+` TEMPLATE `+strings.TrimPrefix(Must(url.Parse(s.URL)).Path, "/")))
	staging.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = database })
	staging.Settings.URL = staging.URL
	staging.Settings.TopicPrefix = "staging-" + s.Settings.TopicPrefix
	staging.Rondo("deployment move --copy --execute")
	staging.Rondo("migrate")
	return &staging
}

func TestCopyWithTheLiveKeyLeavesTheOriginalsPaymentsAlone(t *testing.T) {
	s := Till{Shop: NewShop(t), Stripe: stripe.Start()}
	t.Cleanup(s.Stripe.Close)
	s.Payment.StripeKey, s.Payment.StripeURL = stripe.Key, s.Stripe.URL
	workers := s.Start()
	s.Supply(10, "1")
	s.Send(s.Authorised("sold"))
	s.Settled("CONFIRMED")
	s.Always(stripe.Capture, stripe.Fault{Refuse: 503})
	s.Send(s.Authorised("held"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 0`, "1")
	for _, w := range workers {
		w.Stop()
	}
	s.Heal()
	s.Stripe.Tamper("pi_held", func(i *stripe.Intent) { i.Created-- }) // Stripe's clock has only seconds

	staging := copyForStaging(s.Shop)
	staging.Start()
	staging.Send(MoneyBack("sold", "R", "10"), CancelOf("held"))
	const letters = `SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING' AND last_error LIKE '%a copy%'`
	staging.Await(letters, "3")
	staging.Try("", "dlq", "redrive", "--all", "--execute", "--wait")
	staging.Await(OpenCalls, "0")
	s.WantAtStripe("requires_capture 8000 0, succeeded 8000 0")
}
