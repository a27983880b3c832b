// Package calls is the SQL of a consumer's requests to other systems.
package calls

import (
	"context"
	"embed"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Migrations creates the table in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// Topic stands in for the topic of a request, which travels on none.
const Topic events.Topic = "(calls)"

// Row is a request.
type Row struct {
	ID       uuid.UUID
	Key      string
	Type     events.Type
	Value    []byte
	Headers  events.Headers
	Redriven bool
	// Attempts counts those before this one.
	Attempts int
	Since    time.Time
	// Withdrawn and GivenUp end it without another attempt.
	Withdrawn bool
	GivenUp   string
}

// Add queues requests. One that is still open is left as it is. Unless its type is among the
// unordered, a request waits for those of its key that are open, and overtakes those that are dead letters.
func Add(batch *pgx.Batch, rows []Row, unordered []events.Type) {
	if len(rows) == 0 {
		return
	}
	var ids [][16]byte
	var keys, types []string
	var values, headers [][]byte
	var redriven, ordered, follows []bool
	var overtaking []string
	begun := map[string]bool{}
	for _, r := range rows {
		inOrder := !slices.Contains(unordered, r.Type)
		ordered, follows = append(ordered, inOrder), append(follows, inOrder && begun[r.Key])
		begun[r.Key] = begun[r.Key] || inOrder
		if inOrder && !r.Redriven {
			overtaking = append(overtaking, r.Key)
		}
		packed, _ := r.Headers.BytesValue() // it cannot fail
		ids = append(ids, r.ID)
		keys = append(keys, r.Key)
		types = append(types, string(r.Type))
		values = append(values, r.Value)
		headers = append(headers, packed)
		redriven = append(redriven, r.Redriven)
	}
	// The lock keeps the earlier request from ending unseen, which would leave this one waiting for ever.
	batch.Queue(`INSERT INTO rondo_calls (id, key, type, value, headers, redriven, due_at)
		SELECT id, key, type, value, headers, redriven, CASE WHEN follows OR ordered AND EXISTS (
			SELECT FROM rondo_calls WHERE key = u.key COLLATE "C" AND type <> ALL($9) FOR KEY SHARE) THEN 'infinity' ELSE now() END
		FROM unnest($1::uuid[], $2::text[], $3::text[], $4::bytea[], $5::bytea[], $6::boolean[], $7::boolean[], $8::boolean[])
			AS u (id, key, type, value, headers, redriven, ordered, follows) ON CONFLICT DO NOTHING`,
		ids, keys, types, values, headers, redriven, ordered, follows, pg.Strings(unordered))
	Overtake(batch, overtaking, unordered)
}

// Overtake queues the note, on some keys' dead requests, that a later one is open.
func Overtake(batch *pgx.Batch, keys []string, unordered []events.Type) {
	if len(keys) > 0 {
		batch.Queue(`UPDATE rondo_dead_letters d SET overtaken = overtaken + 1
			WHERE key = ANY($1) AND status = 'PENDING' AND topic = $2 AND type <> ALL($3)
				AND EXISTS (SELECT FROM rondo_calls WHERE key = d.key AND id <> d.inbox_id AND type <> ALL($3) AND NOT redriven)`,
			keys, string(Topic), pg.Strings(unordered))
	}
}

// QueueAny queues a query for whether any request is open.
func QueueAny(batch *pgx.Batch, waiting *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_calls)`).QueryRow(pg.Into(waiting))
}

// Lease is an instance's claim on some due requests.
type Lease struct {
	// Oldest is how many to take of those that have been due longest, and Newest how many of the latest that are untried.
	Oldest, Newest int
	Period         time.Duration
	// Except are types to leave to other instances.
	Except []events.Type
}

// Queue queues the lease. With too few new requests, old ones take their place.
func (l Lease) Queue(batch *pgx.Batch, rows *[]Row) {
	const due = `SELECT id FROM rondo_calls WHERE due_at <= now() AND type <> ALL($4) `
	batch.Queue(`WITH newest AS MATERIALIZED (`+due+`AND attempts = 0 ORDER BY due_at DESC LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED),
		oldest AS (`+due+`AND id <> ALL(ARRAY(TABLE newest)) ORDER BY due_at
			LIMIT $1::int + $2 - (SELECT count(*) FROM newest) FOR NO KEY UPDATE SKIP LOCKED),
		leased AS (UPDATE rondo_calls SET due_at = now() + $3::interval, attempts = attempts + 1, in_flight = true
			WHERE id = ANY(ARRAY(TABLE newest UNION ALL TABLE oldest)) RETURNING *)
		SELECT id, key, type, value, headers, redriven, attempts - 1, created_at, withdrawn, given_up FROM leased ORDER BY seq`,
		l.Oldest, l.Newest, l.Period, pg.Strings(l.Except)).Query(func(leased pgx.Rows) (err error) {
		*rows, err = pgx.CollectRows(leased, pgx.RowToStructByPos[Row])
		return err
	})
}

// Release queues the end of a lease under which no attempt was made.
func Release(batch *pgx.Batch, rows []Row) {
	batch.Queue(`UPDATE rondo_calls SET due_at = now(), attempts = attempts - 1, in_flight = false WHERE id = ANY($1)`,
		pg.UUIDs(pg.Column(rows, func(r Row) uuid.UUID { return r.ID })))
}

// QueueNextDue queues a query for how long it is until a request is due, up to longest.
func QueueNextDue(batch *pgx.Batch, longest time.Duration, wait *time.Duration) {
	batch.Queue(`SELECT least(now() + $1::interval, min(due_at)) - now() FROM rondo_calls`, longest).QueryRow(pg.Into(wait))
}

// Standing is what has been asked of a request while it was being made.
type Standing struct {
	Withdrawn bool
	GivenUp   string
}

// QueueLock queues a query that locks those requests that are still open, and marks them.
func QueueLock(batch *pgx.Batch, ids []uuid.UUID, open map[uuid.UUID]Standing) {
	var id uuid.UUID
	var s Standing
	batch.Queue(`SELECT id, withdrawn, given_up FROM rondo_calls WHERE id = ANY($1) ORDER BY id FOR UPDATE`, pg.UUIDs(ids)).
		Query(pg.Each(func() { open[id] = s }, (*[16]byte)(&id), &s.Withdrawn, &s.GivenUp))
}

// Postpone queues a request's next attempt. Answered says that only its reply could not be handled.
func Postpone(batch *pgx.Batch, id uuid.UUID, wait time.Duration, lastError string, answered bool) {
	batch.Queue(`UPDATE rondo_calls SET due_at = clock_timestamp() + $2::interval, last_error = $3, in_flight = false, answered = $4
		WHERE id = $1`, id, wait, lastError, answered)
}

// NoteAnswered queues the note that some requests have replies that cannot be stored yet.
func NoteAnswered(batch *pgx.Batch, ids []uuid.UUID) {
	batch.Queue(`UPDATE rondo_calls SET answered = true WHERE id = ANY($1) AND NOT answered`, pg.UUIDs(ids))
}

// End queues the removal of requests, which have some keys. The next of each key is then due.
func End(batch *pgx.Batch, ids []uuid.UUID, keys []string, unordered []events.Type) {
	if len(ids) == 0 {
		return
	}
	batch.Queue(`DELETE FROM rondo_calls WHERE id = ANY($1)`, pg.UUIDs(ids))
	batch.Queue(`UPDATE rondo_calls SET due_at = now() WHERE due_at = 'infinity' AND id = ANY(ARRAY(
		SELECT (SELECT id FROM rondo_calls WHERE key = u.key COLLATE "C" AND (type <> ALL($2) OR due_at = 'infinity') ORDER BY seq LIMIT 1)
		FROM unnest($1::text[]) AS u (key)))`, keys, pg.Strings(unordered))
}

const beingMade = `(in_flight AND due_at > now())`

// Withdrawal is how a request stood when it was withdrawn.
type Withdrawal struct {
	Open, Tried bool
	// Idle says that it can be ended at once.
	Idle bool
}

// Withdraw has a request made no more.
func Withdraw(ctx context.Context, tx pgx.Tx, id uuid.UUID) (w Withdrawal, _ error) {
	err := tx.QueryRow(ctx, `UPDATE rondo_calls SET withdrawn = true WHERE id = $1
		RETURNING true, attempts > 0 OR redriven, NOT `+beingMade+` AND NOT redriven`, id).Scan(&w.Open, &w.Tried, &w.Idle)
	if errors.Is(err, pgx.ErrNoRows) {
		return w, nil
	}
	return w, err
}

// QueueDigests queues the note of each request's content, and fills first with that of the first under its id.
func QueueDigests(batch *pgx.Batch, digests, first map[uuid.UUID]int64) {
	ids := slices.Collect(maps.Keys(digests))
	var id uuid.UUID
	var digest int64
	batch.Queue(`INSERT INTO rondo_sent AS s SELECT * FROM unnest($1::uuid[], $2::bigint[]) ORDER BY 1
		ON CONFLICT (id) DO UPDATE SET count = s.count RETURNING id, count`,
		pg.UUIDs(ids), pg.Column(ids, func(id uuid.UUID) int64 { return digests[id] })).
		Query(pg.Each(func() { first[id] = digest }, (*[16]byte)(&id), &digest))
}

// GiveUp has a worker make dead letters of a key's requests, each once no attempt is in progress. It counts them.
func GiveUp(ctx context.Context, tx pgx.Tx, key string, kind events.Type, why string) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_calls SET given_up = $3, due_at = CASE WHEN `+beingMade+` THEN due_at ELSE now() END
		WHERE key = ANY($1) AND $2 IN ('', type) AND given_up = ''`, text.KeyForms(key), kind, why)
	return tag.RowsAffected(), err
}

// QueueAtLeast queues a query for whether so many calls are open.
func QueueAtLeast(batch *pgx.Batch, count int, are *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_calls OFFSET $1::int - 1)`, count).QueryRow(pg.Into(are))
}
