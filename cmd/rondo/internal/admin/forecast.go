package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Forecast is what a consumer would do if it read some records again.
type Forecast struct {
	control.Counts
	Doubts
}

// Doubts is what a forecast cannot know. The tools do not have a consumer's decoder, and so cannot run it.
type Doubts struct {
	// Undecoded counts the records, identified by position, that the consumer has never handled.
	Undecoded int64 `json:"undecoded,omitempty"`
	// Unidentified counts those whose id is in their content.
	Unidentified int64 `json:"unidentified,omitempty"`
	// Unreadable counts the stand-ins for records that could not be read, and Why is the reason for one of them.
	Unreadable int64  `json:"unreadable,omitempty"`
	Why        string `json:"unreadable_because,omitempty"`
	// Uncounted is how many offsets a sample left out, and NeverRead how many of all the consumer has never read.
	Uncounted int64 `json:"uncounted,omitempty"`
	NeverRead int64 `json:"never_read,omitempty"`
}

// AtLeast reports whether the counts are only those of a sample.
func (d Doubts) AtLeast() bool { return d.Uncounted > 0 }

// Warnings puts the doubts in words.
func (d Doubts) Warnings() (all []string) {
	if d.AtLeast() {
		all = append(all, fmt.Sprintf("this is a sample, which left out %s: there are at least as many as it counts",
			text.Count(d.Uncounted, "offset")))
	}
	if d.NeverRead > 0 {
		all = append(all, fmt.Sprintf("the range holds %s that the consumer skipped or has not read",
			text.Count(d.NeverRead, "offset")))
	}
	if d.Undecoded > 0 {
		all = append(all, fmt.Sprintf("the counts leave out %s that the consumer has never handled: "+
			"only its decoder can tell which it would apply for the first time, pass over or dead-letter",
			text.Count(d.Undecoded, "record")))
	}
	if d.Unidentified > 0 {
		all = append(all, fmt.Sprintf("the counts leave out %s whose id only the consumer's decoder can tell: "+
			"it skips those that it has applied, and applies any other for the first time",
			text.Count(d.Unidentified, "record")))
	}
	if d.Unreadable > 0 {
		all = append(all, fmt.Sprintf("records are unreadable in %s, each counted as one dead letter: %s",
			text.Count(d.Unreadable, "place"), d.Why))
	}
	return all
}

// Add takes in another forecast.
func (f *Forecast) Add(other Forecast) {
	f.Skipped += other.Skipped
	f.Applied += other.Applied
	f.Waiting += other.Waiting
	f.Dead += other.Dead
	f.Ignored += other.Ignored
	f.Undecoded += other.Undecoded
	f.Unidentified += other.Unidentified
	f.Unreadable += other.Unreadable
	f.Why = cmp.Or(f.Why, other.Why)
}

// candidate is a record as the inbox would see it.
type candidate struct {
	id       uuid.UUID
	envelope events.Envelope
	decode   func([]byte, events.Payload) (events.Payload, error)
	// flawed says that it would become a dead letter, and unreadable why it is only a stand-in.
	flawed     bool
	unreadable error
	// raw is empty for a CloudEvent. Otherwise id is that of the record's position, which the decoder may replace.
	raw control.RecordIdentity
}

// ignored reports whether the consumer does not handle its type.
func (c candidate) ignored() bool { return c.id == uuid.Nil }

// decodes reports whether the consumer reads a topic through a decoder of its own.
func (c Consumer) decodes(topic events.Topic) bool { return c.RawTopics[topic] != "" }

func (c Consumer) identify(record events.Record) candidate {
	unreadable := kafka.Unreadable(record)
	if c.decodes(record.Topic) && unreadable == nil {
		return candidate{id: inbox.PositionID(record), raw: c.RawTopics[record.Topic]}
	}
	handles := func(t events.Type) bool { return slices.Contains(c.Kinds, events.Kind{Type: t, Topic: record.Topic}) }
	envelope, id, err := inbox.Identify(record, handles)
	return candidate{id: id, envelope: envelope, decode: inbox.Decoder(record, c.UpgradedAt), flawed: err != nil, unreadable: unreadable}
}

func (c Consumer) statusOf(ctx context.Context, all []candidate) (map[uuid.UUID]inbox.Status, error) {
	return c.Schema.InboxStatus(ctx, pg.Column(all, func(c candidate) uuid.UUID { return c.id }))
}

// forecaster counts records in the order in which they would be read.
type forecaster struct {
	rebuild  bool
	payloads []events.Payload
	applied  map[uuid.UUID]bool // by an earlier record
}

func (fc forecaster) count(f *Forecast, c candidate, status inbox.Status) {
	if c.unreadable != nil {
		f.Unreadable++
		f.Why = cmp.Or(f.Why, c.unreadable.Error())
	}
	switch {
	case c.ignored():
		f.Ignored++
	case status == inbox.Dead, status == "" && c.flawed:
		f.Dead++
	case status == inbox.Waiting:
		f.Waiting++
	case status == "" && c.raw == control.ByPosition:
		f.Undecoded++
	case status == "" && c.raw == control.ByContent:
		f.Unidentified++
	case fc.applied[c.id], status == inbox.Applied && !fc.rebuild:
		f.Skipped++
	case status == "" && fc.isInvalid(c):
		f.Dead++
	default:
		f.Applied++
		fc.applied[c.id] = true
	}
}

// isInvalid reports whether the consumer would refuse a message's data. Of a type of its own, only the syntax is known.
func (fc forecaster) isInvalid(c candidate) bool {
	e := c.envelope
	known := slices.IndexFunc(fc.payloads, func(like events.Payload) bool { return like.Kind().Type == e.Type })
	if known < 0 {
		return !json.Valid(e.Raw)
	}
	_, err := c.decode(e.Raw, fc.payloads[known])
	return err != nil
}

// forecast counts, for each partition, what the consumer would do if it read some ranges again. It changes nothing.
func (r reading) forecast(ctx context.Context, plan control.Replay, cfg Config) (map[events.Partition]Forecast, error) {
	all := map[events.Partition]Forecast{}
	counter := forecaster{rebuild: plan.Rebuild, payloads: cfg.Payloads, applied: map[uuid.UUID]bool{}}
	var read int64
	err := r.client.Scan(ctx, plan.Remaining, func(chunk kafka.Chunk) error {
		var candidates []candidate
		for _, record := range chunk.Records {
			if plan.Covers(record) {
				candidates = append(candidates, r.identify(record))
			}
		}
		statuses, err := r.statusOf(ctx, candidates)
		if err != nil {
			return err
		}
		forecast := all[chunk.Partition]
		for _, c := range candidates {
			counter.count(&forecast, c, statuses[c.id])
		}
		all[chunk.Partition] = forecast
		read += chunk.Next - chunk.From
		cfg.Waiter.Progress("Reading", read, plan.Left())
		return nil
	})
	return all, err
}
