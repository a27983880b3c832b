package control

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Foreseen is what a replay would do with one partition.
type Foreseen struct {
	events.Partition
	Counts
	// Unreadable counts the stand-ins for records that could not be read, and Why is the reason for one of them.
	Unreadable int64
	Why        string
}

// Preview is how far a worker has come with one. It has ended once it has a result or an error.
type Preview struct {
	Read   int64
	Result []Foreseen
	Error  string
}

const previewWanted = `result IS NULL AND error = '' AND wanted_at > now() - interval '30 seconds'`

// RequestPreview asks a worker to count what a replay would do.
func (r Replay) RequestPreview(ctx context.Context, tx pgx.Tx) (id int64, err error) {
	err = tx.QueryRow(ctx, `WITH forgotten AS (DELETE FROM rondo_previews WHERE wanted_at < now() - interval '1 minute')
		INSERT INTO rondo_previews (ranges, key, rebuild) VALUES ($1, $2, $3) RETURNING id`, r.Remaining, r.Key, r.Rebuild).Scan(&id)
	return id, err
}

// FollowPreview reads one, and says that it is still wanted.
func FollowPreview(ctx context.Context, tx pgx.Tx, id int64) (p Preview, err error) {
	err = tx.QueryRow(ctx, `UPDATE rondo_previews SET wanted_at = now() WHERE id = $1 RETURNING read, result, error`, id).Scan(&p.Read, &p.Result, &p.Error)
	return p, err
}

// DeletePreview ends one, done or not.
func DeletePreview(ctx context.Context, tx pgx.Tx, id int64) error {
	_, err := tx.Exec(ctx, `DELETE FROM rondo_previews WHERE id = $1`, id)
	return err
}

// QueueAnyPreview queues a query for whether any is wanted.
func QueueAnyPreview(batch *pgx.Batch, wanted *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_previews WHERE ` + previewWanted + `)`).QueryRow(pg.Into(wanted))
}

// TakePreview returns, as a replay, the oldest that no other living instance is making. Its ID is 0 if there is none.
func TakePreview(ctx context.Context, tx pgx.Tx, worker string) (r Replay, _ error) {
	rows, _ := tx.Query(ctx, `UPDATE rondo_previews SET worker = $1 WHERE id = (
			SELECT id FROM rondo_previews p WHERE `+previewWanted+`
			AND NOT EXISTS (SELECT FROM rondo_workers w WHERE w.id = p.worker AND w.id <> $1 AND `+alive+`)
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING id, ranges, key, rebuild, now()`, worker)
	err := pg.Each(func() {}, &r.ID, &r.Remaining, &r.Key, &r.Rebuild, &r.RequestedAt)(rows)
	return r, err
}

// Save stores a preview's progress, and reports whether it is still wanted.
func (p Preview) Save(ctx context.Context, db *pg.DB, id int64) (wanted bool, _ error) {
	var result []byte
	if p.Result != nil {
		result = pg.JSON(p.Result)
	}
	n, err := db.Exec(ctx, `UPDATE rondo_previews SET read = $2, result = $3, error = $4 WHERE id = $1 AND `+previewWanted, id, p.Read, result, p.Error)
	return n == 1, err
}
