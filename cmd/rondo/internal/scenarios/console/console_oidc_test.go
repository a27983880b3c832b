package console

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/rondo/rondo/cmd/rondo/internal/console"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
)

// employee is a person at the provider. Their changes replace claims of the ID token.
type employee struct {
	mockoidc.User
	changes jwt.MapClaims
}

func employeeIn(email string, groups ...string) employee {
	return employee{User: mockoidc.DefaultUser(), changes: jwt.MapClaims{"email": email, "groups": groups}}
}

func (e employee) with(claim string, value any) employee {
	e.changes[claim] = value
	return e
}

func (e employee) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{"iss": base.Issuer, "aud": base.Audience, "sub": base.Subject, "exp": base.ExpiresAt, "nonce": base.Nonce}
	for claim, value := range e.changes {
		claims[claim] = value
	}
	return claims, nil
}

// consoleWithOIDC lets the group support look, and on-call act.
func consoleWithOIDC(s *Shop, provider *mockoidc.MockOIDC, changes ...func(*console.Config)) Site {
	cfg := console.Config{Settings: s.Settings, Actor: "ada"}
	cfg.Settings.HTTPAddr = fmt.Sprint("127.0.0.1:", localstack.FreePort(0))
	Check(s.T, config.Fill(&cfg.OIDC))
	cfg.OIDC.Issuer = provider.Issuer()
	cfg.OIDC.ClientID = provider.ClientID
	cfg.OIDC.ClientSecret = provider.ClientSecret
	cfg.OIDC.ConsoleURL = "http://" + cfg.Settings.HTTPAddr
	cfg.OIDC.Viewers = "support"
	cfg.OIDC.Operators = "on-call"
	for _, change := range changes {
		change(&cfg)
	}
	Check(s.T, cfg.OIDC.Validate())
	addr, done := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(addr)
		done <- console.Serve(s.Context(), cfg, func(at string) { addr <- at })
	}()
	s.Cleanup(func() { Check(s.T, <-done) })
	return Site{T: s.T, URL: "http://" + <-addr}
}

// signInAs follows the redirects as a browser does, and returns the last page and the Cookie header that it leaves.
func signInAs(c Site, provider *mockoidc.MockOIDC, who employee) (page, cookies string) {
	provider.QueueUser(who)
	browser := &http.Client{Jar: Must(cookiejar.New(nil))}
	response := Must(browser.Do(Must(http.NewRequestWithContext(c.Context(), http.MethodGet, c.URL+"/oidc/start?next=/actions", nil))))
	defer response.Body.Close()
	for _, cookie := range browser.Jar.Cookies(Must(url.Parse(c.URL))) {
		cookies += cookie.String() + "; "
	}
	return string(Must(io.ReadAll(response.Body))), cookies
}

func TestOIDCViewerIsRefusedEveryAction(t *testing.T) {
	s := NewShop(t)
	provider := StartProvider(t)
	c := consoleWithOIDC(s, provider)
	c.Status(401, "/")
	c.Status(200, "/healthz")
	page, viewer := signInAs(c, provider, employeeIn("val@example.com", "staff", "support"))
	Contains(t, page, "val@example.com", "Read-only")
	routes := Found(ProjectFile("cmd/rondo/internal/console/console.go"), `private\.Handle\("POST ([^"]+)"`)
	Equal(t, "the actions were found", len(routes) >= 10, true)
	for _, route := range routes {
		_, said := c.Ask(403, "POST", strings.NewReplacer("{", "", "}", "").Replace(route), "", "Cookie", viewer)
		Contains(t, said, "You may look, and not act")
	}
	c.Status(401, "/", "Cookie", strings.ToLower(viewer))

	// Another copy takes the cookie, unless the groups have changed.
	consoleWithOIDC(s, provider).Status(200, "/actions", "Host", host(c), "Cookie", viewer)
	regrouped := consoleWithOIDC(s, provider, func(cfg *console.Config) { cfg.OIDC.Viewers = "audit" })
	regrouped.Status(401, "/actions", "Host", host(c), "Cookie", viewer)
	c.Post("/sign-out", "", "Cookie", viewer)
	c.Status(401, "/actions", "Cookie", viewer)
}

func TestOIDCRefusesWhatItCannotVerify(t *testing.T) {
	s := NewShop(t)
	provider := StartProvider(t)
	c := consoleWithOIDC(s, provider, func(cfg *console.Config) { cfg.OIDC.Viewers = "" })
	ola := func() employee { return employeeIn("ola@example.com", "on-call") }
	for why, who := range map[string]employee{
		"is in no group":       employeeIn("ola@example.com", "", "on-call-not", "support"),
		"to list their groups": ola().with("groups", nil),
		"to name you by":       ola().with("email", " "),
		"has not verified":     ola().with("email_verified", false),
		"for another sign-in":  ola().with("nonce", "other"),
		"expected audience":    ola().with("aud", "another client"),
		"a different provider": ola().with("iss", "http://127.0.0.1/other"),
		"token is expired":     ola().with("exp", time.Now().Add(-time.Hour).Unix()),
	} {
		page, cookies := signInAs(c, provider, who)
		Contains(t, page, "That sign-in failed", why)
		Equal(t, "cookies after: "+why, cookies, "")
	}
	page, _ := signInAs(c, provider, ola().with("groups", "on-call"))
	Contains(t, page, "Sign out")

	// A return from the provider counts only in the browser that set out.
	started, _ := c.Ask(303, "GET", "/oidc/start?next=//elsewhere.example", "")
	there := Must(url.Parse(started.Header.Get("Location")))
	Equal(t, "PKCE", there.Query().Get("code_challenge_method"), "S256")
	provider.QueueUser(ola())
	returned, _ := Site{T: t, URL: ""}.Ask(302, "GET", there.String(), "")
	callback := strings.TrimPrefix(returned.Header.Get("Location"), c.URL)
	attempt := started.Cookies()[0].Name + "=" + started.Cookies()[0].Value
	Contains(t, c.Status(401, callback), "began in another browser")
	denied := "/oidc/callback?error=access_denied&state=" + there.Query().Get("state")
	Contains(t, c.Status(401, denied, "Cookie", attempt), "the provider answered access_denied")
	arrived, _ := c.Ask(303, "GET", callback, "", "Cookie", attempt)
	Equal(t, "where it leads", arrived.Header.Get("Location"), "/")
	Contains(t, c.Status(401, callback, "Cookie", attempt), "invalid_grant")

	secure := consoleWithOIDC(s, provider, func(cfg *console.Config) { cfg.OIDC.ConsoleURL = "https://rondo.example.com/" })
	started, _ = secure.Ask(303, "GET", "/oidc/start", "")
	Equal(t, "the cookie is only for TLS", started.Cookies()[0].Secure, true)
	Contains(t, started.Header.Get("Location"), url.QueryEscape("https://rondo.example.com/oidc/callback"))

	mistyped := consoleWithOIDC(s, provider, func(cfg *console.Config) { cfg.OIDC.ClientSecret = "hunter2" })
	page, _ = signInAs(mistyped, provider, ola())
	Contains(t, page, "invalid_client")
	Equal(t, "the secret is shown", strings.Contains(page, "hunter2"), false)
}

func TestOIDCLeavesTheTokenWorkingWhileTheProviderIsDown(t *testing.T) {
	s := NewShop(t)
	provider := StartProvider(t)
	Check(t, provider.Server.Shutdown(t.Context()))
	c := consoleWithOIDC(s, provider, func(cfg *console.Config) { cfg.Token = "sesame" })
	Contains(t, c.Status(401, "/oidc/start"), "RONDO_OIDC_ISSUER cannot be used", `name="token"`)
	signedIn, _ := c.Ask(303, "POST", "/sign-in", "token=sesame&name=ola@example.com")
	cookie := signedIn.Cookies()[0].Name + "=" + signedIn.Cookies()[0].Value
	c.Post("/consumers/tally", "action=pause", "Cookie", cookie)
	s.Want(`SELECT actor FROM rondo_audit`, "ola@example.com (unverified)")
	c.Status(200, "/actions", "Authorization", "Bearer sesame")
}

func TestOIDCSettingsAreAllReportedAndDocumented(t *testing.T) {
	bad := console.OIDC{Issuer: "http://login.example.com", ConsoleURL: "https://example.com/rondo", Scopes: []string{"email"}}
	Contains(t, fmt.Sprint(bad.Validate()), "RONDO_OIDC_ISSUER:", "RONDO_OIDC_CLIENT_ID:", "RONDO_OIDC_CLIENT_SECRET:",
		"RONDO_CONSOLE_URL:", "RONDO_OIDC_OPERATORS:", "RONDO_OIDC_SCOPES:")
	for _, v := range config.Variables(&bad) {
		Contains(t, ProjectFile("docs/operating/console.md"), v.Name, v.Default)
	}
}

// plainProvider is an OpenID provider that knows no scope groups, and whose ID tokens have neither groups nor email_verified.
func plainProvider(t *testing.T) (issuer string, scopeAskedFor *atomic.Value) {
	key := Must(mockoidc.DefaultKeypair())
	scopeAskedFor = new(atomic.Value)
	var nonce atomic.Value
	mux := http.NewServeMux()
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	answer := func(path string, body func() any) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body())
		})
	}
	answer("/.well-known/openid-configuration", func() any {
		return map[string]any{
			"issuer": server.URL, "authorization_endpoint": server.URL + "/authorize", "token_endpoint": server.URL + "/token",
			"jwks_uri": server.URL + "/keys", "userinfo_endpoint": server.URL + "/userinfo", "scopes_supported": []string{"openid", "profile", "email"},
		}
	})
	answer("/keys", func() any { return json.RawMessage(Must(key.JWKS())) })
	answer("/userinfo", func() any { return map[string]any{"sub": "u-17", "groups": []string{"on-call"}} })
	answer("/token", func() any {
		return map[string]any{"access_token": "opaque", "token_type": "Bearer", "id_token": Must(key.SignJWT(jwt.MapClaims{
			"iss": server.URL, "aud": "console", "sub": "u-17", "email": "ola@example.com", "nonce": nonce.Load(), "exp": time.Now().Add(time.Hour).Unix(),
		}))}
	})
	mux.HandleFunc("/authorize", func(w http.ResponseWriter, r *http.Request) {
		scopeAskedFor.Store(r.FormValue("scope"))
		nonce.Store(r.FormValue("nonce"))
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?code=c&state="+r.FormValue("state"), http.StatusFound)
	})
	return server.URL, scopeAskedFor
}

func TestOIDCAsksOnlyForKnownScopesAndFindsGroupsInUserinfo(t *testing.T) {
	s := NewShop(t)
	issuer, scope := plainProvider(t)
	unused := StartProvider(t)
	c := consoleWithOIDC(s, unused, func(cfg *console.Config) { cfg.OIDC.Issuer, cfg.OIDC.ClientID = issuer, "console" })
	_, cookies := signInAs(c, unused, employeeIn("unused"))
	Equal(t, "the scopes", scope.Load(), any("openid profile email"))
	c.Post("/consumers/tally", "action=pause", "Cookie", cookies)
	s.Want(`SELECT actor FROM rondo_audit`, "ola@example.com (u-17)")
}
