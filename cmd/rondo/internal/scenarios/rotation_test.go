package scenarios

import (
	"fmt"
	"net/url"
	"path/filepath"
	"sync"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/internal/lab/rig/identity"
)

func TestReplacedDatabasePasswordNeedsNoRestart(t *testing.T) {
	var role string
	as := func(s *shop, password, database string) string {
		return rig.Rewrite(s.url, func(u *url.URL) { u.User, u.Path = url.UserPassword(role, password), database })
	}
	s := newShop(t, func(s *shop) {
		role = s.settings.TopicPrefix
		s.sql(`CREATE ROLE ` + role + ` LOGIN PASSWORD 'first'; GRANT CREATE ON DATABASE ` + role + ` TO ` + role)
		s.settings.URL = as(s, "first", role)
	})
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
