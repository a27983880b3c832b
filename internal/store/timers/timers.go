// Package timers owns the table rondo_timers, of the messages that a consumer has asked to be handed later.
package timers

import (
	"embed"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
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
	Key    string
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
		keys = append(keys, c.Key)
		types = append(types, string(c.Type))
		values = append(values, c.Record.Value)
		headers = append(headers, packed)
		delays = append(delays, c.Delay)
	}
	remove(batch, cancelled)
	if len(ids) > 0 {
		batch.Queue(`INSERT INTO rondo_timers (id, firing, key, type, value, headers, due_at)
			SELECT id, firing, key, type, value, headers, now() + delay
			FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::bytea[], $6::bytea[], $7::interval[])
				AS u (id, firing, key, type, value, headers, delay)
			ON CONFLICT (id) DO UPDATE SET firing = excluded.firing, value = excluded.value, headers = excluded.headers,
				set_at = now(), due_at = excluded.due_at`, ids, firings, keys, types, values, headers, delays)
	}
}

func remove(batch *pgx.Batch, ids []uuid.UUID) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM rondo_timers WHERE id = ANY($1)`, pg.UUIDs(ids))
	}
}

// QueueAnySoon queues a query for whether a timer is due before the next poll.
func QueueAnySoon(batch *pgx.Batch, soon *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_timers WHERE due_at <= now() + interval '2 seconds')`).QueryRow(pg.Into(soon))
}
