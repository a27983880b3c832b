package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Preview is what a consumer would do if it read some records again.
type Preview struct {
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

func (f Preview) shown() shownCounts {
	shown := shownCounts{Skipped: f.Skipped, Counts: f.Counts, AtLeast: f.AtLeast()}
	if f.Applied > 0 || !f.AtLeast() {
		shown.Applied = &f.Applied
	}
	return shown
}

// MarshalJSON gives null for a count that is unknown.
func (f Preview) MarshalJSON() ([]byte, error) { return admin.JoinObjects(f.shown(), f.Doubts) }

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
func (f *Preview) Add(other Preview) {
	f.Counts.Add(other.Counts)
	f.Undecoded += other.Undecoded
	f.Unidentified += other.Unidentified
	f.Unreadable += other.Unreadable
	f.Why = cmp.Or(f.Why, other.Why)
}

// counter counts records in the order in which they would be read.
type counter struct {
	rebuild   bool
	payloads  []events.Payload
	applied   map[uuid.UUID]bool // by an earlier record
	abandoned map[uuid.UUID]bool
}

func (fc counter) count(f *Preview, c admin.Candidate, status inbox.Status) {
	if c.Unreadable != nil {
		f.Unreadable++
		f.Why = cmp.Or(f.Why, c.Unreadable.Error())
	}
	switch {
	case c.Ignored():
		f.Ignored++
	case fc.abandoned[c.ID]:
		f.Abandoned++
	case status == inbox.Dead, status == "" && c.Flawed:
		f.Dead++
	case status == inbox.Waiting:
		f.Waiting++
	case status == "" && c.Raw == control.ByPosition:
		f.Undecoded++
	case status == "" && c.Raw == control.ByContent:
		f.Unidentified++
	case fc.applied[c.ID], status == inbox.Applied && !fc.rebuild:
		f.Skipped++
	case status == "" && fc.isInvalid(c):
		f.Dead++
	default:
		f.Applied++
		fc.applied[c.ID] = true
	}
}

// isInvalid reports whether the consumer would refuse a message's data. Of a type of its own, only the syntax is known.
func (fc counter) isInvalid(c admin.Candidate) bool {
	e := c.Envelope
	known := slices.IndexFunc(fc.payloads, func(like events.Payload) bool { return like.Kind().Type == e.Type })
	if known < 0 {
		return !json.Valid(e.Raw)
	}
	_, err := c.Decode(e.Raw, fc.payloads[known])
	return err != nil
}

// countAll counts, for each partition, what the consumer would do if it read some ranges again. It changes nothing.
func countAll(ctx context.Context, r admin.Reading, plan control.Replay, cfg admin.Config) (map[events.Partition]Preview, error) {
	if plan.Left() == 0 {
		return nil, nil
	}
	all, err := askWorker(ctx, r, plan, cfg.Waiter)
	if errors.Is(err, errNoWorker) {
		return countAlone(ctx, r, plan, cfg)
	}
	return all, err
}

var errNoWorker = errors.New("no worker makes the preview")

// askWorker has the consumer count with its own decoders.
func askWorker(ctx context.Context, r admin.Reading, plan control.Replay, waiter admin.Waiter) (map[events.Partition]Preview, error) {
	var id int64
	err := r.Schema.Write(ctx, "ask for a preview", func(tx pgx.Tx) (err error) {
		if running, err := control.HasWorker(ctx, tx); err != nil || !running {
			return cmp.Or(err, errNoWorker)
		}
		id, err = plan.RequestPreview(ctx, tx)
		return err
	})
	if pg.Code(err) == admin.InsufficientPrivilege || pg.Code(err) == admin.ReadOnlyTransaction {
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
	err = waiter.Await(ctx, "Reading", plan.Left(), func(bool) (admin.Remaining, error) {
		err := r.Schema.Write(ctx, "follow a preview", func(tx pgx.Tx) (err error) {
			if made, err = control.FollowPreview(ctx, tx, id); err == nil {
				running, err = control.HasWorker(ctx, tx)
			}
			return err
		})
		if made.Result != nil || made.Error != "" || !running {
			return admin.Remaining{}, err
		}
		return admin.Remaining{Count: max(1, plan.Left()-made.Read), What: r.Name + "'s preview"}, err
	})
	switch {
	case made.Error != "":
		return nil, fmt.Errorf("%s could not make the preview: %s", r.Name, made.Error)
	case made.Result == nil:
		return nil, cmp.Or(err, errNoWorker)
	}
	all := map[events.Partition]Preview{}
	for _, f := range made.Result {
		all[f.Partition] = Preview{f.Counts, Doubts{Unreadable: f.Unreadable, Why: f.Why}}
	}
	return all, nil
}

// countAlone counts what can be told without the consumer's code.
func countAlone(ctx context.Context, r admin.Reading, plan control.Replay, cfg admin.Config) (map[events.Partition]Preview, error) {
	abandoned, err := admin.Fetch(ctx, r.Schema, "read its dead letters", deadletter.AbandonedIDs)
	if err != nil {
		return nil, err
	}
	all := map[events.Partition]Preview{}
	counter := counter{rebuild: plan.Rebuild, payloads: cfg.Payloads, applied: map[uuid.UUID]bool{}, abandoned: abandoned}
	var read int64
	err = r.Client.Scan(ctx, plan.Remaining, func(chunk kafka.Chunk) error {
		forecast := all[chunk.Partition]
		var candidates []admin.Candidate
		for _, record := range chunk.Records {
			if plan.Covers(record) {
				candidates = append(candidates, r.Identify(record))
			} else if r.Decodes(record.Topic) { // its decoder may give it that key
				forecast.Unidentified++
			}
		}
		statuses, err := r.StatusOf(ctx, candidates)
		if err != nil {
			return err
		}
		for _, c := range candidates {
			counter.count(&forecast, c, statuses[c.ID])
		}
		all[chunk.Partition] = forecast
		read += chunk.Next - chunk.From
		cfg.Waiter.Progress("Reading", read, plan.Left())
		return nil
	})
	return all, err
}
