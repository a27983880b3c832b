package scenarios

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

	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
)

// exampleProvider is examples/card-provider, behind a proxy that can spoil its answers.
type exampleProvider struct {
	*shop
	port, books string
	process     *exec.Cmd
	// spoil, if set, may replace an answer once the provider has given it.
	spoil atomic.Pointer[func(*http.Response)]
}

func (s *shop) startExampleProvider() *exampleProvider {
	p := &exampleProvider{shop: s, port: strconv.Itoa(localstack.FreePort(0)), books: filepath.Join(s.TempDir(), "cards.db")}
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse("http://127.0.0.1:" + p.port)))
	proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	proxy.ModifyResponse = func(r *http.Response) error {
		if spoil := p.spoil.Load(); spoil != nil {
			(*spoil)(r)
		}
		return nil
	}
	front := httptest.NewServer(proxy)
	s.Cleanup(front.Close)
	s.payment.ProviderURL, s.payment.ProviderSecret = front.URL, endpoint.Secret
	s.settings.MaxBackoff = 200 * time.Millisecond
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
	check(p.T, p.process.Start())
}

// held returns what the provider's own books hold, in pence.
func (p *exampleProvider) held() string {
	const sum = `import sqlite3, sys; print(sqlite3.connect(sys.argv[1], timeout=20).execute("SELECT cast(round(total(held) * 100) AS int) FROM payments").fetchone()[0])`
	return strings.TrimSpace(must(testkit.Output(exec.CommandContext(p.Context(), "python3", "-c", sum, p.books))))
}

func replaceAnswer(r *http.Response, status int, body string) {
	r.StatusCode, r.Body, r.ContentLength = status, io.NopCloser(strings.NewReader(body)), int64(len(body))
	r.Header.Set("Content-Length", strconv.Itoa(len(body)))
}

func TestOwnProviderAgreesToThePennyThroughUnclearAnswersAndARestore(t *testing.T) {
	s := newShop(t)
	p := s.startExampleProvider()
	var answers atomic.Int64
	p.spoil.Store(new(func(r *http.Response) {
		unclear := []endpoint.Answer{{Status: 502}, {Status: 202, Body: "{}"}, {Status: 200, Body: "OK"}, {Status: 422, Body: `{"detail": []}`}, {Status: 204}}
		if n := int(answers.Add(1)); n%3 == 0 {
			replaceAnswer(r, unclear[n%len(unclear)].Status, unclear[n%len(unclear)].Body)
		}
	}))
	workers := s.start()
	s.supply(40, "0")
	s.drain()
	restore := s.dump("payment")
	for i := range 40 {
		reference := fmt.Sprint("tok_", i)
		if i%4 == 0 {
			reference = "declined_" + reference
		}
		s.send(byCard(fmt.Sprint(i), events.Card{Reference: reference}))
		if i == 20 {
			p.restart()
		}
	}
	s.await(`SELECT status, reason, count(*) FROM orders GROUP BY 1, 2 ORDER BY 1`, "CANCELLED payment_declined 10, CONFIRMED  30")
	s.rondo("order return 1 --ref part --amount 12.34 --wait")
	contains(t, s.rondo("order place --id short --customer c --currency GBP --line none=1@5 --card-reference hold_1 --wait"), "out_of_stock")
	contains(t, s.rondo("explain 1"), "captured GBP 80.00 by card, as tok_1")
	s.want(cardNet, "238766")

	s.drain()
	workers["payment"].stop()
	restore()
	s.start("payment")
	s.rondo("recover --consumer payment --wait")
	s.rondo("order return 2 --ref all --amount 80 --wait")
	s.await(openCalls, "0")
	s.want(cardNet, "230766")
	equal(t, "the provider's books", p.held(), "230766")
	s.wantNoLetters()
	contains(t, s.rondo("reconcile"), "card provider was not asked", "the books that can be seen agree")
}

func TestOwnProviderHasAChargeReversedThatStaysUnclear(t *testing.T) {
	s := newShop(t)
	p := s.startExampleProvider()
	p.spoil.Store(new(func(r *http.Response) { replaceAnswer(r, http.StatusInternalServerError, "") }))
	s.start()
	s.supply(1, "0")
	s.send(byCard("A", events.Card{Reference: "tok"}))
	s.await(`SELECT last_error FROM rondo_payment.rondo_calls`, "the card provider answered 500 to a charge")
	equal(t, "held while it is unclear", p.held(), "8000")
	s.send(cancelOf("A"))
	s.await(`SELECT status, undoing FROM payments`, "CHARGING t")
	p.spoil.Store(nil)
	s.await(orderStates, "CANCELLED requested")
	s.await(openCalls, "0")
	equal(t, "held", p.held(), "0")
	s.want(cardNet, "0")
}

func TestPaymentCheckTellsAGoodProviderFromABadOne(t *testing.T) {
	s := bareShop(t)
	s.startExampleProvider()
	var said bytes.Buffer
	until(t, "the example to pass", func() (bool, string) {
		said.Reset()
		return payment.Check(t.Context(), &s.payment, "", &said) == nil, said.String()
	})
	contains(t, said.String(), "charged, partly refunded and reversed")

	agreeable := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "{}") }))
	defer agreeable.Close()
	_, err := testkit.Output(s.deployment("RONDO_PAYMENT_URL="+agreeable.URL).Command(t.Context(), "payment-worker", "check"))
	contains(t, fmt.Sprint(err), "exit status 1", "FAIL  a reversal before its charge", "failed 1 of 2 checks")
}
