package scenarios

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func (s till) capturedAtCheckout(id string, amount int64) events.PlaceOrder {
	s.stripe.Charge("pi_"+id, amount, "gbp")
	return byCard(id, events.Card{PaymentIntent: "pi_" + id})
}

func TestPaymentCapturedAtCheckoutPaysForOneOrder(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(s.capturedAtCheckout("a", 8000))
	s.settled("CONFIRMED")
	s.send(byCard("b", events.Card{PaymentIntent: "pi_a"}))
	s.settled("CONFIRMED, CANCELLED payment_declined")
	s.wantAtStripe("succeeded 8000 0")
	s.want(cardNet, "8000")
}

func TestPaymentCapturedAtCheckoutIsRefundedWithItsOrder(t *testing.T) {
	s := newTill(t)
	s.open()
	soldOut := s.capturedAtCheckout("a", 8000)
	soldOut.Lines[0].SKU = "none"
	s.send(soldOut)
	s.settled("CANCELLED out_of_stock")
	s.wantAtStripe("succeeded 8000 8000")
}

func TestAnotherAmountCapturedAtCheckoutIsLeftToAPerson(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(s.capturedAtCheckout("a", 7000))
	s.await(`SELECT last_error LIKE '%has already taken GBP 70.00%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.send(cancelOf("a"))
	s.await(orderStates, "MANUAL_PENDING requested")
	s.wantAtStripe("succeeded 7000 0")
}

func TestReturnAfterADashboardRefundWaitsForAPersonWithoutWebhooks(t *testing.T) {
	s := newTill(t, func(s *shop) { s.payment.StripePoll = time.Hour })
	s.open()
	s.send(s.authorised("a"))
	s.settled("CONFIRMED")
	s.stripe.RefundInDashboard("pi_a", 4000)
	s.send(moneyBack("a", "R", "40"))
	s.await(`SELECT last_error LIKE '%has had GBP 40.00 back%' FROM rondo_payment.rondo_dead_letters`, "t")
	s.wantAtStripe("succeeded 8000 4000")

	s.rondo("case close re_pi_a_0 --as accepted --reason goodwill --wait")
	s.rondo("dlq redrive --all --execute --wait")
	s.awaitAtStripe("succeeded 8000 8000")
	s.await(cardNet, "0")
}

func TestDisputesAndLateFailuresArePolledForWithoutWebhooks(t *testing.T) {
	s := newTill(t, func(s *shop) { s.payment.StripePoll = 100 * time.Millisecond })
	s.open()
	s.send(s.authorised("a"), s.authorised("b"))
	s.settled("CONFIRMED, CONFIRMED")
	s.rondo("order return b --ref R --amount 10 --wait")
	s.stripe.Dispute("pi_a", "needs_response")
	s.stripe.UpdateRefund("pi_b", 0, stripe.Failed)
	s.await(`SELECT order_id, kind, needs_person FROM card_cases ORDER BY 1`, "a DISPUTE t, b FAILED_REFUND t")
}

func TestDisputeIsBookedByWhatStripeTakes(t *testing.T) {
	s := newTill(t, withWebhooks)
	payment := s.open()
	s.send(s.authorised("a"), s.authorised("b"))
	s.settled("CONFIRMED, CONFIRMED")
	s.rondo("order return a --ref R --amount 30 --wait")
	opened := s.stripe.MoveDisputed("pi_a", "lost", -8000)
	payment.webhook(opened, "taken")
	payment.webhook(s.stripe.MoveDisputed("pi_a", "lost", 3000), "taken")
	payment.webhook(opened, "taken")
	s.want(`SELECT -sum(amount) FROM ledger WHERE account = 'DISPUTES'`, "5000")
	contains(t, s.rondo("order explain a"), "has taken GBP 50.00")

	payment.webhook(s.stripe.Dispute("pi_b", "charge_refunded"), "taken")
	s.want(`SELECT outflow, needs_person FROM card_cases WHERE order_id = 'b'`, "0 f")
}

// copyForStaging returns a copy of a stopped shop, under a prefix of its own.
func (s *shop) copyForStaging() *shop {
	staging := *s
	database := "copy_" + s.settings.TopicPrefix
	server := must(pgx.Connect(s.Context(), serverURL))
	defer server.Close(s.Context())
	must(server.Exec(s.Context(), `CREATE DATABASE `+database+` TEMPLATE `+strings.TrimPrefix(must(url.Parse(s.url)).Path, "/")))
	staging.url = testkit.Rewrite(s.url, func(u *url.URL) { u.Path = database })
	staging.settings.URL = staging.url
	staging.settings.TopicPrefix = "staging-" + s.settings.TopicPrefix
	staging.rondo("deployment move --copy --execute")
	staging.rondo("migrate")
	return &staging
}

func TestCopyWithTheLiveKeyLeavesTheOriginalsPaymentsAlone(t *testing.T) {
	s := till{newShop(t), stripe.Start()}
	t.Cleanup(s.stripe.Close)
	s.payment.StripeKey, s.payment.StripeURL = stripe.Key, s.stripe.URL
	workers := s.start()
	s.supply(10, "1")
	s.send(s.authorised("sold"))
	s.settled("CONFIRMED")
	s.always(stripe.Capture, stripe.Fault{Refuse: 503})
	s.send(s.authorised("held"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_calls WHERE attempts > 0`, "1")
	for _, w := range workers {
		w.stop()
	}
	s.heal()
	s.stripe.Tamper("pi_held", func(i *stripe.Intent) { i.Created-- }) // Stripe's clock has only seconds

	staging := s.copyForStaging()
	staging.start()
	staging.send(moneyBack("sold", "R", "10"), cancelOf("held"))
	const letters = `SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING' AND last_error LIKE '%a copy%'`
	staging.await(letters, "3")
	staging.try("", "dlq", "redrive", "--all", "--execute", "--wait")
	staging.await(openCalls, "0")
	s.wantAtStripe("requires_capture 8000 0, succeeded 8000 0")
}
