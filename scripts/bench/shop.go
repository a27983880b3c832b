package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/scripts/bench/workload"
)

var services = []string{"order", "inventory", "payment"}

// setup says what to deploy.
type setup struct {
	version version
	copies  int // of each worker; 0 means one
	// env changes settings from their defaults.
	env      []string
	withStep bool
	// far puts PostgreSQL a millisecond away.
	far bool
}

// shop is a fresh deployment of the shipped binaries, with a database for each service.
type shop struct {
	*lab
	testkit.Deployment
	prefix  string
	client  *kafka.Client
	db      map[string]*pgx.Conn
	workers []*testkit.Process // the first is an order worker
	placed  int
}

func (l *lab) open(how setup) *shop {
	s := &shop{lab: l, prefix: fmt.Sprint("bench", time.Now().UnixNano()), db: map[string]*pgx.Conn{}}
	s.Bin, s.Logs = l.path(string(how.version)), l.dir
	s.Env = append([]string{"RONDO_KAFKA_BROKERS=" + l.kafka.Brokers[0], "RONDO_TOPIC_PREFIX=" + s.prefix}, how.env...)
	if how.withStep {
		url := must(testkit.NewDatabase(l.ctx, l.postgres.URL, "rondo_approval"))
		s.Env = append(s.Env, "RONDO_ORDER_ROUTE=inventory,approval,payment", "RONDO_APPROVAL_DATABASE_URL="+l.atDistance(url, how.far))
	}
	for _, service := range services {
		url := must(testkit.NewDatabase(l.ctx, l.postgres.URL, "rondo_"+service))
		s.Env = append(s.Env, "RONDO_"+strings.ToUpper(service)+"_DATABASE_URL="+l.atDistance(url, how.far))
		s.db[service] = must(pgx.Connect(l.ctx, url))
	}
	s.rondo("migrate")
	s.client = must(kafka.Open(config.Kafka{Brokers: l.kafka.Brokers, TopicPrefix: s.prefix}))
	for range max(1, how.copies) {
		for _, service := range services {
			s.workers = append(s.workers, must(s.Start(l.ctx, service)))
		}
	}
	if how.withStep {
		s.startStep()
	}
	s.supply()
	for _, w := range s.workers {
		workload.Must(w.Ready(l.ctx))
	}
	l.checkpoint()
	return s
}

func (s *shop) startStep() {
	step := s.Deployment
	step.Bin = s.path("peers")
	must(testkit.Output(step.Command(s.ctx, "approval-worker", "migrate")))
	s.workers = append(s.workers, must(step.Start(s.ctx, "approval")))
}

// supply gives the stock and the balances that the peers start with. Every fifth customer has no money.
func (s *shop) supply() {
	stock := s.file("sku,quantity", workload.Catalogue, func(sku int) string {
		return fmt.Sprintf("%d,%d", sku, workload.Opening)
	})
	s.rondo("stock", "import", stock, "--wait")
	accounts := s.file("customer_id,amount,currency", workload.Customers, func(customer int) string {
		if customer%5 == 0 {
			return fmt.Sprintf("%d,0,GBP", customer)
		}
		return fmt.Sprintf("%d,%d,GBP", customer, workload.Opening/100)
	})
	s.rondo("account", "import", accounts, "--wait")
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

// file writes a CSV file, in place of the last one.
func (s *shop) file(header string, rows int, row func(int) string) string {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	path := s.path("import.csv")
	workload.Must(os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func (s *shop) number(service, sql string) (n float64) {
	workload.Must(s.db[service].QueryRow(s.ctx, sql).Scan(&n))
	return n
}

// count counts rows, given as a table and a condition.
func (s *shop) count(service, rows string) int {
	return int(s.number(service, `SELECT count(*) FROM `+rows))
}

// commitTimes returns when each of some orders' rows was last written.
func (s *shop) commitTimes(service, rows string) map[string]time.Time {
	return workload.CommitTimes(s.ctx, s.db[service], "order_id", rows)
}

// settle waits until every order has ended and its stock is sold, then checks the books.
// It returns when each saga's last step committed.
func (s *shop) settle() map[string]time.Time {
	const anOpenOrder = `(SELECT FROM rondo_order.orders
		WHERE status IN ('PENDING', 'CANCELLING', 'MANUAL_PENDING') LIMIT 1) AS open`
	s.await("the sagas to end", func() bool {
		return s.count("order", anOpenOrder) == 0 &&
			s.count("order", `rondo_order.orders WHERE status IN ('CONFIRMED', 'CANCELLED')`) == s.placed &&
			s.number("inventory", `SELECT sum(reserved) FROM rondo_inventory.stock`) == 0
	})
	ended := s.commitTimes("order", `rondo_order.orders WHERE status = 'CANCELLED'`)
	maps.Copy(ended, s.commitTimes("inventory", `rondo_inventory.reservations WHERE status = 'SOLD'`))

	confirmed := s.count("order", `rondo_order.orders WHERE status = 'CONFIRMED' AND customer_id::int % 5 <> 0`)
	declined := s.count("order", `rondo_order.orders WHERE reason = 'payment_declined' AND customer_id::int % 5 = 0`)
	opening := fmt.Sprint(workload.Opening)
	taken := int(s.number("inventory", `SELECT sum(`+opening+` - available) FROM rondo_inventory.stock`))
	paid := int(s.number("payment", `SELECT sum(`+opening+` - balance) FROM rondo_payment.accounts
		WHERE customer_id::int % 5 <> 0`))
	allEnded := confirmed+declined == s.placed && len(ended) == s.placed
	if !allEnded || taken != workload.Units*confirmed || paid != workload.Pence*confirmed {
		log.Panicf("the books are wrong: %d orders, %d ended, %d confirmed, %d declined, %d units taken, %d paid",
			s.placed, len(ended), confirmed, declined, taken, paid)
	}
	return ended
}
