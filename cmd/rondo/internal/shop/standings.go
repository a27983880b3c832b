package shop

import (
	"context"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
)

// standing is the three services' rows of one order. A missing row has no status.
type standing struct {
	id    events.OrderID
	order orderStanding
	stock stockStanding
	money moneyStanding
}

type orderStanding struct {
	ID     events.OrderID
	Status order.Status
	Total  int64
	// Since is when it was placed, or for a confirmed one when it last changed.
	Since   time.Time
	Returns []order.Return
}

type stockStanding struct {
	ID       events.OrderID
	Status   inventory.Status
	Restocks []inventory.Restock
}

type moneyStanding struct {
	ID      events.OrderID
	Status  payment.Status
	Total   int64
	Since   time.Time
	Refunds map[events.Reference]payment.Refund
}

var (
	orderStandings = report[orderStanding]{
		service: order.Name, doing: "read orders", sql: `SELECT * FROM order_standings(@after, @ids, @limit)`,
	}
	stockStandings = report[stockStanding]{
		service: inventory.Name, doing: "read reservations",
		sql: `SELECT * FROM reservation_standings(@after, @ids, @limit)`,
	}
	moneyStandings = report[moneyStanding]{
		service: payment.Name, doing: "read payments", sql: `SELECT * FROM payment_standings(@after, @ids, @limit)`,
	}
)

const pageSize = 10_000

// page is about pageSize orders after an id, or with ids all of those.
type page struct {
	after events.OrderID
	ids   []string
}

func (p page) args() pgx.NamedArgs {
	return pgx.NamedArgs{"after": p.after, "ids": p.ids, "limit": p.limit()}
}

// limit is the number of rows at which a table may have more. No table has that many for a list of ids.
func (p page) limit() int { return max(pageSize, len(p.ids)+1) }

// standings is a page of orders.
type standings struct {
	byID  map[events.OrderID]*standing
	limit int
	// last is the last id that all three tables were read up to. It is empty if they were read to the end.
	last events.OrderID
}

// readStandings reads the orders before the participants: an order ends
// only after they have acted, so an ended order is never ahead of them.
func readStandings(ctx context.Context, tools *admin.Tools, p page) (standings, error) {
	s := standings{byID: map[events.OrderID]*standing{}, limit: p.limit()}
	orders, err := orderStandings.all(ctx, tools, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range orders {
		s.add(i, row.ID).order = row
	}
	reservations, err := stockStandings.all(ctx, tools, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range reservations {
		s.add(i, row.ID).stock = row
	}
	payments, err := moneyStandings.all(ctx, tools, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range payments {
		s.add(i, row.ID).money = row
	}
	maps.DeleteFunc(s.byID, func(id events.OrderID, _ *standing) bool { return s.last != "" && id > s.last })
	return s, nil
}

// add takes the id at an index of one table's rows, and returns that order's standing.
func (s *standings) add(index int, id events.OrderID) *standing {
	tableGoesOn := index+1 == s.limit
	if tableGoesOn && (s.last == "" || id < s.last) {
		s.last = id
	}
	if s.byID[id] == nil {
		s.byID[id] = &standing{id: id}
	}
	return s.byID[id]
}
