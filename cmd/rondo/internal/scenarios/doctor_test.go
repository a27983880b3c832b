package scenarios

import (
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/admin/general"
	"github.com/rondo/rondo/cmd/rondo/internal/doctor"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

// onDurablePostgres gives a shop a server of its own, as the shared one does not sync, and the role shop.
func onDurablePostgres(s *shop) {
	dir := must(os.MkdirTemp("", "rondo"))
	server := must(localstack.StartPostgres(s.Context(), dir, 0))
	s.Cleanup(func() {
		server.Crash()
		check(s.T, os.RemoveAll(dir))
	})
	s.url = server.URL
	s.sql(`CREATE ROLE shop LOGIN PASSWORD 'hunter2'; GRANT CREATE ON DATABASE postgres TO shop`)
	s.settings.URL = testkit.Rewrite(s.url, func(u *url.URL) { u.User = url.UserPassword("shop", "hunter2") })
}

// closedPort is an address on loopback at which nothing listens.
func closedPort() string { return fmt.Sprint("127.0.0.1:", localstack.FreePort(0)) }

// diagnoses runs the doctor, which must find a problem of one sort, and no other. It returns the first.
func (s *shop) diagnoses(want doctor.Check, words string, flags ...string) doctor.Finding {
	s.Helper()
	said := s.exit(1, "", append([]string{"doctor", "--json"}, flags...)...)
	equal(s.T, "a secret is shown in "+said, strings.Contains(said, "hunter"), false)
	var report doctor.Report
	check(s.T, json.Unmarshal([]byte(said), &report))
	var all string
	for _, f := range report.Findings {
		if f.Severity == doctor.Problem {
			equal(s.T, "the sort of problem in "+said, f.Check, want)
			all += fmt.Sprintln(strings.Join(f.Subjects, " ")+":", f.Cause+".", f.Fix)
		}
	}
	contains(s.T, all, strings.Split(words, "…")...)
	return report.Findings[0]
}

func (s *shop) isSound(flags ...string) {
	s.Helper()
	contains(s.T, s.exit(0, "", append([]string{"doctor"}, flags...)...), "Found nothing wrong.")
}

// diagnosesWith is diagnoses under changed settings.
func (s *shop) diagnosesWith(change func(*config.Settings), want doctor.Check, words string) {
	s.Helper()
	changed := *s
	change(&changed.settings)
	changed.diagnoses(want, words)
}

// diagnosesSignIns plants mistakes in the settings of a shop that signs in by password, over TLS.
func (s *shop) diagnosesSignIns() {
	s.Helper()
	s.diagnosesWith(func(c *config.Settings) { c.Brokers = []string{c.Brokers[0], closedPort()} },
		doctor.Brokers, "connection refused…correct RONDO_KAFKA_BROKERS")
	s.diagnosesWith(func(c *config.Settings) { c.CAFile = identity.NewAuthority(s.TempDir()).File },
		doctor.TLS, "unknown authority…set RONDO_KAFKA_TLS_CA_FILE")
	s.diagnosesWith(func(c *config.Settings) {
		c.Brokers = []string{strings.Replace(c.Brokers[0], "127.0.0.1", "localhost", 1)}
	},
		doctor.TLS, "localhost…a name in its certificate")
	s.diagnosesWith(func(c *config.Settings) { c.SASLPassword = "hunter3" },
		doctor.SignIn, "SASL Authentication Failed…RONDO_KAFKA_SASL_PASSWORD")
	s.diagnosesWith(func(c *config.Settings) { c.SASLMechanism = "" },
		doctor.SignIn, "the listener wants SASL")
}

// clinic is a sound deployment on three brokers with TLS, SASL and ACLs.
type clinic struct {
	*shop
	brokers *kfake.Cluster
	ca      *identity.Authority
	root    *kadm.Client
}

func newClinic(t *testing.T) clinic {
	c := clinic{shop: bareShop(t, onDurablePostgres), ca: identity.NewAuthority(t.TempDir())}
	all := kfake.ACL{Name: c.topic(""), Pattern: kmsg.ACLResourcePatternTypePrefixed, Operation: kmsg.ACLOperationAll, Allow: true}
	topics, groups := all, all
	topics.Resource, groups.Resource = kmsg.ACLResourceTypeTopic, kmsg.ACLResourceTypeGroup
	server := c.ca.Server()
	c.brokers = kfake.MustCluster(kfake.NumBrokers(3), kfake.TLS(server), kfake.EnableSASL(), kfake.EnableACLs(),
		kfake.Superuser(config.Plain, "root", "root"), kfake.User(config.Plain, "shop", "hunter2", topics, groups))
	t.Cleanup(c.brokers.Close)
	c.settings.Brokers, c.settings.CAFile = c.brokers.ListenAddrs(), c.ca.File
	c.settings.SASLMechanism, c.settings.SASLUsername, c.settings.SASLPassword = config.Plain, "shop", "hunter2"
	c.root = kadm.NewClient(c.foreign(
		kgo.DialTLSConfig(&tls.Config{RootCAs: server.ClientCAs}), kgo.SASL(plain.Auth{User: "root", Pass: "root"}.AsMechanism())))
	return c
}

// denying runs look while an ACL denies the shop one operation.
func (c clinic) denying(operation kadm.ACLOperation, on *kadm.ACLBuilder, look func()) {
	acl := on.Deny("User:shop").DenyHosts("*").ResourcePatternType(kadm.ACLPatternLiteral).Operations(operation)
	check(c.T, must(c.root.CreateACLs(c.Context(), acl))[0].Err)
	look()
	check(c.T, must(c.root.DeleteACLs(c.Context(), acl))[0].Err)
}

func (c clinic) setTopic(topic events.Topic, name, value string) {
	must(c.root.AlterTopicConfigs(c.Context(), []kadm.AlterConfig{{Name: name, Value: &value}}, c.topic(topic)))
}

func TestDoctorNamesMistakesAtTheBrokers(t *testing.T) {
	c := newClinic(t)
	contains(t, c.rondoFails(1, "doctor"), "order, inventory, payment\n  it has no schema\n  Fix: run `rondo migrate`", "it does not exist")
	equal(t, "topics that the doctor made", len(must(c.root.ListTopics(t.Context()))), 0)
	c.want(`SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'rondo%'`, "0")
	c.rondo("migrate")
	equal(t, "the report", c.rondo("doctor"), "Examined 3 brokers, 13 topics, 3 groups and 3 schemas.\nFound nothing wrong.\n")

	c.diagnosesSignIns()
	c.diagnosesWith(func(s *config.Settings) { s.CertFile, s.KeyFile = c.ca.Issue("old", time.Now().Add(-time.Minute)) },
		doctor.TLS, "RONDO_KAFKA_TLS_CERT_FILE: the certificate expired")

	c.denying(kadm.OpWrite, kadm.NewACLs().Topics(c.topic(events.PaymentEvents)), func() {
		c.diagnoses(doctor.ACL, "--allow-principal User:shop --operation Write --topic "+c.topic(events.PaymentEvents))
		c.isSound("--consumer", "order")
		c.isSound("--operator")
	})
	c.denying(kadm.OpRead, kadm.NewACLs().Groups(c.topic("inventory")), func() {
		c.diagnoses(doctor.ACL, "--operation Read --group "+c.topic("inventory"))
	})
	c.denying(kadm.OpDescribeConfigs, kadm.NewACLs().Topics(c.topic(events.OrderEvents)), func() {
		contains(t, c.rondo("doctor"), "unchecked (topic): "+c.topic(events.OrderEvents), "1 check could not be made")
	})

	c.setTopic(events.OrderEvents, "cleanup.policy", "compact")
	c.diagnoses(doctor.Topics, "order.events: cleanup.policy=compact…--add-config cleanup.policy=delete")
	c.setTopic(events.OrderEvents, "cleanup.policy", "delete")
	c.setTopic(events.OrderCommands, "min.insync.replicas", "1")
	c.diagnoses(doctor.Topics, "order.commands: min.insync.replicas=1…--add-config min.insync.replicas=2")
	c.setTopic(events.OrderCommands, "min.insync.replicas", "2")

	cluster, unreachable := must(c.root.BrokerMetadata(t.Context())).Cluster, localstack.FreePort(0)
	var misadvertised atomic.Bool
	c.brokers.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		c.brokers.KeepControl()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		response.ClusterID = &cluster
		response.Brokers = []kmsg.MetadataResponseBroker{{NodeID: 7, Host: "127.0.0.1", Port: int32(unreachable)}}
		return response, nil, misadvertised.Load() && len(request.(*kmsg.MetadataRequest).Topics) == 0
	})
	misadvertised.Store(true)
	c.diagnoses(doctor.Advertised, fmt.Sprint("broker 7 at 127.0.0.1:", unreachable, "…advertised.listeners"))
	misadvertised.Store(false)
	c.isSound()
}

func TestDoctorDoesNotVouchForMigrationsThatItDoesNotKnow(t *testing.T) {
	c := newClinic(t)
	c.rondo("migrate")
	must(consumers.Migrate(t.Context(), c.settings, io.Discard, step.New(&step.Settings{Name: "review"})))
	contains(t, c.rondo("doctor"), "unchecked (version): review\n  only its own program knows", "1 check could not be made")
}

func TestDoctorNamesMistakesInTheDatabase(t *testing.T) {
	c := newClinic(t)
	c.rondo("migrate")
	changeURL := func(change func(*url.URL)) func(*config.Settings) {
		return func(s *config.Settings) { s.URL = testkit.Rewrite(s.URL, change) }
	}
	c.diagnosesWith(changeURL(func(u *url.URL) { u.User = url.UserPassword("shop", "hunter3") }),
		doctor.Database, "password authentication failed…correct the user and the password in RONDO_DATABASE_URL")
	c.diagnosesWith(changeURL(func(u *url.URL) { u.Host = closedPort() }), doctor.Database, "connection refused")
	c.sql(`CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`)
	c.diagnosesWith(changeURL(func(u *url.URL) { u.Path = "latin" }), doctor.Encoding, "LATIN1…ENCODING 'UTF8'")

	// Each of these fixes is SQL, which must work as it is printed.
	for _, m := range []struct {
		sql   string
		check doctor.Check
		words string
	}{
		{`REVOKE UPDATE ON rondo_payment.rondo_outbox FROM shop`, doctor.Rights, "payment: the role shop may not write rondo_outbox"},
		{`REVOKE USAGE ON SCHEMA rondo_order FROM shop`, doctor.Rights, "order: the role shop may not use its schema"},
		{`ALTER ROLE shop SET synchronous_commit = off`, doctor.Durability, "synchronous_commit=off"},
	} {
		c.sql(m.sql)
		c.sql(c.diagnoses(m.check, m.words).Fix)
		c.isSound()
	}

	c.sql(`ALTER DATABASE postgres SET default_transaction_read_only = on`)
	c.diagnoses(doctor.Database, "default_transaction_read_only is on")
	c.sql(`BEGIN READ WRITE; ALTER DATABASE postgres RESET default_transaction_read_only; COMMIT`)

	c.sql(`INSERT INTO rondo_order.rondo_workers (id, version, seen_at) VALUES ('host/1/a', 'v0.9.0', now() + interval '1 hour')`)
	contains(t, c.rondo("doctor"), "warning (version): order\n  a worker runs version v0.9.0")

	c.sql(`UPDATE rondo_order.rondo_consumer SET cluster = 'staging'`)
	c.diagnoses(doctor.Deployment, "its Kafka cluster is staging…rondo deployment move")
	c.sql(`DELETE FROM rondo_order.rondo_migrations WHERE name = 'timers/001_timers.sql'`)
	c.diagnoses(doctor.Version, "order: its schema lacks timers/001_timers.sql. run `rondo migrate`")

	tools := general.Open(admin.Config{Settings: c.settings})
	defer tools.Close()
	late := doctor.Exam{Deployment: tools.Deployment, Only: "payment", Now: func() time.Time { return time.Now().Add(-time.Hour) }}
	found := must(late.Run(t.Context())).Findings
	contains(t, fmt.Sprint(found), "problem clock [RONDO_DATABASE_URL] the database's clock is", "ahead of this machine's")
}
