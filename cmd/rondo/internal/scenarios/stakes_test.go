package scenarios

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// heldUp lists each letter's key, money and units, the most stock first, and then the sums of each cause.
func (s *shop) heldUp() string {
	tools := toolbox.Open(admin.Config{Settings: s.settings})
	defer tools.Close()
	var all []string
	for _, l := range must(tools.Holds.List(s.Context(), deadletter.Filter{}, deadletter.ByStock, 0)) {
		all = append(all, fmt.Sprint(l.Key, " ", l.HeldMinor, " ", l.HeldUnits))
	}
	for _, c := range must(tools.Holds.Causes(s.Context(), deadletter.Filter{}, deadletter.ByStock)) {
		all = append(all, fmt.Sprint(c.Held, " ", c.HeldUnits))
	}
	return strings.Join(all, ", ")
}

func TestALetterHoldsUpOnlyWhatItsOrderHoldsNow(t *testing.T) {
	s := newShop(t)
	charging, reserving := bugIn(events.StockReserved{}), bugIn(events.OrderPlaced{})
	s.start("order")
	s.run(s.faulty("inventory", reserving.fault))
	s.run(s.faulty("payment", charging.fault))
	s.supply(10, "1000")
	unreserved := place("unreserved", "rich")
	unreserved.Lines[0].Quantity = 5
	s.send(unreserved)
	s.awaitOrderAt("unreserved", monitor.DeadLettered)
	reserving.fixed.Store(true)
	s.send(place("uncharged", "rich"))
	s.awaitOrderAt("uncharged", monitor.DeadLettered)
	equal(t, "held", s.heldUp(), "uncharged 0 1, unreserved 0 0, [] 1, [] 0")
	omits(t, s.rondo("dlq list")+s.rondo("dlq list --group"), "GBP", "5 units")

	s.sql(`UPDATE orders SET deadline = now()`)
	s.await(orderStates, "CANCELLED timed_out, CANCELLED timed_out")
	equal(t, "held after the timeout", s.heldUp(), "unreserved 0 0, uncharged 0 0, [] 0, [] 0")
}

func TestALetterHoldsUpACapturedPaymentUntilItIsResolved(t *testing.T) {
	s := newShop(t)
	b := bugIn(events.PaymentCaptured{})
	s.start("inventory", "payment")
	s.run(s.faulty("order", b.fault))
	s.supply(1, "100")
	s.send(place("A", "rich"))
	s.awaitOrderAt("A", monitor.DeadLettered)
	equal(t, "held", s.heldUp(), "A 8000 1, [GBP 80.00] 1")

	b.fixed.Store(true)
	s.rondo("dlq redrive --all --execute --wait")
	equal(t, "held after the redrive", s.heldUp(), "A 0 0, [] 0")
}

func TestALetterHoldsUpTheMoneyOfAnAuthorisedCard(t *testing.T) {
	s := newTill(t)
	s.start("order")
	s.run(s.faulty("payment", bugIn(events.StockReserved{}).fault))
	s.send(s.authorised("a"))
	s.awaitOrderAt("a", monitor.DeadLettered)
	equal(t, "held", s.heldUp(), "a 8000 1, [GBP 80.00] 1")
}
