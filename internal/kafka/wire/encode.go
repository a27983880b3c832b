package wire

import (
	"encoding/binary"
	"hash/crc32"
	"time"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

// AppendBatch encodes an uncompressed batch. Its records all get the time now,
// since one that kept an old time could expire early.
func AppendBatch[R any](to []byte, records []R, record func(R) *events.Record, now time.Time) []byte {
	const none = -1
	header := kmsg.RecordBatch{
		PartitionLeaderEpoch: none,
		Magic:                currentFormat,
		LastOffsetDelta:      int32(len(records) - 1),
		FirstTimestamp:       now.UnixMilli(),
		MaxTimestamp:         now.UnixMilli(),
		ProducerID:           none,
		ProducerEpoch:        none,
		FirstSequence:        none,
		NumRecords:           int32(len(records)),
	}
	start := len(to)
	to = header.AppendTo(to)
	for i, r := range records {
		to = appendRecord(to, record(r), int32(i))
	}
	encoded := to[start:]
	binary.BigEndian.PutUint32(encoded[lengthAt:], uint32(len(encoded)-lengthEnd))
	binary.BigEndian.PutUint32(encoded[checksumAt:], crc32.Checksum(encoded[checksumEnd:], castagnoli))
	return to
}

func appendRecord(to []byte, r *events.Record, offsetDelta int32) []byte {
	const attributes, timeDelta = 0, 0 // a byte each
	length := 2 + kbin.VarintLen(offsetDelta) + fieldBytes(len(r.Key)) + fieldBytes(len(r.Value))
	length += kbin.VarintLen(int32(len(r.Headers)))
	for _, h := range r.Headers {
		length += fieldBytes(len(h.Key)) + fieldBytes(len(h.Value))
	}

	to = kbin.AppendVarint(to, int32(length))
	to = append(to, attributes, timeDelta)
	to = kbin.AppendVarint(to, offsetDelta)
	to = kbin.AppendVarintBytes(to, r.Key)
	to = kbin.AppendVarintBytes(to, r.Value)
	to = kbin.AppendVarint(to, int32(len(r.Headers)))
	for _, h := range r.Headers {
		to = kbin.AppendVarintString(to, h.Key)
		to = kbin.AppendVarintBytes(to, h.Value)
	}
	return to
}

// fieldBytes is the size of n bytes after their length. A null's length takes one byte, as that of 0 does.
func fieldBytes(n int) int { return kbin.VarintLen(int32(n)) + n }
