package kafka

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// deliverInOrder reads a reply often enough to confirm any damage, and checks what Follow and Scan promise.
func deliverInOrder(t *testing.T, reply fetchReply, next int64) {
	at := &cursor{Partition: orders(0), next: next}
	for range sightingsOfDamage {
		check(t, reply.deliver([]*cursor{at}, func(chunks []Chunk) error {
			for _, chunk := range chunks {
				equal(t, "from", chunk.From, next)
				equal(t, "the chunk moves on", chunk.Next > chunk.From, true)
				for _, r := range chunk.Records {
					equal(t, "the record is in order and in its chunk", next <= r.Offset && r.Offset < chunk.Next, true)
					next = r.Offset + 1
				}
				next = chunk.Next
			}
			return nil
		}))
		equal(t, "the cursor", at.next, next)
	}
}

func FuzzBatches(f *testing.F) {
	for _, codec := range append(codecs, uncompressed) {
		f.Add(batchOf(2, codec, "a", strings.Repeat("b", 99), ""), uint8(3))
	}
	f.Add(legacyLog(), uint8(0))
	f.Fuzz(func(t *testing.T, data []byte, from uint8) {
		// With its checksum mended, a mutant gets as far as the codecs and the records.
		mended := slices.Clone(data)
		const lengthAt, legacySumAt, formatAt, sumAt, summedFrom = 8, 12, 16, 17, 21
		if len(data) > summedFrom {
			first := mended[:max(summedFrom, min(len(data), legacySumAt+int(binary.BigEndian.Uint32(data[lengthAt:]))))]
			if first[formatAt] == 2 {
				binary.BigEndian.PutUint32(first[sumAt:], crc32.Checksum(first[summedFrom:], crc32.MakeTable(crc32.Castagnoli)))
			} else {
				binary.BigEndian.PutUint32(first[legacySumAt:], crc32.ChecksumIEEE(first[formatAt:]))
			}
		}
		for _, batches := range [][]byte{data, mended} {
			answer := fetchAnswer{Partition: orders(0), end: math.MaxInt64 - 1, batches: batches}
			deliverInOrder(t, fetchReply{answers: []fetchAnswer{answer}}, int64(from))
		}
	})
}

func FuzzFetchReply(f *testing.F) {
	for version := range uint8(8) {
		response := kmsg.FetchResponse{Version: 4 + int16(version), Topics: []kmsg.FetchResponseTopic{{
			Topic: "orders",
			Partitions: []kmsg.FetchResponseTopicPartition{{
				LastStableOffset:    1,
				AbortedTransactions: make([]kmsg.FetchResponseTopicPartitionAbortedTransaction, 1),
				RecordBatches:       batchOf(0, uncompressed, "a"),
			}},
		}}}
		reply, err := parseFetchReply(response.AppendTo(nil), response.Version, false)
		check(f, err)
		equal(f, "the batches", string(reply.answers[0].batches), string(batchOf(0, uncompressed, "a")))
		f.Add(response.AppendTo(nil), version, false)
	}
	f.Fuzz(func(t *testing.T, data []byte, version uint8, cut bool) {
		if reply, err := parseFetchReply(data, 4+int16(version%8), cut); err == nil {
			deliverInOrder(t, reply, 0)
		}
	})
}
