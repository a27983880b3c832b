package shop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// facts is what every consumer knows of one order.
type facts struct {
	id    events.OrderID
	trail admin.Trail

	order    order.State
	history  []change
	archived bool
	// turnDue is when the limit ends of the step whose turn it is, if it is a step's.
	turnDue *time.Time

	stock      inventory.State
	stockTimes rowTimes
	money      payment.State
	moneyTimes rowTimes
	cases      []Case
	// returnOfLetter says which return each of payment's letters is about, while any waits for its refund.
	returnOfLetter map[uuid.UUID]events.Reference
	steps          map[events.StepName]step.State
	notices        []notice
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
// It adds the steps on the order's route, so the trail has them even if they cannot be found.
func (s Stories) gather(ctx context.Context, all []admin.Consumer, id events.OrderID) *facts {
	f := &facts{id: id, steps: map[events.StepName]step.State{}}
	read := func(consumer string, tx pgx.Tx) error {
		if err := f.read(ctx, tx, consumer); !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		return nil
	}
	f.trail = s.tools.Tracer.Trail(ctx, all[:1], string(id), read)
	others := slices.Clone(all[1:])
	for _, name := range f.order.Route.Steps() {
		if !slices.ContainsFunc(others, func(c admin.Consumer) bool { return c.Name == string(name) }) {
			others = append(others, s.tools.Describe(ctx, string(name))...)
		}
	}
	f.trail.Consumers = append(f.trail.Consumers, s.tools.Tracer.Trail(ctx, others, string(id), read).Consumers...)
	if h := f.trail.Of(payment.Name); h != nil && h.Err == nil && len(f.openReturns()) > 0 {
		f.returnOfLetter, h.Err = s.returnsOf(ctx, h.Letters)
	}
	return f
}

func (s Stories) returnsOf(ctx context.Context, letters []deadletter.Summary) (map[uuid.UUID]events.Reference, error) {
	found := map[uuid.UUID]events.Reference{}
	for _, letter := range letters {
		detail, err := s.tools.Letters.Detail(ctx, letter)
		if err != nil {
			return nil, err
		}
		found[letter.ID] = ReturnIn(detail.Record.Value)
	}
	return found, nil
}

func (f *facts) openReturns() []order.Return { return Order{Returns: f.order.Returns}.OpenReturns() }

func (f *facts) read(ctx context.Context, tx pgx.Tx, consumer string) error {
	switch consumer {
	case order.Name:
		return f.readOrder(ctx, tx)
	case inventory.Name:
		return f.readStock(ctx, tx)
	case payment.Name:
		return f.readMoney(ctx, tx)
	case notify.Name:
		return f.readNotices(ctx, tx)
	}
	name := events.StepName(consumer)
	if !f.order.Route.Has(name) {
		return nil
	}
	state, err := step.Read(ctx, tx, name, f.id)
	if err == nil {
		f.steps[name] = state
	}
	return err
}

// sees reports whether a consumer's own tables were read.
func (f *facts) sees(consumer string) bool {
	h := f.trail.Of(consumer)
	return h != nil && h.Err == nil && !h.IsExternal()
}

// isOnRoute reports whether a consumer takes part in the order's saga.
func (f *facts) isOnRoute(consumer string) bool {
	return consumer == order.Name || f.order.Route.Has(events.StepName(consumer))
}

// requireOrder fails unless the order service is known to have the order.
func (f *facts) requireOrder() error {
	switch h := f.trail.Of(order.Name); {
	case h.Err != nil:
		return h.Err
	case h.IsExternal():
		return errors.New(h.Blindness())
	case f.order.Status == "":
		return fmt.Errorf("there is no order %q; `rondo order list` shows those that exist", f.id)
	}
	return nil
}

func (f *facts) args() pgx.NamedArgs { return pgx.NamedArgs{"id": f.id} }

func (f *facts) readOrder(ctx context.Context, tx pgx.Tx) (err error) {
	f.history, err = pg.Rows[change](ctx, tx, `SELECT at, status, awaiting, note, cause FROM order_history(@id)`,
		f.args())
	if err != nil {
		return err
	}
	o := &f.order
	const query = `SELECT state.*, progress, turn_due, allocation
		FROM order_state(@id) AS state, order_progress(@id), order_allocation(@id)`
	return tx.QueryRow(ctx, query, f.args()).Scan(
		&o.Status, &o.Awaiting, &o.Reason, &o.Content, &o.Total.Minor, &o.Total.Currency, &o.Digest,
		&o.Deadline, &o.Returns, &f.archived, &o.Progress, &f.turnDue, &o.Allocation)
}

func (f *facts) readStock(ctx context.Context, tx pgx.Tx) (err error) {
	r := &f.stock.Reservation
	err = tx.QueryRow(ctx, `SELECT * FROM reservation_state(@id)`, f.args()).Scan(
		&r.Status, &r.Items, &r.Short, &r.Resolution, &r.Restocks, &f.stockTimes.created, &f.stockTimes.updated,
		&r.Allocation, &r.Refusal)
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
	if f.cases, err = readCases(ctx, tx, CaseFilter{Order: f.id}); err != nil {
		return err
	}
	f.money.Compensated, err = inbox.IsClaimed(ctx, tx, events.RefundToken(f.id))
	return err
}

func (f *facts) readNotices(ctx context.Context, tx pgx.Tx) (err error) {
	f.notices, err = pg.Rows[notice](ctx, tx, `SELECT * FROM order_notices(@id)`, f.args())
	return err
}
