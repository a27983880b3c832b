package kafka

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/rondo/rondo/events"
)

// Receipt is the fate of one record.
type Receipt struct {
	Partition int32
	Offset    int64
	// Err is nil once all replicas have the record. Otherwise it may or may not have landed.
	Err error
	// Refused says that the record itself is at fault, and not the broker.
	Refused bool
}

// Produce sends records, and returns a receipt for each. A record is sent only after the earlier
// ones of its key and topic are acknowledged, or together with them. A partition that fails does
// not fail the others, and one that is slow delays only their receipts.
func (c *Client) Produce(ctx context.Context, records []events.Record) []Receipt {
	return c.ProduceWithin(ctx, nil, records)
}

// Widths holds, for some topics, how many of their partitions keys are placed among.
type Widths map[events.Topic]int

// ProduceWithin is Produce for a writer that keeps each key on its partition when more are added.
func (c *Client) ProduceWithin(ctx context.Context, widths Widths, records []events.Record) []Receipt {
	receipts := make([]Receipt, len(records))
	senders := c.senders(c.queues(ctx, widths, records, receipts))
	if len(senders) == 0 {
		return receipts
	}
	var others sync.WaitGroup
	for _, s := range senders[1:] {
		others.Go(func() { s.run(ctx) })
	}
	senders[0].run(ctx)
	others.Wait()
	return receipts
}

// queues sorts the records by partition. Those with nowhere to go get their receipts here.
func (c *Client) queues(ctx context.Context, widths Widths, records []events.Record, receipts []Receipt) []*queue {
	var all []*queue
	layouts := map[events.Topic]layout{} // one for the whole call, so that a key has one partition
	byPartition := map[events.Partition]*queue{}
	for i := range records {
		record := &records[i]
		l, known := layouts[record.Topic]
		if !known {
			var err error
			l, err = c.recentLayout(ctx, record.Topic)
			if err != nil {
				failAll(receipts, err) // each other topic would wait as long for the same answer
				return nil
			}
			if width := widths[record.Topic]; width > 0 {
				l = c.within(width, record.Topic, l)
			}
			layouts[record.Topic] = l
		}
		p := events.Partition{Topic: record.Topic}
		if l.err == nil {
			p.Index = l.slots.Of(record.Key)
		}
		if named := record.Headers.Get(events.PartitionHeader); named != "" {
			if index, err := strconv.ParseUint(named, 10, 31); err == nil && int(index) < len(l.leaders) {
				p.Index = int32(index)
			}
			record = new(*record)
			record.Headers = record.Headers.Without(events.PartitionHeader)
		}
		leader, err := l.leaderOf(p)
		if err != nil {
			receipts[i].Err = err
			continue
		}
		q := byPartition[p]
		if q == nil {
			q = &queue{Partition: p, leader: leader, maxCount: len(records)}
			byPartition[p] = q
			all = append(all, q)
		}
		q.waiting = append(q.waiting, outgoing{record, &receipts[i], record.Size()})
	}
	return all
}

// within narrows a layout. One that is too narrow already is out of date, and would put keys on
// their old partitions. Only if that lasts has the topic been made anew with fewer.
func (c *Client) within(width int, topic events.Topic, l layout) layout {
	if width <= len(l.slots) {
		c.narrowSince.Delete(topic)
		l.slots = l.slots[:width]
	} else if since, _ := c.narrowSince.LoadOrStore(topic, time.Now()); l.err == nil && time.Since(since.(time.Time)) < RequestTimeout { //nolint:forcetypeassert // stored just here
		l.err = fmt.Errorf("the brokers have yet to name all the partitions of %s", topic)
	}
	return l
}

func failAll(receipts []Receipt, err error) {
	for i := range receipts {
		receipts[i].Err = err
	}
}

// senders shares out the queues. A broker answers a request only when its slowest partition is
// done, so queues share a sender only if they are of one topic and all fit in its first request.
func (c *Client) senders(queues []*queue) []*sender {
	var all []*sender
	for _, q := range queues {
		size := q.bytes()
		at := slices.IndexFunc(all, func(s *sender) bool {
			return s.leader == q.leader && s.topic == q.Topic && s.load+size <= maxRequestBytes
		})
		if at < 0 {
			at = len(all)
			all = append(all, &sender{client: c, leader: q.leader, topic: q.Topic, maxBytes: maxRequestBytes})
		}
		all[at].queues = append(all[at].queues, q)
		all[at].load += size
	}
	return all
}
