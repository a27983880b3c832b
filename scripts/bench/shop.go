package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/lab/rig"
	"github.com/rondo/rondo/scripts/bench/workload"
)

var services = []string{"order", "inventory", "payment"}

// shop is a fresh deployment of the shipped binaries with their default settings, a database for each service.
type shop struct {
	*lab
	rig.Deployment
	settings config.Kafka
	client   *kafka.Client
	db       map[string]*pgx.Conn
	workers  []*rig.Process
}

func (l *lab) open(copies, skus int) *shop {
	s := &shop{lab: l, db: map[string]*pgx.Conn{}, settings: config.Kafka{Brokers: l.kafka.Brokers, TopicPrefix: fmt.Sprint("bench", time.Now().UnixNano())}}
	s.Deployment = rig.Deployment{Bin: l.dir, Logs: l.dir, Env: []string{"RONDO_KAFKA_BROKERS=" + l.kafka.Brokers[0], "RONDO_TOPIC_PREFIX=" + s.settings.TopicPrefix}}
	for _, service := range services {
		url := must(rig.NewDatabase(l.ctx, l.postgres.URL, "rondo_"+service))
		s.Env, s.db[service] = append(s.Env, "RONDO_"+strings.ToUpper(service)+"_DATABASE_URL="+url), must(pgx.Connect(l.ctx, url))
	}
	s.rondo("migrate")
	s.client = must(kafka.Open(s.settings))
	for range copies {
		for _, service := range services {
			s.workers = append(s.workers, must(s.Start(l.ctx, service)))
		}
	}
	s.load("stock", "sku,quantity", cmp.Or(skus, 1000), func(i int) string { return fmt.Sprintf("%d,1000000000", i) })
	s.load("account", "customer_id,amount,currency", 10_000, func(i int) string { return fmt.Sprintf("%d,%d,GBP", i, min(i%5, 1)*10_000_000) })
	for _, w := range s.workers {
		workload.Must(w.Ready(l.ctx))
	}
	l.checkpoint()
	return s
}

// checkpoint spares a run the writes that the one before left unflushed.
func (l *lab) checkpoint() {
	conn := must(pgx.Connect(l.ctx, l.postgres.URL))
	defer conn.Close(l.ctx)
	must(conn.Exec(l.ctx, `CHECKPOINT`))
	syscall.Sync()
}

func (s *shop) close() {
	for _, w := range s.workers {
		w.End(syscall.SIGKILL)
	}
	for _, conn := range s.db {
		conn.Close(s.ctx)
	}
	s.client.Close()
}

func (s *shop) rondo(args ...string) string { return must(s.Rondo(s.ctx, args...)) }

func (s *shop) file(header string, rows int, row func(int) string) string {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	path := filepath.Join(s.dir, "import.csv")
	workload.Must(os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func (s *shop) load(kind, header string, rows int, row func(int) string) {
	s.rondo(kind, "import", s.file(header, rows, row), "--wait")
}

func (s *shop) number(service, sql string) (n float64) {
	workload.Must(s.db[service].QueryRow(s.ctx, sql).Scan(&n))
	return n
}

// orders returns the peers' workload as Rondo's orders: one unit at 1.00 and two at 2.00.
func orders(count, skus int) []events.PlaceOrder {
	*workload.Count, *workload.SKUs = count, cmp.Or(skus, 1000)
	all := make([]events.PlaceOrder, count)
	for i, o := range workload.Orders() {
		all[i].Order = events.Order{OrderID: events.OrderID(o.ID.String()), CustomerID: events.CustomerID(strconv.Itoa(o.Customer)), Currency: "GBP"}
		for _, line := range o.Lines {
			all[i].Lines = append(all[i].Lines, events.Line{SKU: events.SKU(strconv.Itoa(line.SKU)), Quantity: int64(line.Qty), UnitPrice: events.Decimal(strconv.Itoa(line.Qty))})
		}
	}
	return all
}

// settle waits until so many orders have ended and their stock is sold, then checks the books.
// It returns when each saga's last step committed, by PostgreSQL's own record.
func (s *shop) settle(count int) map[events.OrderID]time.Time {
	workload.Must(rig.Until(s.ctx, 20*time.Minute, "the sagas to end", func() (bool, error) {
		time.Sleep(400 * time.Millisecond) // the figures come from commit times, so the poll can be rare
		return s.number("order", `SELECT count(*) FROM (SELECT FROM rondo_order.orders WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING') LIMIT 1) AS open`) == 0 &&
			s.number("inventory", `SELECT sum(reserved) FROM rondo_inventory.stock`) == 0 &&
			s.number("order", `SELECT count(*) FROM rondo_order.orders WHERE status IN ('CONFIRMED', 'CANCELLED')`) == float64(count), nil
	}))
	confirmed := s.number("order", `SELECT count(*) FROM rondo_order.orders WHERE status = 'CONFIRMED' AND customer_id::int % 5 <> 0`)
	declined := s.number("order", `SELECT count(*) FROM rondo_order.orders WHERE reason = 'payment_declined' AND customer_id::int % 5 = 0`)
	taken := s.number("inventory", `SELECT sum(1000000000 - available) FROM rondo_inventory.stock`)
	paid := s.number("payment", `SELECT sum(1000000000 - balance) FROM rondo_payment.accounts WHERE customer_id::int % 5 <> 0`)
	ended := map[events.OrderID]time.Time{}
	var id events.OrderID
	var at time.Time
	for service, rows := range map[string]string{"order": `rondo_order.orders WHERE status = 'CANCELLED'`, "inventory": `rondo_inventory.reservations WHERE status = 'SOLD'`} {
		must(pgx.ForEachRow(must(s.db[service].Query(s.ctx, `SELECT order_id, pg_xact_commit_timestamp(xmin) FROM `+rows)), []any{&id, &at}, func() error {
			ended[id] = at
			return nil
		}))
	}
	if int(confirmed+declined) != count || len(ended) != count || taken != 3*confirmed || paid != 500*confirmed {
		log.Panicf("the books are wrong: %d orders, %d ended, %v confirmed, %v declined, %v units taken, %v paid", count, len(ended), confirmed, declined, taken, paid)
	}
	return ended
}
