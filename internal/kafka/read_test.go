package kafka

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// throttle answers the first fetches as Kafka does over a quota: with a time to wait, and no topics.
// It counts the fetches that come sooner than they were told to.
func (c *cluster) throttle(times int, pause time.Duration) *atomic.Int32 {
	var early atomic.Int32
	var until time.Time
	intercept(c, kmsg.Fetch, func(request *kmsg.FetchRequest) (kmsg.Response, error) {
		if time.Now().Before(until) {
			early.Add(1)
		}
		if times == 0 {
			return nil, nil
		}
		times--
		until = time.Now().Add(pause)
		response := request.ResponseKind().(*kmsg.FetchResponse)
		response.ThrottleMillis = int32(pause.Milliseconds())
		return response, nil
	})
	return &early
}

func TestThrottledFetchIsNotTheEndOfTheLog(t *testing.T) {
	for name, read := range map[string]func(*cluster) int{
		"Scan":   func(c *cluster) int { return len(c.scan(Range{Partition: orders(0), From: 0, To: 5})) },
		"Follow": func(c *cluster) int { return len(c.follow(Offsets{orders(0): 0}).take(5)) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, 1)
			c.write(records("orders", 5, 10))
			early := c.throttle(3, 150*time.Millisecond)
			equal(t, "records", read(c), 5)
			equal(t, "fetches before their time", early.Load(), 0)
		})
	}
}

func TestReadingGoesOnSoonAfterAQuotaIsLifted(t *testing.T) {
	c := newCluster(t, 1)
	c.write(records("orders", 5, 10))
	c.throttle(1, time.Hour)
	equal(t, "records", len(c.follow(Offsets{orders(0): 0}).take(5)), 5)
}

// countingListener tells of each connection that its client closes.
type countingListener struct {
	net.Listener
	closed chan struct{}
}

type countedConn struct {
	net.Conn
	ended func()
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return countedConn{conn, sync.OnceFunc(func() { l.closed <- struct{}{} })}, nil
}

func (c countedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	if err != nil {
		c.ended()
	}
	return n, err
}

// Kafka ignores a throttled connection, so the next request to take it from the pool would time out.
func TestConnectionIsDroppedOnALongThrottle(t *testing.T) {
	closed := make(chan struct{}, 100)
	c := newCluster(t, 1, kfake.ListenFn(func(network, address string) (net.Listener, error) {
		listener, err := new(net.ListenConfig).Listen(t.Context(), network, address)
		return countingListener{listener, closed}, err
	}))
	c.throttle(1, time.Hour)
	c.follow(Offsets{orders(0): 0})
	select {
	case <-closed:
	case <-time.After(RequestTimeout):
		t.Fatal("the throttled connection was kept")
	}
	c.write(records("orders", 1, 10))
}

func TestScanGoesByWhereTheBrokerSaysTheLogEnds(t *testing.T) {
	c := newCluster(t, 1)
	empty := 2
	c.serve(2, func(int64) []byte {
		if empty > 0 {
			empty--
			return nil
		}
		return batchOf(0, uncompressed, "a", "b")
	})
	equal(t, "after empty replies", story(c.scan(Range{Partition: orders(0), From: 0, To: 2})), "0: a; 1: b")
	equal(t, "within a batch", story(c.scan(Range{Partition: orders(0), From: 0, To: 1}, Range{Partition: orders(0), From: 1, To: 2})), "0: a; 1: b")
	failsWith(t, c.client.Scan(c.ctx, []Range{{Partition: orders(0), From: 0, To: 3}}, func(Chunk) error { return nil }), "the log ends at 2")
}

func TestRecordHasTheBrokersTimeOnALogAppendTimeTopic(t *testing.T) {
	made, appended := time.UnixMilli(1_000_000), time.UnixMilli(9_000_000)
	for attributes, want := range map[int16]time.Time{0: made.Add(5 * time.Millisecond), 0x08: appended} {
		c := newCluster(t, 1)
		c.serve(1, func(int64) []byte {
			return seal(kmsg.RecordBatch{
				Attributes:     attributes,
				FirstTimestamp: made.UnixMilli(),
				MaxTimestamp:   appended.UnixMilli(),
				NumRecords:     1,
				Records:        encodeRecords(kmsg.Record{TimestampDelta64: 5}),
			})
		})
		equal(t, "time", c.scan(Range{Partition: orders(0), From: 0, To: 1})[0].Time.UnixMilli(), want.UnixMilli())
	}
}

func TestAbortedRecordsAndMarkersAreLeftOut(t *testing.T) {
	c := newCluster(t, 1)
	producer := c.foreign(kgo.TransactionalID("till"), kgo.DefaultProduceTopic("orders"))
	for i, commit := range []kgo.TransactionEndTry{kgo.TryCommit, kgo.TryAbort, kgo.TryCommit, kgo.TryAbort} {
		check(t, producer.BeginTransaction())
		check(t, producer.ProduceSync(c.ctx, kgo.StringRecord(fmt.Sprint("sale ", i))).FirstErr())
		check(t, producer.EndTransaction(c.ctx, commit))
	}
	equal(t, "the whole log", story(c.scan(Range{Partition: orders(0), From: 0, To: 8})), "0: sale 0; 4: sale 2")
	equal(t, "from an abort's marker", story(c.scan(Range{Partition: orders(0), From: 3, To: 8})), "4: sale 2")
}

func TestReadingMovesPastWhatCompactionRemoved(t *testing.T) {
	c := newCluster(t, 1)
	var fetches atomic.Int32
	c.serve(300, func(int64) []byte {
		fetches.Add(1)
		thinned := encodeRecords(kmsg.Record{OffsetDelta: 3, Value: []byte("kept")})
		return slices.Concat(
			seal(kmsg.RecordBatch{FirstOffset: 10, LastOffsetDelta: 89, NumRecords: 1, Records: thinned}),
			seal(kmsg.RecordBatch{FirstOffset: 100, LastOffsetDelta: 99}),
			seal(kmsg.RecordBatch{FirstOffset: 200, LastOffsetDelta: 99}),
		)
	})
	equal(t, "records", story(c.scan(Range{Partition: orders(0), From: 0, To: 300})), "13: kept")
	equal(t, "fetches", fetches.Load(), 1)
}

func TestFailingPartitionHoldsUpNoOther(t *testing.T) {
	c := newCluster(t, 1)
	fault := c.failOn(kmsg.Fetch, kerr.TopicAuthorizationFailed, "payments")
	c.write(records("payments", 1, 10))
	f := c.follow(Offsets{orders(0): 0, {Topic: "payments"}: 0})
	f.awaitReport("Authorization Failed")

	// A pause of a quarter of a second for each would outlast the test's testPatience.
	for range 300 {
		c.write(records("orders", 1, 10))
		equal(t, "topic", f.take(1)[0].Topic, "orders")
	}
	fault.Remove()
	equal(t, "topic once it is allowed", f.take(1)[0].Topic, "payments")
	f.awaitReport("ok")
}

func TestFollowGoesOnWhenALeaderMoves(t *testing.T) {
	c := newCluster(t, 1, kfake.NumBrokers(2))
	c.write(records("orders", 1, 10))
	f := c.follow(Offsets{orders(0): 0})
	f.take(1)
	check(t, c.MoveTopicPartition("orders", 0, 1-c.LeaderFor("orders", 0)))
	check(t, c.foreign().ProduceSync(c.ctx, &kgo.Record{Topic: "orders", Value: []byte("after")}).FirstErr())
	equal(t, "records", story(f.take(1)), "1: after")
}

func TestFollowEndsWhenAnOffsetOrATopicIsGone(t *testing.T) {
	c := newCluster(t, 1)
	c.write(records("orders", 2, 10))
	check(t, c.DeleteRecords("orders", 0, 1))
	equal(t, "out of range", errors.Is(<-c.follow(Offsets{orders(0): 0}).ended, ErrOutOfRange), true)
	equal(t, "no topic", errors.Is(<-c.follow(Offsets{{Topic: "missing"}: 0}).ended, ErrNoTopic), true)
}

func TestBusyPartitionStarvesNoOther(t *testing.T) {
	c := newCluster(t, 1)
	c.write(slices.Concat(records("orders", 20, 600_000), records("payments", 1, 600_000)))
	first := c.follow(Offsets{orders(0): 0, {Topic: "payments"}: 0}).take(2)
	equal(t, "the second record's topic", first[1].Topic, "payments")
}
