// Command watermill-worker is the meter on Watermill, which handles its partitions side by side,
// with a transaction and an inbox row for each record.
package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/IBM/sarama"
	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill-kafka/v3/pkg/kafka"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/rondo/rondo/scripts/bench/usage"
	"github.com/rondo/rondo/scripts/bench/workload"
)

func main() {
	ctx, topic := context.Background(), os.Getenv("METER_TOPIC")
	db, err := pgxpool.New(ctx, os.Getenv("RONDO_DATABASE_URL")+"&pool_max_conns=32")
	workload.Must(err)
	config := kafka.DefaultSaramaSubscriberConfig()
	config.Version, config.Consumer.Offsets.Initial = sarama.V4_0_0_0, sarama.OffsetOldest
	in, err := kafka.NewSubscriber(kafka.SubscriberConfig{
		Brokers: []string{os.Getenv("RONDO_KAFKA_BROKERS")}, ConsumerGroup: topic,
		Unmarshaler: kafka.DefaultMarshaler{}, OverwriteSaramaConfig: config,
	}, watermill.NopLogger{})
	workload.Must(err)
	router := message.NewDefaultRouter(watermill.NopLogger{})
	router.AddConsumerHandler("meter", topic, in, func(m *message.Message) error {
		var r usage.Record
		workload.Must(json.Unmarshal(m.Payload, &r))
		return usage.Once(ctx, db, r)
	})
	workload.Must(router.Run(ctx))
}
