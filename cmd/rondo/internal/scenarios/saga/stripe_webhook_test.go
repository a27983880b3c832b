package saga

import (
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

const caseAccounts = `SELECT account, sum(amount) FROM ledger WHERE account <> 'SALES' GROUP BY 1 HAVING sum(amount) <> 0 ORDER BY 1`

func TestStripeWebhooksNeedAFreshSignature(t *testing.T) {
	s := NewTill(t)
	without := s.Start("payment")["payment"]
	without.SignedWebhook(http.StatusNotFound, nil, "")
	without.Stop()
	WithWebhooks(s.Shop)
	w := s.Open()
	s.Send(s.Authorised("a"))
	s.Settled("CONFIRMED")

	event, now := s.Stripe.RefundInDashboard("pi_a", 500), time.Now()
	altered := stripe.Event(strings.Replace(string(event), ":500", ":900", 1))
	w.SignedWebhook(http.StatusBadRequest, event, "")
	w.SignedWebhook(http.StatusBadRequest, event, event.Signature("whsec_other", now))
	w.SignedWebhook(http.StatusBadRequest, altered, event.Signature(stripe.WebhookSecret, now))
	w.SignedWebhook(http.StatusBadRequest, event, event.Signature(stripe.WebhookSecret, now.Add(-6*time.Minute)))
	w.SignedWebhook(http.StatusRequestEntityTooLarge, make(stripe.Event, 1<<20+1), "")
	s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	w.SignedWebhook(http.StatusServiceUnavailable, event, event.Signature(stripe.WebhookSecret, now))
	s.Heal()

	s.Stripe.Authorise("pi_other", 100, "gbp")
	w.Webhook(s.Stripe.Dispute("pi_other", "lost"), "ignored")
	s.Stripe.Tamper("pi_other", func(i *stripe.Intent) {
		i.Metadata = map[string]string{"rondo_order": "a", "rondo_deployment": "staging"}
	})
	w.Webhook(s.Stripe.Dispute("pi_other", "lost"), "ignored")
	s.Want(`SELECT count(*) FROM card_cases`, "0")
	w.Webhook(event, "taken")
}

func TestStripeWebhooksReachTheBooksAndAPerson(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	w := s.Open()
	s.Send(s.Authorised("failed"), s.Authorised("hand"), s.Authorised("lost"), s.Authorised("won"))
	s.Await(OrderStates, "CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
	s.Rondo("order return failed --ref r --amount 10 --wait")
	restore := s.Dump("payment")

	stale := s.Stripe.UpdateRefund("pi_failed", 0, stripe.Succeeded)
	w.Webhook(s.Stripe.UpdateRefund("pi_failed", 0, stripe.Failed), "taken")
	w.Webhook(stale, "ignored")
	byHand := s.Stripe.RefundInDashboard("pi_hand", 500)
	w.Webhook(byHand, "taken")
	w.Webhook(byHand, "taken")
	opened := s.Stripe.Dispute("pi_lost", "needs_response")
	w.Webhook(s.Stripe.Dispute("pi_lost", "lost"), "taken")
	w.Webhook(opened, "taken")
	w.Webhook(s.Stripe.Dispute("pi_won", "under_review"), "taken")
	s.Drain()
	Contains(t, s.Rondo("explain won"), "That is for the bank to decide")
	w.Webhook(s.Stripe.Dispute("pi_won", "won"), "taken")
	s.Want(caseAccounts, "CARD -23500, DISPUTES -8000, OUTSIDE_REFUNDS -500, REFUNDS_OWED 1000")
	s.Drain()

	Contains(t, s.Rondo("report sales --json"), `"outside_refunds":"5.00"`, `"disputes":"80.00"`)
	Contains(t, s.Rondo("report trial-balance"), "REFUNDS_OWED")

	told := []string{
		"refund re_pi_failed_0 of GBP 10.00 failed after it was booked",
		"refund re_pi_hand_0 of GBP 5.00, made outside Rondo, is succeeded",
		"dispute dp_pi_lost of GBP 80.00 is lost",
	}
	c := s.Console()
	Contains(t, s.RondoFails(1, "status"), told...)
	Contains(t, s.RondoFails(1, "reconcile"), append(told, "3 findings")...)
	Contains(t, c.Page("/"), told...)
	Contains(t, s.Rondo("case list"), "re_pi_failed_0", "re_pi_hand_0", "dp_pi_lost")
	Contains(t, s.Rondo("explain won"), "dispute dp_pi_won of GBP 80.00 is won", "waits for nothing")

	Contains(t, s.RondoFails(1, "case close re_pi_failed_0 --as accepted --reason x"), "still owed")
	s.Rondo(Found(s.Rondo("explain failed"), `run: rondo (case close .*)`)[0])
	Contains(t, c.Page("/order?id=lost"), told[2], `value="close-case"`)
	const closing = "action=close-case&id=lost&case=dp_pi_lost&as=WRITTEN_OFF&reason=fraud&status="
	c.Ask(http.StatusConflict, "POST", "/order", closing+"needs_response")
	c.Post("/order", closing+"lost"+Seen(c.Page("/order/confirm?"+closing+"lost")))
	c.Await("/order?id=lost", "WRITTEN_OFF by ada: fraud")

	// The return is for the money that was refunded by hand, so it must not be paid again.
	s.Send(MoneyBack("hand", "r", "5"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE last_error LIKE '%re_pi_hand_0, whose case is open%'`, "1")
	s.Rondo("order resolve hand --ref r --as settled-outside --reason dashboard --wait")
	s.Rondo("case close re_pi_hand_0 --as settled-outside --reason return-r --wait")
	unchanged := func() {
		t.Helper()
		s.Settled("CONFIRMED, CONFIRMED, CONFIRMED, CONFIRMED")
		s.Want(caseAccounts, "CARD -23500, DISPUTES -8000, SETTLED_OUTSIDE 1000")
		s.WantAtStripe(strings.Repeat("succeeded 8000 0, ", 3) + "succeeded 8000 500")
		s.Want(`SELECT count(*), count(resolution), bool_or(needs_person) FROM card_cases`, "4 3 f")
	}
	unchanged()
	s.Rondo("status")
	Contains(t, s.Rondo("report sales --json"), `"outside_refunds":"0.00"`, `"disputes":"80.00"`)

	w.Stop()
	restore()
	w = s.Start("payment")["payment"]
	w.AwaitReadiness("rondo recover --consumer payment")
	s.Rondo("recover --wait --consumer payment")
	unchanged()
	s.SQL(`TRUNCATE rondo_payment.rondo_inbox`)
	s.Rondo("replay --consumer payment --from-beginning --execute --wait")
	w.Webhook(byHand, "taken")
	unchanged()
}

func TestStripeWebhooksOutliveAnErasure(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	w := s.Open()
	s.Send(s.Authorised("a"))
	s.Await(OrderStates, "CONFIRMED")
	w.Webhook(s.Stripe.RefundInDashboard("pi_a", 500), "taken")
	s.Rondo("case close re_pi_a_0 --as accepted --reason guest-asked --wait")
	s.Drain()
	s.Rondo("customer erase guest --execute")
	s.Await(`SELECT resolution->>'note' LIKE '%guest%' FROM card_cases`, "f")

	w.Webhook(s.Stripe.Dispute("pi_a", "lost"), "taken")
	s.Want(caseAccounts, "CARD 500, DISPUTES -8000, OUTSIDE_REFUNDS -500")
	s.Want(`SELECT count(*) FROM ledger WHERE customer_id = 'guest'`, "0")
	s.Rondo("case close dp_pi_a --as accepted --reason gone --wait")
}

func TestStripeWebhookOfARefundThatWasNeverBooked(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	w := s.Open()
	s.Send(s.Authorised("a"))
	s.Await(OrderStates, "CONFIRMED")
	s.Always(stripe.Refund, stripe.Fault{Refund: stripe.Failed})
	s.Send(MoneyBack("a", "r", "10"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.Heal()
	redrive := "dlq redrive --wait " + s.SQL(`SELECT id FROM rondo_payment.rondo_dead_letters`)
	w.Webhook(s.Stripe.RefundInDashboard("pi_a", 1000), "taken")
	s.RondoFails(1, redrive)
	s.WantAtStripe("succeeded 8000 1000")
	w.Webhook(s.Stripe.UpdateRefund("pi_a", 1, stripe.Failed), "taken")
	s.Rondo(redrive)
	s.Await(CardNet, "7000")

	w.Webhook(s.Stripe.UpdateRefund("pi_a", 0, stripe.Failed), "taken")
	s.Want(`SELECT kind, needs_person FROM card_cases WHERE case_id = 're_pi_a_0'`, "FAILED_ATTEMPT f")
	s.Want(CardNet, "7000")
	w.Webhook(s.Stripe.UpdateRefund("pi_a", 2, stripe.Failed), "taken")
	s.Want(caseAccounts, "CARD -8000, REFUNDS_OWED 1000")
}
