package ops

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

const (
	settleAsAnn   = "order resolve A --by ann --as settled-outside --reason by-hand"
	writeOffAsBob = "order resolve A --by bob --as written-off --reason lost"
)

func TestSecondOfTwoSettlementsIsToldOfTheFirst(t *testing.T) {
	s := NewShop(t)
	s.Stuck("A")
	s.Rondo("pause inventory")
	Contains(t, s.Rondo(settleAsAnn), "Sent your decision", "once a worker has taken it")
	Contains(t, s.RondoFails(1, writeOffAsBob), "nothing was sent", "ann settled the release outside Rondo")
	s.Rondo(settleAsAnn)

	story := s.Explain("A")
	Contains(t, story.Sentence, "ann settled the release", "inventory has yet to take", "paused")
	Equal(t, "options", len(story.Options), 0)
	c := s.Console()
	page := c.Page("/order?id=A")
	Contains(t, page, "ann settled the release")
	Equal(t, "the page offers a form or a repair", strings.Contains(page, `id="resolve"`) || strings.Contains(page, "Repair…"), false)
	Contains(t, c.Status(http.StatusConflict, "/order/confirm?id=A&action=cancel"), "moved on")
	Contains(t, s.RondoFails(1, "reconcile --order A --repair --execute"), "held for a decision", "0 with a repair sent")
	Contains(t, c.Page("/actions?key=A"), "(waiting)")

	s.Rondo("resume inventory")
	s.Await(OrderStates, "CANCELLED payment_declined")
	s.Want(`SELECT actor, state FROM rondo_inventory.rondo_decisions`, "ann taken")
	s.Want(`SELECT status FROM reservations`, "SETTLED_OUTSIDE")
}

func TestDecisionThatCameByKafkaSecondIsOverruled(t *testing.T) {
	s := NewShop(t)
	s.Stuck("A")
	resolve := func(as events.Settlement, by string) events.Payload {
		return events.ResolveStock{Resolve: events.Resolve{ForOrder: ForOrder("A"), Resolution: events.Resolution{As: as, By: by, Note: "why"}}}
	}
	s.Send(resolve(events.SettledOutside, "ann"), resolve(events.WrittenOff, "bob"))
	s.Await(`SELECT actor, state FROM rondo_inventory.rondo_decisions ORDER BY actor`, "ann taken, bob overruled")
	Contains(t, s.Rondo("order explain A"), "bob wrote off the release (why), which did not count: ann settled")
}

func TestSecondAnswerToAPausedStepIsToldOfTheFirst(t *testing.T) {
	s := NewShop(t, OnRoute("inventory,review:1h,payment"))
	a := NewAPI(s.Start()["order"])
	s.StartStep("review", nil)
	s.Supply(5, "1000")
	s.Send(Place("A", "rich"))
	s.AwaitTurn("A", "review")
	s.Rondo("pause review")
	s.Rondo("order step A --step review --done --by ann")
	s.Await(`SELECT state FROM rondo_order.rondo_decisions`, "taken")
	Contains(t, s.RondoFails(1, "order step A --step review --refuse stolen --by bob"), "did not take the answer", "ann answered review: done")
	Contains(t, a.Call(409, "POST", "/v1/orders/A/steps/review?wait=0s", `{"cause": "stolen", "by": "cy"}`), `"answer":"overruled"`)
	Contains(t, s.Explain("A").Sentence, "ann answered review: done", "review has yet to take")
	Equal(t, "the page offers an answer", strings.Contains(s.Console().Page("/order?id=A"), `id="refuse-`), false)

	s.Rondo("resume review")
	s.Await(OrderStates, "CONFIRMED")
	s.Want(`SELECT actor, state FROM rondo_order.rondo_decisions ORDER BY actor`, "ann taken, cy overruled")
	Contains(t, s.Rondo("order explain A"), "ann ended the turn of review: done")
}

func TestSettlementThatDiedIsMadeAgainAndNeverRepairedOver(t *testing.T) {
	s := NewShop(t)
	releases, settlements := BugIn(events.ReleaseStock{}), BugIn(events.ResolveStock{})
	s.Start("order", "payment")
	s.RunWorker(s.Faulty("inventory", func(ctx context.Context, tx *consumers.Tx, m *events.Message) error {
		return cmp.Or(releases.Fault(ctx, tx, m), settlements.Fault(ctx, tx, m))
	}))
	s.Supply(1, "100")
	s.Send(Place("A", "poor"))
	s.Await(OrderStates, "MANUAL_PENDING payment_declined")
	Contains(t, s.RondoFails(1, settleAsAnn+" --wait"), "inventory dead-lettered")
	s.Rondo("dlq abandon --all --reason broken --execute")
	releases.Fixed.Store(true)
	settlements.Fixed.Store(true)

	story := s.Explain("A")
	Contains(t, story.Sentence, "must not be sent again", "ann settled the release")
	Contains(t, story.Command, "rondo order resolve")
	Contains(t, s.RondoFails(1, "reconcile --order A --repair --execute"), "needs a person, since ann settled")
	Contains(t, s.Rondo(settleAsAnn+" --wait"), "Booked the release")
	s.Want(`SELECT status FROM reservations`, "SETTLED_OUTSIDE")
}

func TestCorrectionCannotNameAnotherOrder(t *testing.T) {
	s := NewShop(t)
	b := s.Stuck("A")
	s.Rondo("pause payment")
	s.Send(Place("B", "rich"))
	s.Await(`SELECT status FROM reservations WHERE order_id = 'B'`, "RESERVED")
	b.Fixed.Store(true)
	letter := s.SQL(`SELECT id FROM rondo_inventory.rondo_dead_letters`)
	code, said := s.Try(`{"order_id": "B"}`, "dlq", "redrive", letter, "--payload", "-", "--wait")
	Equal(t, "it succeeded: "+said, code == 0, false)
	s.Want(`SELECT status FROM reservations ORDER BY order_id`, "RESERVED, RESERVED")
}

func TestWhoDidWhatHasCancelsReturnsAndCorrections(t *testing.T) {
	s := NewShop(t)
	a := NewAPI(s.Start()["order"])
	s.SoldFive()
	s.Rondo("order return A --ref R --amount 1 --wait --by ann")
	s.Rondo("stock adjust --sku B-201 --quantity -1 --ref broken --reason dropped --by bob")
	s.Rondo("account adjust --customer rich --currency GBP --amount 5 --ref sorry --reason late --by cy")
	s.Rondo("pause inventory")
	a.Call(202, "POST", "/v1/orders", Body(Purchase("B", "rich")))
	a.Call(202, "POST", "/v1/orders/B/cancel", `{"by": "di"}`)

	c := s.Console()
	Contains(t, c.Page("/actions"), "asked for return R", "asked to correct the stock by -1", "asked to correct the balance by GBP 5.00")
	ofB := c.Page("/actions?key=B")
	Contains(t, ofB, "di", "cancelled the order")
	Equal(t, "another order's return is among them", strings.Contains(ofB, "asked for return"), false)
	Contains(t, s.Rondo("order explain B"), "di cancelled the order")
}

func TestStaleResumeButtonEndsNoNewerPause(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(5, "1000")
	s.Rondo("pause inventory --by ann --reason stocktake")
	s.Send(Place("A", "rich"))
	s.AwaitOrderAt("A", monitor.Unread)
	c := s.Console()
	resume := html.UnescapeString(Found(c.Page("/order?id=A"), `action="(/consumers/inventory[^"]+)"`)[0])
	s.Rondo("pause inventory --by bob --reason corruption")
	_, said := c.Ask(http.StatusConflict, http.MethodPost, resume, "")
	Contains(t, said, "bob has paused inventory")
}

func TestEachStuckReturnHasItsOwnFormAndMoney(t *testing.T) {
	s := NewTill(t)
	s.Open()
	s.Send(Saved("a", stripe.FrozenCard))
	s.Settled("CONFIRMED")
	s.Send(MoneyBack("a", "R1", "10"), MoneyBack("a", "R2", "20"))
	s.Await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	Contains(t, s.Rondo("dlq list"), "GBP 10.00", "GBP 20.00")
	Contains(t, s.Rondo("dlq list --group"), "GBP 30.00")

	c := s.Console()
	second := s.SQL(`SELECT id FROM rondo_payment.rondo_dead_letters WHERE position('R2' IN value) > 0`)
	anchor := Found(c.Page("/letters/"+second), `#(resolve-[^"]+)"`)[0]
	Contains(t, Found(c.Page("/order?id=a"), `(?s)<form id="`+anchor+`"(.*?)</form>`)[0], `name="ref" value="R2"`)
	s.Rondo("order resolve a --ref R2 --as written-off --reason frozen --wait")
	s.Want(`SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING' AND position('R1' IN value) > 0`, "1")
}
