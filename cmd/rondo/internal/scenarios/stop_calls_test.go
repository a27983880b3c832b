package scenarios

import (
	"net/http"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

const settleAtStripe = "order resolve a --as settled-outside --reason released --wait"

func TestCardOrderIsEndedWithoutTheRightStripeKey(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{"no key": "", "a refused key": "sk_revoked"} {
		t.Run(name, func(t *testing.T) {
			s := newTill(t)
			s.payment.StripeKey = key
			payment := s.open()
			s.send(s.authorised("a"))
			s.awaitWaitingCalls(1, "RONDO_STRIPE_KEY")
			story := s.explain("a")
			equal(t, "problem", story.Problem.Kind, saga.StripeSettingsWrong)
			contains(t, story.Sentence, "RONDO_STRIPE_KEY", "holds its stock", "rondo order cancel")

			s.send(cancelOf("a"))
			s.awaitWaitingCalls(2, "RONDO_STRIPE_KEY")
			contains(t, s.rondoFails(1, settleAtStripe), "may still run", "--stop-calls")
			s.rondo(strings.TrimPrefix(s.explain("a").Command, "rondo "))
			s.want(orderStates, "CANCELLED requested")
			s.want(stockLevel, "1000 0 0")
			s.want(openCalls, "0")

			s.restartPayment(payment, stripe.Key, "")
			s.rondo("replay --consumer payment --from-beginning --execute --wait")
			s.settled("CANCELLED requested")
			s.wantAtStripe("requires_capture 8000 0")
		})
	}
}

func TestCallsThatFailInAnOutageAreNotStopped(t *testing.T) {
	s := newTill(t)
	s.always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.open()
	s.send(s.authorised("a"), cancelOf("a"))
	s.await(`SELECT count(*) > 0 FROM rondo_payment.rondo_calls, payments WHERE undoing AND attempts > 2`, "t")
	contains(t, s.rondoFails(1, settleAtStripe+" --stop-calls"), "may still run")
	s.heal()
	s.settled("CANCELLED requested")
}

func TestStoppingCallsWaitsForAnAttemptInProgress(t *testing.T) {
	s := newTill(t)
	s.payment.StripeKey = ""
	payment := s.open()
	s.send(s.authorised("a"))
	s.awaitWaitingCalls(1, "RONDO_STRIPE_KEY")
	s.send(cancelOf("a"))
	s.awaitWaitingCalls(2, "RONDO_STRIPE_KEY")
	payment.stop()
	// Only the refund is left to be tried with the right key, and its row still shows the old error.
	s.sql(`DELETE FROM rondo_payment.rondo_calls WHERE position('collect' IN value) > 0;
		UPDATE rondo_payment.rondo_calls SET last_error = 'RONDO_STRIPE_KEY is not set'`)
	arrived, letGo := s.stall(stripe.Cancel)
	s.restartPayment(payment, stripe.Key, "")
	arrived()

	said := make(chan string)
	go func() {
		_, output := s.try("", strings.Fields(settleAtStripe+" --stop-calls")...)
		said <- output
	}()
	s.await(`SELECT given_up <> '' FROM rondo_payment.rondo_calls`, "t")
	letGo()
	contains(t, <-said, "nothing was changed")
	s.settled("CANCELLED requested")
	s.want(`SELECT count(*) FROM payments WHERE resolution::text LIKE '%released%'`, "0")
	s.wantAtStripe("canceled 8000 0")
}
