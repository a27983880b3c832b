package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Deed is something that a person did to a consumer. Key and Replay are set if it concerns one.
type Deed struct {
	At                       time.Time
	Actor, Action, Note, Key string
	Replay                   int64
}

// RecordDeed notes one as done now. A schema of format 1 has nowhere to keep it.
func RecordDeed(ctx context.Context, tx pgx.Tx, d Deed) error {
	if found, err := hasTable(ctx, tx, "rondo_deeds"); !found {
		return err
	}
	_, err := tx.Exec(ctx, `INSERT INTO rondo_deeds (actor, action, note, key, replay) VALUES ($1, $2, $3, $4, $5)`,
		d.Actor, d.Action, text.Safe(d.Note, 500), text.Safe(d.Key, 200), d.Replay)
	return err
}

// Deeds returns the newest of one actor, or with none of all, with the requests for replays and the skips.
// Before may be zero.
func Deeds(ctx context.Context, tx pgx.Tx, actor string, before time.Time, limit int) ([]Deed, error) {
	deeds := `
		SELECT requested_at, requested_by, CASE WHEN rebuild THEN 'asked for a rebuild' ELSE 'asked for a replay' END,
			'offsets: ' || total, key, id FROM replays
		UNION ALL SELECT at, actor, 'skipped unread records', 'offsets: ' || sum(to_offset - from_offset), '', 0
			FROM skips GROUP BY at, actor`
	recorded, err := hasTable(ctx, tx, "rondo_deeds")
	if err != nil {
		return nil, err
	}
	if recorded {
		deeds += ` UNION ALL SELECT at, actor, action, note, key, replay FROM rondo_deeds`
	}
	return pg.Rows[Deed](ctx, tx, `
		SELECT * FROM (`+deeds+`) AS deeds (at, actor, action, note, key, replay)
		WHERE @actor IN ('', actor) AND at < coalesce(@before::timestamptz, 'infinity') ORDER BY at DESC LIMIT @limit`,
		pgx.NamedArgs{"actor": actor, "before": pg.NullTime(before), "limit": limit})
}
