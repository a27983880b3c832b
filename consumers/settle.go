package consumers

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
)

// settlement gathers an attempt's writes, to make them in one round trip.
type settlement struct {
	writes   pgx.Batch
	added    []inbox.Entry
	changed  map[uuid.UUID]inbox.Entry
	parkings []inbox.Parking
	unparked []uuid.UUID
	called   []uuid.UUID
	letters  []inbox.Letter
	died     []*events.Message
}

// settle stores each verdict beside the handlers' effects.
func (a *attempt) settle(ctx context.Context) error {
	s := settlement{changed: map[uuid.UUID]inbox.Entry{}}
	for i := range a.verdicts {
		v := &a.verdicts[i]
		if err := a.tx.refused[&v.message]; errors.Is(err, events.ErrRepeat) {
			v.outcome = repeated
		} else if err != nil {
			v.outcome, v.cause = dead, refusal(err)
		}
		switch {
		case v.outcome == ignored:
		case a.way == called:
			a.endCall(&s, *v)
		case v.record.Topic == calls.Topic && v.outcome == applied: // a redrive, which ends only with the call
			inbox.ProlongRedrive(&s.writes, a.letterID(v.stored.ID))
		default:
			a.claim(&s, *v)
			a.store(&s, *v)
		}
	}
	if err := a.announceDeaths(ctx, s.died); err != nil {
		return err
	}
	inbox.Add(&s.writes, s.added)
	var changed []inbox.Entry
	for _, entry := range s.changed {
		changed = append(changed, entry)
	}
	inbox.Update(&s.writes, changed)
	inbox.Unpark(&s.writes, s.unparked)
	inbox.Park(&s.writes, s.parkings)
	inbox.Bury(&s.writes, s.letters)
	calls.End(&s.writes, s.called)
	a.tx.queue(&s.writes)
	a.workBreakers(&s.writes)
	if a.way == replay {
		a.advanceReplay(&s.writes)
	}
	if len(s.parkings) > 0 {
		a.tx.AfterCommit(a.retryWake.ring)
	}
	return pg.Send(ctx, a.tx, &s.writes)
}

// claim gives a message the inbox status that its verdict calls for.
func (a *attempt) claim(s *settlement, v verdict) {
	set := func(entry inbox.Entry) { a.entries[entry.ID], s.changed[entry.ID] = entry, entry }
	status := inbox.Applied
	switch v.outcome { //nolint:exhaustive // the rest are applied
	case held, parked:
		status = inbox.Waiting
	case dead:
		status = inbox.Dead
	}
	if v.stored.ID != uuid.Nil {
		entry := a.entries[v.stored.ID]
		entry.ID, entry.Status, entry.At = v.stored.ID, status, time.Time{}
		set(entry)
		if v.id == v.stored.ID || status != inbox.Applied {
			return
		}
	}
	partition := events.Partition{Topic: v.record.Topic, Index: v.record.Partition}
	switch entry, seen := a.entries[v.id]; {
	case !seen:
		a.entries[v.id] = inbox.Entry{ID: v.id, Status: status, Partition: partition, Offset: v.record.Offset}
		s.added = append(s.added, a.entries[v.id])
	case v.outcome != duplicate:
		entry.Status, entry.At = status, time.Time{}
		set(entry)
	case a.way == live && (entry.Partition != partition || entry.Offset < v.record.Offset):
		entry.Partition, entry.Offset = partition, v.record.Offset
		set(entry)
	}
}

// store parks a message, buries it, or ends its retry or redrive.
func (a *attempt) store(s *settlement, v verdict) {
	if v.outcome == held || v.outcome == parked {
		s.parkings = append(s.parkings, a.parking(v))
		return
	}
	var failure string
	if v.outcome == dead {
		letter := a.letter(v)
		s.letters, failure = append(s.letters, letter), letter.Error
		if !v.redriven {
			a.tx.out = append(a.tx.out, letterRecord(letter))
			if v.message.Data != nil {
				s.died = append(s.died, &v.message)
			}
		}
	}
	if v.redriven {
		inbox.EndRedrive(&s.writes, a.letterID(v.stored.ID), a.id, failure)
	} else if a.way == retry || a.way == probe {
		s.unparked = append(s.unparked, v.stored.ID)
	}
}
