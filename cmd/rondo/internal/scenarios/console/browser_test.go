//go:build browser

// These tests need Chromium on PATH.

package console

import (
	"context"
	"flag"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
)

var screenshots = flag.String("screenshots", "", "a directory for pictures of the console's pages")

// tab is a page in Chromium. A script error or a breach of the content security policy fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

// chromium is one browser, which runs while any test has a tab in it.
var chromium struct {
	sync.Mutex
	ctx   context.Context
	stop  func()
	users int
}

func useChromium(t *testing.T) context.Context {
	chromium.Lock()
	defer chromium.Unlock()
	if chromium.users == 0 {
		path, err := exec.LookPath("chromium")
		Check(t, err)
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(*Patience))
		ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, stopBrowser := chromedp.NewContext(ctx)
		chromium.ctx = ctx
		chromium.stop = func() { stopBrowser(); stopAllocator() }
		Check(t, chromedp.Do(ctx))
	}
	chromium.users++
	t.Cleanup(func() {
		chromium.Lock()
		defer chromium.Unlock()
		chromium.users--
		if chromium.users == 0 {
			chromium.stop()
		}
	})
	return chromium.ctx
}

// blankTab returns one that behaves as if it were in front. Each console has cookies of its own.
func blankTab(t *testing.T) tab {
	ctx, closeTab := chromedp.NewContext(useChromium(t), chromedp.WithNewWindow(false))
	messages, ended := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(ended)
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Source == "security") {
				t.Error("the browser reports:", m)
			}
		}
	}()
	t.Cleanup(func() { closeTab(); <-ended })
	b := tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800))
	Must(chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	return b
}

func open(c Site, path string) tab {
	b := blankTab(c.T)
	b.visit(c, path)
	return b
}

func (b tab) visit(c Site, path string) {
	b.Helper()
	b.do(chromedp.Navigate(c.URL + path))
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, *Patience)
	defer cancel()
	Check(b.T, chromedp.Do(ctx, steps...))
}

// sees waits for words, which may come with the next page or with a refresh of this one.
func (b tab) sees(words string) {
	b.Helper()
	Until(b.T, "the page to say "+words, func() (bool, string) {
		shown, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.readyState === "complete" ? document.body.innerText : ""`)) // it fails between pages
		return strings.Contains(shown, words), shown
	})
}

// press reaches a link or a button with Tab, and presses Enter.
func (b tab) press(label string) {
	b.Helper()
	b.sees(label)
	for range 200 {
		b.do(chromedp.KeyEvent(kb.Tab))
		if strings.HasPrefix(Must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.activeElement.closest("a, button")?.textContent ?? ""`))), label) {
			b.do(chromedp.KeyEvent(kb.Enter))
			return
		}
	}
	b.Fatalf("the keyboard cannot reach %q", label)
}

// says returns all the words on the page.
func (b tab) says() string { return b.eval(`document.body.innerText`) }

func (b tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	Check(b.T, err)
	return value
}

// click is press without the walk there. It returns once the next page has come.
func (b tab) click(label string) {
	b.Helper()
	const focus = `(() => {
		const found = [...document.querySelectorAll("a, button")].find((e) => e.textContent.trim().startsWith(%q));
		found?.focus();
		return document.readyState === "complete" && found === document.activeElement ? "" : "no: " + document.body.innerText;
	})()`
	Until(b.T, "a link or button "+label, func() (bool, string) {
		said, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf(focus, label))) // it fails between pages
		return err == nil && said == "", said
	})
	b.enter()
}

// enter presses Enter, and waits for the page that it leads to.
func (b tab) enter() {
	b.Helper()
	b.eval(`window.left = true`)
	b.do(chromedp.KeyEvent(kb.Enter))
	Until(b.T, "the next page", func() (bool, string) {
		arrived, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!window.left && document.readyState === "complete"`))
		return arrived, ""
	})
}

// fill types over what a field holds.
func (b tab) fill(field, value string) {
	b.Helper()
	b.eval(fmt.Sprintf(`(e => { e.focus(); e.select() })(document.querySelector(%q))`, field))
	Must(chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: value}))
}

func (b tab) choose(field, value string) {
	b.Helper()
	b.eval(fmt.Sprintf(`document.querySelector(%q).value = %q`, field, value))
}

func (b tab) value(field string) string {
	b.Helper()
	return b.eval(fmt.Sprintf(`document.querySelector(%q).value`, field))
}

func (b tab) count(selector string) string {
	b.Helper()
	return b.eval(fmt.Sprintf(`document.querySelectorAll(%q).length`, selector))
}

func (b tab) signIn(name, token string) {
	b.Helper()
	b.fill("[name=name]", name)
	b.fill("[name=token]", token)
	b.enter()
}

// fits checks that the page follows the colour scheme, and that nothing sticks out of a phone's screen.
func (b tab) fits(name string) {
	b.Helper()
	looks := []struct {
		name, scheme string
		width        int64
	}{{"phone", "light", 375}, {"dark", "dark", 1280}, {"light", "light", 1280}}
	if *screenshots == "" {
		looks = looks[:2]
	}
	for _, look := range looks {
		Must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}))
		b.do(chromedp.EmulateViewport(look.width, 800))
		if *screenshots != "" {
			Check(b.T, os.WriteFile(filepath.Join(*screenshots, name+"-"+look.name+".png"), Must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
		}
		Equal(b.T, name+" overflows on "+look.name, Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.documentElement.scrollWidth > innerWidth`))), false)
		Equal(b.T, name+" is dark on "+look.name, Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`))), look.scheme == "dark")
	}
}

func TestBrowserGoesFromAStuckOrderToItsEndByKeyboard(t *testing.T) {
	s := NewShop(t)
	bug := s.Stuck("A-1001")
	b := open(s.Console(), "/")
	b.sees("1 order MANUAL_PENDING")
	b.fits("overview")
	b.press("See the orders")
	b.sees("A-1001")
	b.fits("orders")
	b.press("A-1001")
	b.sees("is MANUAL_PENDING (payment_declined) and waits for inventory.release")
	b.fits("order")
	b.press("Open inventory's dead letter")
	b.sees("Payload")
	b.sees("the warehouse said no to A-1001")
	b.fits("letter")

	bug.Fixed.Store(true)
	b.press("Redrive this letter")
	b.press("See where the order is")
	b.sees("is CANCELLED (payment_declined), and waits for nothing")
	b.fits("order-ended")
	s.Want(StockLevel, "1000 0 0")
}

func TestBrowserShowsNoticesAndReturns(t *testing.T) {
	s := NewShop(t)
	s.Start()
	failingWebhook(s)
	s.Supply(10, "1000")
	returned(s, "A-1002", "R-1")
	b := open(s.Console(), "/")
	b.sees("2 open calls · 2 retrying")
	Equal(t, "notify's calls in the table", b.eval(`document.querySelector("tr:has([href$=notify]) [data-label=Calls]").textContent[0]`), "2")
	b.fits("overview-notices")
	b.click("Orders")
	b.sees("Customer id")
	b.do(chromedp.KeyEvent("/B"))
	b.enter()
	b.click("Clear the filters")
	b.click("A-1002")
	b.sees("restocked 1 unit of return R-1")
	b.sees("1 × B-201 restocked")
	b.fits("order-returned")
}

func TestBrowserSaysWhatToDoWhenEmptyLoadingOrDown(t *testing.T) {
	s := NewShop(t)
	database := Must(url.Parse(s.URL)).Host
	proxy := Must(testkit.NewProxy(0, database))
	t.Cleanup(func() { proxy.Close() })
	s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = proxy.Addr() })
	b := open(s.Console(), "/")
	b.sees("Nothing needs a person")
	b.fits("overview-empty")

	// Chromium answers no questions while a page loads, so the page that is left makes a note.
	Must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!addEventListener("pagehide", () => sessionStorage.said = document.getElementById("notice").textContent)`)))
	b.click("Dead letters")
	b.sees("No dead letter is pending")
	Contains(t, Must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`sessionStorage.said`))), "Loading. If this lasts")
	b.fits("letters-empty")

	proxy.Close()
	b.click("Overview")
	b.sees("A database is down")
	b.fits("overview-down")
	b.click("Orders")
	b.sees("This page tries again by itself")
	b.fits("orders-down")
	proxy = Must(testkit.NewProxy(int(netip.MustParseAddrPort(proxy.Addr()).Port()), database))
	b.sees("No orders yet")
	b.fits("orders-empty")
}

func TestBrowserSignsInRedrivesAGroupAndWatchesAReplay(t *testing.T) {
	s := NewShop(t)
	fixed := s.Buried(3)
	b := open(consoleWithToken(s, "sesame"), "/letters?consumer=tally")
	b.fits("sign-in")
	b.signIn("Grace", "sesame")
	b.sees("3 letters with 1 cause")
	b.sees("Last error")
	b.fits("letters")
	b.click("Preview and act")
	b.sees("nothing is redriven yet")
	b.fits("selection")

	// At one a second, the end can only be seen by the page refreshing itself.
	fixed.Store(true)
	b.fill("[name=rate]", "1")
	b.enter()
	b.sees("All are closed")
	s.Want(`SELECT DISTINCT actor FROM rondo_dead_letter_actions WHERE action = 'redrive'`, "Grace")

	b.click("Replay")
	b.sees("No replay has been run")
	b.choose("[name=of]", "tally")
	b.click("Preview")
	b.sees("Preview: 3 offsets for tally")
	b.fits("replays")
	b.click("Run this replay")
	b.sees("Read 3 of 3 offsets")
	b.fits("replay")
	s.Want(EffectCount, "3")
}
