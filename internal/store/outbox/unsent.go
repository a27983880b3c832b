package outbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// KeyBytes is how much of a key a Head has. Only a dead letter's can be longer.
const KeyBytes = 200

// Head is a row without its content.
type Head struct {
	ID             int64
	Topic          events.Topic
	Key            []byte
	Bytes          int
	Held, SetAside bool
}

// LookHeads queues a query for the oldest rows after an id. The head that visit gets is valid only during the call.
func LookHeads(batch *pgx.Batch, after int64, limit int, visit func(*Head)) {
	var h Head
	batch.Queue(`SELECT id, topic, substr(key, 1, $3), coalesce(length(key), 0) + coalesce(length(value), 0) + length(headers),
			coalesce(held_until > now(), false), coalesce(retry_at > now(), false)
		FROM outbox WHERE id > $1 ORDER BY id LIMIT $2`, after, limit, KeyBytes).
		Query(pg.Each(func() { visit(&h) }, &h.ID, (*string)(&h.Topic), &h.Key, &h.Bytes, &h.Held, &h.SetAside))
}

// The relay's lock is the one that workers of format 1 hold while they send.
const relayLock = `(hashtext(current_schema()), -1)`

// TryLock queues an attempt at the lock under which rows are taken and deleted.
func TryLock(batch *pgx.Batch, locked *bool) {
	batch.Queue(`SELECT pg_try_advisory_xact_lock` + relayLock).QueryRow(pg.Into(locked))
}

// Take queues a hold on some rows, and appends them to rows, oldest first. Since that is a write,
// its commit also waits for a synchronous standby to have them.
func Take(batch *pgx.Batch, ids []int64, rows *[]Row) {
	var r Row
	batch.Queue(`WITH taken AS (
			UPDATE outbox SET held_until = clock_timestamp() + $2::interval WHERE id = ANY($1) RETURNING id, topic, key, value, headers)
		SELECT * FROM taken ORDER BY id`, ids, HoldFor).
		Query(pg.Each(func() { *rows = append(*rows, r) }, &r.ID, (*string)(&r.Topic), &r.Key, &r.Value, &r.Headers))
}

// Fate is what became of a row that was held. With neither field set, it is left to a relay.
type Fate struct {
	ID int64
	// Next is the offset after the row's record, once the brokers have that.
	Next      int64
	Partition events.Partition
	// Refusal is why the row is set aside, to be tried again in 30 seconds.
	Refusal string
}

// Sent reports whether the brokers have acknowledged the row.
func (f Fate) Sent() bool { return f.Next > 0 }

// Settle deletes the rows that were sent, and ends the holds on the others.
func Settle(ctx context.Context, db *pg.DB, fates []Fate) error {
	var sent, left, refused []int64
	var refusals []string
	reached := map[events.Partition]int64{}
	for _, f := range fates {
		switch {
		case f.Sent():
			sent = append(sent, f.ID)
			reached[f.Partition] = max(reached[f.Partition], f.Next)
		case f.Refusal != "":
			refused = append(refused, f.ID)
			refusals = append(refusals, f.Refusal)
		default:
			left = append(left, f.ID)
		}
	}
	err := db.Batch(ctx, func(batch *pgx.Batch) {
		lockWithoutFsync(batch)
		deleteSent(batch, sent, reached)
		setAside(batch, refused, refusals)
		if len(left) > 0 {
			batch.Queue(`UPDATE outbox SET held_until = NULL WHERE id = ANY($1)`, left)
		}
	})
	if err != nil {
		return fmt.Errorf("clear the outbox of what was sent: %w", err)
	}
	return nil
}

// lockWithoutFsync suits work whose loss in a crash costs only a duplicate.
func lockWithoutFsync(batch *pgx.Batch) {
	batch.Queue(`SELECT pg_advisory_xact_lock` + relayLock + `, set_config('synchronous_commit', 'off', true)`)
}

func setAside(batch *pgx.Batch, ids []int64, refusals []string) {
	if len(ids) > 0 {
		batch.Queue(`UPDATE outbox SET refusal = ($2::text[])[array_position($1, id)], retry_at = now() + interval '30 seconds'
			WHERE id = ANY($1::bigint[])`, ids, refusals)
	}
}

func deleteSent(batch *pgx.Batch, ids []int64, reached map[events.Partition]int64) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM outbox WHERE id = ANY($1)`, ids)
		notePublished(batch, reached)
	}
}
