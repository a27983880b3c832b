package deploy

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

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit"
)

func TestBadSettingsAreAllReportedWithoutSecrets(t *testing.T) {
	d := Shipped(t, "RONDO_ORDER_DATABASE_URL=postgres://u:hunter2@h:port/d", "RONDO_BATCH_SIZE=hunter2", "RONDO_ORDER_TIMEOUT=5", "RONDO_RETRY_ATTEMPTS=0",
		"RONDO_KAFKA_SASL_PASSWORD=hunter2", "RONDO_API_TOKEN_FILE=hunter2", "RONDO_KAFKA_TLS_CA_FILE=/no/such", "RONDO_TOPIC_PREFIX=", "RONDO_LOG_LEVEL=")
	_, err := testkit.Output(d.Command(t.Context(), "order-worker"))
	said := fmt.Sprint(err)
	Contains(t, said, "exit status 2", "RONDO_ORDER_DATABASE_URL:", "RONDO_BATCH_SIZE:", "RONDO_ORDER_TIMEOUT:", "RONDO_RETRY_ATTEMPTS:",
		"RONDO_KAFKA_SASL_PASSWORD:", "RONDO_API_TOKEN_FILE:", "RONDO_KAFKA_TLS_CA_FILE:", "RONDO_KAFKA_BROKERS:")
	for _, unwanted := range []string{"hunter2", "RONDO_TOPIC_PREFIX", "RONDO_LOG_LEVEL"} { // empty means the default
		if strings.Contains(said, unwanted) {
			t.Errorf("%q in:\n%s", unwanted, said)
		}
	}
}

func TestHelpAndManualCoverEverySetting(t *testing.T) {
	d := Shipped(t)
	var help string
	for _, program := range []string{"order-worker", "inventory-worker", "payment-worker", "notify-worker", "step-worker", "rondo"} {
		help += Must(testkit.Output(d.Command(t.Context(), program, "--help")))
		Contains(t, Must(testkit.Output(d.Command(t.Context(), program, "--version"))), program+" ")
	}
	all := Must(testkit.Output(d.Command(t.Context(), "rondo", "settings")))
	var table string
	own := []config.Spec{&config.Settings{}, &order.Settings{}, &payment.Settings{}, &notify.Settings{}, &step.Settings{}}
	for _, v := range config.Variables(own...) {
		if strings.Contains(table, "| `"+v.Name+"`") { // several workers take the route
			continue
		}
		Contains(t, help, v.Name, v.Meaning)
		Equal(t, "times that `rondo settings` explains "+v.Name, strings.Count(all, v.Meaning+"\n"), 1)
		table += fmt.Sprintf("| `%s`%s | %s | %s |\n", v.Name, map[bool]string{true: " (secret)"}[v.Secret], v.Default, strings.ReplaceAll(v.Meaning, "<", `\<`))
	}
	if !strings.Contains(ProjectFile("docs/operating/settings.md"), "|---|\n"+table+"\n") {
		t.Errorf("the table in docs/operating/settings.md should be:\n%s", table)
	}
}

func TestWorkersLinkNoOperatorCodeOrEmbeddedStack(t *testing.T) {
	t.Parallel()
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "./cmd/order-worker", "./cmd/inventory-worker", "./cmd/payment-worker", "./cmd/notify-worker")
	list.Dir = testkit.Root()
	linked := Must(testkit.Output(list))
	Contains(t, linked, "segmentio/kafka-go")
	// Of franz-go they need only its codec of the protocol, and neither its client nor its fake broker.
	for _, unwanted := range []string{"pkg/kgo", "pkg/kfake", "embedded-postgres", "internal/lab/", "cmd/rondo/internal/"} {
		Equal(t, unwanted, strings.Contains(linked, unwanted), false)
	}
}

func TestWrongArgumentsAreAnsweredWithTheUsage(t *testing.T) {
	s := BareShop(t)
	Contains(t, s.RondoFails(2, "pause order payment"), "Usage: rondo pause [flags]")
	Contains(t, s.RondoFails(2, "order explain"), "Usage: rondo order explain ID [flags]")
}

func TestSecretCanComeFromAFile(t *testing.T) {
	s := NewShop(t)
	file := filepath.Join(t.TempDir(), "url")
	Check(t, os.WriteFile(file, []byte(s.URL+"\n"), 0o600))
	Check(t, s.Spawn("payment", "RONDO_DATABASE_URL=", "RONDO_PAYMENT_DATABASE_URL_FILE="+file).Ready(t.Context()))
}

func TestMigrateTwiceAtOnceAndWarn(t *testing.T) {
	s := BareShop(t)
	var both sync.WaitGroup
	var codes [2]int
	var said [2]string
	for i := range said {
		both.Go(func() { codes[i], said[i] = s.Try("", "migrate") })
	}
	both.Wait()
	Equal(t, fmt.Sprint(said), codes, [2]int{})
	Equal(t, "migrations of order", strings.Count(said[0]+said[1], "order: applied"), 1)
	Contains(t, s.Rondo("migrate"), "payment: tables are up to date", "0 created, 14 already there", "order.events: one replica")
}

func TestUpgradeWaitsForItsMigrationWhichGivesWayToTraffic(t *testing.T) {
	s := NewShop(t)
	next := Tally(nil)
	next.Migrations.(fstest.MapFS)["002.sql"] = &fstest.MapFile{Data: []byte(`ALTER TABLE effects ADD more text`)}
	w := s.RunWorker(next)
	w.AwaitReadiness("lacks migration service/002.sql: run `rondo migrate`")
	busy := s.Connect()
	s.SQLOn(busy, `BEGIN; SELECT FROM effects`)
	_, err := consumers.Migrate(t.Context(), s.Settings, io.Discard, next)
	Contains(t, fmt.Sprint(err), "gave way to a long transaction")
	busy.Close(t.Context())
	Must(consumers.Migrate(t.Context(), s.Settings, io.Discard, next))
	w.AwaitReadiness("ok")
	s.RunWorker(Tally(nil)).AwaitReadiness("ok") // the older version still runs on the newer schema
}

func TestDatabasePerServiceUnderARoleWithoutSuperuserRights(t *testing.T) {
	s := NewShop(t, func(s *Shop) {
		role := s.Settings.TopicPrefix
		s.SQL(`CREATE ROLE ` + role + ` LOGIN PASSWORD 'secret'`)
		s.Settings.ByService = map[string]string{}
		for _, name := range []string{"order", "inventory", "payment"} {
			s.Settings.ByService[name] = testkit.Rewrite(Must(testkit.NewDatabase(t.Context(), ServerURL, role+name)), func(u *url.URL) { u.User = url.UserPassword(role, "secret") })
			s.SQL(`GRANT CREATE ON DATABASE ` + role + name + ` TO ` + role)
		}
	})
	s.Start()
	runsASaga(s)
}

// runsASaga drives running workers by the command line alone.
func runsASaga(s *Shop) {
	s.Exit(0, "sku,quantity\na,2\n", "stock", "import", "-", "--wait")
	s.Exit(0, "customer_id,amount,currency\nc,10,GBP\n", "account", "import", "-", "--wait")
	Contains(s.T, s.Exit(0, OrderHeader+"1,c,a,1,5,GBP\n2,x,a,1,5,GBP\n", "order", "import", "-", "--wait"), "1 confirmed, 1 payment_declined")
	s.Write(events.Record{Topic: events.PaymentCommands, Key: []byte("k")})
	Until(s.T, "a dead letter", func() (bool, string) { return strings.Contains(s.Rondo("dlq tail"), "undecodable"), "" })
	Contains(s.T, s.RondoFails(1, "dlq redrive --all --execute --wait"), "1 failed again")
	s.Rondo("dlq abandon --all --execute --reason test")
	for _, command := range []string{
		"replay --consumer order --from-beginning --execute --wait", "pause inventory", "offsets reset --consumer inventory --to-earliest --execute",
		"resume inventory", "recover payment --wait", "order explain 2", "offsets show", "reconcile", "status",
	} {
		s.Rondo(command)
	}
}

func TestDemoTellsItsStoryAndLeavesNothing(t *testing.T) {
	scratch := Must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(scratch)
	Check(t, os.Chmod(scratch, 0o755))
	d := Shipped(t, "TMPDIR="+scratch)
	story, err := d.Rondo(t.Context(), "demo")
	Check(t, err)
	Contains(t, story, "Order A-1 is CONFIRMED", "released 2 units", "has seen 2 copies", "LANTERN  7", "contradiction", "the books agree")
	Contains(t, story, "Order E-1 is CANCELLED (refused by fraud: the account was reported stolen)", "released 4 units")
	Equal(t, "files left", len(Must(os.ReadDir(scratch))), 0)

	files := []string{"demo"}
	for name, content := range map[string]string{"orders": OrderHeader + "1,c,a,2,2.55,GBP\n2,,a,1,1,GBP\n", "stock": "sku,quantity\na,5", "accounts": "customer_id,amount,currency\nc,9,GBP"} {
		files = append(files, "--"+name, filepath.Join(t.TempDir(), name))
		Check(t, os.WriteFile(files[len(files)-1], []byte(content), 0o600))
	}
	Contains(t, Must(d.Rondo(t.Context(), files...)), "Skipped 1 order", "Sold 2 units, with 0 left reserved. Captured GBP 5.10.")
}

func TestDevKeepsItsDataAndStopsOnInterrupt(t *testing.T) {
	data := Must(os.MkdirTemp("", "rondo"))
	defer os.RemoveAll(data)
	d := Shipped(t, "RONDO_HTTP_ADDR=127.0.0.1:0")
	for _, want := range []string{"Sent order", "already placed"} {
		dev := d.Command(context.Background(), "rondo", "dev", "--data", data)
		printed := bufio.NewScanner(Must(dev.StdoutPipe()))
		Check(t, dev.Start())
		defer dev.Process.Kill() //nolint:errcheck // only if the test fails first
		shell := testkit.Deployment{Bin: d.Bin}
		for len(shell.Env) < 2 && printed.Scan() {
			shell.Env = append(shell.Env, strings.NewReplacer("export ", "", "'", "").Replace(printed.Text()))
		}
		said, err := shell.Rondo(t.Context(), strings.Fields("order place --id A --customer c --currency GBP --line a=1@1 --wait")...)
		Check(t, err)
		Contains(t, said, want, "out_of_stock")
		Until(t, "the notice", func() (bool, string) {
			story := Must(shell.Rondo(t.Context(), "order", "explain", "A"))
			return strings.Contains(story, "sent the notice"), story
		})
		Contains(t, Must(shell.Rondo(t.Context(), "replay", "--consumer", "order", "--from-beginning")), "2 would be skipped")
		Check(t, dev.Process.Signal(syscall.SIGINT))
		Check(t, dev.Wait())
		_, database, _ := strings.Cut(shell.Env[1], "=")
		if conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", Must(url.Parse(database)).Host); err == nil {
			conn.Close()
			t.Fatal("PostgreSQL is still running")
		}
	}
}
