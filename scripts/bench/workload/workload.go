// Package workload is the one checkout workload that every contender runs:
// two-line orders over three databases, a fifth of them declined and compensated.
package workload

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

var (
	Postgres = flag.String("pg", "postgres://postgres@127.0.0.1:15432", "server URL, without a database")
	Broker   = flag.String("kafka", "127.0.0.1:19092", "bootstrap broker")
	Count    = flag.Int("n", 5000, "orders")
	SKUs     = flag.Int("skus", Catalogue, "distinct SKUs; 2 is a flash sale")
	Rate     = flag.Int("rate", 0, "orders per second; 0 places them as fast as possible")
)

const (
	Catalogue = 1000 // SKUs
	Customers = 10_000
	// Opening is each SKU's units, and the pence of each customer who can pay.
	Opening = 1_000_000_000
	// Every order is for so many units, and costs so much.
	Units, Pence = 3, 500
)

type Line struct {
	SKU int `json:"sku"`
	Qty int `json:"qty"`
}

// Order has its lines sorted by SKU, so locking them in order cannot deadlock.
type Order struct {
	ID       uuid.UUID `json:"id"`
	Customer int       `json:"customer"`
	Amount   int64     `json:"amount"`
	Lines    []Line    `json:"lines"`
}

func Orders() []Order {
	r := rand.New(rand.NewPCG(1, 2))
	orders := make([]Order, *Count)
	for i := range orders {
		a := r.IntN(*SKUs - 1)
		b := a + 1 + r.IntN(*SKUs-1-a)
		orders[i] = Order{uuid.Must(uuid.NewV7()), r.IntN(Customers), Pence, []Line{{a, 1}, {b, 2}}}
	}
	return orders
}

func Must(err error) {
	if err != nil {
		log.Panic(err)
	}
}

// Fresh drops and recreates one database.
func Fresh(ctx context.Context, name, schema string) *pgxpool.Pool {
	admin, err := pgx.Connect(ctx, *Postgres+"/postgres")
	Must(err)
	defer admin.Close(ctx)
	for _, q := range []string{"drop database if exists " + name + " with (force)", "create database " + name} {
		_, err = admin.Exec(ctx, q)
		Must(err)
	}
	pool, err := pgxpool.New(ctx, *Postgres+"/"+name+"?pool_max_conns=24")
	Must(err)
	_, err = pool.Exec(ctx, schema)
	Must(err)
	return pool
}

type Shop struct{ Order, Inventory, Payment *pgxpool.Pool }

// NewShop creates the three databases; extra is added to each.
func NewShop(ctx context.Context, extra string) Shop {
	return Shop{
		Fresh(ctx, "lab_order", `
			create table orders(id uuid primary key, customer int, amount bigint, lines jsonb, status text);`+extra),
		Fresh(ctx, "lab_inventory", fmt.Sprintf(`
			create table stock(sku int primary key,
				available bigint check (available >= 0), reserved bigint check (reserved >= 0));
			create table reservations(order_id uuid primary key, lines jsonb, status text);
			insert into stock select g, %d, 0 from generate_series(0, %d) g;`, Opening, *SKUs-1)+extra),
		Fresh(ctx, "lab_payment", fmt.Sprintf(`
			create table accounts(customer int primary key, balance bigint check (balance >= 0));
			create table payments(order_id uuid primary key, customer int, amount bigint, status text);
			insert into accounts select g, case when g %% 5 = 0 then 0 else %d end
				from generate_series(0, %d) g;`, Opening, Customers-1)+extra),
	}
}
