package saga

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

// idlePolls are what a worker asks once a second whether or not orders come, each with a mark of its SQL.
var idlePolls = map[string]string{
	"queues":      "SELECT EXISTS (SELECT FROM rondo_outbox",
	"checkpoints": "SELECT topic, partition, next, at FROM rondo_checkpoints",
	"deadlines":   "SELECT deadline, order_id FROM orders",
}

// idlePoll names the poll that a transaction is, if any. Work that takes a poll along has a second round trip.
func (w wireTransaction) idlePoll() string {
	for name, mark := range idlePolls {
		if w.roundTrips == 1 && strings.Contains(w.sql, mark) {
			return w.client + " polling its " + name
		}
	}
	return ""
}

// orderCost is what the database was asked from one order's placing until its last row left the outboxes.
type orderCost struct {
	transactions, roundTrips int
	deleteTrips              int
	listing                  string
}

func costOf(transactions []wireTransaction) (cost orderCost) {
	for _, w := range transactions {
		switch {
		case w.idlePoll() != "":
			continue
		case strings.Contains(w.sql, "DELETE FROM rondo_outbox"):
			cost.deleteTrips += w.roundTrips
		default:
			cost.transactions++
			cost.roundTrips += w.roundTrips
		}
		cost.listing += fmt.Sprintf("\n%s, %d round trips: %.400s", w.client, w.roundTrips, strings.Join(strings.Fields(w.sql), " "))
	}
	return cost
}

// wantAtMost judges the cheapest order. Any may pay for the first use of a statement, or for a slow
// machine's pings and polls; a step that was added costs every order.
func wantAtMost(t *testing.T, what string, most int, costs []orderCost, of func(orderCost) int) {
	t.Helper()
	cheapest := slices.MinFunc(costs, func(a, b orderCost) int { return of(a) - of(b) })
	if of(cheapest) == 0 || of(cheapest) > most {
		t.Errorf("a lone order takes %d %s, want from 1 to %d:%s", of(cheapest), what, most, cheapest.listing)
	}
}

// wantPollsByTheClock keeps a poll that orders set off from passing for an idle one.
func wantPollsByTheClock(t *testing.T, transactions []wireTransaction, elapsed time.Duration) {
	t.Helper()
	counts := map[string]int{}
	for _, w := range transactions {
		if poll := w.idlePoll(); poll != "" {
			counts[poll]++
		}
	}
	for poll, count := range counts {
		if count > int(elapsed/time.Second)+1 {
			t.Errorf("%s: %d times in %s, which is more than once a second", poll, count, elapsed)
		}
	}
}

func TestSerialLoneOrderTakesFiveTransactionsAndTenRoundTrips(t *testing.T) {
	const warmUp, measured = 10, 31
	s := NewShop(t)
	tap := tapDatabase(s)
	workers := s.Start()
	for _, w := range workers {
		w.AwaitReadiness("ok")
	}
	s.Supply(100, "10000")
	api := NewAPI(workers["order"])
	sold := 0
	sellOne := func() {
		sold++
		api.Call(202, "POST", "/v1/orders", Body(Purchase(strconv.Itoa(sold), "rich")))
		s.Await(`SELECT sold FROM stock WHERE NOT EXISTS (
			TABLE rondo_order.rondo_outbox UNION ALL TABLE rondo_inventory.rondo_outbox UNION ALL TABLE rondo_payment.rondo_outbox)`,
			strconv.Itoa(sold))
	}
	for range warmUp {
		sellOne()
	}

	// Each order's share ends where the next begins, so that nothing falls between two.
	start := time.Now()
	bounds := []int{tap.count()}
	for range measured {
		sellOne()
		bounds = append(bounds, tap.count())
	}
	transactions := tap.noted()
	wantPollsByTheClock(t, transactions[bounds[0]:], time.Since(start))

	var costs []orderCost
	for i := range measured {
		costs = append(costs, costOf(transactions[bounds[i]:bounds[i+1]]))
	}
	// The order is placed, reserved, paid, confirmed and sold. Each step but the last sends a row.
	wantAtMost(t, "transactions", 5, costs, func(c orderCost) int { return c.transactions })
	wantAtMost(t, "round trips", 10, costs, func(c orderCost) int { return c.roundTrips })
	wantAtMost(t, "round trips to delete sent rows", 4, costs, func(c orderCost) int { return c.deleteTrips })
}
