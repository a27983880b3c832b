// Package step is the participant behind a shop's own step on an order's route. It waits for its turn, has
// the work done, and has it undone if the order is cancelled. See [events.Route] for the protocol, and [Decide].
//
// The work is done in Go ([InGo]), by an HTTP endpoint, or by hand (both [New]).
package step

import (
	"context"
	"errors"

	"github.com/rondo/rondo/consumers"
	"github.com/rondo/rondo/events"
)

// way does a step's work. Each method returns the reply, or nil if that comes through the consumer's Caller.
type way interface {
	do(ctx context.Context, tx *consumers.Tx, m *events.Message, r DoRequest, turn Turn) (events.Payload, error)
	undo(ctx context.Context, tx *consumers.Tx, m *events.Message, r UndoRequest, turn Turn) (events.Payload, error)
}

// participant carries out what the pure rules decide.
type participant struct {
	name     events.StepName
	way      way
	outcomes outcomes
}

type rules func(State, events.Payload) (Change, error)

// describe fills in what all steps have in common.
func (p participant) describe(c *consumers.Consumer) {
	c.Name = string(p.name)
	c.Publishes = append(c.Publishes, events.StepEvents)
	c.Handlers = append(c.Handlers, consumers.Handler{Handle: p.handler(Decide), Of: []events.Payload{
		events.OrderPlaced{}, events.OrderConfirmed{}, events.OrderCancelled{},
		events.StockReserved{}, events.PaymentCaptured{}, events.StepSucceeded{}, events.StepSkipped{},
		events.StepAnswered{}, events.StepExtended{}, events.UndoStep{}, events.ResolveStep{}, Expired{},
	}}, consumers.OnErasure[events.CustomerErased](p.erase))
	c.Unhurried = []events.Payload{events.OrderConfirmed{}, events.OrderCancelled{}}
	c.AfterDeadLetter = consumers.AnyOrder
	c.OnDead = p.handler(DeadLettered)
	c.Adopt = consumers.Handler{Handle: p.handler(Adopt), Of: []events.Payload{
		events.StepSucceeded{}, events.StepRefused{}, events.StepTimedOut{}, events.StepUndone{},
	}}
}

// handler is not staged, as a step in Go makes queries of its own between the load and the store.
func (p participant) handler(decide rules) consumers.HandleFunc {
	return func(ctx context.Context, tx *consumers.Tx, messages []*events.Message) error {
		orders := make([]string, len(messages))
		for i, m := range messages {
			orders[i] = m.Data.Key()
		}
		b := newBook(p.name)
		if err := b.load(ctx, tx, orders); err != nil {
			return err
		}
		for _, m := range messages {
			if err := p.handle(ctx, tx, b, m, decide); err != nil {
				return err
			}
		}
		return b.store(ctx, tx)
	}
}

// handle decides one message, and then any reply that the work gives at once.
func (p participant) handle(ctx context.Context, tx *consumers.Tx, b *book, m *events.Message, decide rules) error {
	order := events.OrderID(m.Data.Key())
	for data := m.Data; data != nil; decide = Decide {
		s := b.state(order)
		_, s.InGo = p.way.(Work)
		change, err := decide(s, data)
		if errors.Is(err, events.ErrRepeat) {
			tx.Refuse(m, err)
			return nil
		}
		if err != nil {
			return consumers.Permanent(err)
		}
		if _, doing := change.Ask.(DoRequest); doing {
			_, change.Record.Called = p.way.(*overHTTP)
		}
		b.apply(order, change)
		tx.Emit(m, change.Out)
		p.outcomes.count(tx, change.Out)
		setLimit(tx, m, change)
		data, err = p.ask(ctx, tx, m, b.state(order), change.Ask)
		if err != nil {
			return err
		}
	}
	return nil
}

func setLimit(tx *consumers.Tx, m *events.Message, change Change) {
	timer := Expired{events.ForOrder{OrderID: events.OrderID(m.Data.Key())}}
	if change.Limit > 0 {
		tx.SetTimer(m, change.Limit, timer)
	} else if change.EndLimit {
		tx.CancelTimer(timer)
	}
}

func (p participant) ask(
	ctx context.Context, tx *consumers.Tx, m *events.Message, s State, request events.Payload,
) (reply events.Payload, _ error) {
	switch r := request.(type) {
	case DoRequest:
		return p.way.do(ctx, tx, m, r, s.turn(r.OrderID, false))
	case UndoRequest:
		return p.way.undo(ctx, tx, m, r, s.turn(r.OrderID, true))
	}
	return nil, nil
}
