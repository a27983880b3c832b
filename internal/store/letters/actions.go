package letters

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Action is something that was done to a letter.
type Action struct {
	At     time.Time `json:"at"`
	Actor  string    `json:"actor"`
	Action string    `json:"action"`
	Note   string    `json:"note"`
}

const maxNoteBytes = 2000

// Actions returns a letter's history, oldest first.
func Actions(ctx context.Context, tx pgx.Tx, id uuid.UUID) ([]Action, error) {
	return pg.Rows[Action](ctx, tx, `SELECT at, actor, action, note FROM dead_letter_actions WHERE letter = @id ORDER BY seq`,
		pgx.NamedArgs{"id": id})
}

// Assign gives pending letters an owner, and returns how many it changed.
func Assign(ctx context.Context, tx pgx.Tx, ids []uuid.UUID, actor, owner string) (int64, error) {
	tag, err := tx.Exec(ctx, `
		WITH changed AS (
			UPDATE dead_letters SET owner = @owner
			WHERE id = ANY(@ids) AND status = 'PENDING' AND owner <> @owner RETURNING id)
		INSERT INTO dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'assigned', @owner FROM changed`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids), "actor": actor, "owner": text.Safe(owner, maxNoteBytes)})
	return tag.RowsAffected(), err
}

// Abandon closes pending letters for good, and returns how many it changed.
func Abandon(ctx context.Context, tx pgx.Tx, ids []uuid.UUID, actor, reason string) (int64, error) {
	tag, err := tx.Exec(ctx, `
		WITH changed AS (
			UPDATE dead_letters SET status = 'ABANDONED', closed_at = now(), redrive_at = NULL, reason = @reason
			WHERE id = ANY(@ids) AND status = 'PENDING' RETURNING id)
		INSERT INTO dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'abandoned', @reason FROM changed`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids), "actor": actor, "reason": text.Safe(reason, maxNoteBytes)})
	return tag.RowsAffected(), err
}
