package ops

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Mismatch is a kind of finding.
type Mismatch string

// The kinds.
const (
	OpenTooLong       Mismatch = "open_too_long"
	ManualPending     Mismatch = "manual_pending"
	HoldsStock        Mismatch = "cancelled_holds_stock"
	HoldsMoney        Mismatch = "cancelled_holds_money"
	NotPaid           Mismatch = "confirmed_not_paid"
	NotSold           Mismatch = "confirmed_not_sold"
	OrphanReservation Mismatch = "reservation_without_order"
	OrphanPayment     Mismatch = "payment_without_order"
	ReturnOpen        Mismatch = "return_open_too_long"
	ReturnsDisagree   Mismatch = "returns_disagree"
	StockCounters     Mismatch = "stock_counters"
	Balance           Mismatch = "balance"
	Ledger            Mismatch = "ledger"
)

// Mismatches lists every kind.
func Mismatches() []Mismatch {
	return []Mismatch{OpenTooLong, ManualPending, HoldsStock, HoldsMoney, NotPaid, NotSold, OrphanReservation, OrphanPayment, ReturnOpen, ReturnsDisagree, StockCounters, Balance, Ledger}
}

// Finding is one thing that is wrong.
type Finding struct {
	Kind    Mismatch       `json:"kind"`
	OrderID events.OrderID `json:"order_id,omitempty"`
	// Subject is the order, SKU, customer or currency.
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	// Repair says what was or would be sent, or why it is left to a person.
	Repair   string `json:"repair,omitempty"`
	Repaired bool   `json:"repaired,omitempty"`
}

// Reconciliation says what to check.
type Reconciliation struct {
	OlderThan time.Duration
	// Order limits the check to one order, however young.
	Order events.OrderID
}

const pageSize = 10_000

// Reconcile compares the services' tables a page at a time, and returns how many orders it checked.
func (o *Ops) Reconcile(ctx context.Context, r Reconciliation, found func(Finding) error) (checked int64, _ error) {
	for after, more := events.OrderID(""), true; more; {
		where, arg := `WHERE order_id > $1`, after
		if r.Order != "" {
			where, arg, r.OlderThan = `WHERE order_id = $1`, r.Order, 0
		}
		page, last, err := o.sides(ctx, where, arg)
		if err != nil {
			return checked, err
		}
		suspects := map[events.OrderID][]Finding{}
		for id, s := range page {
			if findings := s.compare(r.OlderThan); findings != nil {
				suspects[id] = findings
			}
		}
		if err := o.confirm(ctx, suspects, r, found); err != nil {
			return checked, err
		}
		checked, after, more = checked+int64(len(page)), last, last != ""
	}
	if r.Order != "" {
		return checked, nil
	}
	return checked, o.checkBooks(ctx, found)
}

// sides reads the orders before the participants: an order ends only after they have acted, so an ended
// order is never ahead of them. If a table had more than a page, it returns the last id that all three cover.
func (o *Ops) sides(ctx context.Context, where string, arg any) (page map[events.OrderID]*sides, last events.OrderID, _ error) {
	page = map[events.OrderID]*sides{}
	for side, table := range []string{
		`SELECT order_id, status, total, CASE status WHEN 'CONFIRMED' THEN updated_at ELSE placed_at END, returns, NULL::json, NULL::json FROM orders `,
		`SELECT order_id, status, 0, updated_at, NULL::json, restocks, NULL::json FROM reservations `,
		`SELECT order_id, status, total, updated_at, NULL::json, NULL::json, returns FROM payments `,
	} {
		rows, err := query[standing](ctx, o, Participants()[side], table+where+` ORDER BY order_id LIMIT $2`, arg, pageSize+1)
		if err != nil {
			return nil, "", err
		}
		for _, row := range rows {
			if page[row.ID] == nil {
				page[row.ID] = &sides{}
			}
			*[]*standing{&page[row.ID].order, &page[row.ID].stock, &page[row.ID].money}[side] = row
		}
		if len(rows) > pageSize && (last == "" || rows[pageSize-1].ID < last) {
			last = rows[pageSize-1].ID
		}
	}
	maps.DeleteFunc(page, func(id events.OrderID, _ *sides) bool { return last != "" && id > last })
	return page, last, nil
}

// confirm reports what a second look still shows. The first may have missed an order
// placed meanwhile, and a sale follows its confirmation by a message that may be on its way.
func (o *Ops) confirm(ctx context.Context, suspects map[events.OrderID][]Finding, r Reconciliation, found func(Finding) error) error {
	if len(suspects) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(suspects))
	confirmation := func(id events.OrderID) uuid.UUID {
		return inbox.ID(events.New(order.Name, events.OrderConfirmed{Order: events.Order{OrderID: id}}).Envelope)
	}
	quiet := o.quiet(ctx)
	arrived, err := o.entries(ctx, inventory.Name, pg.Column(ids, confirmation))
	if err != nil {
		return err
	}
	again, _, err := o.sides(ctx, `WHERE order_id = ANY($1)`, pg.Strings(ids))
	if err != nil {
		return err
	}
	for _, id := range ids {
		s := cmp.Or(again[id], &sides{})
		status := arrived[confirmation(id)].Status
		onItsWay := s.stock.Status == string(inventory.Reserved) && time.Since(s.order.Since) < r.OlderThan && (status == inbox.Waiting || status == "" && !quiet)
		for _, f := range s.compare(r.OlderThan) {
			if slices.ContainsFunc(suspects[id], func(first Finding) bool { return first.Kind == f.Kind }) && (f.Kind != NotSold || !onItsWay) {
				if err := found(f); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// quiet reports whether inventory has certainly read all that the order service had to say.
func (o *Ops) quiet(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	unsent, err := query[struct{ ID int64 }](ctx, o, order.Name, `SELECT id FROM outbox ORDER BY id LIMIT 1`)
	if err != nil || len(unsent) > 0 {
		return false
	}
	r, err := o.read(ctx, Scope{Consumer: inventory.Name, Topics: []string{string(events.OrderEvents)}})
	return err == nil && control.Lag(r.logs, r.checkpoints) == 0
}
