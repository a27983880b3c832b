package step

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// longestWait bounds the backoff between tries, since an undo waits for its do's next try to end it.
const longestWait = 15 * time.Second

// overHTTP has an endpoint do the work, outside any transaction.
type overHTTP struct {
	endpoint endpoint
	worker   *consumers.Worker
}

func (*overHTTP) do(_ context.Context, tx *consumers.Tx, m *events.Message, r DoRequest, _ Turn) (events.Payload, error) {
	r.Deployment = tx.Deployment()
	tx.Call(m, r)
	return nil, nil
}

func (*overHTTP) undo(
	_ context.Context, tx *consumers.Tx, m *events.Message, r UndoRequest, _ Turn,
) (events.Payload, error) {
	r.Deployment = tx.Deployment()
	tx.Call(m, r)
	return nil, nil
}

// call tries a request once. It looks first whether that is still wanted: so a do ends when the order's turn
// does, and a copy that was frozen past its lease sends none after the undo.
func (h *overHTTP) call(ctx context.Context, m *events.Message, since time.Time) (events.Payload, error) {
	order := events.ForOrder{OrderID: events.OrderID(m.Data.Key())}
	b := newBook(h.endpoint.settings.Name)
	err := h.worker.Query(ctx, func(queries *pgx.Batch) { b.queueLoad(queries, []string{order.Key()}) })
	if err != nil {
		return nil, tryAgain(since, 0, fmt.Errorf("load the step's order: %w", err))
	}
	s := b.state(order.OrderID)
	undo, isUndo := m.Data.(UndoRequest)
	switch wanted := s.Wants(m.Data); {
	case isUndo && wanted:
		return h.tryUndo(ctx, m.Envelope, undo, s, since)
	case isUndo:
		return UndoEnded{order}, nil
	case !wanted:
		return DoEnded{order, Outcome{Verdict: Unknown}}, nil
	}
	outcome, err := h.endpoint.do(ctx, m.Envelope, s.turn(order.OrderID, false))
	if err != nil {
		return nil, tryAgain(since, time.Until(s.Due), err)
	}
	return DoEnded{order, outcome}, nil
}

func (h *overHTTP) tryUndo(
	ctx context.Context, call events.Envelope, r UndoRequest, s State, since time.Time,
) (events.Payload, error) {
	err := h.endpoint.undo(ctx, call, s.turn(r.OrderID, true))
	if err == nil {
		return UndoEnded{r.ForOrder}, nil
	}
	limit := time.Duration(r.LimitMillis) * time.Millisecond
	if time.Since(since) >= limit {
		return nil, consumers.Permanent(fmt.Errorf("gave up the undo after the step's limit of %s: %w", limit, err))
	}
	return nil, tryAgain(since, limit-time.Since(since), err)
}

// tryAgain waits as long as the endpoint asks, within the time that is left.
func tryAgain(since time.Time, left time.Duration, err error) error {
	if reply, _ := errors.AsType[unexpected](err); reply.RetryAfter > 0 && left > 0 {
		return consumers.RetryAfter(min(reply.RetryAfter, left), err)
	}
	if time.Since(since) < longestWait {
		return err
	}
	return consumers.RetryAfter(longestWait, err)
}
