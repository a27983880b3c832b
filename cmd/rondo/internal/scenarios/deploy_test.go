//go:build deploy

// These tests need programs beyond Go: Java and Maven, OpenSSL, PgBouncer, Compose, promtool and kcat.

package scenarios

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
	check(t, err)
	return output
}

func TestDeployAlertRules(t *testing.T) {
	t.Parallel()
	tool(t, "promtool", "check", "config", "deploy/prometheus.yml")
	tool(t, "promtool", "test", "rules", "deploy/alerts_test.yml")
	// The dashboard's queries must parse too.
	rules := "groups:\n- name: dashboard\n  rules:\n"
	for _, query := range regexp.MustCompile(`"expr": ("(?:[^"\\]|\\.)*")`).FindAllStringSubmatch(projectFile("deploy/dashboard.json"), -1) {
		rules += "  - {record: panel, expr: " + query[1] + "}\n"
	}
	file := filepath.Join(t.TempDir(), "rules.yml")
	check(t, os.WriteFile(file, []byte(rules), 0o600))
	contains(t, tool(t, "promtool", "check", "rules", "--lint=none", file), "12 rules")
}

// Each of the Compose file's own commands runs with its own variables, but for the addresses.
func TestDeployComposeFile(t *testing.T) {
	s := bareShop(t)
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
	check(t, json.Unmarshal([]byte(tool(t, "env", "RONDO_WEBHOOK_URL=http://127.0.0.1:9", "RONDO_WEBHOOK_SECRET=whsec_c2VjcmV0",
		"docker-compose", "--profile", "*", "config", "--format", "json")), &compose))
	known := config.Variables(&config.Settings{}, &order.Settings{}, &payment.Settings{}, &notify.Settings{})
	for _, name := range []string{"kafka", "postgres", "prometheus", "migrate", "order-worker", "inventory-worker", "payment-worker", "notify-worker"} {
		service := compose.Services[name]
		equal(t, name+" has a health check", service.Healthcheck != nil, name != "migrate")
		for _, port := range service.Ports {
			equal(t, name+" port", port.HostIP, "127.0.0.1")
		}
		if service.Build == nil {
			continue
		}
		var env []string
		for variable, value := range service.Environment {
			equal(t, variable+" is known", slices.ContainsFunc(known, func(v config.Variable) bool { return v.Name == variable }), true)
			if !slices.Contains([]string{"RONDO_KAFKA_BROKERS", "RONDO_DATABASE_URL", "RONDO_HTTP_ADDR"}, variable) {
				env = append(env, variable+"="+value)
			}
		}
		if worker, isWorker := strings.CutSuffix(strings.Join(service.Command, " "), "-worker"); isWorker {
			check(t, s.spawn(worker, env...).Ready(t.Context()))
		} else {
			must(testkit.Output(s.deployment(env...).Command(t.Context(), service.Command[0], service.Command[1:]...)))
		}
	}
}

func TestDeployKcatLineOfTheManual(t *testing.T) {
	s := newShop(t)
	s.start("order")
	line := regexp.MustCompile(`(?m)^echo .*kcat .*$`).FindString(projectFile("docs/shop/messages.md"))
	tool(t, "sh", "-c", "RONDO_KAFKA_BROKERS="+brokers[0]+"; "+strings.Replace(line, "rondo.order.commands", s.topic(events.OrderCommands), 1))
	s.await(`SELECT order_id, total FROM orders`, "A-1004 1530")
}

func TestDeployBehindPgBouncer(t *testing.T) {
	s := newShop(t, func(s *shop) {
		server, port, dir := must(url.Parse(s.url)), localstack.FreePort(0), t.TempDir()
		password, _ := server.User.Password()
		file := filepath.Join(dir, "pgbouncer.ini")
		// Few server connections and a reset after each transaction expose any use of session state.
		check(t, os.WriteFile(file, fmt.Appendf(nil, "[databases]\n* = host=%s port=%s user=%s password='%s'\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\n"+
			"unix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 4\nserver_reset_query_always = 1\n",
			server.Hostname(), server.Port(), server.User.Username(), cmp.Or(password, "none"), port), 0o600))
		bouncer := exec.CommandContext(context.Background(), "pgbouncer", file)
		if os.Geteuid() == 0 {
			bouncer.Args = append(bouncer.Args, "-u", "nobody")
		}
		exited := must(localstack.Spawn(bouncer))
		t.Cleanup(func() {
			check(t, bouncer.Process.Signal(syscall.SIGKILL))
			<-exited
		})
		s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.Host = fmt.Sprint("127.0.0.1:", port) })
		until(t, "PgBouncer", func() (bool, string) {
			code, said := s.try("", "migrate")
			return code == 0, said
		})
	})
	s.start()
	s.runsASaga()
}

// grant gives a principal the rights that the manual's table lists for a worker.
func (s *shop) grant(admin *kadm.Client, principal, worker string) {
	row := regexp.MustCompile(`(?m)^\| ` + worker + `-worker \|(.*)\|(.*)\|(.*)\|$`).FindStringSubmatch(projectFile("docs/operating/kafka.md"))
	for column, operation := range []kadm.ACLOperation{kadm.OpRead, kadm.OpWrite, kadm.OpRead} {
		var names []string
		for _, name := range regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(row[column+1], -1) {
			names = append(names, s.settings.TopicPrefix+"."+name[1])
		}
		acl := kadm.NewACLs().Allow("User:" + principal).ResourcePatternType(kadm.ACLPatternLiteral).Operations(operation)
		if column == 2 {
			acl.Groups(names...)
		} else {
			acl.Topics(names...)
		}
		for _, result := range must(admin.CreateACLs(s.Context(), acl)) {
			check(s.T, result.Err)
		}
	}
}

// Someone else makes the topics, on three brokers. Each worker has only its documented rights, and its own way to log in.
func TestDeployOnASecuredCluster(t *testing.T) {
	s := bareShop(t, onDurablePostgres)
	cluster := &testkit.Kafka{Dir: filepath.Join(t.TempDir(), "kafka"), Port: 19592, Env: []string{"KAFKA_SECURE=1", testkit.QuickStart}}
	t.Cleanup(func() { cluster.Down(t.Context()) })
	check(t, cluster.Up(t.Context(), 3))
	s.settings.Brokers = cluster.Brokers
	admin := s.admin()
	until(t, "three brokers", func() (bool, string) { return len(must(admin.ListBrokers(t.Context()))) == 3, "" })
	for _, topic := range []events.Topic{events.OrderCommands, events.OrderEvents, events.InventoryCommands, events.InventoryEvents, events.PaymentCommands, events.PaymentEvents} {
		must(admin.CreateTopic(t.Context(), 3, 3, map[string]*string{"min.insync.replicas": new("1"), "cleanup.policy": new("compact,delete")}, s.topic(topic)))
	}
	for user, mechanism := range map[string]kadm.ScramMechanism{"order": kadm.ScramSha512, "notify": kadm.ScramSha512, "operator": kadm.ScramSha256} {
		check(t, must(admin.AlterUserSCRAMs(t.Context(), nil, []kadm.UpsertSCRAM{{User: user, Mechanism: mechanism, Iterations: 4096, Password: "secret"}})).Error())
	}
	prefixed := kadm.NewACLs().Allow("User:operator").ResourcePatternType(kadm.ACLPatternPrefixed)
	must(admin.CreateACLs(t.Context(), new(*prefixed).Topics(s.topic("")).Operations(kadm.OpRead, kadm.OpWrite, kadm.OpCreate, kadm.OpDescribeConfigs)))
	must(admin.CreateACLs(t.Context(), prefixed.Groups(s.topic("")).Operations(kadm.OpRead)))

	open := s.settings.Kafka
	login := func(mechanism, user string) {
		s.settings.Kafka = open
		s.settings.CAFile, s.settings.Brokers = filepath.Join(cluster.Dir, "ca.pem"), []string{fmt.Sprint("127.0.0.1:", cluster.Port+2)}
		if s.settings.SASLMechanism, s.settings.SASLUsername, s.settings.SASLPassword = mechanism, user, "secret"; mechanism == "" {
			s.settings.Brokers = []string{fmt.Sprint("127.0.0.1:", cluster.Port+3)}
			s.settings.CertFile, s.settings.KeyFile = filepath.Join(cluster.Dir, "client.pem"), filepath.Join(cluster.Dir, "client.key")
		}
	}
	login("SCRAM-SHA-256", "operator")
	until(t, "the operator's rights to spread", func() (bool, string) {
		code, said := s.try("", "migrate")
		return code == 0, said
	})
	warnings := s.rondo("migrate")
	contains(t, warnings, "order.events: min.insync.replicas=1", "cleanup.policy=compact")
	equal(t, "warnings about the topic that migrate made", strings.Count(warnings, "dead-letters"), 0)
	s.diagnoses(doctor.Topics, "order.events: min.insync.replicas=1…cleanup.policy=compact")
	s.settings.Kafka = open
	equal(t, "its replicas", must(s.admin().ListTopics(t.Context()))[s.topic(events.DeadLetters)].Partitions.NumReplicas(), 3)
	for topic := range must(admin.ListTopics(t.Context())) {
		safe := []kadm.AlterConfig{{Name: "min.insync.replicas", Value: new("2")}, {Name: "cleanup.policy", Value: new("delete")}}
		must(admin.AlterTopicConfigs(t.Context(), safe, topic))
	}

	for _, w := range [][3]string{{"order", "SCRAM-SHA-512", "order"}, {"inventory", "PLAIN", "plain"}, {"payment", "", "CN=client"}} {
		login(w[1], w[2])
		running := s.start(w[0])[w[0]]
		running.awaitReadiness("Authorization Failed")
		s.diagnoses(doctor.ACL, "User:"+w[2]+" --operation Read --group…--operation Write --topic "+s.topic(events.DeadLetters), w[0])
		s.grant(admin, w[2], w[0])
		running.awaitReadiness("ok")
		until(t, "the doctor to find only that it may not see the topics' settings", func() (bool, string) {
			_, said := s.try("", "doctor", w[0])
			return strings.Contains(said, "0 problems and 0 warnings; 1 check could not be made"), said
		})
	}
	login("SCRAM-SHA-512", "notify")
	s.grant(admin, "notify", "notify")
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	s.run(notify.New(&notify.Settings{URL: receiver.URL, Secret: "whsec_c2VjcmV0", RetryFor: time.Hour})).awaitReadiness("ok")
	login("SCRAM-SHA-256", "operator")
	s.runsASaga()
	s.await(`SELECT count(sent_at) FROM rondo_notify.notices`, "2")

	s.isSound()
	s.isSound("--operator")
	s.diagnosesSignIns()
	onPort := func(offset int) []string { return []string{fmt.Sprint("127.0.0.1:", cluster.Port+offset)} }
	s.diagnosesWith(func(c *config.Settings) { c.CAFile = "" }, doctor.TLS, "expects TLS…RONDO_KAFKA_TLS=true")
	s.diagnosesWith(func(c *config.Settings) { c.Brokers = onPort(0) }, doctor.TLS, "use the port of a listener with TLS")
	s.diagnosesWith(func(c *config.Settings) { c.Brokers, c.CAFile = onPort(0), "" }, doctor.SignIn, "this listener takes no SASL")
	s.diagnosesWith(func(c *config.Settings) { c.Brokers, c.SASLMechanism = onPort(3), "" }, doctor.TLS, "RONDO_KAFKA_TLS_CERT_FILE")

	s.settings.SASLPassword = "wrong"
	contains(t, s.rondoFails(1, "dlq tail"), "SASL Authentication Failed")
	s.settings.SASLPassword, s.settings.CAFile, s.settings.TLS = "secret", "", true
	contains(t, s.rondoFails(1, "dlq tail"), "certificate signed by unknown authority")
}
