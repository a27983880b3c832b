package ops

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/url"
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
	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

// clinic is a sound deployment on three brokers with TLS, SASL and ACLs.
type clinic struct {
	*Shop
	brokers *kfake.Cluster
	ca      *identity.Authority
	root    *kadm.Client
}

func newClinic(t *testing.T) clinic {
	c := clinic{Shop: BareShop(t, OnDurablePostgres), ca: identity.NewAuthority(t.TempDir())}
	all := kfake.ACL{Name: c.Topic(""), Pattern: kmsg.ACLResourcePatternTypePrefixed, Operation: kmsg.ACLOperationAll, Allow: true}
	topics, groups := all, all
	topics.Resource, groups.Resource = kmsg.ACLResourceTypeTopic, kmsg.ACLResourceTypeGroup
	server := c.ca.Server()
	c.brokers = kfake.MustCluster(kfake.NumBrokers(3), kfake.TLS(server), kfake.EnableSASL(), kfake.EnableACLs(),
		kfake.Superuser(config.Plain, "root", "root"), kfake.User(config.Plain, "shop", "hunter2", topics, groups))
	t.Cleanup(c.brokers.Close)
	c.Settings.Brokers, c.Settings.CAFile = c.brokers.ListenAddrs(), c.ca.File
	c.Settings.SASLMechanism, c.Settings.SASLUsername, c.Settings.SASLPassword = config.Plain, "shop", "hunter2"
	c.root = kadm.NewClient(c.Foreign(
		kgo.DialTLSConfig(&tls.Config{RootCAs: server.ClientCAs}), kgo.SASL(plain.Auth{User: "root", Pass: "root"}.AsMechanism())))
	return c
}

// denying runs look while an ACL denies the shop one operation.
func (c clinic) denying(operation kadm.ACLOperation, on *kadm.ACLBuilder, look func()) {
	acl := on.Deny("User:shop").DenyHosts("*").ResourcePatternType(kadm.ACLPatternLiteral).Operations(operation)
	Check(c.T, Must(c.root.CreateACLs(c.Context(), acl))[0].Err)
	look()
	Check(c.T, Must(c.root.DeleteACLs(c.Context(), acl))[0].Err)
}

func (c clinic) setTopic(topic events.Topic, name, value string) {
	Must(c.root.AlterTopicConfigs(c.Context(), []kadm.AlterConfig{{Name: name, Value: &value}}, c.Topic(topic)))
}

func TestDoctorNamesMistakesAtTheBrokers(t *testing.T) {
	c := newClinic(t)
	Contains(t, c.RondoFails(1, "doctor"), "order, inventory, payment\n  it has no schema\n  Fix: run `rondo migrate`", "it does not exist")
	Equal(t, "topics that the doctor made", len(Must(c.root.ListTopics(t.Context()))), 0)
	c.Want(`SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'rondo%'`, "0")
	c.Rondo("migrate")
	Equal(t, "the report", c.Rondo("doctor"), "Examined 3 brokers, 13 topics, 3 groups and 3 schemas.\nFound nothing wrong.\n")

	c.DiagnosesSignIns()
	c.DiagnosesWith(func(s *config.Settings) { s.CertFile, s.KeyFile = c.ca.Issue("old", time.Now().Add(-time.Minute)) },
		doctor.TLS, "RONDO_KAFKA_TLS_CERT_FILE: the certificate expired")

	c.denying(kadm.OpWrite, kadm.NewACLs().Topics(c.Topic(events.PaymentEvents)), func() {
		c.Diagnoses(doctor.ACL, "--allow-principal User:shop --operation Write --topic "+c.Topic(events.PaymentEvents))
		c.IsSound("--consumer", "order")
		c.IsSound("--operator")
	})
	c.denying(kadm.OpRead, kadm.NewACLs().Groups(c.Topic("inventory")), func() {
		c.Diagnoses(doctor.ACL, "--operation Read --group "+c.Topic("inventory"))
	})
	c.denying(kadm.OpDescribeConfigs, kadm.NewACLs().Topics(c.Topic(events.OrderEvents)), func() {
		Contains(t, c.Rondo("doctor"), "unchecked (topic): "+c.Topic(events.OrderEvents), "1 check could not be made")
	})

	c.setTopic(events.OrderEvents, "cleanup.policy", "compact")
	c.Diagnoses(doctor.Topics, "order.events: cleanup.policy=compact…--add-config cleanup.policy=delete")
	c.setTopic(events.OrderEvents, "cleanup.policy", "delete")
	c.setTopic(events.OrderCommands, "min.insync.replicas", "1")
	c.Diagnoses(doctor.Topics, "order.commands: min.insync.replicas=1…--add-config min.insync.replicas=2")
	c.setTopic(events.OrderCommands, "min.insync.replicas", "2")

	cluster, unreachable := Must(c.root.BrokerMetadata(t.Context())).Cluster, localstack.FreePort(0)
	var misadvertised atomic.Bool
	c.brokers.ControlKey(int16(kmsg.Metadata), func(request kmsg.Request) (kmsg.Response, error, bool) {
		c.brokers.KeepControl()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		response.ClusterID = &cluster
		response.Brokers = []kmsg.MetadataResponseBroker{{NodeID: 7, Host: "127.0.0.1", Port: int32(unreachable)}}
		return response, nil, misadvertised.Load() && len(request.(*kmsg.MetadataRequest).Topics) == 0
	})
	misadvertised.Store(true)
	c.Diagnoses(doctor.Advertised, fmt.Sprint("broker 7 at 127.0.0.1:", unreachable, "…advertised.listeners"))
	misadvertised.Store(false)
	c.IsSound()
}

func TestDoctorDoesNotVouchForMigrationsThatItDoesNotKnow(t *testing.T) {
	c := newClinic(t)
	c.Rondo("migrate")
	Must(consumers.Migrate(t.Context(), c.Settings, io.Discard, step.New(&step.Settings{Name: "review"})))
	Contains(t, c.Rondo("doctor"), "unchecked (version): review\n  only its own program knows", "1 check could not be made")
}

func TestDoctorNamesMistakesInTheDatabase(t *testing.T) {
	c := newClinic(t)
	c.Rondo("migrate")
	changeURL := func(change func(*url.URL)) func(*config.Settings) {
		return func(s *config.Settings) { s.URL = testkit.Rewrite(s.URL, change) }
	}
	c.DiagnosesWith(changeURL(func(u *url.URL) { u.User = url.UserPassword("shop", "hunter3") }),
		doctor.Database, "password authentication failed…correct the user and the password in RONDO_DATABASE_URL")
	c.DiagnosesWith(changeURL(func(u *url.URL) { u.Host = ClosedPort() }), doctor.Database, "connection refused")
	c.SQL(`CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`)
	c.DiagnosesWith(changeURL(func(u *url.URL) { u.Path = "latin" }), doctor.Encoding, "LATIN1…ENCODING 'UTF8'")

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
		c.SQL(m.sql)
		c.SQL(c.Diagnoses(m.check, m.words).Fix)
		c.IsSound()
	}

	c.SQL(`ALTER DATABASE postgres SET default_transaction_read_only = on`)
	c.Diagnoses(doctor.Database, "default_transaction_read_only is on")
	c.SQL(`BEGIN READ WRITE; ALTER DATABASE postgres RESET default_transaction_read_only; COMMIT`)

	c.SQL(`INSERT INTO rondo_order.rondo_workers (id, version, seen_at) VALUES ('host/1/a', 'v0.9.0', now() + interval '1 hour')`)
	Contains(t, c.Rondo("doctor"), "warning (version): order\n  a worker runs version v0.9.0")

	c.SQL(`UPDATE rondo_order.rondo_consumer SET cluster = 'staging'`)
	c.Diagnoses(doctor.Deployment, "its Kafka cluster is staging…rondo deployment move")
	c.SQL(`DELETE FROM rondo_order.rondo_migrations WHERE name = 'timers/001_timers.sql'`)
	c.Diagnoses(doctor.Version, "order: its schema lacks timers/001_timers.sql. run `rondo migrate`")

	tools := general.Open(admin.Config{Settings: c.Settings})
	defer tools.Close()
	late := doctor.Exam{Deployment: tools.Deployment, Only: "payment", Now: func() time.Time { return time.Now().Add(-time.Hour) }}
	found := Must(late.Run(t.Context())).Findings
	Contains(t, fmt.Sprint(found), "problem clock [RONDO_DATABASE_URL] the database's clock is", "ahead of this machine's")
}
