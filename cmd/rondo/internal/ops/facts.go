package ops

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// facts is what every service knows of one order.
type facts struct {
	id                 events.OrderID
	order              order.State
	history            []change
	archived           bool
	reservation        inventory.Reservation
	payment            payment.Payment
	reserved, paid     span
	released, refunded bool // the tokens are claimed
	notices            []notice
	services           map[string]*queues
}

type change struct {
	At       time.Time
	Status   order.Status
	Awaiting order.Step
	Note     string
	Cause    events.Type
}

type notice struct {
	Type      events.Type
	Reference events.Reference
	Sent      *time.Time
}

// span is when a row was made and last changed.
type span struct{ created, updated time.Time }

// queues is where one service holds messages of the order.
type queues struct {
	service
	running bool
	outbox  []unsent
	parked  []waiting
	calls   []waiting
	letters []Letter
}

type unsent struct {
	Headers events.Headers
	Since   time.Time
	Refusal string
}

type waiting struct {
	Type     events.Type
	Attempts int
	Error    string
	Due      time.Time
	Breaker  bool
}

// gather reads the order first: whatever it has heard of, the participants show too.
func (o *Ops) gather(ctx context.Context, all []service, id events.OrderID) *facts {
	f := &facts{id: id, services: map[string]*queues{}}
	for _, s := range all {
		q := &queues{service: s}
		if f.services[s.Name] = q; s.err == nil {
			q.err = inService(s.Name, s.db.Read(ctx, func(tx pgx.Tx) error {
				if err := f.readRows(ctx, tx, s.Name); err != nil && !errors.Is(err, pgx.ErrNoRows) {
					return err
				}
				return q.read(ctx, tx, id)
			}))
		}
	}
	return f
}

func (f *facts) readRows(ctx context.Context, tx pgx.Tx, service string) (err error) {
	const claimed = `EXISTS (SELECT FROM tokens WHERE token = $2)`
	switch s, r, p := &f.order, &f.reservation, &f.payment; service {
	case order.Name:
		if f.history, err = pg.Rows[change](ctx, tx, `SELECT at, status, awaiting, note, cause FROM history WHERE order_id = $1 ORDER BY seq`, f.id); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT status, awaiting, reason, coalesce(content, json_build_object('order_id', order_id, 'customer_id', customer_id, 'currency', currency)),
			total, currency, digest, deadline, returns, content IS NULL FROM orders WHERE order_id = $1`, f.id).
			Scan(&s.Status, &s.Awaiting, &s.Reason, &s.Content, &s.Total.Minor, &s.Total.Currency, &s.Digest, &s.Deadline, &s.Returns, &f.archived)
	case inventory.Name:
		return tx.QueryRow(ctx, `SELECT status, items, short, coalesce(resolution, '{}'), restocks, created_at, updated_at, `+claimed+` FROM reservations WHERE order_id = $1`, f.id, events.ReleaseToken(f.id)).
			Scan(&r.Status, &r.Items, &r.Short, &r.Resolution, &r.Restocks, &f.reserved.created, &f.reserved.updated, &f.released)
	case payment.Name:
		return tx.QueryRow(ctx, `SELECT status, customer_id, currency, total, fee, refunded, decline, coalesce(resolution, '{}'), coalesce(card, '{}'), undoing, returns, created_at, updated_at, `+claimed+`
			FROM payments WHERE order_id = $1`, f.id, events.RefundToken(f.id)).
			Scan(&p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded, &p.Decline, &p.Resolution, &p.Card, &p.Undoing, &p.Returns, &f.paid.created, &f.paid.updated, &f.refunded)
	case notify.Name:
		f.notices, err = pg.Rows[notice](ctx, tx, `SELECT type, reference, sent_at FROM notices WHERE order_id = $1 ORDER BY at`, f.id)
	}
	return err
}

func (q *queues) read(ctx context.Context, tx pgx.Tx, id events.OrderID) (err error) {
	if q.running, err = control.HasWorker(ctx, tx); err != nil {
		return err
	}
	if q.outbox, err = pg.Rows[unsent](ctx, tx, `SELECT headers, created_at, coalesce(refusal, '') FROM outbox WHERE key = $1 AND topic <> $2 ORDER BY id`, []byte(id), events.DeadLetters); err != nil {
		return err
	}
	if q.parked, err = pg.Rows[waiting](ctx, tx, `SELECT type, attempts, last_error, due_at, type IN (SELECT type FROM breakers) FROM parked WHERE key = $1 ORDER BY seq`, id); err != nil {
		return err
	}
	if q.calls, err = pg.Rows[waiting](ctx, tx, `SELECT type, attempts, last_error, due_at, false FROM calls WHERE key = $1 ORDER BY created_at`, id); err != nil {
		return err
	}
	q.letters, err = pg.Rows[Letter](ctx, tx, `SELECT `+letterColumns+whereLetters+`ORDER BY created_at`, LetterFilter{OrderID: string(id)}.args(q.service, 0))
	return err
}
