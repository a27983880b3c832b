package engine

import (
	"maps"
	"sync"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/parked"
)

// streaks counts, for each type, the new messages that have failed in a row.
// Each instance counts its own; the breaker that they open is shared, in the database.
type streaks struct {
	mu     sync.Mutex
	counts map[events.Type]int
	since  map[events.Type]time.Time
}

// within returns those that began within a window.
func (s *streaks) within(window time.Duration) map[events.Type]int {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.counts, func(kind events.Type, _ int) bool { return time.Since(s.since[kind]) > window })
	counts := map[events.Type]int{}
	maps.Copy(counts, s.counts)
	return counts
}

// update takes in a transaction that has committed. One that then failed would have counted its messages as handled.
func (s *streaks) update(before, after map[events.Type]int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.counts == nil {
		s.counts, s.since = map[events.Type]int{}, map[events.Type]time.Time{}
	}
	for kind, count := range after {
		if s.counts[kind] == 0 || count < before[kind] {
			s.since[kind] = time.Now()
		}
		if count < before[kind] {
			s.counts[kind] = count
		} else { // other lanes may have added theirs
			s.counts[kind] += count - before[kind]
		}
	}
}

// updateBreakers opens the breakers that the batch has tripped, and closes that of a type whose message got through.
func (t *transaction) updateBreakers(s *Settlement) {
	e := t.engine
	for _, v := range t.verdicts {
		if kind := v.Message.Type; v.Handled() && t.triage.breakers[kind] && t.triage.tripped[kind] == "" {
			delete(t.triage.breakers, kind)
			parked.CloseBreaker(&s.Writes, kind)
			s.AfterCommit(func() {
				e.Log.Info("breaker closed", "type", kind)
				e.WakeRetries()
			})
		}
	}
	for kind, lastError := range t.triage.tripped {
		parked.OpenBreaker(&s.Writes, kind, lastError)
		s.AfterCommit(func() {
			e.Log.Error("breaker opened: every message of this type fails, so the rest are parked untried", "type", kind, "error", lastError)
		})
	}
	if len(t.triage.streaks) > 0 {
		s.AfterCommit(func() { e.streaks.update(t.streaksBefore, t.triage.streaks) })
	}
}
