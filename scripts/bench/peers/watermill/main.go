// Command watermill runs the saga as a Watermill choreography: Kafka consumer groups,
// one transaction per message with an inbox row, and an SQL outbox drained by Forwarders.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"log/slog"
	"time"

	"github.com/IBM/sarama"
	"github.com/ThreeDotsLabs/watermill"
	"github.com/ThreeDotsLabs/watermill-kafka/v3/pkg/kafka"
	wsql "github.com/ThreeDotsLabs/watermill-sql/v4/pkg/sql"
	"github.com/ThreeDotsLabs/watermill/components/forwarder"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/message/router/middleware"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/rondo/rondo/scripts/bench/peers/steps"
	w "github.com/rondo/rondo/scripts/bench/workload"
)

var (
	concurrency = flag.Int("concurrency", 8, "orders being placed at once")
	partitions  = flag.Int("partitions", 6, "partitions per topic, which is also handlers per service")
	forwarders  = flag.Int("forwarders", 1, "outbox tables per service, each with its own Forwarder")
	batchSize   = flag.Int("batch", 100, "outbox rows per read")
	poll        = flag.Duration("poll", 2*time.Millisecond, "pause after finding an outbox empty")
	queue       = flag.Bool("queue", true, "use the queue schema (delete on ack) rather than the default one (offsets)")

	ctx    = context.Background()
	prefix = fmt.Sprintf("lab%d.", time.Now().UnixNano())
	logger = watermill.NewSlogLoggerWithLevelMapping(nil, map[slog.Level]slog.Level{slog.LevelInfo: slog.LevelDebug})
	byKey  = kafka.NewWithPartitioningMarshaler(func(_ string, m *message.Message) (string, error) { return m.Metadata.Get("key"), nil })
)

func must[T any](v T, err error) T {
	w.Must(err)
	return v
}

// kafkaConfig raises Watermill's default protocol version, which Kafka 4 no longer speaks.
func kafkaConfig(c *sarama.Config) *sarama.Config {
	c.Version = sarama.V4_0_0_0
	c.Producer.RequiredAcks = sarama.WaitForAll
	c.Consumer.Offsets.Initial = sarama.OffsetOldest
	return c
}

func adapters() (wsql.SchemaAdapter, wsql.OffsetsAdapter) {
	if *queue {
		return wsql.PostgreSQLQueueSchema{SubscribeBatchSize: *batchSize}, wsql.PostgreSQLQueueOffsetsAdapter{DeleteOnAck: true}
	}
	return wsql.DefaultPostgreSQLSchema{SubscribeBatchSize: *batchSize}, wsql.DefaultPostgreSQLOffsetsAdapter{}
}

// emit writes one event to the outbox, inside tx.
func emit(tx pgx.Tx, topic, kind string, o w.Order) error {
	m := message.NewMessage(watermill.NewUUID(), must(json.Marshal(o)))
	m.Metadata.Set("key", o.ID.String())
	m.Metadata.Set("type", kind)
	schema, _ := adapters()
	rows := must(wsql.NewPublisher(wsql.TxFromPgx(tx), wsql.PublisherConfig{SchemaAdapter: schema}, logger))
	outbox := fmt.Sprint("outbox", int(crc32.ChecksumIEEE(o.ID[:]))%*forwarders)
	return forwarder.NewPublisher(rows, forwarder.PublisherConfig{ForwarderTopic: outbox}).Publish(prefix+topic, m)
}

type handler func(tx pgx.Tx, o w.Order) error

// then joins a step to its event. The event is written first, so that contended
// stock rows stay locked only until the commit that follows.
func then(step steps.Step, topic, kind string) handler {
	return func(tx pgx.Tx, o w.Order) error {
		if err := emit(tx, topic, kind, o); err != nil {
			return err
		}
		return step(ctx, tx, o)
	}
}

func pay(tx pgx.Tx, o w.Order) error {
	captured, err := steps.Pay(ctx, tx, o)
	if err != nil {
		return err
	}
	if captured {
		return emit(tx, "outcomes", "captured", o)
	}
	return emit(tx, "outcomes", "declined", o)
}

// serve starts one service, and returns once it has been assigned every partition of its topic.
func serve(db *pgxpool.Pool, topic string, handlers map[string]handler, committed func(kind string, o w.Order)) {
	brokers, topic, group := []string{*w.Broker}, prefix+topic, prefix+topic+".group"
	admin := must(sarama.NewClusterAdmin(brokers, kafkaConfig(sarama.NewConfig())))
	defer admin.Close()
	w.Must(admin.CreateTopic(topic, &sarama.TopicDetail{NumPartitions: int32(*partitions), ReplicationFactor: 1}, false))

	schema, offsets := adapters()
	for i := range *forwarders {
		in := must(wsql.NewSubscriber(wsql.BeginnerFromPgx(db), wsql.SubscriberConfig{SchemaAdapter: schema, OffsetsAdapter: offsets, PollInterval: *poll, InitializeSchema: true}, logger))
		out := must(kafka.NewPublisher(kafka.PublisherConfig{Brokers: brokers, Marshaler: byKey, OverwriteSaramaConfig: kafkaConfig(kafka.DefaultSaramaSyncPublisherConfig())}, logger))
		f := must(forwarder.NewForwarder(in, out, logger, forwarder.Config{ForwarderTopic: fmt.Sprint("outbox", i)}))
		go func() { w.Must(f.Run(ctx)) }()
		<-f.Running()
	}

	in := must(kafka.NewSubscriber(kafka.SubscriberConfig{Brokers: brokers, Unmarshaler: byKey, ConsumerGroup: group, OverwriteSaramaConfig: kafkaConfig(kafka.DefaultSaramaSubscriberConfig())}, logger))
	router := must(message.NewRouter(message.RouterConfig{}, logger))
	router.AddMiddleware(middleware.Recoverer)
	router.AddConsumerHandler(group, topic, in, func(m *message.Message) error {
		var o w.Order
		if err := json.Unmarshal(m.Payload, &o); err != nil {
			return err
		}
		kind := m.Metadata.Get("type")
		err := pgx.BeginFunc(ctx, db, func(tx pgx.Tx) error {
			fresh, err := tx.Exec(ctx, `insert into inbox(id) values ($1) on conflict do nothing`, m.UUID)
			if err != nil || fresh.RowsAffected() == 0 {
				return err
			}
			return handlers[kind](tx, o)
		})
		if err == nil {
			committed(kind, o)
		}
		return err
	})
	go func() { w.Must(router.Run(ctx)) }()

	for deadline := time.Now().Add(time.Minute); assigned(admin, group, topic) < *partitions; time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.Must(fmt.Errorf("%s has no assignment after a minute", group))
		}
	}
}

func assigned(admin sarama.ClusterAdmin, group, topic string) (n int) {
	groups, _ := admin.DescribeConsumerGroups([]string{group}) // fails until there is a coordinator
	for _, g := range groups {
		for _, m := range g.Members {
			if a, _ := m.GetMemberAssignment(); a != nil && g.State == "Stable" {
				n += len(a.Topics[topic])
			}
		}
	}
	return n
}

func main() {
	flag.Parse()
	shop := w.NewShop(ctx, `create table inbox(id uuid primary key, at timestamptz default now());`)
	var clock *w.Clock
	committed := func(kind string, o w.Order) {
		if kind == "confirmed" || kind == "released" {
			clock.Finish(o.ID)
		}
	}
	serve(shop.Order, "outcomes", map[string]handler{
		"captured": then(steps.Confirm, "orders", "confirmed"),
		"declined": then(steps.BeginCancel, "orders", "release"),
		"released": func(tx pgx.Tx, o w.Order) error { return steps.Cancel(ctx, tx, o) },
	}, committed)
	serve(shop.Inventory, "orders", map[string]handler{
		"placed":    then(steps.Reserve, "reserved", "reserved"),
		"release":   then(steps.Release, "outcomes", "released"),
		"confirmed": func(tx pgx.Tx, o w.Order) error { return steps.Sell(ctx, tx, o) },
	}, committed)
	serve(shop.Payment, "reserved", map[string]handler{"reserved": pay}, committed)
	time.Sleep(time.Second) // lets the first fetches reach the broker

	place := then(steps.Place, "orders", "placed")
	clock, feed := w.Feed(w.Orders())
	for range *concurrency {
		go func() {
			for o := range feed {
				w.Must(pgx.BeginFunc(ctx, shop.Order, func(tx pgx.Tx) error { return place(tx, o) }))
			}
		}()
	}
	clock.Report(ctx, fmt.Sprintf("watermill/partitions=%d", *partitions), shop)
}
