package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// publisher produces rows, and notes their results.
type publisher struct {
	kafka  *kafka.Client
	prefix string
	guard  *marker.Guard
	widths *widths
	// topics are those that the consumer may write, without the prefix.
	topics  []events.Topic
	drain   time.Duration
	log     *slog.Logger
	acks    *acks
	outages *outages
}

// send takes rows in their order, and returns the lanes in which one stays unsent.
func (c *publisher) send(ctx context.Context, rows []outbox.Row) (stuck map[outbox.Lane]bool) {
	ctx, stop := loop.Draining(ctx, c.drain)
	defer stop()
	stuck = map[outbox.Lane]bool{}
	for len(rows) > 0 {
		var now, behind []outbox.Row
		now, rows, behind = nextRound(rows, stuck)
		c.acks.leave(behind)
		results := c.produce(ctx, now)
		for i, result := range results {
			if !result.Sent() {
				stuck[now[i].Lane()] = true
			}
		}
		c.acks.note(results)
	}
	return stuck
}

// nextRound takes each lane's first rows, as far as they are for one topic: partitions are acknowledged separately.
func nextRound(rows []outbox.Row, stuck map[outbox.Lane]bool) (now, later, behind []outbox.Row) {
	topicOf := make(map[outbox.Lane]events.Topic, len(rows))
	closed := map[outbox.Lane]bool{}
	for _, row := range rows {
		l := row.Lane()
		topic, begun := topicOf[l]
		switch {
		case stuck[l]:
			behind = append(behind, row)
		case closed[l] || begun && topic != row.Topic:
			closed[l] = true
			later = append(later, row)
		default:
			topicOf[l] = row.Topic
			now = append(now, row)
		}
	}
	return now, later, behind
}

var errNotTried = errors.New("nothing was sent")

// write produces records, once Kafka has the marker of the commit that they came from.
func (c *publisher) write(ctx context.Context, records []events.Record) []kafka.Receipt {
	widths, err := c.widths.of(ctx, records)
	if err == nil {
		err = c.guard.Publish(ctx)
	}
	if err != nil {
		return slices.Repeat([]kafka.Receipt{{Err: fmt.Errorf("%w: %w", errNotTried, err)}}, len(records))
	}
	return c.kafka.ProduceWithin(ctx, widths, records)
}

func (c *publisher) produce(ctx context.Context, rows []outbox.Row) []outbox.Result {
	if len(rows) == 0 {
		return nil
	}
	records := make([]events.Record, len(rows))
	for i, row := range rows {
		records[i] = row.Record
		records[i].Topic = row.Topic.In(c.prefix)
	}
	receipts := c.write(ctx, records)
	results := make([]outbox.Result, len(rows))
	var refusal string
	for i, receipt := range receipts {
		results[i] = rows[i].Unsent()
		if receipt.Err != nil && !errors.Is(receipt.Err, errNotTried) && !slices.Contains(c.topics, rows[i].Topic) { // written by outbox.Write, which cannot check
			receipts[i] = kafka.Receipt{Refused: true, Err: fmt.Errorf("topic %s is not in the consumer's Publishes", records[i].Topic)}
		}
		if receipts[i].Refused {
			refusal = text.Safe(receipts[i].Err.Error(), 1000)
			results[i].Refusal = refusal
		} else if receipt.Err == nil {
			results[i].Partition = events.Partition{Topic: rows[i].Topic, Index: receipt.Partition}
			results[i].Next = receipt.Offset + 1
		}
	}
	if refusal != "" {
		c.log.Error("an outbox row cannot be sent; it is set aside and tried again every 30s", "error", refusal)
	}
	c.outages.note(rows, receipts, func(topic events.Topic) int {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		partitions, _ := c.kafka.Partitions(ctx, topic.In(c.prefix)) // without them, the topic fails as a whole
		return max(1, min(len(partitions), cmp.Or(c.widths.current()[topic.In(c.prefix)], len(partitions))))
	})
	return results
}
