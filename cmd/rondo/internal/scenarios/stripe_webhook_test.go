package scenarios

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/testkit/stripe"
)

func withWebhooks(s *shop) { s.payment.StripeWebhookSecret = "whsec_old," + stripe.WebhookSecret }

func (w *worker) signedWebhook(want int, event stripe.Event, signature string) string {
	w.Helper()
	response, said := w.request("POST", "/v1/stripe/webhook", string(event), "Stripe-Signature", signature)
	equal(w.T, "status, with "+said, response.StatusCode, want)
	return strings.TrimSpace(said)
}

func (w *worker) webhook(event stripe.Event, want string) {
	w.Helper()
	equal(w.T, "answer", w.signedWebhook(http.StatusOK, event, event.Signature(stripe.WebhookSecret, time.Now())), want)
}

const caseAccounts = `SELECT account, sum(amount) FROM ledger WHERE account <> 'SALES' GROUP BY 1 HAVING sum(amount) <> 0 ORDER BY 1`

func TestStripeWebhooksNeedAFreshSignature(t *testing.T) {
	s := newTill(t)
	without := s.start("payment")["payment"]
	without.signedWebhook(http.StatusNotFound, nil, "")
	without.stop()
	withWebhooks(s.shop)
	w := s.open()
	s.send(s.authorised("a"))
	s.settled("CONFIRMED")

	event, now := s.stripe.RefundInDashboard("pi_a", 500), time.Now()
	altered := stripe.Event(strings.Replace(string(event), ":500", ":900", 1))
	w.signedWebhook(http.StatusBadRequest, event, "")
	w.signedWebhook(http.StatusBadRequest, event, event.Signature("whsec_other", now))
	w.signedWebhook(http.StatusBadRequest, altered, event.Signature(stripe.WebhookSecret, now))
	w.signedWebhook(http.StatusBadRequest, event, event.Signature(stripe.WebhookSecret, now.Add(-6*time.Minute)))
	w.signedWebhook(http.StatusRequestEntityTooLarge, make(stripe.Event, 1<<20+1), "")
	s.always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	w.signedWebhook(http.StatusServiceUnavailable, event, event.Signature(stripe.WebhookSecret, now))
	s.heal()

	s.stripe.Authorise("pi_other", 100, "gbp")
	w.webhook(s.stripe.Dispute("pi_other", "lost"), "ignored")
	s.stripe.Tamper("pi_other", func(i *stripe.Intent) {
		i.Metadata = map[string]string{"rondo_order": "a", "rondo_deployment": "staging"}
	})
	w.webhook(s.stripe.Dispute("pi_other", "lost"), "ignored")
	s.want(`SELECT count(*) FROM card_cases`, "0")
	w.webhook(event, "taken")
}

func TestStripeWebhooksReachTheBooksAndAPerson(t *testing.T) {
	s := newTill(t, withWebhooks)
	w := s.open()
	s.send(s.authorised("failed"), s.authorised("hand"), s.authorised("lost"), s.authorised("won"))
	s.await(orderStates, "CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
	s.rondo("order return failed --ref r --amount 10 --wait")
	restore := s.dump("payment")

	stale := s.stripe.UpdateRefund("pi_failed", 0, stripe.Succeeded)
	w.webhook(s.stripe.UpdateRefund("pi_failed", 0, stripe.Failed), "taken")
	w.webhook(stale, "ignored")
	byHand := s.stripe.RefundInDashboard("pi_hand", 500)
	w.webhook(byHand, "taken")
	w.webhook(byHand, "taken")
	opened := s.stripe.Dispute("pi_lost", "needs_response")
	w.webhook(s.stripe.Dispute("pi_lost", "lost"), "taken")
	w.webhook(opened, "taken")
	w.webhook(s.stripe.Dispute("pi_won", "under_review"), "taken")
	s.drain()
	contains(t, s.rondo("explain won"), "That is for the bank to decide")
	w.webhook(s.stripe.Dispute("pi_won", "won"), "taken")
	s.want(caseAccounts, "CARD -23500, DISPUTES -8000, OUTSIDE_REFUNDS -500, REFUNDS_OWED 1000")
	s.drain()

	contains(t, s.rondo("report sales --json"), `"outside_refunds":"5.00"`, `"disputes":"80.00"`)
	contains(t, s.rondo("report trial-balance"), "REFUNDS_OWED")

	told := []string{
		"refund re_pi_failed_0 of GBP 10.00 failed after it was booked",
		"refund re_pi_hand_0 of GBP 5.00, made outside Rondo, is succeeded",
		"dispute dp_pi_lost of GBP 80.00 is lost",
	}
	c := s.console()
	contains(t, s.rondoFails(1, "status"), told...)
	contains(t, s.rondoFails(1, "reconcile"), append(told, "3 findings")...)
	contains(t, c.page("/"), told...)
	contains(t, s.rondo("case list"), "re_pi_failed_0", "re_pi_hand_0", "dp_pi_lost")
	contains(t, s.rondo("explain won"), "dispute dp_pi_won of GBP 80.00 is won", "waits for nothing")

	contains(t, s.rondoFails(1, "case close re_pi_failed_0 --as accepted --reason x"), "still owed")
	s.rondo(found(s.rondo("explain failed"), `run: rondo (case close .*)`)[0])
	contains(t, c.page("/order?id=lost"), told[2], `value="close-case"`)
	const closing = "action=close-case&id=lost&case=dp_pi_lost&as=WRITTEN_OFF&reason=fraud&status="
	c.ask(http.StatusConflict, "POST", "/order", closing+"needs_response")
	c.post("/order", closing+"lost"+seen(c.page("/order/confirm?"+closing+"lost")))
	c.await("/order?id=lost", "WRITTEN_OFF by ada: fraud")

	// The return is for the money that was refunded by hand, so it must not be paid again.
	s.send(moneyBack("hand", "r", "5"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE last_error LIKE '%re_pi_hand_0, whose case is open%'`, "1")
	s.rondo("order resolve hand --ref r --as settled-outside --reason dashboard --wait")
	s.rondo("case close re_pi_hand_0 --as settled-outside --reason return-r --wait")
	unchanged := func() {
		t.Helper()
		s.settled("CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
		s.want(caseAccounts, "CARD -23500, DISPUTES -8000, SETTLED_OUTSIDE 1000")
		s.wantAtStripe(strings.Repeat("succeeded 8000 0, ", 3) + "succeeded 8000 500")
		s.want(`SELECT count(*), count(resolution), bool_or(needs_person) FROM card_cases`, "4 3 f")
	}
	unchanged()
	s.rondo("status")
	contains(t, s.rondo("report sales --json"), `"outside_refunds":"0.00"`, `"disputes":"80.00"`)

	w.stop()
	restore()
	w = s.start("payment")["payment"]
	w.awaitReadiness("rondo recover --consumer payment")
	s.rondo("recover --wait --consumer payment")
	unchanged()
	s.sql(`TRUNCATE rondo_payment.rondo_inbox`)
	s.rondo("replay --consumer payment --from-beginning --execute --wait")
	w.webhook(byHand, "taken")
	unchanged()
}

func TestStripeWebhooksOutliveAnErasure(t *testing.T) {
	s := newTill(t, withWebhooks)
	w := s.open()
	s.send(s.authorised("a"))
	s.await(orderStates, "CONFIRMED")
	w.webhook(s.stripe.RefundInDashboard("pi_a", 500), "taken")
	s.rondo("case close re_pi_a_0 --as accepted --reason guest-asked --wait")
	s.drain()
	s.rondo("customer erase guest --execute")
	s.await(`SELECT resolution->>'note' LIKE '%guest%' FROM card_cases`, "f")

	w.webhook(s.stripe.Dispute("pi_a", "lost"), "taken")
	s.want(caseAccounts, "CARD 500, DISPUTES -8000, OUTSIDE_REFUNDS -500")
	s.want(`SELECT count(*) FROM ledger WHERE customer_id = 'guest'`, "0")
	s.rondo("case close dp_pi_a --as accepted --reason gone --wait")
}

func TestStripeWebhookOfARefundThatWasNeverBooked(t *testing.T) {
	s := newTill(t, withWebhooks)
	w := s.open()
	s.send(s.authorised("a"))
	s.await(orderStates, "CONFIRMED")
	s.always(stripe.Refund, stripe.Fault{Refund: stripe.Failed})
	s.send(moneyBack("a", "r", "10"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.heal()
	redrive := "dlq redrive --wait " + s.sql(`SELECT id FROM rondo_payment.rondo_dead_letters`)
	w.webhook(s.stripe.RefundInDashboard("pi_a", 1000), "taken")
	s.rondoFails(1, redrive)
	s.wantAtStripe("succeeded 8000 1000")
	w.webhook(s.stripe.UpdateRefund("pi_a", 1, stripe.Failed), "taken")
	s.rondo(redrive)
	s.await(cardNet, "7000")

	w.webhook(s.stripe.UpdateRefund("pi_a", 0, stripe.Failed), "taken")
	s.want(`SELECT kind, needs_person FROM card_cases WHERE case_id = 're_pi_a_0'`, "FAILED_ATTEMPT f")
	s.want(cardNet, "7000")
	w.webhook(s.stripe.UpdateRefund("pi_a", 2, stripe.Failed), "taken")
	s.want(caseAccounts, "CARD -8000, REFUNDS_OWED 1000")
}
