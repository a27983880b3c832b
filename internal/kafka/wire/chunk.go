package wire

import (
	"fmt"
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

// Chunker gathers records as they are unpacked, and hands them over whenever it is full.
// Unpacking waits meanwhile, so a batch of any size streams.
type Chunker struct {
	HandOver func([]Chunk) error
	closed   []Chunk
	Open     Chunk
	bytes    int
	Err      error // from handOver; it ends the reading
}

// Begin opens a chunk, after closing the one before.
func (c *Chunker) Begin(p events.Partition, from int64, epoch Epoch) {
	if c.Open.Next > c.Open.From {
		c.closed = append(c.closed, c.Open)
	}
	c.Open = Chunk{Partition: p, From: from, Next: from, Epoch: epoch}
}

// Next is the first offset of the open chunk's partition that has not been read.
func (c *Chunker) Next() int64 { return c.Open.Next }

// Reach moves past offsets that hold nothing to deliver.
func (c *Chunker) Reach(next int64) { c.Open.Next = max(c.Open.Next, next) }

// expect makes room for a batch's records, as far as its header is to be believed.
func (c *Chunker) expect(count int32) {
	const plausible = 4096
	c.Open.Records = slices.Grow(c.Open.Records, int(min(max(count, 0), plausible)))
}

// add drops a record before the offset asked for, since a fetch returns whole batches.
func (c *Chunker) add(r events.Record) {
	if r.Offset < c.Next() {
		return
	}
	size := r.Size()
	if c.bytes > 0 && c.bytes+size > maxHandoverBytes {
		c.Flush()
	}
	r.Topic, r.Partition = c.Open.Topic, c.Open.Index
	c.Open.Records = append(c.Open.Records, r)
	c.bytes += size
	c.Reach(r.Offset + 1)
}

// Flush hands over all that has been gathered.
func (c *Chunker) Flush() {
	c.Begin(c.Open.Partition, c.Open.Next, c.Open.Epoch)
	if len(c.closed) > 0 && c.Err == nil {
		c.Err = c.HandOver(c.closed)
	}
	c.closed = nil
	c.bytes = 0
}

// Epoch numbers the leaders of a partition. Each batch has that of the leader that took it.
type Epoch int32

// NoEpoch stands for one that is not known.
const NoEpoch Epoch = -1

// Range is the offsets of a partition from From up to, but without, To.
type Range struct {
	events.Partition
	From int64 `json:"from"`
	To   int64 `json:"to"`
}

func (r Range) String() string {
	return fmt.Sprintf("%s partition %d offsets %d to %d", r.Topic, r.Index, r.From, r.To-1)
}
