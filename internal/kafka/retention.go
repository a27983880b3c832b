package kafka

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/rondo/rondo/events"
)

// Retention is how long a topic keeps a record.
type Retention struct {
	Topic events.Topic
	// Forever is true if age alone never drops one.
	Forever bool
	// Period is retention.ms. Kafka drops whole segments, so a record can stay longer by Segment.
	Period, Segment time.Duration
}

// Retentions reads those of some topics.
func (c *Client) Retentions(ctx context.Context, topics []events.Topic) (all []Retention, _ error) {
	request := &kafka.DescribeConfigsRequest{}
	for _, topic := range topics {
		request.Resources = append(request.Resources, kafka.DescribeConfigRequestResource{
			ResourceType: kafka.ResourceTypeTopic,
			ResourceName: string(topic),
			ConfigNames:  []string{"cleanup.policy", "retention.ms", "segment.ms"},
		})
	}
	response, err := c.api.DescribeConfigs(ctx, request)
	if err != nil {
		return nil, fmt.Errorf("read the topics' retention: %w", err)
	}
	for _, topic := range response.Resources {
		settings := map[string]string{}
		for _, entry := range topic.ConfigEntries {
			settings[entry.ConfigName] = entry.ConfigValue
		}
		if topic.Error != nil || settings["retention.ms"] == "" {
			err = errors.Join(err, fmt.Errorf("the brokers do not tell the retention of %s", topic.ResourceName), topic.Error)
			continue
		}
		period, expires := milliseconds(settings["retention.ms"])
		segment, _ := milliseconds(settings["segment.ms"])
		deletes := strings.Contains(settings["cleanup.policy"], "delete")
		all = append(all, Retention{
			Topic: events.Topic(topic.ResourceName), Forever: !expires || !deletes, Period: period, Segment: segment,
		})
	}
	return all, err
}

// milliseconds is not finite for -1, or for a number so large that it is meant as that.
func milliseconds(setting string) (_ time.Duration, finite bool) {
	n, err := strconv.ParseInt(setting, 10, 64)
	if err != nil || n < 0 || n > math.MaxInt64/int64(time.Millisecond) {
		return 0, false
	}
	return time.Duration(n) * time.Millisecond, true
}

// SetRetention has a topic drop its records after a period, and reports whether that is a change.
// It needs the right to alter the topic only if it is.
func (c *Client) SetRetention(ctx context.Context, topic events.Topic, period time.Duration) (changed bool, _ error) {
	now, err := c.Retentions(ctx, []events.Topic{topic})
	if err == nil && len(now) == 1 && now[0].Period == period {
		return false, nil
	}
	response, err := c.api.IncrementalAlterConfigs(ctx, &kafka.IncrementalAlterConfigsRequest{
		Resources: []kafka.IncrementalAlterConfigsRequestResource{{
			ResourceType: kafka.ResourceTypeTopic,
			ResourceName: string(topic),
			Configs: []kafka.IncrementalAlterConfigsRequestConfig{{
				Name: "retention.ms", Value: strconv.FormatInt(period.Milliseconds(), 10), ConfigOperation: kafka.ConfigOperationSet,
			}},
		}},
	})
	if err == nil {
		for _, resource := range response.Resources {
			err = errors.Join(err, resource.Error)
		}
	}
	if err != nil {
		return false, fmt.Errorf("set the retention of %s: %w", topic, err)
	}
	return true, nil
}
