package kafka

import (
	"slices"

	"github.com/rondo/rondo/events"
)

// Chunk is the committed records of one partition from offset From up to Next. It may hold none,
// where the log has only markers, aborted records or holes. See Unreadable for those that cannot be read.
type Chunk struct {
	events.Partition
	From, Next int64
	// Epoch is that of the last batch read.
	Epoch   Epoch
	Records []events.Record
}

// maxHandoverBytes bounds the records that a reader is given at once, unless it is given only one.
const maxHandoverBytes = 2 << 20

// chunker gathers records as they are unpacked, and hands them over whenever it is full.
// Unpacking waits meanwhile, so a batch of any size streams.
type chunker struct {
	handOver func([]Chunk) error
	closed   []Chunk
	open     Chunk
	bytes    int
	err      error // from handOver; it ends the reading
}

// begin opens a chunk, after closing the one before.
func (c *chunker) begin(p events.Partition, from int64, epoch Epoch) {
	if c.open.Next > c.open.From {
		c.closed = append(c.closed, c.open)
	}
	c.open = Chunk{Partition: p, From: from, Next: from, Epoch: epoch}
}

// next is the first offset of the open chunk's partition that has not been read.
func (c *chunker) next() int64 { return c.open.Next }

// reach moves past offsets that hold nothing to deliver.
func (c *chunker) reach(next int64) { c.open.Next = max(c.open.Next, next) }

// expect makes room for a batch's records, as far as its header is to be believed.
func (c *chunker) expect(count int32) {
	const plausible = 4096
	c.open.Records = slices.Grow(c.open.Records, int(min(max(count, 0), plausible)))
}

// add drops a record before the offset asked for, since a fetch returns whole batches.
func (c *chunker) add(r events.Record) {
	if r.Offset < c.next() {
		return
	}
	size := r.Size()
	if c.bytes > 0 && c.bytes+size > maxHandoverBytes {
		c.flush()
	}
	r.Topic, r.Partition = c.open.Topic, c.open.Index
	c.open.Records = append(c.open.Records, r)
	c.bytes += size
	c.reach(r.Offset + 1)
}

// flush hands over all that has been gathered.
func (c *chunker) flush() {
	c.begin(c.open.Partition, c.open.Next, c.open.Epoch)
	if len(c.closed) > 0 && c.err == nil {
		c.err = c.handOver(c.closed)
	}
	c.closed = nil
	c.bytes = 0
}
