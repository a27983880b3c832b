package saga

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// exampleProvider is examples/card-provider, behind a proxy that can spoil its answers.
type exampleProvider struct {
	*Shop
	port, books string
	process     *exec.Cmd
	// spoil, if set, may replace an answer once the provider has given it.
	spoil atomic.Pointer[func(*http.Response)]
}

func startExampleProvider(s *Shop) *exampleProvider {
	p := &exampleProvider{Shop: s, port: strconv.Itoa(localstack.FreePort(0)), books: filepath.Join(s.TempDir(), "cards.db")}
	proxy := httputil.NewSingleHostReverseProxy(Must(url.Parse("http://127.0.0.1:" + p.port)))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if spoil := p.spoil.Load(); spoil != nil {
			(*spoil)(r)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	s.Cleanup(front.Close)
	s.Payment.ProviderURL, s.Payment.ProviderSecret = front.URL, endpoint.Secret
	s.Settings.MaxBackoff = 200 * time.Millisecond
	p.restart()
	s.Cleanup(p.kill)
	return p
}

func (p *exampleProvider) kill() {
	if p.process != nil {
		_, _ = p.process.Process.Kill(), p.process.Wait()
	}
}

func (p *exampleProvider) restart() {
	p.kill()
	p.process = exec.CommandContext(context.Background(), "python3", filepath.Join(testkit.Root(), "examples/card-provider/provider.py"), p.port, p.books)
	p.process.Env = append(os.Environ(), "RONDO_PAYMENT_SECRET="+endpoint.Secret)
	Check(p.T, p.process.Start())
}

// held returns what the provider's own books hold, in pence.
func (p *exampleProvider) held() string {
	const sum = `import sqlite3, sys; print(sqlite3.connect(sys.argv[1], timeout=20).execute("SELECT cast(round(total(held) * 100) AS int) FROM payments").fetchone()[0])`
	return strings.TrimSpace(Must(testkit.Output(exec.CommandContext(p.Context(), "python3", "-c", sum, p.books))))
}

func replaceAnswer(r *http.Response, status int, body string) {
	r.StatusCode, r.Body, r.ContentLength = status, io.NopCloser(strings.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

func TestOwnProviderAgreesToThePennyThroughUnclearAnswersAndARestore(t *testing.T) {
	s := NewShop(t)
	p := startExampleProvider(s)
	var answers atomic.Int64
	p.spoil.Store(new(func(r *http.Response) {
		unclear := []endpoint.Answer{{Status: 502}, {Status: 202, Body: "{}"}, {Status: 200, Body: "OK"}, {Status: 422, Body: `{"detail": []}`}, {Status: 204}}
		if n := int(answers.Add(1)); n%3 == 0 {
			replaceAnswer(r, unclear[n%len(unclear)].Status, unclear[n%len(unclear)].Body)
		}
	}))
	workers := s.Start()
	s.Supply(40, "0")
	s.Drain()
	restore := s.Dump("payment")
	for i := range 40 {
		reference := fmt.Sprint("tok_", i)
		if i%4 == 0 {
			reference = "declined_" + reference
		}
		s.Send(ByCard(fmt.Sprint(i), events.Card{Reference: reference}))
		if i == 20 {
			p.restart()
		}
	}
	s.Await(`SELECT status, reason, count(*) FROM orders GROUP BY 1, 2 ORDER BY 1`, "CANCELLED payment_declined 10, CONFIRMED  30")
	s.Rondo("order return 1 --ref part --amount 12.34 --wait")
	Contains(t, s.Rondo("order place --id short --customer c --currency GBP --line none=1@5 --card-reference hold_1 --wait"), "out_of_stock")
	Contains(t, s.Rondo("explain 1"), "captured GBP 80.00 by card, as tok_1")
	s.Want(CardNet, "238766")

	s.Drain()
	workers["payment"].Stop()
	restore()
	s.Start("payment")
	s.Rondo("recover --consumer payment --wait")
	s.Rondo("order return 2 --ref all --amount 80 --wait")
	s.Await(OpenCalls, "0")
	s.Want(CardNet, "230766")
	Equal(t, "the provider's books", p.held(), "230766")
	wantNoLetters(s)
	Contains(t, s.Rondo("reconcile"), "card provider was not asked", "the books that can be seen agree")
}

func TestOwnProviderHasAChargeReversedThatStaysUnclear(t *testing.T) {
	s := NewShop(t)
	p := startExampleProvider(s)
	p.spoil.Store(new(func(r *http.Response) { replaceAnswer(r, http.StatusInternalServerError, "") }))
	s.Start()
	s.Supply(1, "0")
	s.Send(ByCard("A", events.Card{Reference: "tok"}))
	s.Await(`SELECT last_error FROM rondo_payment.rondo_calls`, "the card provider answered 500 to a charge")
	Equal(t, "held while it is unclear", p.held(), "8000")
	s.Send(CancelOf("A"))
	s.Await(`SELECT status, undoing FROM payments`, "CHARGING t")
	p.spoil.Store(nil)
	s.Await(OrderStates, "CANCELLED requested")
	s.Await(OpenCalls, "0")
	Equal(t, "held", p.held(), "0")
	s.Want(CardNet, "0")
}

func TestPaymentCheckTellsAGoodProviderFromABadOne(t *testing.T) {
	s := BareShop(t)
	startExampleProvider(s)
	var said bytes.Buffer
	Until(t, "the example to pass", func() (bool, string) {
		said.Reset()
		return payment.Check(t.Context(), &s.Payment, "", &said) == nil, said.String()
	})
	Contains(t, said.String(), "charged, partly refunded and reversed")

	agreeable := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	defer agreeable.Close()
	_, err := testkit.Output(s.Deployment("RONDO_PAYMENT_URL="+agreeable.URL).Command(t.Context(), "payment-worker", "check"))
	Contains(t, fmt.Sprint(err), "exit status 1", "FAIL  a reversal before its charge", "failed 1 of 2 checks")
}
