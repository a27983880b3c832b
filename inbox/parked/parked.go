// Package parked owns the tables parked, of messages that wait for a retry, and breakers.
//
// The oldest parked message of a key is its head, and the others follow it.
package parked

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Parking is a message that has to wait, after a failure or behind one.
type Parking struct {
	ID       uuid.UUID
	Key      string
	Type     events.Type
	Record   events.Record
	Attempts int
	Error    string
	Wait     time.Duration
	Probed   bool
}

// Park queues messages to wait in the order given. One that is parked already keeps its place.
func Park(batch *pgx.Batch, parkings []Parking) {
	for _, p := range parkings {
		r := p.Record
		batch.Queue(`INSERT INTO rondo_parked AS parked (id, key, type, attempts, last_error, due_at,
				topic, partition, "offset", record_time, record_key, value, headers)
			VALUES ($1, $2, $3, $4, $5, clock_timestamp() + $6::interval, $8, $9, $10, $11, $12, $13, $14)
			ON CONFLICT (id) DO UPDATE SET attempts = excluded.attempts, due_at = excluded.due_at,
				last_error = coalesce(nullif(excluded.last_error, ''), parked.last_error),
				probed_at = CASE WHEN $7 THEN now() ELSE parked.probed_at END`,
			[16]byte(p.ID), p.Key, string(p.Type), p.Attempts, p.Error, p.Wait, p.Probed,
			string(r.Topic), r.Partition, r.Offset, inbox.Storable(r.Time), r.Key, r.Value, append(events.Headers{}, r.Headers...))
	}
}

// Unpark queues the removal of messages that no longer wait.
func Unpark(batch *pgx.Batch, ids []uuid.UUID) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM rondo_parked WHERE id = ANY($1)`, pg.UUIDs(ids))
	}
}

// QueueHeldKeys queues a query that marks those keys that have a parked message.
func QueueHeldKeys(batch *pgx.Batch, keys []string, held map[string]bool) {
	var key string
	batch.Queue(`SELECT u.key FROM unnest($1::text[]) AS u (key), LATERAL (SELECT FROM rondo_parked WHERE key = u.key LIMIT 1) AS head
		WHERE EXISTS (SELECT FROM rondo_parked)`, keys).Query(pg.Each(func() { held[key] = true }, &key))
}

// QueueLock queues a query that locks those messages that are still parked, and gives their versions.
func QueueLock(batch *pgx.Batch, ids []uuid.UUID, versions map[uuid.UUID]int) {
	inbox.QueueVersions(batch, `SELECT id, attempts FROM rondo_parked WHERE id = ANY($1) ORDER BY id FOR UPDATE`, ids, versions)
}

// QueueFollowers queues a query that marks those messages that are not the head of their key.
func QueueFollowers(batch *pgx.Batch, ids []uuid.UUID, follows map[uuid.UUID]bool) {
	var id uuid.UUID
	batch.Queue(`SELECT id FROM rondo_parked WHERE id = ANY($1) AND follows`, pg.UUIDs(ids)).
		Query(pg.Each(func() { follows[id] = true }, (*[16]byte)(&id)))
}

// QueueAny queues a query for whether any message is parked, or any breaker open.
func QueueAny(batch *pgx.Batch, waiting *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_parked) OR EXISTS (SELECT FROM rondo_breakers)`).QueryRow(pg.Into(waiting))
}

const (
	storedColumns = `id, topic, partition, "offset", record_time, record_key, value, headers, attempts, parked_at, attempts, key, given_up`
	// triable lists the types of heads whose breaker is closed. It hops along the index, past all that an open breaker holds.
	triable = `WITH RECURSIVE types (type) AS (
			SELECT min(type) FROM rondo_parked WHERE NOT follows
			UNION ALL SELECT (SELECT min(type) FROM rondo_parked WHERE NOT follows AND type > types.type) FROM types WHERE type IS NOT NULL),
		triable AS (SELECT type FROM types WHERE type NOT IN (SELECT type FROM rondo_breakers))`
	// dueHeads lists the $1 heads that have been due the longest.
	dueHeads = triable + `, heads AS (
		SELECT head.* FROM triable, LATERAL (
			SELECT id AS head, key AS head_key, due_at, last_error = '' AS untried FROM rondo_parked
			WHERE type = triable.type AND NOT follows AND due_at <= now() ORDER BY due_at LIMIT $1) AS head
		ORDER BY due_at LIMIT $1)`
)

// DueWithFollowers returns the heads whose time has come. One that has not failed brings its followers, in order.
func DueWithFollowers(ctx context.Context, tx pgx.Tx, limit int) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, dueHeads+`SELECT `+storedColumns+` FROM (
			SELECT run.*, sum(coalesce(length(value), 0) + length(headers)) OVER earlier AS bytes_before, row_number() OVER earlier AS place
			FROM heads, LATERAL (SELECT * FROM rondo_parked WHERE key = head_key ORDER BY seq
				LIMIT CASE WHEN untried THEN $1 / (SELECT count(*) FROM heads) ELSE 1 END) AS run
			WINDOW earlier AS (ORDER BY heads.due_at, head_key, seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)) AS runs
		WHERE coalesce(bytes_before, 0) < $2 ORDER BY place`, limit, inbox.MaxStoredBytes)
}

// Rekey files parked messages under other keys, and finds the head of each.
func Rekey(ctx context.Context, tx pgx.Tx, ids []uuid.UUID, keys []string) error {
	var batch pgx.Batch
	batch.Queue(`UPDATE rondo_parked p SET key = u.key FROM unnest($1::uuid[], $2::text[]) AS u (id, key) WHERE p.id = u.id`, pg.UUIDs(ids), keys)
	batch.Queue(`UPDATE rondo_parked p SET follows = EXISTS (SELECT FROM rondo_parked WHERE key = p.key AND seq < p.seq) WHERE key = ANY($1)`, keys)
	return pg.Send(ctx, tx, &batch)
}

// WithCutKeys returns, in order, some messages whose keys format 2 cut short, and so may have taken for one.
func WithCutKeys(ctx context.Context, tx pgx.Tx) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, `SELECT `+storedColumns+` FROM rondo_parked WHERE key LIKE '%…' AND octet_length(key) > 200 ORDER BY seq LIMIT 1000`)
}

// GiveUp has a worker make a dead letter of a key's oldest message, and reports whether there is one.
func GiveUp(ctx context.Context, tx pgx.Tx, key string, kind events.Type, why string) (int64, error) {
	tag, err := tx.Exec(ctx, `UPDATE rondo_parked SET given_up = $3, due_at = now()
		WHERE key = ANY($1) AND NOT follows AND $2 IN ('', type) AND given_up = ''`, text.KeyForms(key), kind, why)
	return tag.RowsAffected(), err
}

// NextDue returns how long it is until a retry or a probe is due, up to longest.
func NextDue(ctx context.Context, tx pgx.Tx, longest time.Duration) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, triable+`SELECT least(now() + $1::interval,
		(SELECT min((SELECT min(due_at) FROM rondo_parked WHERE type = triable.type AND NOT follows)) FROM triable),
		(SELECT min(probe_at) FROM rondo_breakers)) - now()`, longest).Scan(&wait)
	if err != nil {
		return 0, fmt.Errorf("look for the next retry: %w", err)
	}
	return max(wait, 0), nil
}
