package ops

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/cmd/rondo/internal/toolbox"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

// heldUp lists each letter's key, money and units, the most stock first, and then the sums of each cause.
func heldUp(s *Shop) string {
	tools := toolbox.Open(admin.Config{Settings: s.Settings})
	defer tools.Close()
	var all []string
	for _, l := range Must(tools.Holds.List(s.Context(), deadletter.Filter{}, deadletter.ByStock, 0)) {
		all = append(all, fmt.Sprint(l.Key, " ", l.HeldMinor, " ", l.HeldUnits))
	}
	for _, c := range Must(tools.Holds.Causes(s.Context(), deadletter.Filter{}, deadletter.ByStock)) {
		all = append(all, fmt.Sprint(c.Held, " ", c.HeldUnits))
	}
	return strings.Join(all, ", ")
}

func TestALetterHoldsUpOnlyWhatItsOrderHoldsNow(t *testing.T) {
	s := NewShop(t)
	charging, reserving := BugIn(events.StockReserved{}), BugIn(events.OrderPlaced{})
	s.Start("order")
	s.RunWorker(s.Faulty("inventory", reserving.Fault))
	s.RunWorker(s.Faulty("payment", charging.Fault))
	s.Supply(10, "1000")
	unreserved := Place("unreserved", "rich")
	unreserved.Lines[0].Quantity = 5
	s.Send(unreserved)
	s.AwaitOrderAt("unreserved", monitor.DeadLettered)
	reserving.Fixed.Store(true)
	s.Send(Place("uncharged", "rich"))
	s.AwaitOrderAt("uncharged", monitor.DeadLettered)
	Equal(t, "held", heldUp(s), "uncharged 0 1, unreserved 0 0, [] 1, [] 0")
	Omits(t, s.Rondo("dlq list")+s.Rondo("dlq list --group"), "GBP", "5 units")

	s.SQL(`UPDATE orders SET deadline = now()`)
	s.Await(OrderStates, "CANCELLED timed_out, CANCELLED timed_out")
	Equal(t, "held after the timeout", heldUp(s), "unreserved 0 0, uncharged 0 0, [] 0, [] 0")
}

func TestALetterHoldsUpACapturedPaymentUntilItIsResolved(t *testing.T) {
	s := NewShop(t)
	b := BugIn(events.PaymentCaptured{})
	s.Start("inventory", "payment")
	s.RunWorker(s.Faulty("order", b.Fault))
	s.Supply(1, "100")
	s.Send(Place("A", "rich"))
	s.AwaitOrderAt("A", monitor.DeadLettered)
	Equal(t, "held", heldUp(s), "A 8000 1, [GBP 80.00] 1")

	b.Fixed.Store(true)
	s.Rondo("dlq redrive --all --execute --wait")
	Equal(t, "held after the redrive", heldUp(s), "A 0 0, [] 0")
}

func TestALetterHoldsUpTheMoneyOfAnAuthorisedCard(t *testing.T) {
	s := NewTill(t)
	s.Start("order")
	s.RunWorker(s.Faulty("payment", BugIn(events.StockReserved{}).Fault))
	s.Send(s.Authorised("a"))
	s.AwaitOrderAt("a", monitor.DeadLettered)
	Equal(t, "held", heldUp(s.Shop), "a 8000 1, [GBP 80.00] 1")
}
