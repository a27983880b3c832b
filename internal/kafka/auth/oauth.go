package auth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/sasl"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
	"golang.org/x/sync/singleflight"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/text"
)

const (
	tokenTimeout = 10 * time.Second
	// maxTokenAge bounds how long a revoked token, or a replaced secret, stays in use for new connections.
	maxTokenAge = 5 * time.Minute
	// assumedTokenLife is for a provider that does not say.
	assumedTokenLife = time.Minute
	// tokenPause is the least time between a failed request and the next, and the longest wait for one while the old token is good.
	tokenPause = time.Second
)

// tokenSource gets OAuth tokens by client credentials, and shares each among all connections.
//
// A session ends with its token, so a token is replaced at half its life. The library's
// own cache hands one out until 10 seconds before its end, and forgets it if a request fails.
type tokenSource struct {
	settings config.Kafka
	secret   *config.Secret
	flight   singleflight.Group

	mu    sync.Mutex
	state tokenState
}

type tokenState struct {
	token            string
	staleAt, expires time.Time
	err              error // of the last request
}

func (s tokenState) usable() bool { return time.Now().Before(s.expires) }

// mechanism is OAUTHBEARER, by RFC 7628.
func (t *tokenSource) mechanism(ctx context.Context, _ string) (sasl.Mechanism, error) {
	token, err := t.token(ctx)
	if err != nil {
		return nil, fmt.Errorf("RONDO_KAFKA_OAUTH_TOKEN_URL gave no token: %w", err)
	}
	fields := append([]string{"n,,", "auth=Bearer " + token}, t.settings.OAuthExtensions...)
	message := strings.Join(fields, "\x01") + "\x01\x01"
	return oneMessage{name: config.OAuthBearer, message: []byte(message), judge: judgeBearer}, nil
}

// judgeBearer takes any answer for the refusal that it is.
func judgeBearer(answer []byte) error {
	if len(answer) == 0 {
		return nil
	}
	return fmt.Errorf("%w: the broker refuses the token: %s", kafka.SASLAuthenticationFailed, text.Safe(answer, 300))
}

func (t *tokenSource) token(ctx context.Context) (string, error) {
	if state := t.current(); time.Now().After(state.staleAt) {
		var makeDo <-chan time.Time
		if state.usable() {
			makeDo = time.After(tokenPause)
		}
		select {
		case <-t.flight.DoChan("", func() (any, error) { t.refresh(); return nil, nil }):
		case <-makeDo:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	state := t.current()
	if !state.usable() && state.err != nil {
		return "", state.err
	}
	return state.token, nil
}

func (t *tokenSource) current() tokenState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

// refresh outlives the connection that asked for it, so that a slow provider serves the next.
func (t *tokenSource) refresh() {
	token, err := t.request()
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	if err != nil {
		t.state.err = err
		t.state.staleAt = now.Add(tokenPause)
		return
	}
	life := assumedTokenLife
	if !token.Expiry.IsZero() {
		life = token.Expiry.Sub(now)
	}
	t.state = tokenState{token: token.AccessToken, staleAt: now.Add(min(life/2, maxTokenAge)), expires: now.Add(life)}
}

func (t *tokenSource) request() (*oauth2.Token, error) {
	roots, err := config.OAuthRoots(t.settings)
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: &http.Transport{
		Proxy:             http.ProxyFromEnvironment,
		TLSClientConfig:   &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12},
		DisableKeepAlives: true,
	}}
	grant := clientcredentials.Config{
		TokenURL:     t.settings.OAuthTokenURL,
		ClientID:     t.settings.OAuthClientID,
		ClientSecret: t.secret.Current(),
		Scopes:       strings.Fields(t.settings.OAuthScope),
	}
	if t.settings.OAuthAudience != "" {
		grant.EndpointParams = url.Values{"audience": {t.settings.OAuthAudience}}
	}
	ctx, cancel := context.WithTimeout(context.WithValue(context.Background(), oauth2.HTTPClient, client), tokenTimeout)
	defer cancel()
	token, err := grant.Token(ctx)
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // its text has the whole body, which may echo the secret
		return nil, errors.New(strings.TrimSpace(refusal.Response.Status + " " + text.Safe(refusal.ErrorCode, 100)))
	}
	return token, err
}
