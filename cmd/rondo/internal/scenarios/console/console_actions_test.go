package console

import (
	"net/url"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

func TestConsoleLeavesAGroupToTheColleagueWhoTookIt(t *testing.T) {
	s := NewShop(t)
	s.Buried(3)
	c := s.Console()
	selection := c.Post("/selections", "")
	before := Seen(c.Page(selection))
	s.Rondo("dlq assign --key bad1 --execute --to grace")
	for _, action := range []string{"assign", "redrive"} {
		_, page := c.Ask(409, "POST", selection, "action="+action+before)
		Contains(t, page, "Nothing was changed", "grace (1)")
	}
	s.Want(`SELECT count(*) FROM rondo_dead_letter_actions`, "1")
	Contains(t, c.Page(selection+"/abandon?reason=x"), "Someone else is looking into 1 letter")

	c.Post(selection, "action=assign"+Seen(c.Page(selection)))
	s.Want(`SELECT DISTINCT owner FROM rondo_dead_letters`, "ada")
}

func TestConsoleDoesNotEndAPauseThatItsPageDidNotShow(t *testing.T) {
	s := NewShop(t)
	c := s.Console()
	s.Rondo("pause tally --reason first")
	before := Seen(c.Page("/consumers/tally"))
	s.Rondo("pause tally --reason second --by grace")
	_, page := c.Ask(409, "POST", "/consumers/tally", "action=resume"+before)
	Contains(t, page, "grace has paused tally meanwhile: second")
	s.Want(`SELECT paused_by FROM rondo_consumer`, "grace")
}

func TestConsoleRetriesAllThatAConsumerHasParked(t *testing.T) {
	s := NewShop(t, func(s *Shop) {
		s.Settings.Backoff, s.Settings.MaxBackoff, s.Settings.StallAfter = time.Hour, time.Hour, time.Second
	})
	b := BugIn(Delivery(1))
	s.RunWorker(s.Faulty("inventory", b.Fault))
	s.Send(Delivery(7))
	c := s.Console()
	const button = `action="([^"]+)"><button class="primary">Retry now`
	c.Await("/", button)
	b.Fixed.Store(true)
	c.Post(Found(c.Page("/"), button)[0], "")
	s.Await(StockLevel, "7 0 0")
}

func TestConsoleRedrivesAGroupWhileAnotherDatabaseIsDown(t *testing.T) {
	s := NewShop(t)
	s.Buried(2).Store(true)
	proxy := Must(testkit.NewProxy(0, Must(url.Parse(s.URL)).Host))
	proxy.Close()
	partly := *s
	partly.Settings.ByService = map[string]string{"order": testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })}
	c := partly.Console()
	selection := c.Post("/selections", "")
	page := c.Status(503, selection)
	Contains(t, page, proxy.Addr(), "Redrive 2 letters")
	c.Post(selection, "action=redrive"+Seen(page))
	s.Await(EffectCount, "2")
}

func TestConsoleRedrivesNoCorrectionThatIsNotJSON(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	c, letter := s.Console(), "/letters/"+s.SQL(`SELECT id FROM rondo_dead_letters`)
	c.Ask(400, "POST", letter, "action=correct&payload="+url.QueryEscape(`{"about": `))
	s.Want(`SELECT redrives FROM rondo_dead_letters`, "0")

	corrected := "payload=" + url.QueryEscape("{\"about\": \"bad0\",\r\n\"text\": \"good\"}")
	_, page := c.Ask(200, "POST", letter+"/correct", corrected)
	Contains(t, page, "Only tally can check its fields", "<ins>  &#34;text&#34;: &#34;good&#34;</ins>")
	c.Post(letter, "action=correct&"+corrected+Seen(page))
	s.Await(Effects, "good")
}
