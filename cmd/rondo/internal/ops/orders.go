package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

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
}

const selectOrders = `SELECT order_id, status, reason, awaiting, customer_id, currency, total, returns, content IS NULL, digest, placed_at, updated_at FROM orders `

func (o *Ops) ordersByID(ctx context.Context, ids []events.OrderID) (map[events.OrderID]Order, error) {
	rows, err := query[Order](ctx, o, order.Name, selectOrders+`WHERE order_id = ANY($1)`, pg.Strings(ids))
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

// CompareOrders returns the novelty of each order.
func (o *Ops) CompareOrders(ctx context.Context, orders []events.Order) (all []Novelty, _ error) {
	for chunk := range slices.Chunk(orders, chunkSize) {
		stored, err := o.ordersByID(ctx, pg.Column(chunk, func(e events.Order) events.OrderID { return e.OrderID }))
		if err != nil {
			return nil, err
		}
		for _, entry := range chunk {
			switch row, found := stored[entry.OrderID]; {
			case !found:
				all = append(all, Fresh)
			case row.conflicts(entry):
				all = append(all, Conflicting)
			default:
				all = append(all, Known)
			}
		}
	}
	return all, nil
}

// conflicts is false for a tombstone, and for an order given only by its id.
func (row Order) conflicts(entry events.Order) bool {
	return row.Digest != uuid.Nil && entry.Lines != nil && row.Digest != entry.Digest()
}

// Cancel sends a cancel for an order that can still take one, and returns the order as it stood.
// With early, an order that has not arrived is cancelled in advance.
func (o *Ops) Cancel(ctx context.Context, id events.OrderID, early bool) (Order, error) {
	cancel := events.CancelOrder{ForOrder: events.ForOrder{OrderID: id}}
	if err := cancel.Validate(); err != nil {
		return Order{}, UsageError{err}
	}
	stored, err := o.ordersByID(ctx, []events.OrderID{id})
	switch row := stored[id]; {
	case err != nil:
		return row, err
	case row.Status == "" && !early:
		return row, fmt.Errorf("there is no order %q; `rondo order list` shows them, and --early cancels one that has yet to arrive", id)
	case row.Status == order.Confirmed:
		return row, fmt.Errorf("order %q is CONFIRMED, and can no longer be cancelled; `rondo order return` takes it back", id)
	case row.Status == "" || row.Status == order.Pending:
		return row, o.Send(ctx, cancel)
	default:
		return row, nil
	}
}

// Outcomes counts orders by how they ended.
type Outcomes map[string]int

// The outcomes beside the reasons for cancelling.
const (
	Confirmed   = "confirmed"
	needsPerson = "waiting for a person"
	deadLetter  = "dead-lettered"
)

func (outcomes Outcomes) String() string {
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		parts = append(parts, text.Number(outcomes[outcome])+" "+outcome)
	}
	return strings.Join(parts, ", ")
}

// AwaitOrders waits until each order is cancelled, or confirmed with its stock sold.
// It fails if any is left to a person.
func (o *Ops) AwaitOrders(ctx context.Context, orders []events.Order) (Outcomes, error) {
	outcomes, left := Outcomes{}, slices.Clone(orders)
	err := o.await(ctx, "Settling", int64(len(left)), func(thorough bool) (_ int64, waitingFor string, err error) {
		left, err = sift(left, thorough, func(chunk []events.Order) ([]events.Order, error) { return o.unfinished(ctx, chunk, outcomes) })
		if waitingFor = text.Count(len(left), "order"); thorough && len(left) > 0 {
			if story, err := o.Explain(ctx, left[0].OrderID); err == nil {
				waitingFor += ". " + story.Sentence
			} else {
				waitingFor += " (" + o.idle(ctx, order.Name) + ")"
			}
		}
		return int64(len(left)), waitingFor, err
	})
	if stuck := outcomes[needsPerson] + outcomes[deadLetter]; err == nil && stuck > 0 {
		err = fmt.Errorf("a person is needed for %s; see `rondo dlq list`", text.Count(stuck, "order"))
	}
	return outcomes, err
}

func (o *Ops) unfinished(ctx context.Context, orders []events.Order, outcomes Outcomes) (left []events.Order, _ error) {
	stored, err := o.ordersByID(ctx, pg.Column(orders, func(e events.Order) events.OrderID { return e.OrderID }))
	if err != nil {
		return nil, err
	}
	var confirmed []events.OrderID
	commands := map[events.OrderID]uuid.UUID{}
	for _, entry := range orders {
		if row, found := stored[entry.OrderID]; !found {
			commands[entry.OrderID] = inboxID(events.PlaceOrder{Order: entry})
		} else if row.Status == order.Confirmed {
			confirmed = append(confirmed, entry.OrderID)
		}
	}
	arrived, err := o.entries(ctx, order.Name, slices.Collect(maps.Values(commands)))
	if err != nil {
		return nil, err
	}
	unsold := map[events.OrderID]bool{}
	if _, err := o.Settings.URLOf(inventory.Name); err == nil && confirmed != nil {
		rows, err := query[struct{ ID events.OrderID }](ctx, o, inventory.Name, `SELECT order_id FROM reservations WHERE order_id = ANY($1) AND status = 'RESERVED'`, pg.Strings(confirmed))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			unsold[row.ID] = true
		}
	}
	for _, entry := range orders {
		switch row := stored[entry.OrderID]; {
		case row.conflicts(entry), arrived[commands[entry.OrderID]].Status == inbox.Dead:
			outcomes[deadLetter]++
		case row.Status == order.Confirmed && !unsold[entry.OrderID]:
			outcomes[Confirmed]++
		case row.Status == order.Cancelled:
			outcomes[string(row.Reason)]++
		case row.Status == order.ManualPending:
			outcomes[needsPerson]++
		default:
			left = append(left, entry)
		}
	}
	return left, nil
}
