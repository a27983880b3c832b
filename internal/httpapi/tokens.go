package httpapi

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

// Settings are the API's variables.
type Settings struct {
	APIToken  string `envconfig:"RONDO_API_TOKEN" secret:"true" desc:"Bearer token with all rights. Beyond loopback the API needs a token."`
	APITokens string `envconfig:"RONDO_API_TOKENS" secret:"true" desc:"More API tokens, each as SCOPE,SCOPE=TOKEN, separated by white space. Without a token, inventory and payment serve only reads, and only on loopback."`
}

// Validate refuses a malformed list of tokens.
func (s Settings) Validate() error {
	_, err := s.grants()
	return err
}

// HasToken reports whether requests must carry one.
func (s Settings) HasToken() bool { return s.APIToken != "" || strings.TrimSpace(s.APITokens) != "" }

// Scope is a right that a token gives.
type Scope string

// The scopes.
const (
	ReadOrders    Scope = "orders:read"
	WriteOrders   Scope = "orders:write" // to place and to cancel
	WriteReturns  Scope = "returns:write"
	WriteSteps    Scope = "steps:write"
	ReadStock     Scope = "stock:read"
	WriteStock    Scope = "stock:write"
	ReadAccounts  Scope = "accounts:read"
	WriteAccounts Scope = "accounts:write"
)

var allScopes = []Scope{ReadOrders, WriteOrders, WriteReturns, WriteSteps, ReadStock, WriteStock, ReadAccounts, WriteAccounts}

// scopeOfStep lets a token answer for one step, extend its limit, and list the orders that wait at it.
func scopeOfStep(step string) Scope { return WriteSteps + ":" + Scope(step) }

// scopesNamed returns the scope of a name, or those that it is short for. It is nil for an unknown name.
func scopesNamed(name string) []Scope {
	step, limited := strings.CutPrefix(name, string(scopeOfStep("")))
	switch {
	case limited && events.StepName(step).Validate() == nil:
		return []Scope{Scope(name)}
	case name == "all":
		return allScopes
	case name == "storefront":
		return []Scope{ReadOrders, WriteOrders, ReadStock, ReadAccounts}
	case slices.Contains(allScopes, Scope(name)):
		return []Scope{Scope(name)}
	}
	return nil
}

const shortestToken = 16

// grant is what one token may do.
type grant struct {
	digest [sha256.Size]byte
	scopes []Scope
}

// grants quotes no part of a bad entry, since any part may be the secret.
// With an error, it still returns the good entries.
func (s Settings) grants() (all []grant, problems error) {
	if s.APIToken != "" {
		all = append(all, grant{sha256.Sum256([]byte(s.APIToken)), allScopes})
	}
	for i, entry := range strings.Fields(s.APITokens) {
		g, err := parseGrant(entry)
		if err == nil && slices.ContainsFunc(all, func(other grant) bool { return other.digest == g.digest }) {
			err = errors.New("repeats another entry's token, or RONDO_API_TOKEN")
		}
		if err != nil {
			problems = cmp.Or(problems, fmt.Errorf("RONDO_API_TOKENS: entry %d %w", i+1, err))
			continue
		}
		all = append(all, g)
	}
	return all, problems
}

func parseGrant(entry string) (grant, error) {
	names, token, found := strings.Cut(entry, "=")
	if !found {
		return grant{}, errors.New("is not of the form SCOPE,SCOPE=TOKEN")
	}
	g := grant{digest: sha256.Sum256([]byte(token))}
	for name := range strings.SplitSeq(names, ",") {
		scopes := scopesNamed(name)
		if scopes == nil {
			return grant{}, fmt.Errorf("has an unknown scope; use storefront, all, %s, or some of %s", scopeOfStep("STEP"), allScopes)
		}
		g.scopes = append(g.scopes, scopes...)
	}
	switch {
	case len(token) < shortestToken:
		return grant{}, fmt.Errorf("has a token of under %d characters", shortestToken)
	case strings.Contains(strings.TrimRight(token, "="), "="), strings.Contains(token, ","):
		return grant{}, errors.New("has a token with , or = inside it; separate entries by white space")
	}
	return g, nil
}

// guard checks requests. It follows the tokens' files, so that a token can be revoked without a restart.
type guard struct {
	// open says that no token was set at the start. Revoking the last one does not open it.
	open          bool
	token, tokens *config.Secret
	origins       *http.CrossOriginProtection

	rereading rate.Sometimes
	grants    atomic.Pointer[[]grant]
}

func newGuard(s Settings) *guard {
	return &guard{
		open: !s.HasToken(), token: config.Follow("RONDO_API_TOKEN", s.APIToken), tokens: config.Follow("RONDO_API_TOKENS", s.APITokens),
		origins: http.NewCrossOriginProtection(), rereading: rate.Sometimes{Interval: time.Second},
	}
}

func (g *guard) current() []grant {
	g.rereading.Do(func() {
		grants, _ := Settings{APIToken: g.token.Revocable(), APITokens: g.tokens.Revocable()}.grants() // a bad entry grants nothing
		g.grants.Store(&grants)
	})
	return *g.grants.Load()
}

// check asks for a token with the route's scope.
func (g *guard) check(r *http.Request, route Route) *Problem {
	if g.open {
		return g.checkSite(r)
	}
	switch scopes := g.scopesOf(r); {
	case scopes == nil:
		return Errorf(http.StatusUnauthorized, "send the API token as Authorization: Bearer")
	case route.Step != nil && slices.Contains(scopes, scopeOfStep(route.Step(r))):
	case !slices.Contains(scopes, route.Scope):
		return Errorf(http.StatusForbidden, "this needs a token with the scope %s", route.Scope)
	}
	return nil
}

// checkSite keeps out whoever is not on this machine.
func (g *guard) checkSite(r *http.Request) *Problem {
	switch {
	case g.origins.Check(r) != nil:
		return Errorf(http.StatusForbidden, "a browser may not send this from another site")
	case !config.IsFromThisMachine(r):
		return Errorf(http.StatusForbidden, "without a token, this answers only to localhost and loopback addresses, and through no proxy: set RONDO_API_TOKEN")
	}
	return nil
}

func (g *guard) scopesOf(r *http.Request) (scopes []Scope) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	digest := sha256.Sum256([]byte(token))
	for _, known := range g.current() {
		if subtle.ConstantTimeCompare(digest[:], known.digest[:]) == 1 {
			scopes = known.scopes
		}
	}
	return scopes
}
