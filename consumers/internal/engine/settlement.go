package engine

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/text"
)

// Settlement gathers the engine's writes for a transaction, to make them with its commit.
type Settlement struct {
	// Writes takes a source's own statements. They run after those of the inbox, and before the handlers' timers and calls.
	Writes pgx.Batch

	*transaction
	entries  map[uuid.UUID]inbox.Entry // as they will be
	added    []inbox.Entry
	changed  map[uuid.UUID]inbox.Entry
	parkings []parked.Parking
	letters  []deadletter.Letter
	resolved []uuid.UUID
	records  []events.Record
	died     []*events.Message
}

func newSettlement(t *transaction) *Settlement {
	return &Settlement{transaction: t, entries: t.triage.inbox, added: make([]inbox.Entry, 0, len(t.verdicts)), changed: map[uuid.UUID]inbox.Entry{}}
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
	status := v.status()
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
	if v.BehindLetter {
		p.Wait = time.Minute // closing the letter ends the wait, unless that races with this
	}
	if v.Outcome == Parked {
		p.Error = v.Cause.Text()
		s.AfterCommit(func() { s.engine.showIfStrained(v.Cause) })
	}
	if v.Outcome == Parked && !p.Probed {
		p.Wait = s.Wait(v)
		if !v.Cause.Infrastructure {
			p.Attempts++
		}
	}
	s.parkings = append(s.parkings, p)
}

// Wait returns how long a message that failed waits for its next try.
func (s *Settlement) Wait(v Verdict) time.Duration {
	if v.Cause.Infrastructure {
		return s.engine.strainWait(v.Delivery)
	}
	return cmp.Or(v.Cause.After, loop.Backoff(v.Stored.Attempts+1, s.engine.Settings.Backoff, s.engine.Settings.MaxBackoff))
}

// DeadLetter stores a new dead letter, sends it to the dead-letter topic, and has OnDead told.
func (s *Settlement) DeadLetter(v Verdict) {
	letter := s.engine.letterOf(v)
	s.letters = append(s.letters, letter)
	s.records = append(s.records, letter.OnTopic())
	if v.Message.Data != nil {
		s.died = append(s.died, v.Message)
	}
}

// EndRedrive resolves a dead letter, or gives it the new failure. CorrectedBy is empty unless a person has changed its record.
func (s *Settlement) EndRedrive(v Verdict, correctedBy string) {
	if v.Outcome == Dead {
		letter := s.engine.letterOf(v)
		s.letters = append(s.letters, letter)
		deadletter.FailAgain(&s.Writes, letter.ID(), s.engine.Instance.ID, letter.Error)
		return
	}
	s.resolved = append(s.resolved, s.engine.LetterID(v.Delivery))
	if correctedBy != "" {
		v.Cause = &Failure{Err: errCorrected, Class: deadletter.Invalid}
		decision := deadletter.Decision{Letter: s.engine.letterOf(v), Corrected: true, By: correctedBy, At: time.Now()}
		s.records = append(s.records, decision.OnTopic())
	}
}

// Send has a record of the source's own published.
func (s *Settlement) Send(record events.Record) { s.records = append(s.records, record) }

// EndCalls removes some requests.
func (s *Settlement) EndCalls(ids []uuid.UUID, keys, deadKeys []string) {
	calls.End(&s.Writes, ids, keys, s.engine.UnorderedCalls)
	calls.Overtake(&s.Writes, deadKeys, s.engine.UnorderedCalls)
}

// queue adds all the writes to the transaction's last round trip.
func (s *Settlement) queue(last *pgx.Batch, verdicts []Verdict) {
	inbox.Add(last, s.added)
	inbox.Update(last, slices.Collect(maps.Values(s.changed)))
	parked.Park(last, s.parkings)
	deadletter.Insert(last, s.letters)
	deadletter.Resolve(last, s.resolved, s.engine.Instance.ID)
	for _, v := range verdicts {
		if v.Outcome == Applied && s.triage.letterKeys[v.Key] && v.FromTopic() && s.engine.AfterDeadLetter != AnyOrder && !s.tx.muted[v.Message] {
			deadletter.Overtake(last, v.Key, v.Record)
		}
	}
	last.QueuedQueries = append(last.QueuedQueries, s.Writes.QueuedQueries...)
	if s.engine.Journals {
		s.queueJournal(last, verdicts)
	}
	if out := append(s.queueRequests(last), s.records...); len(out) > 0 {
		send := s.engine.Outbox.Stage(last, out, s.gate)
		s.tx.send = send
	}
	if len(s.parkings)+len(s.resolved) > 0 {
		s.AfterCommit(s.engine.WakeRetries)
	}
}

// LetterID returns the id that a delivery has, or would have, as a dead letter.
func (e *Engine) LetterID(d *Delivery) uuid.UUID {
	return deadletter.Letter{Consumer: e.Consumer, InboxID: d.RowID()}.ID()
}

func (e *Engine) letterOf(v Verdict) deadletter.Letter {
	l := deadletter.Letter{
		Consumer: e.Consumer, InboxID: v.RowID(), Record: v.Record,
		Key: v.Key, Type: events.Type(text.Safe(v.Message.Type, 200)),
		Attempts: v.Stored.Attempts + 1, FirstFailed: v.Stored.Since, WorkerVersion: e.Instance.Version,
		Class: v.Cause.Class, Error: v.Cause.Text(), Stack: text.SafeLines(v.Cause.Stack, 8000),
	}
	if v.Raw && v.Message.Data != nil {
		l.Decoded, _ = json.Marshal(v.Message.Data) // only an aid, beside the bytes
	}
	if v.Message.ID != "" {
		l.IdempotencyKey = text.Safe(v.Message.Source+" "+v.Message.ID, 500)
	}
	if v.Message.Data != nil {
		e.Annotate(&l, v.Message.Data)
	}
	if v.Redact != nil {
		return v.Redact(l)
	}
	return l
}
