package ops

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/text"
)

// chunkSize bounds each request and query over a long list.
const chunkSize = 5000

func command(data events.Payload) *events.Message { return events.New("cli", data) }

// Send writes commands to Kafka, in order. Their ids come from their content, so sending again is safe.
func (o *Ops) Send(ctx context.Context, commands ...events.Payload) error {
	client, err := o.kafka()
	if err != nil {
		return err
	}
	sent := 0
	for chunk := range slices.Chunk(commands, chunkSize) {
		records := make([]events.Record, len(chunk))
		for i, data := range chunk {
			if records[i], err = command(data).Encode(); err != nil {
				return UsageError{err}
			}
			records[i].Topic = records[i].Topic.In(o.Settings.TopicPrefix)
		}
		if err := produce(ctx, client, records); err != nil {
			return fmt.Errorf("sent %d of %s for certain; running this again is safe: %w", sent, text.Count(len(commands), "message"), err)
		}
		sent += len(chunk)
		o.Progress("Sending", int64(sent), int64(len(commands)))
	}
	return nil
}

// produce rides out a change of leader.
func produce(ctx context.Context, client *kafka.Client, records []events.Record) error {
	for start := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		var again []events.Record
		var err error
		for i, receipt := range client.Produce(ctx, records) {
			if receipt.Refused || errors.Is(receipt.Err, kafka.ErrNoTopic) {
				return receipt.Err
			} else if receipt.Err != nil {
				again, err = append(again, records[i]), receipt.Err
			}
		}
		if records = again; err == nil || ctx.Err() != nil || time.Since(start) > 15*time.Second {
			return err
		}
	}
}

// entries returns what a consumer's inbox holds of some ids.
func (o *Ops) entries(ctx context.Context, consumer string, ids []uuid.UUID) (map[uuid.UUID]inbox.Entry, error) {
	db, err := o.db(consumer)
	if err != nil {
		return nil, err
	}
	found := map[uuid.UUID]inbox.Entry{}
	return found, inService(consumer, db.Read(ctx, func(tx pgx.Tx) error {
		var batch pgx.Batch
		inbox.Look(&batch, ids, found)
		return pg.Send(ctx, tx, &batch)
	}))
}

func inboxID(data events.Payload) uuid.UUID { return inbox.ID(command(data).Envelope) }

// sift drops the items that keep finds finished. Work ends roughly in order, so
// unless it must be thorough it stops at the first chunk that is mostly unfinished.
func sift[Item any](items []Item, thorough bool, keep func([]Item) ([]Item, error)) ([]Item, error) {
	var left []Item
	for at := 0; at < len(items); at += chunkSize {
		chunk := items[at:min(at+chunkSize, len(items))]
		kept, err := keep(chunk)
		if err != nil {
			kept = chunk
		}
		if left = append(left, kept...); err != nil || !thorough && 2*len(kept) > len(chunk) {
			rest := items[at+len(chunk)-len(left):]
			copy(rest, left)
			return rest, err
		}
	}
	return left, nil
}

// AwaitApplied waits until a consumer has applied some commands, and fails if it dead-lettered any.
func (o *Ops) AwaitApplied(ctx context.Context, consumer string, commands []events.Payload) error {
	ids, dead := pg.Column(commands, inboxID), 0
	err := o.await(ctx, "Applying", int64(len(ids)), func(thorough bool) (_ int64, waitingFor string, err error) {
		ids, err = sift(ids, thorough, func(chunk []uuid.UUID) (kept []uuid.UUID, _ error) {
			found, err := o.entries(ctx, consumer, chunk)
			for _, id := range chunk {
				if status := found[id].Status; err == nil && status == inbox.Dead {
					dead++
				} else if status != inbox.Applied {
					kept = append(kept, id)
				}
			}
			return kept, err
		})
		if waitingFor = text.Count(len(ids), "message") + " to " + consumer; thorough {
			waitingFor += " (" + o.idle(ctx, consumer) + ")"
		}
		return int64(len(ids)), waitingFor, err
	})
	if err == nil && dead > 0 {
		err = fmt.Errorf("%s dead-lettered %d of them; see `rondo dlq list --consumer %[1]s --status all`", consumer, dead)
	}
	return err
}

// Copies returns how many copies of a command a consumer has read.
func (o *Ops) Copies(ctx context.Context, consumer string, data events.Payload) (int, error) {
	rows, err := query[struct{ Copies int }](ctx, o, consumer, `SELECT copies FROM inbox WHERE id = $1`, inboxID(data))
	if len(rows) == 0 {
		return 0, err
	}
	return rows[0].Copies, nil
}
