// Package engine is the one path that every message takes, however it arrived.
//
// A [Source] opens records as deliveries and hands them to a [Pipeline], which cuts them into batches.
// Each batch is one transaction: lock and look, triage, handle, settle. Start with transaction.go.
package engine

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/inbox/deadletter"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/loop"
	"github.com/rondo/rondo/internal/marker"
	"github.com/rondo/rondo/internal/pg"
	"github.com/rondo/rondo/internal/store/control"
)

// Engine is what all the transactions of one instance share.
type Engine struct {
	Consumer  string
	Instance  control.Instance
	Settings  config.Settings
	Routes    Routes
	Publishes []events.Topic
	// Lanes is how many transactions one source may have open at once.
	Lanes int
	// Journals says that it records what it does with each key.
	Journals bool
	// AfterDeadLetter says what becomes of a key's later messages.
	AfterDeadLetter AfterDeadLetter
	// UnorderedCalls are the types of call that wait for no other, and hold none up.
	UnorderedCalls []events.Type
	// OnDead may be nil.
	OnDead HandleFunc
	// Annotate adds what a payload says of itself to its dead letter.
	Annotate func(*deadletter.Letter, events.Payload)
	Screen   Screen

	DB       *pg.DB
	Guard    *marker.Guard
	Outbox   Outbox
	Observer Observer
	Monitor  Monitor
	Log      *slog.Logger
	// These are called after a commit that leaves work for those loops.
	WakeRetries, WakeCalls, WakeTimers func()

	streaks         streaks
	contention      contention
	others          otherKinds
	hasFormerIDs    atomic.Bool
	lastStrain      moment
	lastFailure     moment
	lastLiveMessage moment
}

// AfterDeadLetter says what a dead letter means for the later messages of its key.
type AfterDeadLetter int

const (
	// NoteOvertaking lets them go on. The letter is then redriven only if a person insists.
	NoteOvertaking AfterDeadLetter = iota
	// HoldKey has them wait until the letter is resolved or abandoned.
	HoldKey
	// AnyOrder lets them go on, for handlers that are right in any order.
	AnyOrder
)

// Outbox stores what a transaction emits.
type Outbox interface {
	// Stage queues the records' writes, which must be the last. The function that it returns is called if they commit.
	Stage(writes *pgx.Batch, records []events.Record, gate control.Gate) (committed func())
}

// Observer traces, counts and logs.
type Observer interface {
	// Handling is told of a message that is about to be handled, and end of how that went.
	// End may be nil.
	Handling(ctx context.Context, d *Delivery, batchSize int) (end func(error))
	Committed(verdicts []Verdict)
	// Contended is told of a batch that gave way for a row of a table.
	Contended(table string)
}

// Monitor shows what a worker waits for.
type Monitor interface {
	Report(part loop.Part, err error)
	// Advise shows, for a while, what holds nothing up such as what would make the worker faster. Empty advice ends that.
	Advise(part loop.Part, advice string)
	// Busy marks a transaction as in progress until done is called.
	Busy() (done func())
}

// Screen sees each batch under the locks of its keys, before any handler does.
type Screen interface {
	// Covers returns more keys to lock for a delivery, which then has a batch to itself.
	Covers(d *Delivery) []string
	// Queue queues its look at a batch. The check that it returns is given the consumer's gate.
	// Either may fail with ErrAgain, as after a change to a delivery.
	Queue(queries *pgx.Batch, batch []*Delivery) (check func(control.Gate) error)
}

// Bounds of a batch that has more than one message.
const (
	maxRecordBytes = 4 << 20  // its records
	maxLoadedBytes = 8 << 20  // what it reads from the database
	maxSentBytes   = 16 << 20 // what it emits and calls
)

// Timeouts are the bounds in time of a consumer's transactions.
type Timeouts struct {
	// Transaction covers the handler and the engine's own statements.
	Transaction time.Duration
	// Stall is how long a transaction must last to show that its handler ignores its context.
	Stall time.Duration
	// Drain is how long work in hand may go on at a shutdown or a rebalance.
	Drain time.Duration
	pg.Limits
}

// TimeoutsOf derives them from the settings.
func TimeoutsOf(s config.Settings) Timeouts {
	transaction := s.HandlerTimeout + max(s.HandlerTimeout/2, 2*time.Second)
	return Timeouts{
		Transaction: transaction,
		Stall:       transaction + 5*time.Second,
		Drain:       min(kafka.DrainLimit, s.ShutdownTimeout/3),
		Limits: pg.Limits{
			Lock: s.HandlerTimeout / 3, // it must end well before it could pass for a slow handler
			Idle: max(s.HandlerTimeout, kafka.RequestTimeout) + 2*time.Second,
		},
	}
}

// moment is when something last happened.
type moment struct{ unixNanos atomic.Int64 }

func (m *moment) mark() { m.unixNanos.Store(time.Now().UnixNano()) }

func (m *moment) within(period time.Duration) bool {
	return time.Since(time.Unix(0, m.unixNanos.Load())) < period
}
