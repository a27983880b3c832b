// Package outbox stores messages in the transaction that causes them. Package relay sends them
// to Kafka afterwards: at least once, and first copies in order for each key.
//
// An application needs only [Write]. The rest is the runtime's plumbing for the table rondo_outbox, and may change.
package outbox

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Write stores messages in the outbox of the named service, as part of the caller's
// transaction. A running worker of that service sends them once it commits.
//
// To keep one key's messages in order across transactions, lock the row that
// they are about before you write them.
func Write(ctx context.Context, tx pgx.Tx, service string, messages ...*events.Message) error {
	records := make([]events.Record, len(messages))
	var repeats Repeats
	for i, m := range messages {
		var err error
		if records[i], err = m.Encode(); err != nil {
			return err
		}
		if events.Repeats(m.Data) && m.ID == events.New(service, m.Data).ID {
			repeats = append(repeats, Repeat{m, records[i].Headers})
		}
	}
	var batch pgx.Batch
	if len(repeats) > 0 {
		repeats.Number(&batch, service)
		if err := pg.Send(ctx, tx, &batch); err != nil {
			return fmt.Errorf("number the messages: %w", err)
		}
		batch = pgx.Batch{}
	}
	Insert(&batch, service, records)
	Notify(&batch, service)
	return pg.Send(ctx, tx, &batch)
}

// Repeat is an encoded message of a type that can happen again for its key.
type Repeat struct {
	Message *events.Message
	Headers events.Headers
}

// Repeats are those of one transaction, in order.
type Repeats []Repeat

// Number queues their count, which commits with them, and then gives each its id. The first of a key and type keeps its own.
func (rs Repeats) Number(batch *pgx.Batch, service string) {
	var ids, keys, types []string
	byID := pg.Group(rs, func(r Repeat) string { return r.Message.ID })
	var counts []int
	for id, same := range byID {
		m := same[0].Message
		ids, keys, types, counts = append(ids, id), append(keys, text.Key(m.Data.Key())), append(types, string(m.Type)), append(counts, len(same))
	}
	var id uuid.UUID
	var total int64
	batch.Queue(`SELECT * FROM `+pg.Schema(service)+`.rondo_count_sent($1::text[]::uuid[], $2, $3, $4)`, ids, keys, types, counts).Query(pg.Each(func() {
		same := byID[id.String()]
		for i, r := range same {
			at := slices.IndexFunc(r.Headers, func(h events.Header) bool { return h.Key == "ce_id" })
			r.Headers[at].Value = []byte(events.NumberedID(r.Message.ID, total-int64(len(same)-1-i)))
		}
	}, (*[16]byte)(&id), &total))
}
