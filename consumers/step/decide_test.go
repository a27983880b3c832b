package step

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/rondo/rondo/events"
)

var (
	orderA = events.ForOrder{OrderID: "A"}
	fraudA = events.ForStep{ForOrder: orderA, Step: "fraud"}

	placed = events.OrderPlaced{
		Order: events.Order{OrderID: "A", CustomerID: "ann"},
		Route: events.Route{{Name: events.Inventory}, {Name: "fraud", LimitMillis: 1000}, {Name: "last"}},
	}
	reserved  = events.StockReserved{ForOrder: orderA}
	cancelled = events.OrderCancelled{ForOrder: orderA}
	undoIt    = events.UndoStep{Compensation: events.Compensation{ForOrder: orderA}, Step: "fraud"}

	approval = events.StepAnswered{Answer: events.Answer{ForStep: fraudA, Done: true, Result: json.RawMessage(`"ann's"`)}}
	refusal  = events.StepAnswered{Answer: events.Answer{ForStep: fraudA, Cause: "no"}}

	doSucceeded = DoEnded{orderA, Outcome{Verdict: Succeeded, Result: json.RawMessage(`"job-7"`)}}
	doAccepted  = DoEnded{orderA, Outcome{Verdict: Later}}
	doVetoed    = DoEnded{orderA, Refuse("no")}
	doGivenUp   = DoEnded{orderA, Outcome{Verdict: Unknown}}
)

// tell decides each message in turn. It returns the last state, and what the step sent and asked for.
func tell(t *testing.T, s State, messages ...events.Payload) (_ State, did string) {
	t.Helper()
	s.Step = "fraud"
	var types []string
	for _, m := range messages {
		change, err := Decide(s, m)
		if err != nil {
			t.Fatal(err)
		}
		if change.Record.Status != "" {
			s.Record = change.Record
		}
		for _, effect := range []events.Payload{change.Out, change.Ask} {
			if effect != nil {
				types = append(types, strings.TrimPrefix(string(effect.Kind().Type), "rondo.step."))
			}
		}
	}
	return s, strings.Join(types, " ")
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func TestNoAnswerStandsInForADoInGo(t *testing.T) {
	waiting, _ := tell(t, State{}, placed, reserved, doAccepted)
	for name, c := range map[string]struct {
		from     Record
		messages []events.Payload
		want     string
	}{
		"done before the redrive":     {Record{}, []events.Payload{placed, approval, reserved}, "do_request"},
		"done, and then refused":      {Record{}, []events.Payload{placed, approval, refusal, reserved}, "refused"},
		"done while it was by hand":   {Record{Status: Joining, Early: &approval.Answer}, []events.Payload{placed, reserved}, "do_request"},
		"waiting since it was so":     {waiting.Record, []events.Payload{approval, doVetoed}, "do_request refused"},
		"refused, with no Do to undo": {waiting.Record, []events.Payload{refusal}, "refused"},
	} {
		_, did := tell(t, State{Record: c.from, InGo: true}, c.messages...)
		want(t, name, did, c.want)
	}
}

func TestRefusalUndoesWhatAnEndpointMayHold(t *testing.T) {
	for name, c := range map[string]struct {
		messages []events.Payload
		undoes   bool
	}{
		"after a 202":              {[]events.Payload{doAccepted, refusal, cancelled}, true},
		"just before a 202":        {[]events.Payload{refusal, doAccepted, cancelled}, true},
		"cancelled before the 202": {[]events.Payload{refusal, cancelled, doAccepted}, true},
		"after a do that died":     {[]events.Payload{doGivenUp, refusal, cancelled}, true},
		"before a success":         {[]events.Payload{refusal, doSucceeded, cancelled}, true},
		"before a veto":            {[]events.Payload{refusal, cancelled, doVetoed}, false},
		"a veto alone":             {[]events.Payload{doVetoed, cancelled}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := tell(t, State{}, placed, reserved)
			s, did := tell(t, s, c.messages...)
			want(t, "what it did", did, map[bool]string{true: "refused undo_request", false: "refused"}[c.undoes])
			want(t, "owes an undo", s.OwesUndo(), c.undoes)
			want(t, "keeps the order", s.Placed != nil, c.undoes)

			s, did = tell(t, s, UndoEnded{orderA})
			want(t, "what it did at the undo's end", did, "")
			want(t, "still owes an undo", s.OwesUndo(), false)
			want(t, "still keeps the order", s.Placed != nil, false)
		})
	}
}

func TestUndoHasTheResultOfADoThatEndedLate(t *testing.T) {
	for name, c := range map[string]struct {
		messages  []events.Payload
		announced string
	}{
		"in time":                {[]events.Payload{doSucceeded, undoIt}, `"job-7"`},
		"after the timer":        {[]events.Payload{Expired{orderA}, doSucceeded, undoIt}, ""},
		"after a refusal":        {[]events.Payload{refusal, doSucceeded}, ""},
		"after an approval":      {[]events.Payload{approval, doSucceeded, undoIt}, `"ann's"`},
		"after the undo's order": {[]events.Payload{approval, undoIt, doSucceeded}, `"ann's"`},
	} {
		s, _ := tell(t, State{}, placed, reserved)
		s, _ = tell(t, s, c.messages...)
		want(t, name+", the undo's", string(s.turn("A", true).Results["fraud"]), `"job-7"`)
		want(t, name+", the announced", string(s.Results["fraud"]), c.announced)
	}
}
