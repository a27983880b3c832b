package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// transaction is one try at a batch: lock and look, triage and handle, settle.
type transaction struct {
	engine *Engine
	source Source
	rules  Rules
	batch  []*Delivery
	plan

	gate          control.Gate
	triage        *triage
	ruling        ruling
	streaksBefore map[events.Type]int
	ours          func(*Delivery) bool
	book          Book // set if its statements travel with the engine's
	tx            Tx
	// verdicts are those of the batch, or of as much of it as there was time for.
	verdicts []Verdict
	// suspect is the delivery whose handler was running when the transaction failed.
	suspect  *Delivery
	spans    map[*Delivery]func(error)
	handling time.Duration
}

// plan is how the pipeline wants a transaction run.
type plan struct {
	// splittable says that a smaller batch can follow, so this one is held to the bounds in bytes.
	splittable bool
	// advances has a Cursor move with it. Otherwise it is one of several lanes.
	advances bool
	// timeBox, if set, ends it early: no message is begun after so long.
	timeBox time.Duration
	// savepoints lets it go on past a handler that fails after it has written.
	savepoints bool
	// alone keeps every other transaction out. Otherwise impatient has it wait only a moment for a row.
	alone, impatient bool
}

var (
	errSlowHandler     = errors.New("the handler ran out of time")
	errSlowTransaction = errors.New("the transaction ran out of time")
)

func (e *Engine) newTransaction(source Source, batch []*Delivery, p plan) *transaction {
	t := &transaction{engine: e, source: source, rules: source.Rules(), batch: batch, plan: p}
	t.triage = newTriage(t.rules, e.Settings.Worker, len(batch))
	t.triage.holdsKeys = e.AfterDeadLetter == HoldKey
	t.triage.streaks = e.streaks.within(e.Settings.BreakerWindow)
	t.streaksBefore = maps.Clone(t.triage.streaks)
	t.tx = Tx{engine: e, readAgain: len(batch) > 0 && batch[0].FromTopic(), requests: make([]request, 0, len(batch)+len(batch)/4+4)}
	t.tx.Tx = &t.tx.conn
	return t
}

func (t *transaction) run(ctx context.Context) error {
	defer t.engine.Monitor.Busy()()
	timeouts := TimeoutsOf(t.engine.Settings)
	ctx, stop := loop.Draining(ctx, timeouts.Drain)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, timeouts.Transaction, errSlowTransaction)
	defer cancel()

	err := t.transact(ctx)
	t.endSpans(err)
	if _, judged := errors.AsType[*Failure](err); err != nil && !judged && errors.Is(context.Cause(ctx), errSlowTransaction) {
		return &Failure{Err: fmt.Errorf("%w, %s: %w", errSlowTransaction, timeouts.Transaction, err), Infrastructure: true}
	}
	if err != nil {
		return err
	}
	t.tx.committed(ctx)
	t.engine.Observer.Committed(t.verdicts)
	return nil
}

func (t *transaction) transact(ctx context.Context) (err error) {
	defer recoverInto(&err)
	work := pg.Transaction{
		First: t.look,
		Run: func(tx pgx.Tx, last *pgx.Batch) error {
			t.tx.conn.Tx = tx
			if err := t.handle(ctx); err != nil {
				return err
			}
			return t.settle(ctx, last)
		},
	}
	if t.splittable {
		work.MaxBytes = maxLoadedBytes
		t.tx.maxBytes = maxSentBytes
	}
	return t.engine.DB.Transact(ctx, work)
}

// look takes the locks and reads all that triage needs. The inbox is read before the handler and written after it:
// the key's lock makes that safe, and the inbox's primary key settles the rare race of one id under two keys.
func (t *transaction) look(queries *pgx.Batch) {
	ids := make([]uuid.UUID, 0, len(t.batch))
	keys, mayWait := make([]string, 0, len(t.batch)), make([]string, 0, len(t.batch))
	hasFormerIDs := t.engine.hasFormerIDs.Load()
	for _, d := range t.batch {
		if !d.ForConsumer() {
			continue
		}
		keys = append(keys, d.Key)
		ids = append(ids, d.ID)
		if d.wasStored() && d.Stored.ID != d.ID {
			ids = append(ids, d.Stored.ID)
		}
		if hasFormerIDs && d.FormerID != uuid.Nil {
			ids = append(ids, d.FormerID)
		}
		if cause := d.cause(); cause == nil || !cause.Final { // this very look-up may be what failed on it
			mayWait = append(mayWait, d.Key)
		}
	}
	switch {
	case t.alone:
		control.LockAlone(queries)
	case len(t.batch) == 1:
		control.Lock(queries, append(keys, t.engine.Screen.Covers(t.batch[0])...))
	default:
		control.Lock(queries, keys)
	}
	var screened func(control.Gate) error
	control.QueueGate(queries, func(gate control.Gate) error {
		if gate.UpgradedAt != nil && !hasFormerIDs {
			t.engine.hasFormerIDs.Store(true)
			return ErrAgain
		}
		return cmp.Or(t.admit(gate), screened(gate))
	})
	screened = t.engine.Screen.Queue(queries, t.batch)
	t.ours = t.source.Claim(queries, t.batch)
	if len(keys) > 0 && !t.rules.Unrecorded {
		inbox.QueueEntries(queries, ids, t.triage.inbox)
		parked.QueueBreakers(queries, t.triage.breakers)
		if t.engine.AfterDeadLetter != AnyOrder {
			deadletter.QueuePendingKeys(queries, keys, t.triage.letterKeys)
		}
	}
	if len(mayWait) > 0 && !t.rules.PassesParked {
		parked.QueueHeldKeys(queries, mayWait, t.triage.parkedKeys)
	}
	t.ruling.queue(queries, t.engine.Consumer, t.batch)
	if t.rules.Quick {
		t.openBook(queries)
	}
	if t.impatient {
		control.WaitForRows(queries, rowPatience)
	}
}

// openBook has the batch's one handler queue its loads, if it has a Book.
func (t *transaction) openBook(queries *pgx.Batch) {
	candidates := slices.DeleteFunc(slices.Clone(t.batch), func(d *Delivery) bool { return !d.mayBeHandled() })
	if len(candidates) == 0 {
		return
	}
	handler := candidates[0].Handler
	if handler.Handle != nil || slices.ContainsFunc(candidates, func(d *Delivery) bool { return d.Handler != handler }) {
		return
	}
	t.book = handler.Book(messagesOf(candidates))
	t.book.Load(queries)
}

// admit fails unless the consumer may run, and its database is known not to be behind what it has published.
func (t *transaction) admit(gate control.Gate) error {
	t.gate, t.tx.deployment, t.tx.copiedAt = gate, gate.Deployment, gate.CopiedAt
	t.tx.recovering = gate.CatchingUp || t.rules.WhileStopped
	if err := cmp.Or(gate.Fenced(), gate.CheckIdentity(control.Identity{Prefix: t.engine.Settings.TopicPrefix})); err != nil || t.rules.WhileStopped {
		return err
	}
	if t.rules.Unrecorded && t.engine.Guard.BrokersDown() { // requests are still taken; the relay compares before it sends them
		return gate.Stopped()
	}
	return cmp.Or(gate.Stopped(), t.engine.Guard.Admit(gate))
}

// settle queues each verdict beside the handlers' effects.
func (t *transaction) settle(ctx context.Context, last *pgx.Batch) error {
	s := newSettlement(t)
	t.source.Settle(s, t.verdicts)
	if cursor, ok := t.source.(Cursor); ok && t.advances {
		cursor.Advance(s, t.batch[:len(t.verdicts)])
	}
	if len(s.died) > 0 && t.engine.OnDead != nil {
		if err := t.announceDeaths(ctx, s.died); err != nil {
			return err
		}
	}
	if err := t.tx.settleIDs(ctx); err != nil {
		return err
	}
	*last = *t.tx.conn.take()
	if t.impatient {
		control.WaitForRows(last, TimeoutsOf(t.engine.Settings).Lock)
	}
	if !t.rules.Unrecorded {
		t.updateBreakers(s)
	}
	t.ruling.mark(s, t.verdicts)
	s.queue(last, t.verdicts)
	return nil
}

// culprit returns the position in the batch of the delivery that made it fail, or -1 if that is not known.
func (t *transaction) culprit() int {
	if t.tx.conn.failed != nil { // a queued statement may be any message's
		return -1
	}
	suspect := cmp.Or(t.tx.culprit, t.tx.current)
	return slices.IndexFunc(t.batch, func(d *Delivery) bool { return (d.Message == suspect || d == t.suspect) && d.mayBeHandled() })
}

func (t *transaction) startSpan(ctx context.Context, d *Delivery) {
	if end := t.engine.Observer.Handling(ctx, d, len(t.batch)); end != nil {
		if t.spans == nil {
			t.spans = map[*Delivery]func(error){}
		}
		t.spans[d] = end
	}
}

func (t *transaction) endSpans(err error) {
	for _, v := range t.verdicts {
		if end := t.spans[v.Delivery]; end != nil && err == nil && v.Cause != nil {
			end(v.Cause)
			delete(t.spans, v.Delivery)
		}
	}
	for _, end := range t.spans {
		end(err)
	}
}
