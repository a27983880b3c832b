package consumers

import (
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
)

const probeEvery = 2 * time.Second

// tallies counts, for each type, how its messages fared on their first attempt.
// Each copy counts its own; the breaker that they open is shared, in the database.
type tallies struct {
	mu     sync.Mutex
	byType map[events.Type][]tally
}

// tally is one tenth of the window.
type tally struct {
	since           time.Time
	failed, handled int
}

// add returns the type's totals over the window.
func (t *tallies) add(kind events.Type, more tally, window time.Duration) (total tally) {
	t.mu.Lock()
	defer t.mu.Unlock()
	recent := t.byType[kind]
	for len(recent) > 0 && time.Since(recent[0].since) > window {
		recent = recent[1:]
	}
	if len(recent) == 0 || time.Since(recent[len(recent)-1].since) > window/10 {
		recent = append(recent, tally{since: time.Now()})
	}
	recent[len(recent)-1].failed += more.failed
	recent[len(recent)-1].handled += more.handled
	t.byType[kind] = recent
	for _, part := range recent {
		total.failed, total.handled = total.failed+part.failed, total.handled+part.handled
	}
	return total
}

func (t *tallies) forget(kind events.Type) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byType, kind)
}

// workBreakers opens the breaker of a type that mostly fails, and closes one whose message got through.
// Only handlers' failures count: a flood of invalid or contradictory messages says nothing about this deploy.
// Nor do messages that were parked count, or the poison that a breaker held would open it again and again.
func (a *attempt) workBreakers(writes *pgx.Batch) {
	if a.settings.BreakerFailures == 0 && len(a.broken) == 0 {
		return
	}
	counts, lastError := map[events.Type]tally{}, map[events.Type]string{}
	for _, v := range a.verdicts {
		kind, failed := v.message.Type, v.failure != nil && v.failure.class != inbox.Contradiction && (v.outcome == parked || v.outcome == dead)
		switch {
		case a.broken[kind] && (v.outcome == applied || v.outcome == repeated):
			delete(a.broken, kind)
			inbox.CloseBreaker(writes, kind)
			a.tx.AfterCommit(func() {
				a.tallies.forget(kind)
				a.log.Info("breaker closed", "type", kind)
			})
		case v.stored.ID == uuid.Nil && (failed || v.outcome == applied):
			count := counts[kind]
			if count.handled++; failed {
				count.failed++
				lastError[kind] = v.failure.text()
			}
			counts[kind] = count
		}
	}
	for kind, count := range counts {
		total := a.tallies.add(kind, count, a.settings.BreakerWindow)
		if count.failed > 0 && a.settings.BreakerFailures > 0 && total.failed >= a.settings.BreakerFailures && 2*total.failed > total.handled {
			inbox.OpenBreaker(writes, kind, lastError[kind])
			a.tx.AfterCommit(func() {
				a.tallies.forget(kind)
				a.log.Error("breaker opened: most messages of this type fail, so the rest are parked untried", "type", kind, "error", lastError[kind])
			})
		}
	}
}
