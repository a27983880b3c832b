package reconcile

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

// standing is the three services' rows of one order. A missing row has no status.
type standing struct {
	id    events.OrderID
	order orderStanding
	stock stockStanding
	money moneyStanding
	// steps has each step on its route that could be seen.
	steps map[events.StepName]step.Status
	// owingUndo lists those that refused it, and have yet to undo their endpoint's part.
	owingUndo []events.StepName
	sight     sight
}

// sight holds the consumers whose own tables can be compared.
type sight map[string]bool

func lookAt(all []admin.Consumer) sight {
	s := sight{}
	for _, c := range all {
		s[c.Name] = c.Err == nil && !c.IsExternal()
	}
	return s
}

// fullSight leaves out only those that are not built on Rondo, so reading one that is down fails, and says why.
func fullSight(ctx context.Context, tools *general.Tools) (sight, error) {
	all, err := shop.AllConsumers(ctx, tools)
	s := sight{}
	for _, c := range all {
		s[c.Name] = !c.IsExternal()
	}
	return s, err
}

type orderStanding struct {
	ID       events.OrderID
	Status   order.Status
	Total    int64
	Currency events.Currency
	// Since is when it was placed or, if it is confirmed or has steps, when it last changed.
	Since    time.Time
	Returns  []order.Return
	Progress *order.Progress // nil without steps
	Turn     events.StepName
	TurnDue  *time.Time
}

type stockStanding struct {
	ID       events.OrderID
	Status   inventory.Status
	Restocks []inventory.Restock
}

func (s stockStanding) hasRestocked(reference events.Reference) bool {
	return slices.ContainsFunc(s.Restocks, func(back inventory.Restock) bool { return back.Reference == reference })
}

type stepStanding struct {
	ID       events.OrderID
	Status   step.Status
	OwesUndo bool
}

type moneyStanding struct {
	ID      events.OrderID
	Status  payment.Status
	Total   int64
	Since   time.Time
	Refunds map[events.Reference]payment.Refund
}

var (
	orderStandings = shop.Query[orderStanding]{
		Service: order.Name, Doing: "read orders", SQL: order.Query("order_standings"),
	}
	stockStandings = shop.Query[stockStanding]{
		Service: inventory.Name, Doing: "read reservations",
		SQL: inventory.Query("reservation_standings"),
	}
	moneyStandings = shop.Query[moneyStanding]{
		Service: payment.Name, Doing: "read payments", SQL: payment.Query("payment_standings"),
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
	sight sight
	limit int
	// last is the last id that all three tables were read up to. It is empty if they were read to the end.
	last events.OrderID
}

// readStandings reads the orders before the participants: an order ends
// only after they have acted, so an ended order is never ahead of them.
func readStandings(ctx context.Context, tools *general.Tools, sight sight, p page) (standings, error) {
	s := standings{byID: map[events.OrderID]*standing{}, sight: sight, limit: p.limit()}
	orders, err := orderStandings.All(ctx, tools, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range orders {
		s.add(i, row.ID).order = row
	}
	reservations, err := inSight(ctx, stockStandings, tools, sight, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range reservations {
		s.add(i, row.ID).stock = row
	}
	payments, err := inSight(ctx, moneyStandings, tools, sight, p.args())
	if err != nil {
		return s, err
	}
	for i, row := range payments {
		s.add(i, row.ID).money = row
	}
	maps.DeleteFunc(s.byID, func(id events.OrderID, _ *standing) bool { return s.last != "" && id > s.last })
	return s, s.readSteps(ctx, tools)
}

// inSight is all, with no rows from a service that cannot be compared.
func inSight[Row any](ctx context.Context, r shop.Query[Row], tools *general.Tools, s sight, args pgx.NamedArgs) ([]Row, error) {
	if !s[r.Service] {
		return nil, nil
	}
	return r.All(ctx, tools, args)
}

// readSteps asks each step about the orders that have it on their route.
func (s *standings) readSteps(ctx context.Context, tools *general.Tools) error {
	byStep := map[events.StepName][]string{}
	for id, one := range s.byID {
		if one.order.Progress == nil {
			continue
		}
		one.steps = map[events.StepName]step.Status{}
		for _, name := range one.route().Steps() {
			if s.sight[string(name)] {
				byStep[name] = append(byStep[name], string(id))
				one.steps[name] = ""
			}
		}
	}
	for name, ids := range byStep {
		turns := shop.Query[stepStanding]{
			Service: string(name), Doing: "read its orders", SQL: step.Standings,
		}
		err := turns.Each(ctx, tools, pgx.NamedArgs{"ids": ids}, func(row stepStanding) error {
			s.byID[row.ID].steps[name] = row.Status
			if row.OwesUndo {
				s.byID[row.ID].owingUndo = append(s.byID[row.ID].owingUndo, name)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s standing) route() events.Route {
	if s.order.Progress == nil {
		return nil
	}
	return s.order.Progress.Route
}

// add takes the id at an index of one table's rows, and returns that order's standing.
func (s *standings) add(index int, id events.OrderID) *standing {
	tableGoesOn := index+1 == s.limit
	if tableGoesOn && (s.last == "" || id < s.last) {
		s.last = id
	}
	if s.byID[id] == nil {
		s.byID[id] = &standing{id: id, sight: s.sight}
	}
	return s.byID[id]
}
