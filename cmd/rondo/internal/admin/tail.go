package admin

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
)

// Tail says what to read of the dead-letter topic, and whom to tell.
type Tail struct {
	// Last is how many of the newest records to start with; 0 means all.
	Last int
	// Follow goes on with new records until the context ends, and tells OnOutage of errors that it rides out.
	Follow   bool
	Visit    func(Record) error
	OnOutage func(error)
}

// Tail reads the dead-letter topic. It needs no database.
func (l Letters) Tail(ctx context.Context, t Tail) error {
	client, err := l.d.kafka()
	if err != nil {
		return err
	}
	logs, err := client.Logs(ctx, events.DeadLetters.In(l.d.Settings.TopicPrefix))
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

func (t Tail) visitAll(records []events.Record) error {
	for _, r := range records {
		if err := t.Visit(Record(r)); err != nil {
			return err
		}
	}
	return nil
}

func (t Tail) past(ctx context.Context, client *kafka.Client, logs []kafka.Range) error {
	if t.Last == 0 {
		return client.Scan(ctx, logs, func(chunk kafka.Chunk) error { return t.visitAll(chunk.Records) })
	}
	ends := slices.Clone(logs)
	for i, log := range logs {
		ends[i].From = max(log.From, log.To-int64(t.Last))
	}
	var recent []events.Record
	err := client.Scan(ctx, ends, func(chunk kafka.Chunk) error {
		recent = append(recent, chunk.Records...)
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(recent, func(a, b events.Record) int { return a.Time.Compare(b.Time) })
	return t.visitAll(recent[max(0, len(recent)-t.Last):])
}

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
