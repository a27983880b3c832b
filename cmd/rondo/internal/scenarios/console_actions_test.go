package scenarios

import (
	"net/url"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/testkit"
)

// seen returns what the first form of a page says that it showed.
func seen(page string) string { return "&seen=" + found(page, `name="seen" value="([^"]+)"`)[0] }

func TestConsoleLeavesAGroupToTheColleagueWhoTookIt(t *testing.T) {
	s := newShop(t)
	s.buried(3)
	c := s.console()
	selection := c.post("/selections", "")
	before := seen(c.page(selection))
	s.rondo("dlq assign --key bad1 --execute --to grace")
	for _, action := range []string{"assign", "redrive"} {
		_, page := c.ask(409, "POST", selection, "action="+action+before)
		contains(t, page, "Nothing was changed", "grace (1)")
	}
	s.want(`SELECT count(*) FROM rondo_dead_letter_actions`, "1")
	contains(t, c.page(selection+"/abandon?reason=x"), "Someone else is looking into 1 letter")

	c.post(selection, "action=assign"+seen(c.page(selection)))
	s.want(`SELECT DISTINCT owner FROM rondo_dead_letters`, "ada")
}

func TestConsoleDoesNotEndAPauseThatItsPageDidNotShow(t *testing.T) {
	s := newShop(t)
	c := s.console()
	s.rondo("pause tally --reason first")
	before := seen(c.page("/consumers/tally"))
	s.rondo("pause tally --reason second --by grace")
	_, page := c.ask(409, "POST", "/consumers/tally", "action=resume"+before)
	contains(t, page, "grace has paused tally meanwhile: second")
	s.want(`SELECT paused_by FROM rondo_consumer`, "grace")
}

func TestConsoleRetriesAllThatAConsumerHasParked(t *testing.T) {
	s := newShop(t, func(s *shop) {
		s.settings.Backoff, s.settings.MaxBackoff, s.settings.StallAfter = time.Hour, time.Hour, time.Second
	})
	b := bugIn(delivery(1))
	s.run(s.faulty("inventory", b.fault))
	s.send(delivery(7))
	c := s.console()
	const button = `action="([^"]+)"><button class="primary">Retry now`
	c.await("/", button)
	b.fixed.Store(true)
	c.post(found(c.page("/"), button)[0], "")
	s.await(stockLevel, "7 0 0")
}

func TestConsoleRedrivesAGroupWhileAnotherDatabaseIsDown(t *testing.T) {
	s := newShop(t)
	s.buried(2).Store(true)
	proxy := must(testkit.NewProxy(0, must(url.Parse(s.url)).Host))
	proxy.Close()
	partly := *s
	partly.settings.ByService = map[string]string{"order": testkit.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })}
	c := partly.console()
	selection := c.post("/selections", "")
	page := c.status(503, selection)
	contains(t, page, proxy.Addr(), "Redrive 2 letters")
	c.post(selection, "action=redrive"+seen(page))
	s.await(effectCount, "2")
}

func TestConsoleRedrivesNoCorrectionThatIsNotJSON(t *testing.T) {
	s := newShop(t)
	s.buried(1)
	c, letter := s.console(), "/letters/"+s.sql(`SELECT id FROM rondo_dead_letters`)
	c.ask(400, "POST", letter, "action=correct&payload="+url.QueryEscape(`{"about": `))
	s.want(`SELECT redrives FROM rondo_dead_letters`, "0")

	corrected := "payload=" + url.QueryEscape("{\"about\": \"bad0\",\r\n\"text\": \"good\"}")
	_, page := c.ask(200, "POST", letter+"/correct", corrected)
	contains(t, page, "Only tally can check its fields", "<ins>  &#34;text&#34;: &#34;good&#34;</ins>")
	c.post(letter, "action=correct&"+corrected+seen(page))
	s.await(effects, "good")
}
