package step

import (
	"context"
	"sync"
	"time"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

const (
	catchUpPoll = 50 * time.Millisecond
	// The bounds of how long a limit's timer is put off at a time.
	leastPostponement = 250 * time.Millisecond
	mostPostponement  = 30 * time.Second
)

// answers knows up to when the step has read its answers, so that none given in time loses to the limit's timer.
// The timer's handler cannot wait for them itself, as it holds the lock of the order that they need.
type answers struct {
	mu     sync.Mutex
	readTo time.Time
	// wantedSince is when a timer first had to wait for the next catching up. It is zero if none does.
	wantedSince time.Time
}

// unreadFor returns how long to put off a timer, and has the answers read meanwhile.
// It is zero if all from before due are read, or the timer is on time.
func (a *answers) unreadFor(due, now time.Time) time.Duration {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.readTo.After(due) || now.Before(due) {
		return 0
	}
	if a.wantedSince.IsZero() {
		a.wantedSince = now
	}
	return min(max(now.Sub(a.wantedSince), leastPostponement), mostPostponement)
}

// catchUp returns the loop that asks the brokers, when a timer waits for that.
func (a *answers) catchUp(w *consumers.Worker) consumers.Step {
	return func(ctx context.Context) (time.Duration, error) {
		if !a.wanted() {
			return catchUpPoll, nil
		}
		began := time.Now()
		if err := w.CatchUp(ctx, events.StepCommands); err != nil {
			return catchUpPoll, err
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		a.readTo, a.wantedSince = began, time.Time{}
		return catchUpPoll, nil
	}
}

func (a *answers) wanted() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return !a.wantedSince.IsZero()
}
