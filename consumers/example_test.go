package consumers_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"testing/fstest"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/localstack"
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
	local := must(localstack.StartTemporary(ctx))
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
	for _, id := range []events.OrderID{"A-1", "A-1", "A-2"} {
		announce(ctx, settings, events.OrderCancelled{ForOrder: events.ForOrder{OrderID: id}, Reason: events.OutOfStock})
	}
	fmt.Println(must(consumers.NewWorker(cancellations, settings, slog.New(slog.DiscardHandler))).Run(ctx))
	// Output:
	// A-1 out_of_stock
	// A-2 out_of_stock
	// <nil>
}

type label struct{ events.ForOrder }

func (label) Kind() events.Kind { return events.Kind{Type: "com.example.label"} }

type tracked struct {
	label
	number string
}

// A call to a carrier fails once, and is made again with the same idempotency key.
func ExampleCaller() {
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	defer stop()
	local := must(localstack.StartTemporary(ctx))
	defer local.Stop()
	settings := must(local.Settings())

	keys := map[string]int{}
	book := func(idempotencyKey string) (number string, _ error) { // stands for the carrier
		if keys[idempotencyKey]++; keys[idempotencyKey] == 1 {
			return "", consumers.RetryAfter(time.Millisecond, errors.New("busy"))
		}
		return "RM-7", nil
	}
	labels := consumers.Consumer{
		Name:       "labels",
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE labels (order_id text, number text)`)}},
		Handlers: []consumers.Handler{consumers.On(func(_ context.Context, tx *consumers.Tx, m *events.Message, order events.OrderConfirmed) error {
			tx.Call(m, label{events.ForOrder{OrderID: order.OrderID}})
			return nil
		})},
		Caller: consumers.Caller{
			Of: []events.Payload{label{}},
			Call: func(_ context.Context, request *events.Message, _ time.Time) (events.Payload, error) {
				number, err := book(request.ID)
				return tracked{request.Data.(label), number}, err
			},
			Reply: consumers.On(func(ctx context.Context, tx *consumers.Tx, _ *events.Message, t tracked) error {
				tx.AfterCommit(func() { fmt.Println(t.OrderID, t.number); stop() })
				_, err := tx.Exec(ctx, `INSERT INTO labels VALUES ($1, $2)`, t.OrderID, t.number)
				return err
			}).Handle,
		},
	}
	must(consumers.Migrate(ctx, settings, io.Discard, labels))
	order := events.Order{OrderID: "A-1", CustomerID: "c-17", Currency: "GBP", Lines: []events.Line{{SKU: "mug", Quantity: 1, UnitPrice: "8"}}}
	announce(ctx, settings, events.OrderConfirmed{Order: order, Paid: order.Total()})
	err := must(consumers.NewWorker(labels, settings, slog.New(slog.DiscardHandler))).Run(ctx)
	fmt.Println(len(keys), "key", err)
	// Output:
	// A-1 RM-7
	// 1 key <nil>
}

// announce stands for the order worker.
func announce(ctx context.Context, settings consumers.Settings, data events.Payload) {
	client := must(kafka.Open(settings.Kafka))
	defer client.Close()
	record := must(events.New("order", data).Encode())
	record.Topic = record.Topic.In(settings.TopicPrefix)
	receipt := client.Produce(ctx, []events.Record{record})[0]
	must(receipt, receipt.Err)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
