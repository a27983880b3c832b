package deadletter

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Pick is a letter as it was when someone chose it. Once it has been redriven since, the pick is stale.
type Pick struct {
	Consumer string
	ID       uuid.UUID
	Redrives int
}

// Pick chooses the letter as it stands.
func (s Summary) Pick() Pick { return Pick{Consumer: s.Consumer, ID: s.ID, Redrives: s.Redrives} }

// picked is the picks of pickArgs, as a table.
const picked = `unnest(@ids::uuid[], @redrives::int[]) WITH ORDINALITY AS pick (id, picked, place)`

func pickArgs(picks []Pick) pgx.NamedArgs {
	return pgx.NamedArgs{
		"ids":      pg.Column(picks, func(p Pick) [16]byte { return p.ID }),
		"redrives": pg.Column(picks, func(p Pick) int { return p.Redrives }),
	}
}

// PickMatching picks one consumer's letters that match, oldest first, without reading the rest of them.
func PickMatching(ctx context.Context, tx pgx.Tx, consumer string, f Filter) ([]Pick, error) {
	args := f.args()
	args["consumer"] = consumer
	return pg.Rows[Pick](ctx, tx, `
		SELECT @consumer::text, id, redrives FROM rondo_dead_letters WHERE `+f.where()+` ORDER BY created_at, "offset"`, args)
}

// SaveSelection keeps some picks for a week.
func SaveSelection(ctx context.Context, tx pgx.Tx, id string, picks []Pick) error {
	args := pickArgs(picks)
	args["id"] = id
	_, err := tx.Exec(ctx, `
		WITH expired AS (DELETE FROM rondo_selections WHERE created_at < now() - interval '7 days' AND id <> @id)
		INSERT INTO rondo_selections (id, letters, redrives) VALUES (@id, @ids, @redrives)
		ON CONFLICT (id) DO UPDATE SET created_at = now()`, args)
	return err
}

// LoadSelection returns one consumer's part of a selection.
func LoadSelection(ctx context.Context, tx pgx.Tx, consumer, id string) ([]Pick, error) {
	return pg.Rows[Pick](ctx, tx, `
		SELECT @consumer::text, pick.* FROM rondo_selections, unnest(letters, redrives) AS pick WHERE id = @id`,
		pgx.NamedArgs{"consumer": consumer, "id": id})
}

// Stage is what has become of a letter since it was picked.
type Stage string

// The stages.
const (
	StageUntried   Stage = "untried"
	StageWaiting   Stage = "waiting" // for a worker to redrive it
	StageFailed    Stage = "failed"
	StageStopped   Stage = "stopped"
	StageResolved  Stage = "resolved"
	StageAbandoned Stage = "abandoned"
)

// StageTally is a Tally of letters at one stage.
type StageTally struct {
	Tally
	Stage Stage
}

// SelectionTallies counts a selection's letters, in the order of Tallies.
func SelectionTallies(ctx context.Context, tx pgx.Tx, id string) ([]StageTally, error) {
	return pg.Rows[StageTally](ctx, tx, `
		SELECT `+tallyColumns+`, CASE
			WHEN status <> 'PENDING' THEN lower(status)
			WHEN redrive_at IS NOT NULL THEN 'waiting'
			WHEN redrives = picked THEN 'untried'
			WHEN last_failed_at > saved_at THEN 'failed'
			ELSE 'stopped' END AS stage
		FROM (SELECT unnest(letters) AS id, unnest(redrives) AS picked, created_at AS saved_at
			FROM rondo_selections WHERE id = @id) AS picks
		JOIN rondo_dead_letters USING (id)
		GROUP BY type, error_class, cause, held_currency, owner, stage
		ORDER BY 1, held_currency`, pgx.NamedArgs{"id": id})
}
