package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/journal"
	"github.com/rondo/rondo/internal/store/timers"
	"github.com/rondo/rondo/internal/text"
)

// Tx is a batch's transaction, with the consumer's schema first on its search path.
// The runtime commits it or rolls it back; a handler must do neither.
type Tx struct {
	pgx.Tx

	conn       conn
	engine     *Engine
	deployment string
	copiedAt   *time.Time
	// recovering says that the consumer is going through what a restore lost.
	recovering bool
	// current is the message in hand, if the handler takes them one at a time.
	current *events.Message
	// muted holds the messages that a rebuild hands over again. What they asked for was done the first time.
	muted map[*events.Message]bool
	// letters has the id of each dead letter that is being redriven.
	letters map[*events.Message]uuid.UUID
	// readAgain says that its messages can be read again under their ids, as after a restore.
	readAgain bool

	requests []request
	// send hands what it emitted to the sender, first thing after the commit.
	send      func()
	sentBytes int
	maxBytes  int // zero for no limit
	refused   map[*events.Message]error
	// err fails the transaction when the handler returns. Its culprit is the message that caused it.
	err     error
	culprit *events.Message
}

// request is something that a handler asks for beside its own SQL. It is carried out with the commit.
type request struct {
	action journal.Action
	cause  *events.Message
	// message is nil for a raw record, and for a function to call after the commit.
	message   *events.Message
	record    events.Record
	timer     *timers.Change
	redriven  bool
	committed func()
}

// Emit sends messages through the outbox if the transaction commits. Their cause is m. A nil payload is left out.
//
// Each is a message of its own, unless its type is [events.Once] or [events.Identified]. An invalid payload fails the handler.
func (tx *Tx) Emit(m *events.Message, payloads ...events.Payload) {
	for _, data := range payloads {
		if data != nil && tx.mayPublish(m, data.Kind().Topic) {
			tx.ask(request{action: journal.Emitted, cause: m, message: tx.causedBy(m, data)})
		}
	}
}

// EmitRecord sends a record in any format, with its own headers, if the transaction commits. Its topic must be
// in Publishes. A nil Value makes a tombstone. It gets the header rondo_id, by which a reader can drop a copy.
func (tx *Tx) EmitRecord(record events.Record) {
	if size := record.Size(); size > events.MaxRecordBytes {
		tx.fail(tx.current, fmt.Errorf("a record for %s is %d bytes, over the limit of %d", record.Topic, size, events.MaxRecordBytes))
		return
	}
	if !tx.mayPublish(tx.current, record.Topic) {
		return
	}
	record = copyOf(record)
	if record.Headers.Get("ce_id") == "" && !record.Structured() && record.Headers.Get(events.LetterHeader) == "" {
		record.Headers = append(record.Headers.Without(events.IDHeader), events.Header{Key: events.IDHeader, Value: []byte(tx.nextRecordID())})
	}
	tx.ask(request{action: journal.Emitted, cause: tx.current, record: record})
}

// SendAgain has a record sent just as it was first written.
func SendAgain(tx *Tx, record events.Record) {
	if record.Topic == events.DeadLetters || record.Topic == events.Decisions || tx.mayPublish(tx.current, record.Topic) {
		tx.ask(request{action: journal.Emitted, cause: tx.current, record: record})
	}
}

// nextRecordID is the same whenever a message is handled again.
func (tx *Tx) nextRecordID() string {
	if tx.current == nil || !tx.readAgain {
		return uuid.NewString()
	}
	place := 0
	for _, r := range slices.Backward(tx.requests) {
		if r.cause != tx.current {
			break
		}
		place++
	}
	return events.DeriveID(tx.engine.Consumer, inbox.ID(tx.current.Envelope).String(), strconv.Itoa(place)).String()
}

// copyOf lets the handler use its buffers again: the record is sent from memory, after the commit.
func copyOf(r events.Record) events.Record {
	headers := make(events.Headers, len(r.Headers))
	for i, h := range r.Headers {
		headers[i] = events.Header{Key: h.Key, Value: bytes.Clone(h.Value)}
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

// Call has the consumer's Caller make a request once the transaction commits, and after the key's earlier ones have
// ended. Its cause is m. Its id, which is the other system's idempotency key, comes from its key, type and Identity.
func (tx *Tx) Call(m *events.Message, data events.Payload) { tx.call(m, tx.causedBy(m, data), false) }

// CallAgain has a dead-lettered request made again, under its id.
func CallAgain(tx *Tx, request *events.Message) {
	if request.Time.Before(tx.CopiedAt()) {
		tx.Refuse(request, errors.New("this call is the original's, of whose database this one is a copy"))
	}
	if tx.refused[request] == nil {
		tx.call(request, request, true)
	}
}

func (tx *Tx) call(cause, m *events.Message, redriven bool) {
	if _, known := tx.engine.Routes.ByKind[events.Kind{Type: m.Type, Topic: calls.Topic}]; !known {
		tx.fail(cause, fmt.Errorf("%s is not in the Of of the consumer's Caller", m.Type))
		return
	}
	tx.ask(request{action: journal.Called, cause: cause, message: m, redriven: redriven})
}

// Withdraw has a request of [Tx.Call] tried no more, and reports whether it may have reached the other system.
// If so, call its undo, which waits for an attempt that is in progress. That attempt's reply is still handled.
func (tx *Tx) Withdraw(ctx context.Context, data events.Payload) (mayHaveLanded bool, _ error) {
	if tx.muted[tx.current] {
		return false, nil
	}
	m := events.New(tx.engine.Consumer, data)
	id := inbox.ID(m.Envelope)
	// It may also have been asked for in this very transaction, and so never be made.
	asked := slices.ContainsFunc(tx.requests, func(r request) bool { return r.action == journal.Called && r.message.ID == m.ID })
	found, err := calls.Withdraw(ctx, tx, id)
	if err != nil {
		return false, fmt.Errorf("withdraw %s: %w", m.Type, err)
	}
	if found.Idle {
		calls.End(&tx.conn.queued, []uuid.UUID{id}, []string{text.Key(data.Key())}, tx.engine.UnorderedCalls)
	}
	tx.requests = append(tx.requests, request{action: journal.Withdrew, cause: tx.current, message: m})
	return found.Tried || !found.Open && !asked, nil
}

// SetTimer has this consumer handed data after a delay, if the transaction commits. Its cause is m. The
// payload's Kind has no Topic, and one of the consumer's handlers takes it, with retries and dead letters as usual.
//
// There is one timer for each key, type and Identity: setting it again replaces it. It fires once, and only after
// the consumer has handled what reached it in time: its topics' records, its key's retries and its calls' replies.
func (tx *Tx) SetTimer(m *events.Message, delay time.Duration, data events.Payload) {
	timer := tx.causedBy(m, data)
	if _, handled := tx.engine.Routes.ByKind[events.Kind{Type: timer.Type, Topic: timers.Topic}]; !handled {
		tx.fail(m, fmt.Errorf("the consumer has no handler for the timer %s, whose Kind must have no Topic", timer.Type))
		return
	}
	change := timers.Change{ID: inbox.ID(timer.Envelope), Key: text.Key(data.Key()), Type: timer.Type, Delay: max(delay, 0)}
	timer.ID = uuid.NewString() // a timer that is set again fires again
	change.Firing = inbox.ID(timer.Envelope)
	tx.ask(request{action: journal.SetTimer, cause: m, message: timer, timer: &change})
}

// CancelTimer ends the timer with data's key, type and Identity, if the transaction commits and it has not fired.
func (tx *Tx) CancelTimer(data events.Payload) {
	if m := events.New(tx.engine.Consumer, data); !tx.muted[tx.current] {
		change := timers.Change{ID: inbox.ID(m.Envelope), Cancel: true}
		tx.requests = append(tx.requests, request{action: journal.CancelledTimer, cause: tx.current, message: m, timer: &change})
	}
}

// Queue runs a statement whose result the handler does not need. It travels with the next one, or with the commit,
// and so costs no round trip. If it fails, so does the handler. Do not change its arguments afterwards.
func (tx *Tx) Queue(sql string, args ...any) { tx.conn.queued.Queue(sql, args...) }

// Refuse settles a message for which a batch handler wrote nothing, and spares the batch a rollback.
// With [events.ErrRepeat] it counts as a skipped repeat; any other error makes it a dead letter.
func (tx *Tx) Refuse(m *events.Message, err error) {
	if tx.refused == nil {
		tx.refused = map[*events.Message]error{}
	}
	tx.refused[m] = err
}

// AfterCommit calls f once the transaction is known to have committed. A crash can prevent that.
func (tx *Tx) AfterCommit(f func()) { tx.requests = append(tx.requests, request{committed: f}) }

// Redrives returns the id of the dead letter that a message comes from, if a person is redriving it.
func (tx *Tx) Redrives(m *events.Message) (letter uuid.UUID, redriven bool) {
	letter, redriven = tx.letters[m]
	return letter, redriven
}

// Deployment returns a name that tells this deployment from others, such as a copy for staging. Put it in
// the Identity of a request to a system that they share. It is empty until the brokers have once been reached.
func (tx *Tx) Deployment() string { return tx.deployment }

// CopiedAt returns when this deployment was made as a copy of another's database. It is zero for an original.
// What another system did before then is the original's.
func (tx *Tx) CopiedAt() time.Time {
	if tx.copiedAt == nil {
		return time.Time{}
	}
	return *tx.copiedAt
}

// Backdated returns the time of a message that a recovery goes through again, by which to date its effects. Otherwise it is nil.
func (tx *Tx) Backdated(m *events.Message) *time.Time {
	if !tx.recovering || m.Time.IsZero() || m.Time.After(time.Now()) {
		return nil
	}
	return new(inbox.Storable(m.Time).UTC().Truncate(time.Microsecond))
}

func (tx *Tx) causedBy(cause *events.Message, data events.Payload) *events.Message {
	m := events.New(tx.engine.Consumer, data)
	m.CorrelationID = cmp.Or(cause.CorrelationID, m.CorrelationID)
	m.CausationID = cause.ID
	m.TraceParent, m.TraceState = cause.TraceParent, cause.TraceState
	return m
}

// ask fails the transaction if the message is invalid, or is one too many.
func (tx *Tx) ask(r request) {
	if tx.err != nil || tx.muted[r.cause] {
		return
	}
	if r.message != nil {
		var err error
		if r.record, err = r.message.Encode(); err != nil || checkMethodsOnce(r.message.Data) != nil {
			tx.fail(r.cause, cmp.Or(err, checkMethodsOnce(r.message.Data)))
			return
		}
	}
	tx.sentBytes += r.record.Size()
	if tx.maxBytes > 0 && tx.sentBytes > tx.maxBytes {
		tx.err = errTooMuchSent
	}
	tx.requests = append(tx.requests, r)
}

func (tx *Tx) fail(cause *events.Message, err error) {
	if tx.err == nil {
		tx.err = RetryHint{Err: err, Permanent: true}
		tx.culprit = cause
	}
}
