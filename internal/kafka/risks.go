package kafka

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/text"
)

const (
	minInSync       = "min.insync.replicas"
	uncleanElection = "unclean.leader.election.enable"
	cleanupPolicy   = "cleanup.policy"
	retentionTime   = "retention.ms"
	retentionSize   = "retention.bytes"
	maxMessage      = "max.message.bytes"
)

var riskySettings = []string{minInSync, uncleanElection, cleanupPolicy, retentionTime, retentionSize, maxMessage}

// Safety is how well a topic keeps what is written to it.
type Safety struct {
	Topic    events.Topic
	Replicas int
	// MinInSync is how many replicas a write needs, or 0 if that was not shown.
	MinInSync int
	Risks     []Risk
	// Unseen says which settings could not be read, and why. It is empty if all were.
	Unseen string
}

// Risk is a topic's setting that can lose data or refuse it.
type Risk struct {
	Setting, Value string
	// Harm ends the sentence "This setting …".
	Harm string
	// Safe is a value that does none.
	Safe string
}

func (r Risk) String() string { return r.Setting + "=" + r.Value + " " + r.Harm }

// Safeties reads the settings of topics that exist.
func (c *Client) Safeties(ctx context.Context, topics []events.Topic) ([]Safety, error) {
	layouts, err := c.layouts(ctx, topics)
	if err != nil {
		return nil, err
	}
	request := &kafka.DescribeConfigsRequest{}
	for _, topic := range topics {
		request.Resources = append(request.Resources, kafka.DescribeConfigRequestResource{
			ResourceType: kafka.ResourceTypeTopic, ResourceName: string(topic), ConfigNames: riskySettings,
		})
	}
	response, err := c.api.DescribeConfigs(ctx, request)
	if err != nil {
		return nil, err
	}
	described := map[events.Topic]kafka.DescribeConfigResponseResource{}
	for _, resource := range response.Resources {
		described[events.Topic(resource.ResourceName)] = resource
	}
	var all []Safety
	for _, topic := range topics {
		all = append(all, safetyOf(topic, layouts[topic].replicas, described[topic]))
	}
	return all, nil
}

func safetyOf(topic events.Topic, replicas int, described kafka.DescribeConfigResponseResource) Safety {
	s := Safety{Topic: topic, Replicas: replicas}
	if described.Error != nil {
		s.Unseen = "could not see its settings: " + described.Error.Error()
		return s
	}
	hidden := slices.Clone(riskySettings)
	for _, entry := range described.ConfigEntries {
		name, value := entry.ConfigName, entry.ConfigValue
		if value == "" {
			continue
		}
		hidden = slices.DeleteFunc(hidden, func(other string) bool { return other == name })
		if name == minInSync {
			s.MinInSync, _ = strconv.Atoi(value) // 0 says that it is not known
		}
		if name == retentionTime && strings.HasSuffix(string(topic), "."+string(events.DeadLetters)) {
			continue // the tables keep every letter
		}
		if name == retentionSize && topic.IsMarkers() {
			continue
		}
		if harm, safe := harmOf(name, value, replicas); harm != "" {
			s.Risks = append(s.Risks, Risk{Setting: name, Value: value, Harm: harm, Safe: safe})
		}
	}
	if len(hidden) > 0 {
		s.Unseen = "could not see " + text.Join(hidden) + ", which the brokers do not show"
	}
	return s
}

func harmOf(name, value string, replicas int) (harm, safe string) {
	number, _ := strconv.ParseInt(value, 10, 64)
	switch {
	case name == minInSync && number > int64(replicas):
		return "is more than its replicas, so brokers may refuse every message", strconv.Itoa(min(2, replicas))
	case name == minInSync && number < 2 && replicas > 1:
		return "acknowledges messages that only one broker has", "2"
	case name == uncleanElection && value == "true":
		return "lets a broker that lacks acknowledged messages become leader", "false"
	case name == cleanupPolicy && strings.Contains(value, "compact"):
		return "keeps only the last message of each order", "delete"
	case name == retentionTime && number >= 0 && number < (24*time.Hour).Milliseconds():
		return "deletes messages within a day, read or not", fmt.Sprint((7 * 24 * time.Hour).Milliseconds())
	case name == retentionSize && number >= 0:
		return "deletes messages under a backlog, read or not", "-1"
	case name == maxMessage && number < events.MaxRecordBytes:
		return "refuses the largest orders", "1048588" // Kafka's default
	}
	return "", ""
}

// OneReplica is the harm of a topic that has no more.
const OneReplica = "one replica, so losing its broker's disk loses messages"

// Risks describes the settings of topics that can lose data, and those that could not be seen.
func (c *Client) Risks(ctx context.Context, topics []events.Topic) ([]string, error) {
	all, err := c.Safeties(ctx, topics)
	var lines []string
	for _, s := range all {
		if s.Replicas < 2 {
			lines = append(lines, fmt.Sprint(s.Topic, ": ", OneReplica))
		}
		for _, risk := range s.Risks {
			lines = append(lines, fmt.Sprint(s.Topic, ": ", risk))
		}
		if s.Unseen != "" {
			lines = append(lines, fmt.Sprint(s.Topic, ": ", s.Unseen))
		}
	}
	return lines, err
}
