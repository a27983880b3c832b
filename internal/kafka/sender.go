package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka/wire"
)

const (
	// maxRequestBytes keeps a request under the 1 MB past which Azure Event Hubs closes the connection.
	// A record that is larger by itself goes alone.
	maxRequestBytes = events.MaxRecordBytes
	// closesToRefuse is how often in a row a lone record must cost the connection to be blamed for it.
	closesToRefuse = 3
	// maxProduceReplyBytes is far above what a broker has to say of any request.
	maxProduceReplyBytes = 16 << 20
)

// sender sends some queues of one topic to their leader, one request at a time.
type sender struct {
	client *Client
	leader brokerID
	topic  events.Topic
	queues []*queue
	load   int // the bytes of all its queues at the start

	maxBytes int // of a request; halved when one costs the connection
	closes   int // that the oldest record has cost, alone and in a row
}

func (s *sender) run(ctx context.Context) {
	for len(s.queues) > 0 {
		count, size := s.fill()
		answers, err := s.request(ctx, s.batches(size), size)
		switch {
		case err == nil:
			s.settle(answers)
		case !errors.Is(err, errClosed):
			s.fail(err)
		case count > 1:
			s.maxBytes = size / 2
		default:
			s.suspectOldest(ctx, err)
		}
		s.queues = slices.DeleteFunc(s.queues, func(q *queue) bool { return len(q.waiting) == 0 })
	}
}

// fill chooses the records of the next request, which always has the first queue's oldest.
func (s *sender) fill() (count, size int) {
	for i, q := range s.queues {
		size += q.take(s.maxBytes-size, i == 0)
		count += q.inFlight
	}
	return count, size
}

// batches encodes the records in flight.
func (s *sender) batches(size int) []kmsg.ProduceRequestTopicPartition {
	var all []kmsg.ProduceRequestTopicPartition
	buffer := make([]byte, 0, size)
	now := time.Now()
	for _, q := range s.queues {
		if q.inFlight == 0 {
			continue
		}
		start := len(buffer)
		buffer = wire.AppendBatch(buffer, q.waiting[:q.inFlight], func(o outgoing) *events.Record { return o.Record }, now)
		all = append(all, kmsg.ProduceRequestTopicPartition{Partition: q.Index, Records: buffer[start:]})
	}
	return all
}

type produceAnswer = kmsg.ProduceResponseTopicPartition

func (s *sender) request(
	ctx context.Context, batches []kmsg.ProduceRequestTopicPartition, size int,
) ([]produceAnswer, error) {
	const allReplicas = -1
	timeout := s.client.patience.longest
	ctx, done := s.client.forWrite(ctx, s.leader)
	defer done()
	request := &kmsg.ProduceRequest{
		Acks:          allReplicas,
		TimeoutMillis: int32(replicationTimeout(ctx, timeout).Milliseconds()),
		Topics:        []kmsg.ProduceRequestTopic{{Topic: string(s.topic), Partitions: batches}},
	}
	var response kmsg.ProduceResponse
	decode := func(body replyBody) (time.Duration, error) {
		data, err := body.read(min(body.size, maxProduceReplyBytes))
		if err != nil {
			return 0, err
		}
		response.Version = request.Version
		err = response.ReadFrom(data)
		return millis(response.ThrottleMillis), err
	}
	const envelopeBytes = 64
	err := s.client.do(ctx, &exchange{
		broker:     s.leader,
		request:    request,
		minVersion: 3,
		sizeHint:   envelopeBytes + len(s.topic) + size,
		timeout:    timeout,
		decode:     decode,
	})
	if err != nil && errors.Is(context.Cause(ctx), errSilent) {
		s.client.Close() // the other connections may be half-open too
		err = failure{errSilent}
	}
	if err != nil || len(response.Topics) == 0 {
		return nil, err
	}
	return response.Topics[0].Partitions, nil
}

// replicationTimeout has the broker give up on a slow partition while there is time to hear of the others.
func replicationTimeout(ctx context.Context, left time.Duration) time.Duration {
	if deadline, ok := ctx.Deadline(); ok {
		left = min(left, time.Until(deadline))
	}
	return max(left-left/8, time.Millisecond)
}

func (s *sender) settle(answers []produceAnswer) {
	for _, q := range s.queues {
		if q.inFlight == 0 {
			continue
		}
		at := slices.IndexFunc(answers, func(a produceAnswer) bool { return a.Partition == q.Index })
		if at < 0 {
			q.fail(errNoAnswer)
			continue
		}
		q.settle(answers[at].BaseOffset, topicError(s.topic, answers[at].ErrorCode))
	}
	s.closes = 0
	// The connection may have closed by chance, so requests grow back.
	s.maxBytes = min(s.maxBytes+s.maxBytes/8, maxRequestBytes)
}

// suspectOldest follows a request of one record that cost the connection.
// It is an outage unless the broker answers the same request without the record.
func (s *sender) suspectOldest(ctx context.Context, closed error) {
	if _, err := s.request(ctx, nil, 0); err != nil {
		s.fail(err)
		return
	}
	s.closes++
	if s.closes < closesToRefuse {
		return
	}
	q := s.queues[0]
	q.refuseOldest(fmt.Errorf("topic %s: each time that a record of %d bytes was sent: %w",
		s.topic, q.waiting[0].size, closed))
	s.closes = 0
	s.maxBytes = maxRequestBytes
}

func (s *sender) fail(err error) {
	for _, q := range s.queues {
		q.fail(err)
	}
}
