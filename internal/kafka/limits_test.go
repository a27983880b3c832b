package kafka

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

func liveHeap() int {
	runtime.GC()
	runtime.GC() // empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func largeOrder(id int) string {
	var order strings.Builder
	fmt.Fprintf(&order, `{"order_id":"%d","lines":[`, id)
	for line := range 5000 {
		fmt.Fprintf(&order, `{"sku":"SKU-%d","quantity":%d,"unit_price":"12.50"},`, line, 1+(id+line)%3)
	}
	return order.String()
}

func TestLargeBatchStreamsInEveryCodec(t *testing.T) {
	var values []string
	for id := range 240 {
		values = append(values, largeOrder(id)) // 60 MiB in all
	}
	for _, codec := range codecs {
		t.Run(codec.name, func(t *testing.T) {
			c := newCluster(t, 1)
			packed := batchOf(0, codec, values...)
			c.serve(int64(len(values)), func(int64) []byte { return packed })
			// The broker is in this process, and keeps a copy of its reply.
			allowance := liveHeap() + 3*len(packed) + 24<<20

			f := c.follow(Offsets{orders(0): 1})
			for next := int64(1); next < int64(len(values)); {
				chunks := f.next()
				equal(t, "chunks", len(chunks), 1)
				equal(t, "from", chunks[0].From, next)
				size := 0
				for _, r := range chunks[0].Records {
					equal(t, "offset", r.Offset, next)
					equal(t, "the value is whole", string(r.Value) == values[next], true)
					size += r.Size()
					next++
				}
				equal(t, "next", chunks[0].Next, next)
				equal(t, fmt.Sprint(size, " bytes are within 2 MiB"), size <= 2<<20, true)
				if excess := liveHeap() - allowance; excess > 0 {
					t.Fatalf("at offset %d the heap is %d MiB too large", next, excess>>20)
				}
			}
		})
	}
}

func TestRepliesOfManyBrokersWaitOutsideMemory(t *testing.T) {
	const brokers, replyBytes = 8, 7 << 20
	c := newCluster(t, brokers, kfake.NumBrokers(brokers))
	from := Offsets{}
	for index := range int32(brokers) {
		check(t, c.MoveTopicPartition("orders", index, index))
		from[orders(index)] = 0
	}
	packed := batchOf(0, uncompressed, slices.Repeat([]string{strings.Repeat("x", 1<<20)}, replyBytes>>20)...)
	c.serve(replyBytes>>20, func(int64) []byte { return packed })
	// The brokers are in this process, and each keeps a copy of its reply.
	allowance := liveHeap() + brokers*replyBytes + 24<<20

	f := c.follow(from)
	for range brokers * (replyBytes >> 20) {
		equal(t, "records at once", len(f.take(1)), 1)
		if excess := liveHeap() - allowance; excess > 0 {
			t.Fatalf("the heap is %d MiB too large", excess>>20)
		}
	}
}

// serveLog has the log hold batches of three offsets each.
func (c *cluster) serveLog(batches ...[]byte) []events.Record {
	c.t.Helper()
	end := int64(3 * len(batches))
	c.serve(end, func(offset int64) []byte { return slices.Concat(batches[offset/3:]...) })
	return c.scan(Range{Partition: orders(0), From: 0, To: end})
}

func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 0x40
	return data
}

func TestWhatCannotBeReadHasAStandInAndReadingGoesOn(t *testing.T) {
	sound := batchOf(0, uncompressed, "a", "b", "c")
	three := func(attributes int16, packed []byte) []byte {
		return seal(kmsg.RecordBatch{Attributes: attributes, LastOffsetDelta: 2, NumRecords: 3, Records: packed})
	}
	first := kmsg.Record{Value: []byte("a")}
	last := kmsg.Record{OffsetDelta: 2, Value: []byte("c")}
	for _, test := range []struct {
		name  string
		batch []byte
		want  string
	}{
		{
			"a record over the limit", batchOf(0, zstandard, "a", strings.Repeat("0", 9<<20), "c"),
			"0: a; 1: cannot read orders partition 0 offsets 1 to 1: the record is over the limit of 8 MiB; 2: c",
		},
		{
			"too many headers",
			three(0, encodeRecords(first, kmsg.Record{OffsetDelta: 1, Headers: make([]kmsg.Header, 10_001)}, last)),
			"0: a; 1: cannot read orders partition 0 offsets 1 to 1: the record has over 10000 headers; 2: c",
		},
		{
			"a batch that unpacks too far", three(1, gzipped.pack(kbin.AppendVarint(encodeRecords(first), 1<<31-1))),
			"0: a; 1: cannot read orders partition 0 offsets 1 to 2: the batch unpacks past the limit of 2 GiB",
		},
		{
			"a batch too large as it is stored", three(0, make([]byte, 67<<20)),
			"0: cannot read orders partition 0 offsets 0 to 2: the batch is over the limit of 64 MiB",
		},
		{
			"a record damaged on the broker", flipped(sound, len(sound)-2),
			"0: cannot read orders partition 0 offsets 0 to 2: the batch is corrupt: its checksum does not match",
		},
		{
			"a damaged header that claims the next batch's offsets", flipped(sound, 26),
			"0: cannot read orders partition 0 offsets 0 to 2: the batch is corrupt: its checksum does not match",
		},
		{
			"offsets out of order", three(0, encodeRecords(first, first, last)),
			"0: a; 1: cannot read orders partition 0 offsets 1 to 2: the batch is malformed",
		},
		{
			"an unknown codec", three(7, nil),
			"0: cannot read orders partition 0 offsets 0 to 2: the batch has the unknown codec 7",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := newCluster(t, 1).serveLog(test.batch, batchOf(3, uncompressed, "d", "e", "f"))
			equal(t, "records", story(got), test.want+"; 3: d; 4: e; 5: f")
		})
	}
}

func TestBatchDamagedInTransitIsFetchedAgain(t *testing.T) {
	c := newCluster(t, 1)
	sound := batchOf(0, uncompressed, "a", "b", "c")
	damageAt := []int{30, 30, 40, 50, 50, 65}
	c.serve(3, func(int64) []byte {
		if len(damageAt) == 0 {
			return sound
		}
		damaged := flipped(sound, damageAt[0])
		damageAt = damageAt[1:]
		return damaged
	})
	equal(t, "records", story(c.scan(Range{Partition: orders(0), From: 0, To: 3})), "0: a; 1: b; 2: c")
}

func legacyMessageOf(offset int64, c codec, value []byte) []byte {
	m := kmsg.MessageV1{Offset: offset, Magic: 1, Attributes: int8(c.id), Value: c.pack(value)}
	m.MessageSize = int32(len(m.AppendTo(nil)) - 12)
	data := m.AppendTo(nil)
	binary.BigEndian.PutUint32(data[12:], crc32.ChecksumIEEE(data[16:]))
	return data
}

func legacyLog() []byte {
	wrapped := slices.Concat(legacyMessageOf(0, uncompressed, []byte("b")), legacyMessageOf(2, uncompressed, []byte("c")))
	return slices.Concat(legacyMessageOf(0, uncompressed, []byte("a")), legacyMessageOf(3, gzipped, wrapped))
}

func TestLogInTheOldFormatIsRead(t *testing.T) {
	c := newCluster(t, 1)
	c.serve(5, func(int64) []byte { return slices.Concat(legacyLog(), batchOf(4, uncompressed, "d")) })
	equal(t, "records", story(c.scan(Range{Partition: orders(0), From: 0, To: 5})), "0: a; 1: b; 3: c; 4: d")
	equal(t, "from within a wrapper", story(c.scan(Range{Partition: orders(0), From: 2, To: 5})), "3: c; 4: d")
}

func TestAnyValuesSurviveEveryCodec(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var values []string
	for range 300 { // noise, runs, and repeats from near and far
		noise := make([]byte, random.IntN(20_000))
		for i := range noise {
			noise[i] = byte(random.Int())
		}
		run := bytes.Repeat(noise[:min(len(noise), 1+random.IntN(9))], random.IntN(2000))
		values = append(values, string(noise)+string(run))
		values = append(values, values[random.IntN(len(values))])
	}
	for _, codec := range codecs {
		c := newCluster(t, 1)
		c.serve(int64(len(values)), func(int64) []byte { return batchOf(0, codec, values...) })
		for i, r := range c.scan(Range{Partition: orders(0), From: 0, To: int64(len(values))}) {
			equal(t, fmt.Sprint(codec.name, ": value ", i, " is whole"), string(r.Value) == values[i], true)
		}
	}
}
