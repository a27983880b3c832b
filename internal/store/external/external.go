// Package external owns the table rondo_external, whose one row declares that a participant is not built on Rondo.
// No worker migrates such a participant's schema, so the table is made with its row, and dropped with it.
package external

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Declaration is all that is known of such a participant. Its topics lack the prefix, or are exact.
type Declaration struct {
	Group     string
	Reads     []events.Topic
	Publishes []events.Topic
	By        string
	At        time.Time
}

func table(name string) string { return pg.Schema(name) + ".rondo_external" }

// Read returns a participant's declaration, or nil if it has none.
func Read(ctx context.Context, tx pgx.Tx, name string) (*Declaration, error) {
	var declared bool
	err := tx.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, table(name)).Scan(&declared)
	if err != nil || !declared {
		return nil, err
	}
	rows, _ := tx.Query(ctx, `SELECT group_id, reads, publishes, declared_by, declared_at FROM `+table(name))
	return pgx.CollectExactlyOneRow(rows, pgx.RowToAddrOfStructByPos[Declaration])
}

// Declare records a declaration, in place of any earlier one.
func Declare(ctx context.Context, tx pgx.Tx, name string, d Declaration) error {
	// IF NOT EXISTS would ask for the right to create a schema even where someone else has made it.
	var hasSchema bool
	if err := tx.QueryRow(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, pg.Schema(name)).Scan(&hasSchema); err != nil {
		return err
	}
	if !hasSchema {
		if _, err := tx.Exec(ctx, `CREATE SCHEMA `+pg.Schema(name)); err != nil {
			return err
		}
	}
	_, err := tx.Exec(ctx, `
		CREATE TABLE IF NOT EXISTS `+table(name)+` (
			group_id    text NOT NULL,
			reads       text[] NOT NULL,
			publishes   text[] NOT NULL,
			declared_by text NOT NULL,
			declared_at timestamptz NOT NULL DEFAULT now());
		ALTER TABLE `+table(name)+` REPLICA IDENTITY FULL;
		TRUNCATE `+table(name))
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO `+table(name)+` (group_id, reads, publishes, declared_by) VALUES ($1, $2, $3, $4)`,
		d.Group, pg.Strings(d.Reads), pg.Strings(d.Publishes), d.By)
	return err
}

// Withdraw removes a declaration, and its schema too if that holds nothing else.
func Withdraw(ctx context.Context, tx pgx.Tx, name string) error {
	if _, err := tx.Exec(ctx, `DROP TABLE `+table(name)); err != nil {
		return err
	}
	var inUse bool
	err := tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = to_regnamespace($1))`,
		pg.Schema(name)).Scan(&inUse)
	if err != nil || inUse {
		return err
	}
	_, err = tx.Exec(ctx, `DROP SCHEMA `+pg.Schema(name))
	return err
}
