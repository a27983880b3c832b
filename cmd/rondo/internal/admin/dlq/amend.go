package dlq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/cmd/rondo/internal/foreign"
	"github.com/rondo/rondo/cmd/rondo/internal/jq"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// Amendment is what a redrive changes in its letters.
type Amendment struct {
	// Payload, unless it is nil, replaces that of each. Patch is a jq program that does so.
	Payload []byte
	Patch   string
	// ToTopic is where the letters of a watched topic go, whatever their headers say.
	ToTopic events.Topic
}

// Outlook is what a redrive would make of some letters.
type Outlook struct {
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Unchecked counts the changed ones that only their consumer can check.
	Unchecked int `json:"unchecked"`
	// Invalid ones would be refused again, and those that are LeftOut cannot be patched or sent back. Neither are redriven.
	Invalid Misses `json:"still_invalid"`
	LeftOut Misses `json:"left_out"`
	// Examples are a few of the changes.
	Examples []Change `json:"examples,omitempty"`
	// SentBack counts the letters that go back to each topic.
	SentBack map[events.Topic]int `json:"sent_back_to,omitempty"`

	corrections map[uuid.UUID]events.Record
	refused     map[uuid.UUID]bool
}

// Change is one letter's payload before and after a patch.
type Change struct {
	Letter uuid.UUID `json:"letter"`
	Before string    `json:"before"`
	After  string    `json:"after"`
}

// Sentences put it in words.
func (o Outlook) Sentences() (all []string) {
	if o.Changed+o.Unchanged > 0 {
		all = append(all, fmt.Sprintf("The correction changes %s, and leaves %s as they are.", text.Count(o.Changed, "payload"), text.Number(o.Unchanged)))
	}
	if o.Unchecked > 0 {
		all = append(all, fmt.Sprintf("Whether %s would then be valid is unknown: only the consumer can tell. Try a few first.", text.Number(o.Unchecked)))
	} else if o.Changed > 0 && o.Invalid.Count == 0 {
		all = append(all, "None would still be invalid.")
	}
	all = append(all, o.Invalid.Say("would still be invalid, and cannot be redriven so"), o.LeftOut.Say("cannot be redriven"))
	for _, topic := range slices.Sorted(maps.Keys(o.SentBack)) {
		all = append(all, fmt.Sprintf("%s would be sent back to %s, where every consumer of that topic will get them again.",
			text.Count(o.SentBack[topic], "record"), topic))
	}
	return slices.DeleteFunc(all, func(sentence string) bool { return sentence == "" })
}

// Watches reports whether a consumer's dead letters are the records of another program's dead-letter topic.
func Watches(c admin.Consumer) bool {
	return slices.ContainsFunc(c.Kinds, func(kind events.Kind) bool { return kind.Type == foreign.Watched })
}

// Foresee applies an amendment to some letters, and changes nothing.
func (r Redrives) Foresee(ctx context.Context, picks []deadletter.Pick, a Amendment) (Outlook, error) {
	return r.amend(ctx, picks, a, false)
}

func (r Redrives) amend(ctx context.Context, picks []deadletter.Pick, a Amendment, keep bool) (Outlook, error) {
	o := Outlook{SentBack: map[events.Topic]int{}, corrections: map[uuid.UUID]events.Record{}, refused: map[uuid.UUID]bool{}}
	var concerned []deadletter.Pick
	for name, own := range byConsumer(picks) {
		c := r.Deployment.DescribeOne(ctx, name)
		if a.ToTopic != "" && !Watches(c) {
			return o, cmp.Or(c.Err, admin.Usagef("--to-topic is for the letters of `rondo dlq watch`; %s handles its own again", name))
		} else if Watches(c) || a.Patch != "" || a.Payload != nil {
			concerned = append(concerned, own...)
		}
	}
	var runner *jq.Runner
	if a.Patch != "" {
		var err error
		if runner, err = startJQ(ctx, "--patch", a.Patch); err != nil {
			return o, err
		}
		defer runner.Close()
	}
	err := Letters(r).eachBatchOf(ctx, concerned, func(c admin.Consumer, b batch) (err error) {
		results := slices.Repeat([]jq.Result{{Outputs: 1, First: a.Payload}}, len(b.ids))
		if runner != nil {
			if results, err = runner.Transform(pg.Column(b.payloads, func(p Payload) []byte { return p.Value })); err != nil {
				return admin.Usagef("--patch: %w", err)
			}
		}
		for i, id := range b.ids {
			one := amending{Outlook: &o, Config: r.Deployment.Config, Amendment: a, letter: id, payload: b.payloads[i]}
			record, ok := one.apply(c, results[i])
			if !ok {
				o.refused[id] = true
			} else if keep && (record.Value != nil || record.Headers != nil) {
				o.corrections[id] = record
			}
		}
		return nil
	})
	return o, err
}

// amending is the amendment of one letter.
type amending struct {
	*Outlook
	admin.Config
	Amendment
	letter  uuid.UUID
	payload Payload
}

// apply returns the correction, which is zero if there is none, unless the letter is not to be redriven.
func (a amending) apply(c admin.Consumer, result jq.Result) (correction events.Record, ok bool) {
	headers := a.payload.record.Headers
	if a.ToTopic != "" {
		headers = foreign.Redirected(headers, exactTopic(c, a.ToTopic))
	}
	failure := foreign.Read(headers)
	if _, err := foreign.Destination(failure, c.Publishes, a.Settings.TopicPrefix); err != nil && Watches(c) {
		a.LeftOut.add(a.letter, err)
		return correction, false
	}
	if a.Patch != "" || a.Payload != nil {
		if correction, ok = a.correct(result); !ok {
			return correction, false
		}
	}
	if a.ToTopic != "" {
		correction.Headers = headers
	}
	if Watches(c) {
		a.SentBack[failure.Topic]++
	}
	return correction, true
}

// exactTopic returns the full name of a topic that the consumer writes, however it was spelled.
func exactTopic(c admin.Consumer, topic events.Topic) events.Topic {
	if slices.Contains(c.Publishes, topic) || topic.IsExact() {
		return topic.In(c.Identity.Prefix)
	}
	return topic
}

func (a amending) correct(result jq.Result) (_ events.Record, ok bool) {
	switch {
	case result.Error != "":
		a.LeftOut.add(a.letter, result.Error)
		return events.Record{}, false
	case result.Outputs != 1:
		a.LeftOut.add(a.letter, "the patch does not give exactly one result for it")
		return events.Record{}, false
	}
	corrected, err := a.payload.With(result.First)
	if err == nil && a.Patch != "" { // a single payload is for its consumer to judge
		_, err = CheckCorrection(a.Config, a.payload, corrected)
	}
	unchecked := errors.Is(err, ErrUncheckable) || a.Patch == ""
	if err != nil && !errors.Is(err, ErrUncheckable) {
		a.Invalid.add(a.letter, err)
		return events.Record{}, false
	}
	before, after := Lines(a.payload.Value, true), Lines(result.First, true)
	if before == after && a.Patch != "" { // it keeps its bytes
		a.Unchanged++
		return events.Record{}, true
	}
	if a.Changed++; unchecked {
		a.Unchecked++
	}
	if len(a.Examples) < 3 {
		a.Examples = append(a.Examples, Change{Letter: a.letter, Before: before, After: after})
	}
	return corrected, true
}
