package kafka

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kbin"
)

// Where a batch has its fields: https://kafka.apache.org/documentation/#recordbatch
// The length and the format are at the same places in the formats before Kafka 0.11.
const (
	lengthAt         = 8
	lengthEnd        = 12
	formatAt         = 16
	checksumAt       = 17
	checksumEnd      = 21
	batchHeaderBytes = 61

	currentFormat = 2
)

// The bits of a batch's attributes.
const (
	codecBits        = 0x07
	logAppendTimeBit = 0x08
	transactionalBit = 0x10
	markerBit        = 0x20
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// errCutShort marks the end of an answer: a broker stops at its limit, even within a batch.
var errCutShort = errors.New("the batch is cut short")

// batch is the header of a record batch, and its records as they are stored.
type batch struct {
	raw        []byte // all of it that has arrived
	format     int8
	first, end int64 // its offsets, without end
	epoch      Epoch
	attributes int16
	firstTime  int64
	maxTime    int64
	producer   int64
	count      int32
	packed     []byte
}

// cutBatch returns the first batch of data, and what follows it.
// With an error, the batch holds what its header claims.
func cutBatch(data []byte) (b batch, rest []byte, err error) {
	if len(data) <= formatAt {
		return batch{}, nil, errCutShort
	}
	size := lengthEnd + int64(binary.BigEndian.Uint32(data[lengthAt:]))
	arrived := min(size, int64(len(data)))
	b = batch{raw: data[:arrived], format: int8(data[formatAt]), epoch: NoEpoch}
	rest = data[arrived:]
	if b.format < currentFormat {
		err = b.parseLegacy()
	} else {
		err = b.parse()
	}
	switch {
	case size > maxStoredBytes:
		b.raw = b.raw[:min(arrived, batchHeaderBytes)] // how much more arrives can vary
		return b, rest, errStoredTooLarge
	case arrived < size:
		return batch{}, nil, errCutShort
	default:
		return b, rest, err
	}
}

func (b *batch) parse() error {
	r := kbin.Reader{Src: b.raw}
	b.first = r.Int64()
	r.Int32() // the length
	b.epoch = Epoch(r.Int32())
	r.Int8() // the format
	checksum := r.Uint32()
	b.attributes = r.Int16()
	b.end = b.first + int64(r.Int32()) + 1
	b.firstTime = r.Int64()
	b.maxTime = r.Int64()
	b.producer = r.Int64()
	r.Span(2 + 4) // the producer's epoch and sequence
	b.count = r.Int32()
	b.packed = r.Src
	switch {
	case !r.Ok() || b.format != currentFormat || b.first < 0 || b.end <= b.first || b.end == math.MaxInt64:
		return errMalformed
	case crc32.Checksum(b.raw[checksumEnd:], castagnoli) != checksum:
		return errChecksum
	default:
		return nil
	}
}

// isMarker reports whether the batch ends a transaction, and so holds nothing to deliver.
func (b batch) isMarker() bool { return b.attributes&markerBit != 0 }

// endIfBad is where to go on, from next, after a batch that cutBatch rejected. A damaged header must
// not lead past good records, so one that nothing bears out costs a single offset at a time.
func (b batch) endIfBad(cause error, rest []byte, next int64) int64 {
	following, _, err := cutBatch(rest)
	if err == nil && following.format == currentFormat {
		return following.first
	}
	countMatchesOffsets := int64(b.count) == b.end-b.first
	if countMatchesOffsets || errors.Is(cause, errStoredTooLarge) {
		return max(b.end, next+1)
	}
	return next + 1
}

// timeOf takes the time that a record was made with. On a LogAppendTime topic the broker stamps only the header.
func (b batch) timeOf(created int64) time.Time {
	if b.attributes&logAppendTimeBit != 0 {
		return time.UnixMilli(b.maxTime)
	}
	return time.UnixMilli(created)
}

// transaction is known by its producer and its first offset.
type transaction struct{ producer, first int64 }

// abortedTransactions are listed beside an answer. The broker sends their records all the same.
type abortedTransactions []transaction

func (t transaction) holds(b batch) bool {
	return b.attributes&transactionalBit != 0 && t.producer == b.producer && t.first <= b.first
}

func (a abortedTransactions) hold(b batch) bool {
	return slices.ContainsFunc(a, func(t transaction) bool { return t.holds(b) })
}

// end forgets the transaction that a marker closes, since its producer may go on to commit another.
func (a *abortedTransactions) end(marker batch) {
	*a = slices.DeleteFunc(*a, func(t transaction) bool { return t.holds(marker) })
}
