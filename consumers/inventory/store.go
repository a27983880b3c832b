package inventory

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
)

type movementID struct {
	reference events.Reference
	sku       events.SKU
}

// book is what one batch reads and changes. The runtime holds the locks of its orders.
type book struct {
	reservations map[events.OrderID]Reservation
	earlier      map[movementID]movement
	stock        map[events.SKU]Level
	tokens       inbox.Tokens
	now          time.Time

	changedOrders map[events.OrderID]bool // true if it had a row
	changedSKUs   map[events.SKU]bool     // true if it may be below zero
	movements     []movement
}

func load(ctx context.Context, tx pgx.Tx, messages []*events.Message) (*book, error) {
	b := &book{
		reservations: map[events.OrderID]Reservation{}, earlier: map[movementID]movement{}, stock: map[events.SKU]Level{},
		changedOrders: map[events.OrderID]bool{}, changedSKUs: map[events.SKU]bool{}, now: time.Now().UTC(),
	}
	var orders []string
	var tokens []events.Token
	var movements []movement
	skus := map[events.SKU]bool{}
	need := func(items []events.Item) {
		for _, item := range items {
			skus[item.SKU] = true
		}
	}
	for _, message := range messages {
		if m, found := movementIn(message.Data); found {
			movements, skus[m.sku] = append(movements, m), true
			continue
		}
		orders = append(orders, message.Data.Key())
		switch m := message.Data.(type) {
		case events.OrderPlaced:
			for _, line := range m.Lines {
				skus[line.SKU] = true
			}
		case events.StockReserved:
			need(m.Items)
		case events.ReleaseStock, events.ResolveStock, events.StockReleased:
			tokens = append(tokens, events.ReleaseToken(events.OrderID(m.Key())))
		}
	}

	var batch pgx.Batch
	var order string
	var r Reservation
	batch.Queue(`SELECT order_id, status, items, restocks FROM reservations WHERE order_id = ANY($1)`, orders).Query(pg.Each(func() {
		need(r.Items)
		b.reservations[events.OrderID(order)], r = r, Reservation{}
	}, &order, (*string)(&r.Status), &r.Items, &r.Restocks))
	b.tokens.Load(&batch, tokens)
	if len(movements) > 0 {
		var m movement
		batch.Queue(`SELECT m.* FROM unnest($1::text[], $2::text[]) AS u (reference, sku),
			LATERAL (SELECT reference, sku, kind, asked FROM stock_movements WHERE (reference, sku) = (u.reference, u.sku) LIMIT 1) AS m`,
			pg.Column(movements, func(m movement) string { return string(m.Reference) }),
			pg.Column(movements, func(m movement) string { return string(m.sku) }),
		).Query(pg.Each(func() { b.earlier[movementID{m.Reference, m.sku}] = m }, &m.Reference, &m.sku, &m.kind, &m.asked))
	}
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return nil, err
	}

	// Sorted, so that copies cannot deadlock. A SKU without a row is created only under its own key's lock.
	// With = ANY, PostgreSQL would go through the whole list again for each row that another copy had changed.
	var sku string
	var l Level
	rows, _ := tx.Query(ctx, `SELECT s.* FROM unnest($1::text[]) AS u (sku),
		LATERAL (SELECT sku, available, reserved, sold, removed FROM stock WHERE sku = u.sku FOR UPDATE) AS s`, pg.Strings(slices.Sorted(maps.Keys(skus))))
	return b, pg.Each(func() { b.stock[events.SKU(sku)] = l }, &sku, &l.Available, &l.Reserved, &l.Sold, &l.Removed)(rows)
}

func (b *book) state(message events.Payload) State {
	if m, found := movementIn(message); found {
		return State{earlier: b.earlier[movementID{m.Reference, m.sku}], Stock: b.stock}
	}
	order := events.OrderID(message.Key())
	return State{Reservation: b.reservations[order], Compensated: b.tokens.Claimed(events.ReleaseToken(order)), Stock: b.stock, Now: b.now}
}

func (b *book) apply(order events.OrderID, c Change, adopting bool) {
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
		b.earlier[movementID{m.Reference, m.sku}], b.movements = m, append(b.movements, m)
	}
	for sku, level := range c.Stock {
		b.changedSKUs[sku] = level.Available < 0 && (adopting || b.stock[sku].Available < 0 && b.stock[sku].Available <= level.Available)
		b.stock[sku] = level
	}
}

func (b *book) store(ctx context.Context, tx pgx.Tx) error {
	var batch pgx.Batch
	now, byStored := b.now, pg.Group(slices.Collect(maps.Keys(b.changedOrders)), func(id events.OrderID) bool { return b.changedOrders[id] })
	if orders := byStored[false]; orders != nil {
		rows := pg.Column(orders, func(id events.OrderID) Reservation { return b.reservations[id] })
		batch.Queue(`INSERT INTO reservations (order_id, status, items, short, resolution, created_at, updated_at)
			SELECT *, $6, $6 FROM unnest($1::text[], $2::text[], $3::json[], $4::json[], $5::json[])`,
			pg.Strings(orders),
			pg.Column(rows, func(r Reservation) string { return string(r.Status) }),
			pg.Column(rows, func(r Reservation) []byte { return pg.JSON(r.Items) }),
			pg.Column(rows, func(r Reservation) []byte { return pg.JSON(r.Short) }),
			pg.Column(rows, func(r Reservation) []byte { return pg.JSON(r.Resolution) }),
			now)
	}
	type end struct {
		status Status
		by     events.Resolution
	}
	for to, orders := range pg.Group(byStored[true], func(id events.OrderID) end { return end{b.reservations[id].Status, b.reservations[id].Resolution} }) {
		batch.Queue(`UPDATE reservations SET status = $2, resolution = $3, updated_at = $4 WHERE order_id = ANY($1) AND status <> $2`, pg.Strings(orders), to.status, pg.JSON(to.by), now)
	}
	for id := range b.changedOrders {
		if restocks := b.reservations[id].Restocks; restocks != nil {
			batch.Queue(`UPDATE reservations SET restocks = $2 WHERE order_id = $1`, id, pg.JSON(restocks))
		}
	}
	if skus := slices.Collect(maps.Keys(b.changedSKUs)); len(skus) > 0 {
		levels := pg.Column(skus, func(sku events.SKU) Level { return b.stock[sku] })
		batch.Queue(`INSERT INTO stock (sku, available, reserved, sold, removed, owing)
			SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::boolean[])
			ON CONFLICT (sku) DO UPDATE SET available = excluded.available, reserved = excluded.reserved, sold = excluded.sold, removed = excluded.removed, owing = excluded.owing`,
			pg.Strings(skus),
			pg.Column(levels, func(l Level) int64 { return l.Available }),
			pg.Column(levels, func(l Level) int64 { return l.Reserved }),
			pg.Column(levels, func(l Level) int64 { return l.Sold }),
			pg.Column(levels, func(l Level) int64 { return l.Removed }),
			pg.Column(skus, func(sku events.SKU) bool { return b.changedSKUs[sku] }))
	}
	if len(b.movements) > 0 {
		batch.Queue(`INSERT INTO stock_movements (reference, sku, kind, asked, change, reason, actor, refusal)
			SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::text[], $7::text[], $8::text[])`,
			pg.Column(b.movements, func(m movement) string { return string(m.Reference) }),
			pg.Column(b.movements, func(m movement) string { return string(m.sku) }),
			pg.Column(b.movements, func(m movement) string { return string(m.kind) }),
			pg.Column(b.movements, func(m movement) int64 { return m.asked }),
			pg.Column(b.movements, func(m movement) int64 { return m.change }),
			pg.Column(b.movements, func(m movement) string { return m.Reason }),
			pg.Column(b.movements, func(m movement) string { return m.By }),
			pg.Column(b.movements, func(m movement) string { return m.refusal }))
	}
	b.tokens.Store(&batch)
	return pg.Send(ctx, tx, &batch)
}
