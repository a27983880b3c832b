//go:build browser

// These tests need Chromium on PATH.

package scenarios

import (
	"context"
	"flag"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rondo/rondo/internal/lab/rig"
)

var screenshots = flag.String("screenshots", "", "a directory for pictures of the console's pages")

// tab is a page in Chromium. A script error or a breach of the content security policy fails the test.
type tab struct {
	*testing.T
	ctx context.Context
}

func (c site) open(path string) tab {
	chromium, err := exec.LookPath("chromium")
	check(c.T, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, ended := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(ended)
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Source == "security") {
				c.Error("the browser reports:", m)
			}
		}
	}()
	c.Cleanup(func() { closeTab(); stop(); <-ended })
	b := tab{c.T, ctx}
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(c.url+path))
	return b
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, *patience)
	defer cancel()
	check(b.T, chromedp.Do(ctx, steps...))
}

// sees waits for words, which may come with the next page or with a refresh of this one.
func (b tab) sees(words string) {
	b.Helper()
	until(b.T, "the page to say "+words, func() (bool, string) {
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
		if strings.HasPrefix(must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`document.activeElement.closest("a, button")?.textContent ?? ""`))), label) {
			b.do(chromedp.KeyEvent(kb.Enter))
			return
		}
	}
	b.Fatalf("the keyboard cannot reach %q", label)
}

// fits checks that the page follows the colour scheme, and that nothing sticks out of a phone's screen.
func (b tab) fits(name string) {
	b.Helper()
	for _, look := range []struct {
		name, scheme string
		width        int64
	}{{"phone", "light", 375}, {"dark", "dark", 1280}, {"light", "light", 1280}} {
		must(chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}}))
		b.do(chromedp.EmulateViewport(look.width, 800))
		if *screenshots != "" {
			check(b.T, os.WriteFile(filepath.Join(*screenshots, name+"-"+look.name+".png"), must(chromedp.Run(b.ctx, chromedp.FullScreenshot(100))), 0o644))
		}
		equal(b.T, name+" overflows on "+look.name, must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`document.documentElement.scrollWidth > innerWidth`))), false)
		equal(b.T, name+" is dark on "+look.name, must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`))), look.scheme == "dark")
	}
}

func TestBrowserGoesFromAStuckOrderToItsEndByKeyboard(t *testing.T) {
	s := newShop(t)
	bug := s.stuck("A-1001")
	b := s.console().open("/")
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

	bug.fixed.Store(true)
	b.press("Redrive this letter")
	b.press("See where the order is")
	b.sees("is CANCELLED (payment_declined), and waits for nothing")
	b.fits("order-ended")
	s.want(stockLevel, "1000 0 0")
}

func TestBrowserShowsNoticesAndReturns(t *testing.T) {
	s := newShop(t)
	s.start()
	s.failingWebhook()
	s.supply(10, "1000")
	s.returned("A-1002", "R-1")
	b := s.console().open("/")
	b.sees("2 open calls · 2 retrying")
	b.fits("overview-notices")
	b.press("Orders")
	b.sees("Customer id")
	b.do(chromedp.KeyEvent("/B" + kb.Enter))
	b.press("Clear the filters")
	b.press("A-1002")
	b.sees("restocked 1 unit of return R-1")
	b.fits("order-returned")
}

func TestBrowserSaysWhatToDoWhenEmptyLoadingOrDown(t *testing.T) {
	s := newShop(t)
	database := must(url.Parse(s.url)).Host
	proxy := must(rig.NewProxy(0, database))
	t.Cleanup(func() { proxy.Close() })
	s.settings.URL = rig.Rewrite(s.url, func(u *url.URL) { u.Host = proxy.Addr() })
	b := s.console().open("/")
	b.sees("Nothing needs a person")
	b.fits("overview-empty")

	// Chromium answers no questions while a page loads, so the page that is left makes a note.
	must(chromedp.Run(b.ctx, chromedp.Evaluate[bool](`!addEventListener("pagehide", () => sessionStorage.said = document.getElementById("notice").textContent)`)))
	b.press("Dead letters")
	b.sees("No dead letter is pending")
	contains(t, must(chromedp.Run(b.ctx, chromedp.Evaluate[string](`sessionStorage.said`))), "Loading. If this lasts")
	b.fits("letters-empty")

	proxy.Close()
	b.press("Overview")
	b.sees("A database is down")
	b.fits("overview-down")
	b.press("Orders")
	b.sees("This page tries again by itself")
	b.fits("orders-down")
	proxy = must(rig.NewProxy(int(netip.MustParseAddrPort(proxy.Addr()).Port()), database))
	b.sees("No orders yet")
	b.fits("orders-empty")
}

func TestBrowserSignsInRedrivesAGroupAndWatchesAReplay(t *testing.T) {
	s := newShop(t)
	fixed := s.buried(3)
	b := s.consoleWithToken("sesame").open("/letters?consumer=tally")
	b.fits("sign-in")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=name]"), "Grace"+kb.Tab+"sesame"+kb.Enter))
	b.sees("3 letters with 1 cause")
	b.press("List the letters")
	b.sees("Last error")
	b.fits("letters")
	b.press("Preview and act")
	b.sees("nothing is redriven yet")
	b.fits("selection")

	// At one a second, the end can only be seen by the page refreshing itself.
	fixed.Store(true)
	b.do(chromedp.SendKeys(chromedp.CSS("[name=rate]"), "1"+kb.Enter))
	b.sees("All are closed")
	s.want(`SELECT DISTINCT actor FROM dead_letter_actions WHERE action = 'redrive'`, "Grace")

	b.press("Replay")
	b.sees("No replay has been run")
	b.do(chromedp.SendKeys(chromedp.CSS("[name=of]"), "tally"))
	b.press("Preview")
	b.sees("Preview: 3 offsets for tally")
	b.fits("replays")
	b.press("Run this replay")
	b.sees("Read 3 of 3 offsets")
	b.fits("replay")
	s.want(effectCount, "3")
}
