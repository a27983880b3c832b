package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/store/control"
	"github.com/rondo/rondo/internal/text"
)

// Direct is the source of messages from the process itself, such as HTTP requests and timeouts.
// Whoever brings them learns what became of each, so nothing is recorded and nothing retried.
type Direct struct {
	Handler *Handler
	// WhileStopped is for a recovery, which runs on a halted consumer.
	WhileStopped bool
}

// Rules implements Source.
func (w Direct) Rules() Rules {
	return Rules{Unrecorded: true, Unordered: true, PassesParked: true, PassesLetters: true, PassesBreaker: true, Quick: true, WhileStopped: w.WhileStopped}
}

// Claim implements Source.
func (Direct) Claim(*pgx.Batch, []*Delivery) func(*Delivery) bool { return AllOurs }

// Settle implements Source.
func (Direct) Settle(s *Settlement, verdicts []Verdict) {
	if !slices.ContainsFunc(s.tx.requests, func(r request) bool { return r.message != nil }) { // it may have written nothing, and yet its answer vouches for what it saw
		control.AwaitStandby(&s.Writes)
	}
	s.AfterCommit(func() {
		for _, v := range verdicts {
			v.failure = v.Cause
		}
	})
}

func (w Direct) deliveries(messages []*events.Message) []*Delivery {
	all := make([]*Delivery, len(messages))
	for i, m := range messages {
		all[i] = &Delivery{Message: m, Key: text.Key(m.Data.Key()), Handler: w.Handler}
	}
	return all
}

// Submit handles messages in as few transactions as will succeed, and returns an error or nil for each.
func (w Direct) Submit(ctx context.Context, p *Pipeline, messages []*events.Message) []error {
	all := w.deliveries(messages)
	done, outage := p.Process(ctx, w, all)
	errs := make([]error, len(all))
	for i, d := range all {
		if i >= done {
			errs[i] = outage
		} else if d.failure != nil {
			errs[i] = d.failure
		}
	}
	return errs
}

// Transact handles messages in one transaction, all or none.
func (w Direct) Transact(ctx context.Context, e *Engine, messages []*events.Message) error {
	if len(messages) == 0 { // the handler still runs, for its SQL and what it emits
		handle := w.Handler.handle
		w.Handler = &Handler{Handle: func(ctx context.Context, tx *Tx, _ []*events.Message) error { return handle(ctx, tx, nil) }}
		messages = []*events.Message{events.New(e.Consumer, nothing{})}
	}
	all, err := w.deliveries(messages), ErrAgain
	// These come before the handler has run.
	for errors.Is(err, ErrAgain) || errors.Is(err, marker.ErrCannotVerify) && e.Guard.BrokersDown() {
		err = e.Guard.Admitted(ctx, func() error { return e.newTransaction(w, all, plan{}).run(ctx) })
	}
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Err
	}
	return err
}

type nothing struct{}

func (nothing) Kind() events.Kind { return events.Kind{Type: "rondo.nothing"} }
func (nothing) Key() string       { return "" }
