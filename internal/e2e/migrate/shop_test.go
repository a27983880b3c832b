package migrate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/endpoint"
	"github.com/rondo/rondo/internal/testkit/stripe"
	"github.com/rondo/rondo/internal/testkit/webhook"
)

var services = []string{"order", "inventory", "payment", "notify"}

// steps are those of a recorded shop that has any. The first is an endpoint, and the second is done by hand.
var steps = []string{"fraud", "dispatch"}

var patience = flag.Duration("patience", 2*time.Minute, "how long a test waits for a condition")

// shop is one test's servers: PostgreSQL, a broker, a fake of Stripe, a webhook and a step's endpoint. Its methods fail the test.
// The tests here know the product only by its binaries and its released tables.
type shop struct {
	*testing.T
	*localstack.Stack
	db           *pgx.Conn
	kafka        *kgo.Client
	stripe       *stripe.Server
	webhook      *webhook.Receiver
	webhookDown  atomic.Bool
	endpoint     *endpoint.Server
	endpointDown atomic.Bool
}

func newShop(t *testing.T) *shop {
	s := &shop{T: t, Stack: must(localstack.StartTemporary(context.Background()))}
	t.Cleanup(s.Stop)
	s.db = must(pgx.Connect(t.Context(), s.Postgres.URL))
	t.Cleanup(func() { s.db.Close(context.Background()) })
	s.kafka = must(kgo.NewClient(kgo.SeedBrokers(s.Brokers...)))
	t.Cleanup(s.kafka.Close)
	s.stripe = stripe.Start()
	t.Cleanup(s.stripe.Close)
	s.webhook = webhook.Start(func(*http.Request, http.Header) int {
		if s.webhookDown.Load() {
			return http.StatusServiceUnavailable
		}
		return http.StatusNoContent
	})
	t.Cleanup(s.webhook.Close)
	s.endpoint = endpoint.Start(func(r endpoint.Request) endpoint.Answer {
		if r.Order.Customer == "crook" {
			return endpoint.Answer{Status: http.StatusUnprocessableEntity, Body: `{"cause": "a known crook"}`}
		}
		return endpoint.Answer{Status: http.StatusOK, Body: `{"score": 3}`}
	}, func(endpoint.Request) endpoint.Fault { return endpoint.Fault{Fail: s.endpointDown.Load()} })
	t.Cleanup(s.endpoint.Close)
	return s
}

// sql returns the last statement's rows as text: columns between spaces, and rows between commas.
func (s *shop) sql(statements string) string {
	s.Helper()
	results, err := s.db.PgConn().Exec(s.Context(), statements).ReadAll()
	check(s.T, err)
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, strings.TrimSpace(string(bytes.Join(row, []byte(" ")))))
	}
	return strings.Join(rows, ", ")
}

func (s *shop) await(query, want string) {
	s.Helper()
	s.until(query+" to give "+want, func() error {
		if got := s.sql(query); got != want {
			return errors.New("it gives " + got)
		}
		return nil
	})
}

// until waits for a look to find nothing wrong.
func (s *shop) until(what string, look func() error) {
	s.Helper()
	check(s.T, testkit.Until(s.Context(), *patience, what, func() (bool, error) { return true, look() }))
}

// notices returns what the webhook has taken, each once.
func (s *shop) notices() (about []string) {
	for _, notice := range s.webhook.Notices() {
		if notice.Taken && notice.Signed {
			about = append(about, notice.About)
		}
	}
	return sortedSet(about)
}

func (s *shop) file(content string) string {
	path := filepath.Join(s.TempDir(), "input")
	check(s.T, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// version is the binaries of one version of Rondo, aimed at a shop.
type version struct {
	*shop
	testkit.Deployment
}

func (s *shop) version(bin string, env ...string) version {
	servers := []string{
		"RONDO_KAFKA_BROKERS=" + s.Brokers[0], "RONDO_DATABASE_URL=" + s.Postgres.URL,
		"RONDO_STRIPE_URL=" + s.stripe.URL, "RONDO_STRIPE_KEY=" + stripe.Key, "RONDO_STRIPE_WEBHOOK_SECRET=" + stripe.WebhookSecret,
		"RONDO_WEBHOOK_URL=" + s.webhook.URL, "RONDO_WEBHOOK_SECRET=" + webhook.Secret,
	}
	return version{s, testkit.Deployment{Bin: bin, Logs: s.TempDir(), Env: slices.Concat(servers, env)}}
}

// forStep returns the version with the settings of one of the steps.
func (v version) forStep(name string) version {
	v.Env = append(slices.Clone(v.Env), "RONDO_STEP_NAME="+name)
	if name == steps[0] {
		v.Env = append(v.Env, "RONDO_STEP_URL="+v.endpoint.URL, "RONDO_STEP_SECRET="+endpoint.Secret)
	}
	return v
}

// rondo runs the operator's command, which must succeed.
func (v version) rondo(line string) string {
	v.Helper()
	output, err := v.Rondo(v.Context(), strings.Fields(line)...)
	check(v.T, err)
	return output
}

// report runs an operator's command that may exit with 1, for having found a problem.
func (v version) report(line string) string {
	v.Helper()
	cmd := v.Command(v.Context(), "rondo", strings.Fields(line)...)
	output, err := testkit.Output(cmd)
	if cmd.ProcessState.ExitCode() != 1 || output == "" {
		check(v.T, err)
	}
	return output
}

func (v version) start(service string, env ...string) *testkit.Process {
	return v.endWithTest(must(v.Start(context.Background(), service, env...)))
}

// startAll runs a worker of each service, and returns them in that order once they are ready.
func (v version) startAll() (workers []*testkit.Process) {
	for _, service := range services {
		workers = append(workers, v.start(service))
	}
	for _, w := range workers {
		check(v.T, w.Ready(v.Context()))
	}
	return workers
}

func (s *shop) endWithTest(p *testkit.Process) *testkit.Process {
	s.Cleanup(func() {
		p.End(syscall.SIGKILL)
		if s.Failed() {
			s.Logf("%s logged:\n%.2000s", p.Path, must(os.ReadFile(p.Log)))
		}
	})
	return p
}

// drain waits until no work is left anywhere, two looks in a row: a message may move on during one.
func (v version) drain() {
	v.Helper()
	v.until("the workers to finish", func() error {
		if err := v.workLeft(); err != nil {
			return err
		}
		return v.workLeft()
	})
}

func (v version) workLeft() error {
	output := v.report("status --json")
	var status struct {
		Consumers []struct {
			Lag                             *int
			Outbox, Parked, Requests, Calls int
		}
		Open []struct{} `json:"open_orders"`
	}
	check(v.T, json.Unmarshal([]byte(output), &status))
	busy := len(status.Open) > 0 || len(status.Consumers) < len(services)
	for _, c := range status.Consumers {
		busy = busy || c.Lag == nil || *c.Lag+c.Outbox+c.Parked+c.Requests+c.Calls > 0
	}
	if busy {
		return errors.New(output)
	}
	return nil
}

type response struct {
	status int
	header http.Header
	body   string
}

// send makes a request such as "GET /readyz", and follows no redirect. A body that is not JSON is a form.
func send(ctx context.Context, to *testkit.Process, route, body string) (response, error) {
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(ctx, method, "http://"+to.Addr+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+apiToken)
	if !json.Valid([]byte(body)) {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	answer, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return response{}, fmt.Errorf("%s %s: %w", to.Service, route, err)
	}
	defer answer.Body.Close()
	content, err := io.ReadAll(answer.Body)
	return response{answer.StatusCode, answer.Header, string(content)}, err
}

func (s *shop) send(to *testkit.Process, route, body string) response {
	s.Helper()
	answer, err := send(s.Context(), to, route, body)
	check(s.T, err)
	return answer
}
