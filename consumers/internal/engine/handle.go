package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/text"
)

// handle gives each delivery its verdict, in order, and runs the handlers of those that are to be applied.
func (t *transaction) handle(ctx context.Context) error {
	timeout := t.engine.Settings.HandlerTimeout
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, errSlowHandler)
	defer cancel()
	began := time.Now()
	err := t.handleAll(ctx, began)
	t.handling = time.Since(began)
	if errors.Is(context.Cause(ctx), errSlowHandler) { // which closes the connection, and so would look like an outage
		return &Failure{Err: fmt.Errorf("%w, %s", errSlowHandler, timeout), Class: deadletter.Timeout}
	}
	if err == nil && t.book != nil {
		t.book.Store(&t.tx.conn.queued)
	}
	return cmp.Or(t.tx.conn.failed, err)
}

func (t *transaction) handleAll(ctx context.Context, began time.Time) error {
	t.verdicts = make([]Verdict, 0, len(t.batch))
	var run []int // the verdicts of consecutive messages that one handler takes together
	for i, d := range t.batch {
		_, decides := t.ruling.carried[d]
		if len(run) > 0 && d.mayBeHandled() && (d.Handler != t.batch[run[0]].Handler || decides) {
			if err := t.handleRun(ctx, run); err != nil {
				return err
			}
			run = nil
		}
		if t.timeBox > 0 && i > 0 && t.book == nil && len(run) == 0 && time.Since(began) > t.timeBox {
			break
		}
		v := t.triage.judge(d, t.ours(d))
		if v.Outcome == Applied {
			if v.why = t.ruling.overrule(d); v.why != nil {
				v.Outcome = Repeated
			}
		}
		t.verdicts = append(t.verdicts, v)
		if v.Outcome != Applied {
			t.note(v)
			continue
		}
		t.begin(ctx, d)
		if t.book == nil && !d.Handler.singly {
			run = append(run, i)
		} else if err := t.handleOne(ctx, i); err != nil {
			return err
		}
	}
	return t.handleRun(ctx, run)
}

func (t *transaction) begin(ctx context.Context, d *Delivery) {
	t.startSpan(ctx, d)
	if t.rules.Redrives {
		if t.tx.letters == nil {
			t.tx.letters = map[*events.Message]uuid.UUID{}
		}
		t.tx.letters[d.Message] = t.engine.LetterID(d)
	}
	if t.triage.inbox[d.ID].Status == inbox.Applied && d.FromTopic() { // only a rebuild gets here
		if t.tx.muted == nil {
			t.tx.muted = map[*events.Message]bool{}
		}
		t.tx.muted[d.Message] = true
	}
}

func (t *transaction) note(v Verdict) {
	t.triage.note(v)
	t.ruling.note(v)
}

// conclude amends a verdict by what its handler refused.
func (t *transaction) conclude(i int) {
	v := &t.verdicts[i]
	switch err := t.tx.refused[v.Message]; {
	case errors.Is(err, events.ErrRepeat):
		v.Outcome, v.why = Repeated, err
	case err != nil:
		v.Outcome, v.Cause = Dead, refusal(err)
	}
	t.note(*v)
}

func (t *transaction) handleRun(ctx context.Context, run []int) error {
	if len(run) == 0 {
		return nil
	}
	messages := pg.Column(run, func(i int) *events.Message { return t.batch[i].Message })
	if err := cmp.Or(t.batch[run[0]].Handler.handle(ctx, &t.tx, messages), t.tx.err); err != nil {
		return err
	}
	for _, i := range run {
		t.conclude(i)
	}
	return nil
}

var errSwallowed = errors.New("a statement failed, and the handler returned no error")

// handleOne runs a handler for one message. If that fails and can be undone by itself, the rest of the batch goes on.
func (t *transaction) handleOne(ctx context.Context, i int) error {
	d, tx := t.batch[i], &t.tx
	if t.book != nil {
		err := cmp.Or(tx.decide(t.book, d.Message), tx.err)
		if err == nil {
			t.conclude(i)
		}
		return err
	}
	requests, queued, trips := len(tx.requests), tx.conn.queued.Len(), tx.conn.trips
	if t.savepoints {
		tx.Queue(`SAVEPOINT rondo_message`)
	}
	t.suspect = d
	err := t.callHandler(ctx, d)
	if err == nil {
		t.suspect = nil
		t.conclude(i)
		return nil
	}
	failure := judge(err)
	if failure == nil || failure.sharedByBatch() || ctx.Err() != nil {
		return err
	}
	switch {
	case tx.conn.trips == trips: // it has written nothing
		tx.conn.queued.QueuedQueries = tx.conn.queued.QueuedQueries[:queued]
	case t.savepoints:
		tx.conn.take()
		if _, rollbackErr := tx.conn.Tx.Exec(ctx, `ROLLBACK TO rondo_message`); rollbackErr != nil {
			return err
		}
		t.engine.lastFailure.mark()
	default:
		return err
	}
	tx.requests, tx.err, tx.culprit, tx.current, tx.conn.failed, t.suspect = tx.requests[:requests], nil, nil, nil, nil, nil
	failed := *d // the original stays as it is, in case the transaction runs again
	failed.failure = failure
	v := t.triage.failed(Verdict{Delivery: &failed}, failure)
	t.triage.note(v)
	v.Delivery = d
	t.verdicts[i] = v
	return nil
}

func (t *transaction) callHandler(ctx context.Context, d *Delivery) (err error) {
	defer recoverInto(&err)
	tx := &t.tx
	err = cmp.Or(d.Handler.Handle(ctx, tx, []*events.Message{d.Message}), tx.err)
	onlySavepoint := tx.conn.queued.Len() == 1 && tx.conn.queued.QueuedQueries[0].SQL == `SAVEPOINT rondo_message`
	switch {
	case err != nil:
	case onlySavepoint:
		tx.conn.take()
	case t.savepoints: // so that an error is known to be this message's
		err = tx.conn.flush(ctx)
	}
	if err == nil && tx.conn.aborted() {
		err = errSwallowed
	}
	return cmp.Or(tx.conn.failed, err)
}

// announceDeaths runs OnDead under a savepoint: whatever broke the handler may break it too, and the dead letters must stand.
func (t *transaction) announceDeaths(ctx context.Context, messages []*events.Message) error {
	e, tx := t.engine, &t.tx
	if err := tx.conn.flush(ctx); err != nil { // OnDead must see what the handlers stored
		return err
	}
	requests := len(tx.requests)
	// A timeout on our side would close the connection, and lose the dead letters with it.
	err := pg.WithSavepoint(ctx, tx.conn.Tx, e.Settings.HandlerTimeout/2, func() (err error) {
		defer recoverInto(&err)
		return cmp.Or(e.OnDead(ctx, tx, messages), tx.err, tx.conn.flush(ctx), tx.conn.failed)
	})
	if err == nil || pg.Classify(err) == pg.Outage || pg.Code(err) == pg.LockTimeout || collided(err) || tx.conn.Tx.Conn().IsClosed() {
		return err
	}
	tx.conn.take()
	tx.requests, tx.err, tx.culprit, tx.current, tx.conn.failed = slices.Clip(tx.requests[:requests]), nil, nil, nil, nil
	e.Log.Error("could not announce a dead letter", "key", text.Key(messages[0].Data.Key()), "error", text.Safe(err.Error(), 2000))
	return nil
}
