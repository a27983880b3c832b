package engine

import (
	"sync"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// failureRates counts, for each type, how its messages fared on their first attempt.
// Each copy counts its own; the breaker that they open is shared, in the database.
type failureRates struct {
	mu     sync.Mutex
	byType map[events.Type][]tally // each for a tenth of the window
}

type tally struct {
	since           time.Time
	failed, handled int
}

// add returns the type's totals over the window.
func (r *failureRates) add(kind events.Type, more tally, window time.Duration) (total tally) {
	r.mu.Lock()
	defer r.mu.Unlock()
	recent := r.byType[kind]
	for len(recent) > 0 && time.Since(recent[0].since) > window {
		recent = recent[1:]
	}
	if len(recent) == 0 || time.Since(recent[len(recent)-1].since) > window/10 {
		recent = append(recent, tally{since: time.Now()})
	}
	latest := &recent[len(recent)-1]
	latest.failed += more.failed
	latest.handled += more.handled
	if r.byType == nil {
		r.byType = map[events.Type][]tally{}
	}
	r.byType[kind] = recent
	for _, part := range recent {
		total.failed += part.failed
		total.handled += part.handled
	}
	return total
}

func (r *failureRates) forget(kind events.Type) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byType, kind)
}

// handlerFailed is false for a flood of invalid or contradictory messages, which says nothing about this deploy.
func (v Verdict) handlerFailed() bool {
	recorded := v.Outcome == Parked || v.Outcome == Dead
	return recorded && v.failure != nil && v.failure.Class != letters.Contradiction
}

// updateBreakers closes the breaker of a type whose message got through, and opens that of one that mostly fails.
func (e *Engine) updateBreakers(s *Settlement, verdicts []Verdict, open map[events.Type]bool) {
	counts := map[events.Type]tally{}
	lastError := map[events.Type]string{}
	for _, v := range verdicts {
		kind, count := v.Message.Type, counts[v.Message.Type]
		switch {
		case open[kind] && v.Handled():
			delete(open, kind)
			e.closeBreaker(s, kind)
		case v.wasStored(): // or the poison that a breaker held would open it again and again
		case v.Outcome == Applied:
			counts[kind] = tally{handled: count.handled + 1, failed: count.failed}
		case v.handlerFailed():
			counts[kind] = tally{handled: count.handled + 1, failed: count.failed + 1}
			lastError[kind] = v.failure.Text()
		}
	}
	if e.Settings.BreakerFailures == 0 {
		return
	}
	for kind, count := range counts {
		total := e.failureRates.add(kind, count, e.Settings.BreakerWindow)
		mostlyFails := total.failed >= e.Settings.BreakerFailures && 2*total.failed > total.handled
		if count.failed > 0 && mostlyFails {
			e.openBreaker(s, kind, lastError[kind])
		}
	}
}

func (e *Engine) openBreaker(s *Settlement, kind events.Type, lastError string) {
	parked.OpenBreaker(&s.Writes, kind, lastError)
	s.AfterCommit(func() {
		e.failureRates.forget(kind)
		e.Log.Error("breaker opened: most messages of this type fail, so the rest are parked untried", "type", kind, "error", lastError)
	})
}

func (e *Engine) closeBreaker(s *Settlement, kind events.Type) {
	parked.CloseBreaker(&s.Writes, kind)
	s.AfterCommit(func() {
		e.failureRates.forget(kind)
		e.Log.Info("breaker closed", "type", kind)
		e.WakeRetries()
	})
}
