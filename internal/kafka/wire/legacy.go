package wire

import (
	"errors"
	"hash/crc32"
	"io"
	"math"

	"github.com/twmb/franz-go/pkg/kbin"

	"github.com/rondo/rondo/events"
)

// Logs in the formats before Kafka 0.11 hold messages in place of batches. A message is one record, or
// is compressed and wraps several. It has the offset of its last record, and no headers.

// legacyMessage is a message without its offset and length.
type legacyMessage struct {
	checksum   uint32
	attributes int8
	time       int64
	key, value []byte
}

// parseLegacyMessage returns the fields that it could read, and whether that was all of them.
func parseLegacyMessage(body []byte) (legacyMessage, bool) {
	r := kbin.Reader{Src: body}
	m := legacyMessage{checksum: r.Uint32()}
	format := r.Int8()
	m.attributes = r.Int8()
	if format > 0 {
		m.time = r.Int64()
	}
	m.key = r.NullableBytes()
	m.value = r.NullableBytes()
	return m, r.Ok()
}

// parseLegacy presents a message as a batch whose first offset is unknown.
func (b *Batch) parseLegacy() error {
	r := kbin.Reader{Src: b.raw}
	last := r.Int64()
	r.Int32() // the length
	m, whole := parseLegacyMessage(r.Src)
	if !whole || last < 0 || last >= math.MaxInt64-1 {
		return errMalformed
	}
	if crc32.ChecksumIEEE(b.raw[formatAt:]) != m.checksum {
		return errChecksum
	}
	b.End = last + 1
	b.attributes = int16(m.attributes) & (codecBits | logAppendTimeBit)
	b.maxTime = m.time
	b.packed = m.value
	if b.attributes&codecBits == 0 {
		b.packed = b.raw // so it wraps itself
	}
	return nil
}

// unpackLegacy takes two passes, since wrapped offsets are relative, and only the last can be placed.
func (b Batch) unpackLegacy(out *Chunker) error {
	var last int64
	err := b.eachLegacyMessage(func(offset, _ int64, _ []byte) bool {
		last = offset
		return true
	})
	if err != nil {
		return err
	}
	return b.eachLegacyMessage(func(offset, length int64, body []byte) bool {
		offset += b.End - 1 - last
		m, whole := parseLegacyMessage(body)
		at := b.timeOf(m.time)
		switch {
		case length > maxRecordBytes:
			out.Refuse(offset, offset+1, at, errRecordTooLarge)
		case !whole:
			out.Refuse(offset, offset+1, at, errMalformed)
		default:
			out.add(events.Record{Offset: offset, Time: at, Key: m.key, Value: m.value})
		}
		return out.Err == nil
	})
}

func (b Batch) eachLegacyMessage(visit func(offset, length int64, body []byte) bool) error {
	source, err := b.open()
	if err != nil {
		return err
	}
	defer source.close()
	var prefix [lengthEnd]byte
	for previous := int64(-1); ; {
		_, err := io.ReadFull(source, prefix[:])
		if errors.Is(err, io.EOF) {
			return nil
		}
		r := kbin.Reader{Src: prefix[:]}
		offset := r.Int64()
		length := int64(r.Int32())
		if err != nil || offset <= previous {
			return errMalformed
		}
		previous = offset
		body, err := source.take(length)
		if err != nil {
			return err
		}
		if !visit(offset, length, body) {
			return nil
		}
	}
}
