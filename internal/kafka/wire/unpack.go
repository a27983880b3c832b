package wire

import (
	"encoding/binary"
	"fmt"
	"io"
	"time"

	"github.com/twmb/franz-go/pkg/kbin"

	"github.com/rondo/rondo/events"
)

// Unpack streams a batch's records to out. The checksum has passed, so whatever cannot
// be read was written so, and a stand-in takes its place without another fetch.
func (b Batch) Unpack(out *Chunker) {
	var err error
	if b.format < currentFormat {
		err = b.unpackLegacy(out)
	} else {
		err = b.unpackRecords(out)
	}
	if err != nil {
		out.Refuse(b.first, b.End, time.UnixMilli(b.maxTime), err)
	}
}

func (b Batch) unpackRecords(out *Chunker) error {
	source, err := b.open()
	if err != nil {
		return err
	}
	defer source.close()
	out.expect(b.count)
	var previous events.Headers
	lowest := b.first
	for left := b.count; left > 0 && out.Err == nil; left-- {
		length, err := binary.ReadVarint(source)
		if err != nil {
			return fmt.Errorf("%w: %w", errMalformed, err)
		}
		body, err := source.take(length)
		if err != nil {
			return err
		}
		r := kbin.Reader{Src: body}
		r.Int8() // attributes, of which a record has none
		record := events.Record{Time: b.timeOf(b.firstTime + r.Varlong())}
		record.Offset = b.first + int64(r.Varint())
		if !r.Ok() || record.Offset < lowest || record.Offset >= b.End {
			return errMalformed
		}
		lowest = record.Offset + 1

		err = errRecordTooLarge
		if length <= maxRecordBytes {
			err = parseContent(&r, &record, previous)
		}
		if err != nil {
			out.Refuse(record.Offset, record.Offset+1, record.Time, err)
			continue
		}
		previous = record.Headers
		out.add(record)
	}
	return nil
}

// parseContent reads a key, a value and headers. The headers' names are shared
// with the previous record's where they are the same, as they mostly are.
func parseContent(r *kbin.Reader, record *events.Record, previous events.Headers) error {
	record.Key = r.VarintBytes()
	record.Value = r.VarintBytes()
	count := r.VarintArrayLen()
	if count > maxHeaders {
		return errTooManyHeaders
	}
	record.Headers = make(events.Headers, max(count, 0))
	for i := range record.Headers {
		header := &record.Headers[i]
		name := r.VarintBytes()
		if i < len(previous) && previous[i].Key == string(name) {
			header.Key = previous[i].Key
		} else {
			header.Key = string(name)
		}
		header.Value = r.VarintBytes()
	}
	if !r.Ok() {
		return errMalformed
	}
	return nil
}

// recordHeadBytes are enough for a record's offset and time.
const recordHeadBytes = 32

// take returns the next record's bytes in a buffer of their own, so that to keep a record pins no reply.
// Of one that is over the limit, it returns only the head.
func (s *source) take(length int64) ([]byte, error) {
	if length < 0 {
		return nil, errMalformed
	}
	if length > maxUnpackedBytes-s.taken {
		return nil, errUnpacksTooFar
	}
	s.taken += length
	keep := length
	if length > maxRecordBytes {
		keep = recordHeadBytes
	}
	body := make([]byte, keep)
	_, err := io.ReadFull(s, body)
	if err == nil && keep < length {
		_, err = io.CopyN(io.Discard, s, length-keep)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errMalformed, err)
	}
	return body, nil
}
