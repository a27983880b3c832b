package ops

import (
	"context"
	"encoding/json"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Record is a record whose JSON keeps every byte: what is not UTF-8 goes under a name ending in _base64.
type Record events.Record

type keyValue struct {
	Key         string `json:"key"`
	KeyBase64   []byte `json:"key_base64,omitempty"`
	Value       string `json:"value"`
	ValueBase64 []byte `json:"value_base64,omitempty"`
}

func lossless(key, value []byte) (kv keyValue) {
	if kv.Key = string(key); !utf8.Valid(key) {
		kv.Key, kv.KeyBase64 = "", key
	}
	if kv.Value = string(value); !utf8.Valid(value) {
		kv.Value, kv.ValueBase64 = "", value
	}
	return kv
}

// MarshalJSON writes the position, the key, the value and the headers.
func (r Record) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Topic     events.Topic `json:"topic"`
		Partition int32        `json:"partition"`
		Offset    int64        `json:"offset"`
		Time      string       `json:"time"`
		keyValue
		Headers []keyValue `json:"headers"`
	}{
		r.Topic, r.Partition, r.Offset, r.Time.UTC().Format(time.RFC3339Nano), lossless(r.Key, r.Value),
		pg.Column(r.Headers, func(h events.Header) keyValue { return lossless([]byte(h.Key), h.Value) }),
	})
}

// Tail visits the last records of the dead-letter topic, or all if last is 0.
// With follow it goes on until ctx ends, telling outage of errors. It needs no database.
func (o *Ops) Tail(ctx context.Context, last int, follow bool, visit func(Record) error, outage func(error)) error {
	client, err := o.kafka()
	if err != nil {
		return err
	}
	logs, err := client.Logs(ctx, events.DeadLetters.In(o.Settings.TopicPrefix))
	if err != nil {
		return err
	}
	visitAll := func(records []events.Record) error {
		for _, r := range records {
			if err := visit(Record(r)); err != nil {
				return err
			}
		}
		return nil
	}
	ends := kafka.Offsets{}
	for i, log := range logs {
		if ends[log.Partition] = log.To; last > 0 {
			logs[i].From = max(log.From, log.To-int64(last))
		}
	}
	var recent []events.Record
	err = client.Scan(ctx, logs, func(chunk kafka.Chunk) error {
		if last == 0 {
			return visitAll(chunk.Records)
		}
		recent = append(recent, chunk.Records...)
		return nil
	})
	slices.SortStableFunc(recent, func(a, b events.Record) int { return a.Time.Compare(b.Time) })
	if err == nil {
		err = visitAll(recent[max(0, len(recent)-last):])
	}
	if err != nil || !follow {
		return err
	}
	group, following := errgroup.WithContext(ctx)
	fetched := make(chan []kafka.Chunk)
	group.Go(func() error {
		defer close(fetched)
		return client.Follow(following, ends, fetched, outage)
	})
	group.Go(func() error {
		for chunks := range fetched {
			for _, chunk := range chunks {
				if err := visitAll(chunk.Records); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}
