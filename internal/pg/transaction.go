package pg

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// READ COMMITTED lets each statement see what the last holder of a lock committed.
const (
	beginWrite    = "BEGIN ISOLATION LEVEL READ COMMITTED"
	beginSnapshot = "BEGIN ISOLATION LEVEL REPEATABLE READ"
	beginRead     = beginSnapshot + " READ ONLY"
)

// forReading suits long queries whose caller takes its time.
var forReading = []string{"idle_in_transaction_session_timeout = '10min'", "plan_cache_mode = force_custom_plan", "enable_seqscan = on"}

// Transaction is work that makes as few round trips as it can: two, if Run makes none.
type Transaction struct {
	// First queues statements that travel with the BEGIN.
	First func(*pgx.Batch)
	// Run sees their results, and may queue statements on last, which travels with the COMMIT.
	// The results of those come too late to prevent the commit.
	Run func(tx pgx.Tx, last *pgx.Batch) error
	// Snapshot has all its statements see one state of the tables.
	Snapshot bool
	// MaxBytes, if set, ends it with ErrTooLarge once the server has sent that much.
	MaxBytes int64
}

// Transact runs a transaction and commits it. An error does not prove that it failed.
func (db *DB) Transact(ctx context.Context, t Transaction) error {
	begin := beginWrite
	if t.Snapshot {
		begin = beginSnapshot
	}
	return db.withConn(ctx, t.MaxBytes, func(conn *pgx.Conn) error {
		tx, err := db.beginWith(ctx, conn, begin, t.First)
		if err != nil {
			return err
		}
		var last pgx.Batch
		if err := t.Run(tx, &last); err != nil {
			return err
		}
		queueCommit(&last)
		return Send(ctx, tx, &last)
	})
}

// Batch runs queued statements as one transaction, in one round trip.
func (db *DB) Batch(ctx context.Context, queue func(*pgx.Batch)) error {
	return db.withConn(ctx, 0, func(conn *pgx.Conn) error {
		_, err := db.beginWith(ctx, conn, beginWrite, func(batch *pgx.Batch) {
			queue(batch)
			queueCommit(batch)
		})
		return err
	})
}

// Write runs work in a transaction and commits it. An error from the commit does not prove that it failed.
func (db *DB) Write(ctx context.Context, work func(pgx.Tx) error) error {
	return db.run(ctx, beginWrite, nil, work)
}

// Read runs work on one snapshot. The caller may take its time between statements.
func (db *DB) Read(ctx context.Context, work func(pgx.Tx) error) error {
	return db.run(ctx, beginRead, forReading, work)
}

// Exec runs one statement in a transaction of its own, and returns the rows affected.
func (db *DB) Exec(ctx context.Context, sql string, args ...any) (n int64, err error) {
	err = db.Write(ctx, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, sql, args...)
		n = tag.RowsAffected()
		return err
	})
	return n, err
}

func (db *DB) run(ctx context.Context, begin string, settings []string, work func(pgx.Tx) error) error {
	return db.withConn(ctx, 0, func(conn *pgx.Conn) error {
		tx, err := db.begin(ctx, conn, begin, settings)
		if err != nil {
			return err
		}
		if err := work(tx); err != nil {
			return err
		}
		return tx.Commit(ctx)
	})
}

// begin starts a transaction with some settings of its own, in one round trip.
func (db *DB) begin(ctx context.Context, conn *pgx.Conn, begin string, settings []string) (pgx.Tx, error) {
	parts := []string{begin}
	if db.Pooled() {
		parts = append(parts, db.settings...)
	}
	parts = append(parts, settings...)
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	return conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: strings.Join(parts, "; SET LOCAL ")})
}

// beginWith starts a transaction and runs its first statements.
func (db *DB) beginWith(ctx context.Context, conn *pgx.Conn, begin string, first func(*pgx.Batch)) (pgx.Tx, error) {
	var batch pgx.Batch
	if db.Pooled() { // pgx has new statements described first, which needs the search path
		tx, err := db.begin(ctx, conn, begin, nil)
		if err != nil {
			return nil, err
		}
		first(&batch)
		return tx, Send(ctx, tx, &batch)
	}
	batch.BeginTx(pgx.TxOptions{BeginQuery: begin})
	first(&batch)
	results := conn.SendBatch(ctx, &batch)
	return results.Tx(), results.Close()
}

func queueCommit(batch *pgx.Batch) {
	batch.Queue("commit").Exec(func(tag pgconn.CommandTag) error {
		if tag.String() == "ROLLBACK" { // the server's answer in a failed transaction
			return pgx.ErrTxCommitRollback
		}
		return nil
	})
}

// withConn lends a connection to one transaction, rolls back what that leaves open, and judges its outcome.
func (db *DB) withConn(ctx context.Context, maxBytes int64, transact func(*pgx.Conn) error) error {
	pooled, err := db.pool.Acquire(ctx)
	if err != nil {
		return disconnected{err}
	}
	defer pooled.Release()
	conn := pooled.Conn()
	meter := meterOf(conn)
	meter.limit(maxBytes)
	err = transact(conn)
	tooLarge := meter.lift()
	if abandonedWait(conn) && err == nil {
		return errNotDurable
	}
	if err == nil {
		return nil
	}
	rollBack(ctx, conn)
	switch {
	case tooLarge:
		return ErrTooLarge
	case conn.IsClosed():
		if !errors.Is(err, context.Canceled) {
			db.pool.Reset() // the others may be dead or half-open too
		}
		return disconnected{err}
	case Code(err) == readOnly:
		db.pool.Reset() // the pool would keep its connections to a demoted primary
	}
	return err
}

func rollBack(ctx context.Context, conn *pgx.Conn) {
	if conn.IsClosed() || conn.PgConn().TxStatus() == 'I' {
		return
	}
	// A finished context would close a healthy connection.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if _, err := conn.Exec(ctx, "rollback"); err != nil {
		_ = conn.Close(ctx) // which ends the transaction too
	}
}

// WithSavepoint runs work so that its failure leaves the transaction usable. The server ends any statement of it that outlasts timeout.
func WithSavepoint(ctx context.Context, tx pgx.Tx, timeout time.Duration, work func() error) error {
	return pgx.BeginFunc(ctx, tx, func(pgx.Tx) error {
		if _, err := tx.Exec(ctx, fmt.Sprint("SET LOCAL statement_timeout = ", timeout.Milliseconds())); err != nil {
			return err
		}
		if err := work(); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, "SET LOCAL statement_timeout TO DEFAULT")
		return err
	})
}
