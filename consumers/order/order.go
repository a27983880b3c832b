// Package order is the participant that owns each order's state. It confirms an order once all on
// its route have succeeded, and sends the compensation commands for one that fails. See [Decide].
package order

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Name is the consumer's name.
const Name = "order"

var source = events.SourceOf(Name)

//go:embed migrations
var migrations embed.FS

// Settings are the order worker's own variables.
type Settings struct {
	events.RouteSetting
	Timeout    time.Duration `envconfig:"RONDO_ORDER_TIMEOUT" default:"5m" min:"1ms" desc:"How long an order may stay PENDING before it is cancelled as timed_out."`
	MaxBacklog int           `envconfig:"RONDO_ORDER_MAX_BACKLOG" default:"100000" min:"1" desc:"Open orders beyond which the API answers 503. Those that await a step within its limit do not count."`
	APIToken   string        `envconfig:"RONDO_API_TOKEN" secret:"true" desc:"Bearer token with all rights, for the API and the console. Beyond loopback both need a token."`
	APITokens  string        `envconfig:"RONDO_API_TOKENS" secret:"true" desc:"More API tokens, each as SCOPE,SCOPE=TOKEN, separated by white space. Without a token, inventory and payment serve only reads, and only on loopback."`
	MaxWaiting int           `envconfig:"RONDO_API_MAX_WAITING" default:"10000" min:"1" desc:"Requests that may wait for an outcome, and as many for their commit, before the API answers 503."`
	Strict     bool          `envconfig:"RONDO_API_STRICT" default:"false" desc:"Refuse a request with a field that the API does not know, instead of naming it in the reply."`
}

// Validate refuses a bad route, and a malformed list of tokens.
func (s *Settings) Validate() error {
	_, err := s.route()
	return errors.Join(err, s.api().Validate())
}

func (s *Settings) route() (events.Route, error) {
	route, err := events.ParseRoute(s.Route, s.Timeout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", events.RouteVariable, err)
	}
	return route, nil
}

// newsTopics are those on which the other participants answer.
func (s *Settings) newsTopics() []events.Topic {
	if s.Routed() {
		return []events.Topic{events.InventoryEvents, events.PaymentEvents, events.StepEvents}
	}
	return []events.Topic{events.InventoryEvents, events.PaymentEvents}
}

// maxWaiting has a default for callers that fill the settings themselves.
func (s *Settings) maxWaiting() int { return cmp.Or(s.MaxWaiting, 10_000) }

type service struct {
	settings *Settings
	route    events.Route // of new orders
	waiters  waiters
	duration *prometheus.HistogramVec
}

// New describes the order worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	s := &service{settings: settings, duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "rondo_saga_duration_seconds", Help: "Time from accepting an order to its outcome.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 3600},
	}, []string{"status"})}
	s.waiters.byOrder = map[events.OrderID]map[chan struct{}]bool{}
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8080, OwnHistory: true, AfterDeadLetter: consumers.AnyOrder,
		Publishes: []events.Topic{events.OrderEvents, events.InventoryCommands, events.PaymentCommands},
		Handlers: []consumers.Handler{{Book: s.books(Decide), Of: []events.Payload{
			events.PlaceOrder{}, events.CancelOrder{}, events.ReturnOrder{},
			events.StockReserved{}, events.StockRejected{}, events.StockReleased{}, events.ReleaseFailed{},
			events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{}, events.RefundFailed{}, events.ReturnRefunded{},
		}}, consumers.OnErasure[events.EraseCustomer](erase)},
		// A payment can only follow a reservation, so no order waits for this news.
		Unhurried: []events.Payload{events.StockReserved{}},
		OnDead:    consumers.Staged(s.books(replyDied)),
		Adopt: consumers.Handler{Book: s.books(adopt), Of: []events.Payload{
			events.OrderPlaced{}, events.OrderConfirmed{}, events.OrderCancelled{}, events.RefundPayment{}, events.ReleaseStock{},
			events.ReturnRefused{}, events.RefundReturn{}, events.OrderReturned{},
		}},
		Configure: s.addSteps,
		Setup:     s.setup,
	}
}

// addSteps adds the steps' topics, if routes are in use.
func (s *service) addSteps(c *consumers.Consumer) {
	if !s.settings.Routed() {
		return
	}
	c.Publishes = append(c.Publishes, events.StepCommands)
	c.Handlers[0].Of = slices.Concat(c.Handlers[0].Of, []events.Payload{
		events.AnswerStep{}, events.StepSucceeded{}, events.StepRefused{}, events.StepTimedOut{},
		events.StepUndone{}, events.UndoFailed{},
	})
	c.Adopt.Of = slices.Concat(c.Adopt.Of, []events.Payload{events.UndoStep{}})
	c.Unhurried = nil // a reservation can begin a step's turn, for which an answer may wait
}

func (s *service) setup(w *consumers.Worker) (err error) {
	s.route, err = s.settings.route()
	if err != nil {
		return err
	}
	if s.settings.Routed() {
		w.Gauges(readStepGauges)
	} else {
		w.Loop("earlier routes", func(ctx context.Context) (time.Duration, error) { return findStranded(ctx, w) })
	}
	w.Loop("deadlines", s.newDeadlines(w).step)
	w.Loop("waiting requests", func(ctx context.Context) (time.Duration, error) { return s.waiters.poll(ctx, w) })
	w.Metrics().MustRegister(s.duration)
	s.duration.WithLabelValues(string(Confirmed))
	s.duration.WithLabelValues(string(Cancelled))
	w.Gauges(readGauges)
	return s.serveAPI(w)
}

// replyDied makes an order MANUAL_PENDING when the reply that it awaits is dead-lettered here.
func replyDied(o State, message events.Payload, _ time.Time) (State, events.Payload, error) {
	switch m := message.(type) {
	case events.StepUndone:
		return o.undoFailed(m.Step)
	case events.UndoFailed:
		return o.undoFailed(m.Step)
	case events.PaymentRefunded, events.RefundFailed:
		return o.undoFailed(events.Payment)
	case events.StockReleased, events.ReleaseFailed:
		return o.undoFailed(events.Inventory)
	}
	return o, nil, nil
}
