package consumers_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"testing/fstest"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/stack"
)

// This is a whole worker. Run it once with the argument "migrate"; after that,
// rondo dlq, replay, pause and status cover it like the saga's own.
func ExampleMain() {
	consumers.Main(consumers.Consumer{
		Name:       "sales",
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE sales (order_id text, currency text, total bigint)`)}}, // or an embed.FS
		Handlers: []consumers.Handler{
			consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, order events.OrderConfirmed) error {
				_, err := tx.Exec(ctx, `INSERT INTO sales VALUES ($1, $2, $3)`, order.OrderID, order.Currency, order.Paid.Minor)
				return err
			}),
		},
	})
}

// A worker inside another program. One order arrives twice, and is handled once.
func ExampleNewWorker() {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	local := must(stack.StartTemporary(ctx))
	defer local.Stop()
	settings := must(local.Settings()) // in your program, consumers.LoadSettings()

	cancellations := consumers.Consumer{
		Name:       "cancellations",
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE cancellations (order_id text)`)}},
		Handlers: []consumers.Handler{
			consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, order events.OrderCancelled) error {
				tx.AfterCommit(func() {
					if fmt.Println(order.OrderID, order.Reason); order.OrderID == "A-2" {
						stop()
					}
				})
				_, err := tx.Exec(ctx, `INSERT INTO cancellations VALUES ($1)`, order.OrderID)
				return err
			}),
		},
	}
	must(consumers.Migrate(ctx, settings, io.Discard, cancellations))
	announceCancelled(ctx, settings, "A-1", "A-1", "A-2")
	fmt.Println(must(consumers.NewWorker(cancellations, settings, slog.New(slog.DiscardHandler))).Run(ctx))
	// Output:
	// A-1 out_of_stock
	// A-2 out_of_stock
	// <nil>
}

// announceCancelled stands for the order worker.
func announceCancelled(ctx context.Context, settings consumers.Settings, ids ...events.OrderID) {
	client := must(kafka.Open(settings.Kafka))
	defer client.Close()
	for _, id := range ids {
		record := must(events.New("order", events.OrderCancelled{ForOrder: events.ForOrder{OrderID: id}, Reason: events.OutOfStock}).Encode())
		record.Topic = record.Topic.In(settings.TopicPrefix)
		receipt := client.Produce(ctx, []events.Record{record})[0]
		must(receipt, receipt.Err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
