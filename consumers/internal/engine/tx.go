package engine

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/inbox"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
)

// Tx is a transaction as a handler sees it: the database, and what the handler asks for beside its own SQL.
type Tx struct {
	pgx.Tx
	// Deployment names the schema's deployment.
	Deployment string
	// Current is the message in hand, if the handler takes them one at a time.
	Current *events.Message

	engine    *Engine
	sent      []Sent
	valueOf   map[string][]byte // by message id
	sentBytes int
	maxBytes  int // zero for no limit
	mayBundle bool
	out       []events.Record
	calls     []calls.Row
	timers    map[uuid.UUID]timers.Change
	effects   map[*events.Message][]journal.Effect
	refused   map[*events.Message]error
	committed []func()
	// err fails the transaction when the handler returns. Its culprit is the message that caused it.
	err     error
	culprit *events.Message
}

// Sent is a message that a handler emitted, or a call that it asked for.
type Sent struct {
	*events.Message
	Value []byte
}

// Emit sends a message through the outbox if the transaction commits.
func (tx *Tx) Emit(cause *events.Message, data events.Payload) {
	if !tx.mayPublish(cause, data.Kind().Topic) {
		return
	}
	if record, ok := tx.encode(cause, tx.causedBy(cause, data)); ok {
		tx.out = append(tx.out, record)
		tx.noteEffect(cause, journal.Emitted, data.Kind().Type)
	}
}

// EmitRecord sends a record as it is.
func (tx *Tx) EmitRecord(record events.Record) {
	if size := record.Size(); size > events.MaxRecordBytes {
		tx.fail(tx.Current, fmt.Errorf("a record for %s is %d bytes, over the limit of %d", record.Topic, size, events.MaxRecordBytes))
	} else if tx.mayPublish(tx.Current, record.Topic) && tx.fits(record) {
		tx.out = append(tx.out, copyOf(record))
		tx.noteEffect(tx.Current, journal.Emitted, events.Type("a record to "+record.Topic))
	}
}

// copyOf lets the handler use its buffers again: the record is sent from memory, after the commit.
func copyOf(r events.Record) events.Record {
	headers := make(events.Headers, len(r.Headers))
	for i, h := range r.Headers {
		headers[i] = events.Header{Key: h.Key, Value: append([]byte{}, h.Value...)}
	}
	return events.Record{Topic: r.Topic, Key: bytes.Clone(r.Key), Value: bytes.Clone(r.Value), Headers: headers}
}

func (tx *Tx) mayPublish(cause *events.Message, topic events.Topic) bool {
	may := slices.Contains(tx.engine.Publishes, topic)
	if !may {
		tx.fail(cause, fmt.Errorf("topic %s is not in the consumer's Publishes", topic))
	}
	return may
}

// fits fails the transaction once it sends too much.
func (tx *Tx) fits(record events.Record) bool {
	tx.sentBytes += record.Size()
	if tx.maxBytes > 0 && tx.sentBytes > tx.maxBytes {
		tx.err = cmp.Or(tx.err, errTooMuchSent)
	}
	return tx.err == nil
}

// Call has a request made once the transaction commits.
func (tx *Tx) Call(cause *events.Message, data events.Payload) {
	tx.call(cause, tx.causedBy(cause, data), false)
}

// CallAgain has a dead-lettered request made again, under its id.
func (tx *Tx) CallAgain(request *events.Message) { tx.call(request, request, true) }

func (tx *Tx) call(cause, request *events.Message, redriven bool) {
	if _, known := tx.engine.Routes.ByKind[events.Kind{Type: request.Type, Topic: calls.Topic}]; !known {
		tx.fail(cause, fmt.Errorf("%s is not in the Of of the consumer's Caller", request.Type))
		return
	}
	if record, ok := tx.encode(cause, request); ok {
		tx.calls = append(tx.calls, calls.Row{
			ID: inbox.ID(request.Envelope), Key: string(record.Key), Type: request.Type,
			Value: record.Value, Headers: record.Headers, Redriven: redriven,
		})
		tx.noteEffect(cause, journal.Called, request.Type)
	}
}

func (tx *Tx) causedBy(cause *events.Message, data events.Payload) *events.Message {
	m := events.New(tx.engine.Consumer, data)
	m.CorrelationID = cmp.Or(cause.CorrelationID, m.CorrelationID)
	m.CausationID = cause.ID
	m.TraceParent, m.TraceState = cause.TraceParent, cause.TraceState
	return m
}

// encode fails the transaction if the message is invalid, has the id of a different one, or is one too many.
func (tx *Tx) encode(cause, m *events.Message) (_ events.Record, ok bool) {
	if tx.err != nil {
		return events.Record{}, false
	}
	record, err := m.Encode()
	if earlier, taken := tx.valueOf[m.ID]; err == nil && taken && !bytes.Equal(earlier, record.Value) {
		err = SharedIDError(m)
	}
	if err != nil {
		tx.fail(cause, err)
		return record, false
	}
	if !tx.fits(record) {
		return record, false
	}
	if tx.valueOf == nil {
		tx.valueOf = map[string][]byte{}
	}
	tx.valueOf[m.ID] = record.Value
	tx.sent = append(tx.sent, Sent{m, record.Value})
	return record, true
}

// SharedIDError says that a message has the id of another with different content.
func SharedIDError(m *events.Message) error {
	return fmt.Errorf("two different %s for %q have one id, so the second would be dropped as a duplicate: "+
		"give the type a method Identity() string that tells them apart", m.Type, m.Subject)
}

func (tx *Tx) fail(cause *events.Message, err error) {
	if tx.err == nil {
		tx.err = Steered{Err: err, Permanent: true}
		tx.culprit = cause
	}
}

// Refuse settles a message for which the handler wrote nothing.
func (tx *Tx) Refuse(m *events.Message, err error) {
	if tx.refused == nil {
		tx.refused = map[*events.Message]error{}
	}
	tx.refused[m] = err
}

// Refused reports whether the handler has refused a message.
func (tx *Tx) Refused(m *events.Message) bool { return tx.refused[m] != nil }

// AfterCommit calls f once the transaction is known to have committed.
func (tx *Tx) AfterCommit(f func()) { tx.committed = append(tx.committed, f) }

// RunBook loads, decides and stores, in round trips of its own.
func (tx *Tx) RunBook(ctx context.Context, book Book, messages []*events.Message) error {
	var queries, writes pgx.Batch
	book.Load(&queries)
	if err := pg.Send(ctx, tx, &queries); err != nil {
		return err
	}
	tx.decide(book, messages)
	book.Store(&writes)
	return pg.Send(ctx, tx, &writes)
}

func (tx *Tx) decide(book Book, messages []*events.Message) {
	for _, m := range messages {
		tx.Current = m
		if err := book.Decide(tx, m); err != nil {
			tx.Refuse(m, err)
		}
	}
	tx.Current = nil
}

// absorb takes over what another handler asked for in the same transaction.
func (tx *Tx) absorb(other *Tx) {
	tx.sent = append(tx.sent, other.sent...)
	tx.out = append(tx.out, other.out...)
	tx.calls = append(tx.calls, other.calls...)
	tx.committed = append(tx.committed, other.committed...)
	for _, change := range other.timers {
		tx.changeTimer(change)
	}
}

type witnessKey struct{}

// WithWitness returns a context under which a worker shows witness all that each commit sends. It is for consumertest.
func WithWitness(ctx context.Context, witness func([]Sent)) context.Context {
	return context.WithValue(ctx, witnessKey{}, witness)
}

func (tx *Tx) showWitness(ctx context.Context) {
	if witness, ok := ctx.Value(witnessKey{}).(func([]Sent)); ok {
		witness(tx.sent)
	}
}
