package engine

import (
	"cmp"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/store/inbox"
)

// Outcome is what a transaction did with a delivery. The values are metric labels.
type Outcome string

// The outcomes.
const (
	Ignored   Outcome = "ignored"   // not for this consumer, or taken by another copy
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
}

// facts are what the tables say of a batch, under the locks of its keys.
type facts struct {
	inbox      map[uuid.UUID]inbox.Entry
	parkedKeys map[string]bool
	breakers   map[events.Type]bool // those that are open
	taken      map[*Delivery]bool   // by another copy
}

func newFacts() facts {
	return facts{
		inbox:      map[uuid.UUID]inbox.Entry{},
		parkedKeys: map[string]bool{},
		breakers:   map[events.Type]bool{},
		taken:      map[*Delivery]bool{},
	}
}

// triage gives each delivery a verdict. Those to be handled count as Applied until they prove otherwise. It does no I/O.
func triage(batch []*Delivery, known facts, rules Rules, budget config.Worker) []Verdict {
	verdicts := make([]Verdict, len(batch))
	inBatch := make(map[uuid.UUID]bool, len(batch))
	waiting := map[string]bool{} // keys with a message that this batch leaves waiting
	for i, d := range batch {
		v := Verdict{Delivery: d, Outcome: Applied, Cause: d.cause()}
		switch {
		case !d.ForConsumer() || known.taken[d]:
			v.Outcome = Ignored
		case !rules.Unrecorded && (inBatch[d.ID] || rules.doneAlready(d, known)):
			v.Outcome = Duplicate
		case d.Flaw != nil && d.Flaw.Final: // no wait can mend it, so it need not keep its place
			v.Outcome = Dead
		case waiting[d.Key] || rules.mustWait(d, known):
			v.Outcome = Held
		case v.Cause != nil && rules.givesUp(v, budget):
			v.Outcome = Dead
		case v.Cause != nil:
			v.Outcome = Parked
		}
		if v.Outcome != Ignored {
			inBatch[d.ID] = true
		}
		if v.waits() && !rules.Unordered {
			waiting[d.Key] = true
		}
		verdicts[i] = v
	}
	return verdicts
}

// Handled reports whether its handler took it.
func (v Verdict) Handled() bool { return v.Outcome == Applied || v.Outcome == Repeated }

func (v Verdict) waits() bool { return v.Outcome == Held || v.Outcome == Parked }

func (r Rules) doneAlready(d *Delivery, known facts) bool {
	entry, seen := known.inbox[d.ID]
	return seen && (r.Retakes == nil || !r.Retakes(d, entry))
}

func (r Rules) mustWait(d *Delivery, known facts) bool {
	behindItsKey := known.parkedKeys[d.Key] && !r.PassesParked
	underBreaker := known.breakers[d.Message.Type] && !r.PassesBreaker
	return behindItsKey || underBreaker
}

func (r Rules) givesUp(v Verdict, budget config.Worker) bool {
	if v.Cause.Blameless {
		return false
	}
	switch r.Retries {
	case Never:
		return true
	case Always:
		return false
	case UnlessFinal:
		return v.Cause.Final
	default:
		allowed := cmp.Or(budget.AttemptsByType[string(v.Message.Type)], budget.Attempts)
		return v.Cause.Final || v.Stored.Attempts+1 >= allowed
	}
}
