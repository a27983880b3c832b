package httpapi

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Settings are the API's variables.
type Settings struct {
	APIToken  string `envconfig:"RONDO_API_TOKEN" secret:"true" desc:"Bearer token with all rights, for the API and the console. Beyond loopback both need a token."`
	APITokens string `envconfig:"RONDO_API_TOKENS" secret:"true" desc:"More API tokens, each as SCOPE,SCOPE=TOKEN, separated by white space. Without a token, inventory and payment serve only reads, and only on loopback."`
	Strict    bool   `envconfig:"RONDO_API_STRICT" default:"false" desc:"Refuse a request with a field that the API does not know, instead of naming it in the reply."`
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

// scopesNamed returns the scope of a name, or those that it is short for. It is nil for an unknown name.
func scopesNamed(name string) []Scope {
	switch {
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
func (s Settings) grants() (all []grant, _ error) {
	if s.APIToken != "" {
		all = append(all, grant{sha256.Sum256([]byte(s.APIToken)), allScopes})
	}
	for i, entry := range strings.Fields(s.APITokens) {
		g, err := parseGrant(entry)
		if err == nil && slices.ContainsFunc(all, func(other grant) bool { return other.digest == g.digest }) {
			err = errors.New("repeats another entry's token, or RONDO_API_TOKEN")
		}
		if err != nil {
			return nil, fmt.Errorf("RONDO_API_TOKENS: entry %d %w", i+1, err)
		}
		all = append(all, g)
	}
	return all, nil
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
			return grant{}, fmt.Errorf("has an unknown scope; use storefront, all, or some of %s", allScopes)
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

type guard struct {
	grants  []grant
	origins *http.CrossOriginProtection
}

func (g guard) open() bool { return len(g.grants) == 0 }

// check asks for a token with the route's scope.
func (g guard) check(r *http.Request, route Route) *Problem {
	if g.open() {
		return g.checkSite(r, route)
	}
	switch scopes := g.scopesOf(r); {
	case scopes == nil:
		return Errorf(http.StatusUnauthorized, "send the API token as Authorization: Bearer")
	case !slices.Contains(scopes, route.Scope):
		return Errorf(http.StatusForbidden, "this needs a token with the scope %s", route.Scope)
	}
	return nil
}

// checkSite keeps a web page from posting to loopback, and from reading it by pointing its own name there.
func (g guard) checkSite(r *http.Request, route Route) *Problem {
	host := (&url.URL{Host: r.Host}).Hostname()
	isLocal := strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
	switch {
	case g.origins.Check(r) != nil:
		return Errorf(http.StatusForbidden, "a browser may not send this from another site")
	case !isLocal && !route.AnyHost:
		return Errorf(http.StatusForbidden, "without a token, this answers only to localhost and loopback addresses")
	}
	return nil
}

func (g guard) scopesOf(r *http.Request) (scopes []Scope) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil
	}
	digest := sha256.Sum256([]byte(token))
	for _, known := range g.grants {
		if subtle.ConstantTimeCompare(digest[:], known.digest[:]) == 1 {
			scopes = known.scopes
		}
	}
	return scopes
}
