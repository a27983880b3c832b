package reconcile

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/dlq"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
)

// Holds shows dead letters with the money and stock that they hold up now. A letter stores only what its message
// said when it died. That figure stays where nothing better is known, as while a service cannot be read.
type Holds struct{ Tools *general.Tools }

// hold is what one letter holds up.
type hold struct {
	deadletter.Held
	consumer string
	// partial says that it is one return's part of what its order holds.
	partial bool
}

// List is admin.Letters.List with present stakes, by which it also sorts.
func (s Holds) List(ctx context.Context, f deadletter.Filter, by deadletter.Sort, limit int) ([]deadletter.Summary, error) {
	if by != deadletter.ByMoney && by != deadletter.ByStock {
		found, err := s.Tools.Letters.List(ctx, f, by, limit)
		s.Update(ctx, found)
		return found, err
	}
	all, err := s.Tools.Letters.List(ctx, f, deadletter.ByAge, 0)
	s.Update(ctx, all)
	slices.SortStableFunc(all, func(a, b deadletter.Summary) int {
		if by == deadletter.ByMoney {
			return cmp.Compare(b.HeldMinor, a.HeldMinor)
		}
		return cmp.Compare(b.HeldUnits, a.HeldUnits)
	})
	if limit > 0 {
		all = all[:min(limit, len(all))]
	}
	return all, err
}

// Update puts their present stakes into some letters.
func (s Holds) Update(ctx context.Context, all []deadletter.Summary) {
	stakes := pg.Column(all, func(l deadletter.Summary) hold {
		return hold{consumer: l.Consumer, Held: deadletter.Held{
			Key: l.Key, Type: l.Type, Status: l.Status, Minor: l.HeldMinor, Currency: l.HeldCurrency, Units: l.HeldUnits,
		}}
	})
	s.update(ctx, stakes)
	for i, now := range stakes {
		letter := &all[i]
		letter.HeldMinor, letter.HeldCurrency, letter.HeldUnits = now.Minor, now.Currency, now.Units
		letter.HeldAmount = letter.Held().Decimal()
	}
}

// Causes is admin.Letters.Causes with present stakes, by which it also sorts.
func (s Holds) Causes(ctx context.Context, f deadletter.Filter, by deadletter.Sort) ([]dlq.Cause, error) {
	causes, incomplete := s.Tools.Letters.Causes(ctx, f, by)
	err := s.updateCauses(ctx, causes, func(ctx context.Context, tx pgx.Tx) ([]deadletter.Held, error) {
		return deadletter.HeldBy(ctx, tx, f)
	})
	slices.SortStableFunc(causes, func(a, b dlq.Cause) int { return cmp.Compare(weight(b, by), weight(a, by)) })
	return causes, cmp.Or(incomplete, err)
}

// weight is zero for a sort that does not go by stakes.
func weight(c dlq.Cause, by deadletter.Sort) (most int64) {
	switch by {
	case deadletter.ByStock:
		return c.HeldUnits
	case deadletter.ByMoney:
		for _, held := range c.Held {
			most = max(most, held.Minor)
		}
	default:
	}
	return most
}

// Selection is admin.Selections.Progress with present stakes.
func (s Holds) Selection(ctx context.Context, id string) (dlq.Selection, error) {
	selection, incomplete := s.Tools.Selections.Progress(ctx, id)
	err := s.updateCauses(ctx, selection.Causes, func(ctx context.Context, tx pgx.Tx) ([]deadletter.Held, error) {
		return deadletter.HeldBySelection(ctx, tx, id)
	})
	return selection, cmp.Or(incomplete, err)
}

func (s Holds) updateCauses(
	ctx context.Context, causes []dlq.Cause, read func(context.Context, pgx.Tx) ([]deadletter.Held, error),
) error {
	var stakes []hold
	for consumer := range pg.Group(causes, func(c dlq.Cause) string { return c.Consumer }) {
		found, err := admin.Fetch(ctx, s.Tools.Schema(consumer), "read what its dead letters hold up", read)
		if err != nil {
			return err
		}
		for _, stored := range found {
			stakes = append(stakes, hold{Held: stored, consumer: consumer})
		}
	}
	s.update(ctx, stakes)
	byCause := pg.Group(stakes, func(one hold) [2]string { return [2]string{one.consumer, one.CauseID} })
	for i, c := range causes {
		causes[i].Held, causes[i].HeldUnits = sum(byCause[[2]string{c.Consumer, c.ID}])
	}
	return nil
}

// sum counts an order once, however many letters it has.
func sum(stakes []hold) (money []events.Money, units int64) {
	byCurrency := map[events.Currency]int64{}
	counted := map[string]bool{}
	for _, one := range stakes {
		if counted[one.Key] && !one.partial || one.Minor <= 0 && one.Units <= 0 {
			continue
		}
		counted[one.Key] = shop.SubjectOf(one.Type) == shop.AboutOrder
		units += min(one.Units, deadletter.MaxSum-units)
		if one.Minor > 0 {
			byCurrency[one.Currency] += min(one.Minor, deadletter.MaxSum-byCurrency[one.Currency])
		}
	}
	money = []events.Money{} // which JSON writes as a list
	for _, currency := range slices.Sorted(maps.Keys(byCurrency)) {
		money = append(money, events.Money{Minor: byCurrency[currency], Currency: currency})
	}
	return money, units
}

func (s Holds) update(ctx context.Context, stakes []hold) {
	inSaga := map[string]bool{}
	var ofOrders []*hold
	for i := range stakes {
		one := &stakes[i]
		subject := shop.SubjectOf(one.Type)
		if _, asked := inSaga[one.consumer]; !asked && subject == shop.AboutOrder {
			inSaga[one.consumer] = s.isInSaga(ctx, one.consumer)
		}
		switch {
		case one.Status == deadletter.Resolved, one.Type == events.PlaceOrder{}.Kind().Type:
			one.Minor, one.Units = 0, 0
		case subject != shop.AboutOrder: // only its message can tell
		case inSaga[one.consumer]:
			ofOrders = append(ofOrders, one)
		default: // no order waits for a notice, or for a user's consumer
			one.Minor, one.Units = 0, 0
		}
	}
	if len(ofOrders) == 0 {
		return
	}
	sight := lookAt(s.Tools.Describe(ctx, shop.Participants()...))
	for chunk := range slices.Chunk(ofOrders, admin.ChunkSize) {
		held, err := readHeld(ctx, s.Tools, sight, pg.Column(chunk, func(one *hold) string { return one.Key }))
		if err != nil {
			return
		}
		for _, one := range chunk {
			one.partial = held[events.OrderID(one.Key)].putInto(&one.Held)
		}
	}
}

func (s Holds) isInSaga(ctx context.Context, consumer string) bool {
	return slices.Contains(shop.Participants(), consumer) || shop.IsStep(s.Tools.Describe(ctx, consumer)[0])
}
