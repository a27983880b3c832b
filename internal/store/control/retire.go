package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Tables lists all those in a consumer's schema.
func Tables(ctx context.Context, tx pgx.Tx, consumer string) ([]string, error) {
	return pg.Values[string](ctx, tx, `SELECT tablename::text FROM pg_tables WHERE schemaname = $1 ORDER BY 1`,
		pg.SchemaPrefix+consumer)
}

// Dependents lists what lies outside a consumer's schema and would be dropped with it, such as a view or a foreign key.
func Dependents(ctx context.Context, tx pgx.Tx, consumer string) ([]string, error) {
	return pg.Values[string](ctx, tx, `
		SELECT DISTINCT dependent.type || ' ' || dependent.identity
		FROM (SELECT * FROM pg_depend WHERE deptype = 'n' AND refobjid >= 16384 OFFSET 0) AS d, -- users' objects only
			pg_identify_object(d.refclassid, d.refobjid, 0) AS needed,
			pg_identify_object(d.classid, d.objid, 0) AS dependent
		WHERE needed.schema = @schema AND strpos(dependent.identity, @schema || '.') = 0
		ORDER BY 1`, pgx.NamedArgs{"schema": pg.SchemaPrefix + consumer})
}

// ShutOut waits for all work in progress. Until the transaction ends, it keeps out new work,
// workers that start, and applications that write to the outbox.
func ShutOut(ctx context.Context, tx pgx.Tx) error {
	if err := LockAll(ctx, tx); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, `LOCK TABLE rondo_workers, rondo_outbox IN EXCLUSIVE MODE`)
	return err
}

// DropSchema removes a consumer's schema with all that it holds.
func DropSchema(ctx context.Context, tx pgx.Tx, consumer string) error {
	_, err := tx.Exec(ctx, `DROP SCHEMA `+pg.Schema(consumer)+` CASCADE`)
	return err
}
