// Package usage is a user's ordinary handler, which every contender runs: it reads a row, updates it and inserts another.
package usage

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Schema has the inbox of the contenders that do not bring one.
const Schema = `
	CREATE TABLE accounts (id int PRIMARY KEY, used int NOT NULL DEFAULT 0);
	CREATE TABLE entries (id int PRIMARY KEY, account int NOT NULL, before int NOT NULL);
	CREATE TABLE plans AS SELECT generate_series(1, 5) AS id, 0 AS used;
	ALTER TABLE plans ADD PRIMARY KEY (id);
	CREATE SEQUENCE slow_runs;
	CREATE TABLE inbox (id int PRIMARY KEY)`

// Record is one use of an account, which is its key.
type Record struct {
	ID      int `json:"id"`
	Account int `json:"account"`
	// Seconds is the time of a slow statement.
	Seconds float64 `json:"seconds,omitempty"`
	// Plan is a row that it shares with other keys.
	Plan int `json:"plan,omitempty"`
	// Fails has the handler fail after it has written.
	Fails bool `json:"fails,omitempty"`
	// Due, in Unix seconds, has it applied by a timer.
	Due int64 `json:"due,omitempty"`
	// Call has it applied by the reply to a call.
	Call Call `json:"call,omitempty"`
}

// Call is what the other system does.
type Call string

const (
	Answers Call = "answers"
	Hangs   Call = "hangs"
)

// Apply gives the two writes to a function, which may queue them.
func Apply(ctx context.Context, tx pgx.Tx, r Record, write func(sql string, args ...any) error) error {
	var used int
	if err := tx.QueryRow(ctx, `SELECT used FROM public.accounts WHERE id = $1 FOR UPDATE`, r.Account).Scan(&used); err != nil {
		return err
	}
	if r.Seconds > 0 {
		if _, err := tx.Exec(ctx, `SELECT pg_sleep($1), nextval('public.slow_runs')`, r.Seconds); err != nil {
			return err
		}
	}
	if r.Plan > 0 {
		if _, err := tx.Exec(ctx, `UPDATE public.plans SET used = used + 1 WHERE id = $1`, r.Plan); err != nil {
			return err
		}
	}
	if err := write(`UPDATE public.accounts SET used = $2 WHERE id = $1`, r.Account, used+1); err != nil {
		return err
	}
	if r.Fails {
		return errors.New("it fails")
	}
	return write(`INSERT INTO public.entries VALUES ($1, $2, $3)`, r.ID, r.Account, used)
}

// Exec writes at once.
func Exec(ctx context.Context, tx pgx.Tx) func(string, ...any) error {
	return func(sql string, args ...any) error {
		_, err := tx.Exec(ctx, sql, args...)
		return err
	}
}

// Once applies a record in a transaction of its own, with an inbox row.
func Once(ctx context.Context, db interface {
	Begin(context.Context) (pgx.Tx, error)
}, r Record) error {
	return pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
		fresh, err := tx.Exec(ctx, `INSERT INTO inbox VALUES ($1) ON CONFLICT DO NOTHING`, r.ID)
		if err != nil || fresh.RowsAffected() == 0 {
			return err
		}
		return Apply(ctx, tx, r, Exec(ctx, tx))
	})
}
