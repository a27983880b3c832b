package control

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/pg"
)

// Activity counts messages by what became of them.
type Activity struct {
	Handled int64 `json:"handled"`
	// Failed counts the attempts that are to be made again.
	Failed int64 `json:"failed"`
	Dead   int64 `json:"dead"`
}

// Minute is what happened in one.
type Minute struct {
	At time.Time `json:"at"`
	Activity
	// Waiting says that a copy waited for something, such as a lock, the brokers or the end of a pause.
	Waiting bool `json:"waiting"`
}

// AddActivity queues an addition to the present minute, and forgets those that are too old to be shown.
func AddActivity(batch *pgx.Batch, a Activity, waiting bool) {
	batch.Queue(`WITH gone AS (DELETE FROM rondo_activity WHERE minute < now() - interval '2 hours')
		INSERT INTO rondo_activity AS a VALUES (date_trunc('minute', now()), $1, $2, $3, $4)
		ON CONFLICT (minute) DO UPDATE SET handled = a.handled + $1, failed = a.failed + $2, dead = a.dead + $3,
			waiting = a.waiting OR $4`, a.Handled, a.Failed, a.Dead, waiting)
}

// Minutes returns the recent ones in which anything happened.
func Minutes(ctx context.Context, tx pgx.Tx) ([]Minute, error) {
	return pg.Rows[Minute](ctx, tx, `SELECT minute, handled, failed, dead, waiting FROM rondo_activity`)
}
