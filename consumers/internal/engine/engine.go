// Package engine is the one path that every message takes, however it arrived.
//
// A loop opens records as deliveries and hands them to a [Pipeline], with the [Way] that they came. The pipeline
// cuts them into batches. Each batch is one transaction: lock and look, triage, handle, settle.
package engine

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/health"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/kafka"
	"github.com/rondo/rondo/internal/pg"
)

// Engine is what all the transactions of one consumer share.
type Engine struct {
	Consumer  string
	Settings  config.Settings
	Routes    Routes
	Publishes []events.Topic
	// Journals says that it records what it does with each key.
	Journals bool
	// OnDead may be nil.
	OnDead *Handler

	DB       *pg.DB
	Outbox   Outbox
	Observer Observer
	Health   *health.Monitor
	Log      *slog.Logger
	// These are called after a commit that leaves work for those loops.
	WakeRetries, WakeCalls, WakeTimers func()

	failureRates  failureRates
	lastBlameless atomic.Int64 // in Unix nanoseconds
	hasErased     atomic.Bool
}

// Outbox stores what a transaction emits.
type Outbox interface {
	// Stage queues the records' writes. The function that it returns is called if they commit.
	Stage(writes *pgx.Batch, records []events.Record, mayBundle bool) (committed func())
}

// Observer traces, counts and logs.
type Observer interface {
	// Handling is told of the messages that a transaction is about to handle, and end of how that went.
	Handling(ctx context.Context, batch []*Delivery) (end func([]Verdict, error))
	Committed(verdicts []Verdict)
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
