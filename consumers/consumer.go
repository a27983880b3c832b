// Package consumers runs a Kafka consumer whose effects happen once.
//
// Describe a [Consumer] and pass it to [Main]. Its handlers run in a PostgreSQL transaction
// that also holds the inbox claim, the messages that they emit and the consumer's position.
// A failing message is retried and then dead-lettered; an outage pauses and loses nothing.
package consumers

import (
	"context"
	"io/fs"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/rondo/rondo/consumers/internal/engine"
	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
)

// Consumer describes a service.
type Consumer struct {
	// Name, in lower-case letters, digits and underscores, names its schema (rondo_<name>) and its group.
	Name string
	// Migrations holds its own .sql files, which run once each, in the order of their names.
	Migrations fs.FS
	// Handlers say what it reads. With none, it only relays its outbox.
	Handlers []Handler
	// Publishes lists the topics that it emits to.
	Publishes []events.Topic
	// SkipHistory makes it begin with the records written after its first start. By default it reads all.
	SkipHistory bool
	// Rebuildable lets `rondo replay --rebuild` hand it applied messages again, as suits a report.
	Rebuildable bool

	// Concurrency is how many keys one instance may handle at once, unless RONDO_HANDLER_CONCURRENCY says. By default it is 1.
	// Each has a transaction of its own, as if on another instance, so a handler must lock a shared row that it reads.
	Concurrency int
	// AfterDeadLetter says what becomes of a key's later messages.
	AfterDeadLetter AfterDeadLetter
	// Caller, if set, makes its calls to other systems.
	Caller Caller
	// Deadlines, if set, are timers that it keeps in a table of its own.
	Deadlines Deadlines
	// OnDead, if set, runs in the transaction that dead-letters some valid messages.
	// If it fails, its work is undone and the dead letters stand.
	OnDead HandleFunc
	// Adopt, if set, is handed the consumer's own messages by Recover, to store what they announced.
	Adopt Handler
	// Setup, if set, runs before the worker starts, to add routes, loops and metrics.
	Setup func(*Worker) error
	// Remember, if set, runs at each migration and each start, to store settings that other instances may lack.
	Remember func(context.Context, pgx.Tx) error
	// Settings, if set, points to a struct that Main fills from the environment. Its fields
	// take the tags envconfig (the variable's full name), default, desc, min and secret.
	Settings interface{ Validate() error }
	// Port is its loopback port unless RONDO_HTTP_ADDR is set. By default it takes a free one.
	Port int
	// Configure, if set, runs once Settings is filled and before all else, to set the fields that depend on it.
	Configure func(*Consumer)
	// OwnHistory says that its own tables tell what it did with each key. Otherwise the runtime keeps a journal, for `rondo explain`.
	OwnHistory bool
	// Unhurried holds a zero value of each type that may wait up to 200 ms to share another
	// message's transaction. That suits news on which no one waits.
	Unhurried []events.Payload
}

// AfterDeadLetter says what a dead letter means for the later messages of its key.
type AfterDeadLetter = engine.AfterDeadLetter

const (
	// NoteOvertaking, the default, lets them go on. The letter is then redriven only if a person insists.
	NoteOvertaking = engine.NoteOvertaking
	// HoldKey has them wait until the letter is resolved or abandoned.
	HoldKey = engine.HoldKey
	// AnyOrder lets them go on, for handlers that are right in any order.
	AnyOrder = engine.AnyOrder
)

// Deadlines fire as timers do, from a column of the consumer's own. That saves a row for each, where nearly every key has one.
type Deadlines struct {
	// Query selects each key that has a deadline, and its time. Index both.
	Query string
	// Message makes the timer of a key. Its handler must end the deadline, or move it.
	Message func(key string) events.Payload
}

// Caller makes the calls to other systems that handlers ask for with Tx.Call, outside any transaction.
// One key's calls are made in order, each after the one before has ended.
type Caller struct {
	// Of holds a zero value of each request. Their kinds need no topic.
	Of []events.Payload
	// Unordered holds those of them that wait for no other call, and hold none up.
	Unordered []events.Payload
	// Call may run again for a request that took effect, so it should use request.ID as an idempotency key.
	// An error is retried for as long as it takes, unless it is [Permanent]: then the request becomes a dead letter.
	// Since is when the request was made, or last redriven.
	Call func(ctx context.Context, request *events.Message, since time.Time) (reply events.Payload, err error)
	// Backlog, if set, is how many calls may be open before the consumer stops reading, so that the rest waits on Kafka.
	Backlog int
	// Reply, if set, runs in the transaction that ends calls. Its messages are the requests, with each reply as the Data.
	Reply HandleFunc
	// Review, if set, sees each redriven request before it is made again, and may Refuse one that is no longer wanted.
	Review HandleFunc
}

// callAgain handles the redrive of dead-lettered requests.
func (c Caller) callAgain(ctx context.Context, tx *Tx, requests []*events.Message) error {
	if c.Review != nil {
		if err := c.Review(ctx, tx, requests); err != nil {
			return err
		}
	}
	for _, request := range requests {
		engine.CallAgain(tx, request)
	}
	return nil
}

func (c Caller) replyHandler() *Handler {
	if c.Reply == nil {
		return &Handler{Handle: func(context.Context, *Tx, []*events.Message) error { return nil }}
	}
	return &Handler{Handle: c.Reply}
}

// Settings are the variables that all workers share.
type Settings = config.Settings

// LoadSettings reads them from the environment, and reports every bad one at once.
func LoadSettings() (Settings, error) { return config.Load() }

// DefaultSettings returns them as they are with no variable set, for a program that has settings of its own.
// Set at least Brokers and URL.
func DefaultSettings() Settings { return config.Defaults() }

// configured returns the consumer as its settings make it.
func (c Consumer) configured() Consumer {
	if configure := c.Configure; configure != nil {
		c.Configure = nil
		c.Handlers, c.Publishes = slices.Clone(c.Handlers), slices.Clone(c.Publishes)
		configure(&c)
	}
	return c
}
