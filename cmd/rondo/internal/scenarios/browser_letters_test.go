//go:build browser

package scenarios

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rondo/rondo/events"
)

func TestBrowserEndsAMistypedOrderAndAHopelessCompensationFromTheOverview(t *testing.T) {
	s := newShop(t)
	s.stuck("A-1001")
	mistyped := encode(place("A-1002", "rich"))
	mistyped.Value = bytes.Replace(mistyped.Value, []byte(`"GBP"`), []byte(`"GPB"`), 1)
	s.write(mistyped)
	b := s.console().open("/")
	b.sees("order has 1 pending dead letter")
	b.sees("The latest trouble began at")
	b.fits("overview-incident")

	b.click("See the causes")
	b.click(s.sql(`SELECT left(id::text, 8) FROM rondo_order.rondo_dead_letters`))
	b.click("Correct the payload")
	typed := b.value("textarea")
	b.click("Check")
	b.sees(`This cannot be redriven: currency "GPB" is not an ISO 4217 code`)
	b.fits("correct")
	b.fill("textarea", strings.Replace(typed, "GPB", "GBP", 1))
	b.click("Check")
	b.click("Edit again")
	contains(t, b.value("textarea"), `"currency": "GBP"`)
	b.click("Check")
	b.sees(`It is a valid order.place for "A-1002"`)
	equal(t, "the difference", b.eval(`[...document.querySelectorAll("del, ins")].map((e) => e.localName + e.textContent)`),
		`del  "currency": "GPB",,ins  "currency": "GBP",`)
	b.fits("correct-diff")
	s.want(`SELECT redrives FROM rondo_order.rondo_dead_letters`, "0")
	b.click("Redrive with this correction")
	s.await(orderStates, "MANUAL_PENDING payment_declined, CONFIRMED")

	b.click("Overview")
	b.click("See the orders")
	b.click("A-1001")
	b.click("Open inventory's dead letter")
	b.fill("#abandon [name=reason]", "hopeless")
	b.enter()
	b.sees("1 order will stay MANUAL_PENDING")
	b.click("A-1001")
	b.choose("#resolve [name=as]", "WRITTEN_OFF")
	b.fill("#resolve [name=reason]", "the warehouse burnt down")
	b.enter()
	contains(t, b.says(), "Write off the release of order A-1001?", "B-201\t1 unit", "the warehouse burnt down")
	b.fits("write-off")
	s.want(`SELECT status FROM rondo_inventory.rondo_dead_letters`, "PENDING")
	b.click("Write it off")
	s.await(orderStates, "CANCELLED payment_declined, CONFIRMED")
	s.want(`SELECT resolution->>'as', resolution->>'by' FROM reservations WHERE order_id = 'A-1001'`, "WRITTEN_OFF ada")

	b.click("Who did what")
	contains(t, b.says(), "corrected to", "the warehouse burnt down")
	b.fits("actions")
	b.click("Overview")
	b.sees("Nothing needs a person")
	b.click("Dead letters")
	b.click("Read the topic itself")
	contains(t, b.says(), "order failed on order.place for key A-1002", "inventory failed on inventory.release")
	b.fits("topic")
}

func TestBrowserPagesLettersAndAsksBeforeAbandoningThem(t *testing.T) {
	s := newShop(t)
	s.run(tally(nil))
	invalid := func(key string) events.Record {
		record := encode(note{key, "text"})
		record.Value = bytes.Replace(record.Value, []byte(`"text"}`), []byte(`1}`), 1)
		return record
	}
	var records []events.Record
	for i := range 60 {
		records = append(records, invalid(fmt.Sprint("bad", i)))
	}
	s.write(records...)
	s.await(letterCount, "60")
	s.write(invalid("latest"))
	s.await(letterCount, "61")
	s.rondoFails(1, "dlq redrive --key latest --execute --wait")
	s.write(events.Record{Topic: noteTopic, Key: []byte("junk"), Value: []byte("?")})
	s.await(letterCount, "62")
	c := s.console()
	b := c.open("/letters?consumer=Tally")
	const rows = "#letters tbody tr"
	equal(t, "rows", b.count(rows), "50")
	b.click("Next")
	equal(t, "rows of the second page", b.count(rows), "12")
	b.click("Newest")
	b.fits("letters-many")
	b.click("Most letters")
	b.click("List the letters")
	b.sees("61 letters with 1 cause")
	b.click("Newest")
	contains(t, b.eval(`document.querySelector("`+rows+`").innerText`), "latest", "redrive failed")
	b.fill("[name=order]", "junk ")
	b.enter()
	b.sees("1 letter with 1 cause")

	b.click("Dead letters")
	b.click("Preview and act")
	b.fill("#abandon [name=reason]", "a test run")
	b.enter()
	contains(t, b.says(), "Abandon 61 dead letters for good?", "Page 1")
	equal(t, "letters listed", b.count("#question tbody tr"), "50")
	b.fits("abandon")
	b.click("Next")
	contains(t, b.says(), "latest")
	s.rondo("dlq abandon --key bad0 --execute --reason mine --by grace")
	b.click("Abandon 61")
	contains(t, b.says(), "Nothing was changed", "Pending now: 60")
	s.want(`SELECT count(*) FROM rondo_dead_letters WHERE status = 'ABANDONED'`, "1")
	b.fits("stale")
	b.click("Go back")
	b.click("Abandon 60")
	b.sees("Abandoned 60 letters.")
	s.want(`SELECT key FROM rondo_dead_letters WHERE status = 'PENDING'`, "junk")

	b.click("Dead letters")
	b.fill("[name=id]", s.sql(`SELECT left(id::text, 13) FROM rondo_dead_letters WHERE key = 'bad0'`))
	b.enter()
	contains(t, b.says(), "1 letter with 1 cause", "Abandoned by grace: mine")
}

func TestBrowserShowsATrialThatWaitsForItsWorkerAndResumesIt(t *testing.T) {
	s := newShop(t)
	s.buried(5).Store(true)
	b := s.console().open("/")
	b.click("tally")
	b.fill("#pause [name=reason]", "a new index")
	b.enter()
	contains(t, b.says(), "Paused tally.", "Paused by ada", "a new index")
	b.fits("consumer")

	b.click("Dead letters")
	b.click("Preview and act")
	b.fill("[name=canary]", "2")
	b.enter()
	contains(t, b.says(), "Trying 2 letters first", "It is not moving", "paused")
	b.fits("selection-trial")
	b.click("Resume tally")
	b.sees("All are closed")
	s.want(effectCount, "5")
	b.click("Who did what")
	contains(t, b.says(), "paused", "a new index", "resumed", "3 letters")
}

func TestBrowserTakesNoLetterFromAStalePageAndKeepsWhatWasTyped(t *testing.T) {
	s := newShop(t)
	s.buried(1)
	id := s.sql(`SELECT id FROM rondo_dead_letters`)
	c := s.console()
	b := c.open("/letters/" + id)
	s.rondo("dlq assign " + id + " --to grace --by grace")
	b.click("Assign")
	contains(t, b.says(), "Nothing was changed", "its owner is grace")
	s.want(`SELECT owner FROM rondo_dead_letters`, "grace")

	// The page refreshes itself while a redrive waits, and its cards change when that fails.
	s.rondo("pause tally")
	b.click("Go back")
	b.click("Redrive this letter")
	b.sees("The redrive is not moving")
	b.fits("letter-waiting")
	b.fill("#abandon [name=reason]", "half a th")
	s.rondo("resume tally")
	b.sees("The last redrive did not resolve it")
	equal(t, "after a refresh", b.eval(`document.activeElement.value`), "half a th")
	b.visit(c, "/letters/"+id)
	equal(t, "after a reload", b.value("#abandon [name=reason]"), "half a th")

	s.rondo("dlq abandon " + id + " --reason mine --by grace")
	b.click("Redrive this letter")
	contains(t, b.says(), "Nothing was changed", "now ABANDONED", "abandoned by grace")
}

func TestBrowserRedrivesANoticeThatWasGivenUp(t *testing.T) {
	var fixed atomic.Bool
	s := newShop(t, func(s *shop) { s.settings.Attempts, s.settings.MaxBackoff = 1, 50*time.Millisecond })
	h := newHerald(s, func(*http.Request, http.Header) int {
		if fixed.Load() {
			return http.StatusOK
		}
		return http.StatusBadGateway
	})
	h.notify.RetryFor = time.Second
	h.begin()
	s.start("order")
	s.send(cancelOf("A-1003"))
	s.await(`SELECT count(*) FROM rondo_notify.rondo_dead_letters`, "1")
	b := s.console().open("/order?id=A-1003")
	equal(t, "the order looks calm", b.count("#sentence.calm"), "0")
	b.click("Explain")
	b.fill("[name=key]", "A-1003 ")
	b.enter()
	b.fits("explain")
	b.click("Open the dead letter")
	contains(t, b.says(), "the webhook answered 502", "makes this call to another system")
	equal(t, "the page shows the webhook's token", strings.Contains(b.eval(`document.body.textContent`), "private"), false)
	b.fits("letter-notice")
	fixed.Store(true)
	b.click("Redrive this letter")
	b.sees("Handled")
	equal(t, "taken", h.sent(1), "order.cancelled A-1003")
}

func TestBrowserRunsOnlyTheRebuildThatIsOnTheScreen(t *testing.T) {
	s := newShop(t)
	s.run(tally(nil))
	s.send(notes(10, "good")...)
	s.await(effectCount, "10")
	b := s.console().open("/replays?of=tally&rebuild=on")
	b.sees("Handled again\n10")
	b.fill("[name=rate]", "50")
	b.click("Run this replay")
	contains(t, b.says(), "Nothing was run", "Handled again\n10\n", "up to 50 records a second")
	s.want(`SELECT count(*) FROM rondo_replays`, "0")
	b.fits("rebuild-preview")

	b.click("Run this replay")
	b.sees("DONE")
	contains(t, b.says(), "Rebuild 1 for tally", "tally.commands partition")
	b.fits("rebuild")
	s.want(`SELECT rate, rebuild FROM rondo_replays`, "50 t")
	s.want(effectCount, "20")
}

func TestBrowserSearchesPatchesAndListsWhatWaits(t *testing.T) {
	const hostile = `<img src=x onerror=alert(1)>`
	s := newShop(t)
	s.buried(2)
	s.send(note{hostile, "bad " + hostile + strings.Repeat("w", 300)})
	s.await(letterCount, "3")
	b := s.console().open("/")
	b.press("Waiting")
	b.sees(hostile)
	b.fits("waiting")

	b.click("Dead letters")
	b.fill("[name=where]", `.text | contains("img")`)
	b.enter()
	b.sees("1 letter with 1 cause")
	b.fits("letters-searched")
	b.press("Preview and act")
	b.sees("Its pending letters")
	b.fill("#patch [name=patch]", `.text = "good"`)
	b.enter()
	b.sees(`"text": "bad ` + hostile)
	equal(t, "images in the page", b.count("main img"), "0")
	b.fits("selection-patched")
	b.press("Redrive 1 letter, corrected as previewed")
	b.sees("All are closed")
	s.want(effects, "good")
}
