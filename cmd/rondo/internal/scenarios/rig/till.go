package rig

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// Till is a shop that takes cards, through a fake of Stripe, with 1,000 units in stock.
type Till struct {
	*Shop
	Stripe *stripe.Server
}

func NewTill(t *testing.T, changes ...func(*Shop)) Till {
	s := Till{NewShop(t, changes...), stripe.Start()}
	t.Cleanup(s.Stripe.Close)
	s.Payment.StripeKey = stripe.Key
	s.Payment.StripeURL = s.Stripe.URL
	s.Settings.MaxBackoff = 200 * time.Millisecond
	s.Start("inventory")
	s.Send(Delivery(1000))
	s.Await(StockLevel, "1000 0 0")
	return s
}

func (s Till) Open() (payment *Worker) { return s.Start("order", "payment")["payment"] }

func ByCard(id string, card events.Card) events.PlaceOrder {
	order := Place(id, "guest")
	order.Card = &card
	return order
}

func Saved(id, method string) events.PlaceOrder {
	return ByCard(id, events.Card{Customer: "cus_1", PaymentMethod: method})
}

func OnVisa(id string) events.PlaceOrder { return Saved(id, "pm_visa") }

// Authorised is an order whose checkout held its total, on the PaymentIntent pi_<id>.
func (s Till) Authorised(id string) events.PlaceOrder {
	s.Stripe.Authorise("pi_"+id, 8000, "gbp")
	return ByCard(id, events.Card{PaymentIntent: "pi_" + id})
}

func CancelOf(id string) events.CancelOrder { return events.CancelOrder{ForOrder: ForOrder(id)} }

func MoneyBack(id string, reference events.Reference, amount events.Decimal) events.ReturnOrder {
	return events.ReturnOrder{Return: events.Return{ForOrder: ForOrder(id), Reference: reference, Amount: amount}}
}

// AtStripe lists each PaymentIntent's status, amount and what is or will be refunded, sorted.
func (s Till) AtStripe() string {
	var all []string
	for _, i := range s.Stripe.Intents() {
		all = append(all, fmt.Sprint(i.Status, " ", i.Amount, " ", i.Refunded(stripe.Succeeded, stripe.Pending)))
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func (s Till) WantAtStripe(intents string) {
	s.Helper()
	Equal(s.T, "at Stripe", s.AtStripe(), intents)
}

// Always gives a fault to each request for an action.
func (s Till) Always(action stripe.Action, fault stripe.Fault) {
	s.Stripe.Inject(func(a stripe.Action) stripe.Fault {
		if a == action {
			return fault
		}
		return stripe.Fault{}
	})
}

func (s Till) Heal() { s.Always("", stripe.Fault{}) }

// Settled waits for the orders' states and the last call, and requires that no letter is pending and the books agree.
func (s Till) Settled(states string) {
	s.Helper()
	s.Await(OrderStates, states)
	s.Await(OpenCalls, "0")
	s.Want(pendingLetters, "")
	s.Drain()
	s.Rondo("reconcile")
}

const (
	OpenCalls      = `SELECT count(*) FROM rondo_payment.rondo_calls`
	pendingLetters = `SELECT last_error FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING'`
	CardNet        = `SELECT coalesce(-sum(amount), 0) FROM ledger WHERE account = 'CARD'`
	PaymentStates  = `SELECT status, decline FROM payments ORDER BY order_id`
)

func WithWebhooks(s *Shop) { s.Payment.StripeWebhookSecret = "whsec_old," + stripe.WebhookSecret }

func (w *Worker) SignedWebhook(want int, event stripe.Event, signature string) string {
	w.Helper()
	response, said := w.Request("POST", "/v1/stripe/webhook", string(event), "Stripe-Signature", signature)
	Equal(w.T, "status, with "+said, response.StatusCode, want)
	return strings.TrimSpace(said)
}

func (w *Worker) Webhook(event stripe.Event, want string) {
	w.Helper()
	Equal(w.T, "answer", w.SignedWebhook(http.StatusOK, event, event.Signature(stripe.WebhookSecret, time.Now())), want)
}
