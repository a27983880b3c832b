package pg

import (
	"cmp"
	"maps"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// credentials gives new connections the user, password and certificates that are current.
// pgx reads the files that a URL names only when it parses it.
type credentials struct {
	currentURL func() string
	last       atomic.Pointer[pgconn.Config]
}

func newCredentials(currentURL func() string, first *pgx.ConnConfig) *credentials {
	c := &credentials{currentURL: currentURL}
	c.last.Store(first.Config.Copy())
	return c
}

// apply keeps to the last good ones while the files make no sense, as between a new certificate and its key.
// It also does if the URL has come to name another database: the pool would work in two at once.
func (c *credentials) apply(conn *pgx.ConnConfig) {
	fresh, err := pgconn.ParseConfig(c.currentURL())
	if err == nil && sameDatabase(fresh, c.last.Load()) {
		c.last.Store(fresh)
	}
	current := c.last.Load().Copy()
	conn.User = current.User
	conn.Password = current.Password
	conn.TLSConfig = current.TLSConfig
	conn.Fallbacks = current.Fallbacks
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
