package scenarios

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// till is a shop that takes cards, through a fake of Stripe, with 1,000 units in stock.
type till struct {
	*shop
	stripe *stripe.Server
}

func newTill(t *testing.T, changes ...func(*shop)) till {
	s := till{newShop(t, changes...), stripe.Start()}
	t.Cleanup(s.stripe.Close)
	s.payment.StripeKey = stripe.Key
	s.payment.StripeURL = s.stripe.URL
	s.settings.MaxBackoff = 200 * time.Millisecond
	s.start("inventory")
	s.send(delivery(1000))
	s.await(stockLevel, "1000 0 0")
	return s
}

func (s till) open() (payment *worker) { return s.start("order", "payment")["payment"] }

func byCard(id string, card events.Card) events.PlaceOrder {
	order := place(id, "guest")
	order.Card = &card
	return order
}

func saved(id, method string) events.PlaceOrder {
	return byCard(id, events.Card{Customer: "cus_1", PaymentMethod: method})
}

func onVisa(id string) events.PlaceOrder { return saved(id, "pm_visa") }

// authorised is an order whose checkout held its total, on the PaymentIntent pi_<id>.
func (s till) authorised(id string) events.PlaceOrder {
	s.stripe.Authorise("pi_"+id, 8000, "gbp")
	return byCard(id, events.Card{PaymentIntent: "pi_" + id})
}

func cancelOf(id string) events.CancelOrder { return events.CancelOrder{ForOrder: forOrder(id)} }

func moneyBack(id string, reference events.Reference, amount events.Decimal) events.ReturnOrder {
	return events.ReturnOrder{Return: events.Return{ForOrder: forOrder(id), Reference: reference, Amount: amount}}
}

// atStripe lists each PaymentIntent's status, amount and what is or will be refunded, sorted.
func (s till) atStripe() string {
	var all []string
	for _, i := range s.stripe.Intents() {
		all = append(all, fmt.Sprint(i.Status, " ", i.Amount, " ", i.Refunded(stripe.Succeeded, stripe.Pending)))
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func (s till) wantAtStripe(intents string) {
	s.Helper()
	equal(s.T, "at Stripe", s.atStripe(), intents)
}

func (s till) awaitAtStripe(intents string) {
	s.Helper()
	until(s.T, "Stripe to have "+intents, func() (bool, string) { return s.atStripe() == intents, s.atStripe() })
}

// always gives a fault to each request for an action.
func (s till) always(action stripe.Action, fault stripe.Fault) {
	s.stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == action {
			return fault
		}
		return stripe.Fault{}
	})
}

func (s till) heal() { s.always("", stripe.Fault{}) }

// stall holds the next request for an action inside Stripe until it is let go.
func (s till) stall(action stripe.Action) (awaitArrival, letGo func()) {
	arrived, gate, first := make(chan struct{}, 1), make(chan struct{}), true
	s.stripe.Inject(func(a stripe.Action) (fault stripe.Fault) {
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
		until(s.T, "a request to "+string(action), func() (bool, string) { return len(arrived) > 0, "" })
	}, letGo
}

// cancelTooLate cancels the order "a", and has its stalled charge land before Stripe hears of that. Refunds get a status.
func (s till) cancelTooLate(letGo func(), refunds stripe.Status) {
	s.Helper()
	s.stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == stripe.Cancel {
			return stripe.Fault{Refuse: http.StatusTooManyRequests}
		}
		return stripe.Fault{Refund: refunds}
	})
	s.send(cancelOf("a"))
	s.await(`SELECT status, undoing FROM payments`, "CHARGING t")
	letGo()
}

// settled waits for the orders' states and the last call, and requires that no letter is pending and the books agree.
func (s till) settled(states string) {
	s.Helper()
	s.await(orderStates, states)
	s.await(openCalls, "0")
	s.want(pendingLetters, "")
	s.drain()
	s.rondo("reconcile")
}

const (
	openCalls      = `SELECT count(*) FROM rondo_payment.rondo_calls`
	pendingLetters = `SELECT last_error FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING'`
	cardNet        = `SELECT coalesce(-sum(amount), 0) FROM ledger WHERE account = 'CARD'`
	paymentStates  = `SELECT status, decline FROM payments ORDER BY order_id`
)
