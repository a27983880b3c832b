//go:build browser

package console

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/chromedp"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
)

// behindTLS puts a proxy before a console, and returns the latest cookies that it has passed on.
func behindTLS(c Site) (_ Site, cookies *atomic.Value) {
	cookies = new(atomic.Value)
	upstream := &http.Transport{DisableKeepAlives: true}
	proxy := httptest.NewUnstartedServer(&httputil.ReverseProxy{Transport: upstream, Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(Must(url.Parse(c.URL)))
		r.Out.Host = r.In.Host
		cookies.Store(r.In.Header.Get("Cookie"))
	}})
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0) // the browser first refuses the certificate
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	c.Cleanup(proxy.Close)
	return Site{T: c.T, URL: proxy.URL}, cookies
}

func TestBrowserSignsInBehindATLSProxyAndIsToldOfADroppedAction(t *testing.T) {
	s := NewShop(t)
	s.Buried(1)
	letter := "/letters/" + s.SQL(`SELECT id FROM rondo_dead_letters`)
	direct := consoleWithToken(s, "sesame")
	secure, cookies := behindTLS(direct)
	b := blankTab(t)
	Must(chromedp.Call(b.ctx, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true}))
	b.visit(secure, letter)
	b.signIn("  ", "sesame")
	b.sees("Give your name")
	name := strings.Repeat("Wolfeschlegelsteinhausen", 4)
	b.signIn(name, "sesame")
	b.click("Assign")
	b.sees("Assigned 1 letter to " + name)
	Equal(t, "scheme", b.eval(`location.protocol`), "https:")
	b.fits("long-name")
	b.click("Dead letters")
	b.fits("long-name-letters")
	b.click("Who did what")
	b.fits("long-name-actions")
	response, _ := direct.Ask(303, "POST", "/sign-in", "token=sesame&name=Ann", "Host", host(secure), "Origin", secure.URL)
	Equal(t, "the cookie is only for TLS", response.Cookies()[0].Secure, true)

	// Another console of the same host leaves this sign-in alone.
	b.visit(consoleWithToken(s, "other"), "/")
	b.signIn("Grace", "other")
	b.click("Sign out")
	b.sees("Signed out.")
	b.visit(secure, letter)
	b.fill("#assign [name=owner]", "alan")

	// A copy of the cookie signs out, which ends it in the browser too.
	direct.Post("/sign-out", "", "Host", host(secure), "Cookie", cookies.Load().(string))
	b.enter()
	b.sees("that action was not done")
	s.Want(`SELECT owner FROM rondo_dead_letters`, name)
	b.signIn("Grace", "sesame")
	Equal(t, "what was typed", b.value("#assign [name=owner]"), "alan")
	b.click("Assign")
	s.Want(`SELECT owner FROM rondo_dead_letters`, "alan")
}
