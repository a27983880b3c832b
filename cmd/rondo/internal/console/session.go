package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

const sessionLife = 12 * time.Hour

func (c *console) isToken(given string) bool {
	token := c.token.Current()
	got, want := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(token))
	return token != "" && hmac.Equal(got[:], want[:])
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

// role is what a person may do.
type role string

const (
	viewer   role = "viewer"
	operator role = "operator"
)

// person is who a request is from. It is zero for one who must sign in.
type person struct {
	name string
	role role
}

func (p person) sessionFields() url.Values {
	return url.Values{"name": {p.name}, "role": {string(p.role)}, "nonce": {rand.Text()}}
}

// session is one sign-in. It is zero for none.
type session struct {
	person
	// end is what signing out would record.
	end control.SignOut
}

func (c *console) session(r *http.Request) session {
	if kept, ok := c.OIDC.sealer(sessionCookie).read(r, sessionCookie); ok {
		return c.unlessEnded(r, kept, person{name: kept.Get("name"), role: role(kept.Get("role"))})
	}
	if kept, ok := sealer(c.token.Current()).read(r, sessionCookie); ok {
		return c.unlessEnded(r, kept, c.tokenHolder(kept.Get("name")))
	}
	return session{}
}

func (c *console) unlessEnded(r *http.Request, kept sealed, who person) session {
	end := control.SignOut{Session: events.DeriveID(kept.Encode()), Until: kept.until}
	if c.signOuts.has(r.Context(), end.Session) {
		return session{}
	}
	return session{person: who, end: end}
}

// tokenHolder marks a name that no one checked, where it could pass for a verified one.
func (c *console) tokenHolder(name string) person {
	if c.OIDC.enabled() {
		name += " (unverified)"
	}
	return person{name: name, role: operator}
}

func (c *console) visitor(r *http.Request) person {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !c.needsSignIn() || strings.EqualFold(scheme, "Bearer") && c.isToken(token) {
		return c.tokenHolder(c.Actor)
	}
	return c.session(r).person
}

// mayAct returns why a person may not, or nil.
func (c *console) mayAct(who person) error {
	switch {
	case c.ReadOnly:
		return forbidden("This console is read-only",
			"Nothing was changed. Use the rondo command, or a console started without --read-only.")
	case who.role != operator:
		return forbidden("You may look, and not act",
			"Nothing was changed. Ask to join the operators' group, then sign out and in again.")
	}
	return nil
}

type signInPage struct {
	Next, Name, Complaint string
	// ByProvider is the link that starts a sign-in by OpenID Connect, if there is one.
	ByProvider string
	ByToken    bool
}

func (c *console) askToSignIn(w http.ResponseWriter, r *http.Request, page signInPage) {
	page.ByToken = c.Token != ""
	if c.OIDC.enabled() { // on the host that the provider returns to, where the attempt's cookie must be
		page.ByProvider = link(c.OIDC.ConsoleURL+startPath, "next", page.Next)
	}
	w.Header().Set("WWW-Authenticate", "Bearer")
	render(w, http.StatusUnauthorized, parse("sign-in"), view[signInPage]{frame: c.frame(w, r), Page: page})
}

// signedIn asks at the address that was wanted, so a shared link still leads there.
func (c *console) signedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case c.visitor(r).name != "":
			next.ServeHTTP(w, r)
		case r.Method == http.MethodGet:
			c.askToSignIn(w, r, signInPage{Next: r.URL.RequestURI()})
		default:
			const dropped = "You were no longer signed in, so that action was not done. Sign in, and do it again."
			c.askToSignIn(w, r, signInPage{Next: cameFrom(r), Complaint: dropped})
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
		c.askToSignIn(w, r, page)
		return
	}
	who := person{name: page.Name, role: operator}
	sealer(c.token.Current()).set(w, cookie(r, sessionCookie), who.sessionFields(), sessionLife)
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
