// Package outbox owns the tables outbox and published.
package outbox

import (
	"embed"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the outbox in a service's schema.
//
//go:embed migrations
var Migrations embed.FS

// Queue stores encoded records, as part of a round trip that the caller makes.
func Queue(batch *pgx.Batch, service string, records []events.Record) {
	if len(records) == 0 {
		return
	}
	batch.Queue(`INSERT INTO `+pg.Schema(service)+`.outbox (topic, key, value, headers)
		SELECT * FROM unnest($1::text[], $2::bytea[], $3::bytea[], $4::bytea[])`,
		pg.Column(records, func(r events.Record) string { return string(r.Topic) }),
		pg.Column(records, func(r events.Record) []byte { return r.Key }),
		pg.Column(records, func(r events.Record) []byte { return r.Value }),
		pg.Column(records, func(r events.Record) []byte { packed, _ := r.Headers.BytesValue(); return packed }))
}

// ForgetPublished queues the removal of the positions in a cluster that the deployment leaves.
func ForgetPublished(batch *pgx.Batch) { batch.Queue(`DELETE FROM published`) }
