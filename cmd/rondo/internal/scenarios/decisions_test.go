package scenarios

import (
	"cmp"
	"context"
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/rondo/rondo/cmd/rondo/internal/admin/monitor"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

const (
	settleAsAnn   = "order resolve A --by ann --as settled-outside --reason by-hand"
	writeOffAsBob = "order resolve A --by bob --as written-off --reason lost"
)

func TestSecondOfTwoSettlementsIsToldOfTheFirst(t *testing.T) {
	s := newShop(t)
	s.stuck("A")
	s.rondo("pause inventory")
	contains(t, s.rondo(settleAsAnn), "Sent your decision", "once a worker has taken it")
	contains(t, s.rondoFails(1, writeOffAsBob), "nothing was sent", "ann settled the release outside Rondo")
	s.rondo(settleAsAnn)

	story := s.explain("A")
	contains(t, story.Sentence, "ann settled the release", "inventory has yet to take", "paused")
	equal(t, "options", len(story.Options), 0)
	c := s.console()
	page := c.page("/order?id=A")
	contains(t, page, "ann settled the release")
	equal(t, "the page offers a form or a repair", strings.Contains(page, `id="resolve"`) || strings.Contains(page, "Repair…"), false)
	contains(t, c.status(http.StatusConflict, "/order/confirm?id=A&action=cancel"), "moved on")
	contains(t, s.rondoFails(1, "reconcile --order A --repair --execute"), "held for a decision", "0 with a repair sent")
	contains(t, c.page("/actions?key=A"), "(waiting)")

	s.rondo("resume inventory")
	s.await(orderStates, "CANCELLED payment_declined")
	s.want(`SELECT actor, state FROM rondo_inventory.rondo_decisions`, "ann taken")
	s.want(`SELECT status FROM reservations`, "SETTLED_OUTSIDE")
}

func TestDecisionThatCameByKafkaSecondIsOverruled(t *testing.T) {
	s := newShop(t)
	s.stuck("A")
	resolve := func(as events.Settlement, by string) events.Payload {
		return events.ResolveStock{Resolve: events.Resolve{ForOrder: forOrder("A"), Resolution: events.Resolution{As: as, By: by, Note: "why"}}}
	}
	s.send(resolve(events.SettledOutside, "ann"), resolve(events.WrittenOff, "bob"))
	s.await(`SELECT actor, state FROM rondo_inventory.rondo_decisions ORDER BY actor`, "ann taken, bob overruled")
	contains(t, s.rondo("order explain A"), "bob wrote off the release (why), which did not count: ann settled")
}

func TestSecondAnswerToAPausedStepIsToldOfTheFirst(t *testing.T) {
	s := newShop(t, onRoute("inventory,review:1h,payment"))
	a := newAPI(s.start()["order"])
	s.startStep("review", nil)
	s.supply(5, "1000")
	s.send(place("A", "rich"))
	s.awaitTurn("A", "review")
	s.rondo("pause review")
	s.rondo("order step A --step review --done --by ann")
	s.await(`SELECT state FROM rondo_order.rondo_decisions`, "taken")
	contains(t, s.rondoFails(1, "order step A --step review --refuse stolen --by bob"), "did not take the answer", "ann answered review: done")
	contains(t, a.call(409, "POST", "/v1/orders/A/steps/review?wait=0s", `{"cause": "stolen", "by": "cy"}`), `"answer":"overruled"`)
	contains(t, s.explain("A").Sentence, "ann answered review: done", "review has yet to take")
	equal(t, "the page offers an answer", strings.Contains(s.console().page("/order?id=A"), `id="refuse-`), false)

	s.rondo("resume review")
	s.await(orderStates, "CONFIRMED")
	s.want(`SELECT actor, state FROM rondo_order.rondo_decisions ORDER BY actor`, "ann taken, cy overruled")
	contains(t, s.rondo("order explain A"), "ann ended the turn of review: done")
}

func TestSettlementThatDiedIsMadeAgainAndNeverRepairedOver(t *testing.T) {
	s := newShop(t)
	releases, settlements := bugIn(events.ReleaseStock{}), bugIn(events.ResolveStock{})
	s.start("order", "payment")
	s.run(s.faulty("inventory", func(ctx context.Context, tx *consumers.Tx, m *events.Message) error {
		return cmp.Or(releases.fault(ctx, tx, m), settlements.fault(ctx, tx, m))
	}))
	s.supply(1, "100")
	s.send(place("A", "poor"))
	s.await(orderStates, "MANUAL_PENDING payment_declined")
	contains(t, s.rondoFails(1, settleAsAnn+" --wait"), "inventory dead-lettered")
	s.rondo("dlq abandon --all --reason broken --execute")
	releases.fixed.Store(true)
	settlements.fixed.Store(true)

	story := s.explain("A")
	contains(t, story.Sentence, "must not be sent again", "ann settled the release")
	contains(t, story.Command, "rondo order resolve")
	contains(t, s.rondoFails(1, "reconcile --order A --repair --execute"), "needs a person, since ann settled")
	contains(t, s.rondo(settleAsAnn+" --wait"), "Booked the release")
	s.want(`SELECT status FROM reservations`, "SETTLED_OUTSIDE")
}

func TestCorrectionCannotNameAnotherOrder(t *testing.T) {
	s := newShop(t)
	b := s.stuck("A")
	s.rondo("pause payment")
	s.send(place("B", "rich"))
	s.await(`SELECT status FROM reservations WHERE order_id = 'B'`, "RESERVED")
	b.fixed.Store(true)
	letter := s.sql(`SELECT id FROM rondo_inventory.rondo_dead_letters`)
	code, said := s.try(`{"order_id": "B"}`, "dlq", "redrive", letter, "--payload", "-", "--wait")
	equal(t, "it succeeded: "+said, code == 0, false)
	s.want(`SELECT status FROM reservations ORDER BY order_id`, "RESERVED, RESERVED")
}

func TestWhoDidWhatHasCancelsReturnsAndCorrections(t *testing.T) {
	s := newShop(t)
	a := newAPI(s.start()["order"])
	s.soldFive()
	s.rondo("order return A --ref R --amount 1 --wait --by ann")
	s.rondo("stock adjust --sku B-201 --quantity -1 --ref broken --reason dropped --by bob")
	s.rondo("account adjust --customer rich --currency GBP --amount 5 --ref sorry --reason late --by cy")
	s.rondo("pause inventory")
	a.call(202, "POST", "/v1/orders", body(purchase("B", "rich")))
	a.call(202, "POST", "/v1/orders/B/cancel", `{"by": "di"}`)

	c := s.console()
	contains(t, c.page("/actions"), "asked for return R", "asked to correct the stock by -1", "asked to correct the balance by GBP 5.00")
	ofB := c.page("/actions?key=B")
	contains(t, ofB, "di", "cancelled the order")
	equal(t, "another order's return is among them", strings.Contains(ofB, "asked for return"), false)
	contains(t, s.rondo("order explain B"), "di cancelled the order")
}

func TestStaleResumeButtonEndsNoNewerPause(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(5, "1000")
	s.rondo("pause inventory --by ann --reason stocktake")
	s.send(place("A", "rich"))
	s.awaitOrderAt("A", monitor.Unread)
	c := s.console()
	resume := html.UnescapeString(found(c.page("/order?id=A"), `action="(/consumers/inventory[^"]+)"`)[0])
	s.rondo("pause inventory --by bob --reason corruption")
	_, said := c.ask(http.StatusConflict, http.MethodPost, resume, "")
	contains(t, said, "bob has paused inventory")
}

func TestEachStuckReturnHasItsOwnFormAndMoney(t *testing.T) {
	s := newTill(t)
	s.open()
	s.send(saved("a", stripe.FrozenCard))
	s.settled("CONFIRMED")
	s.send(moneyBack("a", "R1", "10"), moneyBack("a", "R2", "20"))
	s.await(`SELECT count(*) FROM rondo_payment.rondo_dead_letters`, "2")
	contains(t, s.rondo("dlq list"), "GBP 10.00", "GBP 20.00")
	contains(t, s.rondo("dlq list --group"), "GBP 30.00")

	c := s.console()
	second := s.sql(`SELECT id FROM rondo_payment.rondo_dead_letters WHERE position('R2' IN value) > 0`)
	anchor := found(c.page("/letters/"+second), `#(resolve-[^"]+)"`)[0]
	contains(t, found(c.page("/order?id=a"), `(?s)<form id="`+anchor+`"(.*?)</form>`)[0], `name="ref" value="R2"`)
	s.rondo("order resolve a --ref R2 --as written-off --reason frozen --wait")
	s.want(`SELECT count(*) FROM rondo_payment.rondo_dead_letters WHERE status = 'PENDING' AND position('R1' IN value) > 0`, "1")
}
