//go:build long

package saga

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func TestWorkerDiesBetweenTheIntentAndTheCall(t *testing.T) {
	t.Parallel()
	for action, want := range map[stripe.Action]string{stripe.Look: "CONFIRMED", stripe.Create: "CONFIRMED", stripe.Confirm: "CANCELLED requested"} {
		t.Run(string(action), func(t *testing.T) {
			s := NewTill(t)
			s.Start("order")
			arrived, letGo := stall(s, action)
			doomed := s.Spawn("payment", "RONDO_STRIPE_URL="+s.Stripe.URL, "RONDO_STRIPE_KEY="+stripe.Key, "RONDO_CALL_TIMEOUT=2s")
			s.Send(OnVisa("a"))
			arrived()
			doomed.End(syscall.SIGKILL)
			refunded := 0
			if action == stripe.Confirm {
				s.Send(CancelOf("a"))
				s.Await(OrderStates, "CANCELLING requested")
				refunded = 8000
			}
			letGo()
			s.Start("payment")
			s.Settled(want)
			s.WantAtStripe(fmt.Sprint("succeeded 8000 ", refunded))
		})
	}
}

func TestCardRecoverAsksStripeWhatTheBackupLost(t *testing.T) {
	t.Parallel()
	for name, midway := range map[string]bool{"backup before the orders": false, "backup with open calls": true} {
		t.Run(name, func(t *testing.T) {
			s := NewTill(t)
			w := s.Open()
			w.AwaitReadiness("ok")
			s.Always(stripe.Look, stripe.Fault{Refuse: http.StatusServiceUnavailable})
			orders := func() {
				s.Send(OnVisa("a"), Saved("b", stripe.DeclinedCard))
				s.Await(OpenCalls, "2")
			}
			if midway {
				orders()
			}
			restore := s.Dump("payment")
			orders()
			s.Heal()
			s.Settled("CONFIRMED, CANCELLED payment_declined")
			s.Send(MoneyBack("a", "announced", "1"))
			s.Await(CardNet, "7900")
			s.Drain()

			// From here on Stripe is reached, and nobody hears of it.
			s.SQL(`CREATE FUNCTION rondo_payment.swallow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
				CREATE TRIGGER swallow BEFORE INSERT ON rondo_payment.rondo_outbox FOR EACH ROW EXECUTE FUNCTION rondo_payment.swallow()`)
			s.Send(OnVisa("c"), OnVisa("d"), s.Authorised("e"), s.Authorised("f"), OnVisa("g"), MoneyBack("a", "unannounced", "2"))
			s.Await(CardNet, "47700")
			s.Send(CancelOf("g"))
			s.Await(CardNet, "39700")
			s.Drain()
			w.Stop()
			s.SQL(`DROP FUNCTION rondo_payment.swallow CASCADE`)
			restore()
			s.Stripe.ForgetKeys(0)
			s.Send(CancelOf("d"), CancelOf("f"))
			s.Await(`SELECT count(*) FROM orders WHERE status = 'CANCELLING'`, "3")

			s.Start("payment")["payment"].AwaitReadiness("rondo recover")
			s.Rondo("recover --wait --consumer payment")
			s.Settled("CONFIRMED, CANCELLED payment_declined, CONFIRMED, CANCELLED requested, CONFIRMED, CANCELLED requested, CANCELLED requested")
			s.Await(CardNet, "23700")
			s.WantAtStripe("canceled 8000 0, succeeded 8000 0, succeeded 8000 0, succeeded 8000 300" + strings.Repeat(", succeeded 8000 8000", 3))
			s.Want(`SELECT status FROM payments ORDER BY order_id`, "CAPTURED, DECLINED, CAPTURED, REFUNDED, CAPTURED, REFUNDED, REFUNDED")
		})
	}
}
