package kafka

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/metadata"

	"github.com/rondo/rondo/events"
)

// brokerID names a broker within its cluster.
type brokerID int32

// layout is what the cluster last said of a topic.
type layout struct {
	leaders  []brokerID // by partition; negative where there is none
	slots    Slots
	replicas int
	err      error
}

func layoutOf(topic metadata.ResponseTopic) layout {
	if len(topic.Partitions) == 0 {
		code := cmp.Or(topic.ErrorCode, int16(kafka.LeaderNotAvailable))
		return layout{err: topicError(events.Topic(topic.Name), code)}
	}
	l := layout{slots: NewSlots(len(topic.Partitions)), replicas: len(topic.Partitions[0].ReplicaNodes)}
	for _, p := range topic.Partitions {
		l.leaders = append(l.leaders, brokerID(p.LeaderID))
	}
	return l
}

func (l layout) leaderOf(p events.Partition) (brokerID, error) {
	switch {
	case l.err != nil:
		return 0, l.err
	case p.Index < 0 || int(p.Index) >= len(l.leaders):
		return 0, fmt.Errorf("partition %d of %s %w", p.Index, p.Topic, ErrNoTopic)
	case l.leaders[p.Index] < 0:
		return 0, fmt.Errorf("partition %d of %s: %w", p.Index, p.Topic, kafka.LeaderNotAvailable)
	default:
		return l.leaders[p.Index], nil
	}
}

// layouts answers from the transport's cache, so it is no health check.
func (c *Client) layouts(ctx context.Context, topics []events.Topic) (map[events.Topic]layout, error) {
	response, err := roundTrip[*metadata.Response](ctx, c, &metadata.Request{TopicNames: names(topics)})
	if err != nil {
		return nil, err
	}
	return layoutsOf(response), nil
}

func layoutsOf(cluster *metadata.Response) map[events.Topic]layout {
	found := make(map[events.Topic]layout, len(cluster.Topics))
	for _, topic := range cluster.Topics {
		found[events.Topic(topic.Name)] = layoutOf(topic)
	}
	return found
}

// recentLayout is for the requests that every message makes. Its error is the cluster's, and not the topic's.
func (c *Client) recentLayout(ctx context.Context, topic events.Topic) (layout, error) {
	if l, ok := c.recent.get(topic); ok {
		return l, nil
	}
	found, err := c.layouts(ctx, []events.Topic{topic})
	if err != nil {
		return layout{}, err
	}
	l := found[topic]
	if l.err == nil {
		c.recent.put(topic, l)
	}
	return l, nil
}

// layoutCache spares each request a copy of the transport's metadata.
type layoutCache struct {
	mu      sync.Mutex
	topics  map[events.Topic]layout
	expires time.Time
}

const layoutLifetime = 200 * time.Millisecond

func (c *layoutCache) get(topic events.Topic) (layout, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.expires) {
		c.topics = nil
	}
	l, ok := c.topics[topic]
	return l, ok
}

func (c *layoutCache) put(topic events.Topic, l layout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.topics == nil {
		c.topics = map[events.Topic]layout{}
		c.expires = time.Now().Add(layoutLifetime)
	}
	c.topics[topic] = l
}

func (c *layoutCache) forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.topics = nil
}

// Partitions returns every partition of the topics, which must all exist.
func (c *Client) Partitions(ctx context.Context, topics ...events.Topic) ([]events.Partition, error) {
	if len(topics) == 0 {
		return nil, nil
	}
	layouts, err := c.layouts(ctx, topics)
	if err != nil {
		return nil, err
	}
	var all []events.Partition
	for _, topic := range topics {
		if layouts[topic].err != nil {
			return nil, layouts[topic].err
		}
		for index := range layouts[topic].leaders {
			all = append(all, events.Partition{Topic: topic, Index: int32(index)})
		}
	}
	return all, nil
}

// Slots is a fixed number of partitions to place keys among.
type Slots []int

// NewSlots returns n slots.
func NewSlots(n int) Slots {
	slots := make(Slots, n)
	for i := range slots {
		slots[i] = i
	}
	return slots
}

// Of places a key as the Java client does. The library's default balancer ignores keys.
func (s Slots) Of(key []byte) int32 {
	return int32(kafka.Murmur2Balancer{Consistent: true}.Balance(kafka.Message{Key: key}, s...))
}
