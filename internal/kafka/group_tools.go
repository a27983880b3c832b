package kafka

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/segmentio/kafka-go"

	"github.com/rondo/rondo/events"
)

// GroupTopics returns the topics that a group has committed offsets on, sorted.
func (c *Client) GroupTopics(ctx context.Context, group string) ([]events.Topic, error) {
	offsets, err := c.GroupOffsets(ctx, group, nil) // asking for none is asking for all
	topics := map[events.Topic]bool{}
	for p := range offsets {
		topics[p.Topic] = true
	}
	return slices.Sorted(maps.Keys(topics)), err
}

// DeleteGroup removes a group and its offsets, if it exists. The broker refuses if it has members.
func (c *Client) DeleteGroup(ctx context.Context, group string) error {
	response, err := c.api.DeleteGroups(ctx, &kafka.DeleteGroupsRequest{GroupIDs: []string{group}})
	if err == nil {
		err = response.Errors[group]
	}
	if err != nil && !errors.Is(err, kafka.GroupIdNotFound) {
		return fmt.Errorf("delete group %s: %w", group, err)
	}
	return nil
}

// Groups returns the consumer groups that this client may see.
func (c *Client) Groups(ctx context.Context) (all []string, _ error) {
	response, err := c.api.ListGroups(ctx, &kafka.ListGroupsRequest{})
	if err == nil {
		err = response.Error
	}
	if err != nil {
		return nil, fmt.Errorf("list the consumer groups: %w", err)
	}
	for _, group := range response.Groups {
		all = append(all, group.GroupID)
	}
	return all, nil
}
