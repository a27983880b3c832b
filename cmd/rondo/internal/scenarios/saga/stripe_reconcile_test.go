package saga

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// The command takes its key from the environment, which all tests share.
func TestSerialReconcileWithStripeFindsWhatWasPlanted(t *testing.T) {
	s := NewTill(t, WithWebhooks)
	t.Setenv("RONDO_STRIPE_KEY", stripe.Key)
	t.Setenv("RONDO_STRIPE_URL", s.Stripe.URL)
	w := s.Open()
	for _, id := range []string{"a", "b", "c", "d", "e", "f", "old"} {
		s.Send(s.Authorised(id))
	}
	s.Send(Saved("z", stripe.DeclinedCard))
	s.Settled(strings.Repeat("CONFIRMED, ", 7) + "CANCELLED payment_declined")
	s.Send(MoneyBack("d", "r", "10"), MoneyBack("e", "r", "10"), MoneyBack("old", "r", "10"))
	s.Await(CardNet, "53000")
	w.Webhook(s.Stripe.RefundInDashboard("pi_e", 300), "taken")
	w.Webhook(s.Stripe.Dispute("pi_f", "under_review"), "taken")
	s.Rondo("case close re_pi_e_1 --as accepted --reason goodwill --wait")
	s.Stripe.Tamper("pi_old", func(i *stripe.Intent) { i.Created -= 90 * 24 * 3600 })
	succeed := func(id string, tags map[string]string) {
		s.Stripe.Authorise(id, 8000, "gbp")
		s.Stripe.Tamper(id, func(i *stripe.Intent) { i.Status, i.Received, i.Metadata = stripe.Succeeded, 8000, tags })
	}
	for n := range 250 {
		succeed(fmt.Sprint("pi_other", n), nil)
	}
	s.Drain()
	s.Stripe.LimitRate()
	command := "reconcile --stripe --stripe-rate 80 --from " + time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	Contains(t, s.Rondo(command), "250 payments at Stripe", "8 card payments against Stripe: the books agree")

	tags := maps.Clone(s.Stripe.Intents()[1].Metadata)
	tags["rondo_order"] = "ghost"
	succeed("pi_ghost", tags)
	s.Stripe.Tamper("pi_a", func(i *stripe.Intent) { i.Status = stripe.Canceled })
	s.Stripe.Tamper("pi_b", func(i *stripe.Intent) { i.Received = 7999 })
	s.Stripe.RefundInDashboard("pi_c", 500)
	s.Stripe.UpdateRefund("pi_d", 0, stripe.Failed)
	requests := 0
	s.Stripe.Inject(func(stripe.Action) stripe.Fault {
		if requests++; requests == 2 {
			return stripe.Fault{Refuse: http.StatusTooManyRequests}
		}
		return stripe.Fault{}
	})
	said := s.RondoFails(1, command+" --csv")
	Equal(t, "findings", strings.Join(Found(said, `(?m)^(stripe_.*)`), "\n"), strings.Join([]string{
		`stripe_charge_missing,a,"GBP 0.00 at Stripe, for pi_a, and GBP 80.00 in the books"`,
		`stripe_charge_differs,b,"GBP 79.99 at Stripe, for pi_b, and GBP 80.00 in the books"`,
		`stripe_refund_not_booked,c,"GBP 5.00 at Stripe, for pi_c, and GBP 0.00 in the books"`,
		`stripe_refund_missing,d,"GBP 0.00 at Stripe, for pi_d, and GBP 10.00 in the books"`,
		`stripe_charge_not_booked,ghost,"GBP 80.00 at Stripe, for pi_ghost, and GBP 0.00 in the books"`,
	}, "\n"))
	Contains(t, said, ": 5 findings")
	Equal(t, "requests over the limit", s.Stripe.RateLimited(), 0)

	Contains(t, s.RondoFails(1, "reconcile --stripe --order b"), "stripe_charge_differs", ": 1 finding")
	s.Stripe.RefundInDashboard("pi_old", 100)
	Contains(t, s.RondoFails(1, command), "GBP 11.00 at Stripe, for pi_old, and GBP 10.00 in the books")
	Contains(t, s.Rondo("reconcile --stripe --month 2020-01"), "0 card payments against Stripe")
	later := "reconcile --stripe --stripe-rate 80 --from " + time.Now().UTC().AddDate(0, 0, 5).Format(time.DateOnly)
	Contains(t, s.RondoFails(1, later+" --to 2999-01-01"), "stripe_refund_missing", ": 1 finding") // it may have failed then

	// A settlement covers one refund at Stripe, and not a second.
	w.Webhook(s.Stripe.RefundInDashboard("pi_f", 300), "taken")
	s.Send(MoneyBack("f", "r", "3"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "1")
	s.Rondo("order resolve f --ref r --as settled-outside --reason dashboard --wait")
	s.Rondo("case close re_pi_f_0 --as settled-outside --reason return-r --wait")
	s.Rondo("reconcile --stripe --order f")
	s.Stripe.RefundInDashboard("pi_f", 200)
	Contains(t, s.RondoFails(1, "reconcile --stripe --order f"), "stripe_refund_differs")

	t.Setenv("RONDO_STRIPE_KEY", stripe.OtherModeKey)
	Contains(t, s.RondoFails(1, command), "check RONDO_STRIPE_KEY")
}
