// Package timers owns the table rondo_timers, of the messages that a consumer has asked to be handed later.
package timers

import (
	"context"
	"embed"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
)

// Migrations creates the table in a consumer's schema.
//
//go:embed migrations
var Migrations embed.FS

// Topic stands in for the topic of a timer's message, which travels on none.
const Topic events.Topic = "(timers)"

// Change sets a timer, in place of any with its id, or cancels it.
type Change struct {
	ID     uuid.UUID
	Cancel bool
	// Firing is the inbox id of its message.
	Firing uuid.UUID
	Type   events.Type
	Record events.Record
	Delay  time.Duration
}

// Apply queues changes, of which no two may have one id.
func Apply(batch *pgx.Batch, changes []Change) {
	var cancelled []uuid.UUID
	var ids, firings [][16]byte
	var keys, types []string
	var values, headers [][]byte
	var delays []time.Duration
	for _, c := range changes {
		if c.Cancel {
			cancelled = append(cancelled, c.ID)
			continue
		}
		packed, _ := c.Record.Headers.BytesValue() // it cannot fail
		ids = append(ids, c.ID)
		firings = append(firings, c.Firing)
		keys = append(keys, string(c.Record.Key))
		types = append(types, string(c.Type))
		values = append(values, c.Record.Value)
		headers = append(headers, packed)
		delays = append(delays, c.Delay)
	}
	Delete(batch, cancelled)
	if len(ids) > 0 {
		batch.Queue(`INSERT INTO rondo_timers (id, firing, key, type, value, headers, due_at)
			SELECT id, firing, key, type, value, headers, now() + delay
			FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::bytea[], $6::bytea[], $7::interval[])
				AS u (id, firing, key, type, value, headers, delay)
			ON CONFLICT (id) DO UPDATE SET firing = excluded.firing, value = excluded.value, headers = excluded.headers,
				set_at = now(), due_at = excluded.due_at`, ids, firings, keys, types, values, headers, delays)
	}
}

// Delete queues the removal of timers.
func Delete(batch *pgx.Batch, ids []uuid.UUID) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM rondo_timers WHERE id = ANY($1)`, pg.UUIDs(ids))
	}
}

// Lock queues a query that locks those timers that are still set, and marks their firings.
func Lock(batch *pgx.Batch, ids []uuid.UUID, firings map[uuid.UUID]bool) {
	var firing uuid.UUID
	batch.Queue(`SELECT firing FROM rondo_timers WHERE id = ANY($1) ORDER BY id FOR UPDATE`, pg.UUIDs(ids)).
		Query(pg.Each(func() { firings[firing] = true }, (*[16]byte)(&firing)))
}

// LookSoon queues a query for whether a timer is due before the next poll.
func LookSoon(batch *pgx.Batch, soon *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_timers WHERE due_at <= now() + interval '2 seconds')`).QueryRow(pg.Into(soon))
}

// free leaves out a timer whose key has a parked message, which may be the one that cancels it.
const free = ` FROM rondo_timers t WHERE (SELECT key FROM parked_keys WHERE key = t.key LIMIT 1) IS NULL `

// Due returns the timers whose time has come, earliest first, each under its own id.
func Due(ctx context.Context, tx pgx.Tx, limit int) ([]inbox.Stored, error) {
	return inbox.ReadStored(ctx, tx, `SELECT id, $2::text, 0, 0::bigint, due_at, convert_to(key, 'UTF8'), value, headers, 0, set_at, 0, key`+
		free+`AND due_at <= now() ORDER BY due_at LIMIT $1`, limit, Topic)
}

// NextDue returns how long it is until a timer is due, up to longest.
func NextDue(ctx context.Context, tx pgx.Tx, longest time.Duration) (wait time.Duration, err error) {
	err = tx.QueryRow(ctx, `SELECT least(now() + $1::interval, (SELECT due_at`+free+`ORDER BY due_at LIMIT 1)) - now()`, longest).Scan(&wait)
	if err != nil {
		return 0, fmt.Errorf("look for the next timer: %w", err)
	}
	return max(wait, 0), nil
}
