package kafka

import (
	"context"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

// The broker runs in this process, so each figure includes its work.

// messages are of the size and shape of an order's.
func messages(count int) []events.Record {
	all := records("orders", count, 300)
	for i := range all {
		for _, name := range strings.Fields("ce_specversion ce_id ce_source ce_type ce_time ce_subject content-type") {
			all[i].Headers = append(all[i].Headers, events.Header{Key: name, Value: make([]byte, 20)})
		}
	}
	return all
}

func BenchmarkProduce(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count, " records"), func(b *testing.B) {
			c := newCluster(b, 6, kfake.BlackholeProduce())
			all := messages(count)
			b.ReportAllocs()
			for b.Loop() {
				check(b, c.client.Produce(context.Background(), all)[0].Err)
			}
		})
	}
}

func BenchmarkFollow(b *testing.B) {
	for _, count := range []int{1, 1000} {
		b.Run(fmt.Sprint(count, " records"), func(b *testing.B) {
			c := newCluster(b, 6)
			c.serveForEver(messages(count))
			from := Offsets{}
			for _, p := range must(c.client.Partitions(c.ctx, "orders", "payments")) {
				from[p] = 0
			}
			f := c.follow(from)
			b.ReportAllocs()
			for b.Loop() {
				f.take(count)
			}
		})
	}
}

// serveForEver has each fetch find one more batch of the records in the first partition, and nothing in the others.
func (c *cluster) serveForEver(all []events.Record) {
	var inBatch []kmsg.Record
	for i, r := range all {
		record := kmsg.Record{OffsetDelta: int32(i), Key: r.Key, Value: r.Value}
		for _, h := range r.Headers {
			record.Headers = append(record.Headers, kmsg.Header{Key: h.Key, Value: h.Value})
		}
		inBatch = append(inBatch, record)
	}
	count := int32(len(all))
	data := seal(kmsg.RecordBatch{LastOffsetDelta: count - 1, NumRecords: count, Records: encodeRecords(inBatch...)})
	c.serveEach(func(p events.Partition, offset int64) ([]byte, int64) {
		if p != orders(0) {
			return nil, 0
		}
		return append(binary.BigEndian.AppendUint64(nil, uint64(offset)), data[8:]...), offset + int64(count)
	})
}
