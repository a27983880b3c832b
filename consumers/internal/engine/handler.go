package engine

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
)

// HandleFunc handles messages in order. An error undoes its work, and the batch is
// split until the culprit stands alone, so it must have no effect outside the transaction.
type HandleFunc func(ctx context.Context, tx *Tx, messages []*events.Message) error

// Handler says which messages a consumer takes, and how.
type Handler struct {
	// Of holds a zero value of each payload that it handles. One whose Kind has no Topic is a timer's.
	Of     []events.Payload
	Handle HandleFunc
	// Book stands in for Handle. It returns a new book for each batch, whose loads travel with the
	// runtime's first statements and its stores with the last. A batch then costs two round trips.
	Book func(messages []*events.Message) Book
	// Decode, if set, reads the records of the one payload's topic, which are not CloudEvents.
	Decode func(context.Context, events.Record) (events.Payload, error)

	// matches, if set, chooses among the records of such a topic.
	matches func(events.Record) (bool, error)
	// singly says that Handle gains nothing from more than one message at a time.
	singly bool
}

// When has the handler of a raw topic take only the records that match, so that the topic can have others.
// An error from matches makes a dead letter.
func (h Handler) When(matches func(events.Record) (bool, error)) Handler {
	h.matches = matches
	return h
}

// Each makes a handler that takes one message at a time.
func Each(like events.Payload, handle func(context.Context, *Tx, *events.Message) error) Handler {
	return Handler{Of: []events.Payload{like}, singly: true, Handle: func(ctx context.Context, tx *Tx, messages []*events.Message) error {
		for _, m := range messages {
			tx.current = m
			if err := handle(ctx, tx, m); errors.Is(err, events.ErrRepeat) {
				tx.Refuse(m, err)
			} else if err != nil {
				return err
			}
		}
		tx.current = nil
		return nil
	}}
}

func (h *Handler) handle(ctx context.Context, tx *Tx, messages []*events.Message) error {
	if h.Handle == nil {
		return Staged(h.Book)(ctx, tx, messages)
	}
	return h.Handle(ctx, tx, messages)
}

// Book is the rows that a handler reads and changes for one batch. It makes no query itself.
type Book interface {
	// Load queues the queries that fill the book. The keys of its messages are locked by then.
	Load(queries *pgx.Batch)
	// Decide changes the book for one message, and emits or calls through tx. It is not called for a duplicate.
	// With an error it must have changed nothing. Errors mean what they do from any handler.
	Decide(tx *Tx, m *events.Message) error
	// Store queues the writes. They may travel with the commit, so only an error of the server can still prevent that.
	Store(writes *pgx.Batch)
}

// Staged makes a function that loads, decides and stores, with a new book for each batch.
func Staged(open func(messages []*events.Message) Book) HandleFunc {
	return func(ctx context.Context, tx *Tx, messages []*events.Message) error {
		book := open(messages)
		var queries, writes pgx.Batch
		book.Load(&queries)
		if err := pg.Send(ctx, tx, &queries); err != nil {
			return err
		}
		for _, m := range messages {
			if err := tx.decide(book, m); err != nil {
				return err
			}
		}
		book.Store(&writes)
		return pg.Send(ctx, tx, &writes)
	}
}

// decide returns an error only if another try may cure it.
func (tx *Tx) decide(book Book, m *events.Message) error {
	tx.current = m
	err := book.Decide(tx, m)
	if err != nil && !errors.Is(err, events.ErrRepeat) && !isFinal(err) {
		return err
	}
	if err != nil {
		tx.Refuse(m, err)
	}
	tx.current = nil
	return nil
}
