// Package workload is the one checkout workload that every contender runs:
// two-line orders over three databases, a fifth of them declined and compensated.
package workload

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

var (
	Postgres = flag.String("pg", "postgres://postgres@127.0.0.1:15432", "server URL, without a database")
	Broker   = flag.String("kafka", "127.0.0.1:19092", "bootstrap broker")
	Count    = flag.Int("n", 5000, "orders")
	SKUs     = flag.Int("skus", 1000, "distinct SKUs; 2 is a flash sale")
	Rate     = flag.Int("rate", 0, "orders per second; 0 places them as fast as possible")
)

const (
	customers = 10_000
	opening   = 1_000_000_000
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
		orders[i] = Order{uuid.Must(uuid.NewV7()), r.IntN(customers), 500, []Line{{a, 1}, {b, 2}}}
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
		Fresh(ctx, "lab_order", `create table orders(id uuid primary key, customer int, amount bigint, lines jsonb, status text);`+extra),
		Fresh(ctx, "lab_inventory", fmt.Sprintf(`
			create table stock(sku int primary key, available bigint check (available >= 0), reserved bigint check (reserved >= 0));
			create table reservations(order_id uuid primary key, lines jsonb, status text);
			insert into stock select g, %d, 0 from generate_series(0, %d) g;`, opening, *SKUs-1)+extra),
		Fresh(ctx, "lab_payment", fmt.Sprintf(`
			create table accounts(customer int primary key, balance bigint check (balance >= 0));
			create table payments(order_id uuid primary key, customer int, amount bigint, status text);
			insert into accounts select g, case when g %% 5 = 0 then 0 else %d end from generate_series(0, %d) g;`, opening, customers-1)+extra),
	}
}

// Clock times each saga from its due time to its last step: stock sold, or order cancelled.
type Clock struct {
	mu    sync.Mutex
	start time.Time
	due   map[uuid.UUID]time.Time
	took  []time.Duration
	done  chan struct{}
}

// Feed returns a clock and a channel that yields each order when it is due.
func Feed(orders []Order) (*Clock, <-chan Order) {
	c := &Clock{start: time.Now(), due: map[uuid.UUID]time.Time{}, done: make(chan struct{})}
	for i, o := range orders {
		c.due[o.ID] = c.start
		if *Rate > 0 {
			c.due[o.ID] = c.start.Add(time.Duration(i) * time.Second / time.Duration(*Rate))
		}
	}
	feed := make(chan Order, len(orders))
	go func() {
		defer close(feed)
		for i, o := range orders {
			if *Rate > 0 {
				time.Sleep(time.Until(c.start.Add(time.Duration(i) * time.Second / time.Duration(*Rate))))
			}
			feed <- o
		}
	}()
	return c, feed
}

// Finish is called after the last step of a saga has committed. Repeats are ignored.
func (c *Clock) Finish(id uuid.UUID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	due, ok := c.due[id]
	if !ok {
		return
	}
	delete(c.due, id)
	c.took = append(c.took, time.Since(due))
	if len(c.due) == 0 {
		close(c.done)
	}
}

// Report waits for every saga, checks the books and prints one line.
func (c *Clock) Report(ctx context.Context, name string, s Shop) {
	select {
	case <-c.done:
	case <-time.After(4 * time.Minute):
		log.Fatalf("%s: not finished in 4 minutes", name)
	}
	wall := time.Since(c.start)
	var confirmed, cancelled, sold, held, paid int64
	Must(s.Order.QueryRow(ctx, `select count(*) filter (where status='CONFIRMED'), count(*) filter (where status='CANCELLED') from orders`).Scan(&confirmed, &cancelled))
	Must(s.Inventory.QueryRow(ctx, `select sum($1-available)::bigint, sum(reserved)::bigint from stock`, opening).Scan(&sold, &held))
	Must(s.Payment.QueryRow(ctx, `select sum($1-balance)::bigint from accounts where customer % 5 <> 0`, opening).Scan(&paid))
	if confirmed+cancelled != int64(*Count) || sold != 3*confirmed || held != 0 || paid != 500*confirmed {
		log.Fatalf("%s: books are wrong: confirmed=%d cancelled=%d sold=%d held=%d paid=%d", name, confirmed, cancelled, sold, held, paid)
	}
	slices.Sort(c.took)
	at := func(q int) time.Duration { return c.took[len(c.took)*q/100].Round(100 * time.Microsecond) }
	fmt.Printf("%s n=%d skus=%d rate=%d sagas/s=%.0f p50=%v p99=%v\n", name, *Count, *SKUs, *Rate, float64(*Count)/wall.Seconds(), at(50), at(99))
}
