package engine

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/inbox/parked"
	"github.com/rondo/rondo/internal/loop"
)

// Foresight gives deliveries the verdicts of triage, with no lock, no handler and no effect.
// It remembers what the earlier ones would have left in the tables.
type Foresight struct {
	engine              *Engine
	rules               Rules
	settled             map[uuid.UUID]inbox.Status
	waiting, letterKeys map[string]bool
}

// Foresee begins one for a source's rules.
func (e *Engine) Foresee(rules Rules) *Foresight {
	return &Foresight{engine: e, rules: rules, settled: map[uuid.UUID]inbox.Status{}, waiting: map[string]bool{}, letterKeys: map[string]bool{}}
}

// Judge tells visit of each delivery's verdict, and of the status that it would then have in the inbox.
func (f *Foresight) Judge(ctx context.Context, batch []*Delivery, visit func(Verdict, inbox.Status)) error {
	t := newTriage(f.rules, f.engine.Settings.Worker, len(batch))
	t.holdsKeys, t.waiting, t.letterKeys = f.engine.AfterDeadLetter == HoldKey, f.waiting, f.letterKeys
	var ids []uuid.UUID
	var keys []string
	for _, d := range batch {
		if d.ForConsumer() {
			ids, keys = append(ids, d.ID), append(keys, d.Key)
		}
		if d.FormerID != uuid.Nil {
			ids = append(ids, d.FormerID)
		}
	}
	ctx, cancel := context.WithTimeout(ctx, loop.QueryTimeout)
	defer cancel()
	err := f.engine.DB.Batch(ctx, func(queries *pgx.Batch) {
		inbox.QueueEntries(queries, ids, t.inbox)
		parked.QueueBreakers(queries, t.breakers)
		parked.QueueHeldKeys(queries, keys, t.parkedKeys)
		deadletter.QueuePendingKeys(queries, keys, t.letterKeys)
	})
	if err != nil {
		return err
	}
	for _, id := range ids {
		if status, found := f.settled[id]; found {
			t.inbox[id] = inbox.Entry{ID: id, Status: status, At: time.Now().Add(time.Hour)} // after any rebuild was asked for
		}
	}
	for _, d := range batch {
		v := t.judge(d, true)
		t.note(v)
		if v.Outcome != Ignored && v.Outcome != Duplicate {
			f.settled[v.ID] = v.status()
			t.inbox[v.ID] = inbox.Entry{ID: v.ID, Status: v.status()}
		}
		visit(v, t.inbox[v.ID].Status)
	}
	return nil
}
