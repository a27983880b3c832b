//go:build deploy

// These tests need programs beyond Go: Java and Maven, OpenSSL, PgBouncer, Compose, promtool and kcat.

package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"

	"github.com/rondo/rondo/cmd/rondo/internal/doctor"
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers/notify"
	"github.com/rondo/rondo/consumers/order"
	"github.com/rondo/rondo/consumers/payment"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
)

func tool(t *testing.T, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = testkit.Root()
	output, err := testkit.Output(cmd)
	Check(t, err)
	return output
}

func TestDeployAlertRules(t *testing.T) {
	t.Parallel()
	tool(t, "promtool", "check", "config", "deploy/prometheus.yml")
	tool(t, "promtool", "test", "rules", "deploy/alerts_test.yml")
	// The dashboard's queries must parse too.
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, query := range regexp.MustCompile(`"expr": ("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(ProjectFile("deploy/dashboard.json"), -1) {
		rules += "  - {record: panel, expr: " + query[1] + "}\n"
	}
	file := filepath.Join(t.TempDir(), "rules.yml")
	Check(t, os.WriteFile(file, []byte(rules), 0o600))
	Contains(t, tool(t, "promtool", "check", "rules", "--lint=none", file), "12 rules")
}

// Each of the Compose file's own commands runs with its own variables, but for the addresses.
func TestDeployComposeFile(t *testing.T) {
	s := BareShop(t)
	var compose struct {
		Services map[string]struct {
			Build       *struct{}
			Command     []string
			Environment map[string]string
			Healthcheck *struct{}
			Ports       []struct {
				HostIP string `json:"host_ip"`
			}
		}
	}
	Check(t, json.Unmarshal([]byte(tool(t, "env", "RONDO_WEBHOOK_URL=http://127.0.0.1:9", "RONDO_WEBHOOK_SECRET=whsec_c2VjcmV0",
		"docker-compose", "--profile", "*", "config", "--format", "json")), &compose))
	known := config.Variables(&config.Settings{}, &order.Settings{}, &payment.Settings{}, &notify.Settings{})
	for _, name := range []string{"kafka", "postgres", "prometheus", "migrate", "order-worker", "inventory-worker", "payment-worker", "notify-worker"} {
		service := compose.Services[name]
		Equal(t, name+" has a health check", service.Healthcheck != nil, name != "migrate")
		for _, port := range service.Ports {
			Equal(t, name+" port", port.HostIP, "127.0.0.1")
		}
		if service.Build == nil {
			continue
		}
		var env []string
		for variable, value := range service.Environment {
			Equal(t, variable+" is known", slices.ContainsFunc(known, func(v config.Variable) bool { return v.Name == variable }), true)
			if !slices.Contains([]string{"RONDO_KAFKA_BROKERS", "RONDO_DATABASE_URL", "RONDO_HTTP_ADDR"}, variable) {
				env = append(env, variable+"="+value)
			}
		}
		if worker, isWorker := strings.CutSuffix(strings.Join(service.Command, " "), "-worker"); isWorker {
			Check(t, s.Spawn(worker, env...).Ready(t.Context()))
		} else {
			Must(testkit.Output(s.Deployment(env...).Command(t.Context(), service.Command[0], service.Command[1:]...)))
		}
	}
}

func TestDeployKcatLineOfTheManual(t *testing.T) {
	s := NewShop(t)
	s.Start("order")
	line := regexp.MustCompile(`(?m)^echo .*kcat .*$`).FindString(ProjectFile("docs/shop/messages.md"))
	tool(t, "sh", "-c", "RONDO_KAFKA_BROKERS="+Brokers[0]+"; "+strings.Replace(line, "rondo.order.commands", s.Topic(events.OrderCommands), 1))
	s.Await(`SELECT order_id, total FROM orders`, "A-1004 1530")
}

func TestDeployBehindPgBouncer(t *testing.T) {
	s := NewShop(t, func(s *Shop) {
		server, port, dir := Must(url.Parse(s.URL)), localstack.FreePort(0), t.TempDir()
		password, _ := server.User.Password()
		file := filepath.Join(dir, "pgbouncer.ini")
		// Few server connections and a reset after each transaction expose any use of session state.
		Check(t, os.WriteFile(file, fmt.Appendf(nil, "[databases]\n* = host=%s port=%s user=%s password='%s'\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\n"+
			"unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_reset_query_always = 1\n",
			server.Hostname(), server.Port(), server.User.Username(), cmp.Or(password, "none"), port), 0o600))
		bouncer := exec.CommandContext(context.Background(), "pgbouncer", file)
		if os.Geteuid() == 0 {
			bouncer.Args = append(bouncer.Args, "-u", "nobody")
		}
		exited := Must(localstack.Spawn(bouncer))
		t.Cleanup(func() {
			Check(t, bouncer.Process.Signal(syscall.SIGKILL))
			<-exited
		})
		s.Settings.URL = testkit.Rewrite(s.URL, func(u *url.URL) { u.Host = fmt.Sprint("127.0.0.1:", port) })
		Until(t, "PgBouncer", func() (bool, string) {
			code, said := s.Try("", "migrate")
			return code == 0, said
		})
	})
	s.Start()
	runsASaga(s)
}

// grant gives a principal the rights that the manual's table lists for a worker.
func grant(s *Shop, admin *kadm.Client, principal, worker string) {
	row := regexp.MustCompile(`(?m)^\| ` + worker + `-worker \|(.*)\|(.*)\|(.*)\|$`).FindStringSubmatch(ProjectFile("docs/operating/kafka.md"))
	for column, operation := range []kadm.ACLOperation{kadm.OpRead, kadm.OpWrite, kadm.OpRead} {
		var names []string
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row[column+1], -1) {
			names = append(names, s.Settings.TopicPrefix+"."+name[1])
		}
		acl := kadm.NewACLs().Allow("User:" + principal).ResourcePatternType(kadm.ACLPatternLiteral).Operations(operation)
		if column == 2 {
			acl.Groups(names...)
		} else {
			acl.Topics(names...)
		}
		for _, result := range Must(admin.CreateACLs(s.Context(), acl)) {
			Check(s.T, result.Err)
		}
	}
}

// Someone else makes the topics, on three brokers. Each worker has only its documented rights, and its own way to log in.
func TestDeployOnASecuredCluster(t *testing.T) {
	s := BareShop(t, OnDurablePostgres)
	cluster := &testkit.Kafka{Dir: filepath.Join(t.TempDir(), "kafka"), Port: 19592, Env: []string{"KAFKA_SECURE=1", testkit.QuickStart}}
	t.Cleanup(func() { cluster.Down(t.Context()) })
	Check(t, cluster.Up(t.Context(), 3))
	s.Settings.Brokers = cluster.Brokers
	admin := s.Admin()
	Until(t, "three brokers", func() (bool, string) { return len(Must(admin.ListBrokers(t.Context()))) == 3, "" })
	for _, topic := range []events.Topic{events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents, events.PaymentCommands, events.PaymentEvents} {
		Must(admin.CreateTopic(t.Context(), 3, 3, map[string]*string{"min.insync.replicas": new("1"), "cleanup.policy": new("compact,delete")}, s.Topic(topic)))
	}
	for user, mechanism := range map[string]kadm.ScramMechanism{"order": kadm.ScramSha512, "notify": kadm.ScramSha512, "operator": kadm.ScramSha256} {
		Check(t, Must(admin.AlterUserSCRAMs(t.Context(), nil, []kadm.UpsertSCRAM{{User: user, Mechanism: mechanism, Iterations: 4096, Password: "secret"}})).Error())
	}
	prefixed := kadm.NewACLs().Allow("User:operator").ResourcePatternType(kadm.ACLPatternPrefixed)
	Must(admin.CreateACLs(t.Context(), new(*prefixed).Topics(s.Topic("")).Operations(kadm.OpRead, kadm.OpWrite, kadm.OpCreate, kadm.OpDescribeConfigs)))
	Must(admin.CreateACLs(t.Context(), prefixed.Groups(s.Topic("")).Operations(kadm.OpRead)))

	open := s.Settings.Kafka
	login := func(mechanism, user string) {
		s.Settings.Kafka = open
		s.Settings.CAFile, s.Settings.Brokers = filepath.Join(cluster.Dir, "ca.pem"), []string{fmt.Sprint("127.0.0.1:", cluster.Port+2)}
		if s.Settings.SASLMechanism, s.Settings.SASLUsername, s.Settings.SASLPassword = mechanism, user, "secret"; mechanism == "" {
			s.Settings.Brokers = []string{fmt.Sprint("127.0.0.1:", cluster.Port+3)}
			s.Settings.CertFile, s.Settings.KeyFile = filepath.Join(cluster.Dir, "client.pem"), filepath.Join(cluster.Dir, "client.key")
		}
	}
	login("SCRAM-SHA-256", "operator")
	Until(t, "the operator's rights to spread", func() (bool, string) {
		code, said := s.Try("", "migrate")
		return code == 0, said
	})
	warnings := s.Rondo("migrate")
	Contains(t, warnings, "order.events: min.insync.replicas=1", "cleanup.policy=compact")
	Equal(t, "warnings about the topic that migrate made", strings.Count(warnings, "dead-letters"), 0)
	s.Diagnoses(doctor.Topics, "order.events: min.insync.replicas=1…cleanup.policy=compact")
	s.Settings.Kafka = open
	Equal(t, "its replicas", Must(s.Admin().ListTopics(t.Context()))[s.Topic(events.DeadLetters)].Partitions.NumReplicas(), 3)
	for topic := range Must(admin.ListTopics(t.Context())) {
		safe := []kadm.AlterConfig{{Name: "min.insync.replicas", Value: new("2")}, {Name: "cleanup.policy", Value: new("delete")}}
		Must(admin.AlterTopicConfigs(t.Context(), safe, topic))
	}

	for _, w := range [][3]string{{"order", "SCRAM-SHA-512", "order"}, {"inventory", "PLAIN", "plain"}, {"payment", "", "CN=client"}} {
		login(w[1], w[2])
		running := s.Start(w[0])[w[0]]
		running.AwaitReadiness("Authorization Failed")
		s.Diagnoses(doctor.ACL, "User:"+w[2]+" --operation Read --group…--operation Write --topic "+s.Topic(events.DeadLetters), w[0])
		grant(s, admin, w[2], w[0])
		running.AwaitReadiness("ok")
		Until(t, "the doctor to find only that it may not see the topics' settings", func() (bool, string) {
			_, said := s.Try("", "doctor", w[0])
			return strings.Contains(said, "0 problems and 0 warnings; 1 check could not be made"), said
		})
	}
	login("SCRAM-SHA-512", "notify")
	grant(s, admin, "notify", "notify")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	s.RunWorker(notify.New(&notify.Settings{URL: receiver.URL, Secret: "whsec_c2VjcmV0", RetryFor: time.Hour})).AwaitReadiness("ok")
	login("SCRAM-SHA-256", "operator")
	runsASaga(s)
	s.Await(`SELECT count(sent_at) FROM rondo_notify.notices`, "2")

	s.IsSound()
	s.IsSound("--operator")
	s.DiagnosesSignIns()
	onPort := func(offset int) []string { return []string{fmt.Sprint("127.0.0.1:", cluster.Port+offset)} }
	s.DiagnosesWith(func(c *config.Settings) { c.CAFile = "" }, doctor.TLS, "expects TLS…RONDO_KAFKA_TLS=true")
	s.DiagnosesWith(func(c *config.Settings) { c.Brokers = onPort(0) }, doctor.TLS, "use the port of a listener with TLS")
	s.DiagnosesWith(func(c *config.Settings) { c.Brokers, c.CAFile = onPort(0), "" }, doctor.SignIn, "this listener takes no SASL")
	s.DiagnosesWith(func(c *config.Settings) { c.Brokers, c.SASLMechanism = onPort(3), "" }, doctor.TLS, "RONDO_KAFKA_TLS_CERT_FILE")

	s.Settings.SASLPassword = "wrong"
	Contains(t, s.RondoFails(1, "dlq tail"), "SASL Authentication Failed")
	s.Settings.SASLPassword, s.Settings.CAFile, s.Settings.TLS = "secret", "", true
	Contains(t, s.RondoFails(1, "dlq tail"), "certificate signed by unknown authority")
}
