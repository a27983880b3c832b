package pg

import (
	"cmp"
	"maps"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// credentials gives new connections the user, password and certificates that are current.
// pgx reads sslrootcert and passfile only when it parses a URL.
type credentials struct {
	currentURL func() string
	service    string
	last       atomic.Pointer[pgx.ConnConfig]
}

func newCredentials(currentURL func() string, service string, first *pgx.ConnConfig) *credentials {
	c := &credentials{currentURL: currentURL, service: service}
	c.last.Store(first.Copy())
	return c
}

// current returns a whole configuration, since pgx keeps the client certificate in a private field.
//
// It keeps to the last good one while the URL or its files make no sense. It also
// does if the URL has come to name another database: the pool would work in two at once.
func (c *credentials) current() *pgx.ConnConfig {
	fresh, err := parse(c.currentURL(), c.service)
	if err == nil && sameDatabase(&fresh.ConnConfig.Config, &c.last.Load().Config) {
		c.last.Store(fresh.ConnConfig)
	}
	return c.last.Load().Copy()
}

func sameDatabase(a, b *pgconn.Config) bool {
	sameName := cmp.Or(a.Database, a.User) == cmp.Or(b.Database, b.User)
	return sameName && a.Host == b.Host && a.Port == b.Port && maps.Equal(servers(a), servers(b))
}

type server struct {
	host string
	port uint16
}

func servers(config *pgconn.Config) map[server]bool {
	all := map[server]bool{{config.Host, config.Port}: true}
	for _, fallback := range config.Fallbacks {
		all[server{fallback.Host, fallback.Port}] = true
	}
	return all
}
