package dlq

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/foreign"
	"github.com/rondo/rondo/cmd/rondo/internal/jq"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

func (t Tail) follow(ctx context.Context, client *kafka.Client, from kafka.Positions) error {
	group, ctx := errgroup.WithContext(ctx)
	fetched := make(chan []kafka.Chunk)
	group.Go(func() error {
		defer close(fetched)
		return client.Follow(ctx, from, fetched, t.OnOutage)
	})
	group.Go(func() error {
		for chunks := range fetched {
			for _, chunk := range chunks {
				if err := t.visitAll(chunk.Records); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return group.Wait()
}

// Tail says what to read of a dead-letter topic, and whom to tell.
type Tail struct {
	// Topic is ours unless it is set.
	Topic events.Topic
	// Last is how many of the newest records that match to start with; 0 means all.
	Last int
	// These choose records. Where is a jq test of the payload.
	Consumer, Key, Where string
	Since, Until         time.Time
	// Follow goes on with new records until the context ends, and tells OnOutage of errors that it rides out.
	Follow   bool
	Visit    func(DeadRecord) error
	OnOutage func(error)

	test *jq.Runner
}

// DeadRecord is a record of a dead-letter topic, and what its headers say.
type DeadRecord struct {
	Record
	Failure foreign.Failure
}

// MarshalJSON adds the failure to the record's fields.
func (d DeadRecord) MarshalJSON() ([]byte, error) {
	return admin.JoinObjects(d.Record, map[string]foreign.Failure{"failure": d.Failure})
}

// Tail reads a dead-letter topic. It needs no database.
func (l Letters) Tail(ctx context.Context, t Tail) error {
	client, err := l.Deployment.Client()
	if err != nil {
		return err
	}
	if t.Where != "" {
		if t.test, err = startJQ(ctx, "--where", t.Where); err != nil {
			return err
		}
		defer t.test.Close()
	}
	topic := cmp.Or(t.Topic, events.DeadLetters)
	logs, err := client.Logs(ctx, topic.In(l.Deployment.Settings.TopicPrefix))
	if errors.Is(err, kafka.ErrNoTopic) && t.Topic != "" && !topic.IsExact() { // reading it harms nothing
		logs, err = client.Logs(ctx, topic)
	}
	if err != nil {
		return err
	}
	if err := t.past(ctx, client, logs); err != nil || !t.Follow {
		return err
	}
	ends := kafka.Positions{}
	for _, log := range logs {
		ends[log.Partition] = kafka.Position{Offset: log.To, Epoch: kafka.NoEpoch}
	}
	if err := t.follow(ctx, client, ends); ctx.Err() == nil {
		return err
	}
	return nil
}

func (t Tail) matching(records []events.Record) (all []DeadRecord, _ error) {
	for _, r := range records {
		d := DeadRecord{Record(r), foreign.Read(r.Headers)}
		inTime := !r.Time.Before(t.Since) && (t.Until.IsZero() || r.Time.Before(t.Until))
		if inTime && cmp.Or(t.Consumer, d.Failure.Consumer) == d.Failure.Consumer && (control.Replay{Key: text.Key(t.Key)}).Covers(r) {
			all = append(all, d)
		}
	}
	if t.test == nil || len(all) == 0 {
		return all, nil
	}
	results, err := t.test.Test(pg.Column(all, func(d DeadRecord) []byte {
		return payloadOf(admin.Consumer{}, deadletter.Body{Record: events.Record(d.Record)}).Value
	}))
	passed := all[:0]
	for i, r := range results {
		if r.True {
			passed = append(passed, all[i])
		}
	}
	return passed, err
}

func (t Tail) visitAll(records []events.Record) error {
	found, err := t.matching(records)
	for i := 0; err == nil && i < len(found); i++ {
		err = t.Visit(found[i])
	}
	return err
}

func (t Tail) past(ctx context.Context, client *kafka.Client, logs []kafka.Range) error {
	if t.Last == 0 {
		return client.Scan(ctx, logs, func(chunk kafka.Chunk) error { return t.visitAll(chunk.Records) })
	}
	ends := slices.Clone(logs)
	for i, log := range logs {
		if t.Consumer+t.Key+t.Where == "" && t.Until.IsZero() { // or a match may be anywhere
			ends[i].From = max(log.From, log.To-int64(t.Last))
		}
	}
	var recent []DeadRecord
	err := client.Scan(ctx, ends, func(chunk kafka.Chunk) error {
		found, err := t.matching(chunk.Records)
		recent = append(recent, found...)
		slices.SortStableFunc(recent, func(a, b DeadRecord) int { return a.Time.Compare(b.Time) })
		recent = slices.Clone(recent[max(0, len(recent)-t.Last):])
		return err
	})
	for i := 0; err == nil && i < len(recent); i++ {
		err = t.Visit(recent[i])
	}
	return err
}

// TopicCause is the records of a dead-letter topic that failed alike.
type TopicCause struct {
	Framework string       `json:"framework"`
	Consumer  string       `json:"consumer"`
	Topic     events.Topic `json:"topic"`
	Class     string       `json:"error_class"`
	Error     string       `json:"error"`
	Example   string       `json:"example"`
	Records   int64        `json:"records"`
	Oldest    time.Time    `json:"oldest"`
}

// TopicCauses groups all the records that a tail would find, the largest group first.
func (l Letters) TopicCauses(ctx context.Context, t Tail) (all []TopicCause, _ error) {
	places := map[TopicCause]int{}
	t.Last, t.Follow, t.Visit = 0, false, func(d DeadRecord) error {
		f := d.Failure
		cause := TopicCause{Framework: f.Framework, Consumer: f.Consumer, Topic: f.Topic, Class: f.Class, Error: deadletter.CauseOf(f.Error)}
		if _, known := places[cause]; !known {
			places[cause] = len(all)
			all = append(all, cause)
		}
		c := &all[places[cause]]
		if c.Records++; c.Records == 1 || d.Time.Before(c.Oldest) {
			c.Oldest, c.Example = d.Time.UTC(), f.Error
		}
		return nil
	}
	err := l.Tail(ctx, t)
	slices.SortStableFunc(all, func(a, b TopicCause) int { return cmp.Compare(b.Records, a.Records) })
	return all, err
}
