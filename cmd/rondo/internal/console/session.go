package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

const sessionLife = 12 * time.Hour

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

// cookie names a cookie after the address, since browsers share cookies between the ports of a host.
func cookie(r *http.Request, purpose string) *http.Cookie {
	return &http.Cookie{
		Name: "rondo_" + purpose + "_" + digest(r.Host), Path: "/",
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: strings.HasPrefix(r.Header.Get("Origin"), "https:"),
	}
}

func dropCookie(w http.ResponseWriter, r *http.Request, purpose string) {
	gone := cookie(r, purpose)
	gone.MaxAge = -1
	http.SetCookie(w, gone)
}

const sessionCookie = "console"

// session is one sign-in. It is zero for none.
type session struct {
	name string
	// end is what signing out would record.
	end control.SignOut
}

func (c *console) session(r *http.Request) session {
	sent, err := r.Cookie(cookie(r, sessionCookie).Name)
	if err != nil || c.Token == "" {
		return session{}
	}
	seal, claim, _ := strings.Cut(sent.Value, ".")
	if !hmac.Equal([]byte(seal), []byte(c.seal(claim))) {
		return session{}
	}
	fields, _ := url.ParseQuery(claim) // only what signIn wrote passes the seal
	until, _ := strconv.ParseInt(fields.Get("until"), 10, 64)
	end := control.SignOut{Session: events.DeriveID(claim), Until: time.Unix(until, 0)}
	if time.Now().After(end.Until) || c.signOuts.has(r.Context(), end.Session) {
		return session{}
	}
	return session{name: fields.Get("name"), end: end}
}

// visitor returns who a request is from, or "" if it must sign in.
func (c *console) visitor(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if c.Token == "" || strings.EqualFold(scheme, "Bearer") && c.isToken(token) {
		return c.Actor
	}
	return c.session(r).name
}

type signInPage struct{ Next, Name, Complaint string }

func (c *console) askForToken(w http.ResponseWriter, r *http.Request, page signInPage) {
	w.Header().Set("WWW-Authenticate", "Bearer")
	render(w, http.StatusUnauthorized, parse("sign-in"), view[signInPage]{frame: c.frame(w, r), Page: page})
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
			const dropped = "You were no longer signed in, so that action was not done. Sign in, and do it again."
			c.askForToken(w, r, signInPage{Next: cameFrom(r), Complaint: dropped})
		}
	})
}

// ownPath leaves out what a browser would take for another site, such as //host and /\host.
var ownPath = regexp.MustCompile(`^/[a-z]+(/[\w-]+)*(\?[[:graph:]]*)?$`)

func ownOrHome(path string) string {
	if ownPath.MatchString(path) {
		return path
	}
	return "/"
}

// cameFrom returns the page whose form was sent, or else the overview.
func cameFrom(r *http.Request) string {
	page, err := url.Parse(r.Referer())
	if err != nil {
		return "/"
	}
	return ownOrHome(page.RequestURI())
}

func (c *console) signIn(w http.ResponseWriter, r *http.Request) {
	page := signInPage{
		Next: ownOrHome(r.PostFormValue("next")), Name: text.Safe(strings.TrimSpace(r.PostFormValue("name")), 100),
	}
	switch {
	case !c.isToken(r.PostFormValue("token")):
		page.Complaint = "That is not this console's token."
	case page.Name == "":
		page.Complaint = "Give your name, so that others can see who did what."
	}
	if page.Complaint != "" {
		c.askForToken(w, r, page)
		return
	}
	until := strconv.FormatInt(time.Now().Add(sessionLife).Unix(), 10)
	claim := url.Values{"name": {page.Name}, "until": {until}, "nonce": {rand.Text()}}.Encode()
	sealed := cookie(r, sessionCookie)
	sealed.Value = c.seal(claim) + "." + claim
	sealed.MaxAge = int(sessionLife.Seconds())
	http.SetCookie(w, sealed)
	http.Redirect(w, r, page.Next, http.StatusSeeOther)
}

func (c *console) signOut(w http.ResponseWriter, r *http.Request) {
	done := outcome{next: "/"}
	if s := c.session(r); s.name != "" {
		done.said = "Signed out."
		if err := c.signOuts.add(r.Context(), s.end); err != nil {
			done.said += " No database could note it, so other copies of the console have not been told."
		}
	}
	dropCookie(w, r, sessionCookie)
	done.send(w, r)
}
