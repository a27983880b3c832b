package rig

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/endpoint"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

var ReleaseA = events.ReleaseStock{Compensation: events.Compensation{ForOrder: ForOrder("A")}}

// ChargedUnheard leaves order A captured, while its worker has not read that yet.
func (s *Shop) ChargedUnheard() {
	workers := s.Start()
	s.Supply(1, "10000")
	workers["payment"].Stop()
	s.Send(Place("A", "rich"))
	s.Await(StockLevel, "0 1 0")
	workers["order"].Stop()
	s.Start("payment")
	s.Await(`SELECT status FROM payments`, "CAPTURED")
}

func WithFee(s *Shop) { s.Payment.Fees = map[events.Currency]events.Decimal{"GBP": "1"} }

// StuckRelease leaves order A MANUAL_PENDING, and returns its dead letter.
func (s *Shop) StuckRelease() (letter string, b *Bug) {
	b = BugIn(events.ReleaseStock{})
	s.Start("order", "payment")
	s.RunWorker(s.Faulty("inventory", b.Fault))
	s.Supply(1, "100")
	s.Send(Place("A", "poor"))
	s.Await(OrderStates, "MANUAL_PENDING payment_declined")
	return s.SQL(`SELECT id FROM rondo_inventory.rondo_dead_letters`), b
}

func GiveBack(id string, ref events.Reference, units int64) events.ReturnOrder {
	return events.ReturnOrder{Return: events.Return{ForOrder: ForOrder(id), Reference: ref, Lines: []events.Item{{SKU: "B-201", Quantity: units}}, Restock: true}}
}

// SoldFive confirms order A: five units at GBP 10, less a discount of GBP 5, from ten units and GBP 100.
func (s *Shop) SoldFive() {
	s.Supply(10, "100")
	s.Rondo("order place --id A --customer rich --currency GBP --line B-201=5@10 --adjustment discount=-5 --wait")
}

// OnRoute gives a route to the workers that a shop starts from then on. Pass it to newShop or newTill.
func OnRoute(route string) func(*Shop) {
	return func(s *Shop) {
		s.Order.Route = route
		s.Payment.Route = route
	}
}

// StartStep migrates and runs a step-worker. Without a server it is a step by hand.
func (s *Shop) StartStep(name events.StepName, server *endpoint.Server) *Worker {
	settings := &step.Settings{RouteSetting: s.Order.RouteSetting, Name: name}
	if server != nil {
		s.Cleanup(server.Close)
		settings.URL, settings.Secret = server.URL, endpoint.Secret
	}
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, step.New(settings)))
	return s.RunWorker(step.New(settings))
}

// VetoPoor is an endpoint's rule: it refuses the customer "poor", and gives all others a result.
func VetoPoor(r endpoint.Request) endpoint.Answer {
	if r.Order.Customer == "poor" {
		return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "stolen card"}`}
	}
	return endpoint.Answer{Status: http.StatusOK, Body: `{"risk": "low"}`}
}

// AwaitTurn waits until an order awaits a step by hand, and the step knows it.
func (s *Shop) AwaitTurn(id string, name events.StepName) {
	s.Helper()
	s.Await(fmt.Sprintf(`SELECT turn FROM rondo_order.orders WHERE order_id = '%s'`, id), string(name))
	s.AwaitStep(id, name, step.Waiting)
}

func (s *Shop) AwaitStep(id string, name events.StepName, status step.Status) {
	s.Helper()
	s.Await(fmt.Sprintf(`SELECT status FROM rondo_%s.turns WHERE order_id = '%s'`, name, id), string(status))
}

func ApproveAll(endpoint.Request) endpoint.Answer {
	return endpoint.Answer{Status: http.StatusNoContent}
}

// Herald is a shop's notify worker, and the webhook that it posts to.
type Herald struct {
	*Shop
	*webhook.Receiver
	Notify notify.Settings
}

func NewHerald(s *Shop, answer webhook.Answer) *Herald {
	h := &Herald{Shop: s, Receiver: webhook.Start(answer)}
	s.Cleanup(h.Close)
	h.Notify = notify.Settings{URL: h.Receiver.URL + "/hook?token=private", Secret: webhook.Secret, RetryFor: time.Hour}
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, notify.New(&h.Notify)))
	return h
}

func (h *Herald) Begin() *Worker {
	w := h.RunWorker(notify.New(new(h.Notify)))
	w.AwaitReadiness("ok")
	return w
}

func Take(*http.Request, http.Header) int { return http.StatusNoContent }

// Sent waits until so many notices are sent and none is open, and returns what the receiver took, sorted.
func (h *Herald) Sent(count int) string {
	h.Helper()
	h.Await(`SELECT count(sent_at), (SELECT count(*) FROM rondo_notify.rondo_calls) FROM rondo_notify.notices`, fmt.Sprint(count, " 0"))
	var taken []string
	for _, n := range h.Notices() {
		Equal(h.T, "signed", n.Signed, true)
		if n.Taken {
			taken = append(taken, n.About)
		}
	}
	slices.Sort(taken)
	return strings.Join(taken, ", ")
}
