package rig

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/cli"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/inventory"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit"
)

// Shop is one test's deployment. Its methods fail the test.
type Shop struct {
	*testing.T
	Settings config.Settings
	Order    order.Settings
	Payment  payment.Settings
	URL      string // the test's own way to the database
}

// NewShop returns a migrated deployment with no worker running. Changes come before the migration.
func NewShop(t *testing.T, changes ...func(*Shop)) *Shop {
	s := shopFrom(t, migratedTemplate, changes)
	s.Migrate(t.Context())
	return s
}

func (s *Shop) Migrate(ctx context.Context) {
	all := []consumers.Consumer{s.Consumer("order"), s.Consumer("inventory"), s.Consumer("payment"), Tally(nil)}
	Must(consumers.Migrate(ctx, s.Settings, io.Discard, all...))
}

// migratedTemplate names a database with the tables, and no consumer's row yet. A copy of it is far quicker than the migrations.
var migratedTemplate = sync.OnceValue(func() string {
	ctx := context.Background()
	s := unusedShop(ctx, emptyTemplate())
	s.Migrate(ctx)
	conn := Must(pgx.Connect(ctx, s.URL))
	defer conn.Close(ctx)
	for _, name := range append([]string{"tally"}, Participants...) {
		Must(conn.Exec(ctx, `DELETE FROM rondo_`+name+`.rondo_consumer`))
	}
	Must(conn.Exec(ctx, `VACUUM FREEZE`))
	return conn.Config().Database
})

func emptyTemplate() string { return "template1" }

func BareShop(t *testing.T, changes ...func(*Shop)) *Shop { return shopFrom(t, emptyTemplate, changes) }

func shopFrom(t *testing.T, template func() string, changes []func(*Shop)) *Shop {
	if !strings.HasPrefix(t.Name(), "TestSerial") {
		t.Parallel()
	}
	s := unusedShop(t.Context(), template())
	s.T = t
	for _, change := range changes {
		change(s)
	}
	return s
}

func unusedShop(ctx context.Context, template string) *Shop {
	name := "t" + strings.ToLower(rand.Text()[:10])
	s := &Shop{Settings: Must(config.Load()), URL: Must(testkit.CopyDatabase(ctx, ServerURL, name, template))}
	Must(s, config.Fill(&s.Order))
	s.Settings.Brokers = Brokers
	s.Settings.TopicPrefix = name
	s.Settings.Partitions = 2
	s.Settings.URL = s.URL
	s.Settings.HTTPAddr = "127.0.0.1:0"
	s.Settings.Backoff = 20 * time.Millisecond
	return s
}

func (s *Shop) Consumer(name string) consumers.Consumer {
	switch name {
	case "order":
		return order.New(new(s.Order))
	case "inventory":
		return inventory.New()
	case "payment":
		return payment.New(new(s.Payment))
	}
	panic("no participant is called " + name)
}

// Worker is a copy that runs in this process.
type Worker struct {
	*testing.T
	Addr string
	Stop func()

	mu  sync.Mutex
	log bytes.Buffer
}

func (w *Worker) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}

func (w *Worker) Logged() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.String()
}

func (s *Shop) RunWorker(c consumers.Consumer) *Worker {
	w := &Worker{T: s.T}
	listening := make(chan string, 1)
	setup := c.Setup
	c.Setup = func(running *consumers.Worker) error {
		listening <- running.Addr()
		if setup != nil {
			return setup(running)
		}
		return nil
	}
	running := Must(consumers.NewWorker(c, s.Settings, slog.New(slog.NewTextHandler(w, nil))))
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- running.Run(ctx) }()
	w.Addr = <-listening
	w.Stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.Error(err)
		}
	})
	s.Cleanup(func() {
		w.Stop()
		if s.Failed() {
			s.Logf("%s logged:\n%.3000s", c.Name, w.Logged())
		}
	})
	return w
}

// Start runs a copy of each named participant, or of all three.
func (s *Shop) Start(names ...string) map[string]*Worker {
	if names == nil {
		names = []string{"order", "inventory", "payment"}
	}
	workers := map[string]*Worker{}
	for _, name := range names {
		workers[name] = s.RunWorker(s.Consumer(name))
	}
	return workers
}

func (s *Shop) Deployment(env ...string) testkit.Deployment {
	return testkit.Deployment{Bin: Must(Binaries()), Logs: s.TempDir(), Env: append([]string{
		"RONDO_KAFKA_BROKERS=" + strings.Join(s.Settings.Brokers, ","),
		"RONDO_TOPIC_PREFIX=" + s.Settings.TopicPrefix,
		"RONDO_DATABASE_URL=" + s.Settings.URL,
	}, env...)}
}

// Spawn runs a shipped binary.
func (s *Shop) Spawn(service string, env ...string) *testkit.Process {
	p := Must(s.Deployment(env...).Start(context.Background(), service))
	s.Cleanup(func() { p.End(syscall.SIGKILL) })
	return p
}

func (w *Worker) Request(method, path, body string, headers ...string) (*http.Response, string) {
	request := Must(http.NewRequestWithContext(w.Context(), method, "http://"+w.Addr+path, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	Check(w.T, err)
	defer response.Body.Close()
	return response, string(Must(io.ReadAll(response.Body)))
}

func (w *Worker) Get(path string) string {
	_, body := w.Request(http.MethodGet, path, "")
	return body
}

func (w *Worker) AwaitReadiness(part string) {
	w.Helper()
	Until(w.T, "/readyz to say "+part, func() (bool, string) {
		said := w.Get("/readyz")
		if part == "ok" {
			return said == "ok\n", said
		}
		return strings.Contains(said, part), said
	})
}

// Counted sums rondo_messages_total over the types.
func (w *Worker) Counted(outcome string) (sum int) {
	for line := range strings.Lines(w.Get("/metrics")) {
		if strings.HasPrefix(line, "rondo_messages_total") && strings.Contains(line, `outcome="`+outcome+`"`) {
			sum += Must(strconv.Atoi(strings.Fields(line)[1]))
		}
	}
	return sum
}

func (w *Worker) AwaitCount(outcome string, want int) {
	w.Helper()
	Until(w.T, fmt.Sprint(want, " ", outcome), func() (bool, string) {
		got := w.Counted(outcome)
		return got == want, strconv.Itoa(got)
	})
}

// Until waits on a condition, which also says what it saw.
func Until(t *testing.T, what string, holds func() (bool, string)) {
	t.Helper()
	var saw string
	if err := testkit.Until(t.Context(), *Patience, what, func() (done bool, _ error) {
		done, saw = holds()
		return done, nil
	}); err != nil {
		t.Fatalf("%v; last saw:\n%.3000s", err, saw)
	}
}

// Connect finds the participants' own tables by name. Those that every consumer has need their schema.
func (s *Shop) Connect() *pgx.Conn {
	config := Must(pgx.ParseConfig(s.URL))
	config.RuntimeParams["search_path"] = "rondo_tally, rondo_order, rondo_inventory, rondo_payment"
	config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	conn, err := pgx.ConnectConfig(s.Context(), config)
	Check(s.T, err)
	return conn
}

// SQL returns the last statement's rows as text: columns between spaces, and rows between commas.
func (s *Shop) SQL(statements string) string {
	s.Helper()
	conn := s.Connect()
	defer conn.Close(s.Context())
	return s.SQLOn(conn, statements)
}

func (s *Shop) SQLOn(conn *pgx.Conn, statements string) string {
	s.Helper()
	results, err := conn.PgConn().Exec(s.Context(), statements).ReadAll()
	Check(s.T, err)
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, strings.TrimSpace(string(bytes.Join(row, []byte(" ")))))
	}
	return strings.Join(rows, ", ")
}

func (s *Shop) Want(query, rows string) {
	s.Helper()
	Equal(s.T, query, s.SQL(query), rows)
}

func (s *Shop) Await(query, rows string) {
	s.Helper()
	conn := s.Connect()
	defer conn.Close(s.Context())
	Until(s.T, query+" to give "+rows, func() (bool, string) {
		got := s.SQLOn(conn, query)
		return got == rows, got
	})
}

// Exit runs the operator's command, and returns all that it printed.
func (s *Shop) Exit(want int, input string, args ...string) string {
	s.Helper()
	code, output := s.Try(input, args...)
	if code != want {
		s.Fatalf("rondo %s: exit code %d, want %d:\n%s", strings.Join(args, " "), code, want, output)
	}
	return output
}

func (s *Shop) Try(input string, args ...string) (code int, output string) {
	var out strings.Builder
	code = cli.Run(s.Context(), args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &out}, Given(s.Settings))
	return code, out.String()
}

func (s *Shop) Rondo(line string) string {
	s.Helper()
	return s.Exit(0, "", strings.Fields(line)...)
}

func (s *Shop) RondoFails(code int, line string) string {
	s.Helper()
	return s.Exit(code, "", strings.Fields(line)...)
}

func Given(settings config.Settings) func() (config.Settings, error) {
	return func() (config.Settings, error) { return settings, nil }
}

// LetLoopsComeRound gives a worker's polls and offset commits, which come each second, their chance to do wrong.
func LetLoopsComeRound() { time.Sleep(3 * time.Second) }
