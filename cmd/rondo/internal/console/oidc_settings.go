package console

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/rondo/rondo/internal/config"
)

// OIDC is the settings of sign-in by OpenID Connect. Without an issuer it is off.
type OIDC struct {
	Issuer       string        `envconfig:"RONDO_OIDC_ISSUER" desc:"The OpenID provider that people sign in to the console with."`
	ClientID     string        `envconfig:"RONDO_OIDC_CLIENT_ID" desc:"The console's client id at that provider."`
	ClientSecret string        `envconfig:"RONDO_OIDC_CLIENT_SECRET" secret:"true" desc:"Its client secret."`
	ConsoleURL   string        `envconfig:"RONDO_CONSOLE_URL" desc:"Where browsers reach the console. The redirect URI is this with /oidc/callback."`
	Viewers      string        `envconfig:"RONDO_OIDC_VIEWERS" desc:"The group that may look."`
	Operators    string        `envconfig:"RONDO_OIDC_OPERATORS" desc:"The group that may look and act."`
	Scopes       []string      `envconfig:"RONDO_OIDC_SCOPES" desc:"The scopes to ask for, comma-separated. By default openid, profile and email, and groups if the provider lists it."`
	NameClaim    string        `envconfig:"RONDO_OIDC_NAME_CLAIM" default:"email" desc:"The ID token's claim that actions are recorded under."`
	GroupsClaim  string        `envconfig:"RONDO_OIDC_GROUPS_CLAIM" default:"groups" desc:"The ID token's claim that lists a person's groups."`
	SessionLife  time.Duration `envconfig:"RONDO_OIDC_SESSION" default:"12h" min:"1m" desc:"How long a sign-in lasts. A change of groups shows at the next one."`
}

func (o *OIDC) enabled() bool { return o.Issuer != "" }

// Validate reports every setting that is missing or malformed, unless none is set.
func (o *OIDC) Validate() error {
	if o.Issuer+o.ClientID+o.ClientSecret+o.Viewers+o.Operators == "" {
		return nil
	}
	var problems []error
	check := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	o.ConsoleURL = strings.TrimSuffix(o.ConsoleURL, "/")
	check(isSecureURL(o.Issuer), "RONDO_OIDC_ISSUER: not set to an https URL, or an http URL on loopback")
	check(o.ClientID != "", "RONDO_OIDC_CLIENT_ID: not set")
	check(o.ClientSecret != "", "RONDO_OIDC_CLIENT_SECRET: not set")
	check(isSecureURL(o.ConsoleURL) && isOrigin(o.ConsoleURL),
		"RONDO_CONSOLE_URL: not set to an https URL without a path, or such an http URL on loopback")
	check(o.Viewers+o.Operators != "", "RONDO_OIDC_VIEWERS and RONDO_OIDC_OPERATORS: set at least one, or no one may sign in")
	check(o.Scopes == nil || slices.Contains(o.Scopes, oidc.ScopeOpenID), "RONDO_OIDC_SCOPES: must be comma-separated, and include openid")
	return errors.Join(problems...)
}

func isSecureURL(setting string) bool {
	parsed, _ := url.Parse(setting)
	return config.IsWebURL(setting) && (parsed.Scheme == "https" || config.IsLoopback(parsed.Hostname()))
}

func isOrigin(setting string) bool {
	parsed, err := url.Parse(setting)
	return err == nil && setting == parsed.Scheme+"://"+parsed.Host
}
