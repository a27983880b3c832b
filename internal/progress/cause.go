package progress

import (
	"slices"
	"strings"
	"time"

	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// evidence is all that bears on why a consumer's work does not move.
type evidence struct {
	state    control.State
	running  bool
	waits    []control.Wait
	readOnly pg.ReadOnly
	holders  []pg.LockHolder
}

// explain gives a stall its cause. What stops everything comes first, then the work's own error, then what the copies say.
func (e evidence) explain(s Stall) Stall {
	s.Cause = e.whyIdle(s.Work)
	if s.Cause == "" {
		s.Cause = e.ownFault(s)
	}
	if s.Cause == "" {
		s.Cause, s.Wait = e.obstacle(s.Work)
	}
	s.Healed = s.Cause == CallFailing && slices.ContainsFunc(e.waits, func(w control.Wait) bool { return w.Error == control.CallsHealed })
	if tellsOfFullDisk(s.Error + s.Wait.Error) {
		s.Cause = DiskFull
	}
	return s
}

func (e evidence) whyIdle(work Work) Cause {
	stoppable := work != Unsent // a consumer that is stopped still empties its outbox
	switch {
	case !e.running && e.isReadOnly(): // its workers cannot even say that they are alive
		return ReadOnly
	case stoppable && e.state.Halt != "":
		return Halted
	case stoppable && e.state.PausedAt != nil:
		return Paused
	case !e.running:
		return NoWorker
	}
	return ""
}

func (e evidence) isReadOnly() bool { return e.readOnly != pg.ReadOnly{} }

func (e evidence) ownFault(s Stall) Cause {
	switch {
	case s.Error == "":
		return ""
	case s.Work == Unsent:
		return OutboxRefused
	case pg.TellsOfTimeout(s.Error) && len(e.holders) > 0:
		return LockHeld
	case s.Work == Calls:
		return CallFailing
	}
	return MessageFailing
}

func (e evidence) obstacle(work Work) (Cause, control.Wait) {
	needsBrokers := work == Unread || work == Unsent || work == Replays
	if at := slices.IndexFunc(e.waits, tellsOfThrottle); at >= 0 && needsBrokers && len(e.holders) == 0 {
		return Throttled, e.waits[at]
	}
	for _, reason := range []control.Reason{control.ForWrites, control.ForBrokers, control.ForHandler, control.ForLock} {
		wait, found := e.waitFor(reason)
		if found && (reason != control.ForBrokers || needsBrokers) {
			return causeOf(wait), wait
		}
	}
	wait, _ := e.waitFor(control.ForDatabase, control.ForOther, control.ForStart)
	switch {
	case len(e.holders) > 0 && e.holders[0].Blocks:
		return LockHeld, wait
	case e.isReadOnly():
		return ReadOnly, wait
	case work == Unsent:
		return OutboxUnsent, wait
	}
	return NotMoving, wait
}

// waitFor returns the longest wait for any of some reasons.
func (e evidence) waitFor(reasons ...control.Reason) (_ control.Wait, found bool) {
	for _, wait := range e.waits {
		if slices.Contains(reasons, wait.Reason) {
			return wait, true
		}
	}
	return control.Wait{}, false
}

func tellsOfFullDisk(failure string) bool { return strings.Contains(failure, "(SQLSTATE 53100)") }

func tellsOfThrottle(wait control.Wait) bool { return strings.Contains(wait.Error, kafka.Throttled) }

func causeOf(wait control.Wait) Cause {
	if tellsOfThrottle(wait) {
		return Throttled
	}
	if tellsOfFullDisk(wait.Error) {
		return DiskFull
	}
	switch wait.Reason {
	case control.ForWrites:
		return ReadOnly
	case control.ForBrokers:
		return BrokersRefused
	case control.ForHandler:
		return HandlerStalled
	case control.ForLock:
		return LockHeld
	default:
		return NotMoving
	}
}

// blameCalls has records that wait for room among failing calls told as a part of that.
func blameCalls(stalls []Stall) []Stall {
	failing := slices.IndexFunc(stalls, func(s Stall) bool { return s.Cause == CallFailing })
	for i, s := range stalls {
		if failing >= 0 && s.Work == Unread && s.Cause == NotMoving && s.Wait.Worker == "" {
			stalls[i].Cause, stalls[i].Key, stalls[i].Error = CallFailing, stalls[failing].Key, stalls[failing].Error
		}
	}
	return stalls
}

// addLongWaits adds the parts of copies that have been failing for longer than limit, where no stall already tells of that.
// A copy that is cut off from the brokers cannot know what waits for it, and a consumer's own loops keep their work to themselves.
func (e evidence) addLongWaits(stalls []Stall, now time.Time, limit time.Duration) []Stall {
	if stalls = blameCalls(stalls); e.state.Stopped() != nil {
		return stalls
	}
	for _, wait := range e.waits {
		lasted := time.Duration(wait.Seconds * float64(time.Second))
		if lasted <= limit || wait.Reason == control.ForPerson || wait.Reason == control.ForStart || wait.Reason == control.AsAdvice {
			continue
		}
		stall := Stall{Work: Unknown, Cause: causeOf(wait), Wait: wait}
		stall.Since = now.Add(-lasted)
		told := func(s Stall) bool {
			return s.Cause == stall.Cause || s.Wait == wait || text.Safe(s.Error, control.MaxWaitError) == wait.Error
		}
		if !slices.ContainsFunc(stalls, told) {
			stalls = append(stalls, stall)
		}
	}
	return stalls
}
