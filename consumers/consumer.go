// Package consumers runs a Kafka consumer whose effects happen once.
//
// Describe a [Consumer] and pass it to [Main]. Its handlers run in a PostgreSQL transaction
// that also holds the inbox claim, the messages that they emit and the consumer's position.
// A failing message is retried and then dead-lettered; an outage pauses and loses nothing.
package consumers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"time"

	"github.com/rondo/rondo/events"
	"github.com/rondo/rondo/internal/config"
	"github.com/rondo/rondo/internal/store/calls"
	"github.com/rondo/rondo/internal/store/control"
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

	// Caller, if set, makes its calls to other systems.
	Caller Caller
	// OnDead, if set, runs in the transaction that dead-letters some valid messages.
	// If it fails, its work is undone and the dead letters stand.
	OnDead HandleFunc
	// Adopt, if set, is handed the consumer's own messages by Recover, to store what they announced.
	Adopt Handler
	// Setup, if set, runs before the worker starts, to add routes, loops and metrics.
	Setup func(*Worker) error
	// Settings, if set, points to a struct that Main fills from the environment. Its fields
	// take the tags envconfig (the variable's full name), default, desc, min and secret.
	Settings interface{ Validate() error }
	// Port is its loopback port unless RONDO_HTTP_ADDR is set. By default it takes a free one.
	Port int
}

// Settings are the variables that all workers share.
type Settings = config.Settings

// LoadSettings reads them from the environment, and reports every bad one at once.
func LoadSettings() (Settings, error) { return config.Load() }

// HandleFunc handles messages in order. An error undoes the transaction, and the batch is
// split until the culprit stands alone, so it must have no effect outside the transaction.
type HandleFunc func(ctx context.Context, tx *Tx, messages []*events.Message) error

// Handler takes a batch of messages at once, for set-based SQL. [On] makes a simpler one.
type Handler struct {
	// Of holds a zero value of each payload that it handles.
	Of     []events.Payload
	Handle HandleFunc
}

// On makes a handler for one type, called once for each message.
// It may return [events.ErrRepeat] to have the message counted as a skipped repeat.
func On[T events.Payload](handle func(ctx context.Context, tx *Tx, m *events.Message, data T) error) Handler {
	var zero T
	return Handler{[]events.Payload{zero}, func(ctx context.Context, tx *Tx, messages []*events.Message) error {
		for _, m := range messages {
			tx.current = m
			data, _ := m.Data.(T)
			if err := handle(ctx, tx, m, data); errors.Is(err, events.ErrRepeat) {
				tx.Refuse(m, err)
			} else if err != nil {
				return err
			}
		}
		tx.current = nil
		return nil
	}}
}

// steered is an error that says how to retry.
type steered struct {
	error
	permanent bool
	after     time.Duration
}

func (s steered) Unwrap() error { return s.error }

// Permanent marks a handler's error as one that no retry can cure: the message becomes a dead letter.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return steered{error: err, permanent: true}
}

// RetryAfter sets the wait before the message's next attempt, in place of the backoff.
func RetryAfter(wait time.Duration, err error) error {
	if err == nil {
		return nil
	}
	return steered{error: err, after: wait}
}

// route is the handler of one kind, and a value to decode it like.
type route struct {
	handler *Handler
	like    events.Payload
}

// routes maps kinds, with full topic names, to their handlers.
func routes(handlers []Handler, prefix string) (map[events.Kind]route, []events.Kind, error) {
	table, kinds := map[events.Kind]route{}, []events.Kind(nil)
	for i := range handlers {
		for _, like := range handlers[i].Of {
			kind := events.Kind{Type: like.Kind().Type, Topic: like.Kind().Topic.In(prefix)}
			if slices.Contains(kinds, kind) {
				return nil, nil, fmt.Errorf("two handlers for %s", kind.Type)
			}
			table[kind], kinds = route{&handlers[i], like}, append(kinds, kind)
		}
	}
	return table, kinds, nil
}

var namePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// describe checks the consumer, and returns what the operator tools need to know of it.
func (c Consumer) describe(prefix string) (control.State, map[events.Kind]route, error) {
	table, kinds, err := routes(c.Handlers, prefix)
	for _, like := range c.Caller.Of {
		if err == nil {
			table[events.Kind{Type: like.Kind().Type, Topic: calls.Topic}] = route{&Handler{Handle: c.Caller.callAgain}, like}
		}
	}
	if !namePattern.MatchString(c.Name) {
		err = fmt.Errorf("consumer name %q is not up to 40 lower-case letters, digits and underscores", c.Name)
	}
	return control.State{Name: c.Name, Kinds: kinds, Publishes: c.Publishes, Rebuildable: c.Rebuildable, SkipsHistory: c.SkipHistory}, table, err
}

// topics returns the full name of every topic that the consumer reads or writes.
func (c Consumer) topics(prefix string) []events.Topic {
	topics := append([]events.Topic{events.DeadLetters}, c.Publishes...)
	for _, handler := range c.Handlers {
		for _, like := range handler.Of {
			topics = append(topics, like.Kind().Topic)
		}
	}
	for i, topic := range topics {
		topics[i] = topic.In(prefix)
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}
