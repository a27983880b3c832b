package kafka

import (
	"cmp"
	"context"

	"github.com/segmentio/kafka-go/protocol/metadata"
)

// ClusterID returns the id that the cluster last gave for itself.
func (c *Client) ClusterID(ctx context.Context) (string, error) {
	response, err := roundTrip[*metadata.Response](ctx, c, &metadata.Request{TopicNames: []string{}})
	if err != nil {
		return "", err
	}
	return cmp.Or(response.ClusterID, "(no id)"), nil
}
