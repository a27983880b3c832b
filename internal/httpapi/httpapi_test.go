package httpapi

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

const secret = "hunter2-hunter2-hunter2"

func TestBadTokensAreRefusedWithoutBeingQuoted(t *testing.T) {
	for tokens, want := range map[string]string{
		secret:                                  "entry 1 is not of the form",
		secret + "=storefront":                  "entry 1 has an unknown scope",
		"=" + secret:                            "entry 1 has an unknown scope",
		"storefront,=" + secret:                 "entry 1 has an unknown scope",
		"storefront=":                           "entry 1 has a token of under 16",
		"all=" + secret + " storefront=hunter2": "entry 2 has a token of under 16",
		"all=" + secret + ",storefront=other":   "separate entries by white space",
		"all=" + secret + ";storefront=other":   "separate entries by white space",
		"storefront=" + secret + "-of-all":      "entry 1 repeats",
	} {
		err := Settings{APIToken: secret + "-of-all", APITokens: tokens}.Validate()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q and no secret", tokens, err, want)
		}
	}
}

func TestWithoutATokenOnlyLoopbackNamesAreAnswered(t *testing.T) {
	open := newGuard(Settings{})
	for host, isLocal := range map[string]bool{
		"localhost:8080": true, "127.0.0.1:8080": true, "[::1]:8080": true, "shop.example:8080": false, "localhost.example": false,
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+host+"/v1/orders", nil)
		if refusal := open.check(request, Route{}); (refusal == nil) != isLocal {
			t.Errorf("%s: got %v", host, refusal)
		}
		for _, header := range []string{"X-Forwarded-For", "Forwarded", "X-Real-IP", "Via"} {
			request.Header = http.Header{}
			if request.Header.Set(header, "203.0.113.9"); open.check(request, Route{}) == nil {
				t.Errorf("%s, with %s: it was let in", host, header)
			}
		}
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("storefront=" + secret + "==\nstock:read,stock:write=" + secret)
	f.Add("all=")
	f.Fuzz(func(t *testing.T, tokens string) {
		settings := Settings{APITokens: tokens}
		if settings.Validate() != nil || !settings.HasToken() {
			return
		}
		g := newGuard(settings)
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		r.Header.Set("Authorization", "Bearer ")
		if g.open || g.scopesOf(r) != nil {
			t.Fatal("the empty token is let in")
		}
		for _, entry := range strings.Fields(tokens) {
			_, token, _ := strings.Cut(entry, "=")
			r.Header.Set("Authorization", "Bearer "+token)
			if g.scopesOf(r) == nil {
				t.Fatalf("%q has no scope", entry)
			}
		}
	})
}

type rowNumber struct{ Row int }

func (n rowNumber) Validate() error {
	if n.Row < 1 {
		return errors.New("not a row")
	}
	return nil
}

func FuzzReadPage(f *testing.F) {
	f.Add("limit=3&sku=a&sku=b&cursor=" + *Cursor(rowNumber{7}))
	f.Add("limit=0&cursor=bnVsbA&sku...=%zz")
	f.Fuzz(func(t *testing.T, query string) {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
		r.URL.RawQuery = query
		page, err := ReadPage[rowNumber](&Request{Request: r}, "sku...")
		if problem, ok := errors.AsType[*Problem](err); ok && problem.Status == http.StatusBadRequest {
			return
		}
		if err != nil || page.Limit < 1 || page.Limit > MaxLimit || page.After != nil && page.After.Row < 1 {
			t.Fatalf("got %+v, %v", page, err)
		}
	})
}
