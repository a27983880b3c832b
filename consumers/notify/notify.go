// Package notify is the participant that tells a webhook of each order's payment and outcome, and of each
// finished return. It retries forward, and never compensates.
package notify

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// Name is the consumer's name.
const Name = "notify"

//go:embed migrations
var migrations embed.FS

// Settings are the notify worker's own variables.
type Settings struct {
	URL      string        `envconfig:"RONDO_WEBHOOK_URL" secret:"true" desc:"Where notify-worker posts its notices. Required by it."`
	Secret   string        `envconfig:"RONDO_WEBHOOK_SECRET" secret:"true" desc:"Its Standard Webhooks secret: whsec_ and random bytes in base64. Required by it."`
	RetryFor time.Duration `envconfig:"RONDO_WEBHOOK_RETRY_FOR" default:"72h" min:"1s" desc:"How long a notice is tried before it becomes a dead letter."`

	PreviousSecret string `envconfig:"RONDO_WEBHOOK_PREVIOUS_SECRET" secret:"true" desc:"A second secret that also signs each notice, while the receiver changes over."`
}

// Validate requires the URL and the secret.
func (s *Settings) Validate() (problems error) {
	if !consumers.IsWebURL(s.URL) {
		problems = errors.New("RONDO_WEBHOOK_URL: not set to an http or https URL")
	}
	for _, secret := range s.secrets() {
		_, err := secret.key()
		problems = errors.Join(problems, err)
	}
	return problems
}

// New describes the notify worker. consumers.Main fills the settings; another caller must.
func New(settings *Settings) consumers.Consumer {
	s := newSender(settings)
	return consumers.Consumer{
		Name: Name, Migrations: migrations, Settings: settings, Port: 8083, SkipHistory: true, OwnHistory: true, AfterDeadLetter: consumers.AnyOrder,
		Handlers: []consumers.Handler{
			{Handle: announce, Of: []events.Payload{events.OrderPaid{}, events.OrderConfirmed{}, events.OrderCancelled{}, events.OrderReturned{}}},
			consumers.OnErasure[events.CustomerErased](nil),
		},
		Caller: consumers.Caller{
			Of: []events.Payload{notice{}}, Unordered: []events.Payload{notice{}}, Call: s.post, Reply: markSent, Review: enableWebhooks,
		},
		Setup: func(w *consumers.Worker) error {
			s.gone.worker = w
			settings.warnOfShortSecrets(w.Log())
			return nil
		},
	}
}

// subject is what a notice is about.
type subject struct {
	events.ForOrder
	Type      events.Type      `json:"type"`
	Reference events.Reference `json:"reference,omitempty"`
}

// notice is a request to the webhook. Its id, which is the webhook-id, depends only on its subject.
type notice struct {
	subject
	Time time.Time       `json:"time"`
	Data json.RawMessage `json:"data"`
}

func (notice) Kind() events.Kind  { return events.Kind{Type: "rondo.notify.notice"} }
func (n notice) Identity() string { return string(n.Type) + " " + string(n.Reference) }

func subjectOf(m *events.Message) subject {
	if n, ok := m.Data.(notice); ok {
		return n.subject
	}
	returned, _ := m.Data.(events.OrderReturned)
	return subject{events.ForOrder{OrderID: events.OrderID(m.Data.Key())}, m.Type, returned.Reference}
}

// subjects lists the notices of some messages, from the four arrays of columns.
const subjects = `unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[]) AS u (order_id, type, reference, at)`

func columns(messages []*events.Message) (orders, types, references []string, times []pgtype.Timestamptz) {
	for _, m := range messages {
		about := subjectOf(m)
		orders = append(orders, about.Key())
		types = append(types, string(about.Type))
		references = append(references, string(about.Reference))
		times = append(times, pgtype.Timestamptz{Time: m.Time, Valid: !m.Time.IsZero()})
	}
	return orders, types, references, times
}

// announce leaves out what happened before the first start, even when a replay brings it.
func announce(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
	orders, types, references, times := columns(messages)
	rows, _ := tx.Query(ctx, `INSERT INTO notices (order_id, type, reference) SELECT order_id, type, reference FROM `+subjects+`
		WHERE at IS NULL OR at >= (SELECT started_at FROM first_start)
		ON CONFLICT DO NOTHING RETURNING order_id, type, reference`, orders, types, references, times)
	var added subject
	fresh := map[subject]bool{}
	_, err := pgx.ForEachRow(rows, []any{&added.OrderID, &added.Type, &added.Reference}, func() error {
		fresh[added] = true
		return nil
	})
	if err != nil {
		return fmt.Errorf("record notices: %w", err)
	}
	for _, m := range messages {
		if about := subjectOf(m); fresh[about] {
			delete(fresh, about)
			tx.Call(m, notice{about, m.Time, m.Raw})
		} else {
			tx.Refuse(m, events.ErrRepeat)
		}
	}
	return nil
}

func markSent(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
	orders, types, references, times := columns(messages)
	_, err := tx.Exec(ctx, `UPDATE notices n SET sent_at = now() FROM `+subjects+`
		WHERE n.order_id = ANY($1) AND (n.order_id, n.type, n.reference) = (u.order_id, u.type, u.reference)`,
		orders, types, references, times)
	if err != nil {
		return fmt.Errorf("mark notices as sent: %w", err)
	}
	return nil
}

// Notice is one that was made for an order.
type Notice struct {
	Type      events.Type
	Reference events.Reference
	Sent      *time.Time
}

// Read returns an order's notices, oldest first.
func Read(ctx context.Context, tx pgx.Tx, id events.OrderID) ([]Notice, error) {
	rows, _ := tx.Query(ctx, `SELECT type, reference, sent_at FROM notices WHERE order_id = $1 ORDER BY at`, id) // its error comes with the rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Notice])
}
