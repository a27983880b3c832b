package shop

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
)

// facts is what every consumer knows of one order.
type facts struct {
	id    events.OrderID
	trail admin.Trail

	order    order.State
	history  []change
	archived bool

	stock      inventory.State
	stockTimes rowTimes
	money      payment.State
	moneyTimes rowTimes
	notices    []notice
}

// change is a row of the order's history.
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

// rowTimes is when a row was made and last changed.
type rowTimes struct{ created, updated time.Time }

// gather must be given the order service first: whatever it has heard of, the participants show too.
func (s Stories) gather(ctx context.Context, all []admin.Consumer, id events.OrderID) *facts {
	f := &facts{id: id}
	readers := map[string]func(context.Context, pgx.Tx) error{
		order.Name: f.readOrder, inventory.Name: f.readStock, payment.Name: f.readMoney, notify.Name: f.readNotices,
	}
	f.trail = s.tools.Tracer.Trail(ctx, all, string(id), func(consumer string, tx pgx.Tx) error {
		read, ours := readers[consumer]
		if !ours {
			return nil
		}
		if err := read(ctx, tx); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	})
	return f
}

func (f *facts) args() pgx.NamedArgs { return pgx.NamedArgs{"id": f.id} }

func (f *facts) readOrder(ctx context.Context, tx pgx.Tx) (err error) {
	f.history, err = pg.Rows[change](ctx, tx, `SELECT at, status, awaiting, note, cause FROM order_history(@id)`,
		f.args())
	if err != nil {
		return err
	}
	o := &f.order
	return tx.QueryRow(ctx, `SELECT * FROM order_state(@id)`, f.args()).Scan(
		&o.Status, &o.Awaiting, &o.Reason, &o.Content, &o.Total.Minor, &o.Total.Currency, &o.Digest,
		&o.Deadline, &o.Returns, &f.archived)
}

func (f *facts) readStock(ctx context.Context, tx pgx.Tx) (err error) {
	r := &f.stock.Reservation
	err = tx.QueryRow(ctx, `SELECT * FROM reservation_state(@id)`, f.args()).Scan(
		&r.Status, &r.Items, &r.Short, &r.Resolution, &r.Restocks, &f.stockTimes.created, &f.stockTimes.updated)
	if err != nil {
		return err
	}
	f.stock.Compensated, err = inbox.IsClaimed(ctx, tx, events.ReleaseToken(f.id))
	return err
}

func (f *facts) readMoney(ctx context.Context, tx pgx.Tx) (err error) {
	p := &f.money.Payment
	err = tx.QueryRow(ctx, `SELECT * FROM payment_state(@id)`, f.args()).Scan(
		&p.Status, &p.Customer, &p.Total.Currency, &p.Total.Minor, &p.Fee, &p.Refunded, &p.Decline,
		&p.Resolution, &p.Card, &p.Undoing, &p.Returns, &f.moneyTimes.created, &f.moneyTimes.updated)
	if err != nil {
		return err
	}
	f.money.Compensated, err = inbox.IsClaimed(ctx, tx, events.RefundToken(f.id))
	return err
}

func (f *facts) readNotices(ctx context.Context, tx pgx.Tx) (err error) {
	f.notices, err = pg.Rows[notice](ctx, tx, `SELECT * FROM order_notices(@id)`, f.args())
	return err
}
