package shop

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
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
	return []Mismatch{
		OpenTooLong, ManualPending, HoldsStock, HoldsMoney, NotPaid, NotSold, OrphanReservation, OrphanPayment,
		ReturnOpen, ReturnsDisagree, StockCounters, Balance, Ledger,
	}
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

// mismatches returns what is wrong with an order that may stay open for so long.
func (s standing) mismatches(olderThan time.Duration) (found []Mismatch) {
	check := func(wrong bool, kind Mismatch) {
		if wrong {
			found = append(found, kind)
		}
	}
	status, stock, money := s.order.Status, s.stock.Status, s.money.Status
	old := time.Since(s.order.Since) > olderThan
	chargingTooLong := money == payment.Charging && time.Since(s.money.Since) > olderThan
	paid := money == payment.Captured && s.money.Total == s.order.Total
	returnOpen, returnsDisagree := s.returns()

	check(status == "" && stock != "", OrphanReservation)
	check(status == "" && money != "", OrphanPayment)
	check(status == order.ManualPending, ManualPending)
	check((status == order.Pending || status == order.Cancelling) && old, OpenTooLong)
	check(status == order.Cancelled && (money == payment.Captured || chargingTooLong), HoldsMoney)
	check(status == order.Cancelled && (stock == inventory.Reserved || stock == inventory.Sold), HoldsStock)
	check(status == order.Confirmed && !paid, NotPaid)
	check(status == order.Confirmed && stock != inventory.Sold, NotSold)
	check(returnOpen && old, ReturnOpen)
	check(returnsDisagree, ReturnsDisagree)
	return found
}

// returns reports whether a return lacks its refund or restock so far, and whether the
// services contradict each other on one.
func (s standing) returns() (open, disagree bool) {
	var refunds, restocks int // those that a return accounts for
	for _, r := range s.order.Returns {
		refund, asked := s.money.Refunds[r.Reference]
		if asked && r.Status != order.Refused && refund.Amount == r.Refund.Minor {
			refunds++
		}
		back := slices.ContainsFunc(s.stock.Restocks,
			func(b inventory.Restock) bool { return b.Reference == r.Reference })
		if r.Restock && back {
			restocks++
		}
		if r.Status == order.Refunding || r.Restock && !back {
			open = true
		}
		if r.Status == order.Returned && !refund.Done {
			disagree = true
		}
	}
	return open, disagree || refunds < len(s.money.Refunds) || restocks < len(s.stock.Restocks)
}

func (s standing) finding(kind Mismatch) Finding {
	detail := fmt.Sprintf("order %s, reservation %s, payment %s",
		cmp.Or(s.order.Status, "missing"), cmp.Or(s.stock.Status, "missing"), cmp.Or(s.money.Status, "missing"))
	if s.order.Status != "" && s.money.Status == payment.Captured && s.money.Total != s.order.Total {
		detail += fmt.Sprintf(" for %d minor units and not %d", s.money.Total, s.order.Total)
	}
	returns, refunds, restocks := len(s.order.Returns), len(s.money.Refunds), len(s.stock.Restocks)
	if returns+refunds+restocks > 0 {
		detail += fmt.Sprintf("; %s, %s, %s",
			text.Count(returns, "return"), text.Count(refunds, "refund"), text.Count(restocks, "restock"))
	}
	return Finding{Kind: kind, OrderID: s.id, Subject: string(s.id), Detail: detail}
}
