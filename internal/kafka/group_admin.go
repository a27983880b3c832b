package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/describegroups"

	"github.com/rondo/rondo/events"
)

// GroupIsEmpty goes by the group's state, as the library cannot count Java members.
func (c *Client) GroupIsEmpty(ctx context.Context, group string) (bool, error) {
	described, err := c.describeGroup(ctx, group)
	return described.GroupState == "Empty" || described.GroupState == "Dead", err
}

// HasExpelled is true only if the brokers say that a session's member is no longer in its group.
func (c *Client) HasExpelled(ctx context.Context, s Session) bool {
	described, err := c.describeGroup(ctx, s.generation.GroupID)
	isOurs := func(m describegroups.ResponseGroupMember) bool { return m.MemberID == s.generation.MemberID }
	return err == nil && !slices.ContainsFunc(described.Members, isOurs)
}

func (c *Client) describeGroup(ctx context.Context, group string) (none describegroups.ResponseGroup, _ error) {
	request := &describegroups.Request{Groups: []string{group}}
	response, err := roundTrip[*describegroups.Response](ctx, c, request)
	if err != nil {
		return none, err
	}
	described := response.Groups[0]
	switch code := kafka.Error(described.ErrorCode); code {
	case 0:
		return described, nil
	case kafka.GroupIdNotFound:
		return describegroups.ResponseGroup{GroupState: "Dead"}, nil
	default:
		return none, fmt.Errorf("group %s: %w", group, code)
	}
}

// GroupOffsets returns the committed offsets of those logs that have one.
func (c *Client) GroupOffsets(ctx context.Context, group string, logs []Range) (Offsets, error) {
	request := &kafka.OffsetFetchRequest{GroupID: group, Topics: map[string][]int{}}
	for _, log := range logs {
		request.Topics[string(log.Topic)] = append(request.Topics[string(log.Topic)], int(log.Index))
	}
	response, err := c.api.OffsetFetch(ctx, request)
	if err == nil && !errors.Is(response.Error, kafka.GroupIdNotFound) { // a group that has never run has no offsets
		err = response.Error
	}
	if err != nil {
		return nil, fmt.Errorf("group %s: %w", group, err)
	}
	found := Offsets{}
	for topic, partitions := range response.Topics {
		for _, p := range partitions {
			if p.Error != nil {
				return nil, fmt.Errorf("group %s: %w", group, p.Error)
			}
			if p.CommittedOffset >= 0 {
				found[events.Partition{Topic: events.Topic(topic), Index: int32(p.Partition)}] = p.CommittedOffset
			}
		}
	}
	return found, nil
}

// SetGroupOffsets moves an empty group. The broker refuses if it has members.
func (c *Client) SetGroupOffsets(ctx context.Context, group string, offsets Offsets) error {
	const noMember = -1
	request := &kafka.OffsetCommitRequest{
		GroupID:      group,
		GenerationID: noMember,
		Topics:       map[string][]kafka.OffsetCommit{},
	}
	for p, offset := range offsets {
		commit := kafka.OffsetCommit{Partition: int(p.Index), Offset: offset}
		request.Topics[string(p.Topic)] = append(request.Topics[string(p.Topic)], commit)
	}
	response, err := c.api.OffsetCommit(ctx, request)
	if err != nil {
		return fmt.Errorf("group %s: %w", group, err)
	}
	for _, partitions := range response.Topics {
		for _, p := range partitions {
			if p.Error != nil {
				return fmt.Errorf("group %s: %w", group, p.Error)
			}
		}
	}
	return nil
}

// AwaitEmpty waits for a group's members to leave, for as long as a dead one can take to expire.
func (c *Client) AwaitEmpty(ctx context.Context, group string) error {
	giveUp := time.Now().Add(20 * time.Second)
	for {
		empty, err := c.GroupIsEmpty(ctx, group)
		if empty {
			return nil
		}
		if time.Now().After(giveUp) {
			return cmp.Or(err, fmt.Errorf("group %s still has members", group))
		}
		if err := sleep(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
}
