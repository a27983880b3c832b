//go:build long

package ops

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
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	ordering "github.com/rondo/rondo/cmd/rondo/internal/shop"
	"github.com/rondo/rondo/cmd/rondo/internal/shop/saga"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func loseDatabaseOf(s *Shop, service string) {
	s.Settings.ByService = map[string]string{service: testkit.Rewrite(s.URL, func(u *url.URL) { u.Path = "gone" })}
}

type pointsCall Nudge

func (pointsCall) Kind() events.Kind { return events.Kind{Type: "test.points"} }

func (c pointsCall) Key() string { return c.About }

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
			tx.SetTimer(m, time.Hour, Nudge{About: o.Key()})
		}
		return nil
	}
	return consumers.Consumer{
		Name: "points",
		Handlers: []consumers.Handler{
			consumers.On(confirmed),
			consumers.On(func(context.Context, *consumers.Tx, *events.Message, Nudge) error { return nil }),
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
	s := NewShop(t)
	var mended atomic.Bool
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, points(&mended)))
	s.Start()
	s.Supply(4, "1000")
	s.Send(Place("dead", "rich"), Place("parked", "rich"), Place("calling", "rich"), Place("timed", "rich"))
	s.Await(StockLevel, "0 0 4")
	Contains(t, s.AwaitOrderAt("dead", monitor.Unread).Sentence, "waits for order.confirmed", "no points worker is running")

	w := s.RunWorker(points(&mended))
	s.Await(`SELECT count(*) FROM rondo_points.rondo_calls WHERE attempts > 0`, "1")
	var advice []string
	for id, place := range map[string]monitor.Place{"dead": monitor.DeadLettered, "parked": monitor.Parked, "calling": monitor.Calling} {
		story := s.AwaitOrderAt(id, place)
		Equal(t, "who needs help", story.Problem.Consumer, "points")
		Omits(t, story.Sentence, "waits for nothing", "needs no help")
		advice = append(advice, story.Command)
	}
	s.AwaitOrderAt("timed", monitor.OnTimer)
	Contains(t, s.Rondo("order explain timed"), "set the timer test.nudge", "on a timer of points", "It needs no help.")

	mended.Store(true)
	for _, command := range advice {
		obey(s, command)
	}
	for _, id := range []string{"dead", "parked", "calling"} {
		Contains(t, s.AwaitSettled(id).Sentence, "is CONFIRMED, and waits for nothing.")
	}

	// A second copy of a record that was read is not unread work.
	w.Stop()
	for _, record := range s.Read(events.OrderEvents) {
		record.Topic = events.OrderEvents
		s.Write(record)
	}
	Contains(t, s.Rondo("order explain dead"), "waits for nothing")

	loseDatabaseOf(s, "points")
	story := s.Rondo("order explain dead")
	Contains(t, story, "Could not see points", "not everything could be seen")
	Omits(t, story, "waits for nothing")
}

func TestOrderStoryAndReconcileSayWhatTheyCannotSeeOfAReplacedInventory(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "payment")
	group := s.Settings.TopicPrefix + "-warehouse"
	catchUp := func() {
		var ends kadm.Offsets
		Must(s.Admin().ListEndOffsets(t.Context(), s.Topic(events.OrderEvents))).Each(func(end kadm.ListedOffset) {
			ends.AddOffset(end.Topic, end.Partition, end.Offset, -1)
		})
		Check(t, s.Admin().CommitAllOffsets(t.Context(), group, ends))
	}
	catchUp()
	s.Rondo("consumer declare inventory --publishes inventory.events --group " + group)
	s.Send(Deposit("100"), Place("paid", "rich"), Place("unanswered", "rich"))
	s.Await(`SELECT count(*) FROM orders, accounts`, "2")
	s.Send(events.StockReserved{ForOrder: ForOrder("paid"), CustomerID: "rich", Total: Purchase("paid", "rich").Total()})
	s.Await(OrderStates, "CONFIRMED, PENDING")
	s.Drain("order", "payment")
	Contains(t, s.Explain("paid").Sentence, "is unread", "has no member", "start its own program")

	catchUp()
	paid := s.Rondo("order explain paid")
	Contains(t, paid, "Order paid is CONFIRMED. Nothing that can be seen", "inventory is not built on Rondo")
	unanswered := s.Rondo("order explain unanswered")
	Contains(t, unanswered, "out of sight", "that program's own logs")
	Omits(t, paid+unanswered, "inventory-worker", "waits for nothing", "lost", "rondo reconcile")
	Contains(t, s.Rondo("reconcile"), "compared with nothing: inventory", "Checked 2 orders: the books that can be seen agree")
	Contains(t, s.Rondo("archive --before 2999-01-01"), "Would archive 1 order")
	Contains(t, s.Rondo("recover "+inventory.Name), "left out, as it is not built on Rondo")

	s.SQL(`UPDATE orders SET total = 1 WHERE order_id = 'paid'`)
	Contains(t, s.RondoFails(1, "reconcile"),
		"reservation not seen, payment CAPTURED for GBP 80.00 and not GBP 0.01", "1 finding")
}

func TestOrderStoryOfAFinishedOrderDoesNotWaitForADatabaseThatIsDown(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(2, "100")
	s.Send(Place("A", "rich"), Place("B", "poor"))
	s.AwaitSettled("A")
	s.AwaitSettled("B")
	for _, service := range []string{"inventory", "payment"} {
		loseDatabaseOf(s, service)
		for _, id := range []string{"A", "B"} {
			story := s.Explain(id)
			Equal(t, "what it waits for", story.WaitsFor, "")
			Equal(t, "settled", story.Settled, false)
			Contains(t, fmt.Sprint(story.Unseen), service)
			Omits(t, story.Sentence, "waits for")
		}
	}
}

func TestOrderStoryTakesNoOtherKeyForAnOrderAndAdvisesNoRecovery(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	s.RunWorker(s.Faulty("inventory", BugIn(events.ReceiveStock{}).Fault))
	s.RunWorker(s.Faulty("payment", BugIn(events.Deposit{}).Fault))
	s.Send(Delivery(1), Deposit("1"))
	s.Write(
		events.Record{Topic: events.PaymentCommands, Key: []byte("junk"), Value: []byte("?")},
		events.Record{Topic: events.OrderCommands, Key: []byte("garbled"), Value: []byte("?")},
	)
	s.Await(`SELECT (SELECT count(*) FROM rondo_order.rondo_dead_letters) + (SELECT count(*) FROM rondo_inventory.rondo_dead_letters)
		+ (SELECT count(*) FROM rondo_payment.rondo_dead_letters)`, "4")
	for _, key := range []string{"B-201", "rich", "junk"} {
		_, advice, _ := strings.Cut(s.RondoFails(1, "order explain "+key), "run: ")
		general := obey(s, advice)
		Contains(t, general, "dead-lettered by", "Key "+key)
		Omits(t, general, "rondo recover", "Order ")
	}
	garbled := s.Rondo("order explain garbled")
	Contains(t, garbled, "not accepted yet", "dead-lettered by order", "rondo dlq redrive")
	s.Rondo("dlq abandon --consumer order --execute --reason junk")
	abandoned := s.Rondo("order explain garbled")
	Contains(t, abandoned, "was never accepted")
	Omits(t, garbled+abandoned, "rondo recover", "rondo reconcile")

	for kind, want := range map[events.Type]ordering.Subject{
		Delivery(1).Kind().Type: ordering.AboutSKU, Deposit("1").Kind().Type: ordering.AboutCustomer,
		ReleaseA.Kind().Type: ordering.AboutOrder, Note{}.Kind().Type: ordering.AboutKey, "": ordering.AboutKey,
	} {
		Equal(t, string(kind), ordering.SubjectOf(kind), want)
	}
}

func TestOrderStoryAdvisesARepairFirstAfterAnyLetterIsAbandoned(t *testing.T) {
	s := NewShop(t)
	var broken atomic.Value // the type that fails
	broken.Store(events.Type(""))
	for _, name := range Participants {
		s.RunWorker(s.Faulty(name, func(_ context.Context, _ *consumers.Tx, m *events.Message) error {
			if m.Type == broken.Load() && (name != "order" || m.Type != events.StockReserved{}.Kind().Type) {
				return consumers.Permanent(errors.New("broken"))
			}
			return nil
		}))
	}
	s.Supply(100, "10000")
	for i, h := range hops() {
		id := fmt.Sprint("A", i)
		h.order.OrderID = events.OrderID(id)
		broken.Store(h.like.Kind().Type)
		switch h.then.(type) {
		case events.CancelOrder:
			s.Rondo("pause inventory")
			s.Send(h.order, CancelOf(id))
			s.Await(`SELECT reason FROM orders WHERE order_id = '`+id+`'`, "requested")
			s.Rondo("resume inventory")
		case events.ReturnOrder:
			s.Send(h.order)
			s.AwaitSettled(id)
			s.Send(GiveBack(id, "RMA", 1))
		default:
			s.Send(h.order)
		}
		s.AwaitOrderAt(id, monitor.DeadLettered)
		s.Rondo("dlq abandon --all --execute --reason mistake")
		broken.Store(events.Type(""))
		story := s.AwaitOrderAt(id, monitor.GivenUp)
		Equal(t, "the first option for "+string(story.WaitsFor), story.Options[0].Action, saga.ActRepair)
		obey(s, story.Command)
		story = s.AwaitSettled(id)
		Equal(t, "its end", strings.TrimSpace(fmt.Sprint(story.Status, " ", story.Reason)), h.end)
	}
	s.Want(`SELECT removed FROM stock`, "0")
	s.Rondo("reconcile --older-than 0s")
}

func TestOrderStoryAdviceRunsAsPastedForAnyValidID(t *testing.T) {
	s := NewShop(t)
	b := BugIn(events.ReleaseStock{})
	s.Start("order", "payment")
	s.RunWorker(s.Faulty("inventory", b.Fault))
	s.Supply(100, "1")
	ids := []string{"two  spaces", " leading", "zero\u200cwidth", "-flag", "it's $HOME `id` \\n!", "הזמנה 7"}
	for _, id := range ids {
		s.Send(Place(id, "poor"), Place(id+"2", "poor"))
	}
	s.Await(`SELECT count(*) FROM orders WHERE status = 'MANUAL_PENDING'`, fmt.Sprint(2*len(ids)))
	for _, id := range ids {
		story := s.AwaitOrderAt(id+"2", monitor.DeadLettered)
		Equal(t, "the last option", story.Options[1].Action, saga.ActWriteOff)
		Omits(t, story.Options[1].Command, "REASON")
		obey(s, story.Options[1].Command)
	}
	s.Rondo("dlq abandon --all --execute --reason mistake")
	b.Fixed.Store(true)
	for _, id := range ids {
		obey(s, s.AwaitOrderAt(id, monitor.GivenUp).Command)
	}
	s.Await(`SELECT available, reserved, removed FROM stock`, fmt.Sprint(100-len(ids), " 0 ", len(ids)))
}

func TestStatusAndOrderStorySayHowManyOrdersAStallPutsAtRisk(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Settings.StallAfter = time.Second })
	s.Start()
	s.Supply(3, "1000")
	s.Rondo("pause payment")
	s.Send(Place("A", "rich"), Place("B", "rich"), Place("C", "rich"))
	s.Await(StockLevel, "0 3 0")
	risk := "3 orders waiting, and the first times out at " +
		s.SQL(`SELECT to_char(min(deadline) AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS') FROM orders`)
	var status string
	Until(t, "the pause to be a problem", func() (bool, string) {
		_, status = s.Try("", "status")
		return strings.Contains(status, risk), status
	})
	story := s.AwaitOrderAt("A", monitor.Unread)
	Equal(t, "the problem", story.Problem.Kind, admin.ConsumerPaused)
	Contains(t, status, story.Command)
	Contains(t, s.Rondo("order explain A"), risk)
	obey(s, story.Command)
	s.Await(StockLevel, "0 0 3")
}

func TestOrderStoryGivesEveryShortSKUALineOfItsOwn(t *testing.T) {
	s := NewShop(t)
	s.Start()
	short := Place("A", "rich")
	short.Lines = nil
	for i := range int64(30) {
		short.Lines = append(short.Lines, events.Line{SKU: events.SKU(fmt.Sprint("מנורה-", i)), Quantity: i + 1, UnitPrice: "1"})
	}
	s.Send(short)
	s.Await(OrderStates, "CANCELLED out_of_stock")
	story := s.Rondo("order explain A")
	for _, line := range short.Lines {
		Contains(t, story, fmt.Sprintf("rejected: short of %s (wanted %d, had 0)\n", line.SKU, line.Quantity))
	}
}

func TestReconcileWritesAmountsAsMoney(t *testing.T) {
	s := NewShop(t)
	s.Start("payment")
	s.Send(Deposit("100"))
	s.Await(`SELECT balance FROM accounts`, "10000")
	s.SQL(`UPDATE accounts SET balance = 9950; UPDATE ledger SET amount = -9000 WHERE account = 'FUNDING'`)
	Contains(t, s.RondoFails(1, "reconcile"),
		"the balance is GBP 99.50, but the ledger gives GBP 100.00", "the entries sum to GBP 10.00")
}

func TestAnOrderWithAnEmptyListOfLinesIsCalledEmpty(t *testing.T) {
	s := BareShop(t)
	const order = `{"order_id": "A", "customer_id": "c", "currency": "GBP"%s}`
	Contains(t, s.Exit(2, fmt.Sprintf(order, `, "lines": []`), "order", "place", "-"), "lines is empty")
	Contains(t, s.Exit(2, fmt.Sprintf(order, ""), "order", "place", "-"), "lines is missing")
}
