package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
)

const (
	// scanWait gives a new leader time to learn where its log ends.
	scanWait = 5 * time.Second
	// scanPatience is how long a scan goes on through replies that bring nothing, as under a quota.
	scanPatience = 5 * time.Minute
)

// errRangeDone stops the unpacking of what lies past a range.
var errRangeDone = errors.New("the range has been read")

// Scan hands visit the records of each range in turn, about 2 MiB or one record at a time.
func (c *Client) Scan(ctx context.Context, ranges []Range, visit func(Chunk) error) error {
	for _, r := range ranges {
		if r.From >= r.To {
			continue
		}
		if err := c.scan(ctx, r, visit); !errors.Is(err, errRangeDone) {
			return err
		}
	}
	return nil
}

// scan returns errRangeDone if all goes well.
func (c *Client) scan(ctx context.Context, r Range, visit func(Chunk) error) error {
	handOver := func(chunks []Chunk) error {
		chunk := chunks[0] // there is one partition
		chunk.Next = min(chunk.Next, r.To)
		chunk.Records = slices.DeleteFunc(chunk.Records, func(record events.Record) bool { return record.Offset >= r.To })
		if err := visit(chunk); err != nil {
			return err
		}
		if chunk.Next == r.To {
			return errRangeDone
		}
		return ctx.Err()
	}
	f := c.newFetcher()
	at := new(newCursor(r.Partition, Position{r.From, NoEpoch}))
	for {
		reply, err := f.fetchOne(ctx, at)
		if err != nil {
			return fmt.Errorf("read %s: %w", r, err)
		}
		err = reply.deliver([]*cursor{at}, handOver)
		f.release(reply)
		if err != nil {
			return err
		}
		if err := at.problem(scanPatience); err != nil {
			return fmt.Errorf("read %s: %w", r, err)
		}
		if at.atEnd && reply.throttle == 0 {
			return fmt.Errorf("read %s: the log ends at %d", r, at.next)
		}
	}
}

func (f fetcher) fetchOne(ctx context.Context, at *cursor) (fetchReply, error) {
	if err := sleep(ctx, time.Until(at.notBefore)); err != nil {
		return fetchReply{}, err
	}
	if err := f.client.confirm(ctx, at); err != nil {
		return fetchReply{}, err
	}
	l, err := f.client.recentLayout(ctx, at.Topic)
	if err != nil {
		return fetchReply{}, err
	}
	leader, err := l.leaderOf(at.Partition)
	if err != nil {
		return fetchReply{}, err
	}
	return f.fetch(ctx, leader, fetchRequest([]*cursor{at}, scanWait))
}
