package outbox

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	store "github.com/rondo/rondo/internal/store/outbox"
)

// Migrations creates the outbox in a service's schema.
//
// Deprecated: consumers.Migrate applies it.
var Migrations = store.Migrations

// Receipt is the fate of one record.
//
// Deprecated: only deprecated functions use it.
type Receipt = kafka.Receipt

// Producer sends records in order and returns a receipt for each.
//
// Deprecated: only deprecated functions use it.
type Producer = store.Producer

// Pass is what one call of Relay did.
//
// Deprecated: only deprecated functions use it.
type Pass = store.Pass

// Queue stores encoded records, as part of a round trip that the caller makes.
//
// Deprecated: use [Write].
func Queue(batch *pgx.Batch, service string, records []events.Record) {
	store.Queue(batch, service, records)
}

// Relay sends the oldest rows and deletes those that were acknowledged. The transaction must
// have the service's schema on its search path, and be committed even if the pass met an outage.
// There is no cursor, which would skip a row that commits late.
//
// Deprecated: run a consumer of package consumers, which relays its outbox.
func Relay(ctx context.Context, tx pgx.Tx, produce Producer) (Pass, error) {
	return store.Relay(ctx, tx, produce)
}
