package shop

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// Bill is what an order cost, line by line, and what has become of the money.
type Bill struct {
	Lines       []BilledLine
	Adjustments []BilledAdjustment
	Total       events.Money
	// Takings is nil if payment has no record of the order, or cannot be read.
	Takings *Takings
	// reservation is nil if inventory has no record of the order, or cannot be read.
	reservation *inventory.Reservation
}

// BilledLine is a line of an order, with its sum.
type BilledLine struct {
	events.Item
	Price, Sum events.Money
}

// BilledAdjustment is an amount beside the lines.
type BilledAdjustment struct {
	Kind   string
	Amount events.Money
	// Included is tax that the lines already hold.
	Included bool
}

// Takings is what the payment service has taken for an order, and given back.
type Takings struct {
	Status        payment.Status
	Card          events.Card
	Fee, Refunded events.Money
}

// Bill prices a purchase. It does without a participant that cannot be read, which the order's story names.
func (o Orders) Bill(ctx context.Context, p Purchase) Bill {
	price := func(amount events.Decimal) events.Money {
		minor, _ := p.Currency.Parse(amount) // the order was accepted
		return events.Money{Minor: minor, Currency: p.Currency}
	}
	bill := Bill{Total: p.Money()}
	for _, line := range p.Content.Lines {
		each := price(line.UnitPrice)
		bill.Lines = append(bill.Lines, BilledLine{
			Item:  events.Item{SKU: line.SKU, Quantity: line.Quantity},
			Price: each, Sum: events.Money{Minor: each.Minor * line.Quantity, Currency: p.Currency},
		})
	}
	for _, a := range p.Content.Adjustments {
		bill.Adjustments = append(bill.Adjustments, BilledAdjustment{Kind: a.Kind, Amount: price(a.Amount), Included: a.Included})
	}
	_ = o.Tools.Schema(payment.Name).Read(ctx, "read a payment", func(tx pgx.Tx) error {
		stored, err := payment.Read(ctx, tx, p.OrderID)
		if err == nil {
			bill.Takings = new(takingsIn(stored.Payment, p.Currency))
		}
		return err
	})
	_ = o.Tools.Schema(inventory.Name).Read(ctx, "read a reservation", func(tx pgx.Tx) error {
		stored, err := inventory.Read(ctx, tx, p.OrderID)
		if err == nil {
			bill.reservation = &stored.Reservation
		}
		return err
	})
	return bill
}

// takingsIn leaves out a refund that a person settled or wrote off, since payment did not make it.
func takingsIn(row payment.Payment, currency events.Currency) Takings {
	refunded := row.Refunded
	for _, refund := range row.Returns {
		if refund.Done && refund.Resolution.As == "" {
			refunded += refund.Amount
		}
	}
	return Takings{
		Status: row.Status, Card: row.Card,
		Fee: events.Money{Minor: row.Fee, Currency: currency}, Refunded: events.Money{Minor: refunded, Currency: currency},
	}
}

// Restocking says how far a return's units have come. It is empty if they are not to be sold again.
func (b Bill) Restocking(r order.Return) string {
	switch {
	case !r.Restock:
		return ""
	case b.reservation == nil:
		return "restock asked for"
	case slices.ContainsFunc(b.reservation.Restocks, func(back inventory.Restock) bool { return back.Reference == r.Reference }):
		return "restocked"
	}
	return "to restock"
}
