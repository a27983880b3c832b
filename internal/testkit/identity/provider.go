package identity

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"
)

// Provider gives tokens for client credentials, on loopback. They are
// unsigned JWTs that name the client, which Apache Kafka accepts by default.
type Provider struct {
	*httptest.Server
	// Secret is what every client must show.
	Secret atomic.Pointer[string]
	// Down makes it answer 503.
	Down   atomic.Bool
	Issued atomic.Int64

	life time.Duration
}

// NewProvider starts one whose tokens last so long. Close it afterwards.
func NewProvider(secret string, life time.Duration) *Provider {
	p := &Provider{life: life}
	p.Secret.Store(&secret)
	p.Server = httptest.NewServer(http.HandlerFunc(p.grant))
	return p
}

func (p *Provider) grant(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	client, secret, _ := r.BasicAuth()
	switch {
	case p.Down.Load():
		w.WriteHeader(http.StatusServiceUnavailable)
	case secret != *p.Secret.Load() || r.PostFormValue("grant_type") != "client_credentials":
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprintf(w, `{"error": "invalid_client", "error_description": %q}`, "not "+secret+r.PostFormValue("client_secret"))
	default:
		p.Issued.Add(1)
		now := float64(time.Now().UnixMilli()) / 1000
		claims := fmt.Sprintf(`{"sub": %q, "scope": %q, "aud": %q, "iat": %.3f, "exp": %.3f}`,
			client, r.PostFormValue("scope"), r.PostFormValue("audience"), now-1, now+p.life.Seconds())
		token := encode(`{"alg": "none"}`) + "." + encode(claims) + "."
		fmt.Fprintf(w, `{"access_token": %q, "token_type": "Bearer", "expires_in": %.0f}`, token, p.life.Seconds())
	}
}

func encode(part string) string { return base64.RawURLEncoding.EncodeToString([]byte(part)) }
