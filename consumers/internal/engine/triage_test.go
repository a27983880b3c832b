package engine

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/config"
)

// A charge has three attempts, and a refund ten.
const (
	charge events.Type = "charge"
	refund events.Type = "refund"
)

var budget = config.Worker{Attempts: 3, AttemptsByType: map[string]int{string(refund): 10}}

var (
	mishap      = &Failure{Err: errors.New("the handler failed")}
	refused     = &Failure{Err: errors.New("no retry can cure it"), Final: true}
	serverLimit = &Failure{Err: errors.New("the statement timed out"), Infrastructure: true}
)

// facts is what a story's tables say.
type facts struct {
	*triage
	taken map[*Delivery]bool
}

// circumstance is something that is true of a delivery, or that the tables say of it.
type circumstance func(*Delivery, facts)

// arrival makes a delivery, and adds to the facts.
type arrival func(facts) *Delivery

// message is a charge. The first letter of its name is its key: a1 and a2 share one.
func message(name string, circumstances ...circumstance) arrival {
	return func(known facts) *Delivery {
		d := &Delivery{ID: events.DeriveID(name), Key: name[:1], Handler: &Handler{}, Message: &events.Message{}}
		d.Message.Type = charge
		for _, apply := range circumstances {
			apply(d, known)
		}
		return d
	}
}

func isRefund(d *Delivery, _ facts)        { d.Message.Type = refund }
func undecodable(d *Delivery, _ facts)     { d.Unusable = refused }
func forOthers(d *Delivery, _ facts)       { d.ID, d.Handler = uuid.Nil, nil }
func withoutID(d *Delivery, _ facts)       { d.ID = uuid.Nil }
func keyIsParked(d *Delivery, f facts)     { f.parkedKeys[d.Key] = true }
func breakerIsOpen(d *Delivery, f facts)   { f.breakers[d.Message.Type] = true }
func takenElsewhere(d *Delivery, f facts)  { f.taken[d] = true }
func fromItsRow(d *Delivery, _ facts)      { d.Stored.ID = d.ID }
func fromAnothersRow(d *Delivery, _ facts) { d.Stored.ID = events.DeriveID("before its correction") }

func inInbox(status inbox.Status) circumstance {
	return func(d *Delivery, f facts) { f.inbox[d.ID] = inbox.Entry{ID: d.ID, Status: status} }
}

func fails(attempt int, cause *Failure) circumstance {
	return func(d *Delivery, _ facts) {
		d.Stored.Attempts = attempt - 1
		d.failure = cause
	}
}

type story struct {
	name  string
	rules Rules
	batch []arrival
	want  string
}

func batchOf(arrivals ...arrival) []arrival { return arrivals }

func tell(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			known := facts{newTriage(s.rules, budget, len(s.batch)), map[*Delivery]bool{}}
			var batch []*Delivery
			for _, arrive := range s.batch {
				batch = append(batch, arrive(known))
			}
			var outcomes []string
			for _, d := range batch {
				v := known.judge(d, !known.taken[d])
				known.note(v)
				outcomes = append(outcomes, string(v.Outcome))
				if (v.Outcome == Parked || v.Outcome == Dead) && v.Cause == nil {
					t.Errorf("a message is %s without a cause", v.Outcome)
				}
			}
			if got := strings.Join(outcomes, " "); got != s.want {
				t.Errorf("got %q, want %q", got, s.want)
			}
		})
	}
}

func TestTriageHandlesEachMessageOnce(t *testing.T) {
	fromTable := Rules{Retakes: OwnRow}
	tell(t, []story{{
		name:  "a copy in the same batch is a duplicate",
		batch: batchOf(message("a1"), message("a2"), message("a1")),
		want:  "applied applied duplicate",
	}, {
		name: "so is whatever the inbox has, in any state",
		batch: batchOf(
			message("a1", inInbox(inbox.Applied)), message("b1", inInbox(inbox.Waiting)), message("c1", inInbox(inbox.Dead))),
		want: "duplicate duplicate duplicate",
	}, {
		name:  "a flawed record makes one dead letter, however often it comes",
		batch: batchOf(message("a1", undecodable), message("a1", undecodable)),
		want:  "dead duplicate",
	}, {
		name:  "another consumer's news is ignored",
		batch: batchOf(message("a1", forOthers), message("a2", forOthers)),
		want:  "ignored ignored",
	}, {
		name:  "a row that another copy took makes no duplicate of the next",
		batch: batchOf(message("a1", takenElsewhere), message("a1")),
		want:  "ignored applied",
	}, {
		name:  "a message from a table passes its own entry, unless that says applied",
		rules: fromTable,
		batch: batchOf(
			message("a1", fromItsRow, inInbox(inbox.Waiting)),
			message("b1", fromItsRow, inInbox(inbox.Dead)),
			message("c1", fromItsRow, inInbox(inbox.Applied))),
		want: "applied applied duplicate",
	}, {
		name:  "a correction cannot take over another message's entry",
		rules: fromTable,
		batch: batchOf(message("a1", fromAnothersRow, inInbox(inbox.Waiting))),
		want:  "duplicate",
	}, {
		name:  "requests have no id, and are never duplicates",
		rules: Direct{}.Rules(),
		batch: batchOf(message("a1", withoutID), message("a1", withoutID)),
		want:  "applied applied",
	}})
}

func TestTriageKeepsEachKeysOrder(t *testing.T) {
	tell(t, []story{{
		name:  "a failure holds up its key and no other",
		batch: batchOf(message("a1", fails(1, mishap)), message("b1"), message("a2")),
		want:  "parked applied held",
	}, {
		name:  "so does a message parked earlier",
		batch: batchOf(message("a2", keyIsParked), message("b1")),
		want:  "held applied",
	}, {
		name:  "a failure behind a parked message spends no attempt",
		batch: batchOf(message("a2", keyIsParked, fails(3, mishap))),
		want:  "held",
	}, {
		name:  "a dead letter holds up nothing",
		batch: batchOf(message("a1", fails(1, refused)), message("a2")),
		want:  "dead applied",
	}, {
		name:  "a record that no wait can mend does not wait",
		batch: batchOf(message("a2", keyIsParked, breakerIsOpen, undecodable)),
		want:  "dead",
	}, {
		name:  "an open breaker holds its type, and what follows on the same key",
		batch: batchOf(message("a1", breakerIsOpen), message("a2", isRefund), message("b1", isRefund)),
		want:  "held held applied",
	}, {
		name:  "retries pass what is parked, until one fails again",
		rules: Rules{PassesParked: true},
		batch: batchOf(message("a1", keyIsParked), message("a2", fails(1, mishap)), message("a3")),
		want:  "applied parked held",
	}, {
		name:  "a retry does not pass a breaker",
		rules: Rules{PassesParked: true},
		batch: batchOf(message("a1", keyIsParked, breakerIsOpen)),
		want:  "held",
	}, {
		name:  "a probe does",
		rules: Rules{PassesParked: true, PassesBreaker: true},
		batch: batchOf(message("a1", keyIsParked, breakerIsOpen)),
		want:  "applied",
	}, {
		name:  "an unordered source goes on after a failure",
		rules: Rules{Unordered: true},
		batch: batchOf(message("a1", fails(1, mishap)), message("a2")),
		want:  "parked applied",
	}})
}

func TestTriageGivesUpOnlyAsItsSourceSays(t *testing.T) {
	failures := batchOf(
		message("a1", fails(1, mishap)),
		message("b1", fails(99, mishap)),
		message("c1", fails(1, refused)),
		message("d1", fails(99, serverLimit)))
	tell(t, []story{
		{"within the budget", Rules{Retries: WithinBudget}, failures, "parked dead dead parked"},
		{"unless it is final", Rules{Retries: UnlessFinal}, failures, "parked parked dead parked"},
		{"always retrying", Rules{Retries: Always}, failures, "parked parked parked parked"},
		{"never retrying, but for the server's fault", Rules{Retries: Never}, failures, "dead dead dead parked"},
		{
			name:  "the last attempt makes the dead letter",
			batch: batchOf(message("a1", fails(2, mishap)), message("b1", fails(3, mishap))),
			want:  "parked dead",
		},
		{
			name:  "a type can have a budget of its own",
			batch: batchOf(message("a1", isRefund, fails(9, mishap)), message("b1", isRefund, fails(10, mishap))),
			want:  "parked dead",
		},
	})
}
