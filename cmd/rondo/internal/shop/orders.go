package shop

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Orders lists and finds orders.
type Orders struct{ Tools *general.Tools }

// Order is a row of the order list.
type Order struct {
	OrderID    events.OrderID    `json:"order_id"`
	Status     order.Status      `json:"status"`
	Reason     events.Reason     `json:"reason"`
	Awaiting   order.Step        `json:"awaiting,omitempty"`
	CustomerID events.CustomerID `json:"customer_id"`
	Currency   events.Currency   `json:"currency"`
	Total      events.Decimal    `json:"total" db:"-"`
	Minor      int64             `json:"-"`
	Returned   events.Decimal    `json:"returned" db:"-"` // refunded by its returns
	Returns    []order.Return    `json:"returns,omitempty"`
	Archived   bool              `json:"archived,omitempty"`
	Digest     uuid.UUID         `json:"-"`
	PlacedAt   time.Time         `json:"placed_at"`
	UpdatedAt  time.Time         `json:"updated_at"`
	// Step is the one that refused or timed out, if one did. Cause is why it refused.
	Step  events.StepName `json:"step,omitempty" db:"-"`
	Cause string          `json:"cause,omitempty" db:"-"`
	// Turn is whose success a pending order with steps awaits. A step's limit ends at TurnDue.
	Turn    events.StepName `json:"turn,omitempty" db:"-"`
	TurnDue *time.Time      `json:"turn_due,omitempty" db:"-"`
	// Unchecked names the steps that it went on without.
	Unchecked []events.StepName `json:"unchecked,omitempty" db:"-"`
}

// routedOrder is an order with how far it has come on its route.
type routedOrder struct {
	Order
	Progress order.Progress
	InTurn   events.StepName
	Due      *time.Time
}

func (r routedOrder) summary() Order {
	row := r.Order
	row.Total = row.Money().Decimal()
	row.Returned = row.returned().Decimal()
	row.Step, row.Cause = r.Progress.CausedBy, r.Progress.Cause
	row.Turn, row.TurnDue, row.Unchecked = r.InTurn, r.Due, r.Progress.Unchecked
	return row
}

// Money returns what the order costs.
func (row Order) Money() events.Money { return events.Money{Minor: row.Minor, Currency: row.Currency} }

func (row Order) returned() events.Money {
	sum := events.Money{Currency: row.Currency}
	for _, r := range row.Returns {
		if r.Status == order.Returned {
			sum.Minor += r.Refund.Minor
		}
	}
	return sum
}

// OrderFilter selects orders. Empty fields match all.
type OrderFilter struct {
	Status   order.Status
	Reason   events.Reason
	Customer events.CustomerID
	// Step is the one whose turn it is.
	Step events.StepName
	// Location is one that an order at that step leaves from.
	Location events.Location
	// Prefix starts the order's id.
	Prefix string
	// After is the last order of the page before.
	After events.OrderID
	// AfterDue is when its step's limit ended, as that page showed it.
	AfterDue time.Time
	// Placed is when. Only List heeds it.
	Placed Period
}

// Purchase is an order with its content, which has no lines once it is archived.
type Purchase struct {
	Order
	Content events.Order
}

var (
	routedByIDs = Query[routedOrder]{
		Service: order.Name, Doing: "read orders",
		SQL: order.Query("routed_orders_by_id"),
	}
	ordersByID = Query[Order]{
		Service: order.Name, Doing: "read orders", SQL: order.Query("orders_by_id"),
	}
	searchOrders = Query[routedOrder]{
		Service: order.Name, Doing: "list orders",
		SQL: order.Query("search_orders"),
	}
	searchWaiting = Query[routedOrder]{
		Service: order.Name, Doing: "list waiting orders",
		SQL: order.Query("search_waiting"),
	}
	purchases = Query[Purchase]{
		Service: order.Name, Doing: "read an order",
		SQL: order.Query("purchase"),
	}
)

// List visits orders, newest first, or those that await a step with the most urgent first. A limit of 0 means all.
func (o Orders) List(ctx context.Context, f OrderFilter, limit int, visit func(Order) error) error {
	args := pgx.NamedArgs{
		"status": f.Status, "reason": f.Reason, "customer": f.Customer, "prefix": f.Prefix, "after": f.After,
		"after_due": f.AfterDue, "step": f.Step, "location": f.Location, "limit": limit, "from": f.Placed.Lower(), "before": f.Placed.Upper(),
	}
	search := searchOrders
	if f.Location != "" && f.Step == "" {
		return admin.Usagef("a location needs a step")
	} else if err := (Locations(o)).Check(ctx, f.Location); err != nil {
		return err
	}
	if f.Step != "" {
		if err := f.Step.Validate(); err != nil {
			return admin.Usagef("%w", err)
		}
		search = searchWaiting
	}
	return search.Each(ctx, o.Tools, args, func(row routedOrder) error { return visit(row.summary()) })
}

// Find returns one order, which has no status if there is none.
func (o Orders) Find(ctx context.Context, id events.OrderID) (Order, error) {
	found, err := o.Among(ctx, []events.OrderID{id})
	return append(found, Order{})[0], err
}

// Purchase returns nil if the order has not been placed.
func (o Orders) Purchase(ctx context.Context, id events.OrderID) (*Purchase, error) {
	found, err := purchases.All(ctx, o.Tools, pgx.NamedArgs{"id": id})
	if len(found) == 0 || found[0].Currency == "" { // a tombstone has none
		return nil, err
	}
	return &found[0], nil
}

func (o Orders) ByID(ctx context.Context, ids ...events.OrderID) (map[events.OrderID]Order, error) {
	rows, err := ordersByID.All(ctx, o.Tools, pgx.NamedArgs{"ids": pg.Strings(ids)})
	found := make(map[events.OrderID]Order, len(rows))
	for _, row := range rows {
		found[row.OrderID] = row
	}
	return found, err
}

// Novelty is how an entry of an import relates to what is stored.
type Novelty int

// An entry is new, or was imported before, or has the identity of another with other content.
const (
	Fresh Novelty = iota
	Known
	Conflicting
)

// UnderPseudonyms returns some orders, with those that are stored under their customer's pseudonym changed to it.
func UnderPseudonyms(
	ctx context.Context, tools *general.Tools, entries []events.Order, stored map[events.OrderID]Order,
) ([]events.Order, error) {
	var ids []events.CustomerID
	for _, entry := range entries {
		if stored[entry.OrderID].CustomerID.IsPseudonym() {
			ids = append(ids, entry.CustomerID)
		}
	}
	if ids == nil {
		return entries, nil
	}
	pseudonyms, err := tools.Erasures.Pseudonyms(ctx, order.Name, ids...)
	entries = slices.Clone(entries)
	for i, entry := range entries {
		if pseudonym := pseudonyms[entry.CustomerID]; pseudonym != "" && pseudonym == stored[entry.OrderID].CustomerID {
			entries[i].CustomerID = pseudonym
		}
	}
	return entries, err
}

var CustomerOrders = Query[CustomerOrder]{
	Service: order.Name, Doing: "find a customer's orders", SQL: order.Query("customer_orders"),
}

type CustomerOrder struct {
	ID   events.OrderID
	Open bool
}
