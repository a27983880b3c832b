package control

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// ErrReplayMoved says that a replay was cancelled, or that another copy carried it on.
var ErrReplayMoved = errors.New("the replay was cancelled or taken over")

// ReplayState is how far a replay is.
type ReplayState string

// The states.
const (
	Running   ReplayState = "RUNNING"
	Done      ReplayState = "DONE"
	Cancelled ReplayState = "CANCELLED"
	Failed    ReplayState = "FAILED"
)

// Counts are what a replay did with its records, or would do.
type Counts struct {
	Skipped int64 `json:"already_applied"`
	Applied int64 `json:"applied"`
	Waiting int64 `json:"waiting"`
	Dead    int64 `json:"dead_letters"`
	Ignored int64 `json:"ignored"`
	// Abandoned counts the dead letters that a person has closed, and no redrive will handle.
	Abandoned int64 `json:"abandoned"`
	// NoEffect counts the records that were new to the inbox, and whose handler found that their effect had happened.
	NoEffect int64 `json:"no_effect"`
}

// Add takes in other counts.
func (c *Counts) Add(other Counts) {
	c.Skipped += other.Skipped
	c.Applied += other.Applied
	c.Waiting += other.Waiting
	c.Dead += other.Dead
	c.Ignored += other.Ignored
	c.Abandoned += other.Abandoned
	c.NoEffect += other.NoEffect
}

// Replay is a request to read some ranges again, and its progress.
type Replay struct {
	ID        int64         `json:"id"`
	State     ReplayState   `json:"state"`
	Remaining []kafka.Range `json:"remaining"`
	Step      int64         `json:"-"`
	// Key limits it to one order, if set.
	Key     string `json:"order_id,omitempty"`
	Rebuild bool   `json:"rebuild"`
	// Rate is in records a second; 0 means no limit.
	Rate        int       `json:"rate"`
	Total       int64     `json:"offsets"`
	Counts      Counts    `json:"counts"`
	Error       string    `json:"error,omitempty"`
	RequestedBy string    `json:"requested_by"`
	RequestedAt time.Time `json:"requested_at"`
}

const replayColumns = `id, state, remaining, step, key, rebuild, rate, total, counts, error, requested_by, requested_at`

// Left counts the offsets still to read.
func (r Replay) Left() (n int64) {
	for _, part := range r.Remaining {
		n += part.To - part.From
	}
	return n
}

// Covers reports whether a record's own key or subject is the one that the replay asks for.
func (r Replay) Covers(record events.Record) bool {
	if r.Key == "" || text.Key(string(record.Key)) == r.Key {
		return true
	}
	envelope, _ := events.Open(record) // what it could read is enough
	return text.Key(envelope.Subject) == r.Key
}

// Request records a replay for a running worker to carry out, and returns its id.
func (r Replay) Request(ctx context.Context, tx pgx.Tx) (id int64, err error) {
	err = tx.QueryRow(ctx, `INSERT INTO rondo_replays (remaining, key, rebuild, rate, total, requested_by) VALUES ($1, $2, $3, $4, $5, $6) RETURNING id`,
		r.Remaining, r.Key, r.Rebuild, r.Rate, r.Left(), r.RequestedBy).Scan(&id)
	return id, err
}

// Replays returns every replay, newest first.
func Replays(ctx context.Context, tx pgx.Tx) ([]Replay, error) {
	return pg.Rows[Replay](ctx, tx, `SELECT `+replayColumns+` FROM rondo_replays ORDER BY id DESC`)
}

// TakeReplay returns the oldest replay that no other living copy is running, if there is one.
func TakeReplay(ctx context.Context, tx pgx.Tx, worker string) ([]Replay, error) {
	return pg.Rows[Replay](ctx, tx, `UPDATE rondo_replays SET worker = $1 WHERE id = (
			SELECT id FROM rondo_replays r WHERE state = 'RUNNING' AND NOT EXISTS (SELECT FROM rondo_workers w WHERE w.id = r.worker AND w.id <> $1 AND `+alive+`)
			ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING `+replayColumns, worker)
}

// LeaveReplay lets another instance take a replay.
func LeaveReplay(ctx context.Context, db *pg.DB, id int64) error {
	_, err := db.Exec(ctx, `UPDATE rondo_replays SET worker = NULL WHERE id = $1`, id)
	return err
}

// QueueAnyReplay queues a query for whether any replay is running.
func QueueAnyReplay(batch *pgx.Batch, running *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_replays WHERE state = 'RUNNING')`).QueryRow(pg.Into(running))
}

// Claim queues a lock on the replay. It fails with ErrReplayMoved unless that is still at this step.
// Lanes share it, and a cancel waits for them.
func (r Replay) Claim(batch *pgx.Batch) {
	batch.Queue(`SELECT FROM rondo_replays WHERE id = $1 AND step = $2 AND state = 'RUNNING' FOR SHARE`, r.ID, r.Step).Exec(expectRow(ErrReplayMoved))
}

// Advance queues a claimed replay's move to an offset of its first range, and returns the replay as
// it will then be. That commits with the effects, so after a crash no record is rebuilt twice.
func (r Replay) Advance(batch *pgx.Batch, next int64, counts Counts) Replay {
	if part := r.Remaining[0]; r.Key == "" { // what it has read is no longer skipped
		batch.Queue(`WITH whole AS (DELETE FROM rondo_skips WHERE topic = $1 AND partition = $2 AND from_offset >= $3 AND to_offset <= $4)
			UPDATE rondo_skips SET from_offset = $4 WHERE topic = $1 AND partition = $2 AND from_offset >= $3 AND from_offset < $4 AND to_offset > $4`,
			part.Topic, part.Index, part.From, next)
	}
	r.Step++
	r.Counts = counts
	r.Remaining = slices.Clone(r.Remaining)
	r.Remaining[0].From = next
	if next >= r.Remaining[0].To {
		r.Remaining = r.Remaining[1:]
	}
	if len(r.Remaining) == 0 {
		r.State = Done
	}
	batch.Queue(`UPDATE rondo_replays SET step = $2, remaining = $3, counts = $4, state = $5 WHERE id = $1`, r.ID, r.Step, r.Remaining, r.Counts, r.State)
	return r
}

// EndReplay stops a running replay, and reports whether it was running.
func EndReplay(ctx context.Context, db *pg.DB, id int64, state ReplayState, why string) (bool, error) {
	n, err := db.Exec(ctx, `UPDATE rondo_replays SET state = $2, error = $3 WHERE id = $1 AND state = 'RUNNING'`, id, state, why)
	return n == 1, err
}
