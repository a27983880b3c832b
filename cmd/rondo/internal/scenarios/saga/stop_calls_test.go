package saga

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

const settleAtStripe = "order resolve a --as settled-outside --reason released --wait"

func TestCardOrderIsEndedWithoutTheRightStripeKey(t *testing.T) {
	t.Parallel()
	for name, key := range map[string]string{"no key": "", "a refused key": "sk_revoked"} {
		t.Run(name, func(t *testing.T) {
			s := NewTill(t)
			s.Payment.StripeKey = key
			payment := s.Open()
			s.Send(s.Authorised("a"))
			awaitWaitingCalls(s, 1, "RONDO_STRIPE_KEY")
			story := s.Explain("a")
			Equal(t, "problem", story.Problem.Kind, saga.StripeSettingsWrong)
			Contains(t, story.Sentence, "RONDO_STRIPE_KEY", "holds its stock", "rondo order cancel")

			s.Send(CancelOf("a"))
			awaitWaitingCalls(s, 2, "RONDO_STRIPE_KEY")
			Contains(t, s.RondoFails(1, settleAtStripe), "may still run", "--stop-calls")
			s.Rondo(strings.TrimPrefix(s.Explain("a").Command, "rondo "))
			s.Want(OrderStates, "CANCELLED requested")
			s.Want(StockLevel, "1000 0 0")
			s.Want(OpenCalls, "0")

			restartPayment(s, payment, stripe.Key, "")
			s.Rondo("replay --consumer payment --from-beginning --execute --wait")
			s.Settled("CANCELLED requested")
			s.WantAtStripe("requires_capture 8000 0")
		})
	}
}

func TestCallsThatFailInAnOutageAreNotStopped(t *testing.T) {
	s := NewTill(t)
	s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
	s.Open()
	s.Send(s.Authorised("a"), CancelOf("a"))
	s.Await(`SELECT count(*) > 0 FROM rondo_payment.rondo_calls, payments WHERE undoing AND attempts > 2`, "t")
	Contains(t, s.RondoFails(1, settleAtStripe+" --stop-calls"), "may still run")
	s.Heal()
	s.Settled("CANCELLED requested")
}

func TestStoppingCallsWaitsForAnAttemptInProgress(t *testing.T) {
	s := NewTill(t)
	s.Payment.StripeKey = ""
	payment := s.Open()
	s.Send(s.Authorised("a"))
	awaitWaitingCalls(s, 1, "RONDO_STRIPE_KEY")
	s.Send(CancelOf("a"))
	awaitWaitingCalls(s, 2, "RONDO_STRIPE_KEY")
	payment.Stop()
	// Only the refund is left to be tried with the right key, and its row still shows the old error.
	s.SQL(`DELETE FROM rondo_payment.rondo_calls WHERE position('collect' IN value) > 0;
		UPDATE rondo_payment.rondo_calls SET last_error = 'RONDO_STRIPE_KEY is not set'`)
	arrived, letGo := stall(s, stripe.Cancel)
	restartPayment(s, payment, stripe.Key, "")
	arrived()

	said := make(chan string)
	go func() {
		_, output := s.Try("", strings.Fields(settleAtStripe+" --stop-calls")...)
		said <- output
	}()
	s.Await(`SELECT given_up <> '' FROM rondo_payment.rondo_calls`, "t")
	letGo()
	Contains(t, <-said, "nothing was changed")
	s.Settled("CANCELLED requested")
	s.Want(`SELECT count(*) FROM payments WHERE resolution::text LIKE '%released%'`, "0")
	s.WantAtStripe("canceled 8000 0")
}
