package inventory

import (
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
)

// loadSites takes no lock: a batch that began before a location was closed may still take from it.
func (b *book) loadSites(queries *pgx.Batch) {
	var site Site
	queries.Queue(`SELECT location, priority, closed FROM locations ORDER BY priority, location`).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{(*string)(&site.Location), &site.Priority, &site.Closed}, func() error {
			b.sites = append(b.sites, site)
			return nil
		})
		return err
	})
}

func (b *book) loadLocationChanges(queries *pgx.Batch, wanted []usedReference) {
	var used usedReference
	references, locations := columnsOf(wanted)
	queries.Queue(`SELECT reference, location FROM unnest($1::text[], $2::text[]) AS u (reference, location)
		JOIN location_changes USING (reference, location)`, references, locations).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&used.reference, &used.key}, func() error {
			b.locationsSet[used] = true
			return nil
		})
		return err
	})
}

func (b *book) loadTransfers(queries *pgx.Batch, wanted []usedReference) {
	var t events.TransferStock
	references, skus := columnsOf(wanted)
	queries.Queue(`SELECT t.* FROM unnest($1::text[], $2::text[]) AS u (reference, sku), LATERAL (
			SELECT reference, sku, quantity, source, destination FROM stock_transfers
			WHERE (reference, sku) = (u.reference, u.sku) LIMIT 1) AS t`,
		references, skus).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&t.Reference, &t.SKU, &t.Quantity, &t.From, &t.To}, func() error {
			b.transferred[usedReference{t.Reference, t.Key()}] = t
			return nil
		})
		return err
	})
}

func columnsOf(all []usedReference) (references, keys []string) {
	for _, used := range all {
		references = append(references, string(used.reference))
		keys = append(keys, used.key)
	}
	return references, keys
}

func (b *book) storeLocations(writes *pgx.Batch) {
	for _, set := range b.locationChanges {
		writes.Queue(`INSERT INTO locations (location, priority, closed) VALUES ($1, $2, $3)
			ON CONFLICT (location) DO UPDATE SET priority = excluded.priority, closed = excluded.closed`,
			set.Key(), set.Priority, set.Closed)
		writes.Queue(`INSERT INTO location_changes (location, reference, priority, closed, actor) VALUES ($1, $2, $3, $4, $5)`,
			set.Key(), string(set.Reference), set.Priority, set.Closed, set.By)
	}
}

func (b *book) insertTransfers(writes *pgx.Batch) {
	var references, skus, sources, destinations, reasons, actors, refusals []string
	var quantities []int64
	for _, t := range b.transfers {
		references = append(references, string(t.Reference))
		skus = append(skus, string(t.SKU))
		quantities = append(quantities, t.Quantity)
		sources = append(sources, string(t.From))
		destinations = append(destinations, string(t.To))
		reasons = append(reasons, t.Reason)
		actors = append(actors, t.By)
		refusals = append(refusals, t.Refusal)
	}
	if len(references) > 0 {
		writes.Queue(`INSERT INTO stock_transfers (reference, sku, quantity, source, destination, reason, actor, refusal)
			SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[])`,
			references, skus, quantities, sources, destinations, reasons, actors, refusals)
	}
}
