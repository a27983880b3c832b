package kafka

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

// Position is an offset, with the epoch under which the log was read up to it.
// An offset alone cannot show that a log was cut back and has grown again (KIP-320).
type Position struct {
	Offset int64
	Epoch  Epoch
}

// Positions holds one for each partition.
type Positions map[events.Partition]Position

// Offsets drops the epochs.
func (ps Positions) Offsets() Offsets {
	offsets := make(Offsets, len(ps))
	for p, at := range ps {
		offsets[p] = at.Offset
	}
	return offsets
}

// ErrTruncated says that a log no longer has records that were read from it.
var ErrTruncated = errors.New("the log was cut back past what had been read")

// Divergence returns the offset up to which a log still is what was read of it.
func (c *Client) Divergence(ctx context.Context, p events.Partition, read Position) (int64, error) {
	if read.Epoch == NoEpoch {
		return read.Offset, nil
	}
	leaders, err := c.byLeader(ctx, []events.Partition{p})
	if err != nil {
		return 0, err
	}
	request := &kmsg.OffsetForLeaderEpochRequest{Version: 3, ReplicaID: -1, Topics: []kmsg.OffsetForLeaderEpochRequestTopic{{
		Topic: string(p.Topic),
		Partitions: []kmsg.OffsetForLeaderEpochRequestTopicPartition{
			{Partition: p.Index, CurrentLeaderEpoch: -1, LeaderEpoch: int32(read.Epoch)},
		},
	}}}
	for address := range leaders {
		response, err := askAt[*kmsg.OffsetForLeaderEpochResponse](ctx, c, address, request)
		switch {
		case errors.Is(err, errNotOffered):
			return read.Offset, nil
		case err != nil:
			return 0, c.failed(err)
		case len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0:
			return 0, failure{errNoAnswer}
		}
		answer := response.Topics[0].Partitions[0]
		if err := topicError(p.Topic, answer.ErrorCode); err != nil {
			return 0, err
		}
		if answer.EndOffset >= 0 { // a deposed leader does not know the epoch
			return min(read.Offset, answer.EndOffset), nil
		}
	}
	return read.Offset, nil
}

// confirm has the leader settle a cursor's doubt.
func (c *Client) confirm(ctx context.Context, at *cursor) error {
	if at.doubt == nil {
		return nil
	}
	same, err := c.Divergence(ctx, at.Partition, Position{at.next, at.epoch})
	if err == nil && same < at.next {
		return ErrTruncated
	}
	if err == nil {
		at.trusted, at.doubt = max(at.trusted, *at.doubt), nil
	}
	return err
}

// TopicIDs returns what tells each topic from an earlier one of its name. Brokers before Kafka 2.8 give none.
func (c *Client) TopicIDs(ctx context.Context, partitions []events.Partition) (map[events.Topic]uuid.UUID, error) {
	leaders, err := c.byLeader(ctx, partitions)
	if err != nil {
		return nil, err
	}
	ids := map[events.Topic]uuid.UUID{}
	for address, led := range leaders {
		request := &kmsg.MetadataRequest{Version: 12}
		for i, p := range led {
			if i == 0 || p.Topic != led[i-1].Topic {
				request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: new(string(p.Topic))})
			}
		}
		response, err := askAt[*kmsg.MetadataResponse](ctx, c, address, request)
		if err != nil {
			return nil, c.failed(err)
		}
		for _, topic := range response.Topics {
			if topic.Topic != nil {
				ids[events.Topic(*topic.Topic)] = topic.TopicID
			}
		}
	}
	return ids, nil
}
