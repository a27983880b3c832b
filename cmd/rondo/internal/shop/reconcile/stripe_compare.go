package reconcile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/payment/stripe"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// StripeComparison compares what moved on cards, by the books and by Stripe's own records.
type StripeComparison struct {
	Tools  *general.Tools
	Stripe stripe.Records
	Reconciliation
	// From and Before may be zero.
	From, Before time.Time
}

// StripeCompared is what a comparison covered.
type StripeCompared struct {
	Orders int
	// Foreign counts Stripe's payments that this deployment did not take.
	Foreign int
	// Skipped counts the orders whose money was on its way, or whose PaymentIntent is no longer known.
	Skipped int
}

// takings is what the books say has moved on an order's card, in minor units.
type takings struct {
	Order                       events.OrderID
	Intent                      string
	Currency                    events.Currency
	Charged, Refunded, Disputed int64
	// SettledOutside is what a person says the customer got in another way, which may be a refund at Stripe.
	SettledOutside int64
	AwaitsStripe   bool
	UpdatedAt      time.Time
}

var cardTakings = shop.Query[takings]{
	Service: payment.Name, Doing: "read the card payments",
	SQL: payment.Query("card_takings"),
}

// cardSides is one order in the books, and the payments for it at Stripe.
type cardSides struct {
	here  takings
	there []stripe.Payment
}

// Run tells found of each difference that a second look still shows.
func (c StripeComparison) Run(ctx context.Context, found func(Finding) error) (compared StripeCompared, _ error) {
	orders, foreign, err := c.gather(ctx)
	if err != nil {
		return compared, err
	}
	compared.Foreign = foreign
	for _, id := range slices.Sorted(maps.Keys(orders)) {
		sides, steady := orders[id], true
		if sides.differences(id) != nil || c.Order != "" {
			if sides, steady, err = c.lookAgain(ctx, id, sides); err != nil {
				return compared, err
			}
		}
		if !steady {
			compared.Skipped++
			continue
		}
		compared.Orders++
		for _, finding := range sides.differences(id) {
			if err := found(finding); err != nil {
				return compared, err
			}
		}
	}
	return compared, nil
}

// gather returns each order whose card moved in the period, according to either side.
func (c StripeComparison) gather(ctx context.Context) (orders map[events.OrderID]cardSides, foreign int, _ error) {
	worker := c.Tools.Describe(ctx, payment.Name)[0]
	switch {
	case worker.Err != nil:
		return nil, 0, worker.Err
	case worker.IsExternal():
		return nil, 0, errors.New("payment is not built on Rondo, so there are no books to compare with Stripe's")
	}
	orders = map[events.OrderID]cardSides{}
	keep := func(t takings) error { //nolint:unparam // as each wants it
		orders[t.Order] = cardSides{here: t, there: orders[t.Order].there}
		return nil
	}
	if c.Order != "" {
		return orders, 0, cardTakings.Each(ctx, c.Tools, takingsOf(c.Order), keep)
	}

	before := cmp.Or(c.Before, time.Now().Add(time.Minute))
	atStripe, err := c.Stripe.Period(ctx, c.From, before)
	if err != nil {
		return nil, 0, fmt.Errorf("read Stripe's records: %w", err)
	}
	if err := cardTakings.Each(ctx, c.Tools, pgx.NamedArgs{"since": c.From, "before": before}, keep); err != nil {
		return nil, 0, err
	}
	var outsidePeriod []events.OrderID
	for _, intent := range slices.Sorted(maps.Keys(atStripe)) {
		p := atStripe[intent]
		sides, known := orders[p.Order]
		isOwn := p.Order != "" && (p.Deployment == "" || p.Deployment == worker.Deployment || sides.here.Intent == intent)
		switch {
		case p.Charged.Minor == 0:
		case !isOwn:
			foreign++
		default:
			orders[p.Order] = cardSides{here: sides.here, there: append(sides.there, p)}
			if !known {
				outsidePeriod = append(outsidePeriod, p.Order)
			}
		}
	}
	for chunk := range slices.Chunk(outsidePeriod, admin.ChunkSize) {
		if err := cardTakings.Each(ctx, c.Tools, takingsOf(chunk...), keep); err != nil {
			return nil, 0, err
		}
	}
	return orders, foreign, nil
}

func takingsOf(ids ...events.OrderID) pgx.NamedArgs { return pgx.NamedArgs{"ids": pg.Strings(ids)} }

// lookAgain asks Stripe about one order between two readings of its books. It is steady if no money was on its way.
func (c StripeComparison) lookAgain(ctx context.Context, id events.OrderID, first cardSides) (_ cardSides, steady bool, _ error) {
	var again cardSides
	before, err := cardTakings.All(ctx, c.Tools, takingsOf(id))
	if err != nil {
		return again, false, err
	}
	intents := pg.Column(first.there, func(p stripe.Payment) string { return p.Intent })
	if len(before) > 0 {
		again.here = before[0]
	}
	switch named := again.here.Intent; {
	case again.here.AwaitsStripe && time.Since(again.here.UpdatedAt) < c.OlderThan:
		return again, false, nil
	case named == events.ErasedIntent && len(intents) == 0:
		return again, false, nil
	case named != events.ErasedIntent && named != "" && again.here.Charged > 0 && !slices.Contains(intents, named):
		intents = append(intents, named)
	}
	for _, intent := range intents {
		p, err := c.Stripe.Payment(ctx, intent)
		if err != nil {
			return again, false, fmt.Errorf("read %s at Stripe: %w", intent, err)
		}
		again.there = append(again.there, p)
	}
	after, err := cardTakings.All(ctx, c.Tools, takingsOf(id))
	return again, slices.Equal(before, after), err
}

// differences compares the payment that the books have with Stripe's, and reports any other that still holds money.
func (s cardSides) differences(id events.OrderID) (all []Finding) {
	compare := func(what, intent string, here, there events.Money) {
		kind := "differs"
		switch {
		case here == there, here.Minor == 0 && there.Minor == 0:
			return
		case here.Minor == 0:
			kind = "not_booked"
		case there.Minor == 0:
			kind = "missing"
		}
		all = append(all, Finding{
			Kind: Mismatch("stripe_" + what + "_" + kind), OrderID: id, Subject: string(id),
			Detail: fmt.Sprintf("%s at Stripe, for %s, and %s in the books", there, intent, here),
		})
	}
	here := s.here
	booked := stripe.Payment{Intent: here.Intent}
	for _, p := range s.there {
		isBooked := p.Intent == here.Intent || here.Intent == events.ErasedIntent && booked.Charged.Minor == 0
		switch {
		case isBooked && here.Charged > 0:
			booked = p
		case p.Refunded < p.Charged.Minor:
			compare("charge", p.Intent, shop.Money(0, p.Charged.Currency), p.Charged)
		}
	}
	if here.Charged == 0 {
		return all
	}
	booked.Charged.Currency = cmp.Or(booked.Charged.Currency, here.Currency)
	compare("charge", booked.Intent, shop.Money(here.Charged, here.Currency), booked.Charged)
	if booked.Charged.Minor == 0 {
		return all
	}
	if beyond := booked.Refunded - here.Refunded; beyond < 0 || beyond > here.SettledOutside {
		compare("refund", booked.Intent, shop.Money(here.Refunded, here.Currency), shop.Money(booked.Refunded, booked.Charged.Currency))
	}
	if booked.Disputed != here.Disputed {
		compare("dispute", booked.Intent, shop.Money(here.Disputed, here.Currency), shop.Money(booked.Disputed, booked.Charged.Currency))
	}
	return all
}
