package engine

import (
	"time"

	"github.com/rondo/rondo/consumers/internal/health"
)

// blamelessPart shows that messages wait for a fault that is not theirs, while the others go on.
const blamelessPart health.Part = "parked messages"

const longestBlamelessWait = 30 * time.Second

// blamelessWait has no attempts to go by. The longer a fault has lasted, the longer it is likely to.
func (e *Engine) blamelessWait(d *Delivery) time.Duration {
	wait := e.Settings.Backoff
	if d.wasStored() {
		wait = max(wait, time.Since(d.Stored.Since)/4)
	}
	return min(wait, e.Settings.MaxBackoff, longestBlamelessWait)
}

func (e *Engine) showIfBlameless(failure *Failure) {
	if failure.Blameless {
		e.lastBlameless.Store(time.Now().UnixNano())
		e.Health.Report(blamelessPart, failure.Err)
	}
}

// ReviewBlameless stops showing such a fault once no message can be waiting for it. It is told when the next retry is due.
func (e *Engine) ReviewBlameless(nextRetry time.Duration) {
	lastMet := time.Since(time.Unix(0, e.lastBlameless.Load()))
	if nextRetry > longestBlamelessWait || lastMet > 2*longestBlamelessWait {
		e.Health.Report(blamelessPart, nil)
	}
}
