package reconcile

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// held is what an order holds that has yet to be kept or given back. A part that is not known is nil.
type held struct {
	money *events.Money
	units *int64
	// refunds counts the returns that wait for theirs.
	refunds int
}

// putInto leaves the letter of one return among several with that return's own figures, and reports whether it did.
func (h held) putInto(stake *deadletter.Held) (partial bool) {
	if h.refunds > 1 && h.money != nil && stake.Minor > 0 && stake.Minor < h.money.Minor {
		stake.Units = min(stake.Units, orZero(h.units))
		return true
	}
	if h.money != nil {
		stake.Minor, stake.Currency = h.money.Minor, h.money.Currency
	}
	if h.units != nil {
		stake.Units = *h.units
	}
	return false
}

func orZero(n *int64) int64 { return *cmp.Or(n, new(int64)) }

type reservedItems struct {
	ID    events.OrderID
	Items []events.Item
}

type openOrderCard struct {
	ID      events.OrderID
	Content struct {
		Card *events.Card `json:"card"`
	}
}

var (
	itemsReserved = shop.Query[reservedItems]{
		Service: inventory.Name, Doing: "read reservations", SQL: inventory.Query("reserved_items"),
	}
	cardsOfOpenOrders = shop.Query[openOrderCard]{
		Service: order.Name, Doing: "read orders", SQL: order.Query("open_orders_content"),
	}
)

// readHeld leaves out the orders that the order service does not know.
func readHeld(ctx context.Context, tools *general.Tools, sight sight, ids []string) (map[events.OrderID]held, error) {
	if !sight[order.Name] {
		return nil, nil
	}
	all, err := readStandings(ctx, tools, sight, page{ids: ids})
	if err != nil {
		return nil, err
	}
	args := pgx.NamedArgs{"ids": ids}
	authorised := map[events.OrderID]bool{}
	err = cardsOfOpenOrders.Each(ctx, tools, args, func(row openOrderCard) error {
		authorised[row.ID] = row.Content.Card.Authorised()
		return nil
	})
	reserved := map[events.OrderID]int64{}
	if err == nil && sight[inventory.Name] {
		err = itemsReserved.Each(ctx, tools, args, func(row reservedItems) error {
			reserved[row.ID] = shop.CountUnits(row.Items)
			return nil
		})
	}
	found := map[events.OrderID]held{}
	for id, s := range all.byID {
		if s.order.Status != "" {
			found[id] = s.held(authorised[id], reserved[id])
		}
	}
	return found, err
}

func (s standing) held(authorised bool, reserved int64) (h held) {
	h.refunds = len(shop.Order{Returns: s.order.Returns}.OpenReturns())
	ended := s.order.Status == order.Cancelled || s.order.Status == order.Confirmed && len(s.order.Returns) == 0
	if s.sight[payment.Name] || ended {
		h.money = &events.Money{Minor: s.moneyHeld(authorised), Currency: s.order.Currency}
	}
	if s.sight[inventory.Name] || s.order.Status == order.Cancelled {
		h.units = new(reserved + s.unitsToRestock())
	}
	return h
}

func (s standing) moneyHeld(authorised bool) (minor int64) {
	if s.order.Status == order.Confirmed {
		for _, r := range s.order.Returns {
			if r.Status == order.Refunding && !s.money.Refunds[r.Reference].Done {
				minor += r.Refund.Minor
			}
		}
		return minor
	}
	switch status := s.money.Status; {
	case status == payment.Captured, status == payment.Charging:
		return s.money.Total
	case status == "" && authorised:
		return s.order.Total
	}
	return 0
}

func (s standing) unitsToRestock() (n int64) {
	for _, r := range s.order.Returns {
		if r.Restock && !s.stock.hasRestocked(r.Reference) {
			n += shop.CountUnits(r.Lines)
		}
	}
	return n
}
