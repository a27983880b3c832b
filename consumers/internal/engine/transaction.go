package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/loop"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/letters"
	"github.com/rondo/rondo/internal/store/parked"
)

// transaction is one try at a batch: lock and look, triage, handle, settle.
type transaction struct {
	engine *Engine
	way    Way
	rules  Rules
	batch  []*Delivery
	// splittable says that a smaller batch can follow, so this one is held to the bounds in bytes.
	splittable bool
	// looksForMarks says that it asks which of its messages are those of erased customers.
	looksForMarks bool

	known    facts
	ours     func(*Delivery) bool
	book     Book // set if its statements travel with the engine's
	tx       Tx
	verdicts []Verdict
	endSpans func([]Verdict, error)
}

var (
	errSlowHandler     = errors.New("the handler ran out of time")
	errSlowTransaction = errors.New("the transaction ran out of time")
)

func (e *Engine) newTransaction(way Way, batch []*Delivery, splittable bool) *transaction {
	return &transaction{
		engine: e, way: way, rules: way.Rules(), batch: batch, splittable: splittable,
		known: newFacts(), tx: Tx{engine: e}, endSpans: func([]Verdict, error) {},
	}
}

func (t *transaction) run(ctx context.Context) error {
	defer t.engine.Health.Busy()()
	timeouts := TimeoutsOf(t.engine.Settings)
	ctx, stop := loop.Draining(ctx, timeouts.Drain)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, timeouts.Transaction, errSlowTransaction)
	defer cancel()

	err := t.transact(ctx)
	t.endSpans(t.verdicts, err)
	if _, judged := errors.AsType[*Failure](err); err != nil && !judged && errors.Is(context.Cause(ctx), errSlowTransaction) {
		return &Failure{Err: fmt.Errorf("%w, %s: %w", errSlowTransaction, timeouts.Transaction, err), Blameless: true}
	}
	if err != nil {
		return err
	}
	t.tx.showWitness(ctx)
	for _, f := range t.tx.committed {
		f()
	}
	t.engine.Observer.Committed(t.verdicts)
	return nil
}

func (t *transaction) transact(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Panicked(cause)
		}
	}()
	work := pg.Transaction{
		First: t.look,
		Run: func(tx pgx.Tx, last *pgx.Batch) error {
			t.tx.Tx = tx
			t.triage()
			if err := t.handle(ctx, last); err != nil {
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

// look takes the locks and reads all that triage needs.
func (t *transaction) look(queries *pgx.Batch) {
	var ids []uuid.UUID
	var keys, mayWait []string
	for _, d := range t.batch {
		if !d.ForConsumer() {
			continue
		}
		keys = append(keys, d.Key)
		ids = append(ids, d.ID)
		if d.wasStored() && d.Stored.ID != d.ID {
			ids = append(ids, d.Stored.ID)
		}
		if cause := d.cause(); cause == nil || !cause.Final { // this very look-up may be what failed on it
			mayWait = append(mayWait, d.Key)
		}
	}
	control.Lock(queries, append(keys, erasedKeys(t.batch)...))
	control.Look(queries, t.admit)
	t.lookForMarks(queries)
	t.ours = t.way.Claim(queries, t.batch)
	if len(keys) > 0 && !t.rules.Unrecorded {
		inbox.Look(queries, ids, t.known.inbox)
		parked.LookBreakers(queries, t.known.breakers)
	}
	if len(mayWait) > 0 && !t.rules.PassesParked {
		parked.LookHeld(queries, mayWait, t.known.parkedKeys)
	}
	if t.rules.Quick {
		t.loadBook(queries)
	}
}

// loadBook has the batch's one handler queue its loads, if it can.
func (t *transaction) loadBook(queries *pgx.Batch) {
	candidates := slices.DeleteFunc(slices.Clone(t.batch), func(d *Delivery) bool { return !d.mayBeHandled() })
	if len(candidates) == 0 {
		return
	}
	handler := candidates[0].Handler
	if handler.Open == nil || slices.ContainsFunc(candidates, func(d *Delivery) bool { return d.Handler != handler }) {
		return
	}
	t.book = handler.Open(messagesOf(candidates))
	t.book.Load(queries)
}

// admit fails unless the consumer may run.
func (t *transaction) admit(state control.State) error {
	t.tx.Deployment = state.Deployment
	t.tx.mayBundle = state.Bundles
	if err := t.noticeErasures(state); err != nil {
		return err
	}
	if err := state.CheckHome(control.Home{Prefix: t.engine.Settings.TopicPrefix}); err != nil || t.rules.WhileStopped {
		return err
	}
	return state.Stopped()
}

func (t *transaction) triage() {
	for _, d := range t.batch {
		if !t.ours(d) {
			t.known.taken[d] = true
		}
	}
	t.verdicts = triage(t.batch, t.known, t.rules, t.engine.Settings.Worker)
}

// handle runs the handlers, and amends the verdicts on what they refuse.
func (t *transaction) handle(ctx context.Context, last *pgx.Batch) error {
	var handled []*Delivery
	for _, v := range t.verdicts {
		if v.Outcome == Applied {
			handled = append(handled, v.Delivery)
		}
	}
	messages := messagesOf(handled)
	t.endSpans = t.engine.Observer.Handling(ctx, handled)
	if t.book != nil {
		t.tx.decide(t.book, messages)
		t.book.Store(last)
	} else if err := t.runHandlers(ctx, handled); err != nil {
		return err
	}
	for i, v := range t.verdicts {
		switch err := t.tx.refused[v.Message]; {
		case errors.Is(err, events.ErrRepeat):
			t.verdicts[i].Outcome = Repeated
		case err != nil:
			t.verdicts[i].Outcome = Dead
			t.verdicts[i].Cause = refusal(err)
		}
	}
	return t.tx.err
}

// runHandlers gives each run of consecutive messages to its handler.
func (t *transaction) runHandlers(ctx context.Context, rest []*Delivery) error {
	timeout := t.engine.Settings.HandlerTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errSlowHandler)
	defer cancel()
	for len(rest) > 0 {
		handler := rest[0].Handler
		run := slices.IndexFunc(rest, func(d *Delivery) bool { return d.Handler != handler })
		if run < 0 {
			run = len(rest)
		}
		err := handler.Handle(ctx, &t.tx, messagesOf(rest[:run]))
		if errors.Is(context.Cause(ctx), errSlowHandler) { // which closes the connection, and so would look like an outage
			return &Failure{Err: fmt.Errorf("%w, %s", errSlowHandler, timeout), Class: letters.Timeout}
		}
		if err := cmp.Or(err, t.tx.err); err != nil {
			return err
		}
		rest = rest[run:]
	}
	return nil
}

// settle queues each verdict beside the handlers' effects.
func (t *transaction) settle(ctx context.Context, last *pgx.Batch) error {
	s := newSettlement(t)
	t.way.Settle(s, t.verdicts)
	if len(s.died) > 0 && t.engine.OnDead != nil {
		if err := pg.Send(ctx, t.tx, last); err != nil { // OnDead must see what the book stored
			return err
		}
		*last = pgx.Batch{}
		if err := t.engine.announceDeaths(ctx, &t.tx, s.died); err != nil {
			return err
		}
	}
	if !t.rules.Unrecorded {
		t.engine.updateBreakers(s, t.verdicts, t.known.breakers)
	}
	if t.engine.Journals {
		s.queueJournal(t.verdicts)
	}
	s.queueTimers()
	s.queue(last)
	return nil
}

// culprit returns the position in the batch of the delivery that made it fail, or -1 if that is not known.
func (t *transaction) culprit() int {
	suspect := cmp.Or(t.tx.culprit, t.tx.Current)
	return slices.IndexFunc(t.batch, func(d *Delivery) bool { return d.Message == suspect && d.mayBeHandled() })
}
