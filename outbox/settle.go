package outbox

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// Result is what became of a row that was held. With neither field set, it is left to a relay.
type Result struct {
	ID     int64
	Bundle Bundle
	// Next is the offset after the row's record, once the brokers have that.
	Next      int64
	Partition events.Partition
	// Refusal is why the row is set aside, to be tried again in 30 seconds.
	Refusal string
}

// Unsent returns the result of a row that is left to a relay.
func (r Row) Unsent() Result { return Result{ID: r.ID, Bundle: r.Bundle} }

// Sent reports whether the brokers have acknowledged the row.
func (f Result) Sent() bool { return f.Next > 0 }

// Settle deletes the rows that were sent, and ends the holds on the others.
func Settle(ctx context.Context, db *pg.DB, results []Result) error {
	sent, partlySent := bundlesOf(results)
	if len(partlySent) > 0 {
		err := db.Transact(ctx, pg.Transaction{
			First: lockWithoutFsync,
			Run:   func(tx pgx.Tx, _ *pgx.Batch) error { return Unpack(ctx, tx, partlySent) },
		})
		if err != nil {
			return err
		}
	}
	var left, refused []int64
	var refusals []string
	reached := map[events.Partition]int64{}
	for _, f := range results {
		switch {
		case f.Sent():
			sent = append(sent, f.ID) // a bundle's too, which another copy may have unpacked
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
			batch.Queue(`UPDATE rondo_outbox SET held_until = NULL WHERE id = ANY($1)`, left)
		}
	})
	if err != nil {
		return fmt.Errorf("clear the outbox of what was sent: %w", err)
	}
	return nil
}

// bundlesOf tells the bundles whose records are all among those sent from the others.
func bundlesOf(results []Result) (sent, partlySent []int64) {
	unsent := map[int64]int{}
	for _, f := range results {
		if f.Bundle.ID == 0 {
			continue
		}
		if _, met := unsent[f.Bundle.ID]; !met {
			unsent[f.Bundle.ID] = f.Bundle.Records
		}
		if f.Sent() {
			unsent[f.Bundle.ID]--
		}
	}
	for id, records := range unsent {
		if records == 0 {
			sent = append(sent, id)
		} else {
			partlySent = append(partlySent, id)
		}
	}
	return sent, partlySent
}

// lockWithoutFsync suits work whose loss in a crash costs only a duplicate.
func lockWithoutFsync(batch *pgx.Batch) {
	batch.Queue(`SELECT pg_advisory_xact_lock` + relayLock + `, set_config('synchronous_commit', 'off', true)`)
}

func setAside(batch *pgx.Batch, ids []int64, refusals []string) {
	if len(ids) > 0 {
		batch.Queue(`UPDATE rondo_outbox SET refusal = ($2::text[])[array_position($1, id)], retry_at = now() + interval '30 seconds'
			WHERE id = ANY($1::bigint[])`, ids, refusals)
	}
}

func deleteSent(batch *pgx.Batch, ids []int64, reached map[events.Partition]int64) {
	if len(ids) > 0 {
		batch.Queue(`DELETE FROM rondo_outbox WHERE id = ANY($1)`, ids)
		notePublished(batch, reached)
	}
}
