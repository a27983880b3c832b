package console

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"
)

func TestSignInLeadsOnlyToTheConsolesOwnPages(t *testing.T) {
	for next, want := range map[string]string{
		"/letters/db4a55?page=2": "/letters/db4a55?page=2",
		"//example.com":          "/",
		`/\example.com`:          "/",
		"https://example.com/":   "/",
		"/orders?a=\r\nb":        "/",
	} {
		if got := ownOrHome(next); got != want {
			t.Errorf("%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestACookieIsTakenOnlyAsItWasSet(t *testing.T) {
	for name, c := range map[string]struct {
		reader sealer
		life   time.Duration
		change func(string) string
		want   string
	}{
		"as it was set":     {"secret", time.Hour, strings.Clone, "ann"},
		"by another secret": {"other", time.Hour, strings.Clone, ""},
		"by no secret":      {"", time.Hour, strings.Clone, ""},
		"too old":           {"secret", -time.Hour, strings.Clone, ""},
		"changed":           {"secret", time.Hour, strings.ToLower, ""},
	} {
		request, reply := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), httptest.NewRecorder()
		sent := cookie(request, sessionCookie)
		sealer("secret").set(reply, sent, url.Values{"name": {"ann"}}, c.life)
		sent.Value = c.change(sent.Value)
		request.AddCookie(sent)
		var got string
		if kept, ok := c.reader.read(request, sessionCookie); ok {
			got = kept.Get("name")
		}
		if got != c.want {
			t.Errorf("%s: the name is %q, want %q", name, got, c.want)
		}
	}
}

func TestAPageOfAList(t *testing.T) {
	for _, c := range []struct {
		rows, number, want int
		more               bool
	}{{0, 1, 0, false}, {pageSize, 1, pageSize, false}, {pageSize + 1, 1, pageSize, true}, {pageSize + 1, 2, 1, false}, {3, 9, 0, false}} {
		if got := pageOf(make([]int, c.rows), c.number); len(got.Rows) != c.want || got.More != c.more {
			t.Errorf("page %d of %d rows has %d, and more is %v; want %d and %v", c.number, c.rows, len(got.Rows), got.More, c.want, c.more)
		}
	}
}

func TestOnlyWhatAFormKeepsWholeCanBeEdited(t *testing.T) {
	for _, c := range []struct {
		value    string
		verbatim bool
		want     string
		ok       bool
	}{
		{"a,b\n", true, "a,b\n", true},
		{"a,b\r\n", true, "", false},
		{"\xff", true, "", false},
		{"\"a\u202e\"", false, `"a\u202e"`, true},
	} {
		if got, ok := editable([]byte(c.value), c.verbatim); strings.TrimSpace(got) != strings.TrimSpace(c.want) || ok != c.ok {
			t.Errorf("%q is shown as %q (%v), want %q (%v)", c.value, got, ok, c.want, c.ok)
		}
	}
}
