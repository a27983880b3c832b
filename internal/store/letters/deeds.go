package letters

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Deed is one action of a person on some letters. Letter and Key are set if it was on only one.
type Deed struct {
	Action
	Letters     int64
	Letter, Key string
}

// Deeds returns the newest of one actor, or with none of all. Before may be zero.
func Deeds(ctx context.Context, tx pgx.Tx, actor string, before time.Time, limit int) ([]Deed, error) {
	return pg.Rows[Deed](ctx, tx, `
		SELECT deed.at, actor, action, note, letters, coalesce(id::text, ''), coalesce(key, '')
		FROM (SELECT at, actor, action, note, count(*) AS letters, min(letter::text)::uuid AS first FROM dead_letter_actions
			WHERE action NOT IN ('resolved', 'failed again', 'queued for redrive')
				AND @actor IN ('', actor) AND at < coalesce(@before::timestamptz, 'infinity')
			GROUP BY at, actor, action, note ORDER BY at DESC LIMIT @limit) AS deed
		LEFT JOIN dead_letters ON id = first AND letters = 1 ORDER BY deed.at DESC`,
		pgx.NamedArgs{"actor": actor, "before": pg.NullTime(before), "limit": limit})
}
