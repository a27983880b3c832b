//go:build long

package scenarios

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	ordering "github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func (s *shop) loseDatabaseOf(service string) {
	s.settings.ByService = map[string]string{service: testkit.Rewrite(s.url, func(u *url.URL) { u.Path = "gone" })}
}

type pointsCall nudge

func (pointsCall) Kind() events.Kind { return events.Kind{Type: "test.points"} }
func (c pointsCall) Key() string     { return c.About }

// points is a user's consumer. It treats each confirmed order as its id says, until it is mended.
func points(mended *atomic.Bool) consumers.Consumer {
	unlessMended := func(err error) error {
		if mended.Load() {
			return nil
		}
		return err
	}
	later := consumers.RetryAfter(time.Hour, errors.New("the club is closed"))
	confirmed := func(_ context.Context, tx *consumers.Tx, m *events.Message, o events.OrderConfirmed) error {
		switch o.OrderID {
		case "dead":
			return unlessMended(consumers.Permanent(errors.New("no such member")))
		case "parked":
			return unlessMended(later)
		case "calling":
			tx.Call(m, pointsCall{About: o.Key()})
		case "timed":
			tx.SetTimer(m, time.Hour, nudge{About: o.Key()})
		}
		return nil
	}
	return consumers.Consumer{
		Name: "points",
		Handlers: []consumers.Handler{
			consumers.On(confirmed),
			consumers.On(func(context.Context, *consumers.Tx, *events.Message, nudge) error { return nil }),
		},
		Caller: consumers.Caller{
			Of: []events.Payload{pointsCall{}},
			Call: func(context.Context, *events.Message, time.Time) (events.Payload, error) {
				return nil, unlessMended(later)
			},
		},
	}
}

func TestOrderStoryWaitsForWhatAUsersConsumerHasLeftToDo(t *testing.T) {
	s := newShop(t)
	var mended atomic.Bool
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, points(&mended)))
	s.start()
	s.supply(4, "1000")
	s.send(place("dead", "rich"), place("parked", "rich"), place("calling", "rich"), place("timed", "rich"))
	s.await(stockLevel, "0 0 4")
	contains(t, s.awaitOrderAt("dead", monitor.Unread).Sentence, "waits for order.confirmed", "no points worker is running")

	w := s.run(points(&mended))
	s.await(`SELECT count(*) FROM rondo_points.rondo_calls WHERE attempts > 0`, "1")
	var advice []string
	for id, place := range map[string]monitor.Place{"dead": monitor.DeadLettered, "parked": monitor.Parked, "calling": monitor.Calling} {
		story := s.awaitOrderAt(id, place)
		equal(t, "who needs help", story.Problem.Consumer, "points")
		omits(t, story.Sentence, "waits for nothing", "needs no help")
		advice = append(advice, story.Command)
	}
	s.awaitOrderAt("timed", monitor.OnTimer)
	contains(t, s.rondo("order explain timed"), "set the timer test.nudge", "on a timer of points", "It needs no help.")

	mended.Store(true)
	for _, command := range advice {
		s.obey(command)
	}
	for _, id := range []string{"dead", "parked", "calling"} {
		contains(t, s.awaitSettled(id).Sentence, "is CONFIRMED, and waits for nothing.")
	}

	// A second copy of a record that was read is not unread work.
	w.stop()
	for _, record := range s.read(events.OrderEvents) {
		record.Topic = events.OrderEvents
		s.write(record)
	}
	contains(t, s.rondo("order explain dead"), "waits for nothing")

	s.loseDatabaseOf("points")
	story := s.rondo("order explain dead")
	contains(t, story, "Could not see points", "not everything could be seen")
	omits(t, story, "waits for nothing")
}

func TestOrderStoryAndReconcileSayWhatTheyCannotSeeOfAReplacedInventory(t *testing.T) {
	s := newShop(t)
	s.start("order", "payment")
	group := s.settings.TopicPrefix + "-warehouse"
	catchUp := func() {
		var ends kadm.Offsets
		must(s.admin().ListEndOffsets(t.Context(), s.topic(events.OrderEvents))).Each(func(end kadm.ListedOffset) {
			ends.AddOffset(end.Topic, end.Partition, end.Offset, -1)
		})
		check(t, s.admin().CommitAllOffsets(t.Context(), group, ends))
	}
	catchUp()
	s.rondo("consumer declare inventory --publishes inventory.events --group " + group)
	s.send(deposit("100"), place("paid", "rich"), place("unanswered", "rich"))
	s.await(`SELECT count(*) FROM orders, accounts`, "2")
	s.send(events.StockReserved{ForOrder: forOrder("paid"), CustomerID: "rich", Total: purchase("paid", "rich").Total()})
	s.await(orderStates, "CONFIRMED, PENDING")
	s.drain("order", "payment")
	contains(t, s.explain("paid").Sentence, "is unread", "has no member", "start its own program")

	catchUp()
	paid := s.rondo("order explain paid")
	contains(t, paid, "Order paid is CONFIRMED. Nothing that can be seen", "inventory is not built on Rondo")
	unanswered := s.rondo("order explain unanswered")
	contains(t, unanswered, "out of sight", "that program's own logs")
	omits(t, paid+unanswered, "inventory-worker", "waits for nothing", "lost", "rondo reconcile")
	contains(t, s.rondo("reconcile"), "compared with nothing: inventory", "Checked 2 orders: the books that can be seen agree")
	contains(t, s.rondo("archive --before 2999-01-01"), "Would archive 1 order")
	contains(t, s.rondo("recover "+inventory.Name), "left out, as it is not built on Rondo")

	s.sql(`UPDATE orders SET total = 1 WHERE order_id = 'paid'`)
	contains(t, s.rondoFails(1, "reconcile"),
		"reservation not seen, payment CAPTURED for GBP 80.00 and not GBP 0.01", "1 finding")
}

func TestOrderStoryOfAFinishedOrderDoesNotWaitForADatabaseThatIsDown(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(2, "100")
	s.send(place("A", "rich"), place("B", "poor"))
	s.awaitSettled("A")
	s.awaitSettled("B")
	for _, service := range []string{"inventory", "payment"} {
		s.loseDatabaseOf(service)
		for _, id := range []string{"A", "B"} {
			story := s.explain(id)
			equal(t, "what it waits for", story.WaitsFor, "")
			equal(t, "settled", story.Settled, false)
			contains(t, fmt.Sprint(story.Unseen), service)
			omits(t, story.Sentence, "waits for")
		}
	}
}

func TestOrderStoryTakesNoOtherKeyForAnOrderAndAdvisesNoRecovery(t *testing.T) {
	s := newShop(t)
	s.start("order")
	s.run(s.faulty("inventory", bugIn(events.ReceiveStock{}).fault))
	s.run(s.faulty("payment", bugIn(events.Deposit{}).fault))
	s.send(delivery(1), deposit("1"))
	s.write(
		events.Record{Topic: events.PaymentCommands, Key: []byte("junk"), Value: []byte("?")},
		events.Record{Topic: events.OrderCommands, Key: []byte("garbled"), Value: []byte("?")},
	)
	s.await(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters) + (SELECT count(*) FROM rondo_inventory.rondo_dead_letters)
		+ (SELECT count(*) FROM rondo_payment.rondo_dead_letters)`, "4")
	for _, key := range []string{"B-201", "rich", "junk"} {
		_, advice, _ := strings.Cut(s.rondoFails(1, "order explain "+key), "run: ")
		general := s.obey(advice)
		contains(t, general, "dead-lettered by", "Key "+key)
		omits(t, general, "rondo recover", "Order ")
	}
	garbled := s.rondo("order explain garbled")
	contains(t, garbled, "not accepted yet", "dead-lettered by order", "rondo dlq redrive")
	s.rondo("dlq abandon --consumer order --execute --reason junk")
	abandoned := s.rondo("order explain garbled")
	contains(t, abandoned, "was never accepted")
	omits(t, garbled+abandoned, "rondo recover", "rondo reconcile")

	for kind, want := range map[events.Type]ordering.Subject{
		delivery(1).Kind().Type: ordering.AboutSKU, deposit("1").Kind().Type: ordering.AboutCustomer,
		releaseA.Kind().Type: ordering.AboutOrder, note{}.Kind().Type: ordering.AboutKey, "": ordering.AboutKey,
	} {
		equal(t, string(kind), ordering.SubjectOf(kind), want)
	}
}

func TestOrderStoryAdvisesARepairFirstAfterAnyLetterIsAbandoned(t *testing.T) {
	s := newShop(t)
	var broken atomic.Value // the type that fails
	broken.Store(events.Type(""))
	for _, name := range participants {
		s.run(s.faulty(name, func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if m.Type == broken.Load() && (name != "order" || m.Type != events.StockReserved{}.Kind().Type) {
				return consumers.Permanent(errors.New("broken"))
			}
			return nil
		}))
	}
	s.supply(100, "10000")
	for i, h := range hops() {
		id := fmt.Sprint("A", i)
		h.order.OrderID = events.OrderID(id)
		broken.Store(h.like.Kind().Type)
		switch h.then.(type) {
		case events.CancelOrder:
			s.rondo("pause inventory")
			s.send(h.order, cancelOf(id))
			s.await(`SELECT reason FROM orders WHERE order_id = '`+id+`'`, "requested")
			s.rondo("resume inventory")
		case events.ReturnOrder:
			s.send(h.order)
			s.awaitSettled(id)
			s.send(giveBack(id, "RMA", 1))
		default:
			s.send(h.order)
		}
		s.awaitOrderAt(id, monitor.DeadLettered)
		s.rondo("dlq abandon --all --execute --reason mistake")
		broken.Store(events.Type(""))
		story := s.awaitOrderAt(id, monitor.GivenUp)
		equal(t, "the first option for "+string(story.WaitsFor), story.Options[0].Action, saga.ActRepair)
		s.obey(story.Command)
		story = s.awaitSettled(id)
		equal(t, "its end", strings.TrimSpace(fmt.Sprint(story.Status, " ", story.Reason)), h.end)
	}
	s.want(`SELECT removed FROM stock`, "0")
	s.rondo("reconcile --older-than 0s")
}

func TestOrderStoryAdviceRunsAsPastedForAnyValidID(t *testing.T) {
	s := newShop(t)
	b := bugIn(events.ReleaseStock{})
	s.start("order", "payment")
	s.run(s.faulty("inventory", b.fault))
	s.supply(100, "1")
	ids := []string{"two  spaces", " leading", "zero\u200cwidth", "-flag", "it's $HOME `id` \\n!", "הזמנה 7"}
	for _, id := range ids {
		s.send(place(id, "poor"), place(id+"2", "poor"))
	}
	s.await(`SELECT count(*) FROM orders WHERE status = 'MANUAL_PENDING'`, fmt.Sprint(2*len(ids)))
	for _, id := range ids {
		story := s.awaitOrderAt(id+"2", monitor.DeadLettered)
		equal(t, "the last option", story.Options[1].Action, saga.ActWriteOff)
		omits(t, story.Options[1].Command, "REASON")
		s.obey(story.Options[1].Command)
	}
	s.rondo("dlq abandon --all --execute --reason mistake")
	b.fixed.Store(true)
	for _, id := range ids {
		s.obey(s.awaitOrderAt(id, monitor.GivenUp).Command)
	}
	s.await(`SELECT available, reserved, removed FROM stock`, fmt.Sprint(100-len(ids), " 0 ", len(ids)))
}

func TestStatusAndOrderStorySayHowManyOrdersAStallPutsAtRisk(t *testing.T) {
	s := newShop(t, func(s *shop) { s.settings.StallAfter = time.Second })
	s.start()
	s.supply(3, "1000")
	s.rondo("pause payment")
	s.send(place("A", "rich"), place("B", "rich"), place("C", "rich"))
	s.await(stockLevel, "0 3 0")
	risk := "3 orders waiting, and the first times out at " +
		s.sql(`SELECT to_char(min(deadline) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS') FROM orders`)
	var status string
	until(t, "the pause to be a problem", func() (bool, string) {
		_, status = s.try("", "status")
		return strings.Contains(status, risk), status
	})
	story := s.awaitOrderAt("A", monitor.Unread)
	equal(t, "the problem", story.Problem.Kind, admin.ConsumerPaused)
	contains(t, status, story.Command)
	contains(t, s.rondo("order explain A"), risk)
	s.obey(story.Command)
	s.await(stockLevel, "0 0 3")
}

func TestOrderStoryGivesEveryShortSKUALineOfItsOwn(t *testing.T) {
	s := newShop(t)
	s.start()
	short := place("A", "rich")
	short.Lines = nil
	for i := range int64(30) {
		short.Lines = append(short.Lines, events.Line{SKU: events.SKU(fmt.Sprint("מנורה-", i)), Quantity: i + 1, UnitPrice: "1"})
	}
	s.send(short)
	s.await(orderStates, "CANCELLED out_of_stock")
	story := s.rondo("order explain A")
	for _, line := range short.Lines {
		contains(t, story, fmt.Sprintf("rejected: short of %s (wanted %d, had 0)\n", line.SKU, line.Quantity))
	}
}

func TestReconcileWritesAmountsAsMoney(t *testing.T) {
	s := newShop(t)
	s.start("payment")
	s.send(deposit("100"))
	s.await(`SELECT balance FROM accounts`, "10000")
	s.sql(`UPDATE accounts SET balance = 9950; UPDATE ledger SET amount = -9000 WHERE account = 'FUNDING'`)
	contains(t, s.rondoFails(1, "reconcile"),
		"the balance is GBP 99.50, but the ledger gives GBP 100.00", "the entries sum to GBP 10.00")
}

func TestAnOrderWithAnEmptyListOfLinesIsCalledEmpty(t *testing.T) {
	s := bareShop(t)
	const order = `{"order_id": "A", "customer_id": "c", "currency": "GBP"%s}`
	contains(t, s.exit(2, fmt.Sprintf(order, `, "lines": []`), "order", "place", "-"), "lines is empty")
	contains(t, s.exit(2, fmt.Sprintf(order, ""), "order", "place", "-"), "lines is missing")
}
