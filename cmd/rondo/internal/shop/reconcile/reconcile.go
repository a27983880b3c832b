// Package reconcile compares the participants' rows with each other and with Stripe, and says what a stuck order holds.
package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/outbox"
)

// Reconciler compares the services' tables with each other, and each service's counters with its records.
type Reconciler struct{ Tools *general.Tools }

// Reconciliation says what to check.
type Reconciliation struct {
	OlderThan time.Duration
	// Order limits the check to one order, however young.
	Order events.OrderID
}

// Compared is what a reconciliation covered.
type Compared struct {
	Orders int64
	// Unfound names the steps on those orders' routes that the tools could not find.
	Unfound []events.StepName
	// Unasked counts the payments through the shop's own card provider, whose records Rondo cannot read.
	Unasked int64
}

func (c *Compared) add(s standings) {
	c.Orders += int64(len(s.byID))
	for _, one := range s.byID {
		if one.order.Progress == nil {
			continue
		}
		for _, name := range one.route().Steps() {
			if _, found := s.sight[string(name)]; !found && !slices.Contains(c.Unfound, name) {
				c.Unfound = append(c.Unfound, name)
			}
		}
	}
	slices.Sort(c.Unfound)
}

var unaskedPayments = shop.Query[struct{ Payments int64 }]{
	Service: payment.Name, Doing: "count the card payments",
	SQL: payment.Query("own_providers_payments"),
}

// Check tells found of each finding. It leaves out the participants that are not built on Rondo,
// and returns ErrAbsent if the order service is one.
func (r Reconciler) Check(ctx context.Context, what Reconciliation, found func(Finding) error) (Compared, error) {
	var compared Compared
	sight, err := fullSight(ctx, r.Tools)
	if err != nil || !sight[order.Name] {
		return compared, cmp.Or(err, shop.ErrAbsent)
	}
	if err := r.Tools.RequireWhole(ctx, slices.Sorted(maps.Keys(sight))...); err != nil {
		return compared, fmt.Errorf("nothing was compared: %w", err)
	}
	if err := r.checkCases(ctx, sight, what.Order, found); err != nil {
		return compared, err
	}
	counted, err := inSight(ctx, unaskedPayments, r.Tools, sight, pgx.NamedArgs{"order": what.Order})
	if err != nil {
		return compared, err
	} else if len(counted) > 0 {
		compared.Unasked = counted[0].Payments
	}
	if what.Order != "" {
		s, err := r.checkPage(ctx, sight, page{ids: []string{string(what.Order)}}, 0, found)
		compared.add(s)
		return compared, err
	}
	var next page
	for {
		s, err := r.checkPage(ctx, sight, next, what.OlderThan, found)
		if err != nil {
			return compared, err
		}
		compared.add(s)
		if s.last == "" {
			return compared, r.checkBooks(ctx, sight, found)
		}
		next.after = s.last
	}
}

func (r Reconciler) checkPage(
	ctx context.Context, sight sight, p page, olderThan time.Duration, found func(Finding) error,
) (standings, error) {
	all, err := readStandings(ctx, r.Tools, sight, p)
	if err != nil {
		return all, err
	}
	suspects := map[events.OrderID][]Mismatch{}
	for id, s := range all.byID {
		if kinds := s.mismatches(olderThan); kinds != nil {
			suspects[id] = kinds
		}
	}
	if len(suspects) == 0 {
		return all, nil
	}
	return all, r.confirm(ctx, sight, suspects, olderThan, found)
}

// confirm reports what a second look still shows. The first may have missed an order
// placed meanwhile, and a sale follows its confirmation by a message that may be on its way.
func (r Reconciler) confirm(
	ctx context.Context, sight sight, suspects map[events.OrderID][]Mismatch, olderThan time.Duration,
	found func(Finding) error,
) error {
	ids := slices.Sorted(maps.Keys(suspects))
	var caughtUp bool
	var arrived map[uuid.UUID]inbox.Status
	if sight[inventory.Name] {
		var err error
		caughtUp = r.inventoryCaughtUp(ctx)
		if arrived, err = r.Tools.Schema(inventory.Name).InboxStatus(ctx, pg.Column(ids, confirmationID)); err != nil {
			return err
		}
	}
	again, err := readStandings(ctx, r.Tools, sight, page{ids: pg.Strings(ids)})
	if err != nil {
		return err
	}
	for _, id := range ids {
		s := again.byID[id]
		if s == nil {
			continue
		}
		confirmation := arrived[confirmationID(id)]
		onItsWay := confirmation == inbox.Waiting || confirmation == "" && !caughtUp
		saleToCome := onItsWay && s.stock.Status == inventory.Reserved && time.Since(s.order.Since) < olderThan
		for _, kind := range s.mismatches(olderThan) {
			if !slices.Contains(suspects[id], kind) || kind == NotSold && saleToCome {
				continue
			}
			if err := found(s.finding(kind)); err != nil {
				return err
			}
		}
	}
	return nil
}

func confirmationID(id events.OrderID) uuid.UUID {
	return inbox.ID(events.New(order.Name, events.OrderConfirmed{Order: events.Order{OrderID: id}}).Envelope)
}

// inventoryCaughtUp reports whether inventory has certainly read all that the order service had to say.
func (r Reconciler) inventoryCaughtUp(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	allSent, err := admin.Fetch(ctx, r.Tools.Schema(order.Name), "read its outbox", outbox.IsEmpty)
	if err != nil || !allSent {
		return false
	}
	scope := admin.Scope{Consumer: inventory.Name, Topics: []string{string(events.OrderEvents)}}
	lag, err := r.Tools.Offsets.Lag(ctx, scope)
	return err == nil && lag == 0
}

// Sound returns those of some orders on which the services agree.
func (r Reconciler) Sound(ctx context.Context, ids []string) (map[events.OrderID]bool, error) {
	sight, err := fullSight(ctx, r.Tools)
	if err != nil {
		return nil, err
	}
	all, err := readStandings(ctx, r.Tools, sight, page{ids: ids})
	sound := map[events.OrderID]bool{}
	for id, s := range all.byID {
		sound[id] = s.mismatches(0) == nil
	}
	return sound, err
}

// StillReserved returns those of some orders whose stock is neither sold nor released.
func (r Reconciler) StillReserved(ctx context.Context, ids []string) (map[events.OrderID]bool, error) {
	reserved := map[events.OrderID]bool{}
	err := stockStandings.Each(ctx, r.Tools, page{ids: ids}.args(), func(s stockStanding) error {
		reserved[s.ID] = s.Status == inventory.Reserved
		return nil
	})
	return reserved, err
}
