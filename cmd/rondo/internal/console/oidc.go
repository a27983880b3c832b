package console

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/rondo/rondo/internal/text"
)

const (
	startPath    = "/oidc/start"
	callbackPath = "/oidc/callback"
	// attemptLife is how long a person may spend at the provider.
	attemptLife = 10 * time.Minute
)

// attempt is one trip to the provider. The browser keeps it in a sealed cookie, so any copy can finish it.
type attempt struct{ state, nonce, verifier, next string }

// sealer returns the key for one kind of cookie. It is not the token, whose holders could then forge a verified name.
// It covers the rules of admission, so that changing them signs everyone out.
func (o *OIDC) sealer(purpose string) sealer {
	if !o.enabled() {
		return ""
	}
	parts := []string{purpose, o.ClientSecret, o.Issuer, o.ClientID, o.Viewers, o.Operators, o.NameClaim, o.GroupsClaim}
	return sealer(strings.Join(parts, "\x00"))
}

// cookie goes by the console's URL, since the provider's redirect brings no Origin header.
func (o *OIDC) cookie(r *http.Request, purpose string) *http.Cookie {
	made := cookie(r, purpose)
	made.Secure = strings.HasPrefix(o.ConsoleURL, "https:")
	return made
}

// attemptCookie is named after the state, so that two tabs can sign in at once.
func attemptCookie(state string) string { return "attempt_" + digest(state) }

func (c *console) startOIDC(w http.ResponseWriter, r *http.Request) {
	a := attempt{state: rand.Text(), nonce: rand.Text(), verifier: oauth2.GenerateVerifier(), next: ownOrHome(r.FormValue("next"))}
	there, err := c.provider.signInURL(r.Context(), a)
	if err != nil {
		c.refuseSignIn(w, r, a.next, err)
		return
	}
	fields := url.Values{"state": {a.state}, "nonce": {a.nonce}, "verifier": {a.verifier}, "next": {a.next}}
	c.OIDC.sealer("attempt").set(w, c.OIDC.cookie(r, attemptCookie(a.state)), fields, attemptLife)
	http.Redirect(w, r, there, http.StatusSeeOther)
}

func (c *console) finishOIDC(w http.ResponseWriter, r *http.Request) {
	state := r.FormValue("state")
	kept, ok := c.OIDC.sealer("attempt").read(r, attemptCookie(state))
	if !ok || kept.Get("state") != state {
		c.refuseSignIn(w, r, "/", errors.New("it took over ten minutes, or began in another browser"))
		return
	}
	dropCookie(w, r, attemptCookie(state))
	a := attempt{state: state, nonce: kept.Get("nonce"), verifier: kept.Get("verifier"), next: kept.Get("next")}
	who, err := c.identify(r, a)
	if err != nil {
		c.refuseSignIn(w, r, a.next, err)
		return
	}
	c.OIDC.sealer(sessionCookie).set(w, c.OIDC.cookie(r, sessionCookie), who.sessionFields(), c.OIDC.SessionLife)
	http.Redirect(w, r, a.next, http.StatusSeeOther)
}

func (c *console) identify(r *http.Request, a attempt) (person, error) {
	if code := r.FormValue("error"); code != "" {
		return person{}, fmt.Errorf("the provider answered %s %s", code, r.FormValue("error_description"))
	}
	verified, err := c.provider.redeem(r.Context(), a, r.FormValue("code"))
	if err != nil {
		return person{}, err
	}
	return c.OIDC.admit(verified)
}

func (c *console) refuseSignIn(w http.ResponseWriter, r *http.Request, next string, why error) {
	c.askToSignIn(w, r, signInPage{Next: next, Complaint: "That sign-in failed: " + text.Safe(why.Error(), 500)})
}
