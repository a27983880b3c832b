package saga

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// facts is what every consumer knows of one order.
type facts struct {
	id    events.OrderID
	trail monitor.Trail

	order order.Stored
	stock inventory.Stored
	money payment.Stored
	cases []shop.Case
	// returnOfLetter says which return each of payment's letters is about, while any waits for its refund.
	returnOfLetter map[uuid.UUID]events.Reference
	steps          map[events.StepName]step.State
	notices        []notify.Notice
}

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
	f.trail = s.Tools.Tracer.Trail(ctx, all[:1], string(id), read)
	others := slices.Clone(all[1:])
	for _, name := range f.order.Route.Steps() {
		if !slices.ContainsFunc(others, func(c admin.Consumer) bool { return c.Name == string(name) }) {
			others = append(others, s.Tools.Describe(ctx, string(name))...)
		}
	}
	f.trail.Consumers = append(f.trail.Consumers, s.Tools.Tracer.Trail(ctx, others, string(id), read).Consumers...)
	if h := f.trail.Of(payment.Name); h != nil && h.Err == nil && len(f.openReturns()) > 0 {
		f.returnOfLetter, h.Err = s.returnsOf(ctx, h.Letters)
	}
	return f
}

func (s Stories) returnsOf(ctx context.Context, letters []deadletter.Summary) (map[uuid.UUID]events.Reference, error) {
	found := map[uuid.UUID]events.Reference{}
	for _, letter := range letters {
		detail, err := s.Tools.Letters.Detail(ctx, letter)
		if err != nil {
			return nil, err
		}
		found[letter.ID] = ReturnIn(detail.Record.Value)
	}
	return found, nil
}

func (f *facts) openReturns() []order.Return {
	return shop.Order{Returns: f.order.Returns}.OpenReturns()
}

func (f *facts) read(ctx context.Context, tx pgx.Tx, consumer string) (err error) {
	switch consumer {
	case order.Name:
		f.order, err = order.Read(ctx, tx, f.id)
		return err
	case inventory.Name:
		f.stock, err = inventory.Read(ctx, tx, f.id)
		return err
	case payment.Name:
		if f.money, err = payment.Read(ctx, tx, f.id); err == nil {
			f.cases, err = shop.ReadCases(ctx, tx, shop.CaseFilter{Order: f.id})
		}
		return err
	case notify.Name:
		f.notices, err = notify.Read(ctx, tx, f.id)
		return err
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
