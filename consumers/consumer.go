// Package consumers runs a Kafka consumer whose effects happen once.
//
// Describe a [Consumer] and pass it to [Main]. Its handlers run in a PostgreSQL transaction
// that also holds the inbox claim, the messages that they emit and the consumer's position.
// A failing message is retried and then dead-lettered; an outage pauses and loses nothing.
package consumers

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"

	"github.com/rondo/rondo/consumers/internal/engine"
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
	// Unhurried holds a zero value of each type that may wait up to 200 ms to share another
	// message's transaction. That suits news on which no one waits.
	Unhurried []events.Payload
}

// Settings are the variables that all workers share.
type Settings = config.Settings

// LoadSettings reads them from the environment, and reports every bad one at once.
func LoadSettings() (Settings, error) { return config.Load() }

var namePattern = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// describe checks the consumer, and returns what it says of itself in its schema, and its routes.
func (c Consumer) describe(prefix string) (control.State, engine.Routes, error) {
	if !namePattern.MatchString(c.Name) {
		return control.State{}, nil, fmt.Errorf("consumer name %q is not up to 40 lower-case letters, digits and underscores", c.Name)
	}
	routes, kinds, err := routesOf(c.Handlers, prefix)
	if err != nil {
		return control.State{}, nil, err
	}
	redrive := HandleFunc(c.Caller.callAgain).adapt()
	for _, like := range c.Caller.Of {
		routes[events.Kind{Type: like.Kind().Type, Topic: calls.Topic}] = engine.Route{Handler: redrive, Like: like}
	}
	return control.State{Name: c.Name, Kinds: kinds, Publishes: c.Publishes, Rebuildable: c.Rebuildable, SkipsHistory: c.SkipHistory}, routes, nil
}

// routesOf also returns the kinds in the order given, with full topic names.
func routesOf(handlers []Handler, prefix string) (engine.Routes, []events.Kind, error) {
	routes := engine.Routes{}
	var kinds []events.Kind
	for _, handler := range handlers {
		adapted := handler.Handle.adapt()
		for _, like := range handler.Of {
			kind := events.Kind{Type: like.Kind().Type, Topic: like.Kind().Topic.In(prefix)}
			if slices.Contains(kinds, kind) {
				return nil, nil, fmt.Errorf("two handlers for %s", kind.Type)
			}
			routes[kind] = engine.Route{Handler: adapted, Like: like}
			kinds = append(kinds, kind)
		}
	}
	return routes, kinds, nil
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
