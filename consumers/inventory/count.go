package inventory

import (
	"cmp"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/rondo/rondo/events"
)

// shelf is a SKU at a location.
type shelf struct {
	sku      events.SKU
	location events.Location
}

// counts is the part of a book that knows what happened after each of its counts was taken.
type counts struct {
	stored map[time.Time]map[shelf]sinceCount
	// moved and recounted are what the batch itself has done so far.
	moved     map[shelf]int64
	recounted map[shelf]time.Time
}

// load must follow the locks of the SKUs.
func (c *counts) load(queries *pgx.Batch, all []movement) {
	skus := map[time.Time][]string{}
	for _, m := range all {
		if !m.countedAt.IsZero() {
			skus[m.countedAt.UTC()] = append(skus[m.countedAt.UTC()], string(m.sku))
		}
	}
	if len(skus) == 0 {
		return
	}
	c.stored, c.moved, c.recounted = map[time.Time]map[shelf]sinceCount{}, map[shelf]int64{}, map[shelf]time.Time{}
	for at, skus := range skus {
		c.stored[at] = map[shelf]sinceCount{}
		queries.Queue(`SELECT * FROM shelf_changes($1, $2)`, skus, at).Query(func(rows pgx.Rows) error {
			var where shelf
			var change int64
			var recounted pgtype.Timestamptz
			_, err := pgx.ForEachRow(rows, []any{&where.sku, &where.location, &change, &recounted}, func() error {
				c.stored[at][where] = sinceCount{change, recounted.Time}
				return nil
			})
			return err
		})
	}
}

func (c *counts) since(m movement) sinceCount {
	if m.countedAt.IsZero() {
		return sinceCount{}
	}
	where := shelf{m.sku, m.location}
	since := c.stored[m.countedAt.UTC()][where]
	since.change += c.moved[where]
	if later := c.recounted[where]; later.After(m.countedAt) {
		since.recountedAt = later
	}
	return since
}

// note takes in a change that is about to be applied to a state.
func (c *counts) note(before State, change Change) {
	if c.stored == nil {
		return
	}
	if m := change.movement; m.kind == count {
		if m.refusal == "" {
			c.recounted[shelf{m.sku, m.location}] = cmp.Or(m.countedAt, before.Now)
		}
		return
	}
	after := State{Stock: change.Stock, Located: change.Located}
	for sku := range change.Stock {
		for _, site := range before.sites() {
			was, is := before.At(sku, site.Location), after.At(sku, site.Location)
			c.moved[shelf{sku, site.Location}] += is.Available + is.Reserved - was.Available - was.Reserved
		}
	}
}
