package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/produce"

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

// refused reports whether a record itself is at fault. Every other error is an outage:
// the library does not mark all of those as temporary.
func refused(err error) bool {
	return errors.Is(err, kafka.MessageSizeTooLarge) || errors.Is(err, kafka.RecordListTooLarge) || errors.Is(err, kafka.InvalidRecord)
}

var errNoAnswer = errors.New("the broker's answer left out a partition")

// lane is the records that still have to go to one partition, oldest first.
type lane struct {
	events.Partition
	queue    []int // indexes of records
	maxCount int   // halved when the broker refuses a batch
	inFlight int
}

// sending is one call of Produce.
type sending struct {
	client   *Client
	records  []events.Record
	receipts []Receipt
}

// Produce sends records with one request in flight for each broker, and returns a receipt for each.
// A record is sent only after the earlier ones of its key and topic are acknowledged, or together with them.
func (c *Client) Produce(ctx context.Context, records []events.Record) []Receipt {
	s := sending{c, records, make([]Receipt, len(records))}
	var brokers sync.WaitGroup
	for _, lanes := range s.route(ctx) {
		brokers.Go(func() {
			for len(lanes) > 0 {
				s.send(ctx, lanes)
				lanes = slices.DeleteFunc(lanes, func(l *lane) bool { return len(l.queue) == 0 })
			}
		})
	}
	brokers.Wait()
	return s.receipts
}

// route returns each leader's lanes.
func (s sending) route(ctx context.Context) map[int32][]*lane {
	var topics []events.Topic
	for _, r := range s.records {
		if !slices.Contains(topics, r.Topic) {
			topics = append(topics, r.Topic)
		}
	}
	layouts, err := s.client.layouts(ctx, topics)
	slots := map[events.Topic]Slots{}
	for topic, l := range layouts {
		slots[topic] = NewSlots(len(l.leaders))
	}
	lanes, byLeader := map[events.Partition]*lane{}, map[int32][]*lane{}
	for i, r := range s.records {
		if s.receipts[i].Err = errors.Join(err, layouts[r.Topic].err); s.receipts[i].Err != nil {
			continue
		}
		partition := events.Partition{Topic: r.Topic, Index: slots[r.Topic].Of(r.Key)}
		if lanes[partition] == nil {
			lanes[partition] = &lane{Partition: partition, maxCount: len(s.records)}
			leader := layouts[r.Topic].leaders[partition.Index]
			byLeader[leader] = append(byLeader[leader], lanes[partition])
		}
		lanes[partition].queue = append(lanes[partition].queue, i)
	}
	return byLeader
}

// send makes one request, with the next batch of each lane.
func (s sending) send(ctx context.Context, lanes []*lane) {
	const allReplicas = -1 // the default is no acknowledgement at all
	request := &produce.Request{Acks: allReplicas, Timeout: int32((RequestTimeout - time.Second).Milliseconds())}
	for _, l := range lanes {
		at := slices.IndexFunc(request.Topics, func(t produce.RequestTopic) bool { return t.Topic == string(l.Topic) })
		if at < 0 {
			at, request.Topics = len(request.Topics), append(request.Topics, produce.RequestTopic{Topic: string(l.Topic)})
		}
		request.Topics[at].Partitions = append(request.Topics[at].Partitions, produce.RequestPartition{Partition: l.Index, RecordSet: s.nextBatch(l)})
	}
	answers := map[events.Partition]produce.ResponsePartition{}
	response, err := roundTrip[*produce.Response](ctx, s.client, request)
	if err == nil {
		err = errNoAnswer
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				answers[events.Partition{Topic: events.Topic(topic.Topic), Index: p.Partition}] = p
			}
		}
	}
	for _, l := range lanes {
		if answer, ok := answers[l.Partition]; ok {
			err := topicError(l.Topic, answer.ErrorCode)
			s.settle(l, Receipt{Partition: l.Index, Offset: answer.BaseOffset, Err: err, Refused: refused(err)})
		} else {
			s.settle(l, Receipt{Err: err})
		}
	}
}

// nextBatch builds the records afresh, since a request that is sent again sends nothing.
func (s sending) nextBatch(l *lane) protocol.RecordSet {
	var batch []protocol.Record
	size, now := 0, time.Now()
	for _, i := range l.queue[:min(len(l.queue), l.maxCount)] {
		r := s.records[i]
		if size += r.Size(); size > events.MaxRecordBytes && len(batch) > 0 {
			break
		}
		headers := make([]protocol.Header, len(r.Headers))
		for j, h := range r.Headers {
			headers[j] = protocol.Header(h)
		}
		batch = append(batch, protocol.Record{Time: now, Key: protocol.NewBytes(r.Key), Value: protocol.NewBytes(r.Value), Headers: headers})
	}
	l.inFlight = len(batch)
	return protocol.RecordSet{Records: protocol.NewRecordReader(batch...)}
}

func (s sending) settle(l *lane, first Receipt) {
	switch {
	case first.Err == nil:
		for n, i := range l.queue[:l.inFlight] {
			s.receipts[i] = Receipt{Partition: l.Index, Offset: first.Offset + int64(n)}
		}
		l.queue = l.queue[l.inFlight:]
	case first.Refused && l.inFlight > 1:
		l.maxCount = l.inFlight / 2
	case first.Refused:
		culprit := l.queue[0] // later records of its key share its fate, to stay behind it
		l.queue = slices.DeleteFunc(l.queue, func(i int) bool {
			same := slices.Equal(s.records[i].Key, s.records[culprit].Key)
			if same {
				s.receipts[i] = first
			}
			return same
		})
		l.maxCount = len(l.queue)
	default:
		for _, i := range l.queue {
			s.receipts[i] = first
		}
		l.queue = nil
	}
}
