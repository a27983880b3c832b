//go:build deploy

package deploy

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

const tokenLife = 20 * time.Second

// oauthShop runs the shipped workers on an Apache Kafka that wants both an OAuth token and a client certificate.
type oauthShop struct {
	*Shop
	port     int
	ca       *identity.Authority
	provider *identity.Provider
	secret   string // the file
	workers  []*testkit.Process
}

func newOAuthShop(t *testing.T, port int) *oauthShop {
	s := &oauthShop{Shop: BareShop(t), port: port, provider: identity.NewProvider("first", tokenLife)}
	t.Cleanup(s.provider.Close)
	cluster := &testkit.Kafka{Dir: filepath.Join(t.TempDir(), "kafka"), Port: port, Env: []string{
		"KAFKA_SECURE=1", testkit.QuickStart,
		"KAFKA_SETTING=connections.max.reauth.ms=3600000\nlistener.name.sasl_ssl.ssl.client.auth=required",
	}}
	t.Cleanup(func() { cluster.Down(t.Context()) })
	Check(t, cluster.Up(t.Context(), 1))
	s.Settings.Brokers = cluster.Brokers
	Until(t, "the broker", func() (bool, string) {
		code, said := s.Try("", "migrate")
		return code == 0, said
	})
	for _, name := range Participants {
		grant(s.Shop, s.Admin(), name, name)
	}
	s.ca = identity.OpenAuthority(cluster.Dir)
	s.secret = filepath.Join(cluster.Dir, "secret")
	identity.Replace(s.secret, "first")
	Must(Binaries())
	return s
}

// login gives the variables of a worker's own sign-in, with a certificate that lasts so long.
func (s *oauthShop) login(name string, certificateLife time.Duration) []string {
	certFile, keyFile := s.ca.Issue(name, time.Now().Add(certificateLife))
	return []string{
		fmt.Sprint("RONDO_KAFKA_BROKERS=127.0.0.1:", s.port+2), "RONDO_KAFKA_TLS_CA_FILE=" + s.ca.File,
		"RONDO_KAFKA_TLS_CERT_FILE=" + certFile, "RONDO_KAFKA_TLS_KEY_FILE=" + keyFile,
		"RONDO_KAFKA_SASL_MECHANISM=OAUTHBEARER", "RONDO_KAFKA_OAUTH_TOKEN_URL=" + s.provider.URL,
		"RONDO_KAFKA_OAUTH_CLIENT_ID=" + name, "RONDO_KAFKA_OAUTH_CLIENT_SECRET_FILE=" + s.secret,
	}
}

// generations names each group's member and generation, which a heartbeat must get right.
func (s *oauthShop) generations() (all []string) {
	client := s.Foreign()
	for _, name := range Participants {
		group := s.Settings.Group(name)
		member := Must(kadm.NewClient(client).DescribeGroups(s.Context(), group))[group].Members[0].MemberID
		beat := &kmsg.HeartbeatRequest{Group: group, MemberID: member}
		for Must(beat.RequestWith(s.Context(), client)).ErrorCode == kerr.IllegalGeneration.Code {
			beat.Generation++
		}
		all = append(all, fmt.Sprint(member, " ", beat.Generation))
	}
	return all
}

// probe asks each worker whether it is ready, until the result is called for.
func (s *oauthShop) probe() (result func() (passed, failed int)) {
	ctx, stop := context.WithCancel(s.Context())
	var probing sync.WaitGroup
	var passed, failed int
	probing.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
			for _, p := range s.workers {
				request := Must(http.NewRequestWithContext(context.Background(), http.MethodGet, "http://"+p.Addr+"/readyz", nil))
				response, err := http.DefaultClient.Do(request)
				if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
					passed++
				} else {
					failed++
				}
			}
		}
	})
	return func() (int, int) {
		stop()
		probing.Wait()
		return passed, failed
	}
}

// trade imports files of orders, spread over more than two tokens' lives. The workers' first certificates expire
// midway, shortly after they and the client secret have been replaced. Nothing may notice.
func (s *oauthShop) trade(stock, accounts string, orders []string) {
	const firstCertificate = 24 * time.Second
	began := time.Now()
	for _, name := range Participants {
		s.workers = append(s.workers, s.Spawn(name, s.login(name, firstCertificate)...))
	}
	replacement := time.AfterFunc(firstCertificate-4*time.Second, func() {
		for _, name := range Participants {
			s.ca.Issue(name, time.Now().Add(time.Hour))
		}
		identity.Replace(s.secret, "second")
		s.provider.Secret.Store(new("second"))
	})
	defer replacement.Stop()
	for _, p := range s.workers {
		Check(s.T, p.Ready(s.Context()))
	}
	before, probes := s.generations(), s.probe()
	logged := s.logs()

	s.Exit(0, stock, "stock", "import", "-", "--wait")
	s.Exit(0, accounts, "account", "import", "-", "--wait")
	for i, file := range orders {
		// By the last, every session that began with the first certificate has ended.
		time.Sleep(time.Until(began.Add((firstCertificate + tokenLife) * time.Duration(i+1) / time.Duration(len(orders)))))
		s.Exit(0, file, "order", "import", "-", "--skip-invalid", "--wait")
	}
	s.Drain()

	passed, failed := probes()
	s.Logf("%d probes passed and %d failed, on %d tokens in %s", passed, failed, s.provider.Issued.Load(), time.Since(began))
	for i, log := range s.logs() {
		if added := strings.TrimPrefix(log, logged[i]); strings.Contains(added, `"WARN"`) || strings.Contains(added, `"ERROR"`) {
			s.Errorf("%s complained:\n%s", s.workers[i].Service, added)
		}
	}
	Equal(s.T, "failed probes", failed, 0)
	Equal(s.T, "members and generations", fmt.Sprint(s.generations()), fmt.Sprint(before))
	for _, name := range Participants {
		s.Want(`SELECT count(*) FROM rondo_`+name+`.rondo_dead_letters`, "0")
	}
	s.Rondo("reconcile")
}

func (s *oauthShop) logs() (all []string) {
	for _, p := range s.workers {
		all = append(all, string(Must(os.ReadFile(p.Log))))
	}
	return all
}

func TestDeployWithShortTokensAndAReplacedCertificate(t *testing.T) {
	s := newOAuthShop(t, 20392)
	files := make([]string, 20)
	for i := range files {
		files[i] = OrderHeader
		for n := range 5 {
			files[i] += fmt.Sprintf("%d-%d,rich,a,1,1,GBP\n", i, n)
		}
		files[i] += fmt.Sprintf("%d-declined,poor,a,1,1,GBP\n", i)
	}
	s.trade("sku,quantity\na,200\n", "customer_id,amount,currency\nrich,100,GBP\n", files)
	s.Want(`SELECT status, count(*) FROM orders GROUP BY 1 ORDER BY 1`, "CANCELLED 20, CONFIRMED 100")

	// The broker does look at certificates, so the first ones would no longer have done.
	expired := s.Deployment(s.login("order", -time.Minute)...)
	said, _ := expired.Rondo(t.Context(), "doctor", "order")
	Contains(t, said, fmt.Sprint("problem (tls): 127.0.0.1:", s.port+2))
	said, _ = s.Deployment(s.login("order", time.Hour)...).Rondo(t.Context(), "doctor", "order")
	Contains(t, said, "Examined 1 broker, 11 topics, 1 group")
}
