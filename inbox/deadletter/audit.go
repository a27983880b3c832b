package deadletter

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// AuditEntry is one action of a person on some letters. Letter and Key are set if it was on only one.
type AuditEntry struct {
	Action
	Letters     int64
	Letter, Key string
}

// AuditLog returns the newest of one actor, or with none of all. Before may be zero.
func AuditLog(ctx context.Context, tx pgx.Tx, actor, key string, before time.Time, limit int) ([]AuditEntry, error) {
	return pg.Rows[AuditEntry](ctx, tx, `
		SELECT entry.at, actor, action, note, letters, coalesce(id::text, ''), coalesce(key, '')
		FROM (SELECT at, actor, action, note, count(*) AS letters, min(letter::text)::uuid AS first FROM rondo_dead_letter_actions
			WHERE action NOT IN ('resolved', 'failed again', 'queued for redrive', 'came back')
				AND (@key = '' OR letter IN (SELECT id FROM rondo_dead_letters WHERE key = ANY(@keys)))
				AND @actor IN ('', actor) AND at < coalesce(@before::timestamptz, 'infinity')
			GROUP BY at, actor, action, note ORDER BY at DESC LIMIT @limit) AS entry
		LEFT JOIN rondo_dead_letters ON id = first AND letters = 1 ORDER BY entry.at DESC`,
		pgx.NamedArgs{"actor": actor, "key": text.Key(key), "keys": text.KeyForms(key), "before": pg.NullTime(before), "limit": limit})
}
