// Package loop repeats a worker's steps, and paces them through outages.
package loop

import (
	"context"
	"math/rand/v2"
	"time"
)

const (
	// UntilWoken is the wait of a loop that has nothing to do.
	UntilWoken = time.Minute
	// QueryTimeout bounds a small query, so that a half-open connection is an outage and not a hang.
	QueryTimeout = 10 * time.Second
)

// Part names a part of a worker in /readyz and in the log.
type Part string

// Step does some work and returns how long to wait before it runs again. An error is an outage.
type Step func(context.Context) (time.Duration, error)

// Wakeup cuts a loop's wait short.
type Wakeup chan struct{}

// NewWakeup returns a bell that remembers one ring.
func NewWakeup() Wakeup { return make(Wakeup, 1) }

// Signal never waits.
func (b Wakeup) Signal() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Repeat runs step until ctx ends, and tells report of each result. The bell may be nil.
func Repeat(ctx context.Context, step Step, wake Wakeup, report func(error)) {
	for failures := 0; ctx.Err() == nil; {
		start := time.Now()
		wait, err := step(ctx)
		if ctx.Err() != nil {
			return
		}
		report(err)
		if err == nil || time.Since(start) > time.Minute {
			failures = 0
		}
		if err == nil {
			Sleep(ctx, wait, wake)
		} else {
			failures++
			Sleep(ctx, OutageBackoff(failures), nil)
		}
	}
}

// After returns a step that first waits for ready to be closed.
func After(ready <-chan struct{}, step Step) Step {
	return func(ctx context.Context) (time.Duration, error) {
		select {
		case <-ready:
			return step(ctx)
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// Sleep waits for so long, or until the bell rings or ctx ends.
func Sleep(ctx context.Context, wait time.Duration, wake Wakeup) {
	if wait <= 0 {
		return
	}
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(wait):
	}
}

// Backoff doubles with each failure, with a fifth of jitter either way.
func Backoff(failures int, first, longest time.Duration) time.Duration {
	wait := first
	for ; failures > 1 && wait < longest; failures-- {
		wait *= 2
	}
	jitter := 0.8 + 0.4*rand.Float64()
	return min(longest, time.Duration(float64(min(wait, longest))*jitter))
}

// OutageBackoff is the wait before another try at a server that has failed so many times.
func OutageBackoff(failures int) time.Duration {
	return Backoff(failures, 50*time.Millisecond, 2*time.Second)
}

// Draining returns a context that outlives ctx by grace, so that a shutdown or a rebalance lets the work in hand finish.
func Draining(ctx context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		Sleep(detached, grace, nil)
		cancel()
	})
	return detached, func() {
		stop()
		cancel()
	}
}
