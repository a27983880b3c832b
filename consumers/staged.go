package consumers

import (
	"context"
	"reflect"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

// Book is the rows that a [Staged] handler reads and changes for one batch. It makes no query itself.
type Book interface {
	// Load queues the queries that fill the book. The keys of its messages are locked by then.
	Load(queries *pgx.Batch)
	// Decide changes the book for one message, and emits or calls through tx. It is not called for a duplicate.
	// With an error it must have changed nothing: the message is refused, as by [Tx.Refuse].
	Decide(tx *Tx, m *events.Message) error
	// Store queues the writes. They may travel with the commit, so only an error of the server can still prevent that.
	Store(writes *pgx.Batch)
}

// Staged makes a handler that loads, decides and stores, with a new book for each batch. Its loads travel
// with the runtime's first statements and its stores with the last, so a batch costs two round trips.
// Wrapped in another function it still works, with round trips of its own.
func Staged(open func(messages []*events.Message) Book) HandleFunc { return stages(open).handle }

type stages func([]*events.Message) Book

// errStages is how a staged handler hands over its stages, when it is called without a transaction.
type errStages struct{ stages }

func (errStages) Error() string { return "a handler needs a transaction" }

func (open stages) handle(ctx context.Context, tx *Tx, messages []*events.Message) error {
	if tx == nil {
		return errStages{open}
	}
	return tx.run.RunBook(ctx, open.engineBook(messages), messages)
}

// opener returns the stages of a function that Staged made, or else nil. They hide in the function,
// and not in a field beside it, so that a handler which someone wraps or replaces is never bypassed.
func (handle HandleFunc) opener() func([]*events.Message) engine.Book {
	if reflect.ValueOf(handle).Pointer() != reflect.ValueOf(stages(nil).handle).Pointer() {
		return nil
	}
	revealed, _ := handle(context.Background(), nil, nil).(errStages) //nolint:errorlint // returned bare, just above
	return revealed.engineBook
}

func (open stages) engineBook(messages []*events.Message) engine.Book {
	return engineBook{open(messages)}
}

type engineBook struct{ Book }

func (b engineBook) Decide(tx *engine.Tx, m *events.Message) error { return b.Book.Decide(wrap(tx), m) }
