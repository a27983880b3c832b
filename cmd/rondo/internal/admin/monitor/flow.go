package monitor

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/store/calls"
)

// Feed is one topic on its way into one consumer. The topic lacks the deployment's prefix, or is exact.
type Feed struct {
	Consumer string
	Topic    events.Topic
}

// Outward reports whether the feed stands for the consumer's calls to other systems.
func (f Feed) Outward() bool { return f.Topic == calls.Topic }

// Flow is how a feed stands.
type Flow struct {
	Feed
	// Sender is the first other consumer that publishes the topic. It is empty if none says so.
	Sender string
	// Types are those that the consumer handles on the topic.
	Types []events.Type
	// Read is the sum of the checkpoints, so two readings give a rate.
	Read int64
	// Lag is nil if the brokers could not be asked.
	Lag *int64
	// Calls counts those that have not ended, and only on an outward feed.
	Calls, Retrying, DeadLetters int64
}

func (m Monitor) feed(c admin.Consumer, topic events.Topic) Feed {
	if topic != calls.Topic {
		topic = m.Deployment.ShortName(topic)
	}
	return Feed{Consumer: c.Name, Topic: topic}
}

// Feeds returns what every consumer reads.
func (m Monitor) Feeds(ctx context.Context) ([]Feed, error) {
	var all []Feed
	err := m.Deployment.Each(ctx, "", func(c admin.Consumer) error {
		for _, topic := range c.Topics() {
			all = append(all, m.feed(c, topic))
		}
		return nil
	})
	return all, err
}

// Flows measures the feeds and the calls of every consumer in use. With an
// Incomplete it returns those that it could read.
func (m Monitor) Flows(ctx context.Context) ([]Flow, error) {
	var all []Flow
	var consumers []admin.Consumer
	var unasked error // once the brokers have hung, they are not waited for again
	err := m.Deployment.EachParticipant(ctx, "", func(c admin.Consumer) error {
		consumers = append(consumers, c)
		if c.Unused() {
			return nil
		}
		b, err := backlogOf(ctx, c)
		if err != nil {
			return err
		}
		var r admin.Reading
		if !errors.Is(unasked, context.DeadlineExceeded) {
			r, unasked = m.Deployment.CurrentLogs(ctx, c) // Status tells why
		}
		for _, topic := range c.Topics() {
			flow := Flow{
				Feed: m.feed(c, topic), Types: typesOn(c, topic), Retrying: b.parked[topic], DeadLetters: b.dead[topic],
			}
			if unasked == nil {
				own := r.Only(topic)
				flow.Lag, flow.Read = new(own.Lag()), own.CheckpointSum()
			}
			all = append(all, flow)
		}
		all = append(all, Flow{
			Feed: m.feed(c, calls.Topic), Lag: new(int64),
			Calls: b.openCalls, Retrying: b.failedCalls, DeadLetters: b.dead[calls.Topic],
		})
		return nil
	})
	for i, flow := range all {
		all[i].Sender = senderOf(flow.Feed, consumers)
	}
	return all, err
}

func typesOn(c admin.Consumer, topic events.Topic) (types []events.Type) {
	for _, kind := range c.Kinds {
		if kind.Topic == topic && kind.Type != "" {
			types = append(types, kind.Type)
		}
	}
	return types
}

func senderOf(feed Feed, consumers []admin.Consumer) string {
	for _, c := range consumers {
		if c.Name != feed.Consumer && slices.Contains(c.Publishes, feed.Topic) {
			return c.Name
		}
	}
	return ""
}

// backlog is what waits in one consumer's tables.
type backlog struct {
	parked, dead           map[events.Topic]int64
	openCalls, failedCalls int64
}

func backlogOf(ctx context.Context, c admin.Consumer) (backlog, error) {
	if c.IsExternal() {
		return backlog{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, admin.CountPatience)
	defer cancel()
	return admin.Fetch(ctx, c.Schema, "count its queues", readBacklog)
}

func readBacklog(ctx context.Context, tx pgx.Tx) (b backlog, err error) {
	if b.parked, err = parked.CountByTopic(ctx, tx); err != nil {
		return b, err
	}
	if b.dead, err = deadletter.PendingByTopic(ctx, tx); err != nil {
		return b, err
	}
	b.openCalls, b.failedCalls, err = calls.CountOpen(ctx, tx)
	return b, err
}
