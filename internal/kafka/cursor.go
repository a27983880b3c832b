package kafka

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
)

const (
	failurePause = 250 * time.Millisecond
	stallPause   = 20 * time.Millisecond
	// sightingsOfDamage is how often in a row the same bad bytes must arrive for the
	// fault to lie on the broker, and not on the way from it.
	sightingsOfDamage = 3
)

var (
	errNewLeader = errors.New("its new leader has not confirmed what was read from the last")
	errThrottled = errors.New("the broker throttles this client")
	errWithheld  = errors.New("the broker sends no whole batch, though the log goes on")
)

// cursor is a reader's place in one partition, and what its last fetch came to.
type cursor struct {
	events.Partition
	next      int64
	notBefore time.Time // of the next fetch

	// epoch is that of the last batch read, and trusted the latest whose log is known to go on from there.
	epoch, trusted Epoch
	// doubt, if set, is an epoch to trust once the leader has confirmed that the log was not cut back.
	doubt *Epoch

	failure error
	atEnd   bool
	// A stall is a run of replies that bring nothing, but have no error and are not the end of the log.
	stall        error
	stalledSince time.Time

	damage    uint32 // a fingerprint of the bad batch last seen
	sightings int
}

func newCursor(p events.Partition, at Position) cursor {
	return cursor{Partition: p, next: at.Offset, epoch: at.Epoch, trusted: at.Epoch}
}

func (c *cursor) fail(err error) {
	c.doubt = cmp.Or(c.doubt, new(c.trusted)) // the broker may come back with less
	c.failure = err
	c.notBefore = time.Now().Add(failurePause)
}

func (c *cursor) noteStall(cause error) {
	if c.stall == nil {
		c.stalledSince = time.Now()
	}
	c.stall = cause
	c.notBefore = time.Now().Add(stallPause)
}

// problem is the cursor's failure, or else a stall that has outlasted patience.
func (c *cursor) problem(patience time.Duration) error {
	if c.failure == nil && c.stall != nil && time.Since(c.stalledSince) > patience {
		return fmt.Errorf("%s partition %d has been at offset %d for over %s: %w",
			c.Topic, c.Index, c.next, patience, c.stall)
	}
	return c.failure
}

// deliver hands over a reply's records, and tells the cursors that were asked for how they fared.
// Its only errors are those of handOver.
func (r fetchReply) deliver(asked []*cursor, handOver func([]Chunk) error) error {
	out := wire.Chunker{HandOver: handOver}
	var emptyHanded []*cursor
	progress := false
	for _, c := range asked {
		from := c.next
		if !c.read(r.answerFor(c.Partition), &out) {
			emptyHanded = append(emptyHanded, c)
		}
		progress = progress || c.next > from
	}
	out.Flush()
	if progress { // the others may just have found the reply full
		return out.Err
	}
	cause := errWithheld
	if r.throttle > 0 {
		cause = errThrottled
	}
	for _, c := range emptyHanded {
		c.noteStall(cause)
	}
	return out.Err
}

// answerFor returns nil for a partition that was left out, as all are from a throttled reply.
func (r fetchReply) answerFor(p events.Partition) *fetchAnswer {
	at := slices.IndexFunc(r.answers, func(a fetchAnswer) bool { return a.Partition == p })
	if at < 0 {
		return nil
	}
	return &r.answers[at]
}

// read takes in an answer. It returns false if that brings nothing, and does not say why.
func (c *cursor) read(answer *fetchAnswer, out *wire.Chunker) bool {
	c.atEnd = false
	if answer == nil {
		return false
	}
	if err := topicError(c.Topic, answer.errorCode); err != nil {
		c.fail(err)
		return true
	}
	c.failure = nil
	out.Begin(c.Partition, c.next, c.epoch)
	suspect := c.readBatches(answer, out)
	switch {
	case out.Next() > c.next:
		c.next = out.Next()
		c.stall = nil
	case suspect != nil:
		c.noteStall(suspect)
	case c.next >= answer.end:
		c.atEnd = true
		c.stall = nil
	default:
		return false
	}
	return true
}

// readBatches stops at a bad batch that is to be fetched again, and returns what is wrong with it.
func (c *cursor) readBatches(answer *fetchAnswer, out *wire.Chunker) error {
	for data := answer.batches; out.Err == nil; {
		b, rest, err := wire.CutBatch(data)
		data = rest
		switch {
		case errors.Is(err, wire.ErrCutShort):
			return nil
		case err != nil:
			end := min(b.EndIfBad(err, rest, out.Next()), answer.end)
			if end <= out.Next() {
				continue
			}
			if c.sight(b) < sightingsOfDamage {
				return err
			}
			if !errors.Is(err, wire.ErrStoredTooLarge) || !answer.aborted.Hold(b) {
				out.Refuse(out.Next(), end, time.Now(), err)
			}
			out.Reach(end)
			return nil // its length may be wrong too, so the next fetch finds what follows
		case b.Epoch > c.trusted && c.epoch != NoEpoch && out.Next() == c.next:
			c.doubt = &b.Epoch
			return errNewLeader
		case b.IsMarker():
			answer.aborted.End(b)
		case b.End > out.Next() && !answer.aborted.Hold(b):
			out.Open.Epoch = b.Epoch
			b.Unpack(out)
		}
		c.epoch, c.trusted = b.Epoch, max(c.trusted, b.Epoch)
		out.Open.Epoch = b.Epoch
		out.Reach(b.End) // the header counts offsets whose records compaction has removed
	}
	return nil
}

// sight returns how often in a row a bad batch has arrived with these very bytes.
func (c *cursor) sight(bad wire.Batch) int {
	if fingerprint := bad.Fingerprint(); fingerprint != c.damage {
		c.damage = fingerprint
		c.sightings = 0
	}
	c.sightings++
	return c.sightings
}
