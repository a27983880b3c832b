package order

import (
	"encoding/json"
	"testing"

	"github.com/rondo/rondo/events"
)

func TestDoneAnswerIsOverruledIfItsResultWasDiscarded(t *testing.T) {
	for _, c := range []struct {
		stored, given string
		want          events.Fate
	}{
		{`{"a":1,"b":"<x>"}`, ` { "b": "\u003cx>", "a": 1.0 }`, events.Taken},
		{`{"a":1}`, ``, events.Taken},
		{``, `{ }`, events.Taken},
		{``, `null`, events.Taken},
		{`{"a":1}`, `{"a":2}`, events.Overruled},
		{``, `{"a":1}`, events.Overruled},
		{`9007199254740992`, `9007199254740993`, events.Overruled},
	} {
		o := State{Status: Confirmed, Progress: Progress{
			Succeeded: []events.StepName{"scan"}, Results: events.Results{"scan": json.RawMessage(c.stored)},
		}}
		answer := events.Answer{ForStep: events.ForStep{Step: "scan"}, Done: true, Result: json.RawMessage(c.given)}
		if got := o.FateOf(answer); got != c.want {
			t.Errorf("%s after %s is %s, want %s", c.given, c.stored, got, c.want)
		}
	}
}
