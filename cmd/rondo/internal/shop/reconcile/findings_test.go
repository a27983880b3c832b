package reconcile

import (
	"slices"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
)

func rowsOf(status order.Status, stock inventory.Status, money payment.Status, changes ...func(*standing)) standing {
	s := standing{
		order: orderStanding{Status: status, Total: 500, Since: time.Now()},
		stock: stockStanding{Status: stock},
		money: moneyStanding{Status: money, Total: 500, Since: time.Now()},
		sight: sight{order.Name: true, inventory.Name: true, payment.Name: true},
	}
	for _, change := range changes {
		change(&s)
	}
	return s
}

func TestMismatchesOfAnOrder(t *testing.T) {
	old := func(s *standing) { s.order.Since = s.order.Since.Add(-time.Hour) }
	inStep := func(s *standing) { s.order.Turn, s.order.TurnDue = "dispatch", new(time.Now().Add(time.Hour)) }
	short := func(s *standing) { s.money.Total-- }
	paidElsewhere := func(s *standing) { s.sight[payment.Name] = false }
	strayRefund := func(s *standing) { s.money.Refunds = map[events.Reference]payment.Refund{"R": {Amount: 1, Done: true}} }
	for name, c := range map[string]struct {
		rows standing
		want []Mismatch
	}{
		"confirmed":                   {rowsOf(order.Confirmed, inventory.Sold, payment.Captured), nil},
		"on its way":                  {rowsOf(order.Pending, inventory.Reserved, ""), nil},
		"open for an hour":            {rowsOf(order.Pending, inventory.Reserved, "", old), []Mismatch{OpenTooLong}},
		"within a step's limit":       {rowsOf(order.Pending, inventory.Reserved, "", old, inStep), nil},
		"charged a penny short":       {rowsOf(order.Confirmed, inventory.Sold, payment.Captured, short), []Mismatch{NotPaid}},
		"confirmed and only reserved": {rowsOf(order.Confirmed, inventory.Reserved, payment.Captured), []Mismatch{NotSold}},
		"paid out of sight":           {rowsOf(order.Confirmed, inventory.Sold, "", paidElsewhere), nil},
		"cancelled and holding both":  {rowsOf(order.Cancelled, inventory.Reserved, payment.Captured), []Mismatch{HoldsMoney, HoldsStock}},
		"unknown to the order":        {rowsOf("", inventory.Reserved, payment.Captured), []Mismatch{OrphanReservation, OrphanPayment}},
		"a refund with no return":     {rowsOf(order.Confirmed, inventory.Sold, payment.Captured, strayRefund), []Mismatch{ReturnsDisagree}},
	} {
		if got := c.rows.mismatches(10 * time.Minute); !slices.Equal(got, c.want) {
			t.Errorf("%s: the findings are %v, want %v", name, got, c.want)
		}
	}
}

func TestAnOrderIsHeldUpOnceHoweverManyLettersItHas(t *testing.T) {
	letter := func(key string, minor int64, partial bool) hold {
		return hold{partial: partial, Held: deadletter.Held{Key: key, Type: events.RefundPayment{}.Kind().Type, Minor: minor, Currency: "GBP"}}
	}
	for name, c := range map[string]struct {
		letters []hold
		want    int64
	}{
		"two orders":               {[]hold{letter("a", 500, false), letter("b", 300, false)}, 800},
		"two letters of one order": {[]hold{letter("a", 500, false), letter("a", 500, false)}, 500},
		"two returns of one order": {[]hold{letter("a", 100, true), letter("a", 200, true)}, 300},
	} {
		if got, _ := sum(c.letters); !slices.Equal(got, []events.Money{{Minor: c.want, Currency: "GBP"}}) {
			t.Errorf("%s: they hold up %v, want %d pence", name, got, c.want)
		}
	}
}
