// Package order is the participant that owns each order's state. It confirms an order that is
// reserved and paid for, and sends the compensation commands for one that is not. See [Decide].
package order

import (
	"context"
	"embed"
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
	Timeout    time.Duration `envconfig:"RONDO_ORDER_TIMEOUT" default:"5m" min:"1ms" desc:"How long an order may stay PENDING before it is cancelled as timed_out."`
	MaxBacklog int           `envconfig:"RONDO_ORDER_MAX_BACKLOG" default:"100000" min:"1" desc:"Open orders beyond which the API answers 503."`
	APIToken   string        `envconfig:"RONDO_API_TOKEN" secret:"true" desc:"Bearer token of the order API and the console. Required beyond loopback."`
}

// Validate has nothing to add to the tags.
func (*Settings) Validate() error { return nil }

type service struct {
	settings *Settings
	waiters  waiters
	duration *prometheus.HistogramVec
}

// New describes the order worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	s := &service{settings: settings, duration: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name: "rondo_saga_duration_seconds", Help: "Time from accepting an order to its outcome.",
		Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 3600},
	}, []string{"status"})}
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8080,
		Publishes: []events.Topic{events.OrderEvents, events.InventoryCommands, events.PaymentCommands},
		Handlers: []consumers.Handler{{Handle: s.handler(Decide), Of: []events.Payload{
			events.PlaceOrder{}, events.CancelOrder{}, events.ReturnOrder{},
			events.StockReserved{}, events.StockRejected{}, events.StockReleased{}, events.ReleaseFailed{},
			events.PaymentCaptured{}, events.PaymentDeclined{}, events.PaymentRefunded{}, events.RefundFailed{}, events.ReturnRefunded{},
		}}},
		OnDead: s.handler(replyDied),
		Adopt: consumers.Handler{Handle: s.handler(adopt), Of: []events.Payload{
			events.OrderPlaced{}, events.OrderConfirmed{}, events.OrderCancelled{}, events.RefundPayment{}, events.ReleaseStock{},
			events.ReturnRefused{}, events.RefundReturn{}, events.OrderReturned{},
		}},
		Setup: s.setup,
	}
}

func (s *service) setup(w *consumers.Worker) error {
	w.Loop("deadlines", func(ctx context.Context) (time.Duration, error) { return s.expire(ctx, w) })
	w.Metrics().MustRegister(s.duration)
	s.duration.WithLabelValues(string(Confirmed))
	s.duration.WithLabelValues(string(Cancelled))
	w.Gauges(func(ctx context.Context, tx pgx.Tx, set func(name, help string, value float64)) error {
		var open, manual float64
		err := tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE status = 'MANUAL_PENDING') FROM orders WHERE `+isOpen).Scan(&open, &manual)
		if err == nil {
			set("rondo_orders_open", "Orders that are neither confirmed nor cancelled.", open)
			set("rondo_orders_manual_pending", "Orders whose compensation waits for a person.", manual)
		}
		return err
	})
	return s.serveAPI(w)
}

// isOpen matches the index orders_open.
const isOpen = `status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING')`

type decider func(State, events.Payload, time.Time) (State, events.Payload, error)

// replyDied makes an order MANUAL_PENDING when the reply that it awaits is dead-lettered here.
func replyDied(o State, message events.Payload, _ time.Time) (State, events.Payload, error) {
	switch message.(type) {
	case events.PaymentRefunded, events.RefundFailed:
		return o.hear(events.RefundFailed{})
	case events.StockReleased, events.ReleaseFailed:
		return o.hear(events.ReleaseFailed{})
	}
	return o, nil, nil
}

func (s *service) handler(decide decider) consumers.HandleFunc {
	return func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		b, err := load(ctx, tx, needs(messages))
		if err != nil {
			return err
		}
		for _, m := range messages {
			if err := s.apply(tx, b, m, decide); err != nil {
				tx.Refuse(m, err)
			}
		}
		return b.store(ctx, tx)
	}
}

// apply decides one message. An error is a contradiction, and changes nothing.
func (s *service) apply(tx *consumers.Tx, b *book, m *events.Message, decide decider) error {
	r, now := b.get(m.Data.Key()), b.now
	next, out, err := decide(r.State, m.Data, now.Add(s.settings.Timeout))
	if err != nil {
		return err
	}
	if m.Source == source && m.CausationID != "" { // an adopted message keeps its time
		now = m.Time.UTC().Truncate(time.Microsecond)
	}
	ends := next.Status.final() && !r.Status.final()
	if b.set(r, next, m, now); ends {
		took := now.Sub(r.placedAt)
		tx.AfterCommit(func() {
			s.duration.WithLabelValues(string(next.Status)).Observe(took.Seconds())
			s.waiters.wake(next.Content.OrderID)
		})
	}
	tx.Emit(m, out)
	return nil
}

func (s Status) final() bool { return s == Confirmed || s == Cancelled }
