package inbox_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/consumers/consumertest"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

// request asks for a step of a story, or for its undo.
type request struct {
	Story string
	Step  inbox.Step
	Undo  bool
}

func (request) Kind() events.Kind { return events.Kind{Type: "test.request", Topic: "steps.commands"} }
func (r request) Key() string     { return r.Story }

func handle(ctx context.Context, tx *consumers.Tx, _ *events.Message, r request) error {
	effect, err := guard(ctx, tx, r)
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, `INSERT INTO effects (story, effect) VALUES ($1, $2)`, r.Story, effect)
	return err
}

func guard(ctx context.Context, tx *consumers.Tx, r request) (effect string, _ error) {
	if !r.Undo {
		return "done", r.Step.Do(ctx, tx)
	}
	done, err := r.Step.Undo(ctx, tx)
	if done {
		return "undone", err
	}
	return "tombstone", err
}

func TestAStepAndItsUndoInAnyOrder(t *testing.T) {
	w := consumertest.Start(t, consumers.Consumer{
		Name:       "steps",
		Migrations: fstest.MapFS{"001.sql": {Data: []byte(`CREATE TABLE effects (seq serial, story text, effect text)`)}},
		Handlers:   []consumers.Handler{consumers.On(handle)},
	})
	do := func(key, name string) request { return request{Step: inbox.Step{Key: key, Name: name}} }
	undo := func(key, name string) request { return request{Step: inbox.Step{Key: key, Name: name}, Undo: true} }
	odd := strings.Repeat("long\x00", 5000)
	for story, c := range map[string]struct {
		requests []request
		want     []string
	}{
		"each twice":        {[]request{do("a", ""), do("a", ""), undo("a", ""), undo("a", "")}, []string{"done", "undone"}},
		"undo first":        {[]request{undo("b", ""), do("b", ""), undo("b", "")}, []string{"tombstone"}},
		"again after undo":  {[]request{do("c", ""), undo("c", ""), do("c", "")}, []string{"done", "undone"}},
		"steps stand apart": {[]request{undo("d", "x"), do("d", "y"), do("dx", "")}, []string{"tombstone", "done", "done"}},
		"any key":           {[]request{do(odd, ""), do(odd, "")}, []string{"done"}},
	} {
		var payloads []events.Payload
		for _, r := range c.requests {
			r.Story = story
			payloads = append(payloads, r)
		}
		w.DeliverUnderNewIDs(payloads...)
		got := consumertest.Query[string](w, `SELECT effect FROM effects WHERE story = $1 ORDER BY seq`, story)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", story, got, c.want)
		}
	}
}
