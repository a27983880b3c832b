// Package wire is Kafka's record batches: it encodes them, and unpacks them within limits, a chunk at a time. It does no I/O.
package wire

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
	lengthAt    = 8
	lengthEnd   = 12
	formatAt    = 16
	checksumAt  = 17
	checksumEnd = 21
	HeaderBytes = 61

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

// ErrCutShort marks the end of an answer: a broker stops at its limit, even within a batch.
var ErrCutShort = errors.New("the batch is cut short")

// Batch is the header of a record batch, and its records as they are stored.
type Batch struct {
	raw        []byte // all of it that has arrived
	format     int8
	first, End int64 // its offsets, without end
	Epoch      Epoch
	attributes int16
	firstTime  int64
	maxTime    int64
	producer   int64
	count      int32
	packed     []byte
}

// CutBatch returns the first batch of data, and what follows it.
// With an error, the batch holds what its header claims.
func CutBatch(data []byte) (b Batch, rest []byte, err error) {
	if len(data) <= formatAt {
		return Batch{}, nil, ErrCutShort
	}
	size := lengthEnd + int64(binary.BigEndian.Uint32(data[lengthAt:]))
	arrived := min(size, int64(len(data)))
	b = Batch{raw: data[:arrived], format: int8(data[formatAt]), Epoch: NoEpoch}
	rest = data[arrived:]
	if b.format < currentFormat {
		err = b.parseLegacy()
	} else {
		err = b.parse()
	}
	switch {
	case size > MaxStoredBytes:
		b.raw = b.raw[:min(arrived, HeaderBytes)] // how much more arrives can vary
		return b, rest, ErrStoredTooLarge
	case arrived < size:
		return Batch{}, nil, ErrCutShort
	default:
		return b, rest, err
	}
}

func (b *Batch) parse() error {
	r := kbin.Reader{Src: b.raw}
	b.first = r.Int64()
	r.Int32() // the length
	b.Epoch = Epoch(r.Int32())
	r.Int8() // the format
	checksum := r.Uint32()
	b.attributes = r.Int16()
	b.End = b.first + int64(r.Int32()) + 1
	b.firstTime = r.Int64()
	b.maxTime = r.Int64()
	b.producer = r.Int64()
	r.Span(2 + 4) // the producer's epoch and sequence
	b.count = r.Int32()
	b.packed = r.Src
	switch {
	case !r.Ok() || b.format != currentFormat || b.first < 0 || b.End <= b.first || b.End == math.MaxInt64:
		return errMalformed
	case crc32.Checksum(b.raw[checksumEnd:], castagnoli) != checksum:
		return errChecksum
	default:
		return nil
	}
}

// IsMarker reports whether the batch ends a transaction, and so holds nothing to deliver.
func (b Batch) IsMarker() bool { return b.attributes&markerBit != 0 }

// EndIfBad is where to go on, from next, after a batch that cutBatch rejected. A damaged header must
// not lead past good records, so one that nothing bears out costs a single offset at a time.
func (b Batch) EndIfBad(cause error, rest []byte, next int64) int64 {
	following, _, err := CutBatch(rest)
	if err == nil && following.format == currentFormat {
		return following.first
	}
	countMatchesOffsets := int64(b.count) == b.End-b.first
	if countMatchesOffsets || errors.Is(cause, ErrStoredTooLarge) {
		return max(b.End, next+1)
	}
	return next + 1
}

// timeOf takes the time that a record was made with. On a LogAppendTime topic the broker stamps only the header.
func (b Batch) timeOf(created int64) time.Time {
	if b.attributes&logAppendTimeBit != 0 {
		return time.UnixMilli(b.maxTime)
	}
	return time.UnixMilli(created)
}

// Transaction is known by its producer and its first offset.
type Transaction struct{ Producer, First int64 }

// AbortedTransactions are listed beside an answer. The broker sends their records all the same.
type AbortedTransactions []Transaction

func (t Transaction) holds(b Batch) bool {
	return b.attributes&transactionalBit != 0 && t.Producer == b.producer && t.First <= b.first
}

func (a AbortedTransactions) Hold(b Batch) bool {
	return slices.ContainsFunc(a, func(t Transaction) bool { return t.holds(b) })
}

// End forgets the transaction that a marker closes, since its producer may go on to commit another.
func (a *AbortedTransactions) End(marker Batch) {
	*a = slices.DeleteFunc(*a, func(t Transaction) bool { return t.holds(marker) })
}

// Fingerprint tells a bad batch from another.
func (b Batch) Fingerprint() uint32 { return crc32.Checksum(b.raw, castagnoli) }
