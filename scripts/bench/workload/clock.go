package workload

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// Every contender's sagas are timed alike: from when the order was due until PostgreSQL's commit timestamp of the
// last step, which is the sale of the stock or the cancelling of the order.

// Due returns when the order of an index is due, at so many a second. With a rate of 0 all are due at once.
func Due(start time.Time, index, rate int) time.Time {
	if rate == 0 {
		return start
	}
	return start.Add(time.Duration(index) * time.Second / time.Duration(rate))
}

// Querier is a connection or a pool.
type Querier interface {
	Query(context.Context, string, ...any) (pgx.Rows, error)
}

// CommitTimes returns, by a key column, when some rows were last written. The rows are a table and a condition.
// It trusts no time that a contender keeps itself. One that writes a finished row again can only seem slower.
func CommitTimes(ctx context.Context, db Querier, key, rows string) map[string]time.Time {
	found, err := db.Query(ctx, `SELECT `+key+`::text, pg_xact_commit_timestamp(xmin) FROM `+rows)
	Must(err)
	times := map[string]time.Time{}
	var id string
	var at time.Time
	_, err = pgx.ForEachRow(found, []any{&id, &at}, func() error {
		times[id] = at
		return nil
	})
	Must(err)
	return times
}

// Percentile picks from durations in ascending order.
func Percentile(sorted []time.Duration, percent int) time.Duration {
	return sorted[len(sorted)*percent/100]
}

// Clock knows when each of a peer's sagas was due, and which have yet to end.
type Clock struct {
	due  map[string]time.Time
	done chan struct{}

	mu   sync.Mutex
	open map[uuid.UUID]bool
}

// Feed returns a clock and a channel that yields each order when it is due.
func Feed(orders []Order) (*Clock, <-chan Order) {
	c := &Clock{due: map[string]time.Time{}, done: make(chan struct{}), open: map[uuid.UUID]bool{}}
	start := time.Now()
	for i, o := range orders {
		c.due[o.ID.String()] = Due(start, i, *Rate)
		c.open[o.ID] = true
	}
	feed := make(chan Order, len(orders))
	go func() {
		defer close(feed)
		for i, o := range orders {
			time.Sleep(time.Until(Due(start, i, *Rate)))
			feed <- o
		}
	}()
	return c, feed
}

// Finish is called after the last step of a saga has committed. Repeats are ignored.
func (c *Clock) Finish(id uuid.UUID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.open[id] {
		return
	}
	delete(c.open, id)
	if len(c.open) == 0 {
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
	s.checkBooks(ctx, name)
	ended := CommitTimes(ctx, s.Order, "id", `orders where status = 'CANCELLED'`)
	maps.Copy(ended, CommitTimes(ctx, s.Inventory, "order_id", `reservations where status = 'SOLD'`))
	if len(ended) != *Count {
		log.Fatalf("%s: %d of %d sagas ended", name, len(ended), *Count)
	}
	var took []time.Duration
	for id, end := range ended {
		took = append(took, end.Sub(c.due[id]))
	}
	slices.Sort(took)
	start := slices.MinFunc(slices.Collect(maps.Values(c.due)), time.Time.Compare)
	end := slices.MaxFunc(slices.Collect(maps.Values(ended)), time.Time.Compare)
	fmt.Printf("%s n=%d skus=%d rate=%d sagas/s=%.0f p50=%v p99=%v\n", name, *Count, *SKUs, *Rate,
		float64(*Count)/end.Sub(start).Seconds(), Percentile(took, 50), Percentile(took, 99))
}

func (s Shop) checkBooks(ctx context.Context, name string) {
	var confirmed, cancelled, sold, held, paid int
	Must(s.Order.QueryRow(ctx, `select count(*) filter (where status = 'CONFIRMED'),
		count(*) filter (where status = 'CANCELLED') from orders`).Scan(&confirmed, &cancelled))
	Must(s.Inventory.QueryRow(ctx, `select sum($1 - available)::bigint, sum(reserved)::bigint
		from stock`, Opening).Scan(&sold, &held))
	Must(s.Payment.QueryRow(ctx, `select sum($1 - balance)::bigint
		from accounts where customer % 5 <> 0`, Opening).Scan(&paid))
	if confirmed+cancelled != *Count || sold != Units*confirmed || held != 0 || paid != Pence*confirmed {
		log.Fatalf("%s: books are wrong: confirmed=%d cancelled=%d sold=%d held=%d paid=%d",
			name, confirmed, cancelled, sold, held, paid)
	}
}
