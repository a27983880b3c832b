package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

// closeOn has the broker close the connection on some produce requests, and counts those.
func (c *cluster) closeOn(fatal func(request []byte) bool) *atomic.Int32 {
	var closes atomic.Int32
	intercept(c, kmsg.Produce, func(request *kmsg.ProduceRequest) (kmsg.Response, error) {
		if !fatal(request.AppendTo(nil)) {
			return nil, nil
		}
		closes.Add(1)
		return nil, errors.New("closing")
	})
	return &closes
}

func over(limit int) func([]byte) bool {
	return func(request []byte) bool { return len(request) > limit }
}

func naming(topic string) func([]byte) bool {
	return func(request []byte) bool { return bytes.Contains(request, []byte(topic)) }
}

func TestAnotherClientReadsWhatWasProduced(t *testing.T) {
	c := newCluster(t, 1)
	sent := []events.Record{
		{Topic: "orders", Key: []byte("a"), Value: bytes.Repeat([]byte("v"), 300), Headers: events.Headers{
			{Key: "type", Value: []byte("order.placed")}, {Key: "null"}, {Key: "", Value: []byte{}},
		}},
		{Topic: "orders", Headers: events.Headers{}},
		{Topic: "orders", Key: []byte{}, Value: []byte{}, Headers: events.Headers{}},
	}
	c.write(sent)

	theirs := c.foreign(kgo.ConsumeTopics("orders")).PollFetches(c.ctx).Records()
	ours := c.scan(Range{Partition: orders(0), From: 0, To: 3})
	equal(t, "records", len(theirs), 3)
	for i, want := range sent {
		want.Offset, want.Time = int64(i), theirs[i].Timestamp
		got := events.Record{Topic: "orders", Offset: theirs[i].Offset, Time: want.Time, Headers: events.Headers{}}
		got.Key, got.Value = theirs[i].Key, theirs[i].Value
		for _, h := range theirs[i].Headers {
			got.Headers = append(got.Headers, events.Header(h))
		}
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(ours[i], want) {
			t.Errorf("sent %#v\nthey read %#v\nwe read %#v", want, got, ours[i])
		}
	}
}

func TestRequestsStayUnderOneMegabyte(t *testing.T) {
	c := newCluster(t, 6)
	closes := c.closeOn(over(1_000_000 - 100))
	c.write(slices.Concat(records("orders", 40, 100_000), records("payments", 2, events.MaxRecordBytes-100)))
	equal(t, "closed connections", closes.Load(), 0)
}

func TestRequestShrinksUntilTheBrokerTakesIt(t *testing.T) {
	c := newCluster(t, 3)
	c.closeOn(over(50_000))
	all := records("orders", 200, 5000)
	for i := range all {
		all[i].Key = fmt.Append(nil, i%7)
		copy(all[i].Value, fmt.Sprintf("%03d", i))
	}
	c.write(all)

	landed := c.scan(must(c.client.Logs(c.ctx, "orders"))...)
	equal(t, "records", len(landed), len(all))
	latest := map[string][]byte{}
	for _, r := range landed {
		equal(t, "in its key's order", bytes.Compare(latest[string(r.Key)], r.Value), -1)
		latest[string(r.Key)] = r.Value
	}
}

func TestRecordThatAlwaysCostsTheConnectionIsRefusedWithItsKey(t *testing.T) {
	c := newCluster(t, 2)
	c.closeOn(over(50_000))
	all := records("orders", 30, 100)
	all[10].Value = make([]byte, 60_000)
	all[5].Key, all[20].Key = all[10].Key, all[10].Key

	for i, receipt := range c.client.Produce(c.ctx, all) {
		equal(t, fmt.Sprint("record ", i, " is refused"), receipt.Refused, i == 10 || i == 20)
		if receipt.Refused {
			failsWith(t, receipt.Err, "the broker closed the connection")
		} else {
			check(t, receipt.Err)
		}
	}
}

func TestOutageRefusesNothing(t *testing.T) {
	for name, begin := range map[string]func(*cluster){
		"the broker is down":           func(c *cluster) { c.Close() },
		"every produce is cut off":     func(c *cluster) { c.closeOn(over(0)) },
		"one topic's produces are cut": func(c *cluster) { c.closeOn(naming("orders")) },
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, 2)
			c.write(records("orders", 1, 10))
			begin(c)
			for _, receipt := range c.client.Produce(c.ctx, records("orders", 20, 100_000)) {
				if receipt.Err == nil || receipt.Refused {
					t.Fatalf("got %+v, want an outage", receipt)
				}
			}
		})
	}
}

func TestRecordOutlivesTwoConnectionsLostByChance(t *testing.T) {
	c := newCluster(t, 1)
	unlucky := 2
	c.closeOn(func(request []byte) bool {
		if len(request) < 1000 {
			return false
		}
		unlucky--
		return unlucky >= 0
	})
	c.write(records("orders", 1, 1000))
}

func TestBadTopicOrPartitionFailsNoOther(t *testing.T) {
	c := newCluster(t, 2)
	c.failOn(kmsg.Produce, kerr.TopicAuthorizationFailed, "payments")
	c.failOn(kmsg.Produce, kerr.NotEnoughReplicas, "orders", 1)
	all := slices.Concat(records("missing", 10, 10), records("payments", 10, 10), records("orders", 10, 10))
	for i, receipt := range c.client.Produce(c.ctx, all) {
		equal(t, "refused", receipt.Refused, false)
		switch {
		case all[i].Topic == "missing":
			equal(t, "no topic", errors.Is(receipt.Err, ErrNoTopic), true)
		case all[i].Topic == "payments":
			failsWith(t, receipt.Err, "Authorization Failed")
		case NewSlots(2).Of(all[i].Key) == 1:
			failsWith(t, receipt.Err, "Not Enough Replicas")
		default:
			check(t, receipt.Err)
		}
	}
}

func TestTopicThatHangsFailsNoOther(t *testing.T) {
	c := newCluster(t, 1, kfake.SleepOutOfOrder())
	intercept(c, kmsg.Produce, func(request *kmsg.ProduceRequest) (kmsg.Response, error) {
		if naming("payments")(request.AppendTo(nil)) {
			c.SleepControl(func() { <-c.ctx.Done() })
		}
		return nil, nil
	})
	ctx, cancel := context.WithTimeout(c.ctx, 2*time.Second)
	defer cancel()
	receipts := c.client.Produce(ctx, slices.Concat(records("payments", 1, 10), records("orders", 4, 500_000)))
	equal(t, "the hanging topic's record failed", receipts[0].Err != nil, true)
	for _, receipt := range receipts[1:] {
		check(t, receipt.Err)
	}
}

func TestProduceHonoursALongThrottle(t *testing.T) {
	c := newCluster(t, 1)
	var requests atomic.Int32
	intercept(c, kmsg.Produce, func(request *kmsg.ProduceRequest) (kmsg.Response, error) {
		requests.Add(1)
		response := request.ResponseKind().(*kmsg.ProduceResponse)
		response.ThrottleMillis = int32(time.Hour.Milliseconds())
		accepted := make([]kmsg.ProduceResponseTopicPartition, 1)
		response.Topics = []kmsg.ProduceResponseTopic{{Topic: "orders", Partitions: accepted}}
		return response, nil
	})
	c.write(records("orders", 1, 10))

	receipt := c.client.Produce(c.ctx, records("orders", 1, 10))[0]
	failsWith(t, receipt.Err, "throttles this client")
	equal(t, "refused", receipt.Refused, false)
	equal(t, "requests", requests.Load(), 1)
}
