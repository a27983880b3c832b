package scenarios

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
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
)

func startProvider(t *testing.T) *mockoidc.MockOIDC {
	provider := must(mockoidc.Run())
	t.Cleanup(func() { check(t, provider.Server.Close()) })
	return provider
}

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
func (s *shop) consoleWithOIDC(provider *mockoidc.MockOIDC, changes ...func(*console.Config)) site {
	cfg := console.Config{Settings: s.settings, Actor: "ada"}
	cfg.Settings.HTTPAddr = fmt.Sprint("127.0.0.1:", localstack.FreePort(0))
	check(s.T, config.Fill(&cfg.OIDC))
	cfg.OIDC.Issuer = provider.Issuer()
	cfg.OIDC.ClientID = provider.ClientID
	cfg.OIDC.ClientSecret = provider.ClientSecret
	cfg.OIDC.ConsoleURL = "http://" + cfg.Settings.HTTPAddr
	cfg.OIDC.Viewers = "support"
	cfg.OIDC.Operators = "on-call"
	for _, change := range changes {
		change(&cfg)
	}
	check(s.T, cfg.OIDC.Validate())
	addr, done := make(chan string, 1), make(chan error, 1)
	go func() {
		defer close(addr)
		done <- console.Serve(s.Context(), cfg, func(at string) { addr <- at })
	}()
	s.Cleanup(func() { check(s.T, <-done) })
	return site{s.T, "http://" + <-addr}
}

// signInAs follows the redirects as a browser does, and returns the last page and the Cookie header that it leaves.
func (c site) signInAs(provider *mockoidc.MockOIDC, who employee) (page, cookies string) {
	provider.QueueUser(who)
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	response := must(browser.Do(must(http.NewRequestWithContext(c.Context(), http.MethodGet, c.url+"/oidc/start?next=/actions", nil))))
	defer response.Body.Close()
	for _, cookie := range browser.Jar.Cookies(must(url.Parse(c.url))) {
		cookies += cookie.String() + "; "
	}
	return string(must(io.ReadAll(response.Body))), cookies
}

func TestOIDCViewerIsRefusedEveryAction(t *testing.T) {
	s := newShop(t)
	provider := startProvider(t)
	c := s.consoleWithOIDC(provider)
	c.status(401, "/")
	c.status(200, "/healthz")
	page, viewer := c.signInAs(provider, employeeIn("val@example.com", "staff", "support"))
	contains(t, page, "val@example.com", "Read-only")
	routes := found(projectFile("cmd/rondo/internal/console/console.go"), `private\.Handle\("POST ([^"]+)"`)
	equal(t, "the actions were found", len(routes) >= 10, true)
	for _, route := range routes {
		_, said := c.ask(403, "POST", strings.NewReplacer("{", "", "}", "").Replace(route), "", "Cookie", viewer)
		contains(t, said, "You may look, and not act")
	}
	c.status(401, "/", "Cookie", strings.ToLower(viewer))

	// Another copy takes the cookie, unless the groups have changed.
	s.consoleWithOIDC(provider).status(200, "/actions", "Host", c.host(), "Cookie", viewer)
	regrouped := s.consoleWithOIDC(provider, func(cfg *console.Config) { cfg.OIDC.Viewers = "audit" })
	regrouped.status(401, "/actions", "Host", c.host(), "Cookie", viewer)
	c.post("/sign-out", "", "Cookie", viewer)
	c.status(401, "/actions", "Cookie", viewer)
}

func TestOIDCRefusesWhatItCannotVerify(t *testing.T) {
	s := newShop(t)
	provider := startProvider(t)
	c := s.consoleWithOIDC(provider, func(cfg *console.Config) { cfg.OIDC.Viewers = "" })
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
		page, cookies := c.signInAs(provider, who)
		contains(t, page, "That sign-in failed", why)
		equal(t, "cookies after: "+why, cookies, "")
	}
	page, _ := c.signInAs(provider, ola().with("groups", "on-call"))
	contains(t, page, "Sign out")

	// A return from the provider counts only in the browser that set out.
	started, _ := c.ask(303, "GET", "/oidc/start?next=//elsewhere.example", "")
	there := must(url.Parse(started.Header.Get("Location")))
	equal(t, "PKCE", there.Query().Get("code_challenge_method"), "S256")
	provider.QueueUser(ola())
	returned, _ := site{t, ""}.ask(302, "GET", there.String(), "")
	callback := strings.TrimPrefix(returned.Header.Get("Location"), c.url)
	attempt := started.Cookies()[0].Name + "=" + started.Cookies()[0].Value
	contains(t, c.status(401, callback), "began in another browser")
	denied := "/oidc/callback?error=access_denied&state=" + there.Query().Get("state")
	contains(t, c.status(401, denied, "Cookie", attempt), "the provider answered access_denied")
	arrived, _ := c.ask(303, "GET", callback, "", "Cookie", attempt)
	equal(t, "where it leads", arrived.Header.Get("Location"), "/")
	contains(t, c.status(401, callback, "Cookie", attempt), "invalid_grant")

	secure := s.consoleWithOIDC(provider, func(cfg *console.Config) { cfg.OIDC.ConsoleURL = "https://rondo.example.com/" })
	started, _ = secure.ask(303, "GET", "/oidc/start", "")
	equal(t, "the cookie is only for TLS", started.Cookies()[0].Secure, true)
	contains(t, started.Header.Get("Location"), url.QueryEscape("https://rondo.example.com/oidc/callback"))

	mistyped := s.consoleWithOIDC(provider, func(cfg *console.Config) { cfg.OIDC.ClientSecret = "hunter2" })
	page, _ = mistyped.signInAs(provider, ola())
	contains(t, page, "invalid_client")
	equal(t, "the secret is shown", strings.Contains(page, "hunter2"), false)
}

func TestOIDCLeavesTheTokenWorkingWhileTheProviderIsDown(t *testing.T) {
	s := newShop(t)
	provider := startProvider(t)
	check(t, provider.Server.Shutdown(t.Context()))
	c := s.consoleWithOIDC(provider, func(cfg *console.Config) { cfg.Token = "sesame" })
	contains(t, c.status(401, "/oidc/start"), "RONDO_OIDC_ISSUER cannot be used", `name="token"`)
	signedIn, _ := c.ask(303, "POST", "/sign-in", "token=sesame&name=ola@example.com")
	cookie := signedIn.Cookies()[0].Name + "=" + signedIn.Cookies()[0].Value
	c.post("/consumers/tally", "action=pause", "Cookie", cookie)
	s.want(`SELECT actor FROM rondo_audit`, "ola@example.com (unverified)")
	c.status(200, "/actions", "Authorization", "Bearer sesame")
}

func TestOIDCSettingsAreAllReportedAndDocumented(t *testing.T) {
	bad := console.OIDC{Issuer: "http://login.example.com", ConsoleURL: "https://example.com/rondo", Scopes: []string{"email"}}
	contains(t, fmt.Sprint(bad.Validate()), "RONDO_OIDC_ISSUER:", "RONDO_OIDC_CLIENT_ID:", "RONDO_OIDC_CLIENT_SECRET:",
		"RONDO_CONSOLE_URL:", "RONDO_OIDC_OPERATORS:", "RONDO_OIDC_SCOPES:")
	for _, v := range config.Variables(&bad) {
		contains(t, projectFile("docs/operating/console.md"), v.Name, v.Default)
	}
}

// plainProvider is an OpenID provider that knows no scope groups, and whose ID tokens have neither groups nor email_verified.
func plainProvider(t *testing.T) (issuer string, scopeAskedFor *atomic.Value) {
	key := must(mockoidc.DefaultKeypair())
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
	answer("/keys", func() any { return json.RawMessage(must(key.JWKS())) })
	answer("/userinfo", func() any { return map[string]any{"sub": "u-17", "groups": []string{"on-call"}} })
	answer("/token", func() any {
		return map[string]any{"access_token": "opaque", "token_type": "Bearer", "id_token": must(key.SignJWT(jwt.MapClaims{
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
	s := newShop(t)
	issuer, scope := plainProvider(t)
	unused := startProvider(t)
	c := s.consoleWithOIDC(unused, func(cfg *console.Config) { cfg.OIDC.Issuer, cfg.OIDC.ClientID = issuer, "console" })
	_, cookies := c.signInAs(unused, employeeIn("unused"))
	equal(t, "the scopes", scope.Load(), any("openid profile email"))
	c.post("/consumers/tally", "action=pause", "Cookie", cookies)
	s.want(`SELECT actor FROM rondo_audit`, "ola@example.com (u-17)")
}
