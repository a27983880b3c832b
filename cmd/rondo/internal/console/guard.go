package console

import (
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/rondo/rondo/internal/config"
)

const (
	policy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
	maxFormBytes = 256 << 10
)

// guard keeps other sites from reading the console, or acting through a visitor's browser.
func (c *console) guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-store")
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		malformed := r.ParseForm()
		switch {
		// A site can point its own name at loopback. With sign-in that gains it nothing,
		// as the cookie is bound to our name.
		case !c.needsSignIn() && !config.IsFromThisMachine(r):
			http.Error(w, "Without RONDO_CONSOLE_TOKEN, the console answers only to localhost and loopback addresses, and through no proxy.",
				http.StatusForbidden)
		case origins.Check(r) != nil:
			c.fail(w, r, forbidden("Refused", "This request came from another site. Open the console itself, and do it there."))
		case malformed != nil || !isText(r.URL.Path) || !allText(r.Form):
			c.fail(w, r, badRequest("The request is malformed, is not UTF-8 text, or is over the limit of 256 KiB."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// isText reports whether PostgreSQL would take s.
func isText(s string) bool { return utf8.ValidString(s) && !strings.ContainsRune(s, 0) }

func allText(form url.Values) bool {
	for _, values := range form {
		if !isText(strings.Join(values, " ")) {
			return false
		}
	}
	return true
}
