package consumers

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/outbox"
)

const vacuumEveryRows = 50_000

// relay makes one pass over the outbox.
func (w *Worker) relay(ctx context.Context) (time.Duration, error) {
	ctx, cancel := w.bound(ctx)
	defer cancel()
	var pass outbox.Pass
	err := w.db.Write(ctx, func(tx pgx.Tx) (err error) {
		pass, err = outbox.Relay(ctx, tx, w.produce)
		return err
	})
	if err != nil {
		return 0, err
	}
	if pass.Refusal != nil {
		w.log.Error("the broker refuses an outbox row; it is set aside and tried again every 30s", "error", pass.Refusal)
	}
	if w.relayed += pass.Sent; w.relayed >= vacuumEveryRows {
		w.relayed = 0
		if err := w.db.Vacuum(ctx, w.consumer.Name, "outbox"); err != nil {
			w.log.Debug("left the outbox to autovacuum", "error", err)
		}
	}
	if pass.More {
		return 0, pass.Outage
	}
	return untilWoken, pass.Outage
}

func (w *Worker) produce(ctx context.Context, records []events.Record) []outbox.Receipt {
	// The transaction is idle meanwhile, and the server ends one that is idle for much longer.
	ctx, cancel := context.WithTimeout(ctx, kafka.RequestTimeout)
	defer cancel()
	records = slices.Clone(records)
	for i := range records {
		records[i].Topic = records[i].Topic.In(w.settings.TopicPrefix)
	}
	receipts := w.kafka.Produce(ctx, records)
	for i, r := range records {
		if receipts[i].Err != nil && !slices.Contains(w.topics, r.Topic) { // written by outbox.Write, which cannot check
			receipts[i] = outbox.Receipt{Refused: true, Err: fmt.Errorf("topic %s is not in the consumer's Publishes", r.Topic)}
		}
	}
	return receipts
}
