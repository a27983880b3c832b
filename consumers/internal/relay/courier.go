package relay

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/store/outbox"
	"github.com/rondo/rondo/internal/text"
)

// courier produces rows, and notes their fates.
type courier struct {
	kafka  *kafka.Client
	prefix string
	// topics are those that the consumer may write, without the prefix.
	topics  []events.Topic
	drain   time.Duration
	log     *slog.Logger
	ledger  *ledger
	outages *outages
}

// send takes rows in their order, and returns the lanes in which one stays unsent.
func (c *courier) send(ctx context.Context, rows []outbox.Row) (stuck map[outbox.Lane]bool) {
	ctx, stop := loop.Draining(ctx, c.drain)
	defer stop()
	stuck = map[outbox.Lane]bool{}
	for len(rows) > 0 {
		var now, behind []outbox.Row
		now, rows, behind = nextRound(rows, stuck)
		c.ledger.leave(behind)
		fates := c.produce(ctx, now)
		for i, fate := range fates {
			if !fate.Sent() {
				stuck[now[i].Lane()] = true
			}
		}
		c.ledger.note(fates)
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

func (c *courier) produce(ctx context.Context, rows []outbox.Row) []outbox.Fate {
	if len(rows) == 0 {
		return nil
	}
	records := make([]events.Record, len(rows))
	for i, row := range rows {
		records[i] = row.Record
		records[i].Topic = row.Topic.In(c.prefix)
	}
	receipts := c.kafka.Produce(ctx, records)
	fates := make([]outbox.Fate, len(rows))
	var refusal string
	for i, receipt := range receipts {
		fates[i] = rows[i].Unsent()
		if receipt.Err != nil && !slices.Contains(c.topics, rows[i].Topic) { // written by outbox.Write, which cannot check
			receipts[i] = kafka.Receipt{Refused: true, Err: fmt.Errorf("topic %s is not in the consumer's Publishes", records[i].Topic)}
		}
		if receipts[i].Refused {
			refusal = text.Safe(receipts[i].Err.Error(), 1000)
			fates[i].Refusal = refusal
		} else if receipt.Err == nil {
			fates[i].Partition = events.Partition{Topic: rows[i].Topic, Index: receipt.Partition}
			fates[i].Next = receipt.Offset + 1
		}
	}
	if refusal != "" {
		c.log.Error("an outbox row cannot be sent; it is set aside and tried again every 30s", "error", refusal)
	}
	c.outages.note(rows, receipts, func(topic events.Topic) int {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		partitions, _ := c.kafka.Partitions(ctx, topic.In(c.prefix)) // without them, the topic fails as a whole
		return max(1, len(partitions))
	})
	return fates
}
