package deploy

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	. "github.com/rondo/rondo/cmd/rondo/internal/scenarios/rig"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

func TestReplacedDatabasePasswordNeedsNoRestart(t *testing.T) {
	var role string
	as := func(s *Shop, password, database string) string {
		return testkit.Rewrite(s.URL, func(u *url.URL) { u.User, u.Path = url.UserPassword(role, password), database })
	}
	s := BareShop(t, func(s *Shop) {
		role = s.Settings.TopicPrefix
		s.SQL(`CREATE ROLE ` + role + ` LOGIN PASSWORD 'first'; GRANT CREATE ON DATABASE ` + role + ` TO ` + role)
		s.Settings.URL = as(s, "first", role)
	})
	s.Migrate(t.Context()) // as that role, which then owns the tables
	file := filepath.Join(t.TempDir(), "url")
	identity.Replace(file, s.Settings.URL)
	p := s.Spawn("inventory", "RONDO_DATABASE_URL=", "RONDO_DATABASE_URL_FILE="+file)
	Check(t, p.Ready(t.Context()))
	s.Settings.URL = s.URL
	deliversOnNewConnections := func(total string) {
		s.SQL(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '` + role + `'`)
		s.Exit(0, "sku,quantity\nsku"+total+",1\n", "stock", "import", "-")
		s.Await(`SELECT count(DISTINCT sku) FROM stock`, total)
	}

	s.SQL(`ALTER ROLE ` + role + ` PASSWORD 'second'`)
	identity.Replace(file, as(s, "second", role))
	deliversOnNewConnections("1")

	identity.Replace(file, as(s, "third", "postgres")) // another database is not followed
	deliversOnNewConnections("2")
	Check(t, p.Ready(t.Context()))
}

func TestReplacedDatabaseCertificateIsRead(t *testing.T) {
	s := BareShop(t, OnDurablePostgres)
	ca := identity.NewAuthority(t.TempDir())
	certFile, keyFile := ca.Issue("server", time.Now().Add(time.Hour))
	data := s.SQL(`SHOW data_directory`)
	owner := Must(os.Stat(data)).Sys().(*syscall.Stat_t)
	for name, file := range map[string]string{"server.crt": certFile, "server.key": keyFile, "ca.crt": ca.File} {
		identity.Replace(filepath.Join(data, name), string(Must(os.ReadFile(file))))
		Check(t, os.Chown(filepath.Join(data, name), int(owner.Uid), int(owner.Gid)))
	}
	s.SQL(`ALTER SYSTEM SET ssl_ca_file = 'ca.crt'`)
	s.SQL(`ALTER SYSTEM SET ssl = on`)
	s.SQL(`SELECT pg_reload_conf()`)

	certFile, keyFile = ca.Issue("shop", time.Now().Add(-time.Minute))
	db := Must(pg.Open(testkit.Rewrite(s.Settings.URL, func(u *url.URL) {
		u.RawQuery = url.Values{"sslmode": {"verify-full"}, "sslrootcert": {ca.File}, "sslcert": {certFile}, "sslkey": {keyFile}}.Encode()
	}), "shop", pg.Limits{}))
	defer db.Close()
	Until(t, "the server to refuse the old certificate", func() (bool, string) {
		_, err := db.Exec(t.Context(), `SELECT`)
		return strings.Contains(fmt.Sprint(err), "expired certificate"), fmt.Sprint(err)
	})
	ca.Issue("shop", time.Now().Add(time.Hour))
	names, err := pg.SelectValues[string](t.Context(), db, `SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()`)
	Check(t, err)
	Equal(t, "the certificate in use", names[0], "/CN=shop")
}

func TestWorkerHasItsOwnClientIDAndScrapesOpenNoConnection(t *testing.T) {
	var broker OwnBroker
	s := NewShop(t, broker.Use, func(s *Shop) { s.Settings.Partitions = 6 })
	w := s.Start("order")["order"]
	w.AwaitReadiness("ok")
	group := s.Settings.Group("order")
	Equal(t, "client id", Must(s.Admin().DescribeGroups(t.Context(), group))[group].Members[0].ClientID, "rondo-order")

	// Every connection begins with this request. The test's own client uses later versions.
	var mu sync.Mutex
	greetings, fetches := 0, 0
	broker.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		mu.Lock()
		defer mu.Unlock()
		if request.Key() == int16(kmsg.ApiVersions) && request.GetVersion() == 0 {
			greetings++
		}
		if request.Key() == int16(kmsg.Fetch) {
			fetches++
		}
		return nil, nil, false
	})
	Until(t, "the worker to be reading", func() (bool, string) {
		mu.Lock()
		defer mu.Unlock()
		greetings = 0
		return fetches > 0, fmt.Sprint(fetches)
	})
	for range 3 {
		Contains(t, w.Get("/metrics"), "rondo_lag_messages")
	}
	mu.Lock()
	defer mu.Unlock()
	Equal(t, "connections made", greetings, 0)
}
