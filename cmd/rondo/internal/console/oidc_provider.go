package console

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/internal/text"
)

// provider is the OpenID provider. It is first asked at a sign-in, so that the console starts while it is down.
type provider struct {
	OIDC
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

func newProvider(settings OIDC) *provider {
	client := consumers.NewHTTPClient()
	client.Timeout = 10 * time.Second
	return &provider{OIDC: settings, client: client}
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	if err != nil {
		return nil, fmt.Errorf("the provider at RONDO_OIDC_ISSUER cannot be used: %w", err)
	}
	p.discovered.Store(found)
	return found, nil
}

func (p *provider) oauth(at *oidc.Provider) *oauth2.Config {
	return &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Scopes: p.scopesAt(at),
		Endpoint: at.Endpoint(), RedirectURL: p.ConsoleURL + callbackPath,
	}
}

// scopesAt leaves out groups, which is no standard scope, where it would be refused.
func (p *provider) scopesAt(at *oidc.Provider) []string {
	if p.Scopes != nil {
		return p.Scopes
	}
	var listed struct {
		Scopes []string `json:"scopes_supported"`
	}
	scopes := []string{oidc.ScopeOpenID, "profile", "email"}
	if at.Claims(&listed) == nil && slices.Contains(listed.Scopes, "groups") {
		scopes = append(scopes, "groups")
	}
	return scopes
}

// signInURL returns the provider's page for an attempt.
func (p *provider) signInURL(ctx context.Context, a attempt) (string, error) {
	at, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return p.oauth(at).AuthCodeURL(a.state, oidc.Nonce(a.nonce), oauth2.S256ChallengeOption(a.verifier)), nil
}

// redeem trades an attempt's code for the claims of a verified ID token.
func (p *provider) redeem(ctx context.Context, a attempt, code string) (claims, error) {
	at, err := p.discover(ctx)
	if err != nil {
		return nil, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := p.oauth(at).Exchange(ctx, code, oauth2.VerifierOption(a.verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose text may quote the client secret
		return nil, fmt.Errorf("the provider's token endpoint answered %d %s", refused.Response.StatusCode, refused.ErrorCode)
	}
	if err != nil {
		return nil, fmt.Errorf("the provider gave no token: %w", err)
	}
	raw, _ := tokens.Extra("id_token").(string) // a missing one fails to verify
	token, err := at.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, fmt.Errorf("the ID token is not valid: %w", err)
	}
	if token.Nonce != a.nonce {
		return nil, errors.New("the ID token is for another sign-in")
	}
	var all claims
	if err := token.Claims(&all); err != nil {
		return nil, fmt.Errorf("the ID token cannot be read: %w", err)
	}
	if (all[p.GroupsClaim] != nil && all[p.NameClaim] != nil) || at.UserInfoEndpoint() == "" {
		return all, nil
	}
	return all.withUserInfo(ctx, at, tokens)
}

// withUserInfo adds the claims that some providers leave out of an ID token.
func (c claims) withUserInfo(ctx context.Context, at *oidc.Provider, tokens *oauth2.Token) (claims, error) {
	info, err := at.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	var more claims
	switch {
	case err != nil || info.Claims(&more) != nil:
		return nil, errors.New("the ID token lacks your name or your groups, and the provider's userinfo endpoint did not give them")
	case info.Subject != c["sub"]:
		return nil, errors.New("the provider's userinfo is of someone else")
	}
	maps.Copy(more, c)
	return more, nil
}

// claims are an ID token's. Their names come from settings, and their types differ between providers.
type claims map[string]any

// lists reports whether a claim is the group, or a list that has it.
func (c claims) lists(claim, group string) bool {
	groups, isList := c[claim].([]any)
	if !isList {
		groups = []any{c[claim]}
	}
	return group != "" && slices.Contains(groups, any(group))
}

// admit says who the claims are of and what they may do, or why they may not come in.
func (o *OIDC) admit(c claims) (person, error) {
	name, _ := c[o.NameClaim].(string)
	name = text.Safe(strings.TrimSpace(name), 254)
	if name != "" && o.NameClaim == "email" && c["email_verified"] == nil { // so its owner may have typed in another's
		name += " (" + text.Safe(fmt.Sprint(c["sub"]), 100) + ")"
	}
	switch {
	case name == "":
		return person{}, fmt.Errorf("the ID token has no claim %q to name you by; see RONDO_OIDC_NAME_CLAIM", o.NameClaim)
	case o.NameClaim == "email" && fmt.Sprint(c["email_verified"]) == "false": // some providers send it as a string
		return person{}, fmt.Errorf("the provider has not verified the address %s", name)
	case c.lists(o.GroupsClaim, o.Operators):
		return person{name: name, role: operator}, nil
	case c.lists(o.GroupsClaim, o.Viewers):
		return person{name: name, role: viewer}, nil
	case c[o.GroupsClaim] == nil:
		return person{}, fmt.Errorf("the ID token of %s has no claim %q to list their groups; see RONDO_OIDC_GROUPS_CLAIM",
			name, o.GroupsClaim)
	}
	return person{}, fmt.Errorf("%s is in no group that may use this console", name)
}
