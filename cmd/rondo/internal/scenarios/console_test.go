package scenarios

import (
	"encoding/json"
	"errors"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	"github.com/rondo/rondo/cmd/rondo/internal/console"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/testkit"
)

// site is a running console.
type site struct {
	*testing.T
	url string
}

var consoleURL = regexp.MustCompile(`The console is at (\S+)/`)

// console runs `rondo console`.
func (s *shop) console(flags ...string) site {
	out, done := &worker{}, make(chan int, 1)
	go func() {
		done <- cli.Run(s.Context(), append([]string{"console", "--by", "ada"}, flags...), cli.Streams{Out: out, Err: out}, given(s.settings))
	}()
	s.Cleanup(func() { equal(s.T, "exit code", <-done, 0) })
	until(s.T, "the console", func() (bool, string) { return consoleURL.MatchString(out.logged()), out.logged() })
	return site{s.T, consoleURL.FindStringSubmatch(out.logged())[1]}
}

// consoleWithToken goes around the command, which takes its token from the environment that all tests share.
func (s *shop) consoleWithToken(token string) site {
	addr, done := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(addr)
		done <- console.Serve(s.Context(), console.Config{Settings: s.settings, Actor: "ada", Token: token}, func(at string) { addr <- at })
	}()
	s.Cleanup(func() { check(s.T, <-done) })
	return site{s.T, "http://" + <-addr}
}

func (c site) host() string { return must(url.Parse(c.url)).Host }

func (c site) ask(want int, method, path, form string, headers ...string) (*http.Response, string) {
	c.Helper()
	request := must(http.NewRequestWithContext(c.Context(), method, c.url+path, strings.NewReader(form)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request) // follows no redirect
	check(c.T, err)
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != want {
		c.Fatalf("%s %s: status %d, want %d:\n%.4000s", method, path, response.StatusCode, want, body)
	}
	return response, body
}

func (c site) status(want int, path string, headers ...string) string {
	c.Helper()
	_, body := c.ask(want, http.MethodGet, path, "", headers...)
	return body
}

func (c site) page(path string) string {
	c.Helper()
	return c.status(http.StatusOK, path)
}

// post sends a form, and returns where it leads.
func (c site) post(path, form string, headers ...string) string {
	c.Helper()
	response, _ := c.ask(http.StatusSeeOther, http.MethodPost, path, form, headers...)
	return response.Header.Get("Location")
}

func (c site) await(path, pattern string) {
	c.Helper()
	until(c.T, path+" to show "+pattern, func() (bool, string) {
		page := c.page(path)
		return regexp.MustCompile(pattern).MatchString(page), page
	})
}

// found returns the first group of each match in a page.
func found(page, pattern string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		all = append(all, html.UnescapeString(match[1]))
	}
	return all
}

// stuck leaves a declined order MANUAL_PENDING, with the release of its stock dead-lettered until the bug is fixed.
func (s *shop) stuck(id string) *bug {
	b := bugIn(events.ReleaseStock{})
	s.start("order", "payment")
	s.run(s.faulty("inventory", b.fault))
	s.supply(1000, "100000")
	s.send(place(id, "poor"))
	s.await(`SELECT status FROM orders`, "MANUAL_PENDING")
	return b
}

// failingWebhook runs notify against a receiver that is down until it is fixed.
func (s *shop) failingWebhook() (fixed *atomic.Bool) {
	fixed = new(atomic.Bool)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !fixed.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	s.Cleanup(receiver.Close)
	notifier := notify.New(&notify.Settings{URL: receiver.URL, Secret: "whsec_c2VjcmV0", RetryFor: time.Hour})
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, notifier))
	s.run(notifier).awaitReadiness("ok")
	return fixed
}

// returned confirms an order, and has one return refunded and one refused.
func (s *shop) returned(id, reference string) {
	bought := place(id, "rich")
	bought.Lines[0].Quantity, bought.Adjustments = 3, []events.Adjustment{{Kind: "shipping", Amount: "4.50"}}
	bought.Metadata = must(json.Marshal(map[string]string{"gift": reference}))
	s.send(bought)
	s.await(`SELECT count(*) FROM orders WHERE status = 'CONFIRMED'`, "1")
	s.send(events.ReturnOrder{Return: events.Return{ForOrder: forOrder(id), Reference: events.Reference(reference), Lines: []events.Item{{SKU: "B-201", Quantity: 1}}, Restock: true}},
		events.ReturnOrder{Return: events.Return{ForOrder: forOrder(id), Reference: "R-2", Amount: "999"}})
	s.await(`SELECT json_array_length(returns), refunding FROM orders WHERE status = 'CONFIRMED'`, "2 f")
}

func TestConsoleRefusesOtherSitesAndBadRequests(t *testing.T) {
	s := newShop(t)
	s.buried(1)
	c, letter := s.console(), "/letters/"+s.sql(`SELECT id FROM rondo_dead_letters`)
	response, _ := c.ask(200, "GET", "/", "", "Host", "localhost:8085")
	contains(t, response.Header.Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
	c.status(403, "/", "Host", "shop.example")
	c.status(403, "/", "Host", "127.0.0.1.shop.example")
	c.ask(403, "POST", letter, "action=abandon&reason=x", "Origin", "http://shop.example")
	c.ask(403, "POST", letter, "action=abandon&reason=x", "Sec-Fetch-Site", "same-site")
	for _, form := range []string{"action=abandon&reason=+", "action=shred", "action=redrive&rate=-1", "action=assign&owner=" + strings.Repeat("x", 300<<10)} {
		c.ask(400, "POST", letter, form)
	}
	for path, want := range map[string]int{
		"/orders?status=LOST": 400, "/orders?id=%00": 400, "/letters?error=%ff": 400, "/letters?consumer=nobody": 400, "/order": 400, letter + "?action=redrive": 200,
		"/order?id=none": 404, "/letters/abcdef12": 404, "/selections/none": 404, "/replays/tally/7": 404, "/none": 404, "/static/none": 404,
	} {
		c.status(want, path)
	}
	s.want(`SELECT count(*) FROM rondo_dead_letter_actions`, "0")

	s.settings.HTTPAddr = ":0"
	contains(t, s.rondoFails(2, "console"), "RONDO_CONSOLE_TOKEN: required")
}

func TestConsoleWithATokenAsksForIt(t *testing.T) {
	s := newShop(t)
	s.buried(1)
	c, letter := s.consoleWithToken("sesame"), "/letters/"+s.sql(`SELECT id FROM rondo_dead_letters`)
	contains(t, c.status(401, letter), `name="next" value="`+letter)
	c.status(401, letter, "Authorization", "Bearer wrong")
	c.status(200, letter, "Authorization", "Bearer sesame", "Host", "console.shop.example")
	c.ask(401, "POST", letter, "action=assign")
	c.ask(401, "POST", "/sign-in", "token=wrong&name=Ann")
	_, blank := c.ask(401, "POST", "/sign-in", "token=sesame&name=+")
	contains(t, blank, "Give your name")
	for next, want := range map[string]string{letter: letter, "/order?id=a%2Fb": "/order?id=a%2Fb", "//shop.example": "/", `/\shop.example`: "/"} {
		equal(t, "after signing in", c.post("/sign-in", "token=sesame&name=Ann&next="+url.QueryEscape(next)), want)
	}

	response, _ := c.ask(303, "POST", "/sign-in", "token=sesame&name=Grace+H")
	contains(t, response.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	cookie := response.Cookies()[0].Name + "=" + response.Cookies()[0].Value
	c.status(401, letter, "Cookie", strings.ToLower(cookie))
	s.consoleWithToken("changed").status(401, letter, "Cookie", cookie, "Host", c.host())
	c.post(letter, "action=assign", "Cookie", cookie)
	s.want(`SELECT actor, action, note FROM rondo_dead_letter_actions`, "Grace H assigned Grace H")

	s.consoleWithToken("sesame").status(200, letter, "Cookie", cookie, "Host", c.host())
	c.post("/sign-out", "", "Cookie", cookie)
	c.status(401, letter, "Cookie", cookie)
	s.consoleWithToken("sesame").status(401, letter, "Cookie", cookie, "Host", c.host())
}

func TestReadOnlyConsoleChangesNothing(t *testing.T) {
	s := newShop(t)
	s.buried(2)
	selection := "/selections/" + selectionID.FindStringSubmatch(s.rondo("dlq redrive --all"))[1]
	c, letter := s.console("--read-only"), "/letters/"+s.sql(`SELECT id FROM rondo_dead_letters LIMIT 1`)
	for _, path := range []string{"/letters", letter, selection, "/replays?of=tally", "/consumers/tally"} {
		equal(t, path+" offers an action", strings.Contains(c.page(path), `method="post"`), false)
	}
	for _, path := range []string{letter, "/selections", selection, "/replays?of=tally", "/replays/tally/1", "/order", "/retry", "/findings", "/consumers/tally", letter + "/correct"} {
		c.ask(403, "POST", path, "action=redrive")
	}
	c.status(403, letter+"/abandon?reason=x")
	s.want(`SELECT (SELECT count(*) FROM rondo_dead_letter_actions) + (SELECT count(*) FROM rondo_replays)`, "0")
}

func TestConsoleShowsUsersTextOnlyAsText(t *testing.T) {
	const markup = `../"><i x='&#`
	s := newShop(t)
	s.stuck(markup)
	s.returned("back", markup)
	s.run(tally(failing(nil, consumers.Permanent(errors.New("<i x>\x1b[2J")))))
	s.write(events.Record{Topic: noteTopic, Key: []byte(markup), Value: []byte(markup + "\xff\u202e"), Headers: events.Headers{{Key: markup, Value: []byte(markup)}}})
	s.send(note{markup, "bad" + markup})
	s.await(letterCount, "2")
	c := s.console()
	selection := c.post("/selections", "")
	c.post(selection, "action=assign&owner="+url.QueryEscape(markup))
	paths := []string{"/orders", "/order?id=back", "/order?id=" + url.QueryEscape(markup), "/letters", "/letters?order=" + url.QueryEscape(markup), selection, "/replays?of=tally&order=" + url.QueryEscape(markup),
		selection + "/abandon?reason=" + url.QueryEscape(markup), "/topic", "/actions", "/findings?check=now",
		"/order/confirm?action=resolve&as=WRITTEN_OFF&reason=x&id=" + url.QueryEscape(markup)}
	for id := range strings.SplitSeq(s.sql(`SELECT id FROM rondo_dead_letters`), ", ") {
		paths = append(paths, "/letters/"+id, "/letters/"+id+"/correct")
	}
	for _, path := range paths {
		page := c.page(path)
		contains(t, page, "&lt;i x")
		equal(t, path+" has raw text", strings.Contains(page, "<i x") || strings.ContainsAny(page, "\x1b\u202e\ufffd"), false)
	}
	contains(t, c.page(found(c.page("/orders"), `class="id" href="([^"]+)"`)[1]), "MANUAL_PENDING")
}

func TestConsoleSaysWhatToDoWhenEmptyOrDown(t *testing.T) {
	s := newShop(t)
	c := s.console()
	for path, words := range map[string]string{
		"/": "Nothing needs a person", "/orders": "rondo order place", "/orders?id=A": "Clear the filters",
		"/letters": "No dead letter is pending", "/letters?owner=ada": "Clear the filters", "/replays": "Choose a range", "/replays?of=order": "holds no record",
	} {
		contains(t, c.page(path), words)
	}

	s.buried(1)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	proxy.Close()
	down := testkit.Rewrite(s.url, func(u *url.URL) { u.Host, u.User = proxy.Addr(), url.UserPassword("rondo", "hunter2") })
	partly, wholly := *s, *s
	partly.settings.ByService, wholly.settings.URL = map[string]string{"order": down}, down
	contains(t, partly.console().status(503, "/letters"), "this page is incomplete", "bad deploy")
	c = wholly.console()
	for _, path := range []string{"/", "/orders", "/order?id=A", "/letters", "/letters/abcdef12", "/selections/abcdef12", "/replays", "/replays/order/1", "/actions"} {
		page := c.status(503, path)
		contains(t, page, "database is down", "Check that PostgreSQL is running", `data-live="yes"`)
		equal(t, path+" misleads or leaks", regexp.MustCompile(`hunter2|Nothing needs|No dead letter|No order|Nobody has`).MatchString(page), false)
	}
	c.await("/topic?text=BAD+DEPLOY", `(?s)<b>tally</b> failed on <b>test.note</b>.*bad deploy`)
	contains(t, c.page("/topic?text=other"), "No record matches")
}

func TestConsoleOverviewShowsWhichHopIsBlocked(t *testing.T) {
	s := newShop(t)
	s.start("order", "inventory")
	s.buried(2)
	s.send(delivery(10), place("A", "poor"))
	c := s.console()
	c.await("/", `hop blocked" data-hop="payment/inventory.events"`)
	page := c.page("/")
	contains(t, page, "payment has work waiting and no worker", `hop blocked" data-hop="tally/tally.commands"`, "2 dead letters ›</a>", `href="/letters?consumer=tally">See the causes`)

	s.start("payment")
	c.await("/", `hop flowing" data-hop="payment/inventory.events"`)
}

func TestConsoleDrawsTheSagaFromWhatTheConsumersSay(t *testing.T) {
	page := newShop(t).console().page("/")
	equal(t, "hops", strings.Join(found(page, `data-hop="([^"]+)"`), " "), "order/order.commands "+
		"inventory/order.events order/inventory.events inventory/inventory.commands "+
		"payment/inventory.events order/payment.events payment/payment.commands tally/tally.commands")
	equal(t, "compensations", strings.Join(found(page, `undo" data-hop="([^"]+)"`), " "),
		"inventory/inventory.commands payment/payment.commands")
	contains(t, page, "placed, confirmed, returned")
}

func TestConsoleOverviewShowsNoticesAndOtherConsumers(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "1000")
	s.send(place("before", "rich"))
	s.await(orderStates, "CONFIRMED")
	must(consumers.Migrate(s.Context(), s.settings, io.Discard, notify.New(&notify.Settings{})))
	c := s.console()
	hops := func() string { return strings.Join(found(c.page("/"), `data-hop="((?:notify|tally)/[^"]+)"`), " ") }
	equal(t, "before notify has run", hops(), "tally/tally.commands")

	fixed := s.failingWebhook()
	s.send(place("after", "rich"))
	c.await("/", `(?s)hop slow" data-hop="notify/\(calls\)".*1 open call · 1 retrying`)
	c.await("/", `hop (idle|flowing)" data-hop="notify/order.events"`)
	equal(t, "once it has", hops(), "notify/order.events notify/(calls) tally/tally.commands")
	fixed.Store(true)
	c.await("/order?id=after", `(?s)<th>notify</thead>.*data-lane="notify"`)
}

func TestConsoleShowsAnOrdersLinesAndReturns(t *testing.T) {
	s := newShop(t)
	s.start()
	s.supply(10, "1000")
	s.returned("A", "R-1")
	s.send(events.CancelOrder{ForOrder: forOrder("early")})
	c := s.console()
	contains(t, c.page("/order?id=A"), "GBP 244.50 for customer", `data-label="Quantity">3`, "shipping", "gift", `data-state="RETURNED"`, "1 × <bdi>B-201", `data-state="REFUSED"`, "is left to refund")

	s.drain()
	s.rondo("archive --before 0s --execute --dir " + t.TempDir())
	contains(t, c.page("/orders"), "with returns", ">archived<")
	contains(t, c.page("/order?id=A"), "GBP 244.50 for customer", "The order is archived", "1 × <bdi>B-201", "waits for nothing")
	s.await(`SELECT status FROM orders WHERE order_id = 'early'`, "CANCELLED")
	equal(t, "a tombstone has content", strings.Contains(c.page("/order?id=early"), `id="content"`), false)
}

func TestConsoleSearchesAndPagesOrders(t *testing.T) {
	s := newShop(t)
	s.stuck("stuck")
	s.placeMany(1, 120, 1000)
	s.await(`SELECT count(*) FROM orders WHERE status = 'CONFIRMED'`, "120")
	c := s.console()
	listed := func(query string) (ids []string) {
		for next := []string{query}; next != nil; {
			page := c.page("/orders" + next[0])
			ids, next = append(ids, found(page, `class="id" href="/order\?id=(\w+)`)...), found(page, `rel="next" href="([^"]+)"`)
		}
		return ids
	}
	equal(t, "all pages", strings.Join(listed(""), ", "), s.sql(`SELECT order_id FROM orders ORDER BY placed_at DESC, order_id DESC`))
	equal(t, "oldest first", strings.Join(listed("?sort=oldest"), ", "), s.sql(`SELECT order_id FROM orders ORDER BY placed_at, order_id`))
	for query, want := range map[string]int{"?sort=oldest&id=11": 11, "?status=REFUNDING": 0, "?id=11": 11, "?id=%25": 0, "?customer=rich": 120, "?status=MANUAL_PENDING": 1, "?reason=payment_declined": 1, "?id=s&customer=rich": 0} {
		equal(t, query, len(listed(query)), want)
	}
	contains(t, c.page("/"), `href="/orders?status=MANUAL_PENDING">See the orders`)
	contains(t, c.page("/order?id=stuck"), "waits for inventory.release", `step forward" data-lane="payment"`, `step undo" data-lane="order"`, `step undo blocked" data-lane="inventory"`)
}

func TestConsoleActsOnExactlyThePreviewedLetters(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(5)
	c := s.console()
	selection := c.post(found(c.page("/letters"), `action="(/selections[^"]+)"`)[0], "")
	contains(t, c.page(selection), "nothing is redriven yet", `id="untried">5`)
	c.post(selection, "action=assign&owner=grace")
	c.post(selection, "action=redrive&canary=2")
	c.await(selection, `(?s)The trial failed, and the rest were left alone.*id="untried">3.*id="failed" class="bad">2`)

	s.send(note{"late", "bad"})
	s.await(letterCount, "6")
	contains(t, c.page("/letters"), "nobody (1), grace (5)")
	fixed.Store(true)
	c.post(selection, "action=redrive")
	c.await(selection, `id="resolved">3`)
	c.post(selection, "action=abandon&reason=hopeless")
	contains(t, c.page(selection), "All are closed", `id="abandoned">2`)
	s.want(`SELECT key FROM rondo_dead_letters WHERE status = 'PENDING'`, "late")

	fixed.Store(false)
	late := "/letters/" + s.sql(`SELECT id FROM rondo_dead_letters WHERE key = 'late'`)
	c.post(late, "action=redrive&redrives=0")
	c.await(late, "failed again")
	c.post(late, "action=redrive&redrives=0")
	s.want(`SELECT redrives FROM rondo_dead_letters WHERE key = 'late'`, "1")
}

func TestConsoleRunsExactlyThePreviewedReplay(t *testing.T) {
	s := newShop(t, onePartition)
	w := s.run(tally(nil))
	s.send(notes(4, "good")...)
	s.await(effectCount, "4")
	c := s.console()
	contains(t, c.page("/replays?of=tally"), `id="skipped">4`)
	contains(t, c.page("/replays?of=tally&from-offset=3&to-offset=1"), "The end lies before the start")
	contains(t, c.page("/replays?of=order&rebuild=on"), "not rebuildable")
	const query = "/replays?of=tally/tally.commands&rebuild=on"
	preview := c.page(query)
	contains(t, preview, `id="applied">4`)
	run := found(preview, `formaction="([^"]+)"`)[0]

	s.send(note{"late", "good"})
	s.await(effectCount, "5")
	c.await(c.post(run, ""), `(?s)DONE.*Read 4 of 4 offsets`)
	s.want(effectCount, "9")

	w.stop()
	waiting := c.post(run, "")
	contains(t, c.page(c.post(waiting, "")), "CANCELLED: by ada")
}
