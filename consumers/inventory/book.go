package inventory

import (
	"cmp"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

type movementID struct {
	reference events.Reference
	sku       events.SKU
	location  events.Location
}

func (m movement) id() movementID { return movementID{m.Reference, m.sku, m.location} }

// usedReference names a transfer of a SKU, or a change of a location.
type usedReference struct {
	reference events.Reference
	key       string
}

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
	located      map[events.SKU]Levels
	sites        []Site
	transferred  map[usedReference]events.TransferStock
	locationsSet map[usedReference]bool
	counts       counts
	tokens       inbox.Tokens

	changedOrders map[events.OrderID]bool // true if it had a row
	// backdated has the times of the reservations that a recovery made or ended.
	backdated       map[events.OrderID]lifetime
	changedSKUs     map[events.SKU]bool // true if it may be below zero
	movements       []movement
	transfers       []events.StockTransferred
	locationChanges []events.LocationSet
}

type lifetime struct{ made, changed time.Time }

// books returns what opens the book of each batch.
func books(decide func(State, events.Payload) (Change, error), adopting bool) func([]*events.Message) consumers.Book {
	return func(messages []*events.Message) consumers.Book {
		return &book{
			messages: messages, decide: decide, adopting: adopting, now: time.Now().UTC(),
			reservations: map[events.OrderID]Reservation{}, earlier: map[movementID]movement{}, stock: map[events.SKU]Level{},
			located: map[events.SKU]Levels{}, transferred: map[usedReference]events.TransferStock{},
			locationsSet:  map[usedReference]bool{},
			changedOrders: map[events.OrderID]bool{}, changedSKUs: map[events.SKU]bool{}, backdated: map[events.OrderID]lifetime{},
		}
	}
}

// needs is the rows that some messages are decided on.
type needs struct {
	orders []string
	// reservedOrders are those whose SKUs only their reservation can tell.
	reservedOrders             []string
	skus                       map[string]bool
	tokens                     []events.Token
	movements                  []movement
	transfers, locationChanges []usedReference
	// sites says that a message may name or choose a location.
	sites bool
}

func needsOf(messages []*events.Message) needs {
	n := needs{skus: map[string]bool{}}
	for _, message := range messages {
		if m, found := movementIn(message.Data); found {
			n.movements = append(n.movements, m)
			n.skus[string(m.sku)] = true
			n.sites = true
			continue
		}
		if used, found := transferIn(message.Data); found {
			n.transfers = append(n.transfers, used)
			n.skus[used.key] = true
			n.sites = true
			continue
		}
		if used, found := locationChangeIn(message.Data); found {
			n.locationChanges = append(n.locationChanges, used)
			n.sites = true
			continue
		}
		order := message.Data.Key()
		n.orders = append(n.orders, order)
		switch m := message.Data.(type) {
		case events.OrderPlaced:
			n.sites = true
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
		case events.OrderReturned:
			n.sites = true
			n.reservedOrders = append(n.reservedOrders, order)
		default:
			n.reservedOrders = append(n.reservedOrders, order)
		}
	}
	return n
}

func transferIn(message events.Payload) (_ usedReference, found bool) {
	switch m := message.(type) {
	case events.TransferStock:
		return usedReference{m.Reference, m.Key()}, true
	case events.StockTransferred:
		return usedReference{m.Reference, m.Key()}, true
	}
	return usedReference{}, false
}

func locationChangeIn(message events.Payload) (_ usedReference, found bool) {
	switch m := message.(type) {
	case events.SetLocation:
		return usedReference{m.Reference, m.Key()}, true
	case events.LocationSet:
		return usedReference{m.Reference, m.Key()}, true
	}
	return usedReference{}, false
}

// Decide implements consumers.Book.
func (b *book) Decide(tx *consumers.Tx, m *events.Message) error {
	s := b.state(m.Data)
	switch m.Data.(type) {
	case events.OrderConfirmed, events.OrderReturned: // of these there is nothing to adopt
		s.Now = *cmp.Or(tx.Backdated(m), &b.now)
	default:
		if b.adopting {
			s.Now = *cmp.Or(tx.Backdated(m), &b.now)
		}
	}
	change, err := b.decide(s, m.Data)
	if err != nil {
		return consumers.Permanent(err)
	}
	b.counts.note(s, change)
	b.apply(events.OrderID(m.Data.Key()), change, s.Now)
	tx.Emit(m, change.Out)
	return nil
}

func (b *book) state(message events.Payload) State {
	s := State{Stock: b.stock, Located: b.located, Sites: b.sites, Now: b.now}
	if m, found := movementIn(message); found {
		s.earlier, s.sinceCount = b.earlier[m.id()], b.counts.since(m)
	} else if used, found := transferIn(message); found {
		s.Transferred = b.transferred[used]
	} else if used, found := locationChangeIn(message); found {
		s.locationWasSet = b.locationsSet[used]
	} else {
		order := events.OrderID(message.Key())
		s.Reservation, s.Compensated = b.reservations[order], b.tokens.Claimed(events.ReleaseToken(order))
	}
	return s
}

// lifetimeOf returns when a changed reservation was made, if this batch made it, and when it last changed.
func (b *book) lifetimeOf(order events.OrderID) lifetime {
	at := b.backdated[order]
	return lifetime{cmp.Or(at.made, b.now), cmp.Or(at.changed, b.now)}
}

func (b *book) apply(order events.OrderID, c Change, at time.Time) {
	if c.Reservation.Status != "" {
		if at != b.now {
			b.backdated[order] = lifetime{cmp.Or(b.backdated[order].made, at), at}
		}
		if _, changed := b.changedOrders[order]; !changed {
			b.changedOrders[order] = b.reservations[order].Status != ""
		}
		b.reservations[order] = c.Reservation
	}
	if c.ClaimToken {
		b.tokens.Claim(events.ReleaseToken(order))
	}
	if m := c.movement; m.kind != "" {
		if at != b.now {
			m.backdated = &at
		}
		b.earlier[m.id()] = m
		b.movements = append(b.movements, m)
	}
	if t := c.Transfer; t != nil {
		b.transferred[usedReference{t.Reference, t.Key()}] = t.TransferStock
		b.transfers = append(b.transfers, *t)
	}
	if set := c.locationSet; set != nil {
		b.locationsSet[usedReference{set.Reference, set.Key()}] = true
		b.sites = withSite(b.sites, Site{Location: set.Location, Priority: set.Priority, Closed: set.Closed})
		b.locationChanges = append(b.locationChanges, *set)
	}
	for sku, level := range c.Stock {
		b.changedSKUs[sku] = b.mayOwe(sku, level, c.Located[sku])
		b.stock[sku] = level
		if levels := c.Located[sku]; levels != nil {
			b.located[sku] = levels
		}
	}
}

// mayOwe reports whether a SKU is below zero somewhere, and rightly so: only a recovery may take it further down.
func (b *book) mayOwe(sku events.SKU, total Level, levels Levels) (owes bool) {
	if levels == nil && total.Available < 0 {
		levels = Levels{events.DefaultLocation: total}
	}
	for location, level := range levels {
		if level.Available >= 0 {
			continue
		}
		before := State{Stock: b.stock, Located: b.located}.At(sku, location)
		if level.Available < before.Available && !b.adopting {
			return false
		}
		owes = true
	}
	return owes
}
