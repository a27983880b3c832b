package ops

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
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

func TestExplainKnowsSKUsAndCustomers(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(1, "100")
	s.Drain()
	Contains(t, s.Rondo("explain B-201"), "It is a SKU", "rondo stock history B-201")
	Contains(t, s.Rondo("explain rich"), "It is a customer", "rondo account history rich")
}

func TestStatusNamesAFullDisk(t *testing.T) {
	s := NewShop(t, StallsSoon)
	s.Obstruct("INSERT ON effects", `RAISE 'could not extend file: No space left on device' USING ERRCODE = '53100'`)
	s.RunWorker(Tally(nil))
	s.Send(Note{About: "a", Text: "good"})
	advice := s.AwaitProblem(admin.DiskFull, "tally").String()
	Contains(t, advice, "free some space")
	Omits(t, advice, "restart")
}

func TestStatusSaysWhenCallsSucceedAgain(t *testing.T) {
	s := NewShop(t, StallsSoon, func(s *Shop) { s.Settings.Backoff, s.Settings.MaxBackoff = time.Hour, time.Hour })
	var healed atomic.Bool
	c := CallingTally(nil)
	c.Caller.Call = func(context.Context, *events.Message, time.Time) (events.Payload, error) {
		if !healed.Load() {
			return nil, errors.New("down")
		}
		return nil, nil
	}
	s.RunWorker(c)
	s.Send(Notes(2, "call")...)
	s.Await(`SELECT count(*) FROM rondo_calls WHERE last_error <> ''`, "2")
	Contains(t, s.AwaitProblem(admin.CallFailing, "tally").Cause, "keeps failing")
	healed.Store(true)
	s.Rondo("retry call0")
	Until(t, "status to say so", func() (bool, string) {
		said := s.AwaitProblem(admin.CallFailing, "tally").Cause
		return strings.Contains(said, "reaches another system again"), said
	})
}

func TestLastHourShowsAStoppedWorker(t *testing.T) {
	s := NewShop(t)
	s.CaughtUp(1)
	s.SQL(`DELETE FROM rondo_activity`)
	s.Send(Note{About: "late", Text: "good"})
	Contains(t, s.Console().Page("/"), "The latest trouble began")
}

func TestDatabaseThatIsDownHidesNoConsumerAndInventsNone(t *testing.T) {
	s := Shopless(t, Tally(nil))
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })
	c := s.Console()
	c.Page("/")
	proxy.Close()
	overview := c.Status(503, "/")
	Contains(t, overview, "/consumers/tally")
	Contains(t, c.Page("/consumers/tally"), "unreachable")
	s.Console().Status(503, "/consumers/tally")
	Omits(t, overview+s.RondoFails(1, "status"), "inventory", "payment")
	Contains(t, s.RondoFails(1, "dlq show abcdef"), "is unknown")
}

func TestWithNoShopNothingSpeaksOfOne(t *testing.T) {
	s := Shopless(t, Tally(nil))
	s.Send(Note{About: "early", Text: "good"})
	said := s.RondoFails(1, "status") + s.Rondo("explain early")
	w := s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("no")))))
	s.Send(Note{About: "a", Text: "bad"})
	s.Drain("tally")
	letter, c := s.SQL(`SELECT id FROM rondo_dead_letters`), s.Console()
	said += w.Logged() + s.RondoFails(1, "status --json")
	for _, command := range []string{
		"dlq list", "dlq list --csv", "dlq list --json", "dlq list --group", "dlq show " + letter, "dlq show --json " + letter,
		"replay --consumer tally --from-beginning --key a --json", "reconcile", "pause tally", "waiting",
	} {
		said += s.Rondo(command)
	}
	for _, page := range []string{
		"/", "/letters", "/letters/" + letter, c.Post("/selections", ""), "/replays", "/explain", "/actions", "/consumers/tally", "/waiting", "/findings?check=now",
	} {
		said += regexp.MustCompile(`<[^>]*>`).ReplaceAllString(c.Page(page), "")
	}
	Equal(t, "words of a shop", regexp.MustCompile(`(?i).{0,40}(order|money|stock|holds up|MANUAL_PENDING|tally-worker).{0,40}`).FindString(said), "")
	for _, command := range []string{"order list", "stock list", "account list", "case list"} {
		Contains(t, s.RondoFails(1, command), "has no order, inventory or payment service")
	}
}

func TestSettleScreenSaysWhatHappens(t *testing.T) {
	s := NewShop(t)
	s.Stuck("A")
	question := s.Console().Page("/order/confirm?id=A&action=resolve&as=WRITTEN_OFF&reason=lost")
	Contains(t, question, "Its dead letter is abandoned", "do not become available")
	Omits(t, question, "money does not return")
}

func TestStepsQueueAndRouteAreShownAsTheyAre(t *testing.T) {
	s := NewShop(t, func(s *Shop) { s.Order.Route = "inventory,review:1h,pack:9h,payment" })
	for _, name := range []events.StepName{"review", "pack"} {
		c := step.New(&step.Settings{Name: name})
		Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, c))
		s.RunWorker(c)
	}
	s.Start()
	s.Supply(1000, "100000")
	s.PlaceMany(1, 52, 1000)
	s.Await(`SELECT count(*) FROM orders WHERE turn = 'review'`, "52")
	c := s.Console()
	Contains(t, c.Page("/orders?sort=oldest"), "waiting for review")
	next := Found(c.Page("/orders?step=review"), `rel="next" href="([^"]+)"`)[0]
	last := Must(url.ParseQuery(html.UnescapeString(next)[1:])).Get("after")
	Contains(t, c.Page("/order?id="+last), `id="approve-review"`)
	s.Rondo("order step --step review --done --wait " + last)
	Contains(t, c.Page("/order?id="+last), `id="approve-pack"`)
	Equal(t, "orders on the next page", strings.Count(c.Page("/orders"+html.UnescapeString(next)), "waiting for review"), 2)

	other := s.SQL(`SELECT order_id FROM orders WHERE turn = 'review' LIMIT 1`)
	s.Rondo("order cancel --wait " + other)
	Contains(t, s.Rondo("order explain "+other), "Route: inventory (undone), review (undone), pack (not reached), payment (not reached)")
}

func TestConsoleFindsAndShowsLettersWhole(t *testing.T) {
	s := NewShop(t)
	s.Buried(5)
	large := Encode(Note{About: "large", Text: "bad"})
	large.Value = []byte(`{"about":"large","text":"bad","list":[` + strings.Repeat(`"some text",`, 3500) + `1]}`)
	huge := Encode(Note{About: "huge", Text: "bad" + strings.Repeat("x", 100_000)})
	s.Write(large, huge)
	s.Await(LetterCount, "7")
	c := s.Console()
	letter := func(key string) string {
		return "/letters/" + s.SQL(`SELECT id FROM rondo_dead_letters WHERE key = '`+key+`'`)
	}

	s.Rondo("dlq abandon --key bad0 --reason junk --execute")
	Contains(t, c.Page("/letters?order=BAD1"), "1 letter with")
	Contains(t, c.Page("/letters?order=bad0"), "1 letter no longer pending")
	Contains(t, s.RondoFails(2, "dlq abandon --key bad1 --execute --reason "+strings.Repeat("x", 2001)), "over the limit")
	Contains(t, c.Page(letter("huge")), "[cut here; it has")

	_, changed := c.Ask(200, http.MethodPost, letter("large")+"/correct", "payload="+url.QueryEscape(strings.Replace(string(large.Value), "bad", "good", 1)))
	Equal(t, "lines in red", strings.Join(Found(changed, `<del>(.*?)</del>`), ""), `"text": "bad",`)
	_, reset := c.Ask(200, http.MethodPost, letter("bad1")+"/correct", "payload=typed&reset=")
	Contains(t, reset, "data-fresh", "bad1")

	selection := c.Post("/selections", "")
	Contains(t, c.Page(selection), "Its pending letters", "bad4")
	c.Post(selection, "action=redrive&canary=1")
	c.Await(selection, "The trial failed")
	s.Await(`SELECT count(*) FROM rondo_dead_letter_actions WHERE action = 'redrive stopped'`, "5")

	s.Rondo("pause tally")
	s.Rondo("replay --consumer tally --from-beginning --key bad1 --execute")
	Contains(t, c.Page("/replays"), `data-live="yes"`, "key bad1 in "+s.Topic(NoteTopic))
}
