package engine

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/text"
)

// Failure is an error that a smaller batch may escape. Every other error is an outage.
type Failure struct {
	Err   error
	Class letters.Class
	// Final says that no retry can cure it.
	Final bool
	// Blameless says that the server or the deployment is at fault, as with a timeout or a missing table.
	// It spends no attempt, and makes no dead letter.
	Blameless bool
	// After is the wait that the handler asked for.
	After time.Duration
	Stack string
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }

// Text is bounded and clean: an error that quotes its payload would otherwise fail to be stored, for ever.
func (f *Failure) Text() string { return cmp.Or(text.Safe(f.Error(), 2000), "(no error text)") }

// sharedByBatch is true if the batch's size may be the cause, so that no message is suspect until it runs alone.
func (f *Failure) sharedByBatch() bool { return f.Blameless || f.Class == letters.Timeout }

// Steered is an error that says how to retry.
type Steered struct {
	Err       error
	Permanent bool
	Outage    bool
	After     time.Duration
}

func (s Steered) Error() string { return s.Err.Error() }
func (s Steered) Unwrap() error { return s.Err }

// Panicked turns what recover returned into a failure, with the stack.
func Panicked(cause any) *Failure {
	return &Failure{Err: fmt.Errorf("panic: %v", cause), Class: letters.Panic, Stack: string(debug.Stack())}
}

var errTooMuchSent = errors.New("the transaction sends too many bytes")

// judge returns the failure that a transaction's error amounts to, or nil for an outage.
func judge(err error) *Failure {
	if known, ok := errors.AsType[*Failure](err); ok {
		return known
	}
	fault := pg.Classify(err)
	steer, _ := errors.AsType[Steered](err)
	switch {
	case fault == pg.Strain, pg.BadStatement(err), collided(err), errors.Is(err, pg.ErrTooLarge), errors.Is(err, errTooMuchSent):
		return &Failure{Err: err, Blameless: true}
	case fault == pg.Outage, steer.Outage, stoppedWork(err):
		return nil
	case steer.Permanent, fault == pg.BadData, errors.Is(err, events.ErrContradiction):
		return refusal(err)
	}
	return &Failure{Err: err, Class: letters.Failed, After: steer.After}
}

// stoppedWork is true if the consumer's own tables say that this work must not go on.
func stoppedWork(err error) bool {
	return errors.Is(err, control.ErrStopped) || errors.Is(err, control.ErrOtherHome) ||
		errors.Is(err, control.ErrWentBack) || errors.Is(err, control.ErrReplayMoved)
}

// collided is true if another transaction got in the way, so that running it again at once is likely to work.
func collided(err error) bool {
	return pg.Classify(err) == pg.Collision || inbox.Raced(err) || errors.Is(err, errErasure)
}

func refusal(err error) *Failure {
	if errors.Is(err, events.ErrContradiction) {
		return &Failure{Err: err, Class: letters.Contradiction, Final: true}
	}
	return &Failure{Err: err, Class: letters.Permanent, Final: true}
}
