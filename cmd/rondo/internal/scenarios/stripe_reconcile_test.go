package scenarios

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/testkit/stripe"
)

// The command takes its key from the environment, which all tests share.
func TestSerialReconcileWithStripeFindsWhatWasPlanted(t *testing.T) {
	s := newTill(t, withWebhooks)
	t.Setenv("RONDO_STRIPE_KEY", stripe.Key)
	t.Setenv("RONDO_STRIPE_URL", s.stripe.URL)
	w := s.open()
	for _, id := range []string{"a", "b", "c", "d", "e", "f", "old"} {
		s.send(s.authorised(id))
	}
	s.send(saved("z", stripe.DeclinedCard))
	s.settled(strings.Repeat("CONFIRMED, ", 7) + "CANCELLED payment_declined")
	s.send(moneyBack("d", "r", "10"), moneyBack("e", "r", "10"), moneyBack("old", "r", "10"))
	s.await(cardNet, "53000")
	w.webhook(s.stripe.RefundInDashboard("pi_e", 300), "taken")
	w.webhook(s.stripe.Dispute("pi_f", "under_review"), "taken")
	s.rondo("case close re_pi_e_1 --as accepted --reason goodwill --wait")
	s.stripe.Tamper("pi_old", func(i *stripe.Intent) { i.Created -= 90 * 24 * 3600 })
	succeed := func(id string, tags map[string]string) {
		s.stripe.Authorise(id, 8000, "gbp")
		s.stripe.Tamper(id, func(i *stripe.Intent) { i.Status, i.Received, i.Metadata = stripe.Succeeded, 8000, tags })
	}
	for n := range 250 {
		succeed(fmt.Sprint("pi_other", n), nil)
	}
	s.drain()
	s.stripe.LimitRate()
	command := "reconcile --stripe --stripe-rate 80 --from " + time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	contains(t, s.rondo(command), "250 payments at Stripe", "8 card payments against Stripe: the books agree")

	tags := maps.Clone(s.stripe.Intents()[1].Metadata)
	tags["rondo_order"] = "ghost"
	succeed("pi_ghost", tags)
	s.stripe.Tamper("pi_a", func(i *stripe.Intent) { i.Status = stripe.Canceled })
	s.stripe.Tamper("pi_b", func(i *stripe.Intent) { i.Received = 7999 })
	s.stripe.RefundInDashboard("pi_c", 500)
	s.stripe.UpdateRefund("pi_d", 0, stripe.Failed)
	requests := 0
	s.stripe.Inject(func(stripe.Action) stripe.Fault {
		if requests++; requests == 2 {
			return stripe.Fault{Refuse: http.StatusTooManyRequests}
		}
		return stripe.Fault{}
	})
	said := s.rondoFails(1, command+" --csv")
	equal(t, "findings", strings.Join(found(said, `(?m)^(stripe_.*)`), "\n"), strings.Join([]string{
		`stripe_charge_missing,a,"GBP 0.00 at Stripe, for pi_a, and GBP 80.00 in the books"`,
		`stripe_charge_differs,b,"GBP 79.99 at Stripe, for pi_b, and GBP 80.00 in the books"`,
		`stripe_refund_not_booked,c,"GBP 5.00 at Stripe, for pi_c, and GBP 0.00 in the books"`,
		`stripe_refund_missing,d,"GBP 0.00 at Stripe, for pi_d, and GBP 10.00 in the books"`,
		`stripe_charge_not_booked,ghost,"GBP 80.00 at Stripe, for pi_ghost, and GBP 0.00 in the books"`,
	}, "\n"))
	contains(t, said, ": 5 findings")
	equal(t, "requests over the limit", s.stripe.RateLimited(), 0)

	contains(t, s.rondoFails(1, "reconcile --stripe --order b"), "stripe_charge_differs", ": 1 finding")
	s.stripe.RefundInDashboard("pi_old", 100)
	contains(t, s.rondoFails(1, command), "GBP 11.00 at Stripe, for pi_old, and GBP 10.00 in the books")
	contains(t, s.rondo("reconcile --stripe --month 2020-01"), "0 card payments against Stripe")
	later := "reconcile --stripe --stripe-rate 80 --from " + time.Now().UTC().AddDate(0, 0, 5).Format(time.DateOnly)
	contains(t, s.rondoFails(1, later+" --to 2999-01-01"), "stripe_refund_missing", ": 1 finding") // it may have failed then

	// A settlement covers one refund at Stripe, and not a second.
	w.webhook(s.stripe.RefundInDashboard("pi_f", 300), "taken")
	s.send(moneyBack("f", "r", "3"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.rondo("order resolve f --ref r --as settled-outside --reason dashboard --wait")
	s.rondo("case close re_pi_f_0 --as settled-outside --reason return-r --wait")
	s.rondo("reconcile --stripe --order f")
	s.stripe.RefundInDashboard("pi_f", 200)
	contains(t, s.rondoFails(1, "reconcile --stripe --order f"), "stripe_refund_differs")

	t.Setenv("RONDO_STRIPE_KEY", stripe.OtherModeKey)
	contains(t, s.rondoFails(1, command), "check RONDO_STRIPE_KEY")
}
