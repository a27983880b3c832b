package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// AuditEntry is something that a person did to a consumer. Key and Replay are set if it concerns one.
type AuditEntry struct {
	At                       time.Time
	Actor, Action, Note, Key string
	Replay                   int64
}

// Audit notes one as done now.
func Audit(ctx context.Context, tx pgx.Tx, d AuditEntry) error {
	_, err := tx.Exec(ctx, `INSERT INTO rondo_audit (actor, action, note, key, replay) VALUES ($1, $2, $3, $4, $5)`,
		d.Actor, d.Action, text.Safe(d.Note, 500), text.Key(d.Key), d.Replay)
	return err
}

// AuditLog returns the newest of one actor, or with none of all, with the requests for replays and the skips.
// Before may be zero.
func AuditLog(ctx context.Context, tx pgx.Tx, actor, key string, before time.Time, limit int) ([]AuditEntry, error) {
	entries := `
		SELECT requested_at, requested_by, CASE WHEN rebuild THEN 'asked for a rebuild' ELSE 'asked for a replay' END,
			'offsets: ' || total, key, id FROM rondo_replays
		UNION ALL SELECT at, actor, 'skipped unread records', 'offsets: ' || sum(to_offset - from_offset), '', 0
			FROM rondo_skips GROUP BY at, actor
		UNION ALL SELECT at, actor, action, note, key, replay FROM rondo_audit
		UNION ALL SELECT at, actor, action || CASE WHEN state <> 'taken' THEN ' (' || state || ')' ELSE '' END, note, key, 0 FROM rondo_decisions`
	return pg.Rows[AuditEntry](ctx, tx, `
		SELECT * FROM (`+entries+`) AS entries (at, actor, action, note, key, replay)
		WHERE @actor IN ('', actor) AND @key IN ('', key) AND at < coalesce(@before::timestamptz, 'infinity') ORDER BY at DESC LIMIT @limit`,
		pgx.NamedArgs{"actor": actor, "key": text.Key(key), "before": pg.NullTime(before), "limit": limit})
}
