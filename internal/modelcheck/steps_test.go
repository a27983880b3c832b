package modelcheck

import (
	"errors"
	"slices"
	"time"

	"github.com/rondo/rondo/consumers/step"
	"github.com/rondo/rondo/events"
)

// route has a step on each side of payment.
var route = events.Route{
	{Name: events.Inventory}, {Name: "fraud", LimitMillis: 1}, {Name: events.Payment}, {Name: "dispatch", LimitMillis: 1},
}

// way is how a step does its work.
type way int

const (
	byHand way = iota + 1
	overHTTP
	inGo
)

// stepBooks is a step's record, what its runtime keeps, and what its endpoint or its Go code has done.
type stepBooks struct {
	Record       step.Record
	Token, Timer bool
	// Calling says that the call of the do is open.
	Calling            bool
	DoAsked, UndoAsked bool
	// Verdict is the first answer to the do.
	Verdict step.Verdict
	Undone  bool
	// Said is the type of the message that ended its turn.
	Said events.Type
}

func (b stepBooks) said(like events.Payload) bool { return b.Said == like.Kind().Type }

// What happens to the call of a do.
type (
	// doLands is the endpoint's getting it. That can be at any time after it was asked for, even after the undo.
	doLands struct {
		events.ForOrder
		Verdict step.Verdict
	}
	// doGivenUp is a try that finds it no longer wanted. Any reply so far was lost.
	doGivenUp struct{ events.ForOrder }
)

func (l doLands) Kind() events.Kind {
	return events.Kind{Type: events.Type("a do that is " + l.Verdict + " at its endpoint")}
}

func (doGivenUp) Kind() events.Kind { return events.Kind{Type: "the giving up of a do"} }

func (x *explorer) wayOf(s service) way { return x.steps[s-fraud] }

// addStepEvents adds what can happen to a step at any moment.
func (x *explorer) addStepEvents(s service) {
	if x.wayOf(s) == inGo {
		return
	}
	x.slot(0, s, step.Expired{ForOrder: ids[0]})
	about := events.ForStep{ForOrder: ids[0], Step: s.name()}
	if x.extended && s == fraud {
		x.slot(0, orders, events.ExtendStep{Extension: events.Extension{ForStep: about, LimitMillis: 2}})
	}
	if !x.onlyRefusals {
		x.slot(0, orders, events.AnswerStep{Answer: events.Answer{ForStep: about, Done: true}})
	}
	x.slot(0, orders, events.AnswerStep{Answer: events.Answer{ForStep: about, Cause: "no"}})
	if x.wayOf(s) == overHTTP {
		x.slot(0, s, doGivenUp{ids[0]})
		for _, verdict := range []step.Verdict{step.Succeeded, step.Vetoed, step.Later} {
			x.slot(0, s, doLands{ids[0], verdict})
		}
	}
}

// stepRun is one transaction of a step. It stands in for the runtime and for the work.
type stepRun struct {
	stepBooks
	name events.StepName
	way  way
	verb verb

	out, toSelf events.Payload
	err         error
}

func (x *explorer) runStep(s service, state uint16, v verb, run func(*stepRun)) decision {
	r := &stepRun{stepBooks: x.stepStates.values[state], name: s.name(), way: x.wayOf(s), verb: v}
	run(r)
	if waits := r.Record.Status == step.Doing || r.Record.Status == step.Waiting; waits != r.Timer {
		r.fail("a step's timer does not run for just its turn")
	}
	return decision{next: x.stepStates.id(r.stepBooks), out: r.out, toSelf: r.toSelf, err: r.err}
}

func (r *stepRun) fail(broken string) { r.err = errors.Join(r.err, errors.New(broken)) }

func (r *stepRun) state() step.State {
	return step.State{Record: r.Record, Step: r.name, InGo: r.way == inGo, Compensated: r.Token, Now: clock(r.verb)}
}

func (r *stepRun) take(data events.Payload) {
	switch m := data.(type) {
	case step.Expired:
		if r.Timer {
			r.Timer = false
			r.apply(step.Decide(r.state(), m))
		}
	case doLands:
		r.land(m.Verdict)
	case doGivenUp:
		if !r.state().Wants(step.DoRequest{}) {
			r.take(ended(step.Unknown))
		}
	case step.DoEnded:
		if r.Calling {
			r.Calling = false
			r.apply(step.Decide(r.state(), m))
		}
	case step.UndoRequest:
		r.Undone = r.Undone || r.state().Wants(m)
		r.apply(step.Decide(r.state(), step.UndoEnded{ForOrder: ids[0]}))
	default:
		r.apply(step.Decide(r.state(), m))
	}
}

func ended(verdict step.Verdict) step.DoEnded {
	if verdict == step.Vetoed {
		return step.DoEnded{ForOrder: ids[0], Outcome: step.Refuse("no")}
	}
	return step.DoEnded{ForOrder: ids[0], Outcome: step.Outcome{Verdict: verdict}}
}

// land is an endpoint that meets its two duties.
func (r *stepRun) land(verdict step.Verdict) {
	if !r.DoAsked || r.Verdict != "" {
		return
	}
	if r.Undone {
		verdict = step.Vetoed
	}
	r.Verdict = verdict
	if r.Calling {
		r.toSelf = ended(verdict)
	}
}

func (r *stepRun) apply(change step.Change, err error) {
	r.err = errors.Join(r.err, unlessRepeat(err))
	if change.Record.Status != "" {
		r.Record = change.Record
		r.Record.Due = time.Time{} // merges states
	}
	r.Token = r.Token || change.ClaimToken
	r.Timer = change.Limit > 0 || r.Timer && !change.EndLimit
	if change.Out != nil {
		r.announce(change.Out)
	}
	switch request := change.Ask.(type) {
	case step.DoRequest:
		r.do()
	case step.UndoRequest:
		r.undo(request)
	}
}

func (r *stepRun) announce(out events.Payload) {
	r.out = out
	switch out.(type) {
	case events.StepSucceeded, events.StepRefused, events.StepTimedOut:
		late := r.Record.Continues && r.said(events.StepTimedOut{}) && out.Kind().Type != r.Said
		if r.Said != "" && !late || r.Token {
			r.fail("a step ended its turn twice, or after its undo")
		}
		r.Said = out.Kind().Type
	}
}

func (r *stepRun) do() {
	if r.DoAsked {
		r.fail("a do was asked for twice")
	}
	r.DoAsked, r.Calling = true, true
	switch r.way {
	case byHand:
		r.take(ended(step.Later))
	case inGo:
		r.Verdict = step.Succeeded
		if r.verb == deliveredRefusing {
			r.Verdict = step.Vetoed
		}
		r.take(ended(r.Verdict))
	case overHTTP:
	}
}

func (r *stepRun) undo(request step.UndoRequest) {
	switch {
	case r.Record.NoUndo:
		r.fail("a step with no-undo was undone")
	case r.Calling:
		r.fail("an undo was asked for while its do was in flight")
	case r.way == inGo && (r.Verdict != step.Succeeded || r.Undone):
		r.fail("an Undo in Go ran twice, or without its Do")
	}
	r.UndoAsked = true
	if r.way == overHTTP {
		r.toSelf = request
	} else {
		r.take(request)
	}
}

// forAnother is true of what one step sends or is sent, and the other ignores. Leaving it out saves slots.
func forAnother(s service, data events.Payload) bool {
	undo, isUndo := data.(events.UndoStep)
	return isUndo && s.isStep() && undo.Step != s.name()
}

// asUnaware returns a message as a worker reads it that knows nothing of routes.
func asUnaware(data events.Payload) events.Payload {
	switch m := data.(type) {
	case events.OrderPlaced:
		m.Route = nil
		return m
	case events.StockReserved:
		m.Next = ""
		return m
	case events.RefundPayment:
		if m.Reason == events.Refused { // it knows no such reason, and keeps its fee
			m.Reason = ""
		}
		return m
	}
	return data
}

func (x *explorer) isUnaware(s service) bool { return slices.Contains(x.unaware, s) }
