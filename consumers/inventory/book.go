package inventory

import (
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

type movementID struct {
	reference events.Reference
	sku       events.SKU
}

func (m movement) id() movementID { return movementID{m.Reference, m.sku} }

// book is what one batch reads and changes. Its SQL is in store.go.
type book struct {
	messages []*events.Message
	decide   func(State, events.Payload) (Change, error)
	// adopting lets stock go below zero: a recovery can adopt a reservation before the delivery that covered it.
	adopting bool
	now      time.Time

	reservations map[events.OrderID]Reservation
	earlier      map[movementID]movement
	stock        map[events.SKU]Level
	tokens       inbox.Tokens

	changedOrders map[events.OrderID]bool // true if it had a row
	changedSKUs   map[events.SKU]bool     // true if it may be below zero
	movements     []movement
}

func handler(decide func(State, events.Payload) (Change, error), adopting bool) consumers.HandleFunc {
	return consumers.Staged(func(messages []*events.Message) consumers.Book {
		return &book{
			messages: messages, decide: decide, adopting: adopting, now: time.Now().UTC(),
			reservations: map[events.OrderID]Reservation{}, earlier: map[movementID]movement{}, stock: map[events.SKU]Level{},
			changedOrders: map[events.OrderID]bool{}, changedSKUs: map[events.SKU]bool{},
		}
	})
}

// needs is the rows that some messages are decided on.
type needs struct {
	orders []string
	// reservedOrders are those whose SKUs only their reservation can tell.
	reservedOrders []string
	skus           map[string]bool
	tokens         []events.Token
	movements      []movement
}

func needsOf(messages []*events.Message) needs {
	n := needs{skus: map[string]bool{}}
	for _, message := range messages {
		if m, found := movementIn(message.Data); found {
			n.movements = append(n.movements, m)
			n.skus[string(m.sku)] = true
			continue
		}
		order := message.Data.Key()
		n.orders = append(n.orders, order)
		switch m := message.Data.(type) {
		case events.OrderPlaced:
			for _, line := range m.Lines {
				n.skus[string(line.SKU)] = true
			}
		case events.StockReserved:
			for _, item := range m.Items {
				n.skus[string(item.SKU)] = true
			}
		case events.ReleaseStock, events.ResolveStock, events.StockReleased:
			n.tokens = append(n.tokens, events.ReleaseToken(events.OrderID(order)))
			n.reservedOrders = append(n.reservedOrders, order)
		default:
			n.reservedOrders = append(n.reservedOrders, order)
		}
	}
	return n
}

// Decide implements consumers.Book.
func (b *book) Decide(tx *consumers.Tx, m *events.Message) error {
	change, err := b.decide(b.state(m.Data), m.Data)
	if err != nil {
		return err
	}
	b.apply(events.OrderID(m.Data.Key()), change)
	tx.Emit(m, change.Out)
	return nil
}

func (b *book) state(message events.Payload) State {
	if m, found := movementIn(message); found {
		return State{earlier: b.earlier[m.id()], Stock: b.stock}
	}
	order := events.OrderID(message.Key())
	return State{Reservation: b.reservations[order], Compensated: b.tokens.Claimed(events.ReleaseToken(order)), Stock: b.stock, Now: b.now}
}

func (b *book) apply(order events.OrderID, c Change) {
	if c.Reservation.Status != "" {
		if _, changed := b.changedOrders[order]; !changed {
			b.changedOrders[order] = b.reservations[order].Status != ""
		}
		b.reservations[order] = c.Reservation
	}
	if c.ClaimToken {
		b.tokens.Claim(events.ReleaseToken(order))
	}
	if m := c.movement; m.kind != "" {
		b.earlier[m.id()] = m
		b.movements = append(b.movements, m)
	}
	for sku, level := range c.Stock {
		before := b.stock[sku].Available
		payingOff := before < 0 && before <= level.Available
		b.changedSKUs[sku] = level.Available < 0 && (b.adopting || payingOff)
		b.stock[sku] = level
	}
}
