package kafka

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/rondo/rondo/events"
)

// IsHangUp reports whether err says that a broker ended the connection in place of an answer.
func IsHangUp(err error) bool { return errors.Is(err, errClosed) }

// Broker is what one broker says when it is asked on a new connection.
type Broker struct {
	Cluster string
	// Advertised holds the address that the cluster gives out for each of its brokers, by id.
	Advertised map[int32]string
	// Lacks names the requests that it takes in no version that Rondo makes.
	Lacks []string
	// Certificate is nil without TLS.
	Certificate *x509.Certificate
}

// versionsUsed are the versions in which workers can make each request.
var versionsUsed = []struct {
	api kmsg.Key
	versionRange
}{
	{kmsg.Produce, versionRange{3, 8}},
	{kmsg.Fetch, versionRange{4, 11}},
	{kmsg.ListOffsets, versionRange{2, 5}},
	{kmsg.Metadata, versionRange{2, 8}},
	{kmsg.OffsetCommit, versionRange{2, 2}},
	{kmsg.OffsetFetch, versionRange{1, 1}},
	{kmsg.FindCoordinator, versionRange{0, 0}},
	{kmsg.JoinGroup, versionRange{1, 2}},
	{kmsg.Heartbeat, versionRange{0, 0}},
	{kmsg.LeaveGroup, versionRange{0, 0}},
	{kmsg.SyncGroup, versionRange{0, 0}},
}

// Visit connects to one address as a worker would, and asks about the cluster.
func (c *Client) Visit(ctx context.Context, address string) (Broker, error) {
	session, err := c.connector.open(ctx, address)
	if err != nil {
		return Broker{}, err
	}
	defer session.conn.Close()
	conn, err := c.connector.greet(ctx, session.conn, address)
	if err != nil {
		return Broker{}, err
	}
	cluster, err := ask[*kmsg.MetadataResponse](ctx, conn, &kmsg.MetadataRequest{Version: 8, Topics: []kmsg.MetadataRequestTopic{}})
	if err != nil {
		return Broker{}, err
	}
	b := Broker{Advertised: map[int32]string{}}
	if cluster.ClusterID != nil {
		b.Cluster = *cluster.ClusterID
	}
	for _, broker := range cluster.Brokers {
		b.Advertised[broker.NodeID] = addressOf(broker.Host, broker.Port)
	}
	for _, used := range versionsUsed {
		taken, known := conn.versions[used.api]
		if !known || taken.max < used.min || taken.min > used.max {
			b.Lacks = append(b.Lacks, used.api.Name())
		}
	}
	if secured, ok := session.conn.(*tls.Conn); ok {
		b.Certificate = secured.ConnectionState().PeerCertificates[0]
	}
	return b, nil
}

// Rights is what a broker says that this client may do with a topic or a group.
type Rights struct {
	// Known is false if it does not say.
	Known       bool
	Read, Write bool
}

func rightsOf(operations int32) Rights {
	if operations == math.MinInt32 {
		return Rights{}
	}
	may := func(operation kmsg.ACLOperation) bool { return operations&(1<<operation) != 0 }
	return Rights{Known: true, Read: may(kmsg.ACLOperationRead), Write: may(kmsg.ACLOperationWrite)}
}

// TopicState is a topic as this client finds it.
type TopicState struct {
	Topic  events.Topic
	Rights Rights
	// Err is ErrNoTopic if it is missing.
	Err error
	// Partitions is 0 if it is missing, or hidden from this client.
	Partitions, Leaderless int
	// FewestInSync is the least number of replicas that a partition has in sync.
	FewestInSync int
}

// TopicStates asks the broker at an address about topics. It creates none.
func (c *Client) TopicStates(ctx context.Context, address string, topics []events.Topic) ([]TopicState, error) {
	request := &kmsg.MetadataRequest{Version: 8, IncludeTopicAuthorizedOperations: true, Topics: []kmsg.MetadataRequestTopic{}}
	for _, topic := range topics {
		request.Topics = append(request.Topics, kmsg.MetadataRequestTopic{Topic: new(string(topic))})
	}
	response, err := askAt[*kmsg.MetadataResponse](ctx, c, address, request)
	if err != nil {
		return nil, err
	}
	var states []TopicState
	for _, topic := range response.Topics {
		s := TopicState{Topic: events.Topic(*topic.Topic), Partitions: len(topic.Partitions), Rights: Rights{Known: true}}
		if kafka.Error(topic.ErrorCode) != kafka.TopicAuthorizationFailed {
			s.Rights = rightsOf(topic.AuthorizedOperations)
			s.Err = topicError(s.Topic, topic.ErrorCode)
		}
		for i, p := range topic.Partitions {
			if p.Leader < 0 {
				s.Leaderless++
			}
			if i == 0 || len(p.ISR) < s.FewestInSync {
				s.FewestInSync = len(p.ISR)
			}
		}
		states = append(states, s)
	}
	return states, nil
}

// GroupRights asks, by way of the broker at an address, what this client may do with a group. It does not join it.
func (c *Client) GroupRights(ctx context.Context, address, group string) (Rights, error) {
	giveUp := time.Now().Add(RequestTimeout)
	for {
		rights, err := c.groupRights(ctx, address, group)
		if errors.Is(err, kafka.GroupAuthorizationFailed) {
			return Rights{Known: true}, nil
		}
		refusal, refused := errors.AsType[kafka.Error](err) // a new cluster has no coordinator at first
		if !refused || !refusal.Temporary() || time.Now().After(giveUp) {
			return rights, err
		}
		if err := sleep(ctx, 200*time.Millisecond); err != nil {
			return Rights{}, err
		}
	}
}

func (c *Client) groupRights(ctx context.Context, address, group string) (Rights, error) {
	found, err := askAt[*kmsg.FindCoordinatorResponse](ctx, c, address, &kmsg.FindCoordinatorRequest{CoordinatorKey: group})
	if err != nil {
		return Rights{}, err
	}
	if err := codeError(found.ErrorCode); err != nil {
		return Rights{}, err
	}
	request := &kmsg.DescribeGroupsRequest{Version: 4, Groups: []string{group}, IncludeAuthorizedOperations: true}
	described, err := askAt[*kmsg.DescribeGroupsResponse](ctx, c, addressOf(found.Host, found.Port), request)
	if err != nil {
		return Rights{}, err
	}
	if len(described.Groups) == 0 {
		return Rights{}, fmt.Errorf("the broker's answer left out group %s", group)
	}
	return rightsOf(described.Groups[0].AuthorizedOperations), codeError(described.Groups[0].ErrorCode)
}
