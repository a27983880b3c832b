package main

import (
	"context"
	"encoding/json"
	"errors"
	"hash/crc32"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"
)

// topics is what the workers wrote, as another client reads it.
type topics struct {
	// firsts lists the types of a key's first copies, by topic and key.
	firsts map[string]string
	// made is each message's own time, by key and type.
	made map[string]time.Time
	// returned lists the references of each order's finished returns, which firsts leaves out.
	returned map[string][]string
	dead     map[string]bool
	repeats  int
}

func (t topics) story(id string) string {
	return t.firsts["rondo.order.events "+id] + "| " + t.firsts["rondo.inventory.events "+id] + "| " + t.firsts["rondo.payment.events "+id]
}

func readTopics(ctx context.Context, w *world, v *verdict) (topics, error) {
	t := topics{firsts: map[string]string{}, made: map[string]time.Time{}, returned: map[string][]string{}, dead: map[string]bool{}}
	names := []string{"rondo.order.events", "rondo.inventory.events", "rondo.payment.events", "rondo.inventory.commands", "rondo.dead-letters"}
	reader, err := kgo.NewClient(kgo.SeedBrokers(w.kafka.Brokers...), kgo.ConsumeTopics(names...))
	if err != nil {
		return t, err
	}
	defer reader.Close()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	ends, err := kadm.NewClient(reader).ListEndOffsets(ctx, names...)
	if err = errors.Join(err, ends.Error()); err != nil {
		return t, err
	}
	var unread int64
	ends.Each(func(end kadm.ListedOffset) { unread += end.Offset })
	for seen := map[string]uint32{}; unread > 0 && ctx.Err() == nil; {
		reader.PollFetches(ctx).EachRecord(func(r *kgo.Record) {
			unread--
			headers := map[string]string{}
			for _, h := range r.Headers {
				headers[h.Key] = string(h.Value)
			}
			key, id, sum := string(r.Key), headers["ce_id"], crc32.ChecksumIEEE(r.Value)
			if first, repeated := seen[id]; r.Topic == "rondo.dead-letters" {
				t.dead[key] = true
			} else if repeated {
				t.repeats++
				v.require(first == sum, "a message made again is the same", "%s of %s", headers["ce_type"], key)
			} else if strings.Contains(headers["ce_type"], ".return") {
				var content struct{ Reference string }
				if seen[id] = sum; headers["ce_type"] == "rondo.order.returned" && json.Unmarshal(r.Value, &content) == nil {
					t.returned[key] = append(t.returned[key], content.Reference)
				}
			} else {
				kind := headers["ce_type"][strings.LastIndex(headers["ce_type"], ".")+1:]
				seen[id], t.firsts[r.Topic+" "+key] = sum, t.firsts[r.Topic+" "+key]+kind+" "
				t.made[key+" "+kind], _ = time.Parse(time.RFC3339Nano, headers["ce_time"]) // the poison has none
			}
		})
	}
	return t, ctx.Err()
}
