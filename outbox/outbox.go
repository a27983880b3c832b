// Package outbox stores messages in the transaction that causes them, and relays
// them to Kafka afterwards: at least once, and first copies in order for each key.
package outbox

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	store "github.com/rondo/rondo/internal/store/outbox"
)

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
	store.Queue(&batch, service, records)
	store.Notify(&batch, service)
	return pg.Send(ctx, tx, &batch)
}
