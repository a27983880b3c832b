package main

import (
	"context"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/internal/localstack"
	"github.com/rondo/rondo/internal/testkit"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// relay times rows from an application's transaction to a reader of Kafka. Each contender has a server of its own, as Debezium needs logical WAL.
func (l *lab) relay(record recorder) {
	const rows = ` FROM generate_series($1::int, $2::int) AS i`
	l.outbox("rondo", "replica", `SELECT count(rondo_app.send('/TOPIC', 'k' || i, convert_to(i::text, 'UTF8')))`+rows, l.startRelay, record)
	l.outbox("debezium", "logical", `INSERT INTO outbox SELECT gen_random_uuid(), 'TOPIC', 'k' || i, convert_to(i::text, 'UTF8')`+rows, l.startDebezium, record)
}

func (l *lab) outbox(who, walLevel, insert string, start func(database, topic string) (stop func()), record recorder) {
	topic := fmt.Sprint("outbox", time.Now().UnixNano())
	server := must(localstack.StartPostgres(l.ctx, l.path(topic), 0, "shared_buffers=1GB", "max_wal_size=4GB", "wal_level="+walLevel))
	defer server.Stop()
	reader := must(kgo.NewClient(kgo.SeedBrokers(l.kafka.Brokers...), kgo.ConsumeTopics(topic), kgo.MetadataMinAge(100*time.Millisecond)))
	defer reader.Close()
	must(kadm.NewClient(reader).CreateTopic(l.ctx, 6, 1, nil, topic))
	defer start(server.URL, topic)()
	db := must(pgxpool.New(l.ctx, server.URL+"&pool_max_conns=8"))
	defer db.Close()
	insert = strings.Replace(insert, "TOPIC", topic, 1)

	next := 0
	// run returns each row's delay, in ascending order. Every row must arrive once.
	run := func(count, perTransaction, rate int) []time.Duration {
		first, start := next, time.Now()
		next += count
		var writing sync.WaitGroup
		for writer := range 8 {
			writing.Go(func() {
				for i := writer * perTransaction; i < count; i += 8 * perTransaction {
					time.Sleep(time.Until(workload.Due(start, i, rate)))
					must(db.Exec(l.ctx, insert, first+i, first+min(i+perTransaction, count)-1))
				}
			})
		}
		ctx, cancel := context.WithTimeout(l.ctx, 5*time.Minute)
		defer cancel()
		took := make([]time.Duration, count)
		for read := 0; read < count; {
			fetches := reader.PollFetches(ctx)
			workload.Must(fetches.Err())
			fetches.EachRecord(func(r *kgo.Record) {
				i := must(strconv.Atoi(string(r.Value))) - first
				if i < 0 || took[i] != 0 {
					log.Panicf("%s sent row %s twice", who, r.Value)
				}
				took[i] = time.Since(workload.Due(start, i, rate))
				read++
			})
		}
		writing.Wait()
		slices.Sort(took)
		return took
	}
	run(l.scaled(100_000), 100, 0) // warms Debezium's JVM
	run(l.scaled(5000), 1, 0)
	for _, perTransaction := range []int{1, 100} {
		count := l.scaled(min(20_000*perTransaction, 200_000))
		record(who, fmt.Sprintf("rows/s, %d a transaction", perTransaction), perSecond(count, slices.Max(run(count, perTransaction, 0))))
	}
	recordLatency(who, run(l.scaled(1000), 1, 100), record)
}

func (l *lab) startRelay(database, topic string) (stop func()) {
	d := testkit.Deployment{Bin: l.path(string(today)), Logs: l.dir}
	d.Env = []string{"RONDO_DATABASE_URL=" + database, "RONDO_KAFKA_BROKERS=" + l.kafka.Brokers[0], "RONDO_TOPIC_PREFIX=" + topic}
	relay := must(d.Serve(l.ctx, "relay", "--name", "app", "--publishes", "/"+topic))
	workload.Must(relay.Ready(l.ctx))
	return func() { relay.End(syscall.SIGKILL) }
}

// startDebezium runs its outbox router on Kafka Connect. Its batches are larger and its polls more frequent than by default, in its favour.
func (l *lab) startDebezium(database, topic string) (stop func()) {
	db := must(pgxpool.New(l.ctx, database))
	defer db.Close()
	must(db.Exec(l.ctx, `CREATE TABLE outbox (id uuid PRIMARY KEY, aggregatetype text NOT NULL, aggregateid text NOT NULL, payload bytea)`))
	must(testkit.Output(exec.CommandContext(l.ctx, "mvn", "-q", "-B", "-f", testkit.Root()+"/scripts/bench/peers/debezium/pom.xml",
		"dependency:copy-dependencies", "-DoutputDirectory="+l.path("debezium"))))
	server := must(url.Parse(database))
	password, _ := server.User.Password()
	worker, connector := l.path("connect.properties"), l.path("connector.properties")
	workload.Must(os.WriteFile(worker, fmt.Appendf(nil, `bootstrap.servers=%s
key.converter=org.apache.kafka.connect.storage.StringConverter
value.converter=io.debezium.converters.BinaryDataConverter
offset.storage.file.filename=%s.offsets
listeners=http://127.0.0.1:%d
plugin.discovery=service_load
`, l.kafka.Brokers[0], l.path(topic), localstack.FreePort(0)), 0o600))
	workload.Must(os.WriteFile(connector, fmt.Appendf(nil, `name=outbox
connector.class=io.debezium.connector.postgresql.PostgresConnector
plugin.name=pgoutput
database.hostname=127.0.0.1
database.port=%s
database.user=%s
database.password=%s
database.dbname=%s
topic.prefix=%s
table.include.list=public.outbox
poll.interval.ms=5
max.batch.size=8192
max.queue.size=32768
transforms=outbox
transforms.outbox.type=io.debezium.transforms.outbox.EventRouter
transforms.outbox.route.topic.replacement=${routedByValue}
`, server.Port(), server.User.Username(), password, server.Path[1:], topic), 0o600))
	connect := exec.CommandContext(l.ctx, "java", "-Xmx1g", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", "-cp", l.path("debezium/*"),
		"org.apache.kafka.connect.cli.ConnectStandalone", worker, connector)
	connect.Stderr = os.Stderr
	exited := must(localstack.Spawn(connect))
	workload.Must(testkit.Until(l.ctx, 2*time.Minute, "Debezium to follow the WAL", func() (follows bool, _ error) {
		err := db.QueryRow(l.ctx, `SELECT EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming')`).Scan(&follows)
		return follows, err
	}))
	return func() {
		_ = connect.Process.Kill()
		<-exited
	}
}
