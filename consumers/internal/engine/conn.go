package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/rondo/rondo/internal/pg"
)

// conn is the pgx.Tx that handlers get. Statements whose results nobody needs wait in it, and travel with the next one.
type conn struct {
	pgx.Tx
	queued pgx.Batch
	// trips counts round trips, which tells whether a handler that failed can have written anything.
	trips int
	// failed is the error of a queued statement. A handler that met it in passing may have swallowed it.
	failed error
}

var errNotYours = errors.New("the runtime commits or rolls back the transaction, and a handler must do neither")

func (c *conn) Commit(context.Context) error { return errNotYours }

// Rollback does nothing, so that a deferred one does no harm.
func (c *conn) Rollback(context.Context) error { return errNotYours }

func (c *conn) take() *pgx.Batch {
	batch := c.queued
	c.queued = pgx.Batch{}
	return &batch
}

// flush sends what is queued.
func (c *conn) flush(ctx context.Context) error {
	c.trips++
	err := pg.Send(ctx, c.Tx, c.take())
	c.failed = cmp.Or(c.failed, err)
	return err
}

// carry sends what is queued and then a statement, whose result is the next. It returns nil if the statement must go alone.
func (c *conn) carry(ctx context.Context, sql string, args []any) pgx.BatchResults {
	if c.queued.Len() == 0 || !fitsBatch(args) {
		_ = c.flush(ctx) // the statement then fails too
		return nil
	}
	c.trips++
	batch := c.take()
	passengers := batch.Len()
	batch.Queue(sql, args...)
	results := c.Tx.SendBatch(ctx, batch)
	for range passengers {
		_, err := results.Exec()
		c.failed = cmp.Or(c.failed, err)
	}
	return results
}

// fitsBatch is false for arguments that begin with one of pgx's options, or are none: that SQL may be several statements.
func fitsBatch(args []any) bool {
	if len(args) == 0 {
		return false
	}
	switch args[0].(type) {
	case pgx.QueryExecMode, pgx.QueryResultFormats, pgx.QueryResultFormatsByOID:
		return false
	}
	return true
}

func (c *conn) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	results := c.carry(ctx, sql, args)
	if results == nil {
		return c.Tx.Exec(ctx, sql, args...)
	}
	tag, err := results.Exec()
	return tag, cmp.Or(err, results.Close())
}

func (c *conn) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	results := c.carry(ctx, sql, args)
	if results == nil {
		return c.Tx.Query(ctx, sql, args...)
	}
	rows, err := results.Query()
	if err != nil {
		_ = results.Close()
	}
	return carriedRows{rows, results}, err
}

func (c *conn) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	results := c.carry(ctx, sql, args)
	if results == nil {
		return c.Tx.QueryRow(ctx, sql, args...)
	}
	return carriedRow{results}
}

func (c *conn) SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults {
	_ = c.flush(ctx)
	return c.Tx.SendBatch(ctx, batch)
}

func (c *conn) CopyFrom(ctx context.Context, table pgx.Identifier, columns []string, rows pgx.CopyFromSource) (int64, error) {
	_ = c.flush(ctx)
	return c.Tx.CopyFrom(ctx, table, columns, rows)
}

func (c *conn) Begin(ctx context.Context) (pgx.Tx, error) {
	_ = c.flush(ctx)
	return c.Tx.Begin(ctx)
}

func (c *conn) Prepare(ctx context.Context, name, sql string) (*pgconn.StatementDescription, error) {
	_ = c.flush(ctx)
	return c.Tx.Prepare(ctx, name, sql)
}

func (c *conn) LargeObjects() pgx.LargeObjects {
	_ = c.flush(context.Background())
	return c.Tx.LargeObjects()
}

func (c *conn) Conn() *pgx.Conn {
	_ = c.flush(context.Background())
	return c.Tx.Conn()
}

// aborted reports whether a statement has failed, so that the server takes no more.
func (c *conn) aborted() bool { return c.Tx.Conn().PgConn().TxStatus() == 'E' }

// carriedRows end their round trip when they end.
type carriedRows struct {
	pgx.Rows
	results pgx.BatchResults
}

func (r carriedRows) Next() bool {
	more := r.Rows.Next()
	if !more {
		r.Close()
	}
	return more
}

func (r carriedRows) Close() {
	r.Rows.Close()
	_ = r.results.Close() // the rows have its error
}

type carriedRow struct{ results pgx.BatchResults }

func (r carriedRow) Scan(into ...any) error {
	return cmp.Or(r.results.QueryRow().Scan(into...), r.results.Close())
}
