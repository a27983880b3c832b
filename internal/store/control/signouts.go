package control

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// SignOut is a sign-in to the console that was ended before its time.
type SignOut struct {
	Session uuid.UUID
	Until   time.Time
}

// Save stores a sign-out, and drops those whose sessions have expired.
func (s SignOut) Save(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `
		WITH expired AS (DELETE FROM rondo_sign_outs WHERE until < now())
		INSERT INTO rondo_sign_outs (session, until) VALUES (@session, @until) ON CONFLICT DO NOTHING`,
		pgx.NamedArgs{"session": s.Session, "until": s.Until})
	return err
}

// SignOuts returns those whose sessions would still be valid.
func SignOuts(ctx context.Context, tx pgx.Tx) ([]SignOut, error) {
	return pg.Rows[SignOut](ctx, tx, `SELECT session, until FROM rondo_sign_outs WHERE until >= now()`)
}
