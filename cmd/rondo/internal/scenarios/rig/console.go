package rig

import (
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/oauth2-proxy/mockoidc"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	"github.com/rondo/rondo/events"
)

// Site is a running console.
type Site struct {
	*testing.T
	URL string
}

var consoleURL = regexp.MustCompile(`The console is at (\S+)/`)

// Console runs `rondo console`.
func (s *Shop) Console(flags ...string) Site {
	out, done := &Worker{}, make(chan int, 1)
	go func() {
		done <- cli.Run(s.Context(), append([]string{"console", "--by", "ada"}, flags...), cli.Streams{Out: out, Err: out}, Given(s.Settings))
	}()
	s.Cleanup(func() { Equal(s.T, "exit code", <-done, 0) })
	Until(s.T, "the console", func() (bool, string) { return consoleURL.MatchString(out.Logged()), out.Logged() })
	return Site{s.T, consoleURL.FindStringSubmatch(out.Logged())[1]}
}

func (c Site) Ask(want int, method, path, form string, headers ...string) (*http.Response, string) {
	c.Helper()
	request := Must(http.NewRequestWithContext(c.Context(), method, c.URL+path, strings.NewReader(form)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request) // follows no redirect
	Check(c.T, err)
	defer response.Body.Close()
	body := string(Must(io.ReadAll(response.Body)))
	if response.StatusCode != want {
		c.Fatalf("%s %s: status %d, want %d:\n%.4000s", method, path, response.StatusCode, want, body)
	}
	return response, body
}

func (c Site) Status(want int, path string, headers ...string) string {
	c.Helper()
	_, body := c.Ask(want, http.MethodGet, path, "", headers...)
	return body
}

func (c Site) Page(path string) string {
	c.Helper()
	return c.Status(http.StatusOK, path)
}

// Post sends a form, and returns where it leads.
func (c Site) Post(path, form string, headers ...string) string {
	c.Helper()
	response, _ := c.Ask(http.StatusSeeOther, http.MethodPost, path, form, headers...)
	return response.Header.Get("Location")
}

func (c Site) Await(path, pattern string) {
	c.Helper()
	Until(c.T, path+" to show "+pattern, func() (bool, string) {
		page := c.Page(path)
		return regexp.MustCompile(pattern).MatchString(page), page
	})
}

// Found returns the first group of each match in a page.
func Found(page, pattern string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		all = append(all, html.UnescapeString(match[1]))
	}
	return all
}

// Stuck leaves a declined order MANUAL_PENDING, with the release of its stock dead-lettered until the bug is fixed.
func (s *Shop) Stuck(id string) *Bug {
	b := BugIn(events.ReleaseStock{})
	s.Start("order", "payment")
	s.RunWorker(s.Faulty("inventory", b.Fault))
	s.Supply(1000, "100000")
	s.Send(Place(id, "poor"))
	s.Await(`SELECT status FROM orders`, "MANUAL_PENDING")
	return b
}

// Seen returns what the first form of a page says that it showed.
func Seen(page string) string { return "&seen=" + Found(page, `name="seen" value="([^"]+)"`)[0] }

func StartProvider(t *testing.T) *mockoidc.MockOIDC {
	provider := Must(mockoidc.Run())
	t.Cleanup(func() { Check(t, provider.Server.Close()) })
	return provider
}
