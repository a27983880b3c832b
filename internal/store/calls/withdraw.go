package calls

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Held is a request whose next attempt has been put off, so that it can be withdrawn between two attempts.
// A row does not tell a lease from a backoff, so an attempt may be in progress until the time at which it was due.
type Held struct {
	ID       uuid.UUID
	Attempts int
	// Due is when it was due before.
	Due time.Time
}

// Hold puts off a key's requests by a margin. Unless they are withdrawn by then, they go on as before.
func Hold(ctx context.Context, tx pgx.Tx, key string, margin time.Duration) ([]Held, error) {
	return pg.Rows[Held](ctx, tx, `
		UPDATE calls SET due_at = greatest(was.due_at, now()) + @margin::interval
		FROM (SELECT id, due_at FROM calls WHERE key = @key ORDER BY id FOR UPDATE) AS was
		WHERE calls.id = was.id
		RETURNING calls.id, calls.attempts, was.due_at`,
		pgx.NamedArgs{"key": key, "margin": margin})
}

// Progress is what has become of some held requests.
type Progress int

// The kinds of progress.
const (
	// AtRest says that no attempt is in progress.
	AtRest Progress = iota
	// MayBeRunning says that an attempt may be.
	MayBeRunning
	// Moved says that a request has been tried again or has ended, or that the key has a new one.
	Moved
)

// LockHeld locks a key's requests, so that no attempt begins or ends, and compares them with those that were held.
func LockHeld(ctx context.Context, tx pgx.Tx, key string, held []Held) (Progress, error) {
	type row struct {
		ID       uuid.UUID
		Attempts int
		Now      time.Time
	}
	rows, err := pg.Rows[row](ctx, tx, `
		SELECT id, attempts, now() FROM calls WHERE key = @key ORDER BY id FOR UPDATE`,
		pgx.NamedArgs{"key": key})
	if err != nil || len(rows) != len(held) {
		return Moved, err
	}
	byID := map[uuid.UUID]row{}
	for _, r := range rows {
		byID[r.ID] = r
	}
	progress := AtRest
	for _, h := range held {
		r, open := byID[h.ID]
		if !open || r.Attempts != h.Attempts {
			return Moved, nil
		}
		if r.Now.Before(h.Due) {
			progress = MayBeRunning
		}
	}
	return progress, nil
}

// Withdraw removes a key's requests.
func Withdraw(ctx context.Context, tx pgx.Tx, key string) error {
	_, err := tx.Exec(ctx, `DELETE FROM calls WHERE key = @key`, pgx.NamedArgs{"key": key})
	return err
}
