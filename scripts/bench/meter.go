package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"log"
	"net/url"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/scripts/bench/usage"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// metering says how to deploy a user's consumer of a raw topic.
type metering struct {
	// program is the contender, by default Rondo's.
	program            string
	copies, partitions int
	far                bool
	// crc32 partitions as kcat does, and not as Java's producer and Rondo do.
	crc32 bool
	env   []string
}

// service is such a consumer, running on a fresh topic and database.
type service struct {
	*lab
	testkit.Deployment
	db       *pgx.Conn
	producer *kgo.Client
	workers  []*testkit.Process
	sent     int
}

// Accounts below this number exist from the start.
const accounts = 300_000

func (l *lab) openMeter(how metering) *service {
	topic, program := fmt.Sprint("meter", time.Now().UnixNano()), cmp.Or(how.program, "meter")
	partitions, database := cmp.Or(how.partitions, 12), must(testkit.NewDatabase(l.ctx, l.postgres.URL, "meter"))
	partitioner := kgo.StickyKeyPartitioner(nil)
	if how.crc32 {
		partitioner = kgo.StickyKeyPartitioner(kgo.SaramaHasher(crc32.ChecksumIEEE))
	}
	s := &service{lab: l, db: must(pgx.Connect(l.ctx, database))}
	s.producer = must(kgo.NewClient(kgo.SeedBrokers(l.kafka.Brokers...), kgo.DefaultProduceTopic(topic), kgo.RecordPartitioner(partitioner), kgo.ProducerLinger(0)))
	must(kadm.NewClient(s.producer).CreateTopic(l.ctx, int32(partitions), 1, nil, topic))
	must(s.db.Exec(l.ctx, usage.Schema))
	s.addAccounts(0, accounts)
	s.Bin, s.Logs = l.path(string(today)), l.dir
	s.Env = append([]string{
		"METER_TOPIC=" + topic, "RONDO_TOPIC_PREFIX=" + topic, "RONDO_KAFKA_BROKERS=" + l.kafka.Brokers[0],
		"RONDO_DATABASE_URL=" + l.atDistance(database, how.far),
	}, how.env...)
	peers := s.Deployment
	peers.Bin = l.path("peers")
	if how.program == "" {
		must(testkit.Output(peers.Command(l.ctx, "meter-worker", "migrate")))
	}
	for range max(1, how.copies) {
		s.workers = append(s.workers, must(peers.Start(l.ctx, program)))
	}
	s.await("every copy to have partitions", func() bool {
		groups, _ := kadm.NewClient(s.producer).ListGroups(l.ctx, "Stable")
		described, _ := kadm.NewClient(s.producer).DescribeGroups(l.ctx, groups.Groups()...)
		return slices.ContainsFunc(described.Sorted(), func(g kadm.DescribedGroup) bool {
			return g.State == "Stable" && len(g.Members) == len(s.workers) && len(g.AssignedPartitions()[topic]) == partitions
		})
	})
	return s
}

// atDistance returns a database's URL, through a proxy that adds a millisecond to each round trip if it is far.
func (l *lab) atDistance(database string, far bool) string {
	return testkit.Rewrite(database, func(u *url.URL) {
		if far {
			u.Host = l.distant.Addr()
		}
	})
}

func (s *service) addAccounts(from, to int) {
	must(s.db.Exec(s.ctx, `INSERT INTO accounts SELECT generate_series($1::int, $2::int - 1)`, from, to))
	must(s.db.Exec(s.ctx, `ANALYZE accounts`))
}

// close checks that each account has had its entries once, and in order.
func (s *service) close() {
	for _, w := range s.workers {
		w.End(syscall.SIGKILL)
	}
	if wrong := s.number(`SELECT (SELECT sum(used) FROM accounts) - count(*) + count(*) FILTER (WHERE before <> place - 1)
		FROM (SELECT before, row_number() OVER (PARTITION BY account ORDER BY id) AS place FROM entries) AS e`); wrong != 0 {
		log.Panicf("the books are wrong by %d entries", wrong)
	}
	s.db.Close(s.ctx)
	s.producer.Close()
}

func (s *service) number(sql string) (n int) {
	workload.Must(s.db.QueryRow(s.ctx, sql).Scan(&n))
	return n
}

// records makes so many, each with the next id.
func (s *service) records(count int, each func(i int) usage.Record) []usage.Record {
	all := make([]usage.Record, count)
	for i := range all {
		all[i] = each(i)
		all[i].ID = s.sent
		s.sent++
	}
	return all
}

// send writes records at a rate, or all at once at 0, until they run out or stop closes. It returns when each was due.
func (s *service) send(records []usage.Record, rate int, stop <-chan struct{}) schedule {
	encoded := make([]*kgo.Record, len(records))
	for i, r := range records {
		encoded[i] = &kgo.Record{Key: fmt.Append(nil, r.Account), Value: must(json.Marshal(r))}
	}
	defer func() { workload.Must(s.producer.Flush(s.ctx)) }()
	due, start := schedule{}, time.Now()
	for i, r := range records {
		at := workload.Due(start, i, rate)
		if rate > 0 {
			select {
			case <-stop:
				return due
			case <-time.After(time.Until(at)):
			}
		}
		s.producer.Produce(s.ctx, encoded[i], func(_ *kgo.Record, err error) { workload.Must(err) })
		if !r.Fails {
			due[strconv.Itoa(r.ID)] = at
		}
	}
	return due
}

// applied waits for the entries of some records that were made together, and returns how long each took, in ascending order.
func (s *service) applied(due schedule) []time.Duration {
	first, last := s.sent, 0
	for id := range due {
		n := must(strconv.Atoi(id))
		first, last = min(first, n), max(last, n)
	}
	rows := fmt.Sprintf(`entries WHERE id BETWEEN %d AND %d`, first, last)
	s.await("the entries", func() bool { return s.number(`SELECT count(*) FROM `+rows) == len(due) })
	return due.until(workload.CommitTimes(s.ctx, s.db, "id", rows))
}

// drain returns the records a second of a backlog, not counting those that fail.
func (s *service) drain(count int, each func(i int) usage.Record) float64 {
	records := s.records(s.scaled(count), each)
	s.checkpoint()
	took := s.applied(s.send(records, 0, nil))
	return perSecond(len(took), slices.Max(took))
}

// ordinary is the record of a handler with no trouble, on 5,000 keys.
func ordinary(i int) usage.Record { return usage.Record{Account: i % 5000} }
