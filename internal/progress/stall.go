// Package progress finds the work of a consumer that waits and does not move, and tells why.
// Workers export what it finds as a metric, and the operator's tools put it in words, so the two agree.
package progress

import (
	"time"

	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Work is a sort of thing that can wait. Its value is the noun for one.
type Work string

// The sorts of work.
const (
	Unread   Work = "unread record"
	Parked   Work = "parked message"
	Unsent   Work = "unsent message"
	Calls    Work = "open call"
	Timers   Work = "due timer"
	Redrives Work = "redrive"
	Replays  Work = "replay"
	// Unknown is whatever a part of a worker that keeps failing would do. It cannot be counted.
	Unknown Work = ""
)

// Cause is why work does not move.
type Cause string

// The causes.
const (
	Halted         Cause = "halted"
	Paused         Cause = "paused"
	ReadOnly       Cause = "database_read_only"
	DiskFull       Cause = "database_full"
	NoWorker       Cause = "no_worker"
	LockHeld       Cause = "lock_held"
	BrokersRefused Cause = "brokers_refused"
	Throttled      Cause = "brokers_throttled"
	HandlerStalled Cause = "handler_stalled"
	MessageFailing Cause = "parked"
	CallFailing    Cause = "call_failing"
	OutboxRefused  Cause = "outbox_refused"
	OutboxUnsent   Cause = "outbox_unsent"
	NotMoving      Cause = "not_moving" // for any other reason
)

// Stall is one sort of work that has not moved for too long.
type Stall struct {
	Work Work
	pg.Backlog
	Cause Cause
	// Wait is the report of a copy that bears on it, if there is one.
	Wait control.Wait
	// Healed says that failed calls only wait out their backoff, as others succeed again.
	Healed bool
}

// Report is how one consumer is getting on.
type Report struct {
	// At is the time by its database's clock.
	At     time.Time
	Stalls []Stall
	// Idle is what keeps the consumer from doing anything, whether or not work waits. It is empty if nothing does.
	Idle Cause
	// ReadOnly and Holders tell more of the causes ReadOnly and LockHeld.
	ReadOnly pg.ReadOnly
	Holders  []pg.LockHolder
}

// Of returns the stall of one sort of work, if it has one.
func (r Report) Of(work Work) (_ Stall, found bool) {
	for _, stall := range r.Stalls {
		if stall.Work == work {
			return stall, true
		}
	}
	return Stall{}, false
}
