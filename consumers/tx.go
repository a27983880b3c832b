package consumers

import (
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
)

// Tx is a batch's transaction, with the consumer's schema first on its search path.
// The runtime commits it or rolls it back; a handler must do neither.
type Tx struct {
	pgx.Tx
	run *engine.Tx
}

func wrap(tx *engine.Tx) *Tx { return &Tx{tx.Tx, tx} }

// Emit sends messages through the outbox if the transaction commits. Their cause is m. A nil payload is left out.
//
// A message's id is derived from its key, its type and its Identity, and not from the rest of its content.
// An invalid payload fails the handler, and so do two different ones with one id.
func (tx *Tx) Emit(m *events.Message, payloads ...events.Payload) {
	for _, data := range payloads {
		if data != nil {
			tx.run.Emit(m, data)
		}
	}
}

// EmitRecord sends a record in any format, with its own headers, if the transaction commits.
// Its topic must be in Publishes. A nil Value makes a tombstone.
func (tx *Tx) EmitRecord(record events.Record) { tx.run.EmitRecord(record) }

// SetTimer has this consumer handed data after a delay, if the transaction commits. Its cause is m. The
// payload's Kind has no Topic, and one of the consumer's handlers takes it, with retries and dead letters as usual.
//
// There is one timer for each key, type and Identity: setting it again replaces it. It fires once, with any
// number of copies, but not while the consumer is paused or its key has a message waiting for a retry.
func (tx *Tx) SetTimer(m *events.Message, delay time.Duration, data events.Payload) {
	tx.run.SetTimer(m, delay, data)
}

// CancelTimer ends the timer with data's key, type and Identity, if the transaction commits and it has not fired.
func (tx *Tx) CancelTimer(data events.Payload) { tx.run.CancelTimer(data) }

// Call has the consumer's [Caller] make a request once the transaction commits. Its cause is m, and its
// id is derived as for [Tx.Emit]. Calls run side by side, in no order, even for one key.
func (tx *Tx) Call(m *events.Message, request events.Payload) { tx.run.Call(m, request) }

// Refuse settles a message for which a batch handler wrote nothing, and spares the batch a rollback.
// With [events.ErrRepeat] it counts as a skipped repeat; any other error makes it a dead letter.
func (tx *Tx) Refuse(m *events.Message, err error) { tx.run.Refuse(m, err) }

// AfterCommit calls f once the transaction is known to have committed. A crash can prevent that.
func (tx *Tx) AfterCommit(f func()) { tx.run.AfterCommit(f) }

// Deployment returns a name that tells this deployment from others, such as a copy for staging. Put it in
// the Identity of a request to a system that they share. It is empty until the brokers have once been reached.
func (tx *Tx) Deployment() string { return tx.run.Deployment }
