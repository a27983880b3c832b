package engine

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// Settlement gathers the engine's writes for a transaction, to make them with its commit.
type Settlement struct {
	// Writes takes a way's own statements. They run after the engine's.
	Writes pgx.Batch

	engine   *Engine
	tx       *Tx
	rules    Rules
	entries  map[uuid.UUID]inbox.Entry // as they will be
	added    []inbox.Entry
	changed  map[uuid.UUID]inbox.Entry
	parkings []parked.Parking
	letters  []letters.Letter
	died     []*events.Message
}

func newSettlement(t *transaction) *Settlement {
	return &Settlement{engine: t.engine, tx: &t.tx, rules: t.rules, entries: t.known.inbox, changed: map[uuid.UUID]inbox.Entry{}}
}

// AfterCommit calls f once the transaction is known to have committed.
func (s *Settlement) AfterCommit(f func()) { s.tx.AfterCommit(f) }

// Status returns what the inbox will say of a message, as far as it is settled.
func (s *Settlement) Status(id uuid.UUID) inbox.Status { return s.entries[id].Status }

// Keep settles a message that is in no queue yet: it is recorded, and parked or dead-lettered if need be.
func (s *Settlement) Keep(v Verdict) {
	if v.Outcome == Ignored {
		return
	}
	s.Record(v)
	if v.waits() {
		s.Park(v)
	} else if v.Outcome == Dead {
		s.DeadLetter(v)
	}
}

// Record gives a message the inbox status that its verdict calls for.
func (s *Settlement) Record(v Verdict) {
	status := inbox.Applied
	if v.waits() {
		status = inbox.Waiting
	} else if v.Outcome == Dead {
		status = inbox.Dead
	}
	if v.wasStored() {
		s.setStatus(v.Stored.ID, status)
		correctedAndApplied := v.ID != v.Stored.ID && status == inbox.Applied
		if !correctedAndApplied {
			return
		}
	}
	if _, seen := s.entries[v.ID]; !seen {
		entry := inbox.Entry{ID: v.ID, Status: status, Partition: partitionOf(v.Record), Offset: v.Record.Offset}
		s.entries[v.ID] = entry
		s.added = append(s.added, entry)
	} else if v.Outcome != Duplicate {
		s.setStatus(v.ID, status)
	}
}

// NoteCopy moves a recorded duplicate's entry to its position, if that is later. Pruning goes by the latest copy.
func (s *Settlement) NoteCopy(v Verdict) {
	entry, partition := s.entries[v.ID], partitionOf(v.Record)
	if entry.Partition != partition || entry.Offset < v.Record.Offset {
		entry.Partition, entry.Offset = partition, v.Record.Offset
		s.change(entry)
	}
}

func partitionOf(r events.Record) events.Partition {
	return events.Partition{Topic: r.Topic, Index: r.Partition}
}

func (s *Settlement) setStatus(id uuid.UUID, status inbox.Status) {
	entry := s.entries[id]
	entry.ID, entry.Status, entry.At = id, status, time.Time{}
	s.change(entry)
}

func (s *Settlement) change(entry inbox.Entry) {
	s.entries[entry.ID] = entry
	s.changed[entry.ID] = entry
}

// Park has a message wait: untried if it is held, and otherwise for its next attempt.
func (s *Settlement) Park(v Verdict) {
	p := parked.Parking{ID: v.RowID(), Key: v.Key, Type: v.Message.Type, Record: v.Record, Attempts: v.Stored.Attempts}
	p.Probed = s.rules.Retries == Always
	if v.Outcome == Parked {
		p.Error = v.Cause.Text()
		s.AfterCommit(func() { s.engine.showIfBlameless(v.Cause) })
	}
	if v.Outcome == Parked && !p.Probed {
		p.Wait = s.Wait(v)
		if !v.Cause.Blameless {
			p.Attempts++
		}
	}
	s.parkings = append(s.parkings, p)
}

// Wait returns how long a message that failed waits for its next try.
func (s *Settlement) Wait(v Verdict) time.Duration {
	if v.Cause.Blameless {
		return s.engine.blamelessWait(v.Delivery)
	}
	return cmp.Or(v.Cause.After, loop.Backoff(v.Stored.Attempts+1, s.engine.Settings.Backoff, s.engine.Settings.MaxBackoff))
}

// DeadLetter stores a new dead letter, sends it to the dead-letter topic, and has OnDead told.
func (s *Settlement) DeadLetter(v Verdict) {
	letter := s.engine.letterOf(v)
	s.letters = append(s.letters, letter)
	s.tx.out = append(s.tx.out, letterRecord(letter))
	if v.Message.Data != nil {
		s.died = append(s.died, v.Message)
	}
}

// EndRedrive resolves a dead letter, or gives it the new failure.
func (s *Settlement) EndRedrive(v Verdict, worker string) {
	var failure string
	if v.Outcome == Dead {
		letter := s.engine.letterOf(v)
		s.letters = append(s.letters, letter)
		failure = letter.Error
	}
	letters.EndRedrive(&s.Writes, s.engine.LetterID(v.Delivery), worker, failure)
}

// queue adds all the writes to the transaction's last round trip.
func (s *Settlement) queue(last *pgx.Batch) {
	inbox.Add(last, s.added)
	inbox.Update(last, slices.Collect(maps.Values(s.changed)))
	parked.Park(last, s.parkings)
	letters.Bury(last, s.letters)
	last.QueuedQueries = append(last.QueuedQueries, s.Writes.QueuedQueries...)
	calls.Add(last, s.tx.calls)
	if len(s.tx.out) > 0 {
		send := s.engine.Outbox.Stage(last, s.tx.out, s.tx.mayBundle)
		s.tx.committed = slices.Insert(s.tx.committed, 0, send)
	}
	if len(s.parkings) > 0 {
		s.AfterCommit(s.engine.WakeRetries)
	}
	if len(s.tx.calls) > 0 {
		s.AfterCommit(s.engine.WakeCalls)
	}
}
