package kafka

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/testkit/identity"
)

// use replaces the cluster's client by one with more settings.
func (c *cluster) use(settings config.Kafka) {
	settings.Brokers = c.ListenAddrs()
	c.client = must(Open(settings))
	c.t.Cleanup(c.client.Close)
}

// reconnect makes a request on new connections.
func (c *cluster) reconnect() error {
	c.client.Close()
	_, err := c.client.Logs(c.ctx, "orders")
	return err
}

// signInBy has the broker take a mechanism of one message, which judge answers.
func (c *cluster) signInBy(mechanism string, judge func([]byte, *kmsg.SASLAuthenticateResponse)) {
	intercept(c, kmsg.SASLHandshake, func(request *kmsg.SASLHandshakeRequest) (kmsg.Response, error) {
		response := request.ResponseKind().(*kmsg.SASLHandshakeResponse)
		response.SupportedMechanisms = []string{mechanism}
		if request.Mechanism != mechanism {
			response.ErrorCode = kerr.UnsupportedSaslMechanism.Code
		}
		return response, nil
	})
	intercept(c, kmsg.SASLAuthenticate, func(request *kmsg.SASLAuthenticateRequest) (kmsg.Response, error) {
		response := request.ResponseKind().(*kmsg.SASLAuthenticateResponse)
		judge(request.SASLAuthBytes, response)
		return response, nil
	})
}

// door counts a broker's connections. With a limit, it closes each at the first request after that age.
type door struct {
	net.Listener
	limit            time.Duration
	opened, overstay atomic.Int64
}

func (d *door) option() kfake.Opt {
	return kfake.ListenFn(func(network, address string) (_ net.Listener, err error) {
		d.Listener, err = new(net.ListenConfig).Listen(context.Background(), network, address)
		return d, err
	})
}

func (d *door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	d.opened.Add(1)
	return &visit{Conn: conn, door: d, began: time.Now()}, nil
}

type visit struct {
	net.Conn
	door  *door
	began time.Time
}

func (v *visit) Read(p []byte) (int, error) {
	n, err := v.Conn.Read(p)
	if n > 0 && v.door.limit > 0 && time.Since(v.began) > v.door.limit {
		v.door.overstay.Add(1)
		return 0, errors.New("the session has expired")
	}
	return n, err
}

func TestExpiringSessionsCostNoRebalanceAndNoRequest(t *testing.T) {
	t.Parallel()
	d := &door{limit: 4 * time.Second} // well past what it tells, for a busy machine
	c := newCluster(t, 2, d.option(), kfake.EnableSASL(), kfake.Superuser(config.Scram256, "rondo", "secret"),
		kfake.BrokerConfigs(map[string]string{"connections.max.reauth.ms": "1000"}))
	c.use(config.Kafka{SASLMechanism: config.Scram256, SASLUsername: "rondo", SASLPassword: "secret"})
	finished := errors.New("finished")
	sessions := 0
	err := c.client.Consume(c.ctx, "group", []events.Topic{"orders", "payments"}, func(ctx context.Context, s Session) error {
		sessions++
		for began := time.Now(); time.Since(began) < d.limit+1500*time.Millisecond; {
			_, err := c.client.Logs(ctx, "orders")
			sent := c.client.Produce(ctx, records("orders", 1, 10))[0]
			if err := errors.Join(err, sent.Err, s.Commit(Offsets{orders(0): 0}), sleep(ctx, 50*time.Millisecond)); err != nil {
				return err
			}
		}
		return finished
	})
	equal(t, "the end", err, finished)
	equal(t, "generations", sessions, 1)
	equal(t, "requests on expired sessions", d.overstay.Load(), 0)
}

func TestFailedRenewalKeepsAGoodSessionAndBlamesNoRecord(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	down := &ConnectError{Credentials, "broker", errors.New("the provider is down")}
	conn := &renewingConn{
		session: saslSession{conn: must(c.client.connector.secureConn(c.ctx, c.ListenAddrs()[0])), endsAt: time.Now().Add(time.Hour)},
		reopen:  func(context.Context) (saslSession, error) { return saslSession{}, down },
	}
	defer conn.Close()
	must(c.client.connector.greet(c.ctx, conn, "broker"))

	conn.session.renewAt, conn.session.endsAt = time.Time{}, time.Now()
	e := &exchange{request: &kmsg.ApiVersionsRequest{}, formatter: c.client.connector.formatter}
	_, err := e.ask(conn)
	failsWith(t, err, "the provider is down")
	equal(t, "it counts against the request", errors.Is(err, errClosed), false)
}

func FuzzFrameCounter(f *testing.F) {
	f.Add([]byte{0, 1, 200}, uint8(3))
	f.Fuzz(func(t *testing.T, sizes []byte, step uint8) {
		var counter frameCounter
		for i, size := range sizes {
			frame := append(binary.BigEndian.AppendUint32(nil, uint32(size)*3), make([]byte, int(size)*3)...)
			for part := range slices.Chunk(frame, int(step)+1) {
				equal(t, "whole frames", counter.whole, i)
				counter.pass(part)
			}
			equal(t, "between frames", counter.between(), true)
		}
		equal(t, "whole frames", counter.whole, len(sizes))
	})
}

func oauthSettings(provider *identity.Provider, secret string) config.Kafka {
	return config.Kafka{
		SASLMechanism: config.OAuthBearer, OAuthTokenURL: provider.URL, OAuthClientID: "shop", OAuthClientSecret: secret,
		OAuthScope: "kafka orders", OAuthAudience: "cluster", OAuthExtensions: []string{"logicalCluster=lkc-1"},
	}
}

func TestOAuthBearer(t *testing.T) {
	t.Parallel()
	provider := identity.NewProvider("hunter2", time.Hour)
	defer provider.Close()
	c := newCluster(t, 1)
	shape := regexp.MustCompile("^n,,\x01auth=Bearer [\\w-]+\\.([\\w-]+)\\.\x01logicalCluster=lkc-1\x01\x01$")
	c.signInBy(config.OAuthBearer, func(message []byte, response *kmsg.SASLAuthenticateResponse) {
		var claims []byte
		if match := shape.FindSubmatch(message); match != nil {
			claims = must(base64.RawURLEncoding.DecodeString(string(match[1])))
		}
		if !strings.Contains(string(claims), `"sub": "shop", "scope": "kafka orders", "aud": "cluster"`) {
			response.SASLAuthBytes = []byte(`{"status":"invalid_token"}`)
		}
	})
	c.use(oauthSettings(provider, "hunter2"))
	c.write(records("orders", 1, 10))
	check(t, c.reconnect())
	equal(t, "tokens for several connections", provider.Issued.Load(), 1)

	other := oauthSettings(provider, "hunter2")
	other.OAuthAudience = "another"
	c.use(other)
	failsWith(t, c.reconnect(), `the broker refuses the token: {"status":"invalid_token"}`)

	c.use(oauthSettings(provider, "hunter3"))
	err := c.reconnect()
	failsWith(t, err, "RONDO_KAFKA_OAUTH_TOKEN_URL gave no token: 401 Unauthorized invalid_client")
	equal(t, "the secret is in the error", strings.Contains(err.Error(), "hunter"), false)

	c.use(config.Kafka{SASLMechanism: config.Plain, SASLUsername: "u", SASLPassword: "p"})
	failsWith(t, c.reconnect(), "it offers OAUTHBEARER")
}

func TestReplacedPasswordFileIsRead(t *testing.T) {
	c := newCluster(t, 1, kfake.EnableSASL(), kfake.Superuser(config.Plain, "rondo", "new"))
	file := filepath.Join(t.TempDir(), "password")
	identity.Replace(file, "old\n")
	t.Setenv("RONDO_KAFKA_SASL_MECHANISM", "plain")
	t.Setenv("RONDO_KAFKA_SASL_USERNAME", "rondo")
	t.Setenv("RONDO_KAFKA_SASL_PASSWORD_FILE", file)
	settings := must(config.Load()).Kafka
	c.use(settings)
	failsWith(t, c.reconnect(), "SASL Authentication Failed")
	identity.Replace(file, "new\n")
	check(t, c.reconnect())
	identity.Replace(file, "")
	check(t, c.reconnect())

	identity.Replace(file, "new\n")
	settings.SASLPassword = "the program's own"
	c.use(settings)
	failsWith(t, c.reconnect(), "SASL Authentication Failed")
}

func TestReplacedCertificatesAreRead(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ca := identity.NewAuthority(t.TempDir())
	server := ca.Server()
	server.ClientAuth = tls.RequireAndVerifyClientCert
	c := newCluster(t, 1, kfake.TLS(server))
	settings := config.Kafka{CAFile: identity.NewAuthority(dir).File}
	settings.CertFile, settings.KeyFile = ca.Issue("client", time.Now().Add(-time.Minute))
	c.use(settings)
	failsWith(t, c.reconnect(), "unknown authority")
	identity.Replace(settings.CAFile, string(must(os.ReadFile(ca.File))))
	equal(t, "an expired certificate is refused", c.reconnect() != nil, true)
	ca.Issue("client", time.Now().Add(time.Hour))
	check(t, c.reconnect())

	newer, _ := ca.Issue("newer", time.Now().Add(time.Hour))
	check(t, os.Rename(newer, settings.CertFile)) // and its key has not come yet
	check(t, c.reconnect())
}

func TestOffsetLookupsShareOneConnection(t *testing.T) {
	t.Parallel()
	d := &door{}
	c := newCluster(t, 12, d.option())
	must(c.client.Logs(c.ctx, "orders", "payments"))
	before := d.opened.Load()
	var scrapes sync.WaitGroup
	for range 8 {
		scrapes.Go(func() { must(c.client.Logs(c.ctx, "orders", "payments")) })
	}
	scrapes.Wait()
	equal(t, "new connections", d.opened.Load()-before, 0)

	var closed atomic.Bool
	intercept(c, kmsg.ListOffsets, func(*kmsg.ListOffsetsRequest) (kmsg.Response, error) {
		if !closed.Swap(true) {
			return nil, errors.New("it lay idle for too long")
		}
		return nil, nil
	})
	equal(t, "logs", len(must(c.client.Logs(c.ctx, "orders"))), 12)
}

func TestCreateTopicsUnderAPolicy(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	// Each answer is for a whole request, so this policy is asked about one topic at a time.
	intercept(c, kmsg.CreateTopics, func(request *kmsg.CreateTopicsRequest) (kmsg.Response, error) {
		topic := request.Topics[0]
		sets := func(name string) bool {
			return slices.ContainsFunc(topic.Configs, func(c kmsg.CreateTopicsRequestTopicConfig) bool { return c.Name == name })
		}
		if topic.NumPartitions < 10 && sets(minInSync) && !sets(uncleanElection) && !sets(retentionTime) {
			return nil, nil
		}
		response := request.ResponseKind().(*kmsg.CreateTopicsResponse)
		response.Topics = []kmsg.CreateTopicsResponseTopic{
			{Topic: topic.Topic, ErrorCode: kerr.PolicyViolation.Code, ErrorMessage: new("not here")},
		}
		return response, nil
	})
	made := must(c.client.CreateTopics(c.ctx, []events.Topic{"shop.dead-letters"}, 2, 0))
	equal(t, "created", fmt.Sprint(made.Topics), "[shop.dead-letters]")
	equal(t, "warnings", strings.Join(made.Warnings, "\n"),
		"shop.dead-letters: could not set unclean.leader.election.enable=false, so it has the cluster's default (Policy Violation: not here)")

	_, err := c.client.CreateTopics(c.ctx, []events.Topic{"wide"}, 10, 0)
	failsWith(t, err, "not here. Leaving out its settings does not help")

	intercept(c, kmsg.DescribeConfigs, func(request *kmsg.DescribeConfigsRequest) (kmsg.Response, error) {
		response := request.ResponseKind().(*kmsg.DescribeConfigsResponse)
		response.Resources = []kmsg.DescribeConfigsResponseResource{
			{ResourceName: "orders", ErrorCode: kerr.TopicAuthorizationFailed.Code},
			{ResourceName: "payments", Configs: []kmsg.DescribeConfigsResponseResourceConfig{{Name: minInSync, Value: new("1")}}},
		}
		return response, nil
	})
	risks := errors.New(strings.Join(must(c.client.Risks(c.ctx, []events.Topic{"orders", "payments"})), "\n"))
	failsWith(t, risks, "orders: could not see its settings: [29] Topic Authorization Failed")
	failsWith(t, risks, "payments: could not see unclean.leader.election.enable, cleanup.policy")
}

func TestAShortRetentionIsNoRiskToDeadLetters(t *testing.T) {
	anHour := kafka.DescribeConfigResponseResource{
		ConfigEntries: []kafka.DescribeConfigResponseConfigEntry{{ConfigName: retentionTime, ConfigValue: "3600000"}},
	}
	equal(t, "risks to dead letters", len(safetyOf("shop.dead-letters", 3, anHour).Risks), 0)
	equal(t, "risks to events", len(safetyOf("shop.order.events", 3, anHour).Risks), 1)
}
