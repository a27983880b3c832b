package saga

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/reconcile"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Intake places and cancels orders, and waits for their outcomes.
type Intake struct {
	Tools   *general.Tools
	Orders  shop.Orders
	Stories Stories
}

func idsOf(entries []events.Order) []events.OrderID {
	return pg.Column(entries, func(entry events.Order) events.OrderID { return entry.OrderID })
}

// Compare returns the novelty of each order.
func (in Intake) Compare(ctx context.Context, entries ...events.Order) ([]shop.Novelty, error) {
	var all []shop.Novelty
	for chunk := range slices.Chunk(entries, admin.ChunkSize) {
		stored, err := in.Orders.ByID(ctx, idsOf(chunk)...)
		if err != nil {
			return nil, err
		}
		if chunk, err = shop.UnderPseudonyms(ctx, in.Tools, chunk, stored); err != nil {
			return nil, err
		}
		for _, entry := range chunk {
			row, found := stored[entry.OrderID]
			switch {
			case !found:
				all = append(all, shop.Fresh)
			case conflicts(row, entry):
				all = append(all, shop.Conflicting)
			default:
				all = append(all, shop.Known)
			}
		}
	}
	return all, nil
}

// conflicts is false for a tombstone, and for an order given only by its id.
func conflicts(row shop.Order, entry events.Order) bool {
	return row.Digest != uuid.Nil && entry.Lines != nil && row.Digest != entry.Digest()
}

// Cancel sends a cancel for an order that can still take one, and returns the order as it stood.
// With early, an order that has not arrived is cancelled in advance.
func (in Intake) Cancel(ctx context.Context, id events.OrderID, early bool) (shop.Order, error) {
	cancel := events.CancelOrder{ForOrder: events.ForOrder{OrderID: id}, By: in.Tools.Actor}
	if err := cancel.Validate(); err != nil {
		return shop.Order{}, admin.Usagef("%w", err)
	}
	stored, err := in.Orders.ByID(ctx, id)
	if err != nil {
		return shop.Order{}, err
	}
	row := stored[id]
	switch {
	case row.Status == "" && !early:
		return row, fmt.Errorf("there is no order %q; "+
			"`rondo order list` shows them, and --early cancels one that has yet to arrive", id)
	case row.Status == order.Confirmed:
		return row, fmt.Errorf("order %q is CONFIRMED, and can no longer be cancelled; `rondo order return` takes it back", id)
	case row.Status == "" || row.Status == order.Pending:
		_, err := in.Tools.Decisions.Make(ctx, order.Name, cancel)
		if _, forestalled := errors.AsType[admin.ForestalledError](err); !forestalled { // another's cancel does as well
			return row, err
		}
	}
	return row, nil
}

// Outcome is how an order ended: one of the constants, or the reason why it was cancelled.
type Outcome string

// The outcomes beside the reasons for cancelling.
const (
	Confirmed    Outcome = "confirmed"
	needsPerson  Outcome = "waiting for a person"
	deadLettered Outcome = "dead-lettered"
)

// Outcomes counts orders by how they ended.
type Outcomes map[Outcome]int

func (outcomes Outcomes) String() string {
	var parts []string
	for _, outcome := range slices.Sorted(maps.Keys(outcomes)) {
		parts = append(parts, text.Number(outcomes[outcome])+" "+string(outcome))
	}
	return strings.Join(parts, ", ")
}

// Await waits until each order is cancelled, or confirmed with its stock sold. It fails if any is left to a person.
func (in Intake) Await(ctx context.Context, entries ...events.Order) (Outcomes, error) {
	outcomes := Outcomes{}
	unfinished := func(chunk []events.Order) ([]events.Order, error) { return in.unfinished(ctx, chunk, outcomes) }
	open := slices.Clone(entries)
	err := in.Tools.Waiter.Await(ctx, "Settling", int64(len(open)), func(stalled bool) (_ admin.Remaining, err error) {
		open, err = admin.DropFinished(open, stalled, unfinished)
		left := admin.Remaining{Count: int64(len(open)), What: text.Count(len(open), "order")}
		if stalled && len(open) > 0 {
			left.What += in.whyOpen(ctx, open[0].OrderID)
		}
		return left, err
	})
	stuck := outcomes[needsPerson] + outcomes[deadLettered]
	if err == nil && stuck > 0 {
		err = fmt.Errorf("a person is needed for %s; see `rondo dlq list`", text.Count(stuck, "order"))
	}
	return outcomes, err
}

func (in Intake) whyOpen(ctx context.Context, id events.OrderID) string {
	story, err := in.Stories.Explain(ctx, id)
	if err != nil {
		return " (" + in.Tools.WhyIdle(ctx, order.Name) + ")"
	}
	return ". " + story.Sentence
}

// unfinished returns the orders that have no outcome yet, and counts the others.
func (in Intake) unfinished(ctx context.Context, entries []events.Order, outcomes Outcomes) ([]events.Order, error) {
	stored, err := in.Orders.ByID(ctx, idsOf(entries)...)
	if err != nil {
		return nil, err
	}
	if entries, err = shop.UnderPseudonyms(ctx, in.Tools, entries, stored); err != nil {
		return nil, err
	}
	var confirmed []string
	commands := map[events.OrderID]uuid.UUID{} // of the orders that have no row
	for _, entry := range entries {
		switch stored[entry.OrderID].Status {
		case "":
			commands[entry.OrderID] = admin.InboxID(events.PlaceOrder{Order: entry})
		case order.Confirmed:
			confirmed = append(confirmed, entry.Key())
		default:
		}
	}
	arrived, err := in.Tools.Schema(order.Name).InboxStatus(ctx, slices.Collect(maps.Values(commands)))
	if err != nil {
		return nil, err
	}
	unsold, err := in.unsold(ctx, confirmed)
	if err != nil {
		return nil, err
	}
	var open []events.Order
	for _, entry := range entries {
		switch row := stored[entry.OrderID]; {
		case conflicts(row, entry), arrived[commands[entry.OrderID]] == inbox.Dead:
			outcomes[deadLettered]++
		case row.Status == order.Confirmed && !unsold[entry.OrderID]:
			outcomes[Confirmed]++
		case row.Status == order.Cancelled:
			outcomes[Outcome(row.Reason)]++
		case row.Status == order.ManualPending:
			outcomes[needsPerson]++
		default:
			open = append(open, entry)
		}
	}
	return open, nil
}

// unsold returns those of some orders whose stock is still only reserved, if the settings name inventory's database.
func (in Intake) unsold(ctx context.Context, ids []string) (map[events.OrderID]bool, error) {
	_, noURL := in.Tools.Settings.URLOf(inventory.Name)
	if noURL != nil || len(ids) == 0 || in.Tools.Describe(ctx, inventory.Name)[0].IsExternal() {
		return nil, nil //nolint:nilerr // an order can be awaited with only its own database
	}
	return reconcile.Reconciler{Tools: in.Tools}.StillReserved(ctx, ids)
}
