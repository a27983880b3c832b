//go:build long

package scenarios

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/rondo/rondo/internal/testkit/stripe"
)

func TestWorkerDiesBetweenTheIntentAndTheCall(t *testing.T) {
	t.Parallel()
	for action, want := range map[stripe.Action]string{stripe.Look: "CONFIRMED", stripe.Create: "CONFIRMED", stripe.Confirm: "CANCELLED requested"} {
		t.Run(string(action), func(t *testing.T) {
			s := newTill(t)
			s.start("order")
			arrived, letGo := s.stall(action)
			doomed := s.spawn("payment", "RONDO_STRIPE_URL="+s.stripe.URL, "RONDO_STRIPE_KEY="+stripe.Key, "RONDO_CALL_TIMEOUT=2s")
			s.send(onVisa("a"))
			arrived()
			doomed.End(syscall.SIGKILL)
			refunded := 0
			if action == stripe.Confirm {
				s.send(cancelOf("a"))
				s.await(orderStates, "CANCELLING requested")
				refunded = 8000
			}
			letGo()
			s.start("payment")
			s.settled(want)
			s.wantAtStripe(fmt.Sprint("succeeded 8000 ", refunded))
		})
	}
}

func TestCardRecoverAsksStripeWhatTheBackupLost(t *testing.T) {
	t.Parallel()
	for name, midway := range map[string]bool{"backup before the orders": false, "backup with open calls": true} {
		t.Run(name, func(t *testing.T) {
			s := newTill(t)
			w := s.open()
			w.awaitReadiness("ok")
			s.always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
			orders := func() {
				s.send(onVisa("a"), saved("b", stripe.DeclinedCard))
				s.await(openCalls, "2")
			}
			if midway {
				orders()
			}
			restore := s.dump("payment")
			orders()
			s.heal()
			s.settled("CONFIRMED, CANCELLED payment_declined")
			s.send(moneyBack("a", "announced", "1"))
			s.await(cardNet, "7900")
			s.drain()

			// From here on Stripe is reached, and nobody hears of it.
			s.sql(`CREATE FUNCTION rondo_payment.swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
				CREATE TRIGGER swallow BEFORE INSERT ON rondo_payment.rondo_outbox FOR EACH ROW EXECUTE FUNCTION rondo_payment.swallow()`)
			s.send(onVisa("c"), onVisa("d"), s.authorised("e"), s.authorised("f"), onVisa("g"), moneyBack("a", "unannounced", "2"))
			s.await(cardNet, "47700")
			s.send(cancelOf("g"))
			s.await(cardNet, "39700")
			s.drain()
			w.stop()
			s.sql(`DROP FUNCTION rondo_payment.swallow CASCADE`)
			restore()
			s.stripe.ForgetKeys(0)
			s.send(cancelOf("d"), cancelOf("f"))
			s.await(`SELECT count(*) FROM orders WHERE status = 'CANCELLING'`, "3")

			s.start("payment")["payment"].awaitReadiness("rondo recover")
			s.rondo("recover --wait --consumer payment")
			s.settled("CONFIRMED, CANCELLED payment_declined, CONFIRMED, CANCELLED requested, CONFIRMED, CANCELLED requested, CANCELLED requested")
			s.await(cardNet, "23700")
			s.wantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 0, succeeded 8000 300" + strings.Repeat(", succeeded 8000 8000", 3))
			s.want(`SELECT status FROM payments ORDER BY order_id`, "CAPTURED, DECLINED, CAPTURED, REFUNDED, CAPTURED, REFUNDED, REFUNDED")
		})
	}
}
