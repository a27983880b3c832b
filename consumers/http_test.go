package consumers_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/internal/testkit"
)

func TestHTTPClientLeavesAHalfOpenConnection(t *testing.T) {
	t.Parallel()
	for name, version := range map[string]int{"HTTP 1": 1, "HTTP 2": 2} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := httptest.NewUnstartedServer(http.NotFoundHandler())
			server.EnableHTTP2 = version == 2
			server.StartTLS()
			defer server.Close()
			network, err := testkit.NewProxy(0, server.Listener.Addr().String())
			if err != nil {
				t.Fatal(err)
			}
			defer network.Close()
			client := clientThatTrusts(server)
			call := func(timeout time.Duration) (spoken int, _ error) {
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+network.Addr(), nil)
				if err != nil {
					return 0, err
				}
				response, err := client.Do(request)
				if err != nil {
					return 0, err
				}
				return response.ProtoMajor, response.Body.Close()
			}
			spoken, err := call(time.Minute)
			if spoken != version || err != nil {
				t.Fatalf("the first call spoke HTTP %d: %v", spoken, err)
			}

			if silenced := network.HalfOpen(); silenced != 1 {
				t.Fatalf("%d connections were open", silenced)
			}
			err = testkit.Until(t.Context(), 40*time.Second, "a call to get through", func() (bool, error) {
				_, failure := call(time.Second)
				return failure == nil, nil
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func clientThatTrusts(server *httptest.Server) *http.Client {
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	client := consumers.NewHTTPClient()
	client.Transport.(*http.Transport).TLSClientConfig = &tls.Config{RootCAs: roots}
	return client
}
