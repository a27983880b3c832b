// Package order is the participant that owns each order's state. It confirms an order once all on
// its route have succeeded, and sends the compensation commands for one that fails. See [Decide].
package order

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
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
	Timeout    time.Duration `envconfig:"RONDO_ORDER_TIMEOUT" default:"5m" min:"1ms" desc:"How long an order may wait for inventory and payment before it is cancelled as timed_out. After a step, payment has as long again."`
	MaxBacklog int           `envconfig:"RONDO_ORDER_MAX_BACKLOG" default:"100000" min:"1" desc:"Open orders beyond which the API answers 503. Those that await a step within its limit do not count."`
	APIToken   string        `envconfig:"RONDO_API_TOKEN" secret:"true" desc:"Bearer token with all rights. Beyond loopback the API needs a token."`
	APITokens  string        `envconfig:"RONDO_API_TOKENS" secret:"true" desc:"More API tokens, each as SCOPE,SCOPE=TOKEN, separated by white space. Without a token, inventory and payment serve only reads, and only on loopback."`
	MaxWaiting int           `envconfig:"RONDO_API_MAX_WAITING" default:"10000" min:"1" desc:"Requests that may wait for an outcome, and as many for their commit, before the API answers 503."`
}

// Validate refuses a bad route, and a malformed list of tokens.
func (s *Settings) Validate() error {
	_, err := s.parse(s.Route)
	return errors.Join(err, s.api().Validate())
}

func (s *Settings) setsRoute() bool { return strings.TrimSpace(s.Route) != "" }

// remember stores the route, if these settings have one.
func (s *Settings) remember(ctx context.Context, tx pgx.Tx) error {
	if !s.setsRoute() {
		return nil
	}
	_, err := tx.Exec(ctx, `UPDATE route SET stages = $1 WHERE stages <> $1`, s.Route)
	return err
}

func (s *Settings) parse(stages string) (events.Route, error) {
	route, err := events.ParseRoute(stages, s.Timeout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", events.RouteVariable, err)
	}
	return route, nil
}

// newsTopics are those on which the other participants answer.
var newsTopics = []events.Topic{events.InventoryEvents, events.PaymentEvents, events.StepEvents}

// maxWaiting has a default for callers that fill the settings themselves.
func (s *Settings) maxWaiting() int { return cmp.Or(s.MaxWaiting, 10_000) }

type service struct {
	settings *Settings
	route    events.Route // that of the settings
	waiters  waiters
	duration *prometheus.HistogramVec
}

// New describes the order worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	s := &service{settings: settings, duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "rondo_saga_duration_seconds", Help: "Time from accepting an order to its outcome.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 3600},
	}, []string{"status"})}
	s.waiters.byOrder = map[events.OrderID]map[chan struct{}]goal{}
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8080, OwnHistory: true, AfterDeadLetter: consumers.AnyOrder,
		Publishes: []events.Topic{events.OrderEvents, events.InventoryCommands, events.PaymentCommands, events.StepCommands, events.StepEvents},
		Handlers: []consumers.Handler{{Book: s.books(Decide), Of: []events.Payload{
			events.PlaceOrder{}, events.CancelOrder{}, events.ReturnOrder{}, Expired{},
			events.StockReserved{}, events.StockRejected{}, events.StockReleased{}, events.ReleaseFailed{},
			events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{}, events.RefundFailed{}, events.ReturnRefunded{},
			events.AnswerStep{}, events.ExtendStep{}, events.StepSucceeded{}, events.StepRefused{}, events.StepTimedOut{}, events.StepUndone{}, events.UndoFailed{},
		}}, consumers.OnErasure[events.EraseCustomer](erase)},
		Deadlines: consumers.Deadlines{
			Query:   `SELECT order_id, deadline FROM orders WHERE status = 'PENDING'`,
			Message: func(id string) events.Payload { return Expired{events.ForOrder{OrderID: events.OrderID(id)}} },
		},
		OnDead: consumers.Staged(s.books(replyDied)),
		Adopt: consumers.Handler{Book: s.books(adopt), Of: []events.Payload{
			events.OrderPlaced{}, events.OrderConfirmed{}, events.OrderCancelled{}, events.RefundPayment{}, events.ReleaseStock{},
			events.ReturnRefused{}, events.RefundReturn{}, events.OrderReturned{}, events.UndoStep{}, events.StepSkipped{}, events.StepExtended{},
		}},
		Configure: func(c *consumers.Consumer) {
			if !settings.setsRoute() { // no order waits for this news, unless it begins a step's turn
				c.Unhurried = []events.Payload{events.StockReserved{}}
			}
		},
		Remember: settings.remember,
		Setup:    s.setup,
	}
}

func (s *service) setup(w *consumers.Worker) (err error) {
	if s.route, err = s.settings.parse(s.settings.Route); err != nil {
		return err
	}
	w.Gauges(readStepGauges)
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
