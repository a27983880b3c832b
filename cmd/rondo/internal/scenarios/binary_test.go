package scenarios

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit"
)

func shipped(t *testing.T, env ...string) testkit.Deployment {
	t.Parallel()
	return testkit.Deployment{Bin: must(binaries()), Env: env}
}

func TestBadSettingsAreAllReportedWithoutSecrets(t *testing.T) {
	d := shipped(t, "RONDO_ORDER_DATABASE_URL=postgres://u:hunter2@h:port/d", "RONDO_BATCH_SIZE=hunter2", "RONDO_ORDER_TIMEOUT=5", "RONDO_RETRY_ATTEMPTS=0",
		"RONDO_KAFKA_SASL_PASSWORD=hunter2", "RONDO_API_TOKEN_FILE=hunter2", "RONDO_KAFKA_TLS_CA_FILE=/no/such", "RONDO_TOPIC_PREFIX=", "RONDO_LOG_LEVEL=")
	_, err := testkit.Output(d.Command(t.Context(), "order-worker"))
	said := fmt.Sprint(err)
	contains(t, said, "exit status 2", "RONDO_ORDER_DATABASE_URL:", "RONDO_BATCH_SIZE:", "RONDO_ORDER_TIMEOUT:", "RONDO_RETRY_ATTEMPTS:",
		"RONDO_KAFKA_SASL_PASSWORD:", "RONDO_API_TOKEN_FILE:", "RONDO_KAFKA_TLS_CA_FILE:", "RONDO_KAFKA_BROKERS:")
	for _, unwanted := range []string{"hunter2", "RONDO_TOPIC_PREFIX", "RONDO_LOG_LEVEL"} { // empty means the default
		if strings.Contains(said, unwanted) {
			t.Errorf("%q in:\n%s", unwanted, said)
		}
	}
}

func TestHelpAndManualCoverEverySetting(t *testing.T) {
	d := shipped(t)
	var help string
	for _, program := range []string{"order-worker", "inventory-worker", "payment-worker", "notify-worker", "step-worker", "rondo"} {
		help += must(testkit.Output(d.Command(t.Context(), program, "--help")))
		contains(t, must(testkit.Output(d.Command(t.Context(), program, "--version"))), program+" ")
	}
	all := must(testkit.Output(d.Command(t.Context(), "rondo", "settings")))
	var table string
	own := []config.Spec{&config.Settings{}, &order.Settings{}, &payment.Settings{}, &notify.Settings{}, &step.Settings{}}
	for _, v := range config.Variables(own...) {
		if strings.Contains(table, "| `"+v.Name+"`") { // several workers take the route
			continue
		}
		contains(t, help, v.Name, v.Meaning)
		equal(t, "times that `rondo settings` explains "+v.Name, strings.Count(all, v.Meaning+"\n"), 1)
		table += fmt.Sprintf("| `%s`%s | %s | %s |\n", v.Name, map[bool]string{true: " (secret)"}[v.Secret], v.Default, strings.ReplaceAll(v.Meaning, "<", `\<`))
	}
	if !strings.Contains(projectFile("docs/operating/settings.md"), "|---|\n"+table+"\n") {
		t.Errorf("the table in docs/operating/settings.md should be:\n%s", table)
	}
}

func TestWorkersLinkNoOperatorCodeOrEmbeddedStack(t *testing.T) {
	t.Parallel()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "./cmd/order-worker", "./cmd/inventory-worker", "./cmd/payment-worker", "./cmd/notify-worker")
	list.Dir = testkit.Root()
	linked := must(testkit.Output(list))
	contains(t, linked, "segmentio/kafka-go")
	// Of franz-go they need only its codec of the protocol, and neither its client nor its fake broker.
	for _, unwanted := range []string{"pkg/kgo", "pkg/kfake", "embedded-postgres", "internal/lab/", "cmd/rondo/internal/"} {
		equal(t, unwanted, strings.Contains(linked, unwanted), false)
	}
}

func TestWrongArgumentsAreAnsweredWithTheUsage(t *testing.T) {
	s := bareShop(t)
	contains(t, s.rondoFails(2, "pause order payment"), "Usage: rondo pause [flags]")
	contains(t, s.rondoFails(2, "order explain"), "Usage: rondo order explain ID [flags]")
}

func TestSecretCanComeFromAFile(t *testing.T) {
	s := newShop(t)
	file := filepath.Join(t.TempDir(), "url")
	check(t, os.WriteFile(file, []byte(s.url+"\n"), 0o600))
	check(t, s.spawn("payment", "RONDO_DATABASE_URL=", "RONDO_PAYMENT_DATABASE_URL_FILE="+file).Ready(t.Context()))
}

func TestMigrateTwiceAtOnceAndWarn(t *testing.T) {
	s := bareShop(t)
	var both sync.WaitGroup
	var codes [2]int
	var said [2]string
	for i := range said {
		both.Go(func() { codes[i], said[i] = s.try("", "migrate") })
	}
	both.Wait()
	equal(t, fmt.Sprint(said), codes, [2]int{})
	equal(t, "migrations of order", strings.Count(said[0]+said[1], "order: applied"), 1)
	contains(t, s.rondo("migrate"), "payment: tables are up to date", "0 created, 14 already there", "order.events: one replica")
}

func TestUpgradeWaitsForItsMigrationWhichGivesWayToTraffic(t *testing.T) {
	s := newShop(t)
	next := tally(nil)
	next.Migrations.(fstest.MapFS)["002.sql"] = &fstest.MapFile{Data: []byte(`ALTER TABLE effects ADD more text`)}
	w := s.run(next)
	w.awaitReadiness("lacks migration service/002.sql: run `rondo migrate`")
	busy := s.connect()
	s.sqlOn(busy, `BEGIN; SELECT FROM effects`)
	_, err := consumers.Migrate(t.Context(), s.settings, io.Discard, next)
	contains(t, fmt.Sprint(err), "gave way to a long transaction")
	busy.Close(t.Context())
	must(consumers.Migrate(t.Context(), s.settings, io.Discard, next))
	w.awaitReadiness("ok")
	s.run(tally(nil)).awaitReadiness("ok") // the older version still runs on the newer schema
}

func TestDatabasePerServiceUnderARoleWithoutSuperuserRights(t *testing.T) {
	s := newShop(t, func(s *shop) {
		role := s.settings.TopicPrefix
		s.sql(`CREATE ROLE ` + role + ` LOGIN PASSWORD 'secret'`)
		s.settings.ByService = map[string]string{}
		for _, name := range []string{"order", "inventory", "payment"} {
			s.settings.ByService[name] = testkit.Rewrite(must(testkit.NewDatabase(t.Context(), serverURL, role+name)), func(u *url.URL) { u.User = url.UserPassword(role, "secret") })
			s.sql(`GRANT CREATE ON DATABASE ` + role + name + ` TO ` + role)
		}
	})
	s.start()
	s.runsASaga()
}

// runsASaga drives running workers by the command line alone.
func (s *shop) runsASaga() {
	s.exit(0, "sku,quantity\na,2\n", "stock", "import", "-", "--wait")
	s.exit(0, "customer_id,amount,currency\nc,10,GBP\n", "account", "import", "-", "--wait")
	contains(s.T, s.exit(0, orderHeader+"1,c,a,1,5,GBP\n2,x,a,1,5,GBP\n", "order", "import", "-", "--wait"), "1 confirmed, 1 payment_declined")
	s.write(events.Record{Topic: events.PaymentCommands, Key: []byte("k")})
	until(s.T, "a dead letter", func() (bool, string) { return strings.Contains(s.rondo("dlq tail"), "undecodable"), "" })
	contains(s.T, s.rondoFails(1, "dlq redrive --all --execute --wait"), "1 failed again")
	s.rondo("dlq abandon --all --execute --reason test")
	for _, command := range []string{
		"replay --consumer order --from-beginning --execute --wait", "pause inventory", "offsets reset --consumer inventory --to-earliest --execute",
		"resume inventory", "recover payment --wait", "order explain 2", "offsets show", "reconcile", "status",
	} {
		s.rondo(command)
	}
}

func TestDemoTellsItsStoryAndLeavesNothing(t *testing.T) {
	scratch := must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(scratch)
	check(t, os.Chmod(scratch, 0o755))
	d := shipped(t, "TMPDIR="+scratch)
	story, err := d.Rondo(t.Context(), "demo")
	check(t, err)
	contains(t, story, "Order A-1 is CONFIRMED", "released 2 units", "has seen 2 copies", "LANTERN  7", "contradiction", "the books agree")
	contains(t, story, "Order E-1 is CANCELLED (refused by fraud: the account was reported stolen)", "released 4 units")
	equal(t, "files left", len(must(os.ReadDir(scratch))), 0)

	files := []string{"demo"}
	for name, content := range map[string]string{"orders": orderHeader + "1,c,a,2,2.55,GBP\n2,,a,1,1,GBP\n", "stock": "sku,quantity\na,5", "accounts": "customer_id,amount,currency\nc,9,GBP"} {
		files = append(files, "--"+name, filepath.Join(t.TempDir(), name))
		check(t, os.WriteFile(files[len(files)-1], []byte(content), 0o600))
	}
	contains(t, must(d.Rondo(t.Context(), files...)), "Skipped 1 order", "Sold 2 units, with 0 left reserved. Captured GBP 5.10.")
}

func TestDevKeepsItsDataAndStopsOnInterrupt(t *testing.T) {
	data := must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	d := shipped(t, "RONDO_HTTP_ADDR=127.0.0.1:0")
	for _, want := range []string{"Sent order", "already placed"} {
		dev := d.Command(context.Background(), "rondo", "dev", "--data", data)
		printed := bufio.NewScanner(must(dev.StdoutPipe()))
		check(t, dev.Start())
		defer dev.Process.Kill() //nolint:errcheck // only if the test fails first
		shell := testkit.Deployment{Bin: d.Bin}
		for len(shell.Env) < 2 && printed.Scan() {
			shell.Env = append(shell.Env, strings.NewReplacer("export ", "", "'", "").Replace(printed.Text()))
		}
		said, err := shell.Rondo(t.Context(), strings.Fields("order place --id A --customer c --currency GBP --line a=1@1 --wait")...)
		check(t, err)
		contains(t, said, want, "out_of_stock")
		until(t, "the notice", func() (bool, string) {
			story := must(shell.Rondo(t.Context(), "order", "explain", "A"))
			return strings.Contains(story, "sent the notice"), story
		})
		contains(t, must(shell.Rondo(t.Context(), "replay", "--consumer", "order", "--from-beginning")), "2 would be skipped")
		check(t, dev.Process.Signal(syscall.SIGINT))
		check(t, dev.Wait())
		_, database, _ := strings.Cut(shell.Env[1], "=")
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", must(url.Parse(database)).Host); err == nil {
			conn.Close()
			t.Fatal("PostgreSQL is still running")
		}
	}
}
