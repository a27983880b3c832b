package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
)

// Feed is one topic on its way into one consumer. The topic lacks the deployment's prefix.
type Feed struct {
	Consumer string
	Topic    events.Topic
}

// Outward reports whether the feed stands for the consumer's calls to other systems.
func (f Feed) Outward() bool { return f.Topic == calls.Topic }

// Flow is how a feed stands.
type Flow struct {
	Feed
	// Read is the sum of the checkpoints, so two readings give a rate.
	Read int64
	// Lag is nil if the brokers could not be asked.
	Lag *int64
	// Calls counts those that have not ended, and only on an outward feed.
	Calls, Retrying, DeadLetters int64
}

func (o *Ops) feed(s service, topic events.Topic) Feed {
	return Feed{s.Name, events.Topic(strings.TrimPrefix(string(topic), o.Settings.TopicPrefix+"."))}
}

// Feeds returns what every consumer reads.
func (o *Ops) Feeds(ctx context.Context) (all []Feed, err error) {
	err = o.eachService(ctx, "", func(s service) error {
		all = append(all, pg.Column(s.Topics(), func(topic events.Topic) Feed { return o.feed(s, topic) })...)
		return nil
	})
	return all, err
}

// Flows measures the feeds and the calls of every consumer in use. With an Incomplete it returns those that it could read.
func (o *Ops) Flows(ctx context.Context) (all []Flow, err error) {
	type counts struct {
		Topic                 events.Topic
		Calls, Retrying, Dead int64
	}
	asking, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	err = o.eachService(ctx, "", func(s service) error {
		if s.Unused() {
			return nil
		}
		rows, err := pg.Select[counts](ctx, s.db, `SELECT topic, coalesce(calls, 0), coalesce(retrying, 0), coalesce(dead, 0)
			FROM unnest($1::text[] || $2::text) WITH ORDINALITY AS t (topic, n)
			LEFT JOIN (SELECT topic, 0 AS calls, count(*) AS retrying FROM parked GROUP BY 1
				UNION ALL SELECT $2, count(*), count(*) FILTER (WHERE last_error <> '') FROM calls) AS p USING (topic)
			LEFT JOIN (SELECT topic, count(*) AS dead FROM dead_letters WHERE status = 'PENDING' GROUP BY 1) AS d USING (topic)
			ORDER BY n`, pg.Strings(s.Topics()), calls.Topic)
		if err != nil {
			return err
		}
		r, unasked := o.read(asking, Scope{Consumer: s.Name}) // Status tells why
		for _, row := range rows {
			flow := Flow{Feed: o.feed(s, row.Topic), Calls: row.Calls, Retrying: row.Retrying, DeadLetters: row.Dead}
			if unasked == nil || flow.Outward() {
				logs := slices.DeleteFunc(slices.Clone(r.logs), func(log kafka.Range) bool { return log.Topic != row.Topic })
				flow.Lag = new(control.Lag(logs, r.checkpoints))
				for _, log := range logs {
					flow.Read += r.checkpoints[log.Partition]
				}
			}
			all = append(all, flow)
		}
		return nil
	})
	return all, err
}
