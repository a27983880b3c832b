//go:build deploy

package deploy

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/stripe"
)

// stripe-mock checks requests against Stripe's OpenAPI document, but keeps no state. So it gets a copy of each, and the fake answers.
func TestDeployCardRequestsFitStripeMock(t *testing.T) {
	s := NewTill(t)
	mock := startStripeMock(t)
	var mu sync.Mutex
	seen, intentID := map[string]bool{}, regexp.MustCompile(`(cs_)?pi_\w+`)
	tee := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := Must(io.ReadAll(r.Body))
		if status, said := pass(r, mock, body); status != http.StatusOK {
			t.Errorf("stripe-mock answered %d to %s %s: %s", status, r.URL, body, said)
		}
		mu.Lock()
		seen[r.Method+" "+intentID.ReplaceAllString(r.URL.Path, "ID")] = true
		mu.Unlock()
		status, said := pass(r, s.Stripe.URL, body)
		w.WriteHeader(status)
		_, _ = w.Write(said) // the client has gone
	}))
	t.Cleanup(tee.Close)
	s.Payment.StripeURL = tee.URL
	s.Open()
	s.Stripe.OpenCheckout("pi_d", 8000, "gbp")
	unpaid := ByCard("d", events.Card{PaymentIntent: "pi_d"})
	s.Send(OnVisa("a"), s.Authorised("b"), Saved("c", stripe.DeclinedCard), unpaid)
	s.Settled("CONFIRMED, CONFIRMED, CANCELLED payment_declined, CANCELLED payment_declined")
	s.Send(MoneyBack("a", "r", "10"))
	s.Await(CardNet, "15000")
	mu.Lock()
	defer mu.Unlock()
	Equal(t, "requests", strings.Join(slices.Sorted(maps.Keys(seen)), "\n"), `GET /v1/checkout/sessions
GET /v1/payment_intents
GET /v1/payment_intents/ID
GET /v1/refunds
POST /v1/checkout/sessions/ID/expire
POST /v1/payment_intents
POST /v1/payment_intents/ID/cancel
POST /v1/payment_intents/ID/capture
POST /v1/payment_intents/ID/confirm
POST /v1/refunds`)

	wrong := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/v1/refunds", nil)
	wrong.Header = http.Header{"Authorization": {"Bearer " + stripe.Key}, "Content-Type": {"application/x-www-form-urlencoded"}}
	status, _ := pass(wrong, mock, []byte("unknown=1"))
	Equal(t, "the answer to a wrong shape", status, http.StatusBadRequest)
}

// pass sends a copy of a request to another server. Its status is 502 if that does not answer.
func pass(r *http.Request, server string, body []byte) (status int, answer []byte) {
	copied := Must(http.NewRequestWithContext(r.Context(), r.Method, server+r.URL.RequestURI(), bytes.NewReader(body)))
	copied.Header = r.Header.Clone()
	response, err := http.DefaultClient.Do(copied)
	if err != nil {
		return http.StatusBadGateway, []byte(err.Error())
	}
	defer response.Body.Close()
	return response.StatusCode, Must(io.ReadAll(response.Body))
}

func startStripeMock(t *testing.T) (url string) {
	dir, addr := t.TempDir(), fmt.Sprint("127.0.0.1:", localstack.FreePort(0))
	install := exec.CommandContext(t.Context(), "go", "install", "github.com/stripe/stripe-mock@v0.203.0")
	install.Env = append(os.Environ(), "GOBIN="+dir)
	Must(testkit.Output(install))
	// Without an address of its own, HTTPS could listen on every interface.
	mock := exec.CommandContext(t.Context(), filepath.Join(dir, "stripe-mock"), "-http-addr", addr, "-https-addr", "127.0.0.1:0")
	mock.SysProcAttr = &syscall.SysProcAttr{}
	localstack.DieWithParent(mock.SysProcAttr, syscall.SIGKILL)
	exited := Must(localstack.Spawn(mock))
	t.Cleanup(func() { <-exited })
	Until(t, "stripe-mock", func() (bool, string) {
		status, said := pass(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil), "http://"+addr, nil)
		return status != http.StatusBadGateway, string(said)
	})
	return "http://" + addr
}
