package scenarios

import (
	"context"
	"errors"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestExplainKnowsSKUsAndCustomers(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(1, "100")
	s.drain()
	contains(t, s.rondo("explain B-201"), "It is a SKU", "rondo stock history B-201")
	contains(t, s.rondo("explain rich"), "It is a customer", "rondo account history rich")
}

func TestStatusNamesAFullDisk(t *testing.T) {
	s := newShop(t, stallsSoon)
	s.obstruct("INSERT ON effects", `RAISE 'could not extend file: No space left on device' USING ERRCODE = '53100'`)
	s.run(tally(nil))
	s.send(note{"a", "good"})
	advice := s.awaitProblem(admin.DiskFull, "tally").String()
	contains(t, advice, "free some space")
	omits(t, advice, "restart")
}

func TestStatusSaysWhenCallsSucceedAgain(t *testing.T) {
	s := newShop(t, stallsSoon, func(s *shop) { s.settings.Backoff, s.settings.MaxBackoff = time.Hour, time.Hour })
	var healed atomic.Bool
	c := callingTally(nil)
	c.Caller.Call = func(context.Context, *events.Message, time.Time) (events.Payload, error) {
		if !healed.Load() {
			return nil, errors.New("down")
		}
		return nil, nil
	}
	s.run(c)
	s.send(notes(2, "call")...)
	s.await(`SELECT count(*) FROM rondo_calls WHERE last_error <> ''`, "2")
	contains(t, s.awaitProblem(admin.CallFailing, "tally").Cause, "keeps failing")
	healed.Store(true)
	s.rondo("retry call0")
	until(t, "status to say so", func() (bool, string) {
		said := s.awaitProblem(admin.CallFailing, "tally").Cause
		return strings.Contains(said, "reaches another system again"), said
	})
}

func TestLastHourShowsAStoppedWorker(t *testing.T) {
	s := newShop(t)
	s.caughtUp(1)
	s.sql(`DELETE FROM rondo_activity`)
	s.send(note{"late", "good"})
	contains(t, s.console().page("/"), "The latest trouble began")
}

func TestDatabaseThatIsDownHidesNoConsumerAndInventsNone(t *testing.T) {
	s := shopless(t, tally(nil))
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })
	c := s.console()
	c.page("/")
	proxy.Close()
	overview := c.status(503, "/")
	contains(t, overview, "/consumers/tally")
	contains(t, c.page("/consumers/tally"), "unreachable")
	s.console().status(503, "/consumers/tally")
	omits(t, overview+s.rondoFails(1, "status"), "inventory", "payment")
	contains(t, s.rondoFails(1, "dlq show abcdef"), "is unknown")
}

func TestWithNoShopNothingSpeaksOfOne(t *testing.T) {
	s := shopless(t, tally(nil))
	s.send(note{"early", "good"})
	said := s.rondoFails(1, "status") + s.rondo("explain early")
	w := s.run(tally(failing(nil, consumers.Permanent(errors.New("no")))))
	s.send(note{"a", "bad"})
	s.drain("tally")
	letter, c := s.sql(`SELECT id FROM rondo_dead_letters`), s.console()
	said += w.logged() + s.rondoFails(1, "status --json")
	for _, command := range []string{
		"dlq list", "dlq list --csv", "dlq list --json", "dlq list --group", "dlq show " + letter, "dlq show --json " + letter,
		"replay --consumer tally --from-beginning --key a --json", "reconcile", "pause tally", "waiting",
	} {
		said += s.rondo(command)
	}
	for _, page := range []string{
		"/", "/letters", "/letters/" + letter, c.post("/selections", ""), "/replays", "/explain", "/actions", "/consumers/tally", "/waiting", "/findings?check=now",
	} {
		said += regexp.MustCompile(`<[^>]*>`).ReplaceAllString(c.page(page), "")
	}
	equal(t, "words of a shop", regexp.MustCompile(`(?i).{0,40}(order|money|stock|holds up|MANUAL_PENDING|tally-worker).{0,40}`).FindString(said), "")
	for _, command := range []string{"order list", "stock list", "account list", "case list"} {
		contains(t, s.rondoFails(1, command), "has no order, inventory or payment service")
	}
}

func TestSettleScreenSaysWhatHappens(t *testing.T) {
	s := newShop(t)
	s.stuck("A")
	question := s.console().page("/order/confirm?id=A&action=resolve&as=WRITTEN_OFF&reason=lost")
	contains(t, question, "Its dead letter is abandoned", "do not become available")
	omits(t, question, "money does not return")
}

func TestStepsQueueAndRouteAreShownAsTheyAre(t *testing.T) {
	s := newShop(t, func(s *shop) { s.order.Route = "inventory,review:1h,pack:9h,payment" })
	for _, name := range []events.StepName{"review", "pack"} {
		c := step.New(&step.Settings{Name: name})
		must(consumers.Migrate(t.Context(), s.settings, io.Discard, c))
		s.run(c)
	}
	s.start()
	s.supply(1000, "100000")
	s.placeMany(1, 52, 1000)
	s.await(`SELECT count(*) FROM orders WHERE turn = 'review'`, "52")
	c := s.console()
	contains(t, c.page("/orders?sort=oldest"), "waiting for review")
	next := found(c.page("/orders?step=review"), `rel="next" href="([^"]+)"`)[0]
	last := must(url.ParseQuery(html.UnescapeString(next)[1:])).Get("after")
	contains(t, c.page("/order?id="+last), `id="approve-review"`)
	s.rondo("order step --step review --done --wait " + last)
	contains(t, c.page("/order?id="+last), `id="approve-pack"`)
	equal(t, "orders on the next page", strings.Count(c.page("/orders"+html.UnescapeString(next)), "waiting for review"), 2)

	other := s.sql(`SELECT order_id FROM orders WHERE turn = 'review' LIMIT 1`)
	s.rondo("order cancel --wait " + other)
	contains(t, s.rondo("order explain "+other), "Route: inventory (undone), review (undone), pack (not reached), payment (not reached)")
}

func TestConsoleFindsAndShowsLettersWhole(t *testing.T) {
	s := newShop(t)
	s.buried(5)
	large := encode(note{"large", "bad"})
	large.Value = []byte(`{"about":"large","text":"bad","list":[` + strings.Repeat(`"some text",`, 3500) + `1]}`)
	huge := encode(note{"huge", "bad" + strings.Repeat("x", 100_000)})
	s.write(large, huge)
	s.await(letterCount, "7")
	c := s.console()
	letter := func(key string) string {
		return "/letters/" + s.sql(`SELECT id FROM rondo_dead_letters WHERE key = '`+key+`'`)
	}

	s.rondo("dlq abandon --key bad0 --reason junk --execute")
	contains(t, c.page("/letters?order=BAD1"), "1 letter with")
	contains(t, c.page("/letters?order=bad0"), "1 letter no longer pending")
	contains(t, s.rondoFails(2, "dlq abandon --key bad1 --execute --reason "+strings.Repeat("x", 2001)), "over the limit")
	contains(t, c.page(letter("huge")), "[cut here; it has")

	_, changed := c.ask(200, http.MethodPost, letter("large")+"/correct", "payload="+url.QueryEscape(strings.Replace(string(large.Value), "bad", "good", 1)))
	equal(t, "lines in red", strings.Join(found(changed, `<del>(.*?)</del>`), ""), `"text": "bad",`)
	_, reset := c.ask(200, http.MethodPost, letter("bad1")+"/correct", "payload=typed&reset=")
	contains(t, reset, "data-fresh", "bad1")

	selection := c.post("/selections", "")
	contains(t, c.page(selection), "Its pending letters", "bad4")
	c.post(selection, "action=redrive&canary=1")
	c.await(selection, "The trial failed")
	s.await(`SELECT count(*) FROM rondo_dead_letter_actions WHERE action = 'redrive stopped'`, "5")

	s.rondo("pause tally")
	s.rondo("replay --consumer tally --from-beginning --key bad1 --execute")
	contains(t, c.page("/replays"), `data-live="yes"`, "key bad1 in "+s.topic(noteTopic))
}
