package ops

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/control"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// facts is what every service knows of one order.
type facts struct {
	id                 events.OrderID
	order              order.State
	history            []change
	reservation        inventory.Reservation
	payment            payment.Payment
	reserved, paid     span
	released, refunded bool // the tokens are claimed
	services           map[string]*queues
}

type change struct {
	At       time.Time
	Status   order.Status
	Awaiting order.Step
	Cause    events.Type
}

// span is when a row was made and last changed.
type span struct{ created, updated time.Time }

// queues is where one service holds messages of the order.
type queues struct {
	service
	running bool
	outbox  []unsent
	parked  []waiting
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
		if f.history, err = pg.Rows[change](ctx, tx, `SELECT at, status, awaiting, cause FROM history WHERE order_id = $1 ORDER BY seq`, f.id); err != nil {
			return err
		}
		return tx.QueryRow(ctx, `SELECT status, awaiting, reason, content, digest, deadline FROM orders WHERE order_id = $1`, f.id).
			Scan(&s.Status, &s.Awaiting, &s.Reason, &s.Content, &s.Digest, &s.Deadline)
	case inventory.Name:
		return tx.QueryRow(ctx, `SELECT status, items, short, coalesce(resolution, '{}'), created_at, updated_at, `+claimed+` FROM reservations WHERE order_id = $1`, f.id, events.ReleaseToken(f.id)).
			Scan(&r.Status, &r.Items, &r.Short, &r.Resolution, &f.reserved.created, &f.reserved.updated, &f.released)
	case payment.Name:
		return tx.QueryRow(ctx, `SELECT status, customer_id, currency, total, fee, refunded, decline, coalesce(resolution, '{}'), created_at, updated_at, `+claimed+`
			FROM payments WHERE order_id = $1`, f.id, events.RefundToken(f.id)).
			Scan(&p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded, &p.Decline, &p.Resolution, &f.paid.created, &f.paid.updated, &f.refunded)
	}
	return nil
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
	q.letters, err = pg.Rows[Letter](ctx, tx, `SELECT `+letterColumns+whereLetters+`ORDER BY created_at`, LetterFilter{OrderID: string(id)}.args(q.service, 0))
	return err
}

// hop is one message's way from its sender to the consumer that must act on it.
type hop struct {
	from, to string
	data     events.Payload
	sent     time.Time
}

func (h hop) kind() events.Type { return h.data.Kind().Type }

// awaited returns the message that the order waits for, rebuilt from its sender's state, unless it has ended.
func (f *facts) awaited() (hop, bool) {
	id, r, p := events.ForOrder{OrderID: f.id}, f.reservation, f.payment
	charge := events.Charge{ForOrder: id, CustomerID: p.Customer, Total: p.Total}
	money := func(minor int64) (m events.Money) {
		if minor > 0 {
			m = events.Money{Minor: minor, Currency: p.Total.Currency}
		}
		return m
	}
	switch s := f.order; {
	case s.Status == "":
		return hop{to: order.Name, data: events.PlaceOrder{}}, true
	case s.Awaiting == order.Refund && f.refunded:
		return hop{payment.Name, order.Name, events.PaymentRefunded{ForOrder: id, Amount: money(p.Refunded), Resolution: p.Resolution}, f.paid.updated}, true
	case s.Awaiting == order.Refund:
		return f.announced(payment.Name), true
	case s.Awaiting == order.Release && f.released:
		return hop{inventory.Name, order.Name, events.StockReleased{ForOrder: id, Resolution: r.Resolution}, f.reserved.updated}, true
	case s.Awaiting == order.Release, s.Status == order.Confirmed && r.Status != inventory.Sold:
		return f.announced(inventory.Name), true
	case s.Status != order.Pending:
		return hop{}, false
	case p.Status == payment.Captured:
		return hop{payment.Name, order.Name, events.PaymentCaptured{Charge: charge, Fee: money(p.Fee)}, f.paid.created}, true
	case p.Status == payment.Declined:
		return hop{payment.Name, order.Name, events.PaymentDeclined{Charge: charge, Cause: p.Decline}, f.paid.created}, true
	case r.Status == inventory.Rejected:
		return hop{inventory.Name, order.Name, events.StockRejected{ForOrder: id, Short: r.Short}, f.reserved.created}, true
	case r.Status == inventory.Reserved:
		reserved := events.StockReserved{ForOrder: id, Items: r.Items, CustomerID: s.Content.CustomerID, Total: s.Content.Total(), Deadline: s.Deadline}
		return hop{inventory.Name, payment.Name, reserved, f.reserved.created}, true
	}
	return f.announced(inventory.Name), true
}

// announced is the order's own last message.
func (f *facts) announced(to string) hop {
	h := hop{from: order.Name, to: to, data: f.order.Announcement()}
	for _, c := range f.history {
		if c.Status != order.ManualPending {
			h.sent = c.At
		}
	}
	return h
}

// resend puts a message in its sender's outbox again. It takes a new id, since the inbox may hold
// the old one; the consumer's own rows and tokens make a repeat harmless.
func (o *Ops) resend(ctx context.Context, h hop) error {
	db, err := o.db(h.from)
	if err != nil {
		return err
	}
	m := events.New(h.from, h.data)
	m.CausationID, m.ID = m.ID, uuid.NewString()
	return inService(h.from, db.Write(ctx, func(tx pgx.Tx) error {
		var lock pgx.Batch
		control.Lock(&lock, []string{h.data.Key()})
		if err := pg.Send(ctx, tx, &lock); err != nil {
			return err
		}
		return outbox.Write(ctx, tx, h.from, m)
	}))
}

// shellWord quotes an id for a command that a person will paste.
func shellWord[T ~string](word T) string {
	if plainWord.MatchString(string(word)) {
		return string(word)
	}
	return "'" + strings.ReplaceAll(text.Safe(word, 400), "'", `'\''`) + "'"
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
