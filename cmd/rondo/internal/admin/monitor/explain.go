package monitor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/rondo/rondo/cmd/rondo/internal/admin"
	"github.com/rondo/rondo/internal/text"
)

// Explanation is what every consumer did with one key, and what is left to do.
type Explanation struct {
	Key      string `json:"key"`
	Timeline []Step `json:"timeline"`
	Waits    []Wait `json:"waits"`
	// Unseen says what could not be seen. Unless it is empty, the key may wait for more.
	Unseen []string `json:"unseen"`
	// Failed says that some of that is for a database or the brokers that could not be read.
	Failed bool `json:"-"`
	// Unjournaled names the consumers that keep no journal, and Abridged those that have older steps too.
	Unjournaled []string `json:"without_journal,omitempty"`
	Abridged    []string `json:"abridged,omitempty"`
}

// Settled reports whether the key is known to wait for nothing.
func (e Explanation) Settled() bool { return len(e.Waits) == 0 && len(e.Unseen) == 0 }

// Stuck reports whether any of its messages has a problem.
func (e Explanation) Stuck() bool {
	return slices.ContainsFunc(e.Waits, func(w Wait) bool { return w.Problem.Kind != "" })
}

// Explain looks for a key in every consumer's tables, and in what each has yet to read.
func (t Tracer) Explain(ctx context.Context, key string) (Explanation, error) {
	if key == "" || !utf8.ValidString(key) || strings.ContainsRune(key, 0) {
		return Explanation{}, admin.Usagef("a key is UTF-8 text that is not empty; write other bytes as `rondo dlq list` shows them")
	}
	all, err := t.Deployment.Consumers(ctx, "")
	if err != nil {
		return Explanation{}, err
	}
	// A message that moves between two places while they are read could be missed in both.
	// It leaves a step or a wait behind, so the tables are read again before the key is called settled.
	const mostLooks = 5
	trail := t.Trail(ctx, all, key, nil)
	for look := 1; ; look++ {
		e := trail.explanation()
		before := e.Timeline
		t.addUnread(ctx, &e, trail)
		if !e.Settled() {
			return e, nil
		}
		trail = t.Trail(ctx, all, key, nil)
		again := trail.explanation()
		if again.Settled() && slices.Equal(again.Timeline, before) {
			return e, nil
		}
		if look == mostLooks {
			again.Unseen = append(again.Unseen, "the key is moving faster than it can be followed")
			return again, nil
		}
	}
}

func (t Trail) explanation() Explanation {
	e := Explanation{
		Key: t.Key, Timeline: Timeline(slices.Concat(t.JournalSteps(), t.LetterSteps(), t.DecisionSteps())),
		Waits: append([]Wait{}, t.Waits()...), Unseen: []string{},
	}
	for _, h := range t.Consumers {
		switch {
		case h.Err != nil:
			e.fail(h.Err)
		case h.IsExternal():
			e.Unseen = append(e.Unseen, h.Blindness())
		case len(h.Journal) == mostSteps:
			e.Abridged = append(e.Abridged, h.Name)
		case !h.Journals && readsKind(h.Consumer):
			e.Unjournaled = append(e.Unjournaled, h.Name)
		}
	}
	return e
}

// readsKind is false for a consumer that only relays an outbox, or is not in use.
func readsKind(c admin.Consumer) bool { return len(c.Kinds) > 0 && !c.Unused() }

func (e *Explanation) fail(err error) {
	e.Failed = true
	e.Unseen = append(e.Unseen, text.Safe(err.Error(), 400))
}

func (t Tracer) addUnread(ctx context.Context, e *Explanation, trail Trail) {
	found := make([]unread, len(trail.Consumers))
	passed := make([]skipped, len(trail.Consumers))
	failures := make([]error, len(trail.Consumers))
	var searches sync.WaitGroup
	for i, h := range trail.Consumers {
		if h.Err == nil && readsKind(h.Consumer) {
			searches.Go(func() {
				if found[i], failures[i] = t.unreadBy(ctx, h, trail.Key); failures[i] == nil && !h.IsExternal() {
					passed[i], failures[i] = t.skippedBy(ctx, h, trail.Key)
				}
			})
		}
	}
	searches.Wait()
	for i, h := range trail.Consumers {
		e.Timeline = Timeline(slices.Concat(e.Timeline, passed[i].steps))
		e.Waits = append(append(e.Waits, passed[i].waits...), found[i].waits...)
		e.Unseen = append(append(e.Unseen, passed[i].doubts...), found[i].doubts...)
		if failures[i] != nil {
			e.fail(fmt.Errorf("%s: search its unread records: %w", h.Name, failures[i]))
		}
	}
}
