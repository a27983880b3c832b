package engine

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/internal/text"
	"github.com/rondo/rondo/outbox"
)

// SharedIDError says that a message has the id of another with different content.
func SharedIDError(m *events.Message) error {
	return fmt.Errorf("two different %s for %q have one id, so the second would be dropped as a duplicate: "+
		"give the type a method Identity() string that tells them apart", m.Type, text.Key(m.Subject))
}

// settleIDs numbers the messages whose type repeats, and fails if two different ones would share an id.
// It makes a round trip only for types that say nothing of their identity.
func (tx *Tx) settleIDs(ctx context.Context) error {
	var repeats outbox.Repeats
	digests, first := map[uuid.UUID]int64{}, map[uuid.UUID]int64{}
	valueOf := make(map[string][]byte, len(tx.requests))
	for _, r := range tx.requests {
		switch {
		case r.message == nil || r.action != journal.Emitted && r.action != journal.Called:
			continue
		case r.action == journal.Emitted && events.Repeats(r.message.Data):
			repeats = append(repeats, outbox.Repeat{Message: r.message, Headers: r.record.Headers})
			continue
		case events.Repeats(r.message.Data) && !r.redriven: // a call cannot take a number, as its id is another system's key
			digests[inbox.ID(r.message.Envelope)] = int64(xxhash.Sum64(r.record.Value))
		}
		if earlier, taken := valueOf[r.message.ID]; taken && !bytes.Equal(earlier, r.record.Value) {
			tx.fail(r.cause, SharedIDError(r.message))
		}
		valueOf[r.message.ID] = r.record.Value
	}
	if tx.err != nil || len(repeats)+len(digests) == 0 {
		return tx.err
	}
	if len(repeats) > 0 {
		repeats.Number(&tx.conn.queued, tx.engine.Consumer)
	}
	if len(digests) > 0 {
		calls.QueueDigests(&tx.conn.queued, digests, first)
	}
	if err := tx.conn.flush(ctx); err != nil {
		return err
	}
	for _, r := range tx.requests {
		if r.action == journal.Called && first[inbox.ID(r.message.Envelope)] != digests[inbox.ID(r.message.Envelope)] {
			tx.fail(r.cause, SharedIDError(r.message))
		}
	}
	return tx.err
}

// queueRequests queues the timers and the calls, and returns the records to send.
func (s *Settlement) queueRequests(last *pgx.Batch) (out []events.Record) {
	out = make([]events.Record, 0, len(s.tx.requests))
	var asked []calls.Row
	changes := map[uuid.UUID]timers.Change{}
	wakeTimers, wakeCalls := false, false
	for _, r := range s.tx.requests {
		switch r.action {
		case journal.Emitted:
			out = append(out, r.record)
		case journal.Called:
			wakeCalls = true
			asked = append(asked, calls.Row{
				ID: inbox.ID(r.message.Envelope), Key: text.Key(string(r.record.Key)), Type: r.message.Type,
				Value: r.record.Value, Headers: r.record.Headers, Redriven: r.redriven,
			})
		case journal.Withdrew:
			wakeCalls = true
			asked = slices.DeleteFunc(asked, func(row calls.Row) bool { return row.ID == inbox.ID(r.message.Envelope) })
		case journal.SetTimer, journal.CancelledTimer:
			r.timer.Record = r.record
			changes[r.timer.ID] = *r.timer
			wakeTimers = wakeTimers || !r.timer.Cancel && r.timer.Delay < 2*time.Second // before the next poll
		}
	}
	timers.Apply(last, slices.Collect(maps.Values(changes)))
	calls.Add(last, asked, s.engine.UnorderedCalls)
	if wakeTimers {
		s.AfterCommit(s.engine.WakeTimers)
	}
	if wakeCalls {
		s.AfterCommit(s.engine.WakeCalls)
	}
	return out
}

// mostEffects bounds an entry. A message that fans out further is told by its first effects.
const mostEffects = 20

func (s *Settlement) queueJournal(last *pgx.Batch, verdicts []Verdict) {
	effects := map[*events.Message][]journal.Effect{}
	for _, r := range s.tx.requests {
		effect := journal.Effect{Action: r.action, Type: events.Type("a record to " + r.record.Topic)}
		if r.message != nil {
			effect.Type = r.message.Type
		}
		if r.action != "" && len(effects[r.cause]) < mostEffects {
			effects[r.cause] = append(effects[r.cause], effect)
		}
	}
	entries := make([]journal.Entry, 0, len(verdicts))
	for _, v := range verdicts {
		if m := v.Message; v.Handled() && v.Key != "" {
			entry := journal.Entry{
				Key: v.Key, Type: m.Type, Source: text.Safe(m.Source, 200),
				MessageID: text.Safe(m.ID, 200), CausationID: text.Safe(m.CausationID, 200),
				Repeat: v.Outcome == Repeated, Effects: effects[m], Build: s.engine.Instance.Version, Backdated: s.tx.Backdated(m),
			}
			if v.FromTopic() {
				entry.Position = fmt.Sprintf("%s/%d@%d", v.Record.Topic, v.Record.Partition, v.Record.Offset)
			}
			entries = append(entries, entry)
		}
	}
	journal.Add(last, entries)
}

// Sent is a message that a handler emitted, or a call that it asked for.
type Sent struct {
	*events.Message
	Value []byte
}

type witnessKey struct{}

// WithWitness returns a context under which a worker shows witness each message that a commit sends
// under an id of its own making. It is for consumertest.
func WithWitness(ctx context.Context, witness func(Sent)) context.Context {
	return context.WithValue(ctx, witnessKey{}, witness)
}

// committed runs what waited for the commit.
func (tx *Tx) committed(ctx context.Context) {
	if tx.send != nil {
		tx.send()
	}
	witness, _ := ctx.Value(witnessKey{}).(func(Sent))
	for _, r := range tx.requests {
		switch {
		case r.committed != nil:
			r.committed()
		case witness == nil || r.message == nil:
		case r.action == journal.Called, r.action == journal.Emitted && !events.Repeats(r.message.Data):
			witness(Sent{r.message, r.record.Value})
		}
	}
}

// Reroute changes the topics of what a transaction has emitted so far. It is for consumertest.
func Reroute(tx *Tx, to func(events.Topic) events.Topic) {
	for i, r := range tx.requests {
		if r.action == journal.Emitted {
			tx.requests[i].record.Topic = to(r.record.Topic)
		}
	}
}
