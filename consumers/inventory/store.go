package inventory

import (
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// Load implements consumers.Book.
func (b *book) Load(queries *pgx.Batch) {
	n := needsOf(b.messages)
	if len(n.orders) > 0 {
		b.loadReservations(queries, n.orders)
	}
	b.tokens.Load(queries, n.tokens)
	if len(n.movements) > 0 {
		b.loadMovements(queries, n.movements)
	}
	if len(n.transfers) > 0 {
		b.loadTransfers(queries, n.transfers)
	}
	if len(n.locationChanges) > 0 {
		b.loadLocationChanges(queries, n.locationChanges)
	}
	if n.sites {
		b.loadSites(queries)
	}
	b.lockStock(queries, slices.Collect(maps.Keys(n.skus)), n.reservedOrders)
	b.counts.load(queries, n.movements)
}

func (b *book) loadReservations(queries *pgx.Batch, orders []string) {
	var order string
	var r Reservation
	var resolution *events.Resolution
	columns := []any{&order, (*string)(&r.Status), &r.Items, &r.Allocation, &r.Restocks, &resolution}
	queries.Queue(`SELECT order_id, status, items, allocation, restocks, resolution FROM reservations WHERE order_id = ANY($1)`,
		orders).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, columns, func() error {
			if resolution != nil {
				r.Resolution, resolution = *resolution, nil
			}
			b.reservations[events.OrderID(order)] = r
			r = Reservation{}
			return nil
		})
		return err
	})
}

func (b *book) loadMovements(queries *pgx.Batch, wanted []movement) {
	var references, skus, locations []string
	for _, m := range wanted {
		references = append(references, string(m.Reference))
		skus = append(skus, string(m.sku))
		locations = append(locations, string(m.location))
	}
	var m movement
	queries.Queue(`SELECT m.* FROM unnest($1::text[], $2::text[], $3::text[]) AS u (reference, sku, location), LATERAL (
			SELECT reference, sku, location, kind, asked, actor FROM movements
			WHERE (reference, sku, location) = (u.reference, u.sku, u.location) LIMIT 1) AS m`,
		references, skus, locations).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&m.Reference, &m.sku, &m.location, &m.kind, &m.asked, &m.By}, func() error {
			b.earlier[m.id()] = m
			return nil
		})
		return err
	})
}

// lockStock takes some SKUs and those that some orders have reserved, sorted, so that copies cannot deadlock.
// A SKU without a row is created only under its own key's lock.
func (b *book) lockStock(queries *pgx.Batch, skus, orders []string) {
	var sku string
	var l Level
	var levels Levels
	// With = ANY on stock, PostgreSQL would go through the whole list again for each row that another copy had changed.
	queries.Queue(`SELECT s.* FROM (
			SELECT unnest($1::text[]) COLLATE "C" AS sku
			UNION SELECT item->>'sku' FROM reservations, json_array_elements(items) AS item WHERE order_id = ANY($2)
			ORDER BY sku) AS wanted,
		LATERAL (SELECT sku, available, reserved, sold, removed, locations FROM stock WHERE sku = wanted.sku FOR UPDATE) AS s`,
		skus, orders).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&sku, &l.Available, &l.Reserved, &l.Sold, &l.Removed, &levels}, func() error {
			b.stock[events.SKU(sku)] = l
			if levels != nil {
				b.located[events.SKU(sku)] = levels
			}
			levels = nil
			return nil
		})
		return err
	})
}

// Store implements consumers.Book.
func (b *book) Store(writes *pgx.Batch) {
	b.insertReservations(writes)
	b.updateReservations(writes)
	b.storeStock(writes)
	b.insertMovements(writes)
	b.insertTransfers(writes)
	b.storeLocations(writes)
	b.tokens.Store(writes)
}

func (b *book) insertReservations(writes *pgx.Batch) {
	var orders, statuses, refusals []string
	var items, allocations, short, resolutions [][]byte
	var made, changed []time.Time
	for order, hadRow := range b.changedOrders {
		if r := b.reservations[order]; !hadRow {
			at := b.lifetimeOf(order)
			made, changed = append(made, at.made), append(changed, at.changed)
			orders = append(orders, string(order))
			statuses = append(statuses, string(r.Status))
			items = append(items, jsonIf(r.Items != nil, r.Items))
			allocations = append(allocations, jsonIf(r.Allocation != nil, r.Allocation))
			refusals = append(refusals, r.Refusal)
			short = append(short, jsonIf(r.Short != nil, r.Short))
			resolutions = append(resolutions, jsonIf(r.Resolution.As != "", r.Resolution))
		}
	}
	if len(orders) > 0 {
		writes.Queue(`INSERT INTO reservations (order_id, status, items, short, resolution, allocation, refusal, created_at, updated_at)
			SELECT * FROM unnest($1::text[], $2::text[], $3::json[], $4::json[], $5::json[], $6::json[], $7::text[], $8::timestamptz[], $9::timestamptz[])`,
			orders, statuses, items, short, resolutions, allocations, refusals, made, changed)
	}
}

// updateReservations makes one statement for each state that the batch's orders come to, which needs no join.
func (b *book) updateReservations(writes *pgx.Batch) {
	type end struct {
		status Status
		by     events.Resolution
		at     time.Time
	}
	byEnd := map[end][]string{}
	for order, hadRow := range b.changedOrders {
		r := b.reservations[order]
		if to := (end{r.Status, r.Resolution, b.lifetimeOf(order).changed}); hadRow {
			byEnd[to] = append(byEnd[to], string(order))
		}
		if r.Restocks != nil {
			writes.Queue(`UPDATE reservations SET restocks = $2 WHERE order_id = $1`, order, r.Restocks)
		}
	}
	for to, orders := range byEnd {
		writes.Queue(`UPDATE reservations SET status = $2, resolution = $3, updated_at = $4 WHERE order_id = ANY($1) AND status <> $2`,
			orders, string(to.status), jsonIf(to.by.As != "", to.by), to.at)
	}
}

func (b *book) storeStock(writes *pgx.Batch) {
	var skus []string
	var available, reserved, sold, removed []int64
	var owing []bool
	var locations [][]byte
	for sku, mayOwe := range b.changedSKUs {
		level := b.stock[sku]
		skus = append(skus, string(sku))
		available = append(available, level.Available)
		reserved = append(reserved, level.Reserved)
		sold = append(sold, level.Sold)
		removed = append(removed, level.Removed)
		owing = append(owing, mayOwe)
		locations = append(locations, jsonIf(b.located[sku] != nil, b.located[sku]))
	}
	if len(skus) > 0 {
		writes.Queue(`INSERT INTO stock (sku, available, reserved, sold, removed, owing, locations)
			SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::boolean[], $7::jsonb[])
			ON CONFLICT (sku) DO UPDATE SET available = excluded.available, reserved = excluded.reserved,
				sold = excluded.sold, removed = excluded.removed, owing = excluded.owing, locations = excluded.locations`,
			skus, available, reserved, sold, removed, owing, locations)
	}
}

func (b *book) insertMovements(writes *pgx.Batch) {
	var references, skus, locations, kinds, reasons, actors, refusals []string
	var asked, changes []int64
	var times, counted []*time.Time
	for _, m := range b.movements {
		references = append(references, string(m.Reference))
		skus = append(skus, string(m.sku))
		locations = append(locations, string(m.location))
		kinds = append(kinds, string(m.kind))
		asked = append(asked, m.asked)
		times, counted = append(times, m.backdated), append(counted, nil)
		if !m.countedAt.IsZero() && m.countedAt.Before(b.now) {
			counted[len(counted)-1] = &m.countedAt
		}
		changes = append(changes, m.change)
		reasons = append(reasons, m.Reason)
		actors = append(actors, m.By)
		refusals = append(refusals, m.refusal)
	}
	if len(references) > 0 {
		const columns = `reference, sku, kind, asked, change, reason, actor, refusal, counted_at`
		writes.Queue(`WITH made AS (
				SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::text[], $7::text[], $8::text[],
					$9::timestamptz[], $10::text[], $11::timestamptz[]) AS u (`+columns+`, location, at)
			), elsewhere AS (
				INSERT INTO located_movements (`+columns+`, location, at)
				SELECT `+columns+`, location, coalesce(at, now()) FROM made WHERE location <> 'default'
			)
			INSERT INTO stock_movements (`+columns+`, at) SELECT `+columns+`, coalesce(at, now()) FROM made WHERE location = 'default'`,
			references, skus, kinds, asked, changes, reasons, actors, refusals, counted, locations, times)
	}
}

// jsonIf returns a json column's value, or NULL.
func jsonIf[T []events.Item | []events.Shortage | events.Resolution | events.Allocation | Levels](present bool, value T) []byte {
	if !present {
		return nil
	}
	encoded, _ := json.Marshal(value) // plain data always encodes
	return encoded
}
