package engine

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
)

// SetTimer has the consumer handed a message after a delay, in place of any with its id.
func (tx *Tx) SetTimer(cause *events.Message, delay time.Duration, data events.Payload) {
	m := tx.causedBy(cause, data)
	if _, handled := tx.engine.Routes.ByKind[events.Kind{Type: m.Type, Topic: timers.Topic}]; !handled {
		tx.fail(cause, fmt.Errorf("the consumer has no handler for the timer %s, whose Kind must have no Topic", m.Type))
		return
	}
	id := inbox.ID(m.Envelope)
	m.ID = uuid.NewString() // a timer that is set again fires again
	if record, ok := tx.encode(cause, m); ok {
		tx.changeTimer(timers.Change{ID: id, Firing: inbox.ID(m.Envelope), Type: m.Type, Record: record, Delay: max(delay, 0)})
		tx.noteEffect(cause, journal.SetTimer, m.Type)
	}
}

// CancelTimer ends a timer, if it is set.
func (tx *Tx) CancelTimer(data events.Payload) {
	m := events.New(tx.engine.Consumer, data)
	tx.changeTimer(timers.Change{ID: inbox.ID(m.Envelope), Cancel: true})
	tx.noteEffect(tx.Current, journal.CancelledTimer, m.Type)
}

func (tx *Tx) changeTimer(c timers.Change) {
	if tx.timers == nil {
		tx.timers = map[uuid.UUID]timers.Change{}
	}
	tx.timers[c.ID] = c
}

func (s *Settlement) queueTimers() {
	changes := slices.Collect(maps.Values(s.tx.timers))
	timers.Apply(&s.Writes, changes)
	beforeNextPoll := func(c timers.Change) bool { return !c.Cancel && c.Delay < 2*time.Second }
	if slices.ContainsFunc(changes, beforeNextPoll) {
		s.AfterCommit(s.engine.WakeTimers)
	}
}
