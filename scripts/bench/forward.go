package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/scripts/bench/workload"
)

// slowEndpoint takes 20 ms for each record, and checks that a key's records come in order.
type slowEndpoint struct {
	next  [5000]atomic.Int64
	taken atomic.Int64
}

func (e *slowEndpoint) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	n := must(strconv.Atoi(string(must(io.ReadAll(r.Body)))))
	time.Sleep(20 * time.Millisecond)
	if turn := e.next[n%len(e.next)].Add(1) - 1; turn != int64(n/len(e.next)) {
		log.Fatalf("record %d came as number %d of its key", n, turn)
	}
	e.taken.Add(1)
}

// forward drains a backlog on twelve partitions to such an endpoint.
func (l *lab) forward(record recorder) {
	count := l.scaled(50_000)
	s := l.open(setup{version: today, env: []string{"RONDO_TOPIC_PARTITIONS=12"}})
	defer s.close()
	topic := events.Topic("backlog").In(s.prefix)
	must(s.client.CreateTopics(l.ctx, []events.Topic{topic}, 12, 1))
	var records []events.Record
	for n := range count {
		records = append(records, events.Record{Topic: "backlog", Key: fmt.Append(nil, n%len(slowEndpoint{}.next)), Value: fmt.Append(nil, n)})
	}
	s.write(records)
	rate := func(start func(url string)) float64 {
		endpoint := &slowEndpoint{}
		server := httptest.NewServer(endpoint)
		defer server.Close()
		return perSecond(count, timed(func() {
			start(server.URL)
			s.await("the records", func() bool { return endpoint.taken.Load() == int64(count) })
		}))
	}
	ours := rate(func(url string) {
		s.Env = append(s.Env, "RONDO_FORWARD_URL="+url, "RONDO_FORWARD_DATABASE_URL="+s.db["order"].Config().ConnString())
		s.workers = append(s.workers, must(s.Serve(l.ctx, "forward", "--name", "forward", "--reads", "backlog")))
	})
	theirs := rate(func(url string) { l.forwardByHand(string(topic), url, count) })
	record("rondo", perRecord, ours)
	record("by hand", perRecord, theirs)
}

// forwardByHand keeps each partition's order. It commits no offsets, which is in its favour.
func (l *lab) forwardByHand(topic, url string, count int) {
	reader := must(kgo.NewClient(kgo.SeedBrokers(l.kafka.Brokers...), kgo.ConsumeTopics(topic)))
	defer reader.Close()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 12}}
	var queues [12]chan []byte
	var posting sync.WaitGroup
	for i := range queues {
		queues[i] = make(chan []byte, count)
		posting.Go(func() {
			for value := range queues[i] {
				response, err := client.Do(must(http.NewRequestWithContext(l.ctx, http.MethodPost, url, bytes.NewReader(value))))
				workload.Must(err)
				workload.Must(response.Body.Close())
			}
		})
	}
	for read := 0; read < count; {
		reader.PollFetches(l.ctx).EachRecord(func(r *kgo.Record) {
			queues[r.Partition] <- r.Value
			read++
		})
	}
	for _, queue := range queues {
		close(queue)
	}
	posting.Wait()
}

// bulk searches 100,000 letters by payload, corrects a tenth of them, and lists what waits among a million timers.
func (l *lab) bulk(record recorder) {
	count := l.scaled(100_000)
	s := l.open(setup{version: today})
	defer s.close()
	var records []events.Record
	for i := range count {
		r := deposits(events.CustomerID(fmt.Sprint("c", i)), 1)[0]
		r.Value = bytes.Replace(r.Value, []byte("GBP"), fmt.Append(nil, "pound", i%10), 1)
		records = append(records, r)
	}
	s.write(records)
	s.await("the dead letters", func() bool {
		return s.count("payment", `rondo_payment.rondo_dead_letters`) == count && s.count("payment", `rondo_payment.rondo_outbox`) == 0
	})
	mustSay(s.timeCommand(record, `dlq list --where .customer_id=="c17" --json`), `"key":"c%d"`, 17)
	s.timeCommand(record, `dlq redrive --where .currency=="pound3" --patch .currency="GBP" --execute --wait`)
	if paid := s.count("payment", `rondo_payment.accounts WHERE customer_id LIKE 'c%' AND balance = 1`); paid != (count+6)/10 {
		log.Panicf("%d deposits were corrected and made", paid)
	}

	must(s.db["order"].Exec(l.ctx, `INSERT INTO rondo_order.rondo_timers (id, firing, key, type, value, headers, due_at, set_at)
		SELECT gen_random_uuid(), gen_random_uuid(), 'k' || i, 'reminder', '{}', '', now() + interval '1 day', now() - i * interval '1 second'
		FROM generate_series(1, $1::int) AS i`, l.scaled(1_000_000)))
	if first, _, _ := strings.Cut(s.timeCommand(record, "waiting --consumer order --json"), "\n"); !strings.Contains(first, fmt.Sprint(`"k`, l.scaled(1_000_000), `"`)) {
		log.Panic("this is not the oldest: ", first)
	}
}
