package pg

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// LockHolder is a session whose open transaction holds locks in a schema, or keeps one of its sessions waiting.
type LockHolder struct {
	PID               int32
	User, Application string
	// State and Seconds, the age of its transaction, are hidden from a role that may not see the session.
	State   string
	Seconds float64
	// Tables are those of the schema in which it has locked or changed anything.
	Tables []string
	// Blocks says that a session of the schema is waiting for it at this moment.
	Blocks bool
}

// LockHolders returns those of the current schema whose transaction is older than some age, and that wait
// for no one themselves. Those that block come first, then the oldest. It reads no table, so no lock holds it up.
func LockHolders(ctx context.Context, tx pgx.Tx, age time.Duration) ([]LockHolder, error) {
	return Rows[LockHolder](ctx, tx, `
		WITH locks AS (
			SELECT pid, granted, mode, relname::text, relkind FROM pg_locks LEFT JOIN pg_class c ON c.oid = relation
			WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
				AND (relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
					OR locktype = 'advisory' AND objsubid = 2 AND classid = hashtext(current_schema())::oid)),
		blocking AS (SELECT unnest(pg_blocking_pids(pid)) AS pid FROM (SELECT DISTINCT pid FROM locks) AS ours),
		held AS (SELECT * FROM locks WHERE granted AND mode NOT IN ('AccessShareLock', 'ShareUpdateExclusiveLock'))
		SELECT pid, concat(usename), application_name, concat(state), coalesce(extract(epoch FROM now() - xact_start), 0)::float8,
			ARRAY(SELECT DISTINCT relname FROM held WHERE held.pid = a.pid AND relkind IN ('r', 'p') ORDER BY 1),
			pid IN (TABLE blocking) AS blocks
		FROM pg_stat_activity a
		WHERE pid IN (TABLE blocking UNION SELECT pid FROM held) AND cardinality(pg_blocking_pids(pid)) = 0
			AND coalesce(xact_start < now() - $1::interval, application_name NOT LIKE 'rondo %')
		ORDER BY blocks DESC, xact_start, pid`, age)
}

// ReadOnly says why a database takes no writes. The zero value is one that does.
type ReadOnly struct {
	Standby bool
	// Setting is where default_transaction_read_only is turned on, in the words of pg_settings.
	Setting string
	// Database is its quoted name.
	Database string
}

// WhyReadOnly asks the server. It does not count a client that makes only its own session read-only,
// or a role that could not write to the current schema anyway.
func WhyReadOnly(ctx context.Context, tx pgx.Tx) (ReadOnly, error) {
	found, err := Rows[ReadOnly](ctx, tx, `
		SELECT pg_is_in_recovery(), source, quote_ident(current_database()) FROM pg_settings
		WHERE name = 'default_transaction_read_only' AND (pg_is_in_recovery() OR setting = 'on' AND source <> 'client'
			AND (source NOT LIKE '%user' OR EXISTS (SELECT FROM pg_class
				WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
					AND relkind = 'r' AND has_table_privilege(oid, 'INSERT'))))`)
	if len(found) == 0 {
		return ReadOnly{}, err
	}
	return found[0], err
}

// RefusedWrite reports whether err says that the database is read-only.
func RefusedWrite(err error) bool { return Code(err) == readOnly }

// TellsOfTimeout reports whether the stored text of an error is that of a wait that the server ended, as one for a lock is.
func TellsOfTimeout(stored string) bool {
	return strings.Contains(stored, "SQLSTATE "+LockTimeout) || strings.Contains(stored, "SQLSTATE "+statementTimeout)
}

// Describe names the database and its server, for a person.
func (db *DB) Describe() string {
	config := db.pool.Config().ConnConfig
	return fmt.Sprintf("database %s at %s:%d", cmp.Or(config.Database, config.User), config.Host, config.Port)
}
