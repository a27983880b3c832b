//go:build browser

package console

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
)

func TestBrowserEndsAMistypedOrderAndAHopelessCompensationFromTheOverview(t *testing.T) {
	s := NewShop(t)
	s.Stuck("A-1001")
	mistyped := Encode(Place("A-1002", "rich"))
	mistyped.Value = bytes.Replace(mistyped.Value, []byte(`"GBP"`), []byte(`"GPB"`), 1)
	s.Write(mistyped)
	b := open(s.Console(), "/")
	b.sees("order has 1 pending dead letter")
	b.sees("The latest trouble began at")
	b.fits("overview-incident")

	b.click("See the causes")
	b.click(s.SQL(`SELECT left(id::text, 8) FROM rondo_order.rondo_dead_letters`))
	b.click("Correct the payload")
	typed := b.value("textarea")
	b.click("Check")
	b.sees(`This cannot be redriven: currency "GPB" is not an ISO 4217 code`)
	b.fits("correct")
	b.fill("textarea", strings.Replace(typed, "GPB", "GBP", 1))
	b.click("Check")
	b.click("Edit again")
	Contains(t, b.value("textarea"), `"currency": "GBP"`)
	b.click("Check")
	b.sees(`It is a valid order.place for "A-1002"`)
	Equal(t, "the difference", b.eval(`[...document.querySelectorAll("del, ins")].map((e) => e.localName + e.textContent)`),
		`del  "currency": "GPB",,ins  "currency": "GBP",`)
	b.fits("correct-diff")
	s.Want(`SELECT redrives FROM rondo_order.rondo_dead_letters`, "0")
	b.click("Redrive with this correction")
	s.Await(OrderStates, "MANUAL_PENDING payment_declined, CONFIRMED")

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
	Contains(t, b.says(), "Write off the release of order A-1001?", "B-201\t1 unit", "the warehouse burnt down")
	b.fits("write-off")
	s.Want(`SELECT status FROM rondo_inventory.rondo_dead_letters`, "PENDING")
	b.click("Write it off")
	s.Await(OrderStates, "CANCELLED payment_declined, CONFIRMED")
	s.Want(`SELECT resolution->>'as', resolution->>'by' FROM reservations WHERE order_id = 'A-1001'`, "WRITTEN_OFF ada")

	b.click("Who did what")
	Contains(t, b.says(), "corrected to", "the warehouse burnt down")
	b.fits("actions")
	b.click("Overview")
	b.sees("Nothing needs a person")
	b.click("Dead letters")
	b.click("Read the topic itself")
	Contains(t, b.says(), "order failed on order.place for key A-1002", "inventory failed on inventory.release")
	b.fits("topic")
}

func TestBrowserPagesLettersAndAsksBeforeAbandoningThem(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(nil))
	invalid := func(key string) events.Record {
		record := Encode(Note{About: key, Text: "text"})
		record.Value = bytes.Replace(record.Value, []byte(`"text"}`), []byte(`1}`), 1)
		return record
	}
	var records []events.Record
	for i := range 60 {
		records = append(records, invalid(fmt.Sprint("bad", i)))
	}
	s.Write(records...)
	s.Await(LetterCount, "60")
	s.Write(invalid("latest"))
	s.Await(LetterCount, "61")
	s.RondoFails(1, "dlq redrive --key latest --execute --wait")
	s.Write(events.Record{Topic: NoteTopic, Key: []byte("junk"), Value: []byte("?")})
	s.Await(LetterCount, "62")
	c := s.Console()
	b := open(c, "/letters?consumer=Tally")
	const rows = "#letters tbody tr"
	Equal(t, "rows", b.count(rows), "50")
	b.click("Next")
	Equal(t, "rows of the second page", b.count(rows), "12")
	b.click("Newest")
	b.fits("letters-many")
	b.click("Most letters")
	b.click("List the letters")
	b.sees("61 letters with 1 cause")
	b.click("Newest")
	Contains(t, b.eval(`document.querySelector("`+rows+`").innerText`), "latest", "redrive failed")
	b.fill("[name=order]", "junk ")
	b.enter()
	b.sees("1 letter with 1 cause")

	b.click("Dead letters")
	b.click("Preview and act")
	b.fill("#abandon [name=reason]", "a test run")
	b.enter()
	Contains(t, b.says(), "Abandon 61 dead letters for good?", "Page 1")
	Equal(t, "letters listed", b.count("#question tbody tr"), "50")
	b.fits("abandon")
	b.click("Next")
	Contains(t, b.says(), "latest")
	s.Rondo("dlq abandon --key bad0 --execute --reason mine --by grace")
	b.click("Abandon 61")
	Contains(t, b.says(), "Nothing was changed", "Pending now: 60")
	s.Want(`SELECT count(*) FROM rondo_dead_letters WHERE status = 'ABANDONED'`, "1")
	b.fits("stale")
	b.click("Go back")
	b.click("Abandon 60")
	b.sees("Abandoned 60 letters.")
	s.Want(`SELECT key FROM rondo_dead_letters WHERE status = 'PENDING'`, "junk")

	b.click("Dead letters")
	b.fill("[name=id]", s.SQL(`SELECT left(id::text, 13) FROM rondo_dead_letters WHERE key = 'bad0'`))
	b.enter()
	Contains(t, b.says(), "1 letter with 1 cause", "Abandoned by grace: mine")
}

func TestBrowserShowsATrialThatWaitsForItsWorkerAndResumesIt(t *testing.T) {
	s := NewShop(t)
	s.Buried(5).Store(true)
	b := open(s.Console(), "/")
	b.click("tally")
	b.fill("#pause [name=reason]", "a new index")
	b.enter()
	Contains(t, b.says(), "Paused tally.", "Paused by ada", "a new index")
	b.fits("consumer")

	b.click("Dead letters")
	b.click("Preview and act")
	b.fill("[name=canary]", "2")
	b.enter()
	Contains(t, b.says(), "Trying 2 letters first", "It is not moving", "paused")
	b.fits("selection-trial")
	b.click("Resume tally")
	b.sees("All are closed")
	s.Want(EffectCount, "5")
	b.click("Who did what")
	Contains(t, b.says(), "paused", "a new index", "resumed", "3 letters")
}

func TestBrowserTakesNoLetterFromAStalePageAndKeepsWhatWasTyped(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	id := s.SQL(`SELECT id FROM rondo_dead_letters`)
	c := s.Console()
	b := open(c, "/letters/"+id)
	s.Rondo("dlq assign " + id + " --to grace --by grace")
	b.click("Assign")
	Contains(t, b.says(), "Nothing was changed", "its owner is grace")
	s.Want(`SELECT owner FROM rondo_dead_letters`, "grace")

	// The page refreshes itself while a redrive waits, and its cards change when that fails.
	s.Rondo("pause tally")
	b.click("Go back")
	b.click("Redrive this letter")
	b.sees("The redrive is not moving")
	b.fits("letter-waiting")
	b.fill("#abandon [name=reason]", "half a th")
	s.Rondo("resume tally")
	b.sees("The last redrive did not resolve it")
	Equal(t, "after a refresh", b.eval(`document.activeElement.value`), "half a th")
	b.visit(c, "/letters/"+id)
	Equal(t, "after a reload", b.value("#abandon [name=reason]"), "half a th")

	s.Rondo("dlq abandon " + id + " --reason mine --by grace")
	b.click("Redrive this letter")
	Contains(t, b.says(), "Nothing was changed", "now ABANDONED", "abandoned by grace")
}

func TestBrowserRedrivesANoticeThatWasGivenUp(t *testing.T) {
	var fixed atomic.Bool
	s := NewShop(t, func(s *Shop) { s.Settings.Attempts, s.Settings.MaxBackoff = 1, 50*time.Millisecond })
	h := NewHerald(s, func(*http.Request, http.Header) int {
		if fixed.Load() {
			return http.StatusOK
		}
		return http.StatusBadGateway
	})
	h.Notify.RetryFor = time.Second
	h.Begin()
	s.Start("order")
	s.Send(CancelOf("A-1003"))
	s.Await(`SELECT count(*) FROM rondo_notify.rondo_dead_letters`, "1")
	b := open(s.Console(), "/order?id=A-1003")
	Equal(t, "the order looks calm", b.count("#sentence.calm"), "0")
	b.click("Explain")
	b.fill("[name=key]", "A-1003 ")
	b.enter()
	b.fits("explain")
	b.click("Open the dead letter")
	Contains(t, b.says(), "the webhook answered 502", "makes this call to another system")
	Equal(t, "the page shows the webhook's token", strings.Contains(b.eval(`document.body.textContent`), "private"), false)
	b.fits("letter-notice")
	fixed.Store(true)
	b.click("Redrive this letter")
	b.sees("Handled")
	Equal(t, "taken", h.Sent(1), "order.cancelled A-1003")
}

func TestBrowserRunsOnlyTheRebuildThatIsOnTheScreen(t *testing.T) {
	s := NewShop(t)
	s.RunWorker(Tally(nil))
	s.Send(Notes(10, "good")...)
	s.Await(EffectCount, "10")
	b := open(s.Console(), "/replays?of=tally&rebuild=on")
	b.sees("Handled again\n10")
	b.fill("[name=rate]", "50")
	b.click("Run this replay")
	Contains(t, b.says(), "Nothing was run", "Handled again\n10\n", "up to 50 records a second")
	s.Want(`SELECT count(*) FROM rondo_replays`, "0")
	b.fits("rebuild-preview")

	b.click("Run this replay")
	b.sees("DONE")
	Contains(t, b.says(), "Rebuild 1 for tally", "tally.commands partition")
	b.fits("rebuild")
	s.Want(`SELECT rate, rebuild FROM rondo_replays`, "50 t")
	s.Want(EffectCount, "20")
}

func TestBrowserSearchesPatchesAndListsWhatWaits(t *testing.T) {
	const hostile = `<img src=x onerror=alert(1)>`
	s := NewShop(t)
	s.Buried(2)
	s.Send(Note{About: hostile, Text: "bad " + hostile + strings.Repeat("w", 300)})
	s.Await(LetterCount, "3")
	b := open(s.Console(), "/")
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
	Equal(t, "images in the page", b.count("main img"), "0")
	b.fits("selection-patched")
	b.press("Redrive 1 letter, corrected as previewed")
	b.sees("All are closed")
	s.Want(Effects, "good")
}
