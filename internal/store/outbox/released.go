package outbox

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Producer sends records in order and returns a receipt for each.
type Producer func(context.Context, []events.Record) []kafka.Receipt

// Pass is what one call of Relay did.
type Pass struct {
	Sent int
	// More says that rows were left for the next pass.
	More bool
	// Refusal and Outage are errors of rows that stay: one set aside, one to try again.
	Refusal, Outage error
}

const (
	passRows  = 4000
	passBytes = 4 << 20
)

// Relay sends the oldest rows and deletes those that were acknowledged, for programs that
// call the deprecated outbox.Relay. Workers have a relay of their own. The transaction must
// have the service's schema on its search path, and be committed even if the pass met an outage.
// There is no cursor, which would skip a row that commits late.
func Relay(ctx context.Context, tx pgx.Tx, produce Producer) (Pass, error) {
	var pass Pass
	if err := unpackAll(ctx, tx); err != nil {
		return pass, err
	}
	ids, records, err := oldest(ctx, tx, &pass)
	if err != nil || len(ids) == 0 {
		return pass, err
	}
	var sent, refused []int64
	var refusals []string
	reached := map[events.Partition]int64{}
	for i, receipt := range produce(ctx, records) {
		switch {
		case receipt.Err == nil:
			sent = append(sent, ids[i])
			reached[events.Partition{Topic: records[i].Topic, Index: receipt.Partition}] = receipt.Offset + 1
		case receipt.Refused:
			pass.Refusal = receipt.Err
			refused = append(refused, ids[i])
			refusals = append(refusals, text.Safe(receipt.Err.Error(), 1000))
		default:
			pass.Outage = receipt.Err
		}
	}
	pass.Sent = len(sent)
	var batch pgx.Batch
	deleteSent(&batch, sent, reached)
	setAside(&batch, refused, refusals)
	return pass, pg.Send(ctx, tx, &batch)
}

// unpackAll takes the relay's lock, and turns the bundles of any workers into rows.
func unpackAll(ctx context.Context, tx pgx.Tx) error {
	var batch pgx.Batch
	var id int64
	var bundles []int64
	lockWithoutFsync(&batch)
	batch.Queue(`SELECT id FROM outbox WHERE ` + isBundle).Query(pg.Each(func() { bundles = append(bundles, id) }, &id))
	if err := pg.Send(ctx, tx, &batch); err != nil {
		return err
	}
	return Unpack(ctx, tx, bundles)
}

func oldest(ctx context.Context, tx pgx.Tx, pass *Pass) (ids []int64, records []events.Record, err error) {
	var batch pgx.Batch
	var id, bytes int64
	var r events.Record
	var topic string
	var count int
	const mixed = "\x00"
	topicOf := map[string]string{}
	batch.Queue(`SELECT * FROM (
			SELECT id, topic, key, value, headers, sum(coalesce(length(value), 0)) OVER (ORDER BY id ROWS UNBOUNDED PRECEDING) AS bytes
			FROM outbox WHERE (topic, coalesce(key, '')) NOT IN (SELECT topic, coalesce(key, '') FROM outbox WHERE retry_at > now())
				AND id < ALL (SELECT id FROM outbox WHERE `+isBundle+`)
			ORDER BY id LIMIT $1) AS oldest
		WHERE bytes - coalesce(length(value), 0) < $2 ORDER BY id`, passRows, passBytes).Query(pg.Each(func() {
		count++
		// Partitions are acknowledged separately, so a key goes to one topic in a pass.
		if earlier, seen := topicOf[string(r.Key)]; seen && earlier != topic {
			topicOf[string(r.Key)], pass.More = mixed, true
			return
		}
		topicOf[string(r.Key)], r.Topic = topic, events.Topic(topic)
		ids, records = append(ids, id), append(records, r)
	}, &id, &topic, &r.Key, &r.Value, &r.Headers, &bytes))
	err = pg.Send(ctx, tx, &batch)
	pass.More = pass.More || count == passRows || bytes >= passBytes
	return ids, records, err
}
