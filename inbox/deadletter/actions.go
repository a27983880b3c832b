package deadletter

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

// MaxNoteBytes bounds a reason or an owner.
const MaxNoteBytes = 2000

// Actions returns a letter's history, oldest first.
func Actions(ctx context.Context, tx pgx.Tx, id uuid.UUID) ([]Action, error) {
	return pg.Rows[Action](ctx, tx, `SELECT at, actor, action, note FROM rondo_dead_letter_actions WHERE letter = @id ORDER BY seq`,
		pgx.NamedArgs{"id": id})
}

// Assign gives pending letters an owner, and returns how many it changed.
func Assign(ctx context.Context, tx pgx.Tx, ids []uuid.UUID, actor, owner string) (int64, error) {
	tag, err := tx.Exec(ctx, `
		WITH changed AS (
			UPDATE rondo_dead_letters SET owner = @owner
			WHERE id = ANY(@ids) AND status = 'PENDING' AND owner <> @owner RETURNING id)
		INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'assigned', @owner FROM changed`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids), "actor": actor, "owner": text.Safe(owner, MaxNoteBytes)})
	return tag.RowsAffected(), err
}

// Abandon closes pending letters for good, and returns a decision to publish for each.
// It leaves one whose correction waits for a worker: that was decided first.
func Abandon(ctx context.Context, tx pgx.Tx, consumer string, ids []uuid.UUID, actor, reason string) (made []Decision, _ error) {
	d := Decision{By: actor, Reason: text.Safe(reason, MaxNoteBytes), Letter: Letter{Consumer: consumer}}
	l, r := &d.Letter, &d.Letter.Record
	rows, _ := tx.Query(ctx, `
		WITH changed AS (
			UPDATE rondo_dead_letters SET status = 'ABANDONED', closed_at = now(), redrive_at = NULL, reason = @reason
			WHERE id = ANY(@ids) AND status = 'PENDING' AND (redrive_at IS NULL OR corrected_value IS NULL) RETURNING *),
		`+wakeHeld("changed")+`,
		noted AS (INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'abandoned', @reason FROM changed)
		SELECT closed_at, inbox_id, key, type, attempts, error_class, last_error, topic, partition, "offset", record_time, record_key, value, headers
		FROM changed`, pgx.NamedArgs{"ids": pg.UUIDs(ids), "actor": actor, "reason": d.Reason})
	err := pg.Each(func() { made = append(made, d) }, &d.At, &l.InboxID, &l.Key, &l.Type, &l.Attempts, &l.Class, &l.Error,
		&r.Topic, &r.Partition, &r.Offset, &r.Time, &r.Key, &r.Value, &r.Headers)(rows)
	return made, err
}
