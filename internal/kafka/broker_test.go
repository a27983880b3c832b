package kafka

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/snappy/xerial"
	"github.com/klauspost/compress/zstd"
	"github.com/segmentio/kafka-go/compress"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka/wire"
)

const testPatience = time.Minute

// cluster is a test's brokers, with the topics "orders" and "payments", and a client of them.
type cluster struct {
	*kfake.Cluster
	t      testing.TB
	ctx    context.Context
	client *Client
}

func newCluster(t testing.TB, partitions int32, options ...kfake.Opt) *cluster {
	options = append([]kfake.Opt{kfake.NumBrokers(1), kfake.SeedTopics(partitions, "orders", "payments")}, options...)
	c := &cluster{Cluster: must(kfake.NewCluster(options...)), t: t}
	t.Cleanup(c.Close)
	c.client = must(Open(config.Kafka{Brokers: c.ListenAddrs()}))
	t.Cleanup(c.client.Close)
	ctx, cancel := context.WithTimeout(t.Context(), testPatience)
	t.Cleanup(cancel)
	c.ctx = ctx
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func failsWith(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Fatalf("got %v, want an error with %q", err, part)
	}
}

func orders(index int32) events.Partition { return events.Partition{Topic: "orders", Index: index} }

// records have keys of their own, and values of the given size.
func records(topic events.Topic, count, size int) []events.Record {
	all := make([]events.Record, count)
	for i := range all {
		all[i] = events.Record{Topic: topic, Key: fmt.Append(nil, "key", i), Value: make([]byte, size)}
	}
	return all
}

func (c *cluster) write(all []events.Record) {
	c.t.Helper()
	for _, receipt := range c.client.Produce(c.ctx, all) {
		check(c.t, receipt.Err)
	}
}

func (c *cluster) scan(ranges ...Range) []events.Record {
	c.t.Helper()
	var all []events.Record
	check(c.t, c.client.Scan(c.ctx, ranges, func(chunk Chunk) error {
		all = append(all, chunk.Records...)
		return nil
	}))
	return all
}

// foreign is another client than Rondo's.
func (c *cluster) foreign(options ...kgo.Opt) *kgo.Client {
	client := must(kgo.NewClient(append(options, kgo.SeedBrokers(c.ListenAddrs()...))...))
	c.t.Cleanup(client.Close)
	return client
}

// intercept shows answer every request of a kind. Unless that returns something, the broker answers as usual.
func intercept[Request kmsg.Request](c *cluster, kind kmsg.Key, answer func(Request) (kmsg.Response, error)) {
	c.ControlKey(int16(kind), func(request kmsg.Request) (kmsg.Response, error, bool) {
		c.KeepControl()
		response, err := answer(request.(Request))
		return response, err, response != nil || err != nil
	})
}

// serve has each partition's log end at end, and hold what from returns for an offset.
func (c *cluster) serve(end int64, from func(offset int64) []byte) {
	c.serveEach(func(_ events.Partition, offset int64) ([]byte, int64) {
		if offset >= end {
			return nil, end
		}
		return from(offset), end
	})
}

func (c *cluster) serveEach(from func(p events.Partition, offset int64) (batches []byte, end int64)) {
	intercept(c, kmsg.Fetch, func(request *kmsg.FetchRequest) (kmsg.Response, error) {
		response := request.ResponseKind().(*kmsg.FetchResponse)
		for _, topic := range request.Topics {
			answers := kmsg.FetchResponseTopic{Topic: topic.Topic}
			for _, p := range topic.Partitions {
				asked := events.Partition{Topic: events.Topic(topic.Topic), Index: p.Partition}
				batches, end := from(asked, p.FetchOffset)
				answers.Partitions = append(answers.Partitions, kmsg.FetchResponseTopicPartition{
					Partition: p.Partition, HighWatermark: end, LastStableOffset: end, RecordBatches: batches,
				})
			}
			response.Topics = append(response.Topics, answers)
		}
		return response, nil
	})
}

// failOn has the broker answer a kind of request with an error, for a topic or for some of its partitions.
func (c *cluster) failOn(kind kmsg.Key, err *kerr.Error, topic string, partitions ...int32) *kfake.FaultHandle {
	return c.Fault(kfake.Fault{Keys: []kmsg.Key{kind}, Topic: topic, Partitions: partitions, Err: err, Count: -1})
}

// following is a call of Follow under way.
type following struct {
	c       *cluster
	out     chan []Chunk
	reports chan error
	ended   chan error
}

func (c *cluster) follow(from Offsets) following {
	f := following{c, make(chan []Chunk), make(chan error, 1000), make(chan error, 1)}
	ctx, cancel := context.WithCancel(c.ctx)
	var running sync.WaitGroup
	positions := Positions{}
	for p, offset := range from {
		positions[p] = Position{offset, NoEpoch}
	}
	running.Go(func() { f.ended <- c.client.Follow(ctx, positions, f.out, func(err error) { f.reports <- err }) })
	c.t.Cleanup(running.Wait)
	c.t.Cleanup(cancel)
	return f
}

func (f following) next() []Chunk {
	f.c.t.Helper()
	select {
	case chunks := <-f.out:
		return chunks
	case err := <-f.ended:
		f.c.t.Fatalf("Follow ended: %v", err)
		return nil
	}
}

func (f following) take(count int) []events.Record {
	f.c.t.Helper()
	var all []events.Record
	for len(all) < count {
		for _, chunk := range f.next() {
			all = append(all, chunk.Records...)
		}
	}
	return all
}

// awaitReport waits to be told of a problem, or for "ok".
func (f following) awaitReport(part string) {
	f.c.t.Helper()
	for {
		select {
		case err := <-f.reports:
			if err == nil && part == "ok" || err != nil && part != "ok" && strings.Contains(err.Error(), part) {
				return
			}
		case err := <-f.ended:
			f.c.t.Fatalf("Follow ended before it reported %q: %v", part, err)
		}
	}
}

// codec packs records as some client does.
type codec struct {
	name string
	id   int16
	pack func([]byte) []byte
}

var (
	uncompressed = codec{"none", 0, func(data []byte) []byte { return data }}
	gzipped      = codec{"gzip", 1, func(data []byte) []byte {
		var packed bytes.Buffer
		w := must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
		must(w.Write(data))
		must(0, w.Close())
		return packed.Bytes()
	}}
	zstandard = codec{"zstd", 4, func(data []byte) []byte {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))).EncodeAll(data, nil)
	}}
	codecs = []codec{
		gzipped,
		zstandard,
		{"snappy in Java's frames", 2, func(data []byte) []byte { return xerial.Encode(nil, data) }},
		{"snappy in one block", 2, func(data []byte) []byte { return s2.EncodeSnappy(nil, data) }},
		{"lz4", 3, func(data []byte) []byte {
			var packed bytes.Buffer
			w := compress.Lz4Codec.NewWriter(&packed)
			must(w.Write(data))
			must(0, w.Close())
			return packed.Bytes()
		}},
	}
)

func encodeRecords(all ...kmsg.Record) []byte {
	var data []byte
	for _, r := range all {
		r.Length = int32(len(r.AppendTo(nil)) - 1)
		data = r.AppendTo(data)
	}
	return data
}

// seal completes a batch with its length and checksum.
func seal(b kmsg.RecordBatch) []byte {
	b.Magic = 2
	b.Length = int32(49 + len(b.Records))
	data := b.AppendTo(nil)
	binary.BigEndian.PutUint32(data[17:], crc32.Checksum(data[21:], crc32.MakeTable(crc32.Castagnoli)))
	return data
}

// batchOf is a batch of values at the offsets from first on.
func batchOf(first int64, c codec, values ...string) []byte {
	var all []kmsg.Record
	for i, value := range values {
		all = append(all, kmsg.Record{OffsetDelta: int32(i), Value: []byte(value)})
	}
	return seal(kmsg.RecordBatch{
		FirstOffset:     first,
		Attributes:      c.id,
		LastOffsetDelta: int32(len(values) - 1),
		NumRecords:      int32(len(values)),
		Records:         c.pack(encodeRecords(all...)),
	})
}

// story tells each record's offset and value, or why it is unreadable.
func story(all []events.Record) string {
	var lines []string
	for _, r := range all {
		if err := wire.Unreadable(r); err != nil {
			lines = append(lines, fmt.Sprintf("%d: %v", r.Offset, err))
		} else {
			lines = append(lines, fmt.Sprintf("%d: %.20s", r.Offset, r.Value))
		}
	}
	return strings.Join(lines, "; ")
}
