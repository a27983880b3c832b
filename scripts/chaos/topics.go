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
	// transferred has the answers to transfers, by reference.
	transferred map[string]transfer
	dead        map[string]bool
	// checksums has that of each first copy, by message id.
	checksums map[string]uint32
	repeats   int
}

func (t *topics) story(id string) string {
	on := func(service string) string { return t.firsts["rondo."+service+".events "+id] }
	return on("order") + "| " + on("inventory") + "| " + on("payment")
}

const deadLetterTopic = "rondo.dead-letters"

func readTopics(ctx context.Context, w *world, v *verdict) (*topics, error) {
	t := &topics{
		firsts: map[string]string{}, made: map[string]time.Time{}, returned: map[string][]string{},
		transferred: map[string]transfer{}, dead: map[string]bool{}, checksums: map[string]uint32{},
	}
	names := []string{
		"rondo.order.events", "rondo.inventory.events", "rondo.payment.events", "rondo.inventory.commands", deadLetterTopic,
	}
	if !w.noRoute {
		names = append(names, "rondo.step.events")
	}
	reader, err := kgo.NewClient(kgo.SeedBrokers(w.kafka.Brokers...), kgo.ConsumeTopics(names...))
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	ends, err := kadm.NewClient(reader).ListEndOffsets(ctx, names...)
	if err = errors.Join(err, ends.Error()); err != nil {
		return nil, err
	}
	var unread int64
	ends.Each(func(end kadm.ListedOffset) { unread += end.Offset })
	for unread > 0 && ctx.Err() == nil {
		reader.PollFetches(ctx).EachRecord(func(r *kgo.Record) {
			unread--
			t.add(v, r)
		})
	}
	return t, ctx.Err()
}

func (t *topics) add(v *verdict, r *kgo.Record) {
	key := string(r.Key)
	if r.Topic == deadLetterTopic {
		t.dead[key] = true
		return
	}
	headers := map[string]string{}
	for _, h := range r.Headers {
		headers[h.Key] = string(h.Value)
	}
	id, kind := headers["ce_id"], headers["ce_type"]
	checksum := crc32.ChecksumIEEE(r.Value)
	if first, repeated := t.checksums[id]; repeated {
		t.repeats++
		v.require(first == checksum, "a message made again is the same", "%s of %s", kind, key)
		return
	}
	t.checksums[id] = checksum

	switch {
	case kind == "rondo.order.returned":
		var content struct{ Reference string }
		v.require(json.Unmarshal(r.Value, &content) == nil, "a message is readable", "%s of %s", kind, key)
		t.returned[key] = append(t.returned[key], content.Reference)
	case kind == "rondo.inventory.transferred":
		var answer transfer
		v.require(json.Unmarshal(r.Value, &answer) == nil, "a message is readable", "%s of %s", kind, key)
		first, again := t.transferred[answer.Reference]
		v.require(!again || first == answer, "a transfer has one answer", "%+v, then %+v", first, answer)
		t.transferred[answer.Reference] = answer
	case kind == "rondo.payment.refund_failed": // Stripe may fail any refund, which is then redriven
	case kind == "rondo.payment.case_updated": // the worker hears of that failure again when it polls, and owes nothing for it
		var heard struct{ Kind string }
		v.require(json.Unmarshal(r.Value, &heard) == nil, "a message is readable", "%s of %s", kind, key)
		v.require(heard.Kind == "FAILED_ATTEMPT", "no case needs a person", "%s has a %s", key, heard.Kind)
	case !strings.Contains(kind, ".return"):
		verb := kind[strings.LastIndex(kind, ".")+1:]
		t.firsts[r.Topic+" "+key] += verb + " "
		t.made[key+" "+verb], _ = time.Parse(time.RFC3339Nano, headers["ce_time"]) // the poison has none
	}
}
