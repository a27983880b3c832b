package scenarios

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

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/internal/testkit/identity"
)

func TestReplacedDatabasePasswordNeedsNoRestart(t *testing.T) {
	var role string
	as := func(s *shop, password, database string) string {
		return testkit.Rewrite(s.url, func(u *url.URL) { u.User, u.Path = url.UserPassword(role, password), database })
	}
	s := bareShop(t, func(s *shop) {
		role = s.settings.TopicPrefix
		s.sql(`CREATE ROLE ` + role + ` LOGIN PASSWORD 'first'; GRANT CREATE ON DATABASE ` + role + ` TO ` + role)
		s.settings.URL = as(s, "first", role)
	})
	s.migrate(t.Context()) // as that role, which then owns the tables
	file := filepath.Join(t.TempDir(), "url")
	identity.Replace(file, s.settings.URL)
	p := s.spawn("inventory", "RONDO_DATABASE_URL=", "RONDO_DATABASE_URL_FILE="+file)
	check(t, p.Ready(t.Context()))
	s.settings.URL = s.url
	deliversOnNewConnections := func(total string) {
		s.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '` + role + `'`)
		s.exit(0, "sku,quantity\nsku"+total+",1\n", "stock", "import", "-")
		s.await(`SELECT count(DISTINCT sku) FROM stock`, total)
	}

	s.sql(`ALTER ROLE ` + role + ` PASSWORD 'second'`)
	identity.Replace(file, as(s, "second", role))
	deliversOnNewConnections("1")

	identity.Replace(file, as(s, "third", "postgres")) // another database is not followed
	deliversOnNewConnections("2")
	check(t, p.Ready(t.Context()))
}

func TestReplacedDatabaseCertificateIsRead(t *testing.T) {
	s := bareShop(t, onDurablePostgres)
	ca := identity.NewAuthority(t.TempDir())
	certFile, keyFile := ca.Issue("server", time.Now().Add(time.Hour))
	data := s.sql(`SHOW data_directory`)
	owner := must(os.Stat(data)).Sys().(*syscall.Stat_t)
	for name, file := range map[string]string{"server.crt": certFile, "server.key": keyFile, "ca.crt": ca.File} {
		identity.Replace(filepath.Join(data, name), string(must(os.ReadFile(file))))
		check(t, os.Chown(filepath.Join(data, name), int(owner.Uid), int(owner.Gid)))
	}
	s.sql(`ALTER SYSTEM SET ssl_ca_file = 'ca.crt'`)
	s.sql(`ALTER SYSTEM SET ssl = on`)
	s.sql(`SELECT pg_reload_conf()`)

	certFile, keyFile = ca.Issue("shop", time.Now().Add(-time.Minute))
	db := must(pg.Open(testkit.Rewrite(s.settings.URL, func(u *url.URL) {
		u.RawQuery = url.Values{"sslmode": {"verify-full"}, "sslrootcert": {ca.File}, "sslcert": {certFile}, "sslkey": {keyFile}}.Encode()
	}), "shop", pg.Limits{}))
	defer db.Close()
	until(t, "the server to refuse the old certificate", func() (bool, string) {
		_, err := db.Exec(t.Context(), `SELECT`)
		return strings.Contains(fmt.Sprint(err), "expired certificate"), fmt.Sprint(err)
	})
	ca.Issue("shop", time.Now().Add(time.Hour))
	names, err := pg.SelectValues[string](t.Context(), db, `SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()`)
	check(t, err)
	equal(t, "the certificate in use", names[0], "/CN=shop")
}

func TestWorkerHasItsOwnClientIDAndScrapesOpenNoConnection(t *testing.T) {
	var broker ownBroker
	s := newShop(t, broker.use, func(s *shop) { s.settings.Partitions = 6 })
	w := s.start("order")["order"]
	w.awaitReadiness("ok")
	group := s.settings.Group("order")
	equal(t, "client id", must(s.admin().DescribeGroups(t.Context(), group))[group].Members[0].ClientID, "rondo-order")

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
	until(t, "the worker to be reading", func() (bool, string) {
		mu.Lock()
		defer mu.Unlock()
		greetings = 0
		return fetches > 0, fmt.Sprint(fetches)
	})
	for range 3 {
		contains(t, w.get("/metrics"), "rondo_lag_messages")
	}
	mu.Lock()
	defer mu.Unlock()
	equal(t, "connections made", greetings, 0)
}
