package kafka

import (
	"bytes"
	"errors"
	"slices"

	"github.com/segmentio/kafka-go"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
)

// outgoing is a record that Produce was given, and the place for its receipt.
type outgoing struct {
	*events.Record
	receipt *Receipt
	size    int
}

// queue is the records that still have to go to one partition, oldest first.
type queue struct {
	events.Partition
	leader   brokerID
	waiting  []outgoing
	maxCount int // of a batch; halved when the broker refuses one
	inFlight int // how many of the first waiting records are in the present request
}

// batchOverhead is what a partition adds to a request besides its records: its number, a length and a header.
const batchOverhead = 4 + 4 + wire.HeaderBytes

func (q *queue) bytes() int {
	size := batchOverhead
	for _, r := range q.waiting {
		size += r.size
	}
	return size
}

// take puts in flight the oldest records that fit in room, and returns their bytes.
func (q *queue) take(room int, atLeastOne bool) int {
	q.inFlight = 0
	taken := 0
	size := batchOverhead
	for _, r := range q.waiting[:min(len(q.waiting), q.maxCount)] {
		size += r.size
		forced := atLeastOne && q.inFlight == 0
		if size > room && !forced {
			break
		}
		q.inFlight++
		taken = size
	}
	return taken
}

// settle acts on the broker's answer for the records in flight.
func (q *queue) settle(firstOffset int64, err error) {
	switch {
	case err == nil:
		for n, r := range q.waiting[:q.inFlight] {
			*r.receipt = Receipt{Partition: q.Index, Offset: firstOffset + int64(n)}
		}
		q.waiting = q.waiting[q.inFlight:]
	case !isRefusal(err):
		q.fail(err)
	case q.inFlight > 1:
		q.maxCount = q.inFlight / 2
	default:
		q.refuseOldest(err)
	}
}

// isRefusal reports whether a record itself is at fault. Every other error is an outage:
// the library does not mark all of those as temporary.
func isRefusal(err error) bool {
	return errors.Is(err, kafka.MessageSizeTooLarge) ||
		errors.Is(err, kafka.RecordListTooLarge) ||
		errors.Is(err, kafka.InvalidRecord)
}

// refuseOldest sets a culprit aside. Later records of its key share its fate, to stay behind it.
func (q *queue) refuseOldest(err error) {
	culprit := q.waiting[0].Record
	behindCulprit := func(r outgoing) bool {
		return r.Record == culprit || r.Key != nil && culprit.Key != nil && bytes.Equal(r.Key, culprit.Key)
	}
	for _, r := range q.waiting {
		if behindCulprit(r) {
			*r.receipt = Receipt{Partition: q.Index, Err: err, Refused: true}
		}
	}
	q.waiting = slices.DeleteFunc(q.waiting, behindCulprit)
	q.maxCount = len(q.waiting)
}

// fail ends the queue in an outage.
func (q *queue) fail(err error) {
	for _, r := range q.waiting {
		*r.receipt = Receipt{Partition: q.Index, Err: err}
	}
	q.waiting = nil
}
