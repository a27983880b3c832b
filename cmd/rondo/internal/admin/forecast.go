package admin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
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

// shownCounts are counts as JSON has them.
type shownCounts struct {
	Skipped int64  `json:"already_applied"`
	Applied *int64 `json:"applied"`
	control.Counts
	AtLeast bool `json:"at_least,omitempty"`
}

func (f Forecast) shown() shownCounts {
	shown := shownCounts{Skipped: f.Skipped, Counts: f.Counts, AtLeast: f.AtLeast()}
	if f.Applied > 0 || !f.AtLeast() {
		shown.Applied = &f.Applied
	}
	return shown
}

// MarshalJSON gives null for a count that is unknown.
func (f Forecast) MarshalJSON() ([]byte, error) { return joinObjects(f.shown(), f.Doubts) }

// Doubts is what a forecast cannot know. Only a consumer's own worker has its decoders.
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

// AtLeast reports whether the counts leave some records out.
func (d Doubts) AtLeast() bool { return d.Uncounted+d.Undecoded+d.Unidentified > 0 }

// Figure writes one of the counts, as far as it is known.
func (d Doubts) Figure(n int64) string {
	switch {
	case !d.AtLeast():
		return text.Number(n)
	case n == 0:
		return "unknown"
	}
	return "at least " + text.Number(n)
}

// Warnings puts the doubts in words.
func (d Doubts) Warnings() (all []string) {
	if d.Uncounted > 0 {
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
	if d.Undecoded+d.Unidentified > 0 {
		all = append(all, "no worker made this preview; with one running, even paused, it is exact")
	}
	if d.Unreadable > 0 {
		all = append(all, fmt.Sprintf("records are unreadable in %s, each counted as one dead letter: %s",
			text.Count(d.Unreadable, "place"), d.Why))
	}
	return all
}

// Add takes in another forecast.
func (f *Forecast) Add(other Forecast) {
	f.Counts.Add(other.Counts)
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
	rebuild   bool
	payloads  []events.Payload
	applied   map[uuid.UUID]bool // by an earlier record
	abandoned map[uuid.UUID]bool
}

func (fc forecaster) count(f *Forecast, c candidate, status inbox.Status) {
	if c.unreadable != nil {
		f.Unreadable++
		f.Why = cmp.Or(f.Why, c.unreadable.Error())
	}
	switch {
	case c.ignored():
		f.Ignored++
	case fc.abandoned[c.id]:
		f.Abandoned++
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
	if plan.Left() == 0 {
		return nil, nil
	}
	all, err := r.askWorker(ctx, plan, cfg.Waiter)
	if errors.Is(err, errNoWorker) {
		return r.countAlone(ctx, plan, cfg)
	}
	return all, err
}

var errNoWorker = errors.New("no worker makes the preview")

// askWorker has the consumer count with its own decoders.
func (r reading) askWorker(ctx context.Context, plan control.Replay, waiter Waiter) (map[events.Partition]Forecast, error) {
	var id int64
	err := r.Schema.Write(ctx, "ask for a preview", func(tx pgx.Tx) (err error) {
		if running, err := control.HasWorker(ctx, tx); err != nil || !running {
			return cmp.Or(err, errNoWorker)
		}
		id, err = plan.RequestPreview(ctx, tx)
		return err
	})
	if pg.Code(err) == insufficientPrivilege || pg.Code(err) == readOnlyTransaction {
		return nil, errNoWorker
	} else if err != nil {
		return nil, err
	}
	defer func() {
		ending := context.WithoutCancel(ctx)
		_ = r.Schema.Write(ending, "end a preview", func(tx pgx.Tx) error { return control.DeletePreview(ending, tx, id) }) // or it expires
	}()

	var made control.Preview
	running := true
	err = waiter.Await(ctx, "Reading", plan.Left(), func(bool) (Remaining, error) {
		err := r.Schema.Write(ctx, "follow a preview", func(tx pgx.Tx) (err error) {
			if made, err = control.FollowPreview(ctx, tx, id); err == nil {
				running, err = control.HasWorker(ctx, tx)
			}
			return err
		})
		if made.Result != nil || made.Error != "" || !running {
			return Remaining{}, err
		}
		return Remaining{Count: max(1, plan.Left()-made.Read), What: r.Name + "'s preview"}, err
	})
	switch {
	case made.Error != "":
		return nil, fmt.Errorf("%s could not make the preview: %s", r.Name, made.Error)
	case made.Result == nil:
		return nil, cmp.Or(err, errNoWorker)
	}
	all := map[events.Partition]Forecast{}
	for _, f := range made.Result {
		all[f.Partition] = Forecast{f.Counts, Doubts{Unreadable: f.Unreadable, Why: f.Why}}
	}
	return all, nil
}

// countAlone counts what can be told without the consumer's code.
func (r reading) countAlone(ctx context.Context, plan control.Replay, cfg Config) (map[events.Partition]Forecast, error) {
	abandoned, err := Fetch(ctx, r.Schema, "read its dead letters", deadletter.AbandonedIDs)
	if err != nil {
		return nil, err
	}
	all := map[events.Partition]Forecast{}
	counter := forecaster{rebuild: plan.Rebuild, payloads: cfg.Payloads, applied: map[uuid.UUID]bool{}, abandoned: abandoned}
	var read int64
	err = r.client.Scan(ctx, plan.Remaining, func(chunk kafka.Chunk) error {
		forecast := all[chunk.Partition]
		var candidates []candidate
		for _, record := range chunk.Records {
			if plan.Covers(record) {
				candidates = append(candidates, r.identify(record))
			} else if r.decodes(record.Topic) { // its decoder may give it that key
				forecast.Unidentified++
			}
		}
		statuses, err := r.statusOf(ctx, candidates)
		if err != nil {
			return err
		}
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
