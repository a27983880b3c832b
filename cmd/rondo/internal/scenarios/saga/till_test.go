package saga

import (
	"net/http"
	"sync"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

func awaitAtStripe(s Till, intents string) {
	s.Helper()
	Until(s.T, "Stripe to have "+intents, func() (bool, string) { return s.AtStripe() == intents, s.AtStripe() })
}

// stall holds the next request for an action inside Stripe until it is let go.
func stall(s Till, action stripe.Action) (awaitArrival, letGo func()) {
	arrived, gate, first := make(chan struct{}, 1), make(chan struct{}), true
	s.Stripe.Inject(func(a stripe.Action) (fault stripe.Fault) {
		if a == action && first {
			first = false
			fault.Stall = func() {
				arrived <- struct{}{}
				<-gate
			}
		}
		return fault
	})
	letGo = sync.OnceFunc(func() { close(gate) })
	s.Cleanup(letGo)
	return func() {
		s.Helper()
		Until(s.T, "a request to "+string(action), func() (bool, string) { return len(arrived) > 0, "" })
	}, letGo
}

// cancelTooLate cancels the order "a", and has its stalled charge land before Stripe hears of that. Refunds get a status.
func cancelTooLate(s Till, letGo func(), refunds stripe.Status) {
	s.Helper()
	s.Stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == stripe.Cancel {
			return stripe.Fault{Refuse: http.StatusTooManyRequests}
		}
		return stripe.Fault{Refund: refunds}
	})
	s.Send(CancelOf("a"))
	s.Await(`SELECT status, undoing FROM payments`, "CHARGING t")
	letGo()
}
