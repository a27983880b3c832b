// Package parked owns the tables parked, of messages that wait for a retry, and breakers.
package parked

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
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
		batch.Queue(`INSERT INTO parked (id, key, type, topic, partition, "offset", record_time, record_key, value, headers, attempts, last_error, due_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, clock_timestamp() + $13::interval)
			ON CONFLICT (id) DO UPDATE SET attempts = excluded.attempts, due_at = excluded.due_at,
				last_error = coalesce(nullif(excluded.last_error, ''), parked.last_error),
				probed_at = CASE WHEN $14 THEN now() ELSE parked.probed_at END`,
			p.ID, p.Key, p.Type, r.Topic, r.Partition, r.Offset, inbox.Storable(r.Time), r.Key, r.Value, r.Headers, p.Attempts, p.Error, p.Wait, p.Probed)
	}
}

// Unpark queues the removal of messages that no longer wait.
func Unpark(batch *pgx.Batch, ids []uuid.UUID) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM parked WHERE id = ANY($1)`, pg.UUIDs(ids))
	}
}

// LookHeld queues a query that marks those keys that have a parked message.
func LookHeld(batch *pgx.Batch, keys []string, held map[string]bool) {
	var key string
	batch.Queue(`SELECT key FROM parked WHERE key = ANY($1) AND EXISTS (SELECT FROM parked)`, keys).Query(pg.Each(func() { held[key] = true }, &key))
}

// LookParked queues a query for the versions of those messages that are still parked.
func LookParked(batch *pgx.Batch, ids []uuid.UUID, versions map[uuid.UUID]int) {
	inbox.LookVersions(batch, `SELECT id, attempts FROM parked WHERE id = ANY($1) ORDER BY id FOR UPDATE`, ids, versions)
}

const (
	selectParked = `SELECT id, topic, partition, "offset", record_time, record_key, value, headers, attempts, parked_at, attempts FROM parked p `
	firstOfKey   = ` NOT EXISTS (SELECT FROM parked earlier WHERE earlier.key = p.key AND earlier.seq < p.seq) `
	triable      = firstOfKey + ` AND type NOT IN (SELECT type FROM breakers) `
)

// Due returns parked messages whose time has come, at most one for each key.
func Due(ctx context.Context, tx pgx.Tx, limit int) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, selectParked+`WHERE due_at <= now() AND`+triable+`ORDER BY due_at LIMIT $1`, limit)
}

// NextDue returns how long it is until a retry or a redrive is due, up to longest.
func NextDue(ctx context.Context, tx pgx.Tx, longest time.Duration) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `SELECT least(now() + $1::interval,
		(SELECT due_at FROM parked p WHERE`+triable+`ORDER BY due_at LIMIT 1),
		(SELECT min(redrive_at) FROM dead_letters),
		(SELECT min(probe_at) FROM breakers)) - now()`, longest).Scan(&wait)
	return max(wait, 0), err
}
