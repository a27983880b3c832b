package consumers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
)

// outcome is what an attempt did with a delivery. The values are metric labels.
type outcome string

const (
	ignored   outcome = "ignored"   // not for this consumer
	duplicate outcome = "duplicate" // the inbox had it
	applied   outcome = "applied"
	repeated  outcome = "repeat" // its effect had happened under another id
	held      outcome = "held"   // parked untried, behind its key or a breaker
	parked    outcome = "parked"
	dead      outcome = "dead"
)

// attempt is one transaction: lock keys, look in the inbox, handle, settle.
type attempt struct {
	*Worker
	batch
	tx *Tx

	entries  map[uuid.UUID]inbox.Entry
	versions map[uuid.UUID]int
	heldKeys map[string]bool
	broken   map[events.Type]bool

	verdicts []verdict
	handled  []*delivery
}

// verdict is the outcome of one delivery, with the failure behind it, if any.
type verdict struct {
	*delivery
	outcome outcome
	cause   *failure
}

// run returns a *failure if one of the handled messages is to blame.
func (a *attempt) run(ctx context.Context) (err error) {
	defer a.health.busy()()
	ctx, cancel := a.bound(ctx)
	defer cancel()
	endSpans := func(error) {}
	err = a.db.Write(ctx, func(tx pgx.Tx) error {
		a.tx = a.newTx(tx)
		if err := a.look(ctx); err != nil {
			return err
		}
		a.triage()
		endSpans = a.trace(ctx, pg.Column(a.handled, func(d *delivery) *events.Message { return &d.message }))
		if err := a.handle(ctx); err != nil {
			return err
		}
		return a.settle(ctx)
	})
	endSpans(err)
	if err == nil {
		a.afterCommit(a.tx)
		a.report()
	} else if _, blamed := errors.AsType[*failure](err); !blamed && len(a.handled) > 0 && ctx.Err() == nil {
		return blame(err) // a trigger or a deferred constraint can fail after the handler
	}
	return err
}

// look takes the locks and reads all that triage needs, in one round trip.
func (a *attempt) look(ctx context.Context) error {
	var ids, storedIDs []uuid.UUID
	var keys []string
	for _, d := range a.batch.deliveries {
		if d.id != uuid.Nil {
			ids, keys = append(ids, d.id), append(keys, d.key)
		}
		if d.stored.ID != uuid.Nil {
			storedIDs = append(storedIDs, d.stored.ID)
		}
	}
	a.entries, a.versions, a.heldKeys, a.broken = map[uuid.UUID]inbox.Entry{}, map[uuid.UUID]int{}, map[string]bool{}, map[events.Type]bool{}
	var queries pgx.Batch
	control.Lock(&queries, keys)
	control.RequireRunning(&queries)
	switch a.way {
	case live:
		control.Advance(&queries, covered(a.batch.deliveries))
		fallthrough
	case replay:
		inbox.LookHeld(&queries, keys, a.heldKeys)
	case retry, probe:
		inbox.LookParked(&queries, storedIDs, a.versions)
	case redrive:
		inbox.LookRedrives(&queries, pg.Column(storedIDs, a.letterID), a.versions)
	case called:
		calls.Look(&queries, storedIDs, a.versions)
	}
	inbox.LookBreakers(&queries, a.broken)
	inbox.Look(&queries, append(ids, storedIDs...), a.entries)
	return pg.Send(ctx, a.tx, &queries)
}

// covered returns the offsets that some deliveries account for, in each partition.
func covered(deliveries []*delivery) (ranges []kafka.Range) {
	at := -1
	for _, d := range deliveries {
		if at < 0 || ranges[at].Partition != d.offsets.Partition {
			if at = slices.IndexFunc(ranges, func(r kafka.Range) bool { return r.Partition == d.offsets.Partition }); at < 0 {
				at, ranges = len(ranges), append(ranges, d.offsets)
			}
		}
		ranges[at].To = d.offsets.To
	}
	return ranges
}

// triage gives each delivery a verdict. Those to be handled count as applied until they prove otherwise.
func (a *attempt) triage() {
	taken := make(map[uuid.UUID]bool, len(a.batch.deliveries))
	a.verdicts = make([]verdict, len(a.batch.deliveries))
	for i, d := range a.batch.deliveries {
		v := verdict{d, applied, cmp.Or(d.flaw, d.failure)}
		switch {
		case d.id == uuid.Nil || !a.stillOurs(d):
			v.outcome = ignored
		case taken[d.id] || !a.unclaimed(d):
			v.outcome = duplicate
		case d.flaw != nil && d.flaw.final:
			v.outcome = dead
		case a.heldKeys[d.key] || a.broken[d.message.Type] && a.way != probe && a.way != redrive:
			v.outcome = held
		case v.cause != nil:
			v.outcome = a.afterFailure(v)
		default:
			a.handled = append(a.handled, d)
		}
		if v.outcome == held || v.outcome == parked && a.way != called {
			a.heldKeys[d.key] = true
		}
		taken[d.id], a.verdicts[i] = v.outcome != ignored, v
	}
}

// stillOurs is false if another copy made the retry or the redrive since it was read.
func (a *attempt) stillOurs(d *delivery) bool {
	version, found := a.versions[d.stored.ID]
	return d.stored.ID == uuid.Nil || found && version == d.stored.Version
}

// unclaimed reports whether the inbox lets this way of arrival take the message.
func (a *attempt) unclaimed(d *delivery) bool {
	entry, seen := a.entries[d.id]
	switch {
	case !seen, a.way == called:
		return true
	case d.id == d.stored.ID: // a redrive can bring another id, if its record was corrected
		return entry.Status != inbox.Applied
	}
	// Whatever was handled since a rebuild was asked for, by any way, is in the new report already.
	return a.way == replay && a.replay.Rebuild && entry.Status == inbox.Applied && entry.At.Before(a.replay.RequestedAt)
}

var errSlow = errors.New("the handler ran out of time")

// handle gives each run of consecutive messages to its handler.
func (a *attempt) handle(ctx context.Context) (err error) {
	timed, cancel := context.WithTimeoutCause(ctx, a.settings.HandlerTimeout, errSlow)
	defer cancel()
	defer func() {
		// This is judged before the rollback, which can close the connection and so look like an outage.
		switch cause := recover(); {
		case cause != nil:
			err = &failure{error: fmt.Errorf("panic: %v", cause), class: inbox.Panic, stack: string(debug.Stack())}
		case errors.Is(context.Cause(timed), errSlow):
			err = &failure{error: fmt.Errorf("%w, %s", errSlow, a.settings.HandlerTimeout), class: inbox.Timeout}
		case err != nil && !a.tx.Conn().IsClosed():
			err = blame(err)
		}
	}()
	for rest := a.handled; len(rest) > 0; {
		handler := rest[0].handler
		var messages []*events.Message
		for ; len(rest) > 0 && rest[0].handler == handler; rest = rest[1:] {
			messages = append(messages, &rest[0].message)
		}
		if err := cmp.Or(handler.Handle(timed, a.tx, messages), a.tx.emitErr); err != nil {
			return err
		}
	}
	return nil
}

// culprit returns the delivery that made the attempt fail, if that is known.
func (a *attempt) culprit() *delivery {
	for _, d := range a.handled {
		if len(a.handled) == 1 || &d.message == a.tx.current {
			return d
		}
	}
	return nil
}
