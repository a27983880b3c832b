package console

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/text"
)

const (
	cookieName  = "rondo_console"
	sessionLife = 12 * time.Hour
)

// seal signs with the token, so the cookie does not hold it, every copy accepts the
// cookie, and a new token ends all sessions.
func (c *console) seal(claim string) string {
	mac := hmac.New(sha256.New, []byte(c.Token))
	mac.Write([]byte(claim))
	return hex.EncodeToString(mac.Sum(nil))
}

func (c *console) isToken(given string) bool {
	return c.Token != "" && hmac.Equal([]byte(c.seal(given)), []byte(c.seal(c.Token)))
}

// visitor returns who a request is from, or "" if it must sign in.
func (c *console) visitor(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if c.Token == "" || strings.EqualFold(scheme, "Bearer") && c.isToken(token) {
		return c.Actor
	}
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return ""
	}
	seal, claim, _ := strings.Cut(cookie.Value, ".")
	session, _ := url.ParseQuery(claim) // only what signIn wrote passes the seal
	until, _ := strconv.ParseInt(session.Get("until"), 10, 64)
	if !hmac.Equal([]byte(seal), []byte(c.seal(claim))) || time.Now().Unix() > until {
		return ""
	}
	return session.Get("name")
}

type signInPage struct {
	Next, Name string
	Wrong      bool
}

func (c *console) askForToken(w http.ResponseWriter, r *http.Request, page signInPage) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	render(w, http.StatusUnauthorized, parse("sign-in"), view[signInPage]{frame: c.frame(r), Page: page})
}

// signedIn asks at the address that was wanted, so a shared link still leads there.
func (c *console) signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case c.visitor(r) != "":
			next.ServeHTTP(w, r)
		case r.Method == http.MethodGet:
			c.askForToken(w, r, signInPage{Next: r.URL.RequestURI()})
		default:
			c.askForToken(w, r, signInPage{Next: "/"})
		}
	})
}

// ownPath leaves out what a browser would take for another site, such as //host and /\host.
var ownPath = regexp.MustCompile(`^/[a-z]+(/[\w-]+)*(\?[[:graph:]]*)?$`)

func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	next := r.PostFormValue("next")
	name := text.Safe(strings.TrimSpace(r.PostFormValue("name")), 100)
	if !ownPath.MatchString(next) {
		next = "/"
	}
	if !c.isToken(r.PostFormValue("token")) {
		c.askForToken(w, r, signInPage{Next: next, Name: name, Wrong: true})
		return
	}
	until := strconv.FormatInt(time.Now().Add(sessionLife).Unix(), 10)
	claim := url.Values{"name": {cmp.Or(name, c.Actor)}, "until": {until}}.Encode()
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: c.seal(claim) + "." + claim, Path: "/", MaxAge: int(sessionLife.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	})
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func signOut(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: cookieName, Path: "/", MaxAge: -1})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
