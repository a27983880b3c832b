package order

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/httpapi"
)

// pageBytes ends a page of large orders early.
const pageBytes = 2 << 20

var statuses = []Status{Pending, Confirmed, Cancelling, Cancelled, ManualPending}

// listPosition never changes for an order, so no change of status can move it past a cursor.
// The list runs newest first. So an order that commits late either lies ahead, and is met once, or is newer than the walk.
type listPosition struct {
	PlacedAt time.Time      `json:"placed_at"`
	OrderID  events.OrderID `json:"order_id"`
}

func (p listPosition) Validate() error { return p.OrderID.Validate() }

// search selects a page of orders. A field that is zero matches all.
type search struct {
	httpapi.Page[listPosition]
	customer     events.CustomerID
	status       Status
	step         events.StepName
	location     events.Location
	from, before time.Time
}

type orderList struct {
	Orders     []view  `json:"orders"`
	NextCursor *string `json:"next_cursor"`
}

func (a *api) list(r *httpapi.Request) (httpapi.Reply, error) {
	page, err := httpapi.ReadPage[listPosition](r, "customer_id", "status", "step", "location", "placed_from", "placed_before")
	if err != nil {
		return httpapi.Reply{}, err
	}
	s, err := newSearch(page)
	if err != nil {
		return httpapi.Reply{}, httpapi.Errorf(http.StatusBadRequest, "%v", err)
	}
	var found orderList
	err = a.server.Query(r.Context(), func(queries *pgx.Batch) {
		queries.Queue(s.query()).Query(func(rows pgx.Rows) (err error) {
			found, err = s.collect(rows)
			return err
		})
	})
	return httpapi.OK(found), err
}

func newSearch(page httpapi.Page[listPosition]) (search, error) {
	filters := page.Filters
	s := search{Page: page, customer: events.CustomerID(filters.Get("customer_id")), status: Status(filters.Get("status"))}
	// An empty one is refused, or a storefront that lost its customer's id would show everyone's orders.
	if err := s.customer.Validate(); err != nil && filters.Has("customer_id") {
		return s, err
	}
	s.step, s.location = events.StepName(filters.Get("step")), events.Location(filters.Get("location"))
	if err := s.step.Validate(); err != nil && filters.Has("step") {
		return s, err
	}
	if err := s.location.Validate(); err != nil && filters.Has("location") {
		return s, err
	}
	if s.location != "" && s.step == "" {
		return s, errors.New("location needs step")
	}
	if s.status != "" && !slices.Contains(statuses, s.status) {
		return s, fmt.Errorf("status must be one of %s", statuses)
	}
	for name, bound := range map[string]*time.Time{"placed_from": &s.from, "placed_before": &s.before} {
		if asked := filters.Get(name); asked != "" && bound.UnmarshalText([]byte(asked)) != nil {
			return s, errors.New(name + " must be a time such as 2026-01-31T09:00:00Z, with any + written as %2B")
		}
	}
	return s, nil
}

// query names only the conditions in use, since a plan is made once for all values.
// Open and ended orders have indexes of their own. One statement reads both, so an order that ends meanwhile is in exactly one.
func (s search) query() (string, pgx.NamedArgs) {
	args := pgx.NamedArgs{"most": s.Limit + 1}
	var conditions string
	require := func(condition, name string, value any) {
		conditions += " AND " + condition
		args[name] = value
	}
	if s.customer != "" {
		require(`customer_id = @customer`, "customer", string(s.customer))
	}
	if s.status != "" {
		require(`status = @status`, "status", string(s.status))
	}
	if s.step != "" {
		require(`turn = @step AND turn_due IS NOT NULL`, "step", string(s.step))
	}
	if s.location != "" {
		require(Query("leaves_from"), "location", string(s.location))
	}
	if s.Filters.Get("placed_from") != "" {
		require(`placed_at >= @from`, "from", s.from)
	}
	if s.Filters.Get("placed_before") != "" {
		require(`placed_at < @before`, "before", s.before)
	}
	if s.After != nil {
		require(`placed_at <= @after_time`, "after_time", s.After.PlacedAt) // for the index that lacks the id
		require(`(placed_at, order_id) < (@after_time, @after_id)`, "after_id", string(s.After.OrderID))
	}
	const newest = ` ORDER BY placed_at DESC, order_id DESC LIMIT @most`
	var kinds []string
	for _, kind := range s.kinds() {
		kinds = append(kinds, `(SELECT placed_at, order_id FROM orders WHERE `+kind+conditions+newest+`)`)
	}
	return `SELECT o.* FROM (SELECT * FROM (` + strings.Join(kinds, " UNION ALL ") + `) AS kinds` + newest + `) AS page,
		LATERAL (SELECT ` + rowColumns + `, content FROM orders WHERE order_id = page.order_id LIMIT 1) AS o
		ORDER BY page.placed_at DESC, page.order_id DESC`, args
}

// kinds returns the conditions of the indexes that can hold a match.
func (s search) kinds() []string {
	const hasEnded = `status IN ('CONFIRMED', 'CANCELLED')`
	switch {
	case s.step != "":
		return []string{isOpen}
	case s.status == "":
		return []string{isOpen, hasEnded}
	case s.status.final():
		return []string{hasEnded}
	}
	return []string{isOpen}
}

func (s search) collect(rows pgx.Rows) (orderList, error) {
	list := orderList{Orders: []view{}}
	var last listPosition
	var bytes int
	for rows.Next() {
		if len(list.Orders) == s.Limit || bytes > pageBytes {
			list.NextCursor = httpapi.Cursor(last)
			break
		}
		for _, column := range rows.RawValues() {
			bytes += len(column)
		}
		order, err := scanRow(rows)
		if err != nil {
			return list, err
		}
		list.Orders = append(list.Orders, order.view(nil))
		last = listPosition{order.placedAt.UTC(), order.Content.OrderID}
	}
	return list, rows.Err()
}
