package consumers

import (
	"context"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Step does some work and returns how long to wait before it runs again.
type Step func(context.Context) (time.Duration, error)

type loop struct {
	part string
	step Step
	wake bell
}

// bell cuts a loop's wait short.
type bell chan struct{}

func (b bell) ring() {
	select {
	case b <- struct{}{}:
	default:
	}
}

// Loop, called from Setup, repeats step for as long as the worker runs.
// An error is an outage: it backs off, and shows in the log and in /readyz under name.
func (w *Worker) Loop(name string, step Step) { w.loops = append(w.loops, loop{name, step, nil}) }

func (w *Worker) repeat(ctx context.Context, l loop) {
	for failures := 0; ctx.Err() == nil; {
		start := time.Now()
		wait, err := l.step(ctx)
		if ctx.Err() != nil {
			return
		}
		w.noteOutage(ctx, l.part, err)
		if err == nil || time.Since(start) > time.Minute {
			failures = 0
		}
		if err == nil {
			sleep(ctx, wait, l.wake)
		} else {
			failures++
			sleep(ctx, outageBackoff(failures), nil)
		}
	}
}

func outageBackoff(failures int) time.Duration {
	return backoff(failures, 50*time.Millisecond, 2*time.Second)
}

func (w *Worker) noteOutage(ctx context.Context, part string, err error) {
	w.health.report(part, err)
	if pg.Code(err) == pg.LockTimeout {
		ctx, cancel := context.WithTimeout(ctx, queryTimeout)
		defer cancel()
		_ = w.db.EvictFrozen(ctx, w.limits.Idle) // tried again at the next timeout
	}
}

func sleep(ctx context.Context, wait time.Duration, wake bell) {
	select {
	case <-ctx.Done():
	case <-wake:
	case <-time.After(wait):
	}
}

// txTimeout leaves room for a handler or a produce, and ends the wait on a half-open connection.
func (w *Worker) txTimeout() time.Duration { return w.limits.Idle + 3*time.Second }

// bound returns the context for one transaction. It outlives ctx for a short
// while, so that a shutdown or a rebalance lets the work in hand finish.
func (w *Worker) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	detached, cancel := context.WithTimeout(context.WithoutCancel(ctx), w.txTimeout())
	stop := context.AfterFunc(ctx, func() {
		sleep(detached, min(kafka.DrainLimit, w.settings.ShutdownTimeout/3), nil)
		cancel()
	})
	return detached, func() { stop(); cancel() }
}
