package auth

import (
	"strings"
	"testing"
	"time"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit/identity"
)

func TestTokenOutlastsItsProvidersOutage(t *testing.T) {
	t.Parallel()
	provider := identity.NewProvider("secret", time.Hour)
	defer provider.Close()
	settings := config.Kafka{SASLMechanism: config.OAuthBearer, OAuthTokenURL: provider.URL, OAuthClientID: "shop", OAuthClientSecret: "secret"}
	source := &tokenSource{settings: settings, secret: config.KafkaSecret(settings)}
	first, err := source.token(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	provider.Down.Store(true)
	source.refresh()
	if kept, err := source.token(t.Context()); kept != first {
		t.Fatalf("got the token %q and %v, want the first", kept, err)
	}

	source.mu.Lock()
	source.state.expires = time.Now()
	source.mu.Unlock()
	if _, err := source.token(t.Context()); err == nil || !strings.Contains(err.Error(), "503") {
		t.Fatalf("got %v for an expired token, want the provider's 503", err)
	}
}
