package ops

import (
	"cmp"
	"fmt"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

// standing is one service's row of an order.
type standing struct {
	ID     events.OrderID
	Status string
	Total  int64
	Since  time.Time
	// Each service has one of these.
	Returns  []order.Return
	Restocks []inventory.Restock
	Refunds  map[events.Reference]payment.Refund
}

// sides are the three rows of an order.
type sides struct{ order, stock, money standing }

func (s sides) compare(olderThan time.Duration) (findings []Finding) {
	id := max(s.order.ID, s.stock.ID, s.money.ID)
	status, stock, money := order.Status(s.order.Status), inventory.Status(s.stock.Status), payment.Status(s.money.Status)
	check := func(wrong bool, kind Mismatch) {
		if wrong {
			findings = append(findings, Finding{Kind: kind, OrderID: id, Subject: string(id), Detail: s.String()})
		}
	}
	check(status == "" && stock != "", OrphanReservation)
	check(status == "" && money != "", OrphanPayment)
	check(status == order.ManualPending, ManualPending)
	check((status == order.Pending || status == order.Cancelling) && time.Since(s.order.Since) > olderThan, OpenTooLong)
	check(status == order.Cancelled && (money == payment.Captured || money == payment.Charging && time.Since(s.money.Since) > olderThan), HoldsMoney)
	check(status == order.Cancelled && (stock == inventory.Reserved || stock == inventory.Sold), HoldsStock)
	check(status == order.Confirmed && (money != payment.Captured || s.money.Total != s.order.Total), NotPaid)
	check(status == order.Confirmed && stock != inventory.Sold, NotSold)
	open, disagree := s.returns()
	check(open && time.Since(s.order.Since) > olderThan, ReturnOpen)
	check(disagree, ReturnsDisagree)
	return findings
}

// returns reports whether a return lacks its refund or restock so far, and whether the services contradict each other on one.
func (s sides) returns() (open, disagree bool) {
	var refunds, restocks int
	for _, r := range s.order.Returns {
		refund, asked := s.money.Refunds[r.Reference]
		back := r.Restock && restocked(s.stock.Restocks, r.Reference)
		if asked && r.Status != order.Refused && refund.Amount == r.Refund.Minor {
			refunds++
		}
		if back {
			restocks++
		}
		open = open || r.Status == order.Refunding || r.Restock && !back
		disagree = disagree || r.Status == order.Returned && !refund.Done
	}
	return open, disagree || refunds < len(s.money.Refunds) || restocks < len(s.stock.Restocks)
}

func (s sides) String() string {
	words := fmt.Sprintf("order %s, reservation %s, payment %s", cmp.Or(s.order.Status, "missing"), cmp.Or(s.stock.Status, "missing"), cmp.Or(s.money.Status, "missing"))
	if s.order.Status != "" && s.money.Status == string(payment.Captured) && s.money.Total != s.order.Total {
		words += fmt.Sprintf(" for %d minor units and not %d", s.money.Total, s.order.Total)
	}
	if n := len(s.order.Returns) + len(s.money.Refunds) + len(s.stock.Restocks); n > 0 {
		words += fmt.Sprintf("; %s, %s, %s", text.Count(len(s.order.Returns), "return"), text.Count(len(s.money.Refunds), "refund"), text.Count(len(s.stock.Restocks), "restock"))
	}
	return words
}
