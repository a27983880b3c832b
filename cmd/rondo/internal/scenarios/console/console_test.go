package console

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/console"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// consoleWithToken goes around the command, which takes its token from the environment that all tests share.
func consoleWithToken(s *Shop, token string) Site {
	addr, done := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(addr)
		done <- console.Serve(s.Context(), console.Config{Settings: s.Settings, Actor: "ada", Token: token}, func(at string) { addr <- at })
	}()
	s.Cleanup(func() { Check(s.T, <-done) })
	return Site{T: s.T, URL: "http://" + <-addr}
}

func host(c Site) string { return Must(url.Parse(c.URL)).Host }

// failingWebhook runs notify against a receiver that is down until it is fixed.
func failingWebhook(s *Shop) (fixed *atomic.Bool) {
	fixed = new(atomic.Bool)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !fixed.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	s.Cleanup(receiver.Close)
	notifier := notify.New(&notify.Settings{URL: receiver.URL, Secret: "whsec_c2VjcmV0", RetryFor: time.Hour})
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, notifier))
	s.RunWorker(notifier).AwaitReadiness("ok")
	return fixed
}

// returned confirms an order, and has one return refunded and one refused.
func returned(s *Shop, id, reference string) {
	bought := Place(id, "rich")
	bought.Lines[0].Quantity, bought.Adjustments = 3, []events.Adjustment{{Kind: "shipping", Amount: "4.50"}}
	bought.Metadata = Must(json.Marshal(map[string]string{"gift": reference}))
	s.Send(bought)
	s.Await(`SELECT count(*) FROM orders WHERE status = 'CONFIRMED'`, "1")
	s.Send(events.ReturnOrder{Return: events.Return{ForOrder: ForOrder(id), Reference: events.Reference(reference), Lines: []events.Item{{SKU: "B-201", Quantity: 1}}, Restock: true}},
		events.ReturnOrder{Return: events.Return{ForOrder: ForOrder(id), Reference: "R-2", Amount: "999"}})
	s.Await(`SELECT json_array_length(returns), refunding FROM orders WHERE status = 'CONFIRMED'`, "2 f")
}

func TestConsoleRefusesOtherSitesAndBadRequests(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	c, letter := s.Console(), "/letters/"+s.SQL(`SELECT id FROM rondo_dead_letters`)
	response, _ := c.Ask(200, "GET", "/", "", "Host", "localhost:8085")
	Contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	c.Status(403, "/", "Host", "shop.example")
	c.Status(403, "/", "Host", "127.0.0.1.shop.example")
	c.Ask(403, "POST", letter, "action=abandon&reason=x", "Origin", "http://shop.example")
	c.Ask(403, "POST", letter, "action=abandon&reason=x", "Sec-Fetch-Site", "same-site")
	for _, form := range []string{"action=abandon&reason=+", "action=shred", "action=redrive&rate=-1", "action=assign&owner=" + strings.Repeat("x", 300<<10)} {
		c.Ask(400, "POST", letter, form)
	}
	for path, want := range map[string]int{
		"/orders?status=LOST": 400, "/orders?id=%00": 400, "/letters?error=%ff": 400, "/letters?consumer=nobody": 400, "/order": 400, letter + "?action=redrive": 200,
		"/order?id=none": 404, "/letters/abcdef12": 404, "/selections/none": 404, "/replays/tally/7": 404, "/none": 404, "/static/none": 404,
	} {
		c.Status(want, path)
	}
	s.Want(`SELECT count(*) FROM rondo_dead_letter_actions`, "0")

	s.Settings.HTTPAddr = ":0"
	Contains(t, s.RondoFails(2, "console"), "RONDO_CONSOLE_TOKEN: required")
}

func TestConsoleWithATokenAsksForIt(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	c, letter := consoleWithToken(s, "sesame"), "/letters/"+s.SQL(`SELECT id FROM rondo_dead_letters`)
	Contains(t, c.Status(401, letter), `name="next" value="`+letter)
	c.Status(401, letter, "Authorization", "Bearer wrong")
	c.Status(200, letter, "Authorization", "Bearer sesame", "Host", "console.shop.example")
	c.Ask(401, "POST", letter, "action=assign")
	c.Ask(401, "POST", "/sign-in", "token=wrong&name=Ann")
	_, blank := c.Ask(401, "POST", "/sign-in", "token=sesame&name=+")
	Contains(t, blank, "Give your name")
	for next, want := range map[string]string{letter: letter, "/order?id=a%2Fb": "/order?id=a%2Fb", "//shop.example": "/", `/\shop.example`: "/"} {
		Equal(t, "after signing in", c.Post("/sign-in", "token=sesame&name=Ann&next="+url.QueryEscape(next)), want)
	}

	response, _ := c.Ask(303, "POST", "/sign-in", "token=sesame&name=Grace+H")
	Contains(t, response.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	cookie := response.Cookies()[0].Name + "=" + response.Cookies()[0].Value
	c.Status(401, letter, "Cookie", strings.ToLower(cookie))
	consoleWithToken(s, "changed").Status(401, letter, "Cookie", cookie, "Host", host(c))
	c.Post(letter, "action=assign", "Cookie", cookie)
	s.Want(`SELECT actor, action, note FROM rondo_dead_letter_actions`, "Grace H assigned Grace H")

	consoleWithToken(s, "sesame").Status(200, letter, "Cookie", cookie, "Host", host(c))
	c.Post("/sign-out", "", "Cookie", cookie)
	c.Status(401, letter, "Cookie", cookie)
	consoleWithToken(s, "sesame").Status(401, letter, "Cookie", cookie, "Host", host(c))
}

func TestReadOnlyConsoleChangesNothing(t *testing.T) {
	s := NewShop(t)
	s.Buried(2)
	selection := "/selections/" + SelectionID.FindStringSubmatch(s.Rondo("dlq redrive --all"))[1]
	c, letter := s.Console("--read-only"), "/letters/"+s.SQL(`SELECT id FROM rondo_dead_letters LIMIT 1`)
	for _, path := range []string{"/letters", letter, selection, "/replays?of=tally", "/consumers/tally"} {
		Equal(t, path+" offers an action", strings.Contains(c.Page(path), `method="post"`), false)
	}
	for _, path := range []string{letter, "/selections", selection, "/replays?of=tally", "/replays/tally/1", "/order", "/retry", "/findings", "/consumers/tally", letter + "/correct"} {
		c.Ask(403, "POST", path, "action=redrive")
	}
	c.Status(403, letter+"/abandon?reason=x")
	s.Want(`SELECT (SELECT count(*) FROM rondo_dead_letter_actions) + (SELECT count(*) FROM rondo_replays)`, "0")
}

func TestConsoleShowsUsersTextOnlyAsText(t *testing.T) {
	const markup = `../"><i x='&#`
	s := NewShop(t)
	s.Stuck(markup)
	returned(s, "back", markup)
	s.RunWorker(Tally(Failing(nil, consumers.Permanent(errors.New("<i x>\x1b[2J")))))
	s.Write(events.Record{Topic: NoteTopic, Key: []byte(markup), Value: []byte(markup + "\xff\u202e"), Headers: events.Headers{{Key: markup, Value: []byte(markup)}}})
	s.Send(Note{About: markup, Text: "bad" + markup})
	s.Await(LetterCount, "2")
	c := s.Console()
	selection := c.Post("/selections", "")
	c.Post(selection, "action=assign&owner="+url.QueryEscape(markup))
	paths := []string{"/orders", "/order?id=back", "/order?id=" + url.QueryEscape(markup), "/letters", "/letters?order=" + url.QueryEscape(markup), selection, "/replays?of=tally&order=" + url.QueryEscape(markup),
		selection + "/abandon?reason=" + url.QueryEscape(markup), "/topic", "/actions", "/findings?check=now",
		"/order/confirm?action=resolve&as=WRITTEN_OFF&reason=x&id=" + url.QueryEscape(markup)}
	for id := range strings.SplitSeq(s.SQL(`SELECT id FROM rondo_dead_letters`), ", ") {
		paths = append(paths, "/letters/"+id, "/letters/"+id+"/correct")
	}
	for _, path := range paths {
		page := c.Page(path)
		Contains(t, page, "&lt;i x")
		Equal(t, path+" has raw text", strings.Contains(page, "<i x") || strings.ContainsAny(page, "\x1b\u202e\ufffd"), false)
	}
	Contains(t, c.Page(Found(c.Page("/orders"), `class="id" href="([^"]+)"`)[1]), "MANUAL_PENDING")
}

func TestConsoleSaysWhatToDoWhenEmptyOrDown(t *testing.T) {
	s := NewShop(t)
	c := s.Console()
	for path, words := range map[string]string{
		"/": "Nothing needs a person", "/orders": "rondo order place", "/orders?id=A": "Clear the filters",
		"/letters": "No dead letter is pending", "/letters?owner=ada": "Clear the filters", "/replays": "Choose a range", "/replays?of=order": "holds no record",
	} {
		Contains(t, c.Page(path), words)
	}

	s.Buried(1)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	proxy.Close()
	down := testkit.Rewrite(s.URL, func(u *url.URL) { u.Host, u.User = proxy.Addr(), url.UserPassword("rondo", "hunter2") })
	partly, wholly := *s, *s
	partly.Settings.ByService, wholly.Settings.URL = map[string]string{"order": down}, down
	Contains(t, partly.Console().Status(503, "/letters"), "this page is incomplete", "bad deploy")
	c = wholly.Console()
	for _, path := range []string{"/", "/orders", "/order?id=A", "/letters", "/letters/abcdef12", "/selections/abcdef12", "/replays", "/replays/order/1", "/actions"} {
		page := c.Status(503, path)
		Contains(t, page, "database is down", "Check that PostgreSQL is running", `data-live="yes"`)
		Equal(t, path+" misleads or leaks", regexp.MustCompile(`hunter2|Nothing needs|No dead letter|No order|Nobody has`).MatchString(page), false)
	}
	c.Await("/topic?text=BAD+DEPLOY", `(?s)<b>tally</b> failed on <b>test.note</b>.*bad deploy`)
	Contains(t, c.Page("/topic?text=other"), "No record matches")
}

func TestConsoleOverviewShowsWhichHopIsBlocked(t *testing.T) {
	s := NewShop(t)
	s.Start("order", "inventory")
	s.Buried(2)
	s.Send(Delivery(10), Place("A", "poor"))
	c := s.Console()
	c.Await("/", `hop blocked" data-hop="payment/inventory.events"`)
	page := c.Page("/")
	Contains(t, page, "payment has work waiting and no worker", `hop blocked" data-hop="tally/tally.commands"`, "2 dead letters ›</a>", `href="/letters?consumer=tally">See the causes`)

	s.Start("payment")
	c.Await("/", `hop flowing" data-hop="payment/inventory.events"`)
}

func TestConsoleDrawsTheSagaFromWhatTheConsumersSay(t *testing.T) {
	page := NewShop(t).Console().Page("/")
	Equal(t, "hops", strings.Join(Found(page, `data-hop="([^"]+)"`), " "), "order/order.commands "+
		"inventory/order.events order/inventory.events inventory/inventory.commands "+
		"payment/inventory.events order/payment.events payment/payment.commands tally/tally.commands")
	Equal(t, "compensations", strings.Join(Found(page, `undo" data-hop="([^"]+)"`), " "),
		"inventory/inventory.commands payment/payment.commands")
	Contains(t, page, "placed, confirmed, returned")
}

func TestConsoleOverviewShowsNoticesAndOtherConsumers(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "1000")
	s.Send(Place("before", "rich"))
	s.Await(OrderStates, "CONFIRMED")
	Must(consumers.Migrate(s.Context(), s.Settings, io.Discard, notify.New(&notify.Settings{})))
	c := s.Console()
	hops := func() string { return strings.Join(Found(c.Page("/"), `data-hop="((?:notify|tally)/[^"]+)"`), " ") }
	Equal(t, "before notify has run", hops(), "tally/tally.commands")

	fixed := failingWebhook(s)
	s.Send(Place("after", "rich"))
	c.Await("/", `(?s)hop slow" data-hop="notify/\(calls\)".*1 open call · 1 retrying`)
	c.Await("/", `hop (idle|flowing)" data-hop="notify/order.events"`)
	Equal(t, "once it has", hops(), "notify/order.events notify/(calls) tally/tally.commands")
	fixed.Store(true)
	c.Await("/order?id=after", `(?s)<th>notify</thead>.*data-lane="notify"`)
}

func TestConsoleShowsAnOrdersLinesAndReturns(t *testing.T) {
	s := NewShop(t)
	s.Start()
	s.Supply(10, "1000")
	returned(s, "A", "R-1")
	s.Send(events.CancelOrder{ForOrder: ForOrder("early")})
	c := s.Console()
	Contains(t, c.Page("/order?id=A"), "GBP 244.50 for customer", `data-label="Quantity">3`, "shipping", "gift", `data-state="RETURNED"`, "1 × <bdi>B-201", `data-state="REFUSED"`, "is left to refund")

	s.Drain()
	s.Rondo("archive --before 0s --execute --dir " + t.TempDir())
	Contains(t, c.Page("/orders"), "with returns", ">archived<")
	Contains(t, c.Page("/order?id=A"), "GBP 244.50 for customer", "The order is archived", "1 × <bdi>B-201", "waits for nothing")
	s.Await(`SELECT status FROM orders WHERE order_id = 'early'`, "CANCELLED")
	Equal(t, "a tombstone has content", strings.Contains(c.Page("/order?id=early"), `id="content"`), false)
}

func TestConsoleSearchesAndPagesOrders(t *testing.T) {
	s := NewShop(t)
	s.Stuck("stuck")
	s.PlaceMany(1, 120, 1000)
	s.Await(`SELECT count(*) FROM orders WHERE status = 'CONFIRMED'`, "120")
	c := s.Console()
	listed := func(query string) (ids []string) {
		for next := []string{query}; next != nil; {
			page := c.Page("/orders" + next[0])
			ids, next = append(ids, Found(page, `class="id" href="/order\?id=(\w+)`)...), Found(page, `rel="next" href="([^"]+)"`)
		}
		return ids
	}
	Equal(t, "all pages", strings.Join(listed(""), ", "), s.SQL(`SELECT order_id FROM orders ORDER BY placed_at DESC, order_id DESC`))
	Equal(t, "oldest first", strings.Join(listed("?sort=oldest"), ", "), s.SQL(`SELECT order_id FROM orders ORDER BY placed_at, order_id`))
	for query, want := range map[string]int{"?sort=oldest&id=11": 11, "?status=REFUNDING": 0, "?id=11": 11, "?id=%25": 0, "?customer=rich": 120, "?status=MANUAL_PENDING": 1, "?reason=payment_declined": 1, "?id=s&customer=rich": 0} {
		Equal(t, query, len(listed(query)), want)
	}
	Contains(t, c.Page("/"), `href="/orders?status=MANUAL_PENDING">See the orders`)
	Contains(t, c.Page("/order?id=stuck"), "waits for inventory.release", `step forward" data-lane="payment"`, `step undo" data-lane="order"`, `step undo blocked" data-lane="inventory"`)
}

func TestConsoleActsOnExactlyThePreviewedLetters(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(5)
	c := s.Console()
	selection := c.Post(Found(c.Page("/letters"), `action="(/selections[^"]+)"`)[0], "")
	Contains(t, c.Page(selection), "nothing is redriven yet", `id="untried">5`)
	c.Post(selection, "action=assign&owner=grace")
	c.Post(selection, "action=redrive&canary=2")
	c.Await(selection, `(?s)The trial failed, and the rest were left alone.*id="untried">3.*id="failed" class="bad">2`)

	s.Send(Note{About: "late", Text: "bad"})
	s.Await(LetterCount, "6")
	Contains(t, c.Page("/letters"), "nobody (1), grace (5)")
	fixed.Store(true)
	c.Post(selection, "action=redrive")
	c.Await(selection, `id="resolved">3`)
	c.Post(selection, "action=abandon&reason=hopeless")
	Contains(t, c.Page(selection), "All are closed", `id="abandoned">2`)
	s.Want(`SELECT key FROM rondo_dead_letters WHERE status = 'PENDING'`, "late")

	fixed.Store(false)
	late := "/letters/" + s.SQL(`SELECT id FROM rondo_dead_letters WHERE key = 'late'`)
	c.Post(late, "action=redrive&redrives=0")
	c.Await(late, "failed again")
	c.Post(late, "action=redrive&redrives=0")
	s.Want(`SELECT redrives FROM rondo_dead_letters WHERE key = 'late'`, "1")
}

func TestConsoleRunsExactlyThePreviewedReplay(t *testing.T) {
	s := NewShop(t, OnePartition)
	w := s.RunWorker(Tally(nil))
	s.Send(Notes(4, "good")...)
	s.Await(EffectCount, "4")
	c := s.Console()
	Contains(t, c.Page("/replays?of=tally"), `id="skipped">4`)
	Contains(t, c.Page("/replays?of=tally&from-offset=3&to-offset=1"), "The end lies before the start")
	Contains(t, c.Page("/replays?of=order&rebuild=on"), "not rebuildable")
	const query = "/replays?of=tally/tally.commands&rebuild=on"
	preview := c.Page(query)
	Contains(t, preview, `id="applied">4`)
	run := Found(preview, `formaction="([^"]+)"`)[0]

	s.Send(Note{About: "late", Text: "good"})
	s.Await(EffectCount, "5")
	c.Await(c.Post(run, ""), `(?s)DONE.*Read 4 of 4 offsets`)
	s.Want(EffectCount, "9")

	w.Stop()
	waiting := c.Post(run, "")
	Contains(t, c.Page(c.Post(waiting, "")), "CANCELLED: by ada")
}
