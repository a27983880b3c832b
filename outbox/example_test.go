package outbox_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/outbox"
)

// An application places an order in its own transaction, so the message exists only if its own row does.
// A worker, consumers.Main(shop), sends what is committed.
func ExampleWrite() {
	ctx := context.Background()
	local := must(localstack.StartTemporary(ctx)) // stands for your database and brokers
	defer local.Stop()
	shop := consumers.Consumer{Name: "shop", Publishes: []events.Topic{events.OrderCommands}}
	must(consumers.Migrate(ctx, must(local.Settings()), io.Discard, shop))
	conn := must(pgx.Connect(ctx, local.Postgres.URL))
	defer conn.Close(ctx)
	must(conn.Exec(ctx, `CREATE TABLE checkouts (order_id text)`))

	checkOut := func(id events.OrderID, lateFailure error) error {
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, `INSERT INTO checkouts VALUES ($1)`, id); err != nil {
				return err
			}
			order := events.Order{OrderID: id, CustomerID: "c-17", Currency: "GBP", Lines: []events.Line{{SKU: "85123A", Quantity: 6, UnitPrice: "2.55"}}}
			return errors.Join(outbox.Write(ctx, tx, "shop", events.New("shop", events.PlaceOrder{Order: order})), lateFailure)
		})
	}
	fmt.Println(checkOut("A-1", nil))
	fmt.Println(checkOut("A-2", errors.New("the basket has expired")))

	rows := must(conn.Query(ctx, `SELECT topic || ' ' || convert_from(key, 'UTF8') FROM rondo_shop.outbox`))
	fmt.Println(must(pgx.CollectRows(rows, pgx.RowTo[string])))
	// Output:
	// <nil>
	// the basket has expired
	// [order.commands A-1]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
