package monitor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/decisions"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/text"
)

// Step is one thing that a consumer did, and the message that caused it.
type Step struct {
	At time.Time `json:"at"`
	// Seconds have passed since the step before, by the consumers' own clocks.
	Seconds float64     `json:"took_seconds"`
	Service string      `json:"service"`
	What    string      `json:"what"`
	Cause   events.Type `json:"cause"`
	// Compensation is set on a step that undoes another, or belongs to its undoing.
	Compensation bool `json:"compensation"`
	// Failed is set on the making of a dead letter.
	Failed bool `json:"failed"`
	// These identify the message that caused it, and that message's own cause. Only a journal has them.
	Source      string `json:"source,omitempty"`
	MessageID   string `json:"message_id,omitempty"`
	CausationID string `json:"causation_id,omitempty"`
	// Position is where its record is, and Build the version of the worker that handled it.
	Position string `json:"position,omitempty"`
	Build    string `json:"build,omitempty"`
}

// Timeline returns steps in order, each with the time since the one before.
func Timeline(steps []Step) []Step {
	steps = append([]Step{}, steps...) // which JSON writes as a list
	slices.SortStableFunc(steps, func(a, b Step) int { return a.At.Compare(b.At) })
	for i := range steps {
		steps[i].At = steps[i].At.UTC()
		steps[i].Seconds = steps[i].At.Sub(steps[max(0, i-1)].At).Seconds()
	}
	return steps
}

// LetterSteps returns the making and the closing of each dead letter.
func (t Trail) LetterSteps() (steps []Step) {
	for _, h := range t.Consumers {
		for _, l := range h.Letters {
			what := "dead-lettered: " + text.Safe(l.LastError, 100)
			made := Step{At: l.CreatedAt, Service: h.Name, What: what, Cause: l.Type, Failed: true, Build: l.WorkerVersion}
			if slices.Contains(h.Topics(), l.Topic) {
				made.Position = fmt.Sprintf("%s/%d@%d", l.Topic, l.Partition, l.Offset)
			}
			steps = append(steps, made)
			if l.ClosedAt != nil {
				what := "dead letter " + l.State() + ": " + l.Reason
				steps = append(steps, Step{At: *l.ClosedAt, Service: h.Name, What: what, Cause: l.Type})
			}
		}
	}
	return steps
}

// JournalSteps returns each message that was handled by a consumer that keeps a journal.
func (t Trail) JournalSteps() (steps []Step) {
	for _, h := range t.Consumers {
		for _, entry := range h.Journal {
			steps = append(steps, Step{
				At: entry.At, Service: h.Name, What: whatItDid(entry.Entry), Cause: entry.Type,
				Source: entry.Source, MessageID: entry.MessageID, CausationID: entry.CausationID, Position: entry.Position, Build: entry.Build,
			})
		}
	}
	return steps
}

var actionWords = map[journal.Action]string{
	journal.Emitted:        "emitted",
	journal.Called:         "asked for the call",
	journal.SetTimer:       "set the timer",
	journal.CancelledTimer: "cancelled the timer",
}

func whatItDid(entry journal.Entry) string {
	switch {
	case entry.Repeat:
		return "skipped it as a repeat"
	case len(entry.Effects) == 0:
		return "handled it"
	}
	return text.Join(pg.Column(entry.Effects, func(e journal.Effect) string {
		return cmp.Or(actionWords[e.Action], string(e.Action)) + " " + cmp.Or(admin.ShortType(e.Type), "a record")
	}))
}

// Deciding is the place of a key that waits for a worker to take a decision.
const Deciding Place = "decision"

// Decisions returns those of every consumer that could be read.
func (t Trail) Decisions() (all []admin.Decision) {
	for _, h := range t.Consumers {
		for _, d := range h.Decided {
			all = append(all, admin.Decision{Consumer: h.Name, Decision: d})
		}
	}
	return all
}

// DecisionSteps returns a step for each of them.
func (t Trail) DecisionSteps() (steps []Step) {
	for _, d := range t.Decisions() {
		what := d.By + " " + d.Action
		if d.Note != "" {
			what += " (" + d.Note + ")"
		}
		if d.State != decisions.Taken {
			what += strings.TrimPrefix(d.Words(), d.Deed())
		}
		steps = append(steps, Step{At: d.At, Service: d.Consumer, Cause: d.Type, What: what})
	}
	return steps
}
