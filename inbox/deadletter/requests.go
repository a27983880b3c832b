package deadletter

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// lastAction is the latest step in the redrive of the letter d.
const lastAction = `(SELECT action FROM rondo_dead_letter_actions
	WHERE letter = d.id AND action <> 'assigned' ORDER BY seq DESC LIMIT 1)`

// untried holds for a letter d that a redrive of its pick would take.
const untried = `d.redrives = picked AND status = 'PENDING' AND redrive_at IS NULL`

// NoteQueued notes that a run will come to some letters, so that StopRedrives can reach them before it does.
func NoteQueued(ctx context.Context, tx pgx.Tx, picks []Pick, actor string) error {
	args := pickArgs(picks)
	args["actor"] = actor
	_, err := tx.Exec(ctx, `
		INSERT INTO rondo_dead_letter_actions (letter, actor, action, note)
		SELECT id, @actor, 'queued for redrive', '' FROM `+picked+` JOIN rondo_dead_letters d USING (id)
		WHERE `+untried+` AND `+lastAction+` IS DISTINCT FROM 'queued for redrive'`, args)
	return err
}

// lockPending makes a stop and a request take turns, so that the second sees the actions of the first.
func lockPending(ctx context.Context, tx pgx.Tx, ids []uuid.UUID) error {
	_, err := tx.Exec(ctx, `SELECT FROM rondo_dead_letters WHERE id = ANY(@ids) AND status = 'PENDING' ORDER BY id FOR UPDATE`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids)})
	return err
}

// StopRedrives withdraws the redrives that are queued or that no worker has made yet, and returns how many.
func StopRedrives(ctx context.Context, tx pgx.Tx, ids []uuid.UUID, actor string) (int64, error) {
	if err := lockPending(ctx, tx, ids); err != nil {
		return 0, err
	}
	tag, err := tx.Exec(ctx, `
		WITH changed AS (
			UPDATE rondo_dead_letters d SET redrive_at = NULL
			WHERE id = ANY(@ids) AND status = 'PENDING'
				AND (redrive_at IS NOT NULL OR `+lastAction+` = 'queued for redrive')
			RETURNING id)
		INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'redrive stopped', '' FROM changed`,
		pgx.NamedArgs{"ids": pg.UUIDs(ids), "actor": actor})
	return tag.RowsAffected(), err
}

// QueueStopped reports whether someone has stopped any of some queued letters. The answer holds until the commit.
func QueueStopped(ctx context.Context, tx pgx.Tx, picks []Pick) (bool, error) {
	if err := lockPending(ctx, tx, pg.Column(picks, func(p Pick) uuid.UUID { return p.ID })); err != nil {
		return false, err
	}
	var stopped bool
	err := tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM `+picked+` JOIN rondo_dead_letters d USING (id)
			WHERE `+untried+` AND `+lastAction+` = 'redrive stopped')`, pickArgs(picks)).Scan(&stopped)
	return stopped, err
}

// RedriveRequest asks a consumer's workers to handle some letters once more.
type RedriveRequest struct {
	Picks []Pick
	Actor string
	// The first is due after Delay, and each of the rest a Gap later.
	Delay, Gap time.Duration
	// Corrections replace the records of some of them. A nil value leaves the value as it is.
	Corrections map[uuid.UUID]events.Record
	// Insist has them handled although later records of their keys have gone ahead.
	Insist bool
}

// RequestRedrives records a request for those of its picks that are not stale, and returns them.
func RequestRedrives(ctx context.Context, tx pgx.Tx, r RedriveRequest) ([]Pick, error) {
	values, headers, notes := make([][]byte, len(r.Picks)), make([][]byte, len(r.Picks)), make([]string, len(r.Picks))
	for i, pick := range r.Picks {
		if correction, corrected := r.Corrections[pick.ID]; corrected {
			values[i], notes[i] = correction.Value, "corrected to "+text.Safe(correction.Value, 1000)
			headers[i], _ = correction.Headers.BytesValue() // packing cannot fail
		}
	}
	args := pickArgs(r.Picks)
	args["delay"], args["gap"] = r.Delay, r.Gap
	args["values"], args["headers"], args["notes"] = values, headers, notes
	args["actor"], args["insist"] = r.Actor, r.Insist
	places, err := pg.Values[int](ctx, tx, `
		WITH marked AS (
			UPDATE rondo_dead_letters d SET redrives = d.redrives + 1, insisted = @insist,
				redrive_at = now() + @delay::interval + (place - 1) * @gap::interval,
				corrected_value = coalesce(pick.value, corrected_value),
				corrected_headers = coalesce(pick.headers, corrected_headers)
			FROM unnest(@ids::uuid[], @redrives::int[], @values::bytea[], @headers::bytea[], @notes::text[])
				WITH ORDINALITY AS pick (id, picked, value, headers, note, place)
			WHERE d.id = pick.id AND `+untried+`
			RETURNING d.id, place, note),
		noted AS (
			INSERT INTO rondo_dead_letter_actions (letter, actor, action, note) SELECT id, @actor, 'redrive', note FROM marked)
		SELECT place FROM marked ORDER BY place`, args)
	return pg.Column(places, func(place int) Pick { return r.Picks[place-1] }), err
}

// Stages returns what has become of some picks. One that was closed with no redrive since counts as abandoned.
func Stages(ctx context.Context, tx pgx.Tx, picks []Pick) (map[uuid.UUID]Stage, error) {
	stages := make(map[uuid.UUID]Stage, len(picks))
	var id uuid.UUID
	var stage Stage
	rows, _ := tx.Query(ctx, `
		SELECT id, CASE
			WHEN status = 'RESOLVED' AND redrives > picked THEN 'resolved'
			WHEN status <> 'PENDING' THEN 'abandoned'
			WHEN redrive_at IS NOT NULL THEN 'waiting'
			WHEN redrives = picked THEN 'untried'
			WHEN (SELECT action FROM rondo_dead_letter_actions WHERE letter = d.id AND action IN ('redrive', 'failed again')
				ORDER BY seq DESC LIMIT 1) = 'failed again' THEN 'failed'
			ELSE 'stopped' END
		FROM `+picked+` JOIN rondo_dead_letters d USING (id)`, pickArgs(picks))
	return stages, pg.Each(func() { stages[id] = stage }, &id, &stage)(rows)
}
