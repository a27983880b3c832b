package kafka

import (
	"errors"
	"fmt"

	"github.com/rondo/rondo/events"
)

// unreadableHeader marks a stand-in, and holds the reason.
const unreadableHeader = "rondo-unreadable"

// Unreadable returns nil for a record that was read. For the stand-in that is delivered in place of
// records that are corrupt or past a limit, it says why, and names their offsets.
func Unreadable(r events.Record) error {
	if r.Value != nil || len(r.Headers) == 0 || r.Headers[0].Key != unreadableHeader {
		return nil
	}
	return errors.New(string(r.Headers[0].Value))
}

// standIn takes the place of a range of records, at the first of their offsets. It has no key and no value.
func standIn(lost Range, cause error) events.Record {
	reason := fmt.Sprintf("cannot read %s: %v", lost, cause)
	return events.Record{
		Topic:     lost.Topic,
		Partition: lost.Index,
		Offset:    lost.From,
		Headers:   events.Headers{{Key: unreadableHeader, Value: []byte(reason)}},
	}
}
