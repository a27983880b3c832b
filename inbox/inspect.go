package inbox

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// StatusOf returns the status of each of some messages that the consumer has seen.
func StatusOf(ctx context.Context, tx pgx.Tx, ids []uuid.UUID) (map[uuid.UUID]Status, error) {
	found := make(map[uuid.UUID]Status, len(ids))
	var id uuid.UUID
	var status Status
	rows, _ := tx.Query(ctx, `SELECT id, status::text FROM rondo_inbox WHERE id = ANY(@ids)`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids)})
	return found, pg.Each(func() { found[id] = status }, (*[16]byte)(&id), &status)(rows)
}

// CopiesOf returns how many copies of a message the consumer has read.
func CopiesOf(ctx context.Context, tx pgx.Tx, id uuid.UUID) (int, error) {
	var copies int
	err := tx.QueryRow(ctx, `SELECT coalesce(max(copies), 0) FROM rondo_inbox WHERE id = @id`,
		pgx.NamedArgs{"id": id}).Scan(&copies)
	return copies, err
}

// IsClaimed reports whether a compensation has taken effect.
func IsClaimed(ctx context.Context, tx pgx.Tx, token events.Token) (bool, error) {
	var claimed bool
	err := tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM rondo_tokens WHERE token = @token)`,
		pgx.NamedArgs{"token": token}).Scan(&claimed)
	return claimed, err
}
