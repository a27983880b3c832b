package outbox

import (
	"embed"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the outbox in a service's schema.
//
//go:embed migrations
var Migrations embed.FS

// HoldFor is how long other copies leave a row to the one that has it in memory.
const HoldFor = 3 * time.Second

// Row is a stored record. Its topic lacks the prefix.
type Row struct {
	ID int64
	// Bundle is the one that it was written in, if any.
	Bundle Bundle
	events.Record
}

// columns are records as arrays, for unnest.
type columns struct {
	topics                []string
	keys, values, headers [][]byte
}

func columnsOf(records []events.Record) columns {
	var c columns
	for _, r := range records {
		headers, _ := r.Headers.BytesValue() // it cannot fail
		c.topics = append(c.topics, string(r.Topic))
		c.keys = append(c.keys, r.Key)
		c.values = append(c.values, r.Value)
		c.headers = append(c.headers, headers)
	}
	return c
}

// Insert stores encoded records for a relay to find. It needs no search path, and only the right that applications are given.
func Insert(batch *pgx.Batch, service string, records []events.Record) {
	if len(records) == 0 {
		return
	}
	c := columnsOf(records)
	batch.Queue(`INSERT INTO `+pg.Schema(service)+`.outbox (topic, key, value, headers)
		SELECT * FROM unnest($1::text[], $2::bytea[], $3::bytea[], $4::bytea[])`, c.topics, c.keys, c.values, c.headers)
}

// InsertHeld stores records that the caller will send itself, and appends their rows to held. It leaves out a row that a trigger drops or sets aside.
func InsertHeld(batch *pgx.Batch, records []events.Record, held *[]Row) {
	c := columnsOf(records)
	var id int64
	var sendable bool
	next := 0
	batch.Queue(`INSERT INTO rondo_outbox (topic, key, value, headers, held_until)
		SELECT *, clock_timestamp() + $5::interval FROM unnest($1::text[], $2::bytea[], $3::bytea[], $4::bytea[])
		RETURNING id, retry_at IS NULL`, c.topics, c.keys, c.values, c.headers, HoldFor).Query(pg.Each(func() {
		if sendable {
			*held = append(*held, Row{ID: id, Record: records[next]})
		}
		next++
	}, &id, &sendable))
}

// Channel is where a service's relay listens for new rows.
func Channel(service string) string { return pg.SchemaPrefix + service }

// Notify queues a wake-up for a service's relay. Not every writer sends one, so the relay goes on looking for a while after each.
func Notify(batch *pgx.Batch, service string) { pg.Notify(batch, Channel(service)) }

// QueueAny queues a query for whether any row waits for a relay.
func QueueAny(batch *pgx.Batch, waiting *bool) {
	batch.Queue(`SELECT EXISTS (SELECT FROM rondo_outbox WHERE coalesce(greatest(held_until, retry_at) <= now(), true))`).QueryRow(pg.Into(waiting))
}
