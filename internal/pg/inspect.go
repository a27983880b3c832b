package pg

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// OldestVersion is the earliest PostgreSQL that Rondo runs on.
const OldestVersion = 14

// Server is a database and its server, as one role finds them. Reading it takes no rights.
type Server struct {
	Version  int
	Encoding string
	// Role and Database are quoted for SQL.
	Role, Database string
	// Unsafe names the settings that are off, so that a crash can lose a commit.
	Unsafe []string
	Now    time.Time
}

// InspectServer asks the server about itself.
func InspectServer(ctx context.Context, tx pgx.Tx) (Server, error) {
	found, err := Rows[Server](ctx, tx, `
		SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
			quote_ident(current_user), quote_ident(current_database()),
			ARRAY(SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit', 'full_page_writes') AND setting = 'off'),
			clock_timestamp()`)
	if err != nil {
		return Server{}, fmt.Errorf("read the server's settings: %w", err)
	}
	return found[0], nil
}

// Access is what a role may do with a service's schema.
type Access struct {
	Exists bool
	// MayCreate is the right to make the schema, and MayUse that to look into it.
	MayCreate, MayUse bool
	// Unreadable and Unwritable name the tables that it lacks rights to, and Unusable the sequences.
	Unreadable, Unwritable, Unusable []string
}

// InspectAccess reads only the catalog, so it works whatever the role lacks.
func InspectAccess(ctx context.Context, tx pgx.Tx, service string) (Access, error) {
	found, err := Rows[Access](ctx, tx, `
		WITH schema AS (SELECT oid FROM pg_namespace WHERE nspname = $1),
		own AS (SELECT oid, relname::text, relkind FROM pg_class WHERE relnamespace = (TABLE schema) ORDER BY 2),
		tables AS MATERIALIZED (SELECT * FROM own WHERE relkind IN ('r', 'p')),
		serials AS MATERIALIZED (SELECT * FROM own WHERE relkind = 'S'
			AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = own.oid AND deptype = 'i'))
		SELECT EXISTS (TABLE schema), has_database_privilege(current_database(), 'CREATE'),
			coalesce(has_schema_privilege((TABLE schema), 'USAGE'), false),
			ARRAY(SELECT relname FROM tables WHERE NOT has_table_privilege(oid, 'SELECT')),
			ARRAY(SELECT relname FROM tables WHERE relname <> 'rondo_migrations' AND NOT (has_table_privilege(oid, 'INSERT')
				AND has_table_privilege(oid, 'UPDATE') AND has_table_privilege(oid, 'DELETE'))),
			ARRAY(SELECT relname FROM serials WHERE NOT has_sequence_privilege(oid, 'USAGE, UPDATE'))`, SchemaPrefix+service)
	if err != nil {
		return Access{}, fmt.Errorf("read the role's rights: %w", err)
	}
	return found[0], nil
}
