// Command handwritten-worker is the meter by hand, on franz-go and pgx: keys spread over 32 goroutines,
// and a transaction with an inbox row for each record.
package main

import (
	"context"
	"encoding/json"
	"os"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/scripts/bench/usage"
	"github.com/rondo/rondo/scripts/bench/workload"
)

func main() {
	ctx, topic := context.Background(), os.Getenv("METER_TOPIC")
	db, err := pgxpool.New(ctx, os.Getenv("RONDO_DATABASE_URL")+"&pool_max_conns=32")
	workload.Must(err)
	reader, err := kgo.NewClient(kgo.SeedBrokers(os.Getenv("RONDO_KAFKA_BROKERS")),
		kgo.ConsumeTopics(topic), kgo.ConsumerGroup(topic), kgo.AutoCommitMarks())
	workload.Must(err)
	for {
		fetches := reader.PollFetches(ctx)
		var lanes [32][]usage.Record
		fetches.EachRecord(func(record *kgo.Record) {
			var r usage.Record
			workload.Must(json.Unmarshal(record.Value, &r))
			lanes[r.Account%len(lanes)] = append(lanes[r.Account%len(lanes)], r)
		})
		var running sync.WaitGroup
		for _, lane := range lanes {
			running.Go(func() {
				for _, r := range lane {
					workload.Must(usage.Once(ctx, db, r))
				}
			})
		}
		running.Wait()
		reader.MarkCommitRecords(fetches.Records()...)
	}
}
