package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Failure is an error that a smaller batch may escape. Every other error is an outage.
type Failure struct {
	Err   error
	Class deadletter.Class
	// Final says that no retry can cure it.
	Final bool
	// Infrastructure says that the server or the deployment is at fault, as with a timeout or a missing table.
	// It spends no attempt, and makes no dead letter.
	Infrastructure bool
	// After is the wait that the handler asked for.
	After time.Duration
	Stack string
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Text is bounded and clean: an error that quotes its payload would otherwise fail to be stored, for ever.
func (f *Failure) Text() string { return cmp.Or(text.Safe(f.Error(), 2000), "(no error text)") }

// sharedByBatch is true if the batch's size may be the cause, so that no message is suspect until it runs alone.
func (f *Failure) sharedByBatch() bool { return f.Infrastructure || f.Class == deadletter.Timeout }

// ofOneStatement is true if the wait or the time of one handler's statement caused it.
func (f *Failure) ofOneStatement() bool {
	return f.Class == deadletter.Timeout || pg.Code(f.Err) == pg.LockTimeout || pg.BadStatement(f.Err)
}

// RetryHint is an error that says how to retry.
type RetryHint struct {
	Err       error
	Permanent bool
	Outage    bool
	After     time.Duration
}

func (s RetryHint) Error() string { return s.Err.Error() }
func (s RetryHint) Unwrap() error { return s.Err }

// Panicked turns what recover returned into a failure, with the stack.
func Panicked(cause any) *Failure {
	return &Failure{Err: fmt.Errorf("panic: %v", cause), Class: deadletter.Panic, Stack: string(debug.Stack())}
}

func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = Panicked(cause)
	}
}

var (
	// ErrAgain starts a transaction again before any handler has run.
	ErrAgain       = errors.New("the batch has changed")
	errTooMuchSent = errors.New("the transaction sends too many bytes")
	errCorrected   = errors.New("a person corrected it")
)

// judge returns the failure that a transaction's error amounts to, or nil for an outage.
func judge(err error) *Failure {
	if known, ok := errors.AsType[*Failure](err); ok {
		return known
	}
	fault := pg.Classify(err)
	hint, _ := errors.AsType[RetryHint](err)
	switch {
	case pg.BadStatement(err) && strings.Contains(err.Error(), `relation "outbox"`):
		return &Failure{Err: fmt.Errorf("%w; outbox is a name of Rondo's in this schema, so for your own table write public.outbox", err), Infrastructure: true}
	case fault == pg.Strain, pg.BadStatement(err), collided(err), errors.Is(err, pg.ErrTooLarge), errors.Is(err, errTooMuchSent):
		return &Failure{Err: err, Infrastructure: true}
	case fault == pg.Outage, hint.Outage, stoppedWork(err):
		return nil
	case isFinal(err):
		return refusal(err)
	}
	return &Failure{Err: err, Class: deadletter.Failed, After: hint.After}
}

func isFinal(err error) bool {
	hint, _ := errors.AsType[RetryHint](err)
	return hint.Permanent || pg.Classify(err) == pg.BadData || errors.Is(err, events.ErrContradiction)
}

// stoppedWork is true if the consumer's own tables say that this work must not go on.
func stoppedWork(err error) bool {
	return errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrOtherDeployment) ||
		errors.Is(err, control.ErrWentBack) || errors.Is(err, control.ErrReplayMoved) ||
		errors.Is(err, marker.ErrUnverified) || errors.Is(err, marker.ErrCannotVerify)
}

// collided is true if another transaction got in the way, so that running it again at once is likely to work.
func collided(err error) bool {
	return pg.Classify(err) == pg.Collision || inbox.Raced(err) || errors.Is(err, ErrAgain)
}

func refusal(err error) *Failure {
	if errors.Is(err, events.ErrContradiction) {
		return &Failure{Err: err, Class: deadletter.Contradiction, Final: true}
	}
	return &Failure{Err: err, Class: deadletter.Permanent, Final: true}
}

// strainPart shows that messages wait for an infrastructure error, while the others go on.
const strainPart loop.Part = "parked messages"

const longestStrainWait = 30 * time.Second

// strainWait has no attempts to go by. The longer a fault has lasted, the longer it is likely to.
func (e *Engine) strainWait(d *Delivery) time.Duration {
	wait := e.Settings.Backoff
	if d.wasStored() {
		wait = max(wait, time.Since(d.Stored.Since)/4)
	}
	return min(wait, e.Settings.MaxBackoff, longestStrainWait)
}

func (e *Engine) showIfStrained(failure *Failure) {
	if failure.Infrastructure {
		e.lastStrain.mark()
		e.Monitor.Report(strainPart, failure.Err)
	}
}

// ReviewStrain stops showing such a fault once no message can be waiting for it. It is told when the next retry is due.
func (e *Engine) ReviewStrain(nextRetry time.Duration) {
	if nextRetry > longestStrainWait || !e.lastStrain.within(2*longestStrainWait) {
		e.Monitor.Report(strainPart, nil)
	}
}
