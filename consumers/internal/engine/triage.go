package engine

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/config"
)

// Outcome is what a transaction did with a delivery. The values are metric labels.
type Outcome string

// The outcomes.
const (
	Ignored   Outcome = "ignored"   // not for this consumer, or taken by another instance
	Duplicate Outcome = "duplicate" // the inbox had it
	Applied   Outcome = "applied"
	Repeated  Outcome = "repeat" // its effect had happened under another id
	Held      Outcome = "held"   // it waits untried, behind its key or a breaker
	Parked    Outcome = "parked" // it failed, and waits for a retry
	Dead      Outcome = "dead"
)

// Verdict is the outcome of one delivery, with the failure behind it, if any.
type Verdict struct {
	*Delivery
	Outcome Outcome
	Cause   *Failure
	// BehindLetter says that it is held for a dead letter of its key.
	BehindLetter bool
	// why is what its handler said of a repeat.
	why error
}

// Handled reports whether its handler took it.
func (v Verdict) Handled() bool { return v.Outcome == Applied || v.Outcome == Repeated }

func (v Verdict) waits() bool { return v.Outcome == Held || v.Outcome == Parked }

// status is the inbox's word for it.
func (v Verdict) status() inbox.Status {
	switch {
	case v.waits():
		return inbox.Waiting
	case v.Outcome == Dead:
		return inbox.Dead
	}
	return inbox.Applied
}

// triage gives a batch's deliveries their verdicts, in order. It does no I/O.
type triage struct {
	rules  Rules
	budget config.Worker
	// holdsKeys says that a dead letter holds up its key.
	holdsKeys bool

	// These are what the tables say of the batch, under the locks of its keys.
	inbox      map[uuid.UUID]inbox.Entry
	parkedKeys map[string]bool
	letterKeys map[string]bool
	breakers   map[events.Type]bool // those that are open

	inBatch map[uuid.UUID]bool
	waiting map[string]bool // keys with a message that this batch leaves waiting
	// streaks counts each type's new messages that have failed in a row, and tripped has the error that opened a breaker.
	streaks map[events.Type]int
	tripped map[events.Type]string
}

func newTriage(rules Rules, budget config.Worker, size int) *triage {
	return &triage{
		rules: rules, budget: budget,
		inbox: map[uuid.UUID]inbox.Entry{}, parkedKeys: map[string]bool{}, letterKeys: map[string]bool{}, breakers: map[events.Type]bool{},
		inBatch: make(map[uuid.UUID]bool, size), waiting: map[string]bool{}, streaks: map[events.Type]int{}, tripped: map[events.Type]string{},
	}
}

// judge returns the verdict on the next delivery. One that is to be handled counts as Applied until it proves otherwise.
func (t *triage) judge(d *Delivery, ours bool) Verdict {
	if _, seen := t.inbox[d.FormerID]; seen && d.FormerID != uuid.Nil && !d.wasStored() {
		d.ID = d.FormerID
	}
	v := Verdict{Delivery: d, Outcome: Applied, Cause: d.cause()}
	switch {
	case !d.ForConsumer() || !ours:
		v.Outcome = Ignored
		return v
	case !t.rules.Unrecorded && (t.inBatch[d.ID] || t.doneAlready(d)):
		v.Outcome = Duplicate
	case d.Unusable != nil && d.Unusable.Final: // no wait can mend it, so it need not keep its place
		v.Outcome = Dead
	case t.holdsKeys && t.letterKeys[d.Key] && !t.rules.PassesLetters:
		v.Outcome, v.BehindLetter = Held, true
	case t.waiting[d.Key] || t.mustWait(d):
		v.Outcome = Held
	case v.Cause != nil:
		v = t.failed(v, v.Cause)
	}
	t.inBatch[d.ID] = true
	return v
}

// failed returns the verdict on a delivery whose handler has failed.
func (t *triage) failed(v Verdict, cause *Failure) Verdict {
	v.Outcome, v.Cause = Parked, cause
	if t.givesUp(v) {
		v.Outcome = Dead
	}
	return v
}

// note takes in a final verdict, which bears on the deliveries after it.
func (t *triage) note(v Verdict) {
	if v.waits() && !t.rules.Unordered {
		t.waiting[v.Key] = true
	}
	if v.Outcome == Dead && !t.rules.Unrecorded {
		t.letterKeys[v.Key] = true
	}
	kind := v.Message.Type
	switch {
	case t.rules.Unrecorded || t.budget.BreakerFailures == 0:
	case v.Handled():
		if t.streaks[kind] > 0 {
			t.streaks[kind] = 0
		}
	case v.handlerFailed() && !v.wasStored(): // or the poison that a breaker held would open it again and again
		t.streaks[kind]++
		if t.streaks[kind] >= t.budget.BreakerFailures {
			t.breakers[kind], t.tripped[kind], t.streaks[kind] = true, v.Cause.Text(), 0
		}
	}
}

// handlerFailed is false for a flood of invalid or contradictory messages, which says nothing about this deploy.
func (v Verdict) handlerFailed() bool {
	recorded := v.Outcome == Parked || v.Outcome == Dead
	return recorded && v.failure != nil && v.failure.Class != deadletter.Contradiction
}

func (t *triage) doneAlready(d *Delivery) bool {
	entry, seen := t.inbox[d.ID]
	return seen && (t.rules.Retakes == nil || !t.rules.Retakes(d, entry))
}

func (t *triage) mustWait(d *Delivery) bool {
	behindItsKey := t.parkedKeys[d.Key] && !t.rules.PassesParked
	underBreaker := t.breakers[d.Message.Type] && !t.rules.PassesBreaker
	return behindItsKey || underBreaker
}

func (t *triage) givesUp(v Verdict) bool {
	if v.Cause.Infrastructure {
		return false
	}
	switch t.rules.Retries {
	case Never:
		return true
	case Always:
		return false
	case UnlessFinal:
		return v.Cause.Final
	default:
		allowed := cmp.Or(t.budget.AttemptsByType[string(v.Message.Type)], t.budget.Attempts)
		return v.Cause.Final || v.Stored.Attempts+1 >= allowed
	}
}
