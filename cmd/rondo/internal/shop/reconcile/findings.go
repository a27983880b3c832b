package reconcile

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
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
	StepNotDone       Mismatch = "confirmed_step_not_done"
	StepNotUndone     Mismatch = "cancelled_step_not_undone"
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
		ReturnOpen, ReturnsDisagree, StepNotDone, StepNotUndone, StockCounters, Balance, Ledger,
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
	undoOwedTooLong := old && len(s.owingUndo) > 0 // an order ends without waiting for that undo
	returnOpen, returnsDisagree := s.returns()

	check(status == "" && stock != "", OrphanReservation)
	check(status == "" && money != "", OrphanPayment)
	check(status == order.ManualPending, ManualPending)
	check((status == order.Pending || status == order.Cancelling) && s.isLate(old), OpenTooLong)
	check(status == order.Cancelled && (money == payment.Captured || chargingTooLong), HoldsMoney)
	check(status == order.Cancelled && (stock == inventory.Reserved || stock == inventory.Sold), HoldsStock)
	check(status == order.Confirmed && s.sight[payment.Name] && !paid, NotPaid)
	check(status == order.Confirmed && s.sight[inventory.Name] && stock != inventory.Sold, NotSold)
	check(status == order.Confirmed && s.anyStep(s.isNotDone), StepNotDone)
	check(status == order.Cancelled && (s.anyStep(s.isNotUndone) || undoOwedTooLong), StepNotUndone)
	check(returnOpen && old, ReturnOpen)
	check(returnsDisagree, ReturnsDisagree)
	return found
}

// isLate reports whether an open order has waited too long. In a step's turn only the step's limit counts,
// unless the step is seen not to be at work on it.
func (s standing) isLate(old bool) bool {
	if s.order.TurnDue == nil {
		return old
	}
	status, seen := s.steps[s.order.Turn]
	inTurn := !seen || status == step.Doing || status == step.Waiting
	return time.Since(*s.order.TurnDue) > shop.LimitGrace || old && !inTurn
}

func (s standing) anyStep(is func(events.StepName) bool) bool {
	for name := range s.steps {
		if is(name) {
			return true
		}
	}
	return false
}

func (s standing) isNotDone(name events.StepName) bool {
	return s.steps[name] != step.Done && !s.route().Stage(name).Continue
}

func (s standing) isNotUndone(name events.StepName) bool {
	return MayHold(s.steps[name]) && !s.route().Stage(name).NoUndo
}

func MayHold(status step.Status) bool {
	return slices.Contains([]step.Status{step.Doing, step.Waiting, step.Done, step.TimedOut, step.Undoing}, status)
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
		back := s.stock.hasRestocked(r.Reference)
		if r.Restock && back {
			restocks++
		}
		if r.Status == order.Refunding || r.Restock && !back && s.sight[inventory.Name] {
			open = true
		}
		if r.Status == order.Returned && !refund.Done && s.sight[payment.Name] {
			disagree = true
		}
	}
	return open, disagree || refunds < len(s.money.Refunds) || restocks < len(s.stock.Restocks)
}

func (s standing) finding(kind Mismatch) Finding {
	detail := fmt.Sprintf("order %s, reservation %s, payment %s", cmp.Or(s.order.Status, "missing"),
		s.sight.word(inventory.Name, string(s.stock.Status)), s.sight.word(payment.Name, string(s.money.Status)))
	if s.order.Status != "" && s.money.Status == payment.Captured && s.money.Total != s.order.Total {
		detail += fmt.Sprintf(" for %s and not %s",
			shop.Money(s.money.Total, s.order.Currency), shop.Money(s.order.Total, s.order.Currency))
	}
	for _, name := range s.route().Steps() {
		detail += fmt.Sprintf(", %s %s", name, s.sight.word(string(name), string(s.steps[name])))
		if slices.Contains(s.owingUndo, name) {
			detail += " and not yet undone at its endpoint"
		}
	}
	if due := s.order.TurnDue; due != nil && due.Before(time.Now()) {
		detail += fmt.Sprintf("; the limit of %s ended at %s", s.order.Turn, text.Stamp(*due))
	}
	returns, refunds, restocks := len(s.order.Returns), len(s.money.Refunds), len(s.stock.Restocks)
	if returns+refunds+restocks > 0 {
		detail += fmt.Sprintf("; %s, %s, %s",
			text.Count(returns, "return"), text.Count(refunds, "refund"), text.Count(restocks, "restock"))
	}
	return Finding{Kind: kind, OrderID: s.id, Subject: string(s.id), Detail: detail}
}

// word returns the status of a service's row, or why it has none.
func (s sight) word(service, status string) string {
	if !s[service] {
		return "not seen"
	}
	return cmp.Or(status, "missing")
}

// CaseOpen is the finding of a card case that a person has yet to close.
const CaseOpen = Mismatch(shop.CardCaseOpen)
