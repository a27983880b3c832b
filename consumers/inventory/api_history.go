package inventory

import (
	"context"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// historyPosition is a change, by its place in stock_index. It carries the units
// that were available before it, which spares a deep page the sum of all later ones.
type historyPosition struct {
	Entry     int64            `json:"entry"`
	Reference events.Reference `json:"reference"`
	Available int64            `json:"available"`
}

func (p historyPosition) Validate() error { return p.Reference.Validate() }

// changeView is a change to the available units. Its reference is an order's id, or that of a movement.
type changeView struct {
	At             time.Time        `json:"at"`
	Cause          string           `json:"cause"`
	Reference      events.Reference `json:"reference"`
	Note           string           `json:"note"`
	Change         int64            `json:"change"`
	AvailableAfter int64            `json:"available_after"`
	Locations      []locatedChange  `json:"locations"`
}

// locatedChange is one location's part in a change.
type locatedChange struct {
	Location events.Location `json:"location"`
	Change   int64           `json:"change"`
}

type storedChange struct {
	changeView
	Entry int64 `json:"entry"`
}

type changeList struct {
	Changes    []changeView `json:"changes"`
	NextCursor *string      `json:"next_cursor"`
}

func (a api) history(r *httpapi.Request) (httpapi.Reply, error) {
	sku, err := skuIn(r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	page, err := httpapi.ReadPage[historyPosition](r)
	if err != nil {
		return httpapi.Reply{}, err
	}
	position := historyPosition{Entry: math.MaxInt64}
	if page.After != nil {
		position = *page.After
	}
	changes, available, err := a.readChanges(r.Context(), sku, position, page.Limit+1)
	if err != nil {
		return httpapi.Reply{}, err
	}
	if page.After == nil {
		position.Available = available
	}
	list := changeList{Changes: []changeView{}}
	for _, c := range changes[:min(len(changes), page.Limit)] {
		c.At, c.AvailableAfter = c.At.UTC(), position.Available
		list.Changes = append(list.Changes, c.changeView)
		position = historyPosition{c.Entry, c.Reference, position.Available - c.Change}
	}
	if len(changes) > page.Limit {
		list.NextCursor = httpapi.Cursor(position)
	}
	return httpapi.OK(list), nil
}

// historyQuery reads the available units and the changes before a position in one statement, so that they agree.
// Without the tables' collation, it would read every SKU's movement under a reference.
const historyQuery = `SELECT (SELECT available FROM stock WHERE sku = $1), (
	SELECT json_agg(page ORDER BY i.id DESC, i.reference DESC) FROM (
		SELECT id, at, cause, location, reference FROM stock_index, unnest(refs) AS reference
		WHERE sku = $1 AND id <= $2 AND (id, reference) < ($2, $3) ORDER BY id DESC, reference DESC LIMIT $4
	) AS i, LATERAL (
		SELECT i.id AS entry, i.at, i.cause, i.reference, sum(change) AS change, min(note) AS note,
			json_agg(json_build_object('location', location, 'change', change) ORDER BY change, location) AS locations
		FROM (
			SELECT c.location, sum(c.available) AS change, string_agg(DISTINCT c.note, '; ') AS note
			FROM stock_changes() AS c
			WHERE (c.sku, c.reference, c.at, c.cause) = ($1 COLLATE "C", i.reference, i.at, i.cause)
				AND c.location = coalesce(i.location, c.location)
			GROUP BY c.location
		) AS parts
	) AS page)`

func (a api) readChanges(
	ctx context.Context, sku events.SKU, before historyPosition, most int,
) (changes []storedChange, available int64, _ error) {
	var level *int64
	err := a.server.Query(ctx, func(queries *pgx.Batch) {
		queries.Queue(historyQuery, sku, before.Entry, before.Reference, most).
			QueryRow(func(found pgx.Row) error { return found.Scan(&level, &changes) })
	})
	switch {
	case err != nil:
		return nil, 0, err
	case level == nil:
		return nil, 0, errNoSKU
	}
	return changes, *level, nil
}
