package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/control"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Feed is one topic on its way into one consumer. The topic lacks the deployment's prefix.
type Feed struct {
	Consumer string
	Topic    events.Topic
}

// Flow is how a feed stands.
type Flow struct {
	Feed
	// Read is the sum of the checkpoints, so two readings give a rate.
	Read int64
	// Lag is nil if the brokers could not be asked.
	Lag                 *int64
	Parked, DeadLetters int64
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

// Flows measures every feed. With an Incomplete it returns those that it could read.
func (o *Ops) Flows(ctx context.Context) (all []Flow, err error) {
	type failures struct {
		Topic        events.Topic
		Parked, Dead int64
	}
	asking, cancel := context.WithTimeout(ctx, 4*time.Second)
	defer cancel()
	err = o.eachService(ctx, "", func(s service) error {
		failed, err := pg.Select[failures](ctx, s.db, `SELECT topic, coalesce(p.count, 0), coalesce(d.count, 0) FROM unnest($1::text[]) WITH ORDINALITY AS t (topic, n)
			LEFT JOIN (SELECT topic, count(*) FROM parked GROUP BY 1) AS p USING (topic)
			LEFT JOIN (SELECT topic, count(*) FROM dead_letters WHERE status = 'PENDING' GROUP BY 1) AS d USING (topic) ORDER BY n`, pg.Strings(s.Topics()))
		if err != nil {
			return err
		}
		r, unasked := o.read(asking, Scope{Consumer: s.Name}) // Status tells why
		for _, f := range failed {
			flow := Flow{Feed: o.feed(s, f.Topic), Parked: f.Parked, DeadLetters: f.Dead}
			if unasked == nil {
				logs := slices.DeleteFunc(slices.Clone(r.logs), func(log kafka.Range) bool { return log.Topic != f.Topic })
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
