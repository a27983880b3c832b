package consumers_test

import (
	"context"
	"testing/fstest"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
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
