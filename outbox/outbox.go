// Package outbox stores messages in the transaction that causes them, and relays
// them to Kafka afterwards: at least once, and first copies in order for each key.
package outbox

import (
	"context"
	"embed"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Migrations creates the outbox in a service's schema.
//
//go:embed migrations
var Migrations embed.FS

// Write stores messages in the outbox of the named service, as part of the caller's
// transaction. A running worker of that service sends them once it commits.
//
// To keep one key's messages in order across transactions, lock the row that
// they are about before you write them.
func Write(ctx context.Context, tx pgx.Tx, service string, messages ...*events.Message) error {
	records := make([]events.Record, len(messages))
	for i, m := range messages {
		var err error
		if records[i], err = m.Encode(); err != nil {
			return err
		}
	}
	var batch pgx.Batch
	Queue(&batch, service, records)
	return pg.Send(ctx, tx, &batch)
}

// Queue is Write for encoded records, as part of a round trip that the caller makes.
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
