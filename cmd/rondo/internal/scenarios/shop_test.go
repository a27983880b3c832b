package scenarios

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

// shop is one test's deployment. Its methods fail the test.
type shop struct {
	*testing.T
	settings config.Settings
	order    order.Settings
	payment  payment.Settings
	url      string // the test's own way to the database
}

// newShop returns a migrated deployment with no worker running. Changes come before the migration.
func newShop(t *testing.T, changes ...func(*shop)) *shop {
	s := shopFrom(t, migratedTemplate, changes)
	s.migrate(t.Context())
	return s
}

func (s *shop) migrate(ctx context.Context) {
	all := []consumers.Consumer{s.consumer("order"), s.consumer("inventory"), s.consumer("payment"), tally(nil)}
	must(consumers.Migrate(ctx, s.settings, io.Discard, all...))
}

// migratedTemplate names a database with the tables, and no consumer's row yet. A copy of it is far quicker than the migrations.
var migratedTemplate = sync.OnceValue(func() string {
	ctx := context.Background()
	s := unusedShop(ctx, emptyTemplate())
	s.migrate(ctx)
	conn := must(pgx.Connect(ctx, s.url))
	defer conn.Close(ctx)
	for _, name := range append([]string{"tally"}, participants...) {
		must(conn.Exec(ctx, `DELETE FROM rondo_`+name+`.rondo_consumer`))
	}
	must(conn.Exec(ctx, `VACUUM FREEZE`))
	return conn.Config().Database
})

func emptyTemplate() string { return "template1" }

func bareShop(t *testing.T, changes ...func(*shop)) *shop { return shopFrom(t, emptyTemplate, changes) }

func shopFrom(t *testing.T, template func() string, changes []func(*shop)) *shop {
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

func unusedShop(ctx context.Context, template string) *shop {
	name := "t" + strings.ToLower(rand.Text()[:10])
	s := &shop{settings: must(config.Load()), url: must(testkit.CopyDatabase(ctx, serverURL, name, template))}
	must(s, config.Fill(&s.order))
	s.settings.Brokers = brokers
	s.settings.TopicPrefix = name
	s.settings.Partitions = 2
	s.settings.URL = s.url
	s.settings.HTTPAddr = "127.0.0.1:0"
	s.settings.Backoff = 20 * time.Millisecond
	return s
}

func (s *shop) consumer(name string) consumers.Consumer {
	switch name {
	case "order":
		return order.New(new(s.order))
	case "inventory":
		return inventory.New()
	case "payment":
		return payment.New(new(s.payment))
	}
	panic("no participant is called " + name)
}

// worker is a copy that runs in this process.
type worker struct {
	*testing.T
	addr string
	stop func()

	mu  sync.Mutex
	log bytes.Buffer
}

func (w *worker) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.Write(line)
}

func (w *worker) logged() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.log.String()
}

func (s *shop) run(c consumers.Consumer) *worker {
	w := &worker{T: s.T}
	listening := make(chan string, 1)
	setup := c.Setup
	c.Setup = func(running *consumers.Worker) error {
		listening <- running.Addr()
		if setup != nil {
			return setup(running)
		}
		return nil
	}
	running := must(consumers.NewWorker(c, s.settings, slog.New(slog.NewTextHandler(w, nil))))
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- running.Run(ctx) }()
	w.addr = <-listening
	w.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.Error(err)
		}
	})
	s.Cleanup(func() {
		w.stop()
		if s.Failed() {
			s.Logf("%s logged:\n%.3000s", c.Name, w.logged())
		}
	})
	return w
}

// start runs a copy of each named participant, or of all three.
func (s *shop) start(names ...string) map[string]*worker {
	if names == nil {
		names = []string{"order", "inventory", "payment"}
	}
	workers := map[string]*worker{}
	for _, name := range names {
		workers[name] = s.run(s.consumer(name))
	}
	return workers
}

func (s *shop) deployment(env ...string) testkit.Deployment {
	return testkit.Deployment{Bin: must(binaries()), Logs: s.TempDir(), Env: append([]string{
		"RONDO_KAFKA_BROKERS=" + strings.Join(s.settings.Brokers, ","),
		"RONDO_TOPIC_PREFIX=" + s.settings.TopicPrefix,
		"RONDO_DATABASE_URL=" + s.settings.URL,
	}, env...)}
}

// spawn runs a shipped binary.
func (s *shop) spawn(service string, env ...string) *testkit.Process {
	p := must(s.deployment(env...).Start(context.Background(), service))
	s.Cleanup(func() { p.End(syscall.SIGKILL) })
	return p
}

func (w *worker) request(method, path, body string, headers ...string) (*http.Response, string) {
	request := must(http.NewRequestWithContext(w.Context(), method, "http://"+w.addr+path, strings.NewReader(body)))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultClient.Do(request)
	check(w.T, err)
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body)))
}

func (w *worker) get(path string) string {
	_, body := w.request(http.MethodGet, path, "")
	return body
}

func (w *worker) awaitReadiness(part string) {
	w.Helper()
	until(w.T, "/readyz to say "+part, func() (bool, string) {
		said := w.get("/readyz")
		if part == "ok" {
			return said == "ok\n", said
		}
		return strings.Contains(said, part), said
	})
}

// counted sums rondo_messages_total over the types.
func (w *worker) counted(outcome string) (sum int) {
	for line := range strings.Lines(w.get("/metrics")) {
		if strings.HasPrefix(line, "rondo_messages_total") && strings.Contains(line, `outcome="`+outcome+`"`) {
			sum += must(strconv.Atoi(strings.Fields(line)[1]))
		}
	}
	return sum
}

func (w *worker) awaitCount(outcome string, want int) {
	w.Helper()
	until(w.T, fmt.Sprint(want, " ", outcome), func() (bool, string) {
		got := w.counted(outcome)
		return got == want, strconv.Itoa(got)
	})
}

// until waits on a condition, which also says what it saw.
func until(t *testing.T, what string, holds func() (bool, string)) {
	t.Helper()
	var saw string
	if err := testkit.Until(t.Context(), *patience, what, func() (done bool, _ error) {
		done, saw = holds()
		return done, nil
	}); err != nil {
		t.Fatalf("%v; last saw:\n%.3000s", err, saw)
	}
}

// connect finds the participants' own tables by name. Those that every consumer has need their schema.
func (s *shop) connect() *pgx.Conn {
	config := must(pgx.ParseConfig(s.url))
	config.RuntimeParams["search_path"] = "rondo_tally, rondo_order, rondo_inventory, rondo_payment"
	config.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	conn, err := pgx.ConnectConfig(s.Context(), config)
	check(s.T, err)
	return conn
}

// sql returns the last statement's rows as text: columns between spaces, and rows between commas.
func (s *shop) sql(statements string) string {
	s.Helper()
	conn := s.connect()
	defer conn.Close(s.Context())
	return s.sqlOn(conn, statements)
}

func (s *shop) sqlOn(conn *pgx.Conn, statements string) string {
	s.Helper()
	results, err := conn.PgConn().Exec(s.Context(), statements).ReadAll()
	check(s.T, err)
	var rows []string
	for _, row := range results[len(results)-1].Rows {
		rows = append(rows, strings.TrimSpace(string(bytes.Join(row, []byte(" ")))))
	}
	return strings.Join(rows, ", ")
}

func (s *shop) want(query, rows string) {
	s.Helper()
	equal(s.T, query, s.sql(query), rows)
}

func (s *shop) await(query, rows string) {
	s.Helper()
	conn := s.connect()
	defer conn.Close(s.Context())
	until(s.T, query+" to give "+rows, func() (bool, string) {
		got := s.sqlOn(conn, query)
		return got == rows, got
	})
}

// exit runs the operator's command, and returns all that it printed.
func (s *shop) exit(want int, input string, args ...string) string {
	s.Helper()
	code, output := s.try(input, args...)
	if code != want {
		s.Fatalf("rondo %s: exit code %d, want %d:\n%s", strings.Join(args, " "), code, want, output)
	}
	return output
}

func (s *shop) try(input string, args ...string) (code int, output string) {
	var out strings.Builder
	code = cli.Run(s.Context(), args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &out}, given(s.settings))
	return code, out.String()
}

func (s *shop) rondo(line string) string {
	s.Helper()
	return s.exit(0, "", strings.Fields(line)...)
}

func (s *shop) rondoFails(code int, line string) string {
	s.Helper()
	return s.exit(code, "", strings.Fields(line)...)
}

func given(settings config.Settings) func() (config.Settings, error) {
	return func() (config.Settings, error) { return settings, nil }
}

// letLoopsComeRound gives a worker's polls and offset commits, which come each second, their chance to do wrong.
func letLoopsComeRound() { time.Sleep(3 * time.Second) }
