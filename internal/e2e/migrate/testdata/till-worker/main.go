// Till is a user's program, which the tests build on each release. It may use only what the first release had.
//
// "till-worker checkout ID" places an order through its outbox. Otherwise it is a worker that relays that outbox, and
// writes a receipt for each confirmed order. It has no guard of its own, so a message handled twice shows as two receipts.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"testing/fstest"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/outbox"
)

const tables = `CREATE TABLE receipts (order_id text); CREATE TABLE jams (order_id text)`

func main() {
	if len(os.Args) == 3 && os.Args[1] == "checkout" {
		if err := checkOut(context.Background(), events.OrderID(os.Args[2])); err != nil {
			log.Fatal(err)
		}
		return
	}
	consumers.Main(consumers.Consumer{
		Name:       "till",
		Migrations: fstest.MapFS{"001_receipts.sql": {Data: []byte(tables)}},
		Handlers:   []consumers.Handler{consumers.On(writeReceipt)},
		Publishes:  []events.Topic{events.OrderCommands},
	})
}

func checkOut(ctx context.Context, id events.OrderID) error {
	conn, err := pgx.Connect(ctx, os.Getenv("RONDO_DATABASE_URL"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	mug := events.Line{SKU: "mug", Quantity: 1, UnitPrice: "5"}
	order := events.Order{OrderID: id, CustomerID: "rich", Currency: "GBP", Lines: []events.Line{mug}}
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		return outbox.Write(ctx, tx, "till", events.New("till", events.PlaceOrder{Order: order}))
	})
}

func writeReceipt(ctx context.Context, tx *consumers.Tx, _ *events.Message, order events.OrderConfirmed) error {
	const unlessJammed = `INSERT INTO receipts SELECT $1::text WHERE NOT EXISTS (SELECT FROM jams WHERE order_id = $1)`
	written, err := tx.Exec(ctx, unlessJammed, order.OrderID)
	if err == nil && written.RowsAffected() == 0 {
		return consumers.Permanent(errors.New("the printer is jammed"))
	}
	return err
}
