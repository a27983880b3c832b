package events

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"time"
)

// MaxRecordBytes bounds the records that Rondo writes. It is below Kafka's default limit.
const MaxRecordBytes = 900 << 10

// Partition is one log of a topic.
type Partition struct {
	Topic Topic `json:"topic"`
	Index int32 `json:"partition"`
}

// Record is a Kafka record. Partition, Offset and Time are set once it is on a topic.
type Record struct {
	Topic      Topic
	Partition  int32
	Offset     int64
	Time       time.Time
	Key, Value []byte
	Headers    Headers
}

// Size is an upper bound on the record's encoded bytes.
func (r Record) Size() int {
	size := 32 + len(r.Key) + len(r.Value)
	for _, h := range r.Headers {
		size += 8 + len(h.Key) + len(h.Value)
	}
	return size
}

// Header is a record header. Both parts can hold any bytes.
type Header struct {
	Key   string
	Value []byte
}

// Headers are a record's headers, in order.
type Headers []Header

// Get returns the last value of a header, whatever the case of its name.
func (hs Headers) Get(key string) string {
	for i := len(hs) - 1; i >= 0; i-- {
		if strings.EqualFold(hs[i].Key, key) {
			return string(hs[i].Value)
		}
	}
	return ""
}

// Without returns the headers but for those with a name.
func (hs Headers) Without(key string) Headers {
	return slices.DeleteFunc(slices.Clone(hs), func(h Header) bool { return h.Key == key })
}

// IDHeader holds the id of a record that Rondo sent and that is no CloudEvent. Two records with one id are copies.
const IDHeader = "rondo_id"

// packedNull is a length of zero that takes two bytes. Kafka tells a null value from an empty one.
const packedNull = "\x80\x00"

// BytesValue packs the headers for a bytea column, each key and value after its length as a varint.
func (hs Headers) BytesValue() ([]byte, error) {
	packed := make([]byte, 0, Record{Headers: hs}.Size())
	for _, h := range hs {
		packed = append(binary.AppendUvarint(packed, uint64(len(h.Key))), h.Key...)
		if h.Value == nil {
			packed = append(packed, packedNull...)
		} else {
			packed = append(binary.AppendUvarint(packed, uint64(len(h.Value))), h.Value...)
		}
	}
	return packed, nil
}

// ScanBytes reverses BytesValue.
func (hs *Headers) ScanBytes(packed []byte) error {
	*hs = make(Headers, 0, 10)
	packed = append([]byte(nil), packed...) // the driver reuses its buffer
	for len(packed) > 0 {
		key, rest, keyFound := cutPacked(packed)
		value, rest, valueFound := cutPacked(rest)
		if !keyFound || !valueFound {
			return errors.New("stored headers are damaged")
		}
		*hs = append(*hs, Header{string(key), value})
		packed = rest
	}
	return nil
}

// cutPacked takes one key or value, after its length, from the front.
func cutPacked(packed []byte) (part, rest []byte, found bool) {
	size, n := binary.Uvarint(packed)
	if n <= 0 || size > uint64(len(packed)-n) {
		return nil, nil, false
	}
	rest = packed[n:]
	if string(packed[:n]) == packedNull {
		return nil, rest, true
	}
	return rest[:size:size], rest[size:], true
}

// PartitionHeader has Rondo's outbox send a record to the partition that it names, and is not sent itself.
const PartitionHeader = "rondo_to_partition"

// LetterHeader names the dead letter that a record was sent back from. Such a record keeps its producer's headers as they were.
const LetterHeader = "rondo_letter"
