package wire

import (
	"errors"
	"fmt"
	"time"

	"github.com/rondo/rondo/events"
)

// The limits of what is read. docs/operating/kafka.md states them.
const (
	maxRecordBytes   = 8 << 20  // one record, unpacked
	maxHeaders       = 10_000   // of one record
	MaxStoredBytes   = 64 << 20 // one batch, as the broker holds it
	maxUnpackedBytes = 2 << 30  // one batch, unpacked
)

var (
	errRecordTooLarge = fmt.Errorf("the record is over the limit of %d MiB", maxRecordBytes>>20)
	errTooManyHeaders = fmt.Errorf("the record has over %d headers", maxHeaders)
	ErrStoredTooLarge = fmt.Errorf("the batch is over the limit of %d MiB", MaxStoredBytes>>20)
	errUnpacksTooFar  = fmt.Errorf("the batch unpacks past the limit of %d GiB", maxUnpackedBytes>>30)
	errChecksum       = errors.New("the batch is corrupt: its checksum does not match")
	errMalformed      = errors.New("the batch is malformed")
)

// unreadableHeader marks a stand-in, and holds the reason.
const unreadableHeader = "rondo-unreadable"

// Unreadable returns nil for a record that was read. For the stand-in that is delivered in place of
// records that are corrupt or past a limit, it says why, and names their offsets.
func Unreadable(r events.Record) error {
	if r.Value != nil || len(r.Headers) != 1 || r.Headers[0].Key != unreadableHeader {
		return nil
	}
	return errors.New(string(r.Headers[0].Value))
}

// StandIn has no key and no value, and takes the first offset of some records that are not to be had.
func StandIn(lost Range, at time.Time, cause error) events.Record {
	return events.Record{
		Partition: lost.Index, Offset: lost.From, Time: at,
		Headers: events.Headers{{Key: unreadableHeader, Value: []byte(cause.Error())}},
	}
}

// Refuse gives up on those offsets from from up to to that have not been read.
func (c *Chunker) Refuse(from, to int64, at time.Time, cause error) {
	lost := Range{Partition: c.Open.Partition, From: max(from, c.Next()), To: to}
	if lost.From >= lost.To {
		return
	}
	c.add(StandIn(lost, at, fmt.Errorf("cannot read %s: %w", lost, cause)))
	c.Reach(lost.To)
}
